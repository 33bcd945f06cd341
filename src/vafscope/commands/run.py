import sys
from collections import Counter

import typer

from vafscope.commands import options


def run(
    sheet: options.SheetOption,
    outdir: options.Outdir,
    purity_table: options.PurityTable = None,
    model: options.ModelName = "default",
    tumour_size: options.TumourSize = options.TUMOUR_SIZE,
    death_ratio: options.DeathRatio = options.DEATH_RATIO,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
) -> None:
    """Analyse every sample of a sheet and write the reports."""
    from vafscope.analysis import Settings
    from vafscope.assumptions import Assumptions
    from vafscope.cohort import run_cohort
    from vafscope.files import protect_inputs
    from vafscope.outputs import PAGE, planned_outputs
    from vafscope.predict.model import load_model, model_path
    from vafscope.read.sheet import read_sheet

    samples = read_sheet(sheet, purity_table)
    load_model(model)
    inputs = [sheet, purity_table, model_path(model), *(path for sample in samples for path in sample.files)]
    protect_inputs(planned_outputs(outdir, [sample.name for sample in samples]), inputs)
    settings = Settings(model, Assumptions(tumour_size, death_ratio), seed)
    results = run_cohort(samples, outdir, settings, options.cores(jobs))

    failures = [result for result in results if result.call == "failed"]
    for result in failures:
        print(f"Error: sample '{result.sample}' failed: {result.reason}", file=sys.stderr)
    calls = ", ".join(f"{count} {call}" for call, count in Counter(result.call for result in results).most_common())
    print(f"{calls}. Report: {outdir / PAGE}")
    if failures:
        raise typer.Exit(1)

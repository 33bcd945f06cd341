from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import filter_options, options


def run(
    sheet: options.SheetOption,
    outdir: options.Outdir,
    purity_table: options.PurityTable = None,
    fixed_purity: options.FixedPurity = False,
    segments: options.CohortSegments = None,
    accept_filters: options.AcceptFilters = None,
    columns: options.Columns = None,
    autosomes: options.Autosomes = None,
    model: options.ModelName = "default",
    tumour_size: options.TumourSize = options.TUMOUR_SIZE,
    death_ratio: options.DeathRatio = options.DEATH_RATIO,
    clustering: options.Clustering = None,
    filter_model: Annotated[
        list[str] | None, typer.Option(help="Filter calls first, with mutect2, lumpy, freebayes or a file; repeatable.")
    ] = None,
    filter_sources: Annotated[Path | None, typer.Option(help="Filter calls first, as learned from this sheet.")] = None,
    filter_method: filter_options.Method = None,
    filter_overrule: filter_options.Overrule = None,
    fasta: options.Fasta = None,
    signatures: options.Signatures = None,
    group_by: options.GroupBy = None,
    genes: options.Genes = None,
    figures: options.Figures = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
    overwrite: options.Overwrite = False,
) -> None:
    """Analyse every sample of a sheet or of a cohort's variant file, and write the reports."""
    from vafscope.core.assumptions import Assumptions
    from vafscope.read.sheet import read_sheet
    from vafscope.run.cohort import run_cohort
    from vafscope.run.guides import GuideFiles
    from vafscope.run.reports import OutputOptions
    from vafscope.run.sample import Settings
    from vafscope.store.layout import PAGE

    reading = options.read_options(accept_filters, columns, fixed_purity=fixed_purity, autosomes=autosomes, fasta=fasta)
    guides = GuideFiles(genes, fasta, signatures)
    output = OutputOptions(outdir, guides, options.figure_formats(figures), overwrite, options.cores(jobs), group_by)
    samples, notes = read_sheet(sheet, purity_table, segments, reading, group_by=group_by)
    options.tell(f"Note: {note}" for note in notes)
    inputs, filtering = [sheet, purity_table, segments, filter_sources], None
    if filter_model or filter_sources:
        from vafscope.filter.stage import Filtering, gather_filters

        sources = filter_options.source_files(filter_sources, None)
        filters = gather_filters(filter_model or (), sources, filter_method, seed)
        filtering = Filtering(filters, overruled=filter_options.overruled_flags(filter_overrule))
        inputs += filter_options.filter_inputs(filter_model or (), sources)

    settings = Settings(model, Assumptions(tumour_size, death_ratio), seed, clustering, reading)
    results, errors, warnings = run_cohort(samples, settings, filtering, output, inputs)
    options.tell([*warnings, *errors])
    calls = ", ".join(f"{count} {call}" for call, count in Counter(result.call for result in results).most_common())
    print(f"{calls}. Report: {outdir / PAGE}")
    if errors:
        raise typer.Exit(1)

from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def report(
    results: Annotated[list[Path], typer.Argument(help="Each sample's result.json, in the order wanted.")],
    outdir: options.Outdir,
    mutations: options.MutationTables = None,
    filtered: Annotated[
        list[Path] | None, typer.Option(help="Each sample's folder of filtered VCFs, to copy along.", hidden=True)
    ] = None,
    packed: Annotated[
        list[Path] | None,
        typer.Option(help="Each sample's arrays from cluster, to read in place of its table.", hidden=True),
    ] = None,
    patients: Annotated[
        list[Path] | None,
        typer.Option("--patient", help="A patient's folder from `patient`; repeatable.  [default: fitted here]"),
    ] = None,
    fasta: options.Fasta = None,
    signatures: options.Signatures = None,
    group_by: options.GroupBy = None,
    genes: options.Genes = None,
    figures: options.Figures = None,
    jobs: options.Jobs = None,
    overwrite: options.Overwrite = False,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Exit 0 even if a sample fails at this stage.")
    ] = False,
) -> None:
    """Write the summary, the HTML reports and the exports from finished samples."""
    from vafscope.run.finished import report_finished
    from vafscope.run.guides import GuideFiles
    from vafscope.run.reports import OutputOptions
    from vafscope.store.layout import FILTERED, FILTERED_STRUCTURAL, MUTATIONS, RESULT

    tables = options.mutation_tables(results, mutations)
    samples = [{RESULT: result, MUTATIONS: table} for result, table in zip(results, tables, strict=True)]
    for files, folder in zip(samples, filtered or (), strict=False):
        files |= {name: folder / name for name in (FILTERED, FILTERED_STRUCTURAL) if (folder / name).exists()}
    guides = GuideFiles(genes, fasta, signatures)
    output = OutputOptions(outdir, guides, options.figure_formats(figures), overwrite, options.cores(jobs), group_by)
    errors = report_finished(samples, output, patients or (), packed or ())
    options.tell(errors)
    if errors and not keep_going:
        raise typer.Exit(1)

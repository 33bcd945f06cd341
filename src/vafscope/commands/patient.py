from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def patient(
    results: Annotated[list[Path], typer.Argument(help="Each biopsy's result.json, in the order wanted.")],
    outdir: Annotated[Path, typer.Option(help="The files go to patients/NAME in this folder.")],
    mutations: options.MutationTables = None,
    name: Annotated[str | None, typer.Option(help="The patient's name.  [default: the one in the results]")] = None,
    bam: Annotated[
        list[str] | None, typer.Option(help="SAMPLE=FILE: count reads at the sites that its calls omit; repeatable.")
    ] = None,
    targets: Annotated[
        list[str] | None, typer.Option(help="SAMPLE=FILE: a BED file of the territory that it covers; repeatable.")
    ] = None,
    fasta: options.Fasta = None,
    signatures: options.Signatures = None,
    genes: options.Genes = None,
    figures: options.Figures = None,
    jobs: options.Jobs = None,
    overwrite: options.Overwrite = False,
    keep_going: Annotated[bool, typer.Option("--keep-going", help="Exit 0 even if the patient fails.")] = False,
) -> None:
    """Find one patient's clones and their tree, from all biopsies at once."""
    from vafscope.run.finished import join_finished
    from vafscope.run.guides import GuideFiles
    from vafscope.run.patients import PatientExtras
    from vafscope.run.reports import OutputOptions

    extras = PatientExtras(_by_sample(bam, "--bam"), _by_sample(targets, "--targets"))
    guides = GuideFiles(genes, fasta, signatures)
    output = OutputOptions(outdir, guides, options.figure_formats(figures), overwrite, options.cores(jobs))
    done = join_finished(results, options.mutation_tables(results, mutations), name, extras, output)
    options.tell([*done.warnings, *done.errors])
    if done.errors and not keep_going:
        raise typer.Exit(1)


def _by_sample(given: list[str] | None, option: str) -> dict[str, Path]:
    pairs = [text.rpartition("=") for text in given or ()]
    if not all(sample and file for sample, _, file in pairs):
        raise typer.BadParameter("write SAMPLE=FILE", param_hint=option)
    return {sample: Path(file) for sample, _, file in pairs}

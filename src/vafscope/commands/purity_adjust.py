from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def purity_adjust(
    variants: Annotated[Path, typer.Argument(help="VCF, BCF, MAF or table of read counts.")],
    output: Annotated[
        Path, typer.Option(help="Table of mutations with corrected VAFs, for featurize and cluster; quicker as .npz.")
    ],
    purity: Annotated[str | None, typer.Option(help="0.8, 80%, or a purity file.  [default: fitted]")] = None,
    purity_table: options.PurityTable = None,
    fixed_purity: options.FixedPurity = False,
    segments: Annotated[Path | None, typer.Option(help="Copy-number segments.")] = None,
    sv_vcf: Annotated[Path | None, typer.Option(help="Structural calls, to be placed in their clones.")] = None,
    ploidy: Annotated[
        float | None, options.bounded("ploidy", "Mean copy number; 2 for a genome that is not doubled.")
    ] = None,
    doublings: Annotated[int | None, typer.Option(min=0, max=2, help="Doublings of the genome.")] = None,
    sex: Annotated[str | None, typer.Option(help="male, female, XY or XX.  [default: where the data show it]")] = None,
    sample: Annotated[str | None, typer.Option(help="The sample's name.  [default: the file's]")] = None,
    patient: options.Patient = None,
    group: Annotated[str | None, typer.Option(help="The sample's group, for the summary.")] = None,
    time: Annotated[str | None, typer.Option(help="When the biopsy was taken: a number or a date.")] = None,
    tumour: options.Tumour = None,
    normal: options.Normal = None,
    accept_filters: options.AcceptFilters = None,
    columns: options.Columns = None,
    autosomes: options.Autosomes = None,
    fasta: options.Fasta = None,
    keep_going: options.KeepGoing = False,
    from_sheet: Annotated[
        str, typer.Option(help="`carried` and `notes` from check-sheet, as JSON.", hidden=True)
    ] = "{}",
) -> None:
    """Correct VAFs for purity and copy number, and check the purity against the clonal peak."""
    import json

    from vafscope.core.samples import Sample
    from vafscope.files.writing import protect_inputs
    from vafscope.read.facts import stated_facts
    from vafscope.read.sheet import name_from_file
    from vafscope.run.stage_files import adjust_file

    facts, purity_file = stated_facts(purity, ploidy, sex)
    sheet_row = json.loads(from_sheet)
    row = Sample(
        name=sample or name_from_file(variants),
        variants=variants,
        facts=facts._replace(doublings=doublings),
        purity_file=purity_file,
        segments=segments,
        structural=sv_vcf,
        patient=patient,
        tumour=tumour,
        normal=normal,
        group=group,
        time=time,
        carried=sheet_row.get("carried", {}),
        notes=tuple(sheet_row.get("notes", ())),
    )
    protect_inputs([output], [*row.files, purity_table, fasta])
    reading = options.read_options(accept_filters, columns, fixed_purity=fixed_purity, autosomes=autosomes, fasta=fasta)
    result = adjust_file(row, purity_table, reading, output, keep_going)
    options.tell(f"Note: {note}" for note in result.notes)
    if result.purity and result.purity.used:
        options.tell([f"The clonal peak suggests a purity of {result.purity.used:.2f}. `cluster` fits the final one."])

import sys
from pathlib import Path
from typing import Annotated

import typer

from vafscope.commands import options


def label(
    vcf: Annotated[Path, typer.Argument(help="Calls.")],
    truth: Annotated[Path, typer.Option(help="The true variants, as a VCF.")],
    output: Annotated[Path, typer.Option(help="Table of the calls that the truth can judge, with their labels.")],
    reference: Annotated[Path | None, typer.Option(help="Indexed FASTA, to left-align indels.")] = None,
    tumour: options.Tumour = None,
) -> None:
    """Label calls as true or false, as the filter does with its sources."""
    from vafscope.files import tsv
    from vafscope.files.writing import protect_inputs, write_text
    from vafscope.filter.sources import SourceFiles, read_sources
    from vafscope.read.junctions import KINDS

    protect_inputs([output], [vcf, truth, reference])
    ((found,),) = read_sources([SourceFiles(vcf, truth, None, tumour, reference)]).values()
    rows = zip(found.chrom, found.pos.tolist(), (KINDS[kind] for kind in found.kind), found.true.tolist(), strict=True)
    write_text(output, tsv.row_lines(("chrom", "pos", "kind", "true"), list(rows)))
    print(f"{vcf.name}: {found.true.sum()} true and {(~found.true).sum()} false {found.caller} calls.", file=sys.stderr)

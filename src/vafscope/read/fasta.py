"""Reference genomes."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from vafscope.files.reading import first_bytes, text_blocks
from vafscope.files.remembered import remembered
from vafscope.genome.assembly import contig_finder
from vafscope.genome.chromosomes import chromosome_name
from vafscope.support.errors import InputError

if TYPE_CHECKING:
    from pysam import FastaFile

MIN_BASES = 30_000
# Gives the base at a chromosome and 1-based position.
Reference = Callable[[str, int], str]


def read_bases(path: Path, most: int) -> str:
    """The first `most` known bases of a FASTA file, joined across gaps and contigs."""
    if not first_bytes(path).lstrip().startswith(b">"):
        raise InputError(f"{path.name}: not a FASTA file.")
    bases = ""
    for block in text_blocks(path, max_lines=10**9):
        bases += re.sub(r">.*|[^ACGT>]+", "", block.upper())
        if len(bases) >= most:
            break
    if min(len(bases), most) < MIN_BASES:
        raise InputError(f"{path.name}: at least {MIN_BASES:,} known bases are needed.")
    return bases[:most]


def open_reference(path: Path) -> Reference:
    fasta = _indexed(path)
    return lambda chrom, pos: fasta.fetch(chrom, pos - 1, pos).upper() if chrom in fasta else ""


def open_contexts(path: Path) -> Reference:
    """Gives the three bases around a position, whether or not the chromosomes' names start with "chr"."""
    fasta = _indexed(path)
    contig_of = contig_finder(dict(zip(fasta.references, fasta.lengths, strict=True)))
    return lambda chrom, pos: fasta.fetch(contig, pos - 2, pos + 1) if pos > 1 and (contig := contig_of(chrom)) else ""


@remembered
def fasta_lengths(path: Path) -> dict[str, int]:
    """By plain name."""
    with _indexed(path) as fasta:
        return dict(zip(map(chromosome_name, fasta.references), fasta.lengths, strict=True))


def _indexed(path: Path) -> "FastaFile":
    import pysam

    pysam.set_verbosity(0)
    # A link's index may lie beside its target. Where there is none, htslib writes one beside the path that it is given.
    target = os.path.realpath(path)
    try:
        return pysam.FastaFile(target if Path(f"{target}.fai").exists() else str(path.absolute()))
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name}: not an indexed FASTA file. Index it with `samtools faidx`.") from error

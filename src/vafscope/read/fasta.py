"""A stretch of reference sequence."""

import re
from pathlib import Path

from vafscope.errors import InputError
from vafscope.read.text import first_bytes, text_blocks

MIN_BASES = 30_000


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

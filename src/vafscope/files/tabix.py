"""A compressed VCF with its tabix index (the tabix format specification).

htslib would read the file again, and list every 16 kb of the genome: a sixth of a sample's time. A record may lie
in any bin that holds it, and the linear index may be empty, so this one has a few hundred entries.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vafscope.files.bgzf import BLOCK_BYTES, bgzf_blocks
from vafscope.files.writing import atomic, write_bytes
from vafscope.support.arrays import Integers

# The bins of 8 Mb. A record that crosses between two goes into the bin of the whole contig.
_BIN_BITS, _FIRST_BIN, _WHOLE_CONTIG = 23, 9, 0
# htslib keeps a contig's count of records here.
_SUMMARY_BIN = 37450
# The format's number; the columns of contig, start and end; the mark of a comment; lines to skip.
_VCF_SETTINGS = (2, 1, 2, 0, ord("#"), 0)


class Places(NamedTuple):
    """Of sorted records."""

    contigs: Sequence[str]
    contig: Integers  # an index among them
    pos: Integers
    length: Integers  # of the reference allele


def write_indexed_vcf(path: Path, header: str, batches: Iterable[list[str]], places: Places) -> None:
    """The text must be ASCII, so that its length is its size."""
    sizes, block_sizes = [np.array([len(header)])], [0]

    def pieces() -> Iterator[bytes]:
        yield header.encode("ascii")
        for records in batches:
            sizes.append(np.fromiter(map(len, records), np.int32, len(records)))
            yield "".join(records).encode("ascii")

    with atomic(path) as partial, partial.open("wb") as stream:
        block_sizes += map(stream.write, bgzf_blocks(pieces()))
    block, within = np.divmod(np.concatenate(sizes).cumsum(), BLOCK_BYTES)
    offsets = np.cumsum(block_sizes)[block] << 16 | within
    write_bytes(path.with_name(f"{path.name}.tbi"), b"".join(bgzf_blocks(_index(places, offsets))))


def _index(places: Places, offsets: Integers) -> Iterator[bytes]:
    """`offsets` are the virtual ones of each record, and of the end of the last."""
    names = "".join(f"{name}\0" for name in places.contigs).encode()
    yield struct.pack("<4s8i", b"TBI\1", len(places.contigs), *_VCF_SETTINGS, len(names)) + names
    first, last = (places.pos - 1) >> _BIN_BITS, (places.pos + places.length - 2) >> _BIN_BITS
    bins = np.where(first == last, _FIRST_BIN + first, _WHOLE_CONTIG)
    changes = np.flatnonzero(np.diff(bins) | np.diff(places.contig)) + 1
    bounds = [0, *changes.tolist(), len(bins)]
    for _, contigs_runs in groupby(pairwise(bounds), lambda run: places.contig[run[0]]):
        runs, chunks = list(contigs_runs), dict[int, list[int]]()
        for start, stop in runs:
            chunks.setdefault(bins[start], []).extend((offsets[start], offsets[stop]))
        start, stop = runs[0][0], runs[-1][1]
        chunks[_SUMMARY_BIN] = [offsets[start], offsets[stop], stop - start, 0]
        listed = (struct.pack(f"<Ii{len(ends)}Q", number, len(ends) // 2, *ends) for number, ends in chunks.items())
        yield struct.pack("<i", len(chunks)) + b"".join(listed) + struct.pack("<i", 0)

"""Counting the reads of a BAM or CRAM file at given mutations."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.files.reading import first_bytes
from vafscope.genome.assembly import contig_finder
from vafscope.genome.builds import GenomeExtent
from vafscope.support.arrays import Integers
from vafscope.support.errors import InputError

if TYPE_CHECKING:
    from pysam import AlignedSegment

# As Mutect2 requires of a read, and as most pipelines do of a base.
MIN_MAPPING_QUALITY, MIN_BASE_QUALITY = 20, 20
# Unmapped, secondary, failed and duplicate reads, which samtools also skips.
_SKIPPED_FLAGS = 0x4 | 0x100 | 0x200 | 0x400
_MATCHES, _INSERTION, _DELETION, _SKIP, _SOFT_CLIP = (0, 7, 8), 1, 2, 3, 4


class _Site(NamedTuple):
    start: int  # of the first changed base, or of the base before an indel; from 0
    bases: str  # those that replace the reference's, unless it is an indel
    gain: int  # the bases inserted, or if negative, deleted


def count_reads(path: Path, fasta: Path | None, sites: Mutations, threads: int = 1) -> Integers:
    """Rows of variant reads and depth, which are `UNKNOWN` for a site without a place or plain alleles."""
    if first_bytes(path, 4).startswith(b"CRAM") and fasta is None:
        raise InputError(f"{path.name}: a CRAM file needs its reference. Give --fasta.")
    # htslib may otherwise fetch a sequence that the reference lacks from the internet.
    os.environ.setdefault("REF_PATH", os.devnull)
    # Most of the time goes to unpacking the reads before each site, for which pysam lets other threads run.
    shares = np.array_split(np.arange(len(sites)), threads)
    with ThreadPoolExecutor(threads) as pool:
        return np.hstack(list(pool.map(partial(_count_rows, path, fasta, sites), shares)))


def _count_rows(path: Path, fasta: Path | None, sites: Mutations, rows: Integers) -> Integers:
    import pysam

    pysam.set_verbosity(0)
    counts = np.full((2, len(rows)), UNKNOWN)
    try:
        with pysam.AlignmentFile(str(path), reference_filename=str(fasta) if fasta else None) as reads:
            if not reads.has_index():
                raise InputError(f"{path.name}: has no index. Make one with `samtools index`.")
            lengths = dict(zip(reads.references, reads.lengths, strict=True))
            _check_build(path, {sites.assembly.name(contig): length for contig, length in lengths.items()}, sites)
            contig_of = contig_finder(lengths)
            for column, row in enumerate(rows.tolist()):
                site = _site(int(sites.pos[row]), sites.ref[row], sites.alt[row])
                if site and (contig := contig_of(sites.chrom[row])):
                    counts[:, column] = _tally(reads.fetch(contig, site.start, site.start + 1), site)
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name}: not a whole BAM or CRAM file, or not of this reference ({error}).") from error
    return counts


def _check_build(path: Path, lengths: dict[str, int], sites: Mutations) -> None:
    if set(sites.chromosomes[0]).isdisjoint(lengths) and (sites.pos != UNKNOWN).any():
        raise InputError(f"{path.name}: has none of the chromosomes that the mutations lie on.")
    if conflict := GenomeExtent(lengths).conflict(GenomeExtent.of({}, *sites.chromosomes, sites.pos)):
        raise InputError(f"{path.name}: the reads and the calls are of different genome builds ({conflict}).")


def _site(pos: int, ref: str, alt: str) -> _Site | None:
    """A MAF writes an empty allele as a hyphen, and places a deletion at its first base."""
    ref, alt = ref.upper(), alt.upper()
    if pos < 1 or not ref or not alt:
        return None
    if "-" in (ref, alt):
        return _Site(pos - 1, "", len(alt)) if ref == "-" else _Site(max(pos - 2, 0), "", -len(ref))
    if len(ref) == len(alt):
        return _Site(pos - 1, alt, 0)
    anchored = ref[0] == alt[0] and min(len(ref), len(alt)) == 1
    return _Site(pos - 1, "", len(alt) - len(ref)) if anchored else None


def _tally(reads: Iterable["AlignedSegment"], site: _Site) -> tuple[int, int]:
    """Two mates that overlap count once, by the better base."""
    best: dict[str | None, tuple[int, bool]] = {}
    for read in reads:
        if read.flag & _SKIPPED_FLAGS or read.mapping_quality < MIN_MAPPING_QUALITY:
            continue
        offset, gain = _place_in(read, site.start)
        sequence, qualities = read.query_sequence, read.query_qualities
        if offset is None or sequence is None or (site.gain and gain is None):
            continue
        if (quality := qualities[offset] if qualities else MIN_BASE_QUALITY) >= MIN_BASE_QUALITY:
            seen = quality, gain == site.gain if site.gain else sequence.startswith(site.bases, offset)
            best[read.query_name] = max(best.get(read.query_name, seen), seen)
    return sum(variant for _, variant in best.values()), len(best)


def _place_in(read: "AlignedSegment", start: int) -> tuple[int | None, int | None]:
    """The read's base at a position, and the bases that it gains just after. Either is None if it cannot say."""
    distance, offset, cigar = start - read.reference_start, 0, read.cigartuples or []
    for step, (operation, length) in enumerate(cigar):
        if operation in _MATCHES and distance < length:
            if distance < length - 1:
                return offset + distance, 0
            following, size = cigar[step + 1] if step + 1 < len(cigar) else (_SOFT_CLIP, 0)
            return offset + distance, {_INSERTION: size, _DELETION: -size}.get(following)
        if operation in (*_MATCHES, _DELETION, _SKIP):
            distance -= length
        if operation in (*_MATCHES, _INSERTION, _SOFT_CLIP):
            offset += length
        if distance < 0:
            break
    return None, None

"""The copy number of each mutation: from segments, or assumed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.segments import Segments
from vafscope.genome.builds import GenomeExtent
from vafscope.support.arrays import Integers, Texts
from vafscope.support.errors import InputError

# No chromosome is longer than this many bits can count.
_POSITION_BITS = 41


def assume_diploid(mutations: Mutations) -> Mutations:
    """Autosomes become 1+1. The other chromosomes stay unknown."""
    total = np.where(mutations.autosomal, 2, UNKNOWN).astype(np.int16)
    return replace(mutations, total_cn=total, minor_cn=np.where(mutations.autosomal, 1, total))


def with_copy_number(mutations: Mutations, contig_lengths: Mapping[str, int], segments: Segments) -> Mutations:
    """Where segments overlap and disagree, the copy number is unknown. `contig_lengths` are the variant file's."""
    if (mutations.pos == UNKNOWN).all():
        raise InputError(f"{segments.file}: the mutations have no positions to place in these segments.")
    _check_builds(mutations, contig_lengths, segments)
    placed, any_covered = in_segments(mutations, segments)
    shares_chromosomes = not set(mutations.chromosomes[0]).isdisjoint(mutations.assembly.indexed(segments.chrom)[0])
    if not (shares_chromosomes if segments.gaps else any_covered):
        raise InputError(
            f"{segments.file}: no mutation lies in any segment. The variants are on {_some(mutations.chrom)} "
            f"and the segments on {_some(segments.chrom)}. Check that both are of this sample and one genome build."
        )
    return placed


def in_segments(mutations: Mutations, segments: Segments) -> tuple[Mutations, bool]:
    """With their copy numbers, and whether any of them lies in a segment."""
    states, state_of = np.unique([segments.total, segments.minor, segments.subclonal], axis=1, return_inverse=True)
    layers, state_sum, state_squares = _cover(mutations, segments, state_of.ravel())
    # The states of the covering segments are all equal exactly when their variance is 0.
    agreed = (layers > 0) & (state_sum**2 == state_squares * layers)
    total, minor, subclonal = np.where(agreed, states.astype(np.int16)[:, state_sum // layers.clip(min=1)], UNKNOWN)
    if segments.gaps:
        baseline = (layers == 0) & mutations.autosomal
        total[baseline], minor[baseline] = segments.gaps
    start, end = np.where(agreed, _spans(mutations, segments), UNKNOWN)
    found = {"total_cn": total, "minor_cn": minor, "subclonal_cn": subclonal == 1}
    return replace(mutations, **found, segment_start=start, segment_end=end), bool(layers.any())


def _spans(mutations: Mutations, segments: Segments) -> Integers:
    """Rows of starts and ends. Where segments overlap, they run from the last start to the furthest end."""
    chromosome = mutations.assembly.indexed(np.append(segments.chrom, mutations.chromosomes[0]))[1]
    offsets = chromosome.astype(np.int64) << _POSITION_BITS
    of_segments, of_sites = offsets[: len(segments.chrom)], offsets[len(segments.chrom) :][mutations.chromosomes[1]]
    order = np.argsort(of_segments + segments.start, kind="stable")
    starts, ends = (of_segments + segments.start)[order], np.maximum.accumulate((of_segments + segments.end)[order])
    last = starts.searchsorted(of_sites + mutations.pos, side="right") - 1
    return np.array([starts[last], ends[last]]) - of_sites


def _check_builds(mutations: Mutations, contig_lengths: Mapping[str, int], segments: Segments) -> None:
    of_calls = GenomeExtent.of(contig_lengths, *mutations.chromosomes, mutations.pos)
    of_segments = GenomeExtent.of(segments.contig_lengths, *mutations.assembly.indexed(segments.chrom), segments.end)
    if conflict := of_segments.conflict(of_calls):
        raise InputError(
            f"{segments.file}: the segments and the calls are of different genome builds ({conflict}). "
            "Lift one of them over, or call both against one reference."
        )


def _cover(mutations: Mutations, segments: Segments, state: Integers) -> Integers:
    """Per mutation: how many segments cover it, and the sums of their state numbers and of those squared."""
    (names, index), (segment_names, segment_index) = mutations.chromosomes, mutations.assembly.indexed(segments.chrom)
    cover = np.zeros((3, len(mutations)), np.int64)
    for name in set(names) & set(segment_names):
        here = segment_index == segment_names.index(name)
        sites = np.flatnonzero(index == names.index(name))
        powers = state[here] ** np.arange(3)[:, None]
        for bounds, sign in ((segments.start[here], 1), (segments.end[here] + 1, -1)):
            order = bounds.argsort()
            passed = np.hstack([np.zeros((3, 1), np.int64), powers[:, order].cumsum(axis=1)])
            cover[:, sites] += sign * passed[:, bounds[order].searchsorted(mutations.pos[sites], side="right")]
    return cover


def _some(chromosomes: Texts) -> str:
    names = sorted(set(chromosomes.tolist()), key=lambda name: (len(name), name))
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")

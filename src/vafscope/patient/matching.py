"""Putting the mutations of a patient's biopsies side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vafscope.adjust.usable import Use
from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.territory import Territory
from vafscope.patient.biopsy import Biopsy
from vafscope.patient.counts import JointCounts
from vafscope.support.arrays import Flags, Floats, Integers
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_JOINT_COUNTS

# Gives rows of variant reads and depth at some sites, with `UNKNOWN` for those that it cannot count.
ReadCounter = Callable[[Mutations], Integers]
# The relative error of the expected VAF: of an indel, whose reads align less well, where the copy number is subclonal,
# and where it is unknown or suspect.
_INDEL_DOUBT, _SUBCLONAL_DOUBT, _UNKNOWN_DOUBT = 0.12, 0.2, 0.3
# A site that a biopsy omits takes the copy number of a listed one within this many bases. Most changes are longer.
_NEARBY = 5_000_000


class Matched(NamedTuple):
    """The mutations with variant reads in some biopsy, in genome order."""

    sites: Mutations
    counts: JointCounts
    own_clone: Integers  # by site and biopsy: an index into `CLONES`, or `UNKNOWN`
    counted: Integers  # for each biopsy, the sites that a counter filled in
    in_normal: int  # sites that were left out, since a matched normal carries them
    outside: Flags  # by site and biopsy: it has no reads there, and its targets do not cover the site

    def of_biopsies(self, columns: Integers) -> "Matched":
        return self._replace(
            counts=self.counts[:, columns],
            own_clone=self.own_clone[:, columns],
            counted=self.counted[columns],
            outside=self.outside[:, columns],
        )


def match(
    biopsies: Sequence[Biopsy], counters: Sequence[ReadCounter | None], targets: Mapping[str, Territory]
) -> Matched:
    keys, first, rows = np.unique(np.concatenate([b.keys for b in biopsies]), return_index=True, return_inverse=True)
    if len(keys) * len(biopsies) > MAX_JOINT_COUNTS:
        raise InputError(
            f"{len(keys):,} mutations in {len(biopsies)} biopsies are over the limit of {MAX_JOINT_COUNTS:,} for their "
            "product. Give fewer biopsies, or filter the calls."
        )
    stacked, use = Mutations.join([b.mutations for b in biopsies]), np.concatenate([b.use for b in biopsies])
    columns = np.arange(len(biopsies)).repeat([len(b.keys) for b in biopsies])
    # Only some biopsies' files may be annotated.
    annotated = np.flatnonzero(stacked.gene != "")[::-1]
    first[rows[annotated]] = annotated
    sites = stacked[first]

    def side_by_side(values: np.ndarray, absent: float) -> np.ndarray:
        table = np.full((len(keys), len(biopsies)), absent, np.result_type(values.dtype, np.int32))
        table[rows, columns] = values
        return table

    unknown = (stacked.total_cn == UNKNOWN) | (use == Use.SUSPECTED_COPY_NUMBER_CHANGE)
    unknown |= (stacked.normal_cn == UNKNOWN) & ~stacked.autosomal
    doubt = np.select([unknown, use == Use.SUBCLONAL_COPY_NUMBER], [_UNKNOWN_DOUBT, _SUBCLONAL_DOUBT], 0.0)
    normal = np.where(stacked.normal_cn > 0, stacked.normal_cn, 2)
    counts = JointCounts(
        alt_reads=side_by_side(stacked.alt_reads, 0),
        depth=side_by_side(stacked.depth, UNKNOWN),
        total_cn=side_by_side(np.where(stacked.total_cn == UNKNOWN, normal, stacked.total_cn.clip(min=1)), UNKNOWN),
        minor_cn=side_by_side(stacked.minor_cn, UNKNOWN),
        normal_cn=side_by_side(normal, UNKNOWN),
        doubt=side_by_side(doubt, 0.0),
    )
    germline = np.bincount(rows, use == Use.PRESENT_IN_THE_NORMAL, len(keys)) > 0
    order = np.lexsort((sites.pos, sites.chromosomes[1]))
    order = order[((counts.alt_reads > 0).any(axis=1) & ~germline)[order]]
    own_clone = side_by_side(np.concatenate([b.clone for b in biopsies]), UNKNOWN)[order]
    sites, counts = sites[order], counts[order]

    _fill_copy_numbers(sites, counts)
    counted = np.array([_count(sites, counts, column, counter) for column, counter in enumerate(counters)])
    counts = replace(counts, doubt=np.maximum(counts.doubt, _INDEL_DOUBT * ~sites.is_snv[:, None]))
    outside = np.zeros(counts.depth.shape, bool)
    for column, biopsy in enumerate(biopsies):
        if territory := targets.get(biopsy.name):
            territory.check_against(biopsy.mutations, biopsy.name)
            outside[:, column] = (counts.depth[:, column] <= 0) & ~territory.covers(sites)
    return Matched(sites, counts, own_clone, counted, int(germline.sum()), outside)


def _fill_copy_numbers(sites: Mutations, counts: JointCounts) -> None:
    """From the nearest site that the biopsy lists, or else from a biopsy that lists this one."""
    place = np.where(sites.pos == UNKNOWN, UNKNOWN, (sites.chromosomes[1].astype(np.int64) << 41) + sites.pos)
    listed = counts.listed
    for column in range(listed.shape[1]):
        omitted = np.flatnonzero(~listed[:, column])
        nearest, near = _nearest(place, omitted, listed[:, column] & (place != UNKNOWN))
        source = np.where(near, nearest, omitted), np.where(near, column, listed[omitted].argmax(axis=1))
        for values in (counts.total_cn, counts.minor_cn, counts.normal_cn, counts.doubt):
            values[omitted, column] = values[source]


def _nearest(place: Integers, rows: Integers, usable: Flags) -> tuple[Integers, Flags]:
    """For each of the `rows`, the nearest usable one, and whether that is near."""
    candidates = np.flatnonzero(usable)
    if not len(candidates):
        return rows, np.zeros(len(rows), bool)
    after = place[candidates].searchsorted(place[rows])
    around = candidates[np.clip([after - 1, after], 0, len(candidates) - 1)]
    distance = np.abs(place[around] - place[rows])
    nearest = np.where(distance[0] <= distance[1], around[0], around[1])
    return nearest, (distance.min(axis=0) <= _NEARBY) & (place[rows] != UNKNOWN)


def _count(sites: Mutations, counts: JointCounts, column: int, counter: ReadCounter | None) -> int:
    omitted = np.flatnonzero(~counts.listed[:, column])
    if counter is None or not len(omitted):
        return 0
    alt_reads, depth = counter(sites[omitted])
    counts.alt_reads[omitted, column], counts.depth[omitted, column] = alt_reads.clip(min=0), depth
    return int(np.sum(depth != UNKNOWN))


def observed_fractions(counts: JointCounts, purities: Floats) -> Floats:
    """From each site's own reads, as if it were on one copy. NaN where it has none."""
    return np.where(counts.depth > 0, counts.vaf / counts.one_copy_vaf(purities), np.nan)

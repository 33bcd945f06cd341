"""Putting the mutations of a patient's biopsies side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vafscope.adjust.usable import Use
from vafscope.assay.counts import Counts
from vafscope.clones.sites import site_counts
from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.territory import Territory
from vafscope.patient.biopsy import Biopsy
from vafscope.patient.coverage import called_apart
from vafscope.support.arrays import Flags, Integers
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_JOINT_COUNTS

# Gives rows of variant reads and depth at some sites, with `UNKNOWN` for those that it cannot count.
ReadCounter = Callable[[Mutations], Integers]
# A site that a biopsy omits takes the copy number of a listed one within this many bases. Most changes are longer.
_NEARBY = 5_000_000


class Matched(NamedTuple):
    """The mutations with variant reads in some biopsy, in genome order."""

    sites: Mutations
    counts: Counts
    own_clone: Integers  # by site and biopsy: an index into `CLONE_NAMES`, or `UNKNOWN`
    counted: Integers  # for each biopsy, the sites that a counter filled in
    in_normal: int  # sites that were left out, since a matched normal carries them

    def of_biopsies(self, columns: Integers) -> "Matched":
        counts = self.counts.of_biopsies(columns)
        return self._replace(counts=counts, own_clone=self.own_clone[:, columns], counted=self.counted[columns])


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
        table = np.full((len(keys), len(biopsies)), absent, values.dtype)
        table[rows, columns] = values
        return table

    given = np.array([biopsy.result.karyotype.copy_number_given for biopsy in biopsies])
    own = site_counts(stacked, use, given[columns])
    reads = side_by_side(own.alt_reads[:, 0], 0), side_by_side(own.depth[:, 0], UNKNOWN)
    copy_numbers = [
        side_by_side(each[:, 0], 0) for each in (own.total_cn, own.minor_cn, own.normal_cn, own.copies, own.doubt)
    ]
    germline = np.bincount(rows, use == Use.PRESENT_IN_THE_NORMAL, len(keys)) > 0
    order = np.lexsort((sites.pos, sites.chromosomes[1]))
    order = order[((reads[0] > 0).any(axis=1) & ~germline)[order]]
    own_clone = side_by_side(np.concatenate([b.clone for b in biopsies]), UNKNOWN)[order]
    sites, (alt_reads, depth, *copy_numbers) = sites[order], (each[order] for each in (*reads, *copy_numbers))

    _fill_copy_numbers(sites, depth != UNKNOWN, copy_numbers)
    counted, outside = np.zeros(len(biopsies), int), np.zeros(depth.shape, bool)
    for column, (biopsy, counter) in enumerate(zip(biopsies, counters, strict=True)):
        if counter and len(omitted := np.flatnonzero(depth[:, column] == UNKNOWN)):
            found, depth[omitted, column] = counter(sites[omitted])
            alt_reads[omitted, column], counted[column] = found.clip(min=0), np.sum(depth[omitted, column] != UNKNOWN)
        if territory := targets.get(biopsy.name):
            territory.check_against(biopsy.mutations, biopsy.name)
            outside[:, column] = ~territory.covers(sites)
    counts = Counts.of(alt_reads, depth, *copy_numbers)
    counts = replace(counts, covered=(called_apart(counts) & ~outside).astype(np.float32))
    return Matched(sites, counts, own_clone, counted, int(germline.sum()))


def _fill_copy_numbers(sites: Mutations, listed: Flags, copy_numbers: Sequence[np.ndarray]) -> None:
    """From the nearest site that the biopsy lists, or else from a biopsy that lists this one."""
    place = np.where(sites.pos == UNKNOWN, UNKNOWN, (sites.chromosomes[1].astype(np.int64) << 41) + sites.pos)
    for column in range(listed.shape[1]):
        omitted = np.flatnonzero(~listed[:, column])
        nearest, near = _nearest(place, omitted, listed[:, column] & (place != UNKNOWN))
        source = np.where(near, nearest, omitted), np.where(near, column, listed[omitted].argmax(axis=1))
        for values in copy_numbers:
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

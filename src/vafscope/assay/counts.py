"""Read counts and copy numbers, with a row per site and a column per biopsy."""

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Self

import numpy as np

from vafscope.core.mutations import UNKNOWN
from vafscope.core.vaf_scale import one_copy_vaf
from vafscope.support.arrays import Flags, Floats, Integers, summed

# In real clonal peaks, sites outside this range of their copy number's median depth stray several times as often.
USUAL_DEPTHS = (0.75, 1.3)
# Sites are pooled if their depths differ by less than this log factor, and their VAFs by this share of read noise.
_POOLED_DEPTHS, _POOLED_VAFS = 0.5, 0.6


class Copies(IntEnum):
    """How well a site's copy number is known."""

    GIVEN = 0
    SUBCLONAL = 1  # given, but some cells differ
    ASSUMED = 2  # none was given for the whole biopsy
    UNKNOWN = 3  # the segments leave the site out, or its region's VAFs contradict the assumption
    UNSEXED = 4  # not even a normal cell's is known


@dataclass(frozen=True)
class Counts:
    alt_reads: Floats  # 0 where the depth is unknown
    depth: Floats  # `UNKNOWN` where the biopsy's file does not list the site
    total_cn: Integers  # at least 1; where it is not given, a normal cell's
    minor_cn: Integers  # or `UNKNOWN`
    normal_cn: Integers
    copies: Integers  # a value of `Copies`
    doubt: Floats  # the relative error of the expected VAF, where the copy number or the counts are less sure
    odd_depth: Flags
    covered: Floats  # the chance that the biopsy would list a clear mutation here
    weight: Floats  # by site alone: how many it stands for

    @classmethod
    def of(
        cls,
        alt_reads: Floats | Integers,
        depth: Floats | Integers,
        total_cn: Integers | int = 2,
        minor_cn: Integers | int = 1,
        normal_cn: Integers | int = 2,
        copies: Integers | int = Copies.GIVEN,
        doubt: Floats | float = 0.0,
        covered: Floats | float = 1.0,
    ) -> Self:
        def filled(values: Floats | Integers | float, kind: type) -> np.ndarray:
            return np.broadcast_to(values, depth.shape).astype(kind)

        total_cn = filled(total_cn, np.int16)
        return cls(
            alt_reads=filled(alt_reads, np.float32),
            depth=filled(depth, np.float32),
            total_cn=total_cn,
            minor_cn=filled(minor_cn, np.int16),
            normal_cn=filled(normal_cn, np.int16),
            copies=filled(copies, np.int16),
            doubt=filled(doubt, np.float32),
            odd_depth=_odd_depths(depth, total_cn),
            covered=filled(covered, np.float32),
            weight=np.ones(len(depth)),
        )

    def __len__(self) -> int:
        return len(self.depth)

    def __getitem__(self, sites: Integers | Flags | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[sites] for field in fields(self)))

    def of_biopsies(self, columns: Integers | list[int]) -> Self:
        by_biopsy = (field.name for field in fields(self) if field.name != "weight")
        return replace(self, **{name: getattr(self, name)[:, columns] for name in by_biopsy})

    @property
    def biopsies(self) -> int:
        return self.depth.shape[1]

    @property
    def listed(self) -> Flags:
        return self.depth != UNKNOWN

    @property
    def given(self) -> Flags:
        return self.copies <= Copies.SUBCLONAL

    @property
    def vaf(self) -> Floats:
        return self.alt_reads / self.depth.clip(min=1)

    @property
    def major_cn(self) -> Integers:
        """The most copies that a mutation can have."""
        return self.total_cn - self.minor_cn.clip(min=0)

    @property
    def copy_state(self) -> Integers:
        """One number for all that is known of a site's copies."""
        state = self.copies.astype(np.int64)
        for copies in (self.normal_cn, self.total_cn, self.minor_cn + 1):
            state = state << 10 | copies
        return state

    def observed_fractions(self, purities: Floats) -> Floats:
        """From each site's own reads, as if it were on one copy. NaN where it has none."""
        return np.where(self.depth > 0, self.vaf / one_copy_vaf(purities, self.total_cn, self.normal_cn), np.nan)

    def pooled(self, exactly: bool = False) -> tuple[Self, Integers]:
        """One biopsy's sites in groups of like counts, and each site's group. Their order has no effect."""
        alt_reads, depth = self.alt_reads[:, 0], self.depth[:, 0]
        if exactly:
            depth_class, read_class = depth, alt_reads
        else:
            depth_class = np.rint(np.log(depth) / _POOLED_DEPTHS)
            # On this scale the noise of a binomial is 1.
            noise_units = 2 * np.arcsin(np.sqrt(alt_reads / depth)) * np.exp(depth_class * _POOLED_DEPTHS / 2)
            read_class = np.rint(noise_units / _POOLED_VAFS)
        kind = (self.copy_state[:, 0] * 2 + self.odd_depth[:, 0]) * 128 + np.rint(self.doubt[:, 0] * 100).astype(int)
        key = np.unique(kind, return_inverse=True)[1]
        for part in (depth_class, read_class):
            key = key * (int(part.max()) + 1) + part.astype(np.int64)
        _, first, group = np.unique(key, return_index=True, return_inverse=True)
        weight = summed(group, self.weight)
        alt_reads, depth = (
            (np.bincount(group, reads * self.weight) / weight).astype(np.float32)[:, None]
            for reads in (alt_reads, depth)
        )
        return replace(self[first], alt_reads=alt_reads, depth=depth, weight=weight), group


def _odd_depths(depth: Floats | Integers, total_cn: Integers) -> Flags:
    relative = np.ones(depth.shape)
    for column, (depths, totals) in enumerate(zip(depth.T, total_cn.T, strict=True)):
        for total in np.unique(totals[depths > 0]).tolist():
            here = (totals == total) & (depths > 0)
            own = np.sort(depths[here])
            relative[here, column] = depths[here] / own[len(own) // 2]
    return (relative < USUAL_DEPTHS[0]) | (relative > USUAL_DEPTHS[1])

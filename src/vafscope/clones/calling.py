"""A site is listed because some biopsy called it, so its likelihood is divided by the chance of that.

The table divides by each site's own chance in its *home*, the biopsy where it is most frequent. This module allows
for the other biopsies, which could have called it too.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from vafscope.assay.counts import Counts
from vafscope.assay.model import Assay
from vafscope.clones.table import FRACTIONS, GRID, ROOT_STEP, Readings, full_vafs, mean_detection
from vafscope.support.arrays import Flags, Floats, Integers

# A call that was less likely than this owes more to the caller's whims than to the floor.
LEAST_DETECTION = 0.01


def call_chances(counts: Counts, readings: Readings, assays: Sequence[Assay], home: Integers) -> tuple[Floats, Flags]:
    """In each reading's home: its chance of a call at each of `FRACTIONS`, and whether it is under the floor."""
    called, rescued = np.empty((len(FRACTIONS), len(home)), np.float32), np.empty(len(home), bool)
    for biopsy, assay in enumerate(assays):
        rows = np.flatnonzero(home == biopsy)
        alt_reads, depth = (reads[readings.site[rows], biopsy] for reads in (counts.alt_reads, counts.depth))
        called[:, rows] = assay.detection(GRID * full_vafs(counts, readings, assay.purity, biopsy)[rows], depth)
        rescued[rows] = alt_reads < assay.reads_needed(depth) - 0.5
    return called.clip(min=1e-9), rescued


class OtherCalls(NamedTuple):
    detection: Floats  # a usual site's, by biopsy and point of `FRACTIONS`
    home: Integers  # of each reading; past the last biopsy for one on several copies, which its home hardly misses
    at_home: Floats  # the same as ones and zeros, by reading and biopsy

    @classmethod
    def of(cls, counts: Counts, readings: Readings, assays: Sequence[Assay], home: Integers) -> Self:
        detection = np.array([mean_detection(counts, each, each.purity, biopsy) for biopsy, each in enumerate(assays)])
        home = np.where(readings.option.rank == 0, home, len(assays))
        return cls(detection.astype(float), home, np.eye(len(assays) + 1, len(assays), dtype=np.float32)[home])

    def factors(self, roots: Floats) -> Floats:
        """On the chances of each clone (rows) and reading."""
        called = self.at(roots)
        anywhere = 1 - np.prod(1 - called, axis=1, keepdims=True)
        factors = called.clip(min=LEAST_DETECTION) / anywhere.clip(min=LEAST_DETECTION)
        return np.column_stack([factors, np.ones(len(roots))]).astype(np.float32).take(self.home, axis=1)

    def log_factors(self, shares: Floats, roots: Floats) -> Floats:
        """Their weighted sum by clone, biopsy and fraction there, while the clone keeps its `roots` elsewhere."""
        by_home = (shares @ self.at_home)[..., None]
        missed = np.log1p(-self.at(roots).clip(max=1 - 1e-9))
        missed_elsewhere = np.exp(missed.sum(axis=1, keepdims=True) - missed)[..., None]
        anywhere = (1 - missed_elsewhere * (1 - self.detection)).clip(min=LEAST_DETECTION)
        in_home = np.log(self.detection.clip(min=LEAST_DETECTION))
        return by_home * in_home - by_home.sum(axis=1, keepdims=True) * np.log(anywhere)

    def at(self, roots: Floats) -> Floats:
        """A usual site's chance of a call, by clone and biopsy."""
        past, below = np.modf(roots / ROOT_STEP)
        biopsies, below = np.arange(roots.shape[1]), below.astype(int)
        return self.detection[biopsies, below] ** (1 - past) * self.detection[biopsies, below + 1] ** past

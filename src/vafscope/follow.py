"""Following each biopsy's clones into the patient's other biopsies."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from vafscope.adjust.usable import Use
from vafscope.arrays import Flags, Floats, Integers, Texts
from vafscope.cluster.mixture import CLONES
from vafscope.cluster.stage import Clustered
from vafscope.mutations import UNKNOWN, texts
from vafscope.result import Result

Fate = Literal["swept", "persists", "absent", "not measured", "not a clone"]
_SWEPT, _ABSENT = 0.85, 0.02
# Calls made one biopsy at a time list a mutation only where it was seen, so a few measured ones prove nothing.
_MIN_MEASURED, _MIN_MEASURED_SHARE = 5, 0.3


@dataclass(frozen=True)
class Biopsy:
    """The mutations that have a position, ordered by a key that is equal across biopsies."""

    result: Result
    keys: np.ndarray
    clone: Integers  # an index into `CLONES`, or `UNKNOWN`
    has_reads: Flags
    cell_fraction: Floats  # from each mutation's own reads

    @classmethod
    def of(cls, clustered: Clustered) -> "Biopsy":
        mutations = clustered.adjusted.mutations
        names, index = mutations.chromosomes
        keys = mutations.pos.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + _hashes(texts(names))[index]
        keys += _hashes(mutations.ref) * np.uint64(3) + _hashes(mutations.alt) * np.uint64(5)
        rows = np.flatnonzero((mutations.pos != UNKNOWN) & (clustered.adjusted.use != Use.DUPLICATE))
        keys, first = np.unique(keys[rows], return_index=True)
        rows, has_reads = rows[first], mutations.alt_reads > 0
        fraction = np.where(has_reads, clustered.observed_fraction, 0)
        return cls(clustered.result, keys, clustered.clone[rows], has_reads[rows], fraction[rows])

    @cached_property
    def clones(self) -> list[str]:
        return list(self.result.fit.components) if self.result.fit and self.result.prediction else []

    def rows_in(self, other: "Biopsy") -> Integers:
        """Each mutation's row in the other biopsy, or `UNKNOWN` where that does not list it."""
        rows = other.keys.searchsorted(self.keys)
        return np.where(np.append(other.keys, np.uint64(0))[rows] == self.keys, rows, UNKNOWN)


class Followed(NamedTuple):
    sample: str
    clone: str
    other_sample: str
    mutations: int
    with_reads: int
    no_reads: int
    not_measured: int
    in_most_cells: int
    cell_fraction: float | None
    fate: Fate


def follow(biopsy: Biopsy, other: Biopsy) -> list[Followed]:
    rows, followed = biopsy.rows_in(other), []
    for clone in biopsy.clones:
        own = rows[biopsy.clone == CLONES.index(clone)]
        measured = own[own != UNKNOWN]
        fractions = other.cell_fraction[measured]
        fractions = fractions[~np.isnan(fractions)]
        fraction: float | None = None
        fate: Fate = "not measured"
        if clone == "tail":
            fate = "not a clone"
        elif len(fractions) >= max(_MIN_MEASURED, _MIN_MEASURED_SHARE * len(own)):
            fraction = _typical(fractions)
            fate = "swept" if fraction >= _SWEPT else "absent" if fraction < _ABSENT else "persists"
        with_reads = int(other.has_reads[measured].sum())
        counts = (
            len(own),
            with_reads,
            len(measured) - with_reads,
            len(own) - len(measured),
            int(np.sum(fractions > 0.5)),
        )
        followed.append(Followed(biopsy.result.sample, clone, other.result.sample, *counts, fraction, fate))
    return followed


def _typical(fractions: Floats) -> float:
    """The mean around the median. A median alone is 0 whenever most sites lack a read by chance."""
    middle = np.quantile(fractions, 0.5, method="lower")
    return min(float(fractions[np.abs(fractions - middle) <= 0.25 + 0.6 * middle].mean()), 1.0)


def _hashes(column: Texts) -> np.ndarray:
    values = column.tolist()
    digests = {text: int.from_bytes(hashlib.sha256(text.upper().encode()).digest()[:8]) for text in set(values)}
    return np.fromiter(map(digests.__getitem__, values), np.uint64, len(values))

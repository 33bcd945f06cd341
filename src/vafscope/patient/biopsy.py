"""One biopsy's mutations, under keys that match them across a patient's biopsies."""

import hashlib
from dataclasses import dataclass

import numpy as np

from vafscope.adjust.usable import Use
from vafscope.clones.stage import Clustered
from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.result import Result
from vafscope.support.arrays import Integers, Texts

# Odd factors keep the parts of a key apart. The first spreads neighbouring positions over all 64 bits.
_POSITION_FACTOR, _REF_FACTOR, _ALT_FACTOR = np.array([0x9E3779B97F4A7C15, 3, 5], np.uint64)


@dataclass(frozen=True)
class Biopsy:
    """The mutations that have a position or an id, ordered by a key that is equal across biopsies."""

    result: Result
    keys: np.ndarray
    mutations: Mutations
    use: Integers
    clone: Integers  # in the biopsy's own fit: an index into `CLONE_NAMES`, or `UNKNOWN`

    @classmethod
    def of(cls, clustered: Clustered) -> "Biopsy":
        mutations, use = clustered.adjusted.mutations, clustered.adjusted.use
        matchable = (mutations.pos != UNKNOWN) | (mutations.mutation_id != "")
        rows = np.flatnonzero(matchable & (use != Use.DUPLICATE))
        # Of records with one key, the deepest is kept, whatever their order.
        rows = rows[np.lexsort((-mutations.alt_reads[rows], -mutations.depth[rows]))]
        keys, first = np.unique(_keys(mutations)[rows], return_index=True)
        rows = rows[first]
        return cls(clustered.result, keys, mutations[rows], use[rows], clustered.clone[rows])

    @property
    def name(self) -> str:
        return self.result.sample

    @property
    def purity(self) -> float | None:
        return self.result.purity.used if self.result.purity else None


def _keys(mutations: Mutations) -> np.ndarray:
    """By place and alleles where the file has them, and otherwise by id."""
    names, index = mutations.chromosomes
    keys = mutations.pos.astype(np.uint64) * _POSITION_FACTOR + _hashes(texts(names))[index]
    keys += _hashes(mutations.ref) * _REF_FACTOR + _hashes(mutations.alt) * _ALT_FACTOR
    return np.where(mutations.known_by_id, _hashes(mutations.mutation_id), keys)


def _hashes(column: Texts) -> np.ndarray:
    values = column.tolist()
    digests = {text: int.from_bytes(hashlib.sha256(text.upper().encode()).digest()[:8]) for text in set(values)}
    return np.fromiter(map(digests.__getitem__, values), np.uint64, len(values))

"""What is stored of each mutation's posterior."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.clones.posteriors import Posteriors
from vafscope.core.clones import CLONES
from vafscope.core.mutations import UNKNOWN
from vafscope.support.arrays import Floats, Integers


class Assignment(NamedTuple):
    """One row per group of mutations. Rows that could not be assigned hold NaN, and the clone `UNKNOWN`."""

    clone: Integers  # the likeliest, as an index into `CLONE_NAMES`
    p_clone: Floats
    probabilities: Floats  # a column for each of `CLONES`. The other peaks have the rest
    multiplicity: Floats
    p_multiplicity: Floats  # a column for each, from 1
    cell_fraction: Floats
    cell_fraction_lo: Floats
    cell_fraction_hi: Floats
    observed_fraction: Floats  # from the mutation's own reads, not drawn towards its clone

    @classmethod
    def blank(cls) -> "Assignment":
        one, by_clone, by_copies = (np.full(shape, np.nan) for shape in (1, (1, len(CLONES)), (1, 1)))
        return cls(np.full(1, UNKNOWN), one, by_clone, one, by_copies, one, one, one, one)

    @classmethod
    def of(cls, posteriors: Posteriors, by_name: Floats, on_one_copy: Floats) -> "Assignment":
        """A blank row, then one for each site. `by_name` has the probability of each of the first `CLONE_NAMES`."""
        multiplicity = posteriors.multiplicity.argmax(axis=1) + 1.0
        numbers = (
            *(by_name.max(axis=1), by_name[:, : len(CLONES)], multiplicity, posteriors.multiplicity),
            *(*posteriors.fraction.T, on_one_copy / multiplicity),
        )
        # Rounded as in the stored table, so that reports made from either are equal.
        found = cls(by_name.argmax(axis=1), *(column.astype(float).round(4) for column in numbers))
        return cls.join([cls.blank(), found])

    @classmethod
    def join(cls, parts: Sequence["Assignment"]) -> "Assignment":
        widest = max(part.p_multiplicity.shape[1] for part in parts)
        padded = [part._replace(p_multiplicity=_widened(part.p_multiplicity, widest)) for part in parts]
        return cls._make(map(np.concatenate, zip(*padded, strict=True)))

    def take(self, rows: Integers) -> "Assignment":
        return Assignment._make(column[rows] for column in self)


def _widened(table: Floats, columns: int) -> Floats:
    return np.hstack([table, np.zeros((len(table), columns - table.shape[1]))])

"""How a structural call's reads follow from its cell fraction."""

from collections.abc import Sequence
from math import factorial
from typing import NamedTuple

import numpy as np

from vafscope.core.result import StructuralCall
from vafscope.support.arrays import Flags, Floats

# Repeats and inserted bases at a junction change the share of its reads that is counted, by about this in log odds.
_JUNCTION_SPREAD = 0.15
# The degrees of freedom of that noise, since some junctions lose most of their reads.
_TAIL_WEIGHT = 8
# Even a junction on every copy has some reads counted for the reference.
_HIGHEST_VAF = 0.97
# Callers report no junction with fewer reads, and miss this share of even the clear ones.
_LEAST_READS, _MISSED_ANYWAY = 3, 0.1


# Higher multiplicities differ by less than the reads' noise.
MAX_MULTIPLICITY = 8
# Where an allele has several copies, this share of the clonal junctions is on more than one.
_BEFORE_THE_GAIN = 0.5
# A neutral lineage's share of the cells, as far as a junction can be called: 1 / f² from 5% to a half.
TAIL_FRACTIONS = np.geomspace(0.05, 0.5, 12)
TAIL_SHARES = 1 / TAIL_FRACTIONS / np.sum(1 / TAIL_FRACTIONS)


class JunctionReads(NamedTuple):
    """A column vector for each, with a row per call. A *load* is a cell fraction times the copies in such a cell."""

    log_odds: Floats  # of the variant against the reference, allowing for the way that they were counted
    spread: Floats
    reads: Floats  # variant and reference together, on the variant's scale
    unit: Floats  # the share of the copies at a breakpoint that a load of 1 makes
    duplicates: Flags  # a tandem duplication adds its junction, and takes no reference copy away

    @classmethod
    def of(cls, calls: Sequence[StructuralCall], purity: float) -> "JunctionReads":
        numbers = [(c.variant_reads, c.reference_reads, c.efficiency, c.total_cn, c.normal_cn) for c in calls]
        variant, reference, efficiency, total, normal = np.array(numbers, float).reshape(-1, 5).T[..., None]
        # Half a read on each side keeps the odds finite, and nearly unbiased.
        return cls(
            log_odds=np.log((variant + 0.5) / (reference + 0.5) / efficiency),
            spread=np.sqrt(1 / (variant + 0.5) + 1 / (reference + 0.5) + _JUNCTION_SPREAD**2),
            reads=variant + reference * efficiency,
            unit=purity / (purity * total + (1 - purity) * normal),
            duplicates=np.array([call.type == "DUP" for call in calls], bool)[:, None],
        )

    def loads(self, spreads: Floats) -> Floats:
        """Those that lie these numbers of standard errors from the reads."""
        odds = np.exp(self.log_odds + spreads * self.spread)
        return np.where(self.duplicates, odds, odds / (1 + odds)) / self.unit

    def likelihood(self, loads: Floats) -> Floats:
        """Up to a factor per call."""
        share = (self.unit * loads).clip(min=1e-4)
        odds = np.where(self.duplicates, share, 1 / (1 / share.clip(max=_HIGHEST_VAF) - 1))
        distance = (np.log(odds) - self.log_odds) / self.spread
        return (1 + distance**2 / _TAIL_WEIGHT) ** (-(_TAIL_WEIGHT + 1) / 2)


def multiplicity_shares(major_copies: Sequence[int | None]) -> Floats:
    """The prior of a clonal junction's copies, from 1 to `MAX_MULTIPLICITY`. A row per call."""
    most, copies = np.array(major_copies, int).clip(max=MAX_MULTIPLICITY)[:, None], np.arange(1, MAX_MULTIPLICITY + 1)
    several = _BEFORE_THE_GAIN * (most > 1)
    return np.where(copies == 1, 1 - several, several * (copies <= most) / (most - 1).clip(min=1))


def chance_of_no_call(expected_reads: Floats) -> Floats:
    too_few = np.exp(-expected_reads) * sum(expected_reads**reads / factorial(reads) for reads in range(_LEAST_READS))
    return _MISSED_ANYWAY + (1 - _MISSED_ANYWAY) * too_few

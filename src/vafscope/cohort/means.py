"""A group's mean of some estimate, from its samples' posteriors."""

from collections.abc import Callable, Sequence
from math import hypot
from typing import NamedTuple

import numpy as np

from vafscope.core.quantities import SPREADS_TO_THE_END
from vafscope.core.result import Estimate, Interval
from vafscope.support.arrays import Floats

# Fewer samples show no spread to judge a mean by.
_LEAST_SAMPLES = 5


class Mean(NamedTuple):
    value: float
    error: float

    def interval(self, inverse: Callable[[float], float] = float) -> Interval:
        ends = (inverse(self.value + side * SPREADS_TO_THE_END * self.error) for side in (0, -1, 1))
        value, lo, hi = (float(f"{end:.4g}") for end in ends)
        return Interval(value=value, lo=lo, hi=hi)

    def less(self, other: "Mean") -> "Mean":
        return Mean(self.value - other.value, hypot(self.error, other.error))


def group_mean(estimates: Sequence[Estimate], scale: Callable[[Floats], Floats]) -> Mean | None:
    """None if there are too few, or most of them are little more than the prior."""
    if len(estimates) < _LEAST_SAMPLES or np.mean([estimate.mostly_prior for estimate in estimates]) > 0.5:
        return None
    draws = scale(np.array([estimate.quantiles for estimate in estimates]))
    # Posterior means are drawn towards the prior, so the tumours' spread is theirs and the posteriors' own together.
    variance = draws.mean(axis=1).var(ddof=1) + draws.var(axis=1).mean()
    # The variance of Student's t, in place of its quantiles.
    return Mean(float(draws.mean()), float(np.sqrt(variance / (len(draws) - 3))))

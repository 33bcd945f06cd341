"""The share of a group that is under selection, from every sample's Bayes factor."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vafscope.core.quantities import INTERVAL
from vafscope.core.result import Interval
from vafscope.support.arrays import Floats

_BINS = 200
_SHARES = (np.arange(_BINS) + 0.5) / _BINS
# No one sample may count for more than this against the others, since real data hold faults that no model knows.
_SUREST = 200.0
# In the model's prior, selected tumours have more mutations, so a poor sample leans to neutral merely for being poor.
# In a cohort that follows from what was sequenced. The lean in log odds is a line in the sample's power, which
# `benchmarks.groups` fits to the prior.
_LEAN_WITHOUT_POWER, _LEAN_PER_POWER = -0.45, 1.21
# A fault common to a cohort tilts all its log Bayes factors alike, and in many weak samples that adds up. The posterior
# is averaged over these equally likely tilts, in standard deviations. With this one, intervals cover the truth in our
# simulated exomes.
_TILTS, _TILT_SPREAD = np.array([-1.65, -1, -0.6, -0.28, 0, 0.28, 0.6, 1, 1.65]), 0.2
# A sample that says less than this, in log odds, is tilted less in proportion.
_TELLING = 0.2
# Samples with less power than this are weak. It takes this many of them, and this many standard errors, to show a tilt.
_WEAK, _LEAST_WEAK, _STANDARD_ERRORS = 0.2, 30, 2


class GroupEvidence(NamedTuple):
    """A value for each sample."""

    log_factors: Floats
    powers: Floats

    @classmethod
    def of(cls, bayes_factors: ArrayLike, powers: ArrayLike) -> "GroupEvidence":
        powers = np.asarray(powers, float)
        log_factors = np.log(bayes_factors) - _LEAN_WITHOUT_POWER - _LEAN_PER_POWER * powers
        return cls(log_factors.clip(-np.log(_SUREST), np.log(_SUREST)), powers)

    @property
    def excess(self) -> float:
        """The tilt that the weak samples prove. Even if all were selected, 1 / B would have a mean of 1."""
        inverses = np.exp(-self.log_factors[self.powers < _WEAK])
        if len(inverses) < _LEAST_WEAK:
            return 0.0
        highest_mean = inverses.mean() + _STANDARD_ERRORS * inverses.std() / np.sqrt(len(inverses))
        return max(-float(np.log(highest_mean)), 0.0)


def share_posterior(evidence: GroupEvidence) -> Floats:
    """Over equal bins from 0 to 1, under a uniform prior. A share θ has the likelihood ∏ (θ B + 1 - θ)."""
    log_factors, samples = np.unique(evidence.log_factors.round(2), return_counts=True)
    # A proven tilt is only the least that there is, so it also widens the doubt.
    tilts = (_TILT_SPREAD + evidence.excess) * _TILTS - evidence.excess
    tilted = np.exp(log_factors + tilts[:, None] * np.minimum(np.abs(log_factors) / _TELLING, 1))
    log_likelihoods = np.array([np.log1p(_SHARES[:, None] * (each - 1)) @ samples for each in tilted])
    weights = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    return np.asarray(np.mean(weights / weights.sum(axis=1, keepdims=True), axis=0))


def share_interval(posterior: Floats) -> Interval:
    return _summarised(posterior, 0, 1)


def share_difference(posterior: Floats, other: Floats) -> Interval:
    reach = 1 - 0.5 / _BINS
    return _summarised(np.convolve(posterior, other[::-1]), -reach, reach)


def _summarised(posterior: Floats, low: float, high: float) -> Interval:
    edges, below = np.linspace(low, high, len(posterior) + 1), np.append(0, posterior.cumsum())
    value, lo, hi = np.interp([0.5, *INTERVAL], below, edges).round(3).tolist()
    return Interval(value=value, lo=lo, hi=hi)

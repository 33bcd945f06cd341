"""The paper's two ways to assign mutations, given corrected VAFs and the subclones' VAFs (largest first)."""

from collections.abc import Sequence

import numpy as np

from vafscope.core.clones import CLONAL, CLONES, TAIL
from vafscope.support.arrays import Floats

# The mixture is fitted to this many quantiles, so that it takes the same time for any number of mutations.
_FIT_POINTS = 5000
# Two-copy mutations are drawn in to here, where they join the clonal peak and need no component of their own.
_HIGHEST_VAF = 0.75
# The tail's component starts among the lowest VAFs and no higher than this, and each starts as wide as at 150x.
_HIGHEST_TAIL_START, _STARTING_SPREAD = 0.08, 0.04


def binomial_bands(vaf: Floats, subclones: Sequence[float], depth: float) -> Floats:
    """A peak takes what lies within two standard deviations of it. Neighbours split midway."""
    peaks = np.array([0.5, *subclones])
    nearest = np.abs(vaf[:, None] - peaks).argmin(axis=1)
    tail_below = peaks[-1] - 2 * np.sqrt(peaks[-1] * (1 - peaks[-1]) / depth)
    return np.eye(len(CLONES))[np.where(vaf < tail_below, TAIL, np.where(nearest == 0, CLONAL, nearest))]


def gaussian_mixture(vaf: Floats, subclones: Sequence[float], weights: Floats) -> Floats:
    """A Gaussian mixture started at the estimates."""
    from sklearn.mixture import GaussianMixture

    levels = (np.arange(_FIT_POINTS) + 0.5) / _FIT_POINTS
    points = np.quantile(vaf, levels, weights=weights, method="inverted_cdf").clip(max=_HIGHEST_VAF)[:, None]
    means = np.array([min(points[_FIT_POINTS // 20, 0], _HIGHEST_TAIL_START), *subclones, 0.5])[:, None]
    size = len(means)
    mixture = GaussianMixture(
        size,
        covariance_type="spherical",
        reg_covar=1e-5,
        max_iter=500,
        init_params="random",
        weights_init=np.full(size, 1 / size),
        means_init=means,
        precisions_init=np.full(size, _STARTING_SPREAD**-2),
        random_state=0,
    ).fit(points)
    probabilities = np.zeros((len(vaf), len(CLONES)))
    probabilities[:, [TAIL, *range(1, size - 1), CLONAL]] = mixture.predict_proba(vaf.clip(max=_HIGHEST_VAF)[:, None])
    return probabilities

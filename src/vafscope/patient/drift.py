"""How many mutations neutral drift puts on a lineage, and so which low peaks are no clones."""

from collections.abc import Sequence

import numpy as np

from vafscope.patient.background import LARGEST_NEUTRAL, TAILS
from vafscope.patient.counts import JointCounts
from vafscope.patient.mixture import Mixture
from vafscope.patient.thresholds import Threshold
from vafscope.support.arrays import Flags, Floats

# A tail fills both of these bands, given as factors on the calling threshold. One low clone seldom does.
_BANDS = np.array([1.0, 1.5, 2.25])
# With fewer mutations to a branch in half of the biopsies, no tail can be told from a few small clones.
_LEAST_PER_BRANCH = 1.0
# A peak at a highest fraction f is a clone if it has 0.51 / f^1.8 branches' worth of mutations. There a logistic
# regression on our simulated patients gives a true clone even odds (`benchmarks.low_peaks`).
_BRANCHES_AT_FULL, _STEEPNESS = 0.51, 1.8
# Even a lumpy tail has this many mutations between its peaks, for each one in them.
_LEAST_BETWEEN_PEAKS = 0.02


def mutations_per_branch(counts: JointCounts, purities: Floats, thresholds: Sequence[Threshold]) -> float:
    """From the mutations just above the calling thresholds, or 0 if the biopsies show no tails."""
    fractions = counts.vaf / counts.one_copy_vaf(purities)
    low = fractions[fractions.max(axis=1) < LARGEST_NEUTRAL]
    home = low.argmax(axis=1)
    of_own, of_all = [], []
    for biopsy, threshold in enumerate(thresholds):
        edges = 2 * threshold.vaf / purities[biopsy] * _BANDS
        # A neutral genealogy has 2 / f branches above a fraction f.
        branches = -np.diff(2 / edges)
        of_own.append(np.min(np.histogram(low[home == biopsy, biopsy], edges)[0] / branches))
        of_all.append(np.histogram(low[:, biopsy], edges)[0].sum() / branches.sum())
    return float(np.median(of_all)) if np.quantile(of_own, 0.5, method="lower") >= _LEAST_PER_BRANCH else 0.0


def drift_explains(fractions: Floats, sizes: Floats, per_branch: float) -> Flags:
    """For clones with these fractions in each biopsy (columns), and these numbers of mutations."""
    highest = fractions.max(axis=1)
    most_by_drift = per_branch * _BRANCHES_AT_FULL / highest.clip(min=0.01) ** _STEEPNESS
    return np.asarray((highest < LARGEST_NEUTRAL) & (sizes < most_by_drift))


def fills_the_tails(mixture: Mixture, per_branch: float) -> bool:
    """Whether a fit leaves some low mutations between its peaks. If not, they are a few low clones and no tail."""
    count = len(mixture.clones.roots)
    in_tails, sizes = mixture.sizes[count:][TAILS].sum(), mixture.sizes[:count]
    in_low_peaks = sizes[mixture.clones.roots.max(axis=1) ** 2 < LARGEST_NEUTRAL].sum()
    return bool(per_branch and in_tails > _LEAST_BETWEEN_PEAKS * in_low_peaks)

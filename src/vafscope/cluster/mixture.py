"""A mixture of tail, subclones and clonal mutations, fitted to a sample's histogram.

The model has already placed the subclones. This fit finds how many mutations each part holds, the
reads' overdispersion and the caller's floor. docs/methods.md gives the equations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vafscope.cluster.components import Components, mixture_components
from vafscope.core.clones import CLONES
from vafscope.core.count_groups import CountGroups
from vafscope.core.histogram import FIT_EDGES
from vafscope.core.read_model import Binning, ReadModel
from vafscope.core.vaf_scale import vaf_scale
from vafscope.support.arrays import Floats, Integers


class Dispersions(NamedTuple):
    """Candidates for the overdispersion."""

    trained: tuple[float, ...]  # within a model's training
    larger: tuple[float, ...]


NARROW = Dispersions((0.0, 0.001, 0.003, 0.007, 0.011), (0.015, 0.021, 0.03, 0.043, 0.06))
WIDE = Dispersions((0.0, 0.001, 0.003, 0.007, 0.013, 0.021, 0.033, 0.05), (0.07, 0.1, 0.15))
# A small one, as real reads have, serves while the floor is sought.
_USUAL_DISPERSION = NARROW.trained.index(0.001)
# Steps of expectation-maximisation. Ranking the floors needs fewer than settling the weights.
_FLOOR_STEPS, _WEIGHT_STEPS = 40, 150
# Ten equally likely depths stand for the sample's.
_DEPTH_QUANTILES = (np.arange(10) + 0.5) / 10
# The floor is sought from where the first share of the mutations is reached, to past where the second is.
_FIRST_CALLS, _RISING_CALLS = 0.005, 0.05
# No caller's floor lies above this corrected VAF. A histogram that starts later simply has no tail.
_HIGHEST_FLOOR = 0.2
# In bins: how far the floor may lie before and after those places, and its width from a hard cut to a soft one.
_FLOOR_MARGINS, _FLOOR_WIDTHS = (2, 8), (0.5, 1.2, 2.5)
_FLOOR_PLACES = 14
# A bin's count may stray by this many standard deviations before it counts as unexplained.
_SAMPLING_SPREAD = 2
# Above this VAF, which needs a high purity and a lost allele, a peak grows sharper than the mixture draws it. If this
# share of the mutations lies in such regions, each clonal peak is judged as a whole, from its start.
_SATURATED_VAF, _SATURATED_SHARE, _PEAK_STARTS = 0.85, 0.05, (0.38, 0.72)
_TINY = 1e-12


@dataclass(frozen=True)
class Mixture:
    fractions: Floats  # true cell fractions; above 1 they stand for several copies
    mutations: Floats  # by clone and fraction, before the caller's floor, per mutation called
    dispersion: float
    excess_noise: float  # the log likelihood gained by more overdispersion than the model was trained on
    observed: Floats
    expected: Floats  # by clone and histogram bin
    saturated: bool  # some clonal mutations are in nearly every read

    @property
    def misfit(self) -> float:
        """The share of mutations that lie where the mixture does not put them, beyond sampling noise."""
        starts = np.arange(0, len(self.observed), 2)
        if self.saturated:
            peaks = FIT_EDGES.searchsorted(_PEAK_STARTS)
            starts = np.append(starts[starts < peaks[0]], peaks)
        observed, expected = (np.add.reduceat(counts, starts) for counts in (self.observed, self.expected.sum(axis=0)))
        excess = (np.abs(observed - expected) - _SAMPLING_SPREAD * np.sqrt(expected)).clip(min=0)
        # A misplaced mutation shows twice: where it lies, and where it is missing.
        return float(excess.sum() / (2 * max(observed.sum(), 1)))


class WeightFits(NamedTuple):
    """One row per candidate."""

    log_likelihood: Floats
    weights: Floats  # each component's mutations, before the caller's floor


def fit_mixture(
    groups: CountGroups,
    purity: float,
    subclone_fractions: Sequence[float],
    candidates: Dispersions = NARROW,
    plain: bool = False,
) -> Mixture:
    """Fit the histogram of corrected VAF by maximum likelihood, with the subclones at the given cell fractions."""
    components = mixture_components(subclone_fractions, plain)
    observed = groups.histogram(purity, FIT_EDGES)
    scale = float(vaf_scale(purity, groups.mean(groups.total_cn)))
    binning = Binning.of(_typical_depths(groups, purity, scale), FIT_EDGES * scale)
    # Normal cells' reads dilute the noise along with the signal.
    dispersions = [dispersion * min(scale, 1) for dispersion in (*candidates.trained, *candidates.larger)]
    # Axes: dispersion, component, bin.
    seen = np.array([_as_sequenced(components, scale, dispersion, binning) for dispersion in dispersions])

    # The floor and the dispersion shape different ends of the histogram, so they are sought in turn.
    floors = _candidate_floors(observed)
    by_floor = fit_weights(seen[_USUAL_DISPERSION] * floors[:, None], observed, _FLOOR_STEPS)
    called = seen * floors[by_floor.log_likelihood.argmax()]
    by_dispersion = fit_weights(called, observed, _WEIGHT_STEPS)
    best = int(by_dispersion.log_likelihood.argmax())
    trained, larger = np.split(by_dispersion.log_likelihood, [len(candidates.trained)])

    clonal_vaf = groups.total_cn * vaf_scale(purity, groups.total_cn) / 2
    belongs = np.arange(len(CLONES))[:, None] == components.clone
    weights_by_clone = np.where(belongs, by_dispersion.weights[best], 0)
    return Mixture(
        fractions=components.fractions,
        mutations=weights_by_clone @ components.shapes / max(observed.sum(), 1),
        dispersion=dispersions[best],
        excess_noise=float(larger.max() - trained.max()),
        observed=observed,
        expected=weights_by_clone @ called[best],
        saturated=groups.mean((groups.minor_cn == 0) & (clonal_vaf > _SATURATED_VAF)) > _SATURATED_SHARE,
    )


def fit_weights(candidates: Floats, observed: Floats, steps: int) -> WeightFits:
    """Expectation-maximisation for several candidates at once.

    `candidates` has the axes candidate, component and bin, and holds the chance that a mutation is called in a bin.
    """
    candidates = candidates + _TINY
    called_share = candidates.sum(axis=2)
    shapes = candidates / called_share[..., None]
    # An empty bin adds nothing to any step.
    shapes, observed = shapes[..., observed > 0], observed[observed > 0]
    transposed = np.ascontiguousarray(shapes.swapaxes(1, 2))
    shapes = np.ascontiguousarray(shapes)

    counts = np.full(called_share[:, None].shape, (observed.sum() + 1e-9) / called_share.shape[1])
    for _ in range(steps):
        counts *= (observed / (counts @ shapes)) @ transposed
        counts += _TINY
    # A component that the floor hides entirely has no meaningful weight.
    return WeightFits(np.log(counts @ shapes)[:, 0] @ observed, counts[:, 0] / called_share.clip(min=1e-7))


def _as_sequenced(components: Components, scale: float, dispersion: float, binning: Binning) -> Floats:
    """The chance that a mutation of each component (rows) is read in each bin (columns)."""
    reads = ReadModel(components.fractions * scale / 2, dispersion, int(binning.depth.max()), np.float32)
    return components.shapes @ reads.response(binning)


def _typical_depths(groups: CountGroups, purity: float, scale: float) -> Integers:
    """Depths that give each site its effective depth, were all at the mean copy number."""
    depths = groups.quantile(groups.effective_depth(purity) / scale, _DEPTH_QUANTILES)
    return np.rint(depths).astype(int).clip(min=1)


def _candidate_floors(observed: Floats) -> Floats:
    """The share of mutations called in each bin: all, or logistic ramps around where the histogram starts."""
    bins = np.arange(len(observed))
    start, rising = np.searchsorted(observed.cumsum(), np.array([_FIRST_CALLS, _RISING_CALLS]) * observed.sum())
    rising = min(rising, FIT_EDGES.searchsorted(_HIGHEST_FLOOR))
    before, after = _FLOOR_MARGINS
    middles = np.linspace(min(start, rising) - before, rising + after, _FLOOR_PLACES)
    distances = [(middle - bins) / width for middle in middles for width in _FLOOR_WIDTHS]
    ramps = 1 / (1 + np.exp(np.minimum(distances, 30)))
    return np.vstack([np.ones(len(bins)), ramps])

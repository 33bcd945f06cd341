"""One biopsy's purity and peaks, averaged over the purities and the kinds of genome that its reads allow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.counts import Counts
from vafscope.assay.floor import with_floors
from vafscope.assay.karyotypes import GenomeKind
from vafscope.clones.fit import PURITY_SYSTEMATIC, Fitted, fit_clones, purity_ends, root_errors
from vafscope.clones.noise import first_noise
from vafscope.clones.priors import Stated
from vafscope.clones.starts import SPACING, Scan, Start, first_peaks, scan, starts_of
from vafscope.clones.table import Readings
from vafscope.clones.trials import EARLY, FIRST_PEAK, LATE, STEEP_TAIL, STRAYS, TAIL, Trials, peak_shapes, weighed
from vafscope.core.quantities import INTERVAL, SPREADS_TO_THE_END
from vafscope.core.vaf_scale import one_copy_vaf
from vafscope.support.arrays import Flags, Floats, Integers

LEVELS = np.array([0.5, *INTERVAL])
# Around the fitted purity, others are tried at these numbers of standard errors.
_NEARBY = np.linspace(-3, 3, 7)
# A trial whose log posterior in the scan is this far under the best is left out.
_NEGLIGIBLE = 5.0
# A peak is an expected subclone if their fractions differ by less than this, or by less than the subclone's interval.
_SAME_SUBCLONE = 0.1
# A peak that is expected nearer to the trunk than this, in the root of its fraction, is the trunk.
_HIGHEST_ROOT = 0.98
# A peak also holds its own nested lineages, so its mutations differ by about this in the root of their fraction.
_WITHIN_A_PEAK = 0.02
# Purities that differ by this log factor disagree on which peak is the trunk.
_ELSEWHERE = 0.15


class Expected(NamedTuple):
    """The subclones that the network sees, at the purity that it takes."""

    purity: float = 1.0
    fractions: Floats = np.zeros((0, 3))  # a row for each: the estimate, and its interval's ends


class Weighed(NamedTuple):
    trials: Trials
    shapes: Floats  # by purity, part and fraction, times the part's mutations
    log_posterior: Floats
    bounds: Floats  # the lower and upper ends (rows) of the log purities that each trial stands for


class BiopsyFit(NamedTuple):
    fitted: Fitted
    weighed: list[Weighed]
    purity: Floats  # the median, and the interval's ends
    peaks: Floats  # likewise, a row for each one's cell fraction, the highest first
    expected_at: Integers  # each expected subclone's peak, or -1 if it is the trunk
    added: Flags  # the peaks that only the network sees
    rescaling: float  # from the expected fractions to those at the fitted purity

    @property
    def chance_doubled(self) -> float:
        log_posteriors = np.array([np.logaddexp.reduce(each.log_posterior) for each in self.weighed])
        weights = np.exp(log_posteriors - log_posteriors.max())
        return float(np.average([each.trials.kind.doubled for each in self.weighed], weights=weights))


class _Peaks(NamedTuple):
    roots: Floats
    errors: Floats
    sizes: Floats


def fit_biopsy(counts: Counts, stated: Stated, expected: Expected) -> BiopsyFit:
    (floor,) = with_floors(counts)
    scanned = scan(counts, floor, stated)
    seeds = first_peaks(expected.fractions[:, 0], scanned.tempered)
    fit = _averaged(fit_clones(counts, [stated], starts_of(counts, scanned, floor, seeds)), scanned, expected)
    if abs(np.log(fit.purity[0] / fit.fitted.model.assays[0].purity)) < _ELSEWHERE:
        return fit
    # The peaks were sought at a purity that the average does not bear out, so they are sought again at its own.
    purity, kind = float(fit.purity[0]), max(fit.weighed, key=lambda each: each.log_posterior.max()).trials.kind
    fitted = fit_clones(counts, [Stated(purity, fixed=True)], [Start([first_noise(floor, purity)], kind, 0, seeds)])
    return _averaged(fitted, scanned, expected)


def _averaged(fitted: Fitted, scanned: Scan, expected: Expected) -> BiopsyFit:
    stated = scanned.stated
    model, mixture = fitted.model, fitted.mixture
    count, purity, copies = len(mixture.clones.roots), model.assays[0].purity, float(model.mean_copies[0])
    errors = root_errors(mixture.clones, fitted.posterior[:count], model.counts.weight)[:, 0]

    def rescaling(old: Floats | float, new: Floats | float) -> Floats:
        """A peak keeps its VAF, whatever the purity."""
        return one_copy_vaf(old, copies) / one_copy_vaf(new, copies)

    found = _Peaks(mixture.clones.roots[1:, 0], errors[1:], mixture.sizes[1:count])
    peaks, expected_at = _with_expected(found, expected.fractions * rescaling(expected.purity, purity))
    _, low, high = np.log(purity_ends(model, np.ones(1), errors[:1], 0)[0])
    error = np.clip((high - low) / (2 * SPREADS_TO_THE_END) or SPACING, 1e-3, SPACING / 2)
    nearby = np.array([purity]) if stated.fixed else purity * np.exp(_NEARBY * error)
    averaged = [
        _weighed(fitted, peaks, kind, purities, prior, stated)
        for kind, prior, purities in _plausible(scanned, model.kind, nearby)
    ]
    purities = np.full(3, purity) if stated.fixed else _purity_quantiles(averaged)

    fractions = peaks.roots**2 * rescaling(purity, purities[0])
    own_margin = SPREADS_TO_THE_END * 2 * peaks.errors / peaks.roots.clip(min=0.01)
    by_purity = rescaling(purities[0], purities[[2, 1]]) - 1
    lo, hi = fractions * (1 + np.array([[-1], [1]]) * np.hypot(own_margin, by_purity[:, None]))
    ends = np.column_stack([fractions, lo, hi]).clip(0, 1)
    return BiopsyFit(
        fitted,
        averaged,
        purities,
        ends,
        expected_at,
        np.isnan(peaks.sizes),
        float(rescaling(expected.purity, purities[0])),
    )


def _with_expected(found: _Peaks, expected: Floats) -> tuple[_Peaks, Integers]:
    """The peaks, highest first, and each expected subclone's among them. One that the search lacks is added."""
    rows, taken = np.column_stack(found).tolist(), list[int]()
    distance = np.abs(found.roots**2 - expected[:, :1])
    for rank, (fraction, lo, hi) in enumerate(expected.tolist()):
        # A peak goes to the subclone that is nearest to it.
        own = np.where(distance[rank] <= distance.min(axis=0), distance[rank], np.inf)
        own[[peak for peak in taken if 0 <= peak < len(own)]] = np.inf
        if own.min(initial=np.inf) < max(_SAME_SUBCLONE, hi - lo):
            taken.append(int(own.argmin()))
        elif fraction < _HIGHEST_ROOT**2:
            taken.append(len(rows))
            rows.append([fraction**0.5, (hi**0.5 - lo**0.5) / (2 * SPREADS_TO_THE_END), np.nan])
        else:
            taken.append(-1)
    table = np.reshape(rows, (-1, 3))
    order = np.argsort(-table[:, 0], kind="stable")
    return _Peaks(*table[order].T), np.append(order.argsort(), -1)[taken]


def _plausible(scanned: Scan, fitted_kind: GenomeKind, nearby: Floats) -> list[tuple[GenomeKind, float, Floats]]:
    """Each kind of genome with its log prior, and the purities to try it at. Those `nearby` replace the scan's."""
    plausible = scanned.log_posterior > scanned.log_posterior.max() - _NEGLIGIBLE
    found = []
    for kind, prior, kept in zip(scanned.kinds, scanned.kind_priors.tolist(), plausible, strict=True):
        purities = scanned.purities[kept]
        if kind == fitted_kind:
            purities = np.union1d(purities[(purities < nearby[0]) | (purities > nearby[-1])], nearby.clip(max=1))
        if len(purities):
            found.append((kind, prior, purities))
    return found


def _weighed(
    fitted: Fitted, peaks: _Peaks, kind: GenomeKind, purities: Floats, log_prior: float, stated: Stated
) -> Weighed:
    model, mixture = fitted.model, fitted.mixture
    (assay,), groups, copies = model.assays, model.counts, float(model.mean_copies[0])
    own_kind = kind == model.kind
    readings = model.readings if own_kind else Readings.of(groups, kind)
    trials = Trials(assay, kind, purities, model.bias, mixture.habits if own_kind else None)
    stretch = np.sqrt(one_copy_vaf(assay.purity, copies) / one_copy_vaf(purities, copies if own_kind else kind.ploidy))
    shapes = trials.shapes(
        groups,
        readings,
        peak_shapes(peaks.roots * stretch[:, None], np.hypot(peaks.errors, _WITHIN_A_PEAK) * stretch[:, None]),
    )

    start = np.zeros(FIRST_PEAK + len(peaks.roots))
    start[[LATE, EARLY]] = mixture.sizes[0] / 2
    start[[STRAYS, TAIL, STEEP_TAIL]] = mixture.sizes[len(mixture.clones.roots) :]
    # A subclone that only the network sees starts as a tenth of the mutations.
    start[FIRST_PEAK:] = np.nan_to_num(peaks.sizes, nan=model.mutations / 10)
    evidence, sizes = weighed(readings.by_site(trials.by_part(groups, readings, shapes)), groups.weight, start)

    logs = np.log(purities)
    gaps = np.diff(logs, prepend=-np.inf, append=np.inf)
    # Where trials end or were left out, the last one reaches as far as it does on its other side.
    gaps = np.where(gaps > 1.5 * SPACING, np.minimum(np.roll(gaps, 1), np.roll(gaps, -1)), gaps).clip(1e-4, SPACING)
    lower, upper = logs - gaps[:-1] / 2, np.minimum(logs + gaps[1:] / 2, 0)
    log_prior = log_prior + stated.log_prior(purities, upper - lower) + np.log(upper - lower)
    return Weighed(trials, shapes * sizes[..., None], evidence + log_prior, np.array([lower, upper]))


def _purity_quantiles(averaged: Sequence[Weighed]) -> Floats:
    lower, upper = np.hstack([each.bounds for each in averaged])
    log_posterior = np.concatenate([each.log_posterior for each in averaged])
    weights = np.exp(log_posterior - log_posterior.max())
    edges = np.unique([lower, upper])
    below = ((edges[:, None] - lower) / (upper - lower)).clip(0, 1) @ (weights / weights.sum())
    middle, low, high = np.interp(LEVELS, below, edges)
    margin = SPREADS_TO_THE_END * PURITY_SYSTEMATIC
    ends = middle - np.hypot(middle - low, margin), middle + np.hypot(high - middle, margin)
    return np.exp([middle, *ends]).clip(max=1)

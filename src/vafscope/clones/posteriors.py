"""Each mutation's clone, multiplicity and cell fraction in one biopsy, over all of its plausible purities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.counts import Counts
from vafscope.assay.karyotypes import MOST_HIDDEN_COPIES
from vafscope.clones.biopsy import Weighed
from vafscope.clones.table import FRACTIONS, FULL, ROOT_STEP, Readings
from vafscope.clones.trials import FIRST_PEAK, Trials
from vafscope.core.quantities import INTERVAL
from vafscope.support.arrays import Floats

# Posteriors are averaged over about this many trials times sites. Many sites fix the purity, and need only one trial.
_WORK, _MOST_TRIALS = 1000, 30
_SITES_AT_ONCE = 2000


class Posteriors(NamedTuple):
    """A row per site."""

    clone: Floats  # the trunk, each peak, and the tail
    multiplicity: Floats  # from 1
    fraction: Floats  # the estimate, and the interval's ends


class Drawn(NamedTuple):
    trials: Trials
    shapes: Floats
    shares: Floats  # of the posterior


def drawn_trials(averaged: Sequence[Weighed], count: int) -> Iterator[Drawn]:
    """At most `count`, at even quantiles of the posterior."""
    log_posterior = np.concatenate([each.log_posterior for each in averaged])
    weights = np.exp(log_posterior - log_posterior.max())
    chosen = (weights.cumsum() / weights.sum()).searchsorted((np.arange(count) + 0.5) / count)
    shares = np.bincount(chosen, minlength=len(weights)) / count
    for each, own in zip(averaged, np.split(shares, np.cumsum([len(each.shapes) for each in averaged])), strict=False):
        if (kept := own > 0).any():
            yield Drawn(each.trials._replace(purities=each.trials.purities[kept]), each.shapes[kept], own[kept])


def site_posteriors(averaged: Sequence[Weighed], counts: Counts) -> Posteriors:
    drawn = list(drawn_trials(averaged, min(_WORK // len(counts) + 1, _MOST_TRIALS)))
    most_copies = max(int(counts.major_cn.max()), MOST_HIDDEN_COPIES)
    chunks = (counts[start : start + _SITES_AT_ONCE] for start in range(0, len(counts), _SITES_AT_ONCE))
    parts = [_posteriors(drawn, chunk, most_copies) for chunk in chunks]
    return Posteriors(*map(np.concatenate, zip(*parts, strict=True)))


def _posteriors(drawn: Sequence[Drawn], counts: Counts, most_copies: int) -> Posteriors:
    by_part, by_fraction, multiplicity = [], [], np.zeros((len(counts), most_copies))
    for trials, shapes, shares in drawn:
        readings = Readings.of(counts, trials.kind)
        likelihood, priors = trials.by_fraction(counts, readings), trials.reading_priors(readings, shapes.shape[1])
        joint = (shapes @ likelihood) * priors
        scale = readings.by_reading(shares[:, None] / readings.by_site(joint.sum(axis=1))).astype(np.float32)[:, None]
        joint = (joint * scale).sum(axis=0)
        by_part.append(readings.by_site(joint))
        np.add.at(multiplicity, (readings.site, readings.option.multiplicity - 1), joint.sum(axis=0))
        likelihood *= shapes.swapaxes(1, 2) @ priors
        by_fraction.append(readings.by_site((likelihood * scale).sum(axis=0)))
    fractions, in_peaks = np.sum(by_fraction, axis=0), np.sum(by_part, axis=0)[FIRST_PEAK:]
    # A stray counts as clonal where it lies above the trunk, and with the tail where it lies below.
    clonal = fractions[FULL:].sum(axis=0)
    clone = np.vstack([clonal, in_peaks, 1 - clonal - in_peaks.sum(axis=0)]).clip(0, 1)
    return Posteriors(clone.T, multiplicity, _fraction_estimates(fractions))


def _fraction_estimates(shares: Floats) -> Floats:
    """From each site's (columns) posterior over the grid: its mean within its interval, and the interval's ends."""
    below, levels = shares.cumsum(axis=0), np.array(INTERVAL)[:, None]
    inside = np.diff(below.clip(*INTERVAL), axis=0, prepend=INTERVAL[0])
    mean = FRACTIONS.clip(max=1) @ inside / inside.sum(axis=0)
    # A subclonal point stands for the span around it.
    point = (below[:FULL] < levels[..., None]).sum(axis=1)
    at = point, np.arange(shares.shape[1])
    roots = (point + 0.5 - (below[at] - levels) / shares[at].clip(min=1e-12)) * ROOT_STEP
    lo, hi = np.where(point == FULL, 1, roots.clip(0, 1) ** 2)
    return np.column_stack([mean.clip(lo, hi), lo, hi])

"""The histogram of corrected VAF that a biopsy's fit expects, beside the observed one."""

import numpy as np

from vafscope.assay.counts import Copies, Counts
from vafscope.clones.biopsy import BiopsyFit
from vafscope.clones.posteriors import drawn_trials
from vafscope.clones.table import FRACTIONS, GRID, Readings, full_vafs
from vafscope.clones.trials import FIRST_PEAK, STRAYS
from vafscope.core.histogram import FIT_EDGES, spread_histogram
from vafscope.core.vaf_scale import one_copy_vaf
from vafscope.support.arrays import Flags, Floats

# Readings share a curve if their depths, and their VAFs over the one-copy VAF, differ by less than these log factors.
_LIKE_DEPTHS, _LIKE_VAFS = 0.6, 0.04
# A bin's count may stray by this many standard deviations before it counts as unexplained.
_SAMPLING_SPREAD = 2
# The fit allows for more bias than a clean, deep sample has, so this many bins are judged together.
_JUDGED_TOGETHER = 8


def correctable(counts: Counts) -> Flags:
    """The sites of the histogram. A VAF cannot be corrected for an unknown copy number, unless no site has another."""
    known = counts.copies[:, 0] != Copies.UNKNOWN
    return known if counts.weight @ known else ~known


def observed_histogram(counts: Counts, purity: float) -> Floats:
    counts = counts[correctable(counts)]
    return spread_histogram(counts.alt_reads[:, 0], _effective_depths(counts, purity), counts.weight, FIT_EDGES)


def expected_histograms(fit: BiopsyFit, sizes: Floats) -> Floats:
    """A row for the trunk, each peak and the tail, which have these numbers of correctable mutations."""
    groups, ((trials, (shapes,), _),) = fit.fitted.model.counts, drawn_trials(fit.weighed, 1)
    groups = groups[correctable(groups)]
    readings = Readings.of(groups, trials.kind)
    site, effective = readings.site, _effective_depths(groups, fit.purity[0])
    depth, vaf = groups.depth[site, 0], full_vafs(groups, readings, trials.purities[0])
    corrected = vaf * depth / effective[site]
    # Near a VAF of 1 a peak grows sharper, so those readings are kept apart too.
    keys = np.rint(np.log(effective[site]) / _LIKE_DEPTHS) * 1000 + np.rint(np.log(corrected) / _LIKE_VAFS)
    keys = 4 * keys + np.floor(3 * vaf**2)
    kinds, kind = np.unique(keys, return_inverse=True)
    members = (kind == np.arange(len(kinds))[:, None]) * groups.weight[site]
    depth, corrected, effective = (
        (members @ each / members.sum(axis=1)).astype(np.float32)[:, None, None]
        for each in (depth, corrected, effective[site])
    )
    vaf = GRID * corrected * effective / depth
    # Every other edge is enough for a smooth curve. Each count is spread over its interval, as the observed ones are.
    reads = np.maximum(
        np.append(0, FIT_EDGES[::2]).astype(np.float32) * effective + 0.5, trials.assay.reads_needed(depth)
    )
    by_kind = -np.diff(trials.assay.chance_of_at_least(reads, vaf, depth), append=0)

    in_trunk = np.arange(len(shapes))[:, None] < np.where(FRACTIONS < 1, STRAYS, STRAYS + 1)
    owner = np.where(in_trunk, 0, len(sizes) - 1)
    owner[FIRST_PEAK:] = np.arange(1, len(sizes) - 1)[:, None]
    biased = (shapes * (owner == np.arange(len(sizes))[:, None, None])) @ trials.mean_bias(groups)
    weights = (members @ trials.reading_priors(readings, len(shapes)).T) @ biased
    curves = weights.reshape(len(sizes), -1) @ by_kind.reshape(-1, by_kind.shape[2]).clip(min=0)
    # The first and last columns hold those outside the histogram.
    curves = (curves * (sizes / curves.sum(axis=1).clip(min=1e-12))[:, None])[:, 1:-1]
    middles = np.arange(0.5, len(FIT_EDGES) - 1, 2)
    return np.array([np.interp(np.arange(len(FIT_EDGES) - 1), middles, curve / 2) for curve in curves])


def misfit(observed: Floats, expected: Floats) -> float:
    """The share of mutations that lie where the fit does not put them, beyond sampling noise."""
    observed, expected = (counts.reshape(-1, _JUDGED_TOGETHER).sum(axis=1) for counts in (observed, expected))
    excess = (np.abs(observed - expected) - _SAMPLING_SPREAD * np.sqrt(expected)).clip(min=0)
    # A misplaced mutation shows twice: where it lies, and where it is missing.
    return float(excess.sum() / (2 * max(observed.sum(), 1)))


def _effective_depths(counts: Counts, purity: float) -> Floats:
    return (2 * counts.depth * one_copy_vaf(purity, counts.total_cn, counts.normal_cn))[:, 0]

"""One biopsy's reads, weighed at many purities at once. Subclonal mutations may lie at any fraction."""

from typing import NamedTuple

import numpy as np

from vafscope.assay.bias import Bias, shoulder_shares
from vafscope.assay.counts import Counts
from vafscope.assay.karyotypes import BEFORE_THE_GAIN, GenomeKind
from vafscope.assay.model import Assay
from vafscope.clones.background import STEEP_SHAPE, STRAY_SHAPE, TAIL_SHAPE
from vafscope.clones.calling import LEAST_DETECTION
from vafscope.clones.habits import Habits
from vafscope.clones.priors import TRUNK_WEIGHT
from vafscope.clones.table import FRACTIONS, FULL, GRID, ROOT_STEP, ROOTS, Readings, full_vafs, typical_sites
from vafscope.support.arrays import Floats, Integers

# Subclones that the search has not found lie in one of these bands, by the root of their fraction.
BAND_CENTRES = np.arange(0.35, 0.91, 0.07)
# The parts: the trunk's mutations after and before any gain, strays, two tails, the bands, and then any peaks.
LATE, EARLY, STRAYS, TAIL, STEEP_TAIL = range(5)
FIRST_PEAK = STEEP_TAIL + 1 + len(BAND_CENTRES)
# Their weights in the Dirichlet prior, beside the trunk's. The tail and the bands have two each: most tumours are
# simple, with two thirds of their calls clonal, and in the others subclonal mutations are spread over all fractions.
_STRAY_WEIGHT, _PEAK_WEIGHT = 0.01, 0.2
_TAIL_WEIGHTS, _BANDS_WEIGHTS, _SIMPLE = np.array([0.5, 2.5]), np.array([0.8, 6.0]), 0.8
# The steeper tail's share of the tails' weight.
_STEEP_SHARE = 0.3
# Of expectation-maximisation. The sizes need not have converged for the trials to be ranked.
_STEPS = 12


def peak_shapes(roots: Floats, spreads: Floats | float) -> Floats:
    """Normal distributions over the subclonal points of `ROOTS` (the last axis). Those past all cells are empty."""
    # A narrower one would fall between the points.
    distance = (ROOTS - roots[..., None]) / np.maximum(spreads, 0.45 * ROOT_STEP)[..., None]
    shapes = np.exp(-(distance**2).clip(max=100) / 2) * (FRACTIONS < 1)
    return shapes / shapes.sum(axis=-1, keepdims=True).clip(min=1e-3)


_BANDS = peak_shapes(BAND_CENTRES, np.array(0.035))
SHAPES = np.vstack([np.eye(len(ROOTS))[[FULL, FULL]], STRAY_SHAPE, TAIL_SHAPE, STEEP_SHAPE, _BANDS]).astype(np.float32)
_PRIORS = np.column_stack(
    [
        np.tile([TRUNK_WEIGHT * (1 - BEFORE_THE_GAIN), TRUNK_WEIGHT * BEFORE_THE_GAIN, _STRAY_WEIGHT], (2, 1)),
        _TAIL_WEIGHTS[:, None] * [1 - _STEEP_SHARE, _STEEP_SHARE],
        _BANDS_WEIGHTS[:, None] * np.full(len(_BANDS), 1 / len(_BANDS)),
    ]
)


class Trials(NamedTuple):
    """One biopsy under several purities, with the same kind of genome and the same noise."""

    assay: Assay
    kind: GenomeKind
    purities: Floats
    bias: Bias
    habits: Habits | None = None  # if a search has learned them

    def by_fraction(self, counts: Counts, readings: Readings) -> Floats:
        """The likelihood by purity, true cell fraction and reading, over all of a site's biases."""
        return self.at_vafs(counts, readings.site, full_vafs(counts, readings, self.purities[:, None]))

    def at_vafs(self, counts: Counts, site: Integers, full_vaf: Floats) -> Floats:
        """The same for any rows of the VAFs that these sites would have in all cells."""
        vaf = GRID * full_vaf[:, None]
        table = self.assay.likelihood(counts.alt_reads[site, 0], counts.depth[site, 0], vaf, counts.doubt[site, 0])
        core, shoulder = _bias_matrices(self.bias)
        shifted = (shoulder - core) @ table
        shifted *= self._shoulder_shares(counts)[site]
        shifted += core @ table
        return shifted

    def mean_bias(self, counts: Counts) -> Floats:
        """The matrix from a true cell fraction to the one that a site's reads are drawn at."""
        core, shoulder = _bias_matrices(self.bias)
        return core + (shoulder - core) * np.average(self._shoulder_shares(counts), weights=counts.weight)

    def _shoulder_shares(self, counts: Counts) -> Floats:
        return shoulder_shares((self.habits or Habits()).shoulder, counts.odd_depth[:, 0])

    def shapes(self, counts: Counts, readings: Readings, peaks: Floats) -> Floats:
        """By purity, part and fraction: the mutations that arise for each one that is called."""
        shapes = np.concatenate([np.broadcast_to(SHAPES, (len(self.purities), *SHAPES.shape)), peaks], axis=1)
        return (shapes / self.called(counts, readings, shapes)).astype(np.float32)

    def called(self, counts: Counts, readings: Readings, shapes: Floats) -> Floats:
        """By purity and part, as a column: the share of the mutations that is called."""
        rows = np.flatnonzero(np.isin(readings.site, typical := typical_sites(counts, 0)))
        site = readings.site[rows]
        priors = self.reading_priors(readings, FIRST_PEAK)[:, rows] * (site == typical[:, None]).mean(axis=0)
        full_vaf = full_vafs(counts, readings, self.purities[:, None])[:, rows]
        # Subclonal mutations are on one copy, so their mean VAF serves for all of a site's copy numbers.
        on_one_copy = (site == typical[:, None]) * readings.on_one_copy[rows]
        vaf = GRID * (full_vaf @ on_one_copy.T / on_one_copy.sum(axis=1))[:, None]
        called = shapes @ self.assay.detection(vaf, counts.depth[typical, 0]).mean(axis=-1, keepdims=True)
        in_trunk = self.assay.detection(full_vaf, counts.depth[site, 0])
        called[:, :STRAYS, 0] = in_trunk @ priors[:STRAYS].T / priors[:STRAYS].sum(axis=1)
        # Strays lie anywhere and on any copies, and most are far above the floor.
        called[:, STRAYS] = 1
        return called.clip(min=LEAST_DETECTION).astype(np.float32)

    def by_part(self, counts: Counts, readings: Readings, shapes: Floats) -> Floats:
        """The likelihood by purity, part and reading."""
        return (shapes @ self.by_fraction(counts, readings)) * self.reading_priors(readings, shapes.shape[1])

    def reading_priors(self, readings: Readings, parts: int) -> Floats:
        """By part and reading. Only the trunk's early mutations, and strays, are on several copies."""
        priors = np.tile(readings.on_one_copy, (parts, 1))
        priors[EARLY] = readings.before_a_gain
        priors[STRAYS] = (priors[LATE] + priors[EARLY]) / 2
        if self.habits:
            priors *= self.habits.other_priors(readings)
            priors[:STRAYS] = self.habits.trunk_priors(readings)
        return priors


def weighed(chances: Floats, weight: Floats, start: Floats | None = None) -> tuple[Floats, Floats]:
    """The log evidence of each trial and the posterior sizes of its parts, from the chances by trial, part and site."""
    priors = np.pad(_PRIORS, ((0, 0), (0, chances.shape[1] - FIRST_PEAK)), constant_values=_PEAK_WEIGHT)
    sizes: Floats = np.tile(priors if start is None else priors + start, (len(chances), 1, 1))
    transposed = chances.swapaxes(1, 2)
    for _ in range(_STEPS):
        before = sizes.astype(np.float32)
        total = before @ chances + 1e-30
        found = before * ((weight.astype(np.float32) / total) @ transposed)
        sizes = found + priors
    # The sizes are integrated out of the joint probability, at the expected assignment.
    evidence = np.log(total) @ weight - (found * np.log(before)).sum(axis=2, dtype=float)
    evidence += _log_beta(sizes) - _log_beta(priors) + np.log([_SIMPLE, 1 - _SIMPLE])
    either = np.logaddexp.reduce(evidence, axis=1)
    return either, (np.exp(evidence - either[:, None])[..., None] * sizes).sum(axis=1)


def _log_beta(weights: Floats) -> Floats:
    """The Dirichlet's normaliser, along the last axis."""
    return _log_gamma(weights).sum(axis=-1) - _log_gamma(weights.sum(axis=-1))


def _log_gamma(x: Floats) -> Floats:
    """By Stirling's series at x + 2, which is right to four decimals."""
    z = x + 2
    return (z - 0.5) * np.log(z) - z + np.log(2 * np.pi) / 2 + 1 / (12 * z) - 1 / (360 * z**3) - np.log(x * (x + 1))


def _bias_matrices(bias: Bias) -> tuple[Floats, Floats]:
    """For the usual sites and those on the shoulder. A bias moves a site to between two points, which share it."""
    moved = np.minimum(np.sqrt(bias.factors)[:, None, None] * ROOTS[:, None], ROOTS[-1])
    moves = (1 - np.abs(moved - ROOTS) / ROOT_STEP).clip(min=0).astype(np.float32).reshape(len(moved), -1)
    core, shoulder = (np.array([bias.core, bias.shoulder]) @ moves).reshape(2, len(ROOTS), len(ROOTS))
    return core, shoulder

"""The mixture of clones and background over all biopsies, and one step of fitting it. The first clone is the trunk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.bias import USUAL_SHOULDER, Bias, shoulder_shares
from vafscope.assay.counts import Counts
from vafscope.assay.karyotypes import GenomeKind
from vafscope.assay.model import LOWEST_LOG, Assay
from vafscope.clones.background import STRAY, TAILS, background
from vafscope.clones.habits import Habits
from vafscope.clones.places import TRUNK_ROOTS, Clones, best_subclones, best_trunks
from vafscope.clones.priors import TRUNK_WEIGHT, Stated
from vafscope.clones.table import (
    FULL,
    GRID,
    ROOTS,
    STRATA,
    Readings,
    full_vafs,
    likelihoods,
    mean_detection,
    parabola_weights,
)
from vafscope.core.vaf_scale import one_copy_vaf, rescaled_purity
from vafscope.support.arrays import Flags, Floats, summed

# Up to this share of real calls fits nothing.
_MAX_STRAYS = 0.01
# A list shorter than this is mostly a validated panel, and one mutation in it can stand for a clone.
_CURATED = 100
# Each part of the background keeps this share of the mutations, so that it can grow back.
_LEAST_BACKGROUND = 1e-4
# A call that was less likely than this owes more to the caller's whims than to the floor.
LEAST_DETECTION = 0.01
# A gain that the segments show is in most cells, so only a clone that fills a biopsy can predate it. This share of such
# a clone's mutations does, and the chance falls with this power of its highest fraction.
_GAINED_LATER, _GAIN_POWER = 0.3, 6
# The priors of the multiplicities and of the shoulder weigh as much as this many mutations.
_MULTIPLICITY_WEIGHT, _SHOULDER_WEIGHT = 4, 100
# No real peak has more of its sites on the shoulder.
_MOST_SHOULDER = 0.25
# Steps for the sizes alone, which are cheap beside a step for the fractions.
_SIZE_STEPS = 4
# A patient has many tails, each of which would catch a lone mutation. Their sparse prior takes this many from each.
_TAIL_TOLL = 1.5
_IMPOSSIBLE = -1e12


class Mixture(NamedTuple):
    clones: Clones
    sizes: Floats  # the expected mutations in each clone, then in each part of the background
    habits: Habits = Habits()
    before: float = -np.inf  # the log likelihood of the mixture that this one is a step from


class Chances(NamedTuple):
    """Of the reads in some clones, up to a factor per site."""

    by_bias: Floats  # by factor, clone and reading
    by_site: Floats  # by clone and site


class _Priors(NamedTuple):
    """Of the readings, under one set of habits."""

    habits: Habits
    on_shoulder: Floats
    bias: Floats  # by factor
    trunk: Floats
    on_one_copy: Floats
    more_if_gained: Floats
    background: Floats  # the chances in its parts, by site


class Model:
    """The likelihoods of a tumour's sites, at one set of purities. A trunk that is off 1 shows them to be wrong."""

    def __init__(
        self, counts: Counts, assays: Sequence[Assay], kind: GenomeKind, stated: Sequence[Stated], bias: Bias
    ) -> None:
        self.counts, self.assays, self.kind, self.stated, self.bias = counts, assays, kind, stated, bias
        self.readings = readings = Readings.of(counts, kind)
        self.weight, self.mutations = counts.weight.astype(np.float32), float(counts.weight.sum())
        table = likelihoods(counts, readings, assays)
        self.detection = np.array([mean_detection(counts, a, a.purity, biopsy) for biopsy, a in enumerate(assays)])
        # A fitting clone loses half a unit in each biopsy. Taking that out keeps chances within a float's range.
        self._shift = readings.by_reading(np.count_nonzero(counts.alt_reads, axis=1) / np.float32(2))
        in_background = np.exp((background(table, self.detection) + self._shift).clip(LOWEST_LOG, -LOWEST_LOG))
        in_background[STRAY] *= (readings.on_one_copy + readings.before_a_gain) / 2
        in_background[STRAY + 1 :] *= readings.on_one_copy
        self.background = readings.by_site(in_background.astype(np.float32))
        self._given_a_call(table)
        self.table = np.log(table, out=table)
        self._flat = self.table.reshape(-1, len(readings.site))
        self._known: _Priors | None = None
        self._odd_depth = readings.by_reading(counts.odd_depth.mean(axis=1))
        self._bias_roots = np.sqrt(bias.factors)
        self._unbiased = parabola_weights(self._bias_roots[:, None] * ROOTS).swapaxes(1, 2)
        self.mean_copies = self._mean_copies()
        self._trunk_prior = np.array([self._trunk_log_prior(biopsy) for biopsy in range(len(assays))])

    def _given_a_call(self, table: Floats) -> None:
        """A site is listed because it was called, most likely in the biopsy where it is most frequent."""
        counts, readings = self.counts, self.readings
        home = readings.by_reading(counts.vaf.argmax(axis=1))
        for biopsy, assay in enumerate(self.assays):
            rows = np.flatnonzero(home == biopsy)
            vaf = GRID[: FULL + 8] * full_vafs(counts, readings, assay.purity, biopsy)[rows]
            alt_reads, depth = (reads[readings.site[rows], biopsy] for reads in (counts.alt_reads, counts.depth))
            called = assay.detection(vaf, depth).clip(min=LEAST_DETECTION)
            # A call under the floor was made on other evidence.
            called[:, alt_reads < assay.reads_needed(depth) - 0.5] = 1
            table[biopsy][: FULL + 8, rows] /= called
            table[biopsy][FULL + 8 :, rows] /= called[-1]

    def _mean_copies(self) -> Floats:
        """By biopsy. Where copy number is not given, the kind of genome says."""
        counts, readings = self.counts, self.readings
        expected = readings.by_site(readings.on_one_copy * readings.option.total)
        return np.average(np.where(counts.given, counts.total_cn, expected[:, None]), axis=0, weights=counts.weight)

    def _trunk_log_prior(self, biopsy: int) -> Floats:
        """Of each of `TRUNK_ROOTS`, from the prior of the purity that would put the trunk there."""
        copies, stated = self.mean_copies[biopsy], self.stated[biopsy]
        if stated.fixed:
            return np.where(TRUNK_ROOTS == 1, 0, _IMPOSSIBLE)
        vaf = one_copy_vaf(self.assays[biopsy].purity, copies) * TRUNK_ROOTS**2
        purities = 2 * vaf / (1 - vaf * (copies - 2)).clip(min=1e-3)
        log_prior = stated.log_prior(purities.clip(max=1)) + np.log(np.gradient(np.log(purities)) + 1e-12)
        return np.where(purities < 1 + 1e-6, log_prior, _IMPOSSIBLE)

    def purities_at(self, trunk_roots: Floats) -> list[float]:
        trios = zip(self.assays, trunk_roots.tolist(), self.mean_copies.tolist(), strict=True)
        return [rescaled_purity(assay.purity, root**2, copies) for assay, root, copies in trios]

    def chances(self, roots: Floats, is_trunk: Flags, mixture: Mixture) -> Chances:
        """Of the sites in clones at these roots. The `mixture` gives the shoulder and the multiplicities."""
        weights = parabola_weights(self._bias_roots[:, None, None] * roots)
        by_bias = weights.reshape(-1, len(self._flat)) @ self._flat
        by_bias += self._shift
        np.exp(np.clip(by_bias, LOWEST_LOG, -LOWEST_LOG, out=by_bias), out=by_bias)
        by_bias = by_bias.reshape(len(weights), len(roots), -1)
        by_bias *= (known := self._priors(mixture.habits)).bias[:, None]
        highest = (roots / mixture.clones.roots[0]).max(axis=1, keepdims=True).clip(max=1) ** 2
        gained = (_GAINED_LATER * highest**_GAIN_POWER).astype(np.float32)
        priors = known.on_one_copy + gained * known.more_if_gained
        priors[is_trunk] = known.trunk
        by_bias *= priors
        return Chances(by_bias, self.readings.by_site(by_bias.sum(axis=0)))

    def _priors(self, habits: Habits) -> _Priors:
        """The last ones are kept, since all the moves of a round share them."""
        if self._known is None or self._known.habits is not habits:
            readings, others = self.readings, habits.other_priors(self.readings)
            on_shoulder = shoulder_shares(habits.shoulder, self._odd_depth)
            self._known = _Priors(
                habits=habits,
                on_shoulder=on_shoulder,
                bias=self.bias.core[:, None] + (self.bias.shoulder - self.bias.core)[:, None] * on_shoulder,
                trunk=habits.trunk_priors(readings),
                on_one_copy=readings.on_one_copy * others,
                more_if_gained=(readings.before_a_gain - readings.on_one_copy) * others,
                background=self.background * others[readings.first],
            )
        return self._known

    def of_mixture(self, mixture: Mixture) -> tuple[Chances, Floats]:
        """The chances in its clones, and by site those in all its parts."""
        chances = self.chances(mixture.clones.roots, np.arange(len(mixture.clones.roots)) == 0, mixture)
        return chances, np.concatenate([chances.by_site, self._priors(mixture.habits).background])

    def posterior(self, mixture: Mixture) -> Floats:
        """By part and site."""
        joint = self.of_mixture(mixture)[1] * mixture.sizes[:, None]
        return joint / joint.sum(axis=0)

    def fitted_sizes(self, sizes: Floats, parts: Floats, steps: int = _SIZE_STEPS) -> Floats:
        """Expectation-maximisation of each row of `sizes`. The background comes last among the `parts`."""
        sizes, first = sizes.astype(np.float32), len(parts) - len(self.background)
        least = _LEAST_BACKGROUND * self.mutations
        most_strays = max(_MAX_STRAYS * (self.mutations - _CURATED), least)
        for _ in range(steps):
            sizes *= (self.weight / (sizes @ parts)) @ parts.T
            sizes[..., first + TAILS.start :] -= _TAIL_TOLL * (len(self.assays) > 1)
            np.maximum(sizes[..., first:], least, out=sizes[..., first:])
            sizes[..., first + STRAY] = np.minimum(sizes[..., first + STRAY], most_strays)
        return sizes

    def log_likelihood(self, sizes: Floats, parts: Floats) -> Floats:
        """Of each row of `sizes`."""
        mean_chance = (sizes / sizes.sum(axis=-1, keepdims=True)).astype(np.float32) @ parts
        return np.log(mean_chance) @ self.counts.weight

    def size_costs(self, sizes: Floats, is_trunk: Flags) -> Floats:
        """The Occam factors of the parts' sizes, clones first: the trunk's own prior, and a Dirichlet process's."""
        of_trunk = -(TRUNK_WEIGHT - 1) * np.log((sizes[..., : len(is_trunk)] @ is_trunk + 1) / (self.mutations + 1))
        return of_trunk + np.log1p(sizes).sum(axis=-1) / 2

    def evidence(self, mixture: Mixture) -> float:
        """The log probability of the reads and the purities, up to a constant of the sites."""
        is_trunk = np.arange(len(mixture.clones.roots)) == 0
        costs = mixture.clones.log_priors(is_trunk).costs(is_trunk | True) + self.size_costs(mixture.sizes, is_trunk)
        return float(self.log_likelihood(mixture.sizes, self.of_mixture(mixture)[1]) - costs)

    def best_clones(self, shares: Floats, is_trunk: Flags, ceiling: Floats) -> Clones:
        """Those that best explain readings with these weights, by factor of bias and clone. None is over `ceiling`."""
        factors, count, _ = shares.shape
        by_bias = (shares.reshape(factors * count, -1) @ self._flat.T).reshape(factors, -1, len(ROOTS))
        curves = (by_bias @ self._unbiased).sum(axis=0, dtype=float).reshape(count, -1, len(ROOTS))
        clones = best_subclones(curves, ceiling)
        if is_trunk.any():
            for part, of_trunks in zip(clones, best_trunks(curves[is_trunk], self._trunk_prior), strict=True):
                part[is_trunk] = of_trunks
        return clones

    def step(self, mixture: Mixture) -> Mixture:
        """Of expectation-maximisation."""
        count = len(mixture.clones.roots)
        chances, parts = self.of_mixture(mixture)
        sizes = self.fitted_sizes(mixture.sizes, parts)
        shares = chances.by_bias
        total = sizes @ parts
        shares *= sizes[:count, None] * self.readings.by_reading(self.weight / total)
        clones = self.best_clones(shares, np.arange(count) == 0, mixture.clones.roots[0])
        return Mixture(
            clones, sizes, self._habits(shares, mixture.habits), np.log(total / sizes.sum()) @ self.counts.weight
        )

    def _habits(self, shares: Floats, before: Habits) -> Habits:
        readings, of_trunk = self.readings, shares[:, 0].sum(axis=0)
        multiplicities = summed(readings.stratum, of_trunk, STRATA[0] * STRATA[1]).reshape(STRATA)
        in_trunk = summed(readings.given_state, of_trunk, STRATA[0])
        elsewhere = summed(readings.given_state[readings.first], self.weight, STRATA[0]) - in_trunk
        return Habits(multiplicities, in_trunk, elsewhere.clip(min=0), self._shoulder(shares.sum(axis=1), before))

    def _shoulder(self, shares: Floats, before: Habits) -> float:
        """From the posterior of each factor (rows) and reading."""
        known, shoulder = self._priors(before), before.shoulder
        expected = known.on_shoulder
        seen = self.bias.shoulder @ (shares / known.bias) @ expected
        prior = _SHOULDER_WEIGHT * USUAL_SHOULDER
        return min(
            float((seen + prior) / (shares.sum(axis=0) @ expected / shoulder + _SHOULDER_WEIGHT)), _MOST_SHOULDER
        )

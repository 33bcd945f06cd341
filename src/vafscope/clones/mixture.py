"""The mixture of clones and background over all biopsies, and one step of fitting it. The first clone is the trunk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.bias import Bias
from vafscope.assay.counts import Counts
from vafscope.assay.karyotypes import GenomeKind
from vafscope.assay.model import LOWEST_LOG, Assay
from vafscope.clones.background import STRAY, TAILS, background
from vafscope.clones.calling import LEAST_DETECTION, OtherCalls, call_chances
from vafscope.clones.habits import Habits, ReadingPriors
from vafscope.clones.places import TRUNK_ROOTS, Clones, best_subclones, best_trunks
from vafscope.clones.priors import TRUNK_WEIGHT, Stated
from vafscope.clones.table import ROOTS, Readings, likelihoods, parabola_weights
from vafscope.core.vaf_scale import one_copy_vaf, rescaled_purity
from vafscope.support.arrays import Flags, Floats

# Up to this share of real calls fits nothing.
_MAX_STRAYS = 0.01
# A list shorter than this is mostly a validated panel, and one mutation in it can stand for a clone.
_CURATED = 100
# Each part of the background keeps this share of the mutations, so that it can grow back.
_LEAST_BACKGROUND = 1e-4
# A dying clone stays at this size, since smaller numbers are slow.
_NEARLY_EMPTY = 1e-4
# A patient has many tails, each of which would catch a lone mutation. Their sparse prior takes this many from each.
_TAIL_TOLL = 1.5
# A patient's biopsies share a mutation rate. In a short list, none has a tail of over this many times the median one.
_TAIL_RANGE = 4
# A gain that the segments show is in most cells, so only a clone that fills a biopsy can predate it. This share of such
# a clone's mutations does, and the chance falls with this power of its highest fraction.
_GAINED_LATER, _GAIN_POWER = 0.3, 6
# With fewer variant reads in all biopsies together, a site's bias is lost in their noise. The trunk's always counts.
_READS_FOR_BIAS = 40
# Steps for the sizes alone, which are cheap beside a step for the fractions.
_SIZE_STEPS = 4
# With more biopsies, a site's chances span more than a float of 32 bits holds. One of 64 holds their ratios to this.
_BIOPSIES_IN_32_BITS, _LOWEST_IN_64_BITS = 40, -330.0


class Mixture(NamedTuple):
    clones: Clones
    sizes: Floats  # the expected mutations in each clone, then in each part of the background
    habits: Habits = Habits()
    before: float = -np.inf  # the log likelihood of the mixture that this one is a step from


class Chances(NamedTuple):
    """Of the reads in some clones (rows), up to a factor per site."""

    by_site: Floats
    by_reading: Floats
    unbiased: Floats  # the part of that in which the site has next to no bias. It alone places the clone
    on_shoulder: Floats  # and for the first clone, the part in which the site lies on the shoulder


class Model:
    """The likelihoods of a tumour's sites, at one set of purities. A trunk that is off 1 shows them to be wrong."""

    def __init__(
        self, counts: Counts, assays: Sequence[Assay], kind: GenomeKind, stated: Sequence[Stated], bias: Bias
    ) -> None:
        self.counts, self.assays, self.kind, self.stated, self.bias = counts, assays, kind, stated, bias
        self.readings = readings = Readings.of(counts, kind)
        self.weight, self.mutations = counts.weight.astype(np.float32), float(counts.weight.sum())
        table = likelihoods(counts, readings, assays)
        home = readings.by_reading(counts.vaf.argmax(axis=1))
        called, rescued = call_chances(counts, readings, assays, home)

        # A fitting clone loses half a unit in each biopsy. Taking that out keeps chances within a float's range.
        self._shift = readings.by_reading(np.count_nonzero(counts.alt_reads, axis=1).astype(np.float32) / 2)
        in_background = self._exponent(background(table, called))
        in_background[STRAY] *= (readings.on_one_copy + readings.before_a_gain) / 2
        in_background[TAILS] *= readings.on_one_copy
        self.background = readings.by_site(in_background)

        # A site is listed because it was called. One under the floor was called on other evidence.
        self.table = np.log(table, out=table)
        given_a_call = np.log(called.clip(min=LEAST_DETECTION)) * ~rescued
        for biopsy, own in enumerate(self.table):
            own -= given_a_call * (home == biopsy)
        self._flat = self.table.reshape(-1, len(readings.site))

        self.mean_copies = self._mean_copies()
        clonal_vafs = one_copy_vaf(np.array([assay.purity for assay in assays]), self.mean_copies)
        self._clonal_reads = clonal_vafs * (counts.weight @ counts.depth.clip(min=0)) / self.mutations
        self._trunk_prior = np.array(
            list(map(Stated.trunk_prior, stated, clonal_vafs[:, None] * TRUNK_ROOTS**2, self.mean_copies))
        )
        self.other_calls = OtherCalls.of(counts, readings, assays, home) if len(assays) > 1 else None
        self._tail_toll = _TAIL_TOLL * (len(assays) > 1)
        self._odd_depth = readings.by_reading(counts.odd_depth.mean(axis=1))
        self._priors = Habits().of_readings(readings, self._odd_depth)

    def _mean_copies(self) -> Floats:
        """By biopsy. Where copy number is not given, the kind of genome says."""
        counts, readings = self.counts, self.readings
        expected = readings.by_site(readings.on_one_copy * readings.option.total)
        return counts.weight @ np.where(counts.given, counts.total_cn, expected[:, None]) / self.mutations

    def _exponent(self, log_likelihood: Floats) -> Floats:
        log_likelihood += self._shift
        lowest = LOWEST_LOG
        if len(self.assays) > _BIOPSIES_IN_32_BITS:
            log_likelihood, lowest = log_likelihood.astype(float), _LOWEST_IN_64_BITS
        return np.exp(log_likelihood.clip(lowest, -lowest, out=log_likelihood), out=log_likelihood)

    def _reading_priors(self, habits: Habits) -> ReadingPriors:
        """The last ones are kept, since all the moves of a round share them."""
        if self._priors.habits is not habits:
            self._priors = habits.of_readings(self.readings, self._odd_depth)
        return self._priors

    def purities_at(self, trunk_roots: Floats) -> list[float]:
        trios = zip(self.assays, trunk_roots.tolist(), self.mean_copies.tolist(), strict=True)
        return [rescaled_purity(assay.purity, root**2, copies) for assay, root, copies in trios]

    def chances(self, roots: Floats, is_trunk: Flags, mixture: Mixture) -> Chances:
        """Of the sites in clones at these roots. The `mixture` gives the shoulder and the multiplicities."""
        known, count = self._reading_priors(mixture.habits), len(roots)
        biased = is_trunk | (roots**2 @ self._clonal_reads > _READS_FOR_BIAS)
        moved = (np.sqrt(self.bias.factors)[:, None, None] * roots[biased]).reshape(-1, roots.shape[1])
        found = self._exponent(parabola_weights(np.vstack([roots, moved])).reshape(-1, len(self._flat)) @ self._flat)
        whole, unbiased = found[:count], found[:count].copy()
        shares = np.array([self.bias.core, self.bias.shoulder, self.bias.shoulder * self.bias.slight])
        in_core, on_shoulder, slightly = (shares @ found[count:].reshape(len(shares.T), -1)).reshape(
            3, -1, len(found.T)
        )
        in_core *= 1 - known.on_shoulder
        on_shoulder *= known.on_shoulder
        whole[biased], unbiased[biased] = in_core + on_shoulder, in_core + slightly * known.on_shoulder

        highest = (roots / mixture.clones.roots[0]).max(axis=1, keepdims=True).clip(max=1) ** 2
        priors = known.on_one_copy + (_GAINED_LATER * highest**_GAIN_POWER).astype(np.float32) * known.more_if_gained
        priors[is_trunk] = known.trunk
        if self.other_calls:
            priors *= self.other_calls.factors(roots)
        whole *= priors
        unbiased *= priors
        return Chances(self.readings.by_site(whole), whole, unbiased, on_shoulder[:1] * priors[:1])

    def of_mixture(self, mixture: Mixture) -> tuple[Chances, Floats]:
        """The chances in its clones, and by site those in all its parts."""
        chances = self.chances(mixture.clones.roots, np.arange(len(mixture.clones.roots)) == 0, mixture)
        return chances, np.vstack([chances.by_site, self.background * self._reading_priors(mixture.habits).by_site])

    def posterior(self, mixture: Mixture) -> Floats:
        """By part and site."""
        joint = self.of_mixture(mixture)[1] * mixture.sizes[:, None]
        return joint / joint.sum(axis=0)

    def fitted_sizes(self, sizes: Floats, parts: Floats, steps: int = _SIZE_STEPS) -> Floats:
        """Expectation-maximisation of each row of `sizes`. The background comes last among the `parts`."""
        sizes, first = sizes.astype(np.float32), len(parts) - len(self.background)
        toll, most = np.zeros(len(parts), np.float32), np.full(sizes.shape, np.inf, np.float32)
        least = np.where(sizes > 0, np.float32(_NEARLY_EMPTY), np.float32(0))
        toll[first:][TAILS], least[..., first:] = self._tail_toll, _LEAST_BACKGROUND * self.mutations
        uncurated = max(self.mutations - _CURATED, 0)
        most[..., first + STRAY] = max(_MAX_STRAYS * uncurated, _LEAST_BACKGROUND * self.mutations)
        if len(self.assays) > 1:
            usual_tail = np.median(sizes[..., first:][..., TAILS], axis=-1, keepdims=True)
            most[..., first:][..., TAILS] = _TAIL_RANGE * usual_tail + uncurated
        for _ in range(steps):
            sizes = np.minimum(np.maximum(sizes * ((self.weight / (sizes @ parts)) @ parts.T) - toll, least), most)
        return sizes

    def log_likelihood(self, sizes: Floats, parts: Floats) -> Floats:
        """Of each row of `sizes`."""
        mean_chance = (sizes / sizes.sum(axis=-1, keepdims=True)).astype(np.float32) @ parts
        return np.log(mean_chance) @ self.counts.weight

    def size_costs(self, sizes: Floats, is_trunk: Flags) -> Floats:
        """The Occam factors of the parts' sizes, clones first: the trunk's own prior, and a Dirichlet process's."""
        of_trunk = -(TRUNK_WEIGHT - 1) * np.log((sizes[..., : len(is_trunk)] @ is_trunk + 1) / (self.mutations + 1))
        of_tails = self._tail_toll * np.log1p(sizes[..., len(is_trunk) :][..., TAILS]).sum(axis=-1)
        return of_trunk + np.log1p(sizes).sum(axis=-1) / 2 + of_tails

    def evidence(self, mixture: Mixture) -> float:
        """The log probability of the reads and the purities, up to a constant of the sites."""
        is_trunk = np.arange(len(mixture.clones.roots)) == 0
        of_places = mixture.clones.log_priors(is_trunk).costs(np.ones(len(is_trunk), bool))
        fit = self.log_likelihood(mixture.sizes, self.of_mixture(mixture)[1])
        return float(fit - of_places - self.size_costs(mixture.sizes, is_trunk))

    def best_clones(self, shares: Floats, is_trunk: Flags, ceiling: Floats, near: Floats | None = None) -> Clones:
        """Those that best explain readings with these weights (a row per clone). None is over the `ceiling`.

        Their roots so far, if they have any, are given as `near`.
        """
        shares = shares.astype(np.float32, copy=False)
        curves = (shares @ self._flat.T).reshape(len(shares), -1, len(ROOTS)).astype(float)
        if self.other_calls:
            curves += self.other_calls.log_factors(
                shares, best_subclones(curves, ceiling).roots if near is None else near
            )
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
        total = sizes @ parts
        scale = self.readings.by_reading(self.weight / total)
        shares = chances.unbiased * sizes[:count, None] * scale
        clones = self.best_clones(shares, np.arange(count) == 0, mixture.clones.roots[0], mixture.clones.roots)
        in_trunk, on_shoulder = (each[0] * sizes[0] * scale for each in (chances.by_reading, chances.on_shoulder))
        habits = self._priors.learned(self.readings, self.weight, in_trunk, float(on_shoulder.sum()))
        return Mixture(clones, sizes, habits, float(np.log(total / sizes.sum()) @ self.counts.weight))

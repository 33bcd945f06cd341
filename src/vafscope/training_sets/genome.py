"""The default model's training examples, made without drawing a single read.

Growth gives each tumour a spectrum of true cell fractions. Copy number, site noise and sequencing are matrices, shared
by the tumours of one set-up, that take it to expected tallies. The tallies are drawn from those, and then pass through
the same featurizer as a real sample's.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from vafscope.core.quantities import GENOME_QUANTITIES, HIDDEN_STATES, MAX_SUBCLONES, subclone_slots
from vafscope.core.vaf_scale import vaf_scale
from vafscope.featurize.genome import GENOME_EDGES, GenomeRows, genome_rows
from vafscope.featurize.tallies import CHROMOSOME_WIDTH, MARK_WIDTH, MARKS, ROOT_STEP, Tallies
from vafscope.simulate.calls import LENGTHS, LOWEST_FRACTION
from vafscope.simulate.genome_prior import draw_genome_tumours
from vafscope.simulate.karyotypes import ARM_SHARES, ArmStates, draw_arm_states
from vafscope.simulate.lineages import grow_spectra
from vafscope.simulate.prior import Tumours, log_uniform
from vafscope.support.arrays import Flags, Floats, Integers
from vafscope.training_sets.assay import HIGH, LOW, USUAL, Library, Responses, assay_responses, draw_assay
from vafscope.training_sets.false_calls import FalseCalls, draw_false_calls
from vafscope.training_sets.roughness import roughen_tail
from vafscope.training_sets.sets import Examples
from vafscope.training_sets.spectra import CLONAL_POINT, FRACTIONS, on_grid

GENOME_TRUTH = (*(quantity.name for quantity in GENOME_QUANTITIES), *HIDDEN_STATES, "rough")
_TUMOURS_PER_SETUP = 512
_ROUGH_SHARE = 0.5
_SEGMENTS_SHARE = 0.36
# A little under the fewest that the model is run on.
_MIN_MUTATIONS = 15
# Lineages are split down to the first share if the effective depth is over the last figure, and else to the second.
_DEEP_FLOOR, _SHALLOW_FLOOR, _DEEP = 0.012, 0.035, 220
# A rival counts from this share of the mutations or this share of the genome, and noise from this dispersion.
_RIVAL_SHARE, _RIVAL_GENOME_SHARE, _RIVAL_DISPERSION = 0.1, 0.2, 0.015


class GenomeSetup(NamedTuple):
    """What the tumours of one batch share."""

    assay: Library
    arms: ArmStates
    segments: bool
    rough: bool

    @property
    def scale(self) -> float:
        return float(vaf_scale(self.assay.sequencing.purity, self.arms.reported_copies))


class Expected(NamedTuple):
    """Expected calls, by tumour and fine bin unless said otherwise."""

    by_depth: Floats  # first by `LOW`, `USUAL` and `HIGH`
    damage: Floats
    germline: Floats
    by_chromosome: Floats  # by tumour, bin of `CHROMOSOME_WIDTH` and autosome, up to a factor per bin
    mean_depth: float
    depth_spread: float


def simulate_genomes(rng: np.random.Generator, size: int) -> Examples:
    """Examples from the whole prior, in random order."""
    batches: list[Examples] = []
    while sum(len(batch.counts) for batch in batches) < size:
        batches.append(_examples(rng, _draw_setup(rng), min(_TUMOURS_PER_SETUP, size // 256 + 8)))
    joined = Examples.join(batches)
    return joined.take(rng.permutation(len(joined.counts))[:size])


def _draw_setup(rng: np.random.Generator) -> GenomeSetup:
    rough, segments = rng.random() < _ROUGH_SHARE, rng.random() < _SEGMENTS_SHARE
    purity = 1.0 if rng.random() < (0.07 if rough else 0.4) else rng.triangular(0.08, 0.85, 1.0)
    arms = draw_arm_states(rng, purity, segments, rough)
    return GenomeSetup(
        draw_assay(rng, purity, float(vaf_scale(purity, arms.reported_copies)), rough), arms, segments, rough
    )


def _examples(rng: np.random.Generator, setup: GenomeSetup, size: int) -> Examples:
    tumours = draw_genome_tumours(rng, size, setup.assay.exome)
    spectra, steady = _spectra(rng, tumours, setup)
    # The share of the clonal mutations that predate an arm's change, and so are on every copy of their allele.
    early_share = rng.uniform(0.1, 0.97, size)
    has_population = rng.random(size) < 0.4
    false = draw_false_calls(rng, tumours.clonal_mutations, setup.scale, setup.rough, has_population)
    expected = expected_calls(setup, spectra, tumours.clonal_mutations, early_share, false)
    tallies = draw_tallies(rng, setup, expected, false.is_oxidation, has_chromosomes=rng.random(size) < 0.72)
    tallies = tallies._replace(has_population=has_population & tallies.marked[:, MARKS.index("in_population")].any(1))
    tallies = _with_statements(rng, tallies, setup)
    rows = genome_rows(tallies)

    mutations = rows.features[:, : len(GENOME_EDGES) - 1].sum(axis=1)
    count, truth = _growth_truth(tumours, rows, steady)
    truth["log_relative_rate"] = np.log(tumours.rate_per_split * setup.arms.ploidy / 2 / mutations.clip(min=1))
    truth["log_peak_error"] = np.log(0.5 / rows.peak)
    truth["log_stated_error"] = np.log(0.5 / tallies.stated_peak)
    truth |= _hidden_states(setup, expected, early_share)
    columns = np.column_stack([np.broadcast_to(truth[name], size) for name in GENOME_TRUTH]).astype(np.float32)
    usable = mutations >= _MIN_MUTATIONS
    return Examples(rows.features[usable], count[usable], columns[usable])


def subclonal_spectra(rng: np.random.Generator, tumours: Tumours, effective_depth: float) -> tuple[Floats, Floats]:
    """Divisions by cell fraction: in the tail, and on the paths to the clones."""
    floor = _DEEP_FLOOR if effective_depth > _DEEP else _SHALLOW_FLOOR
    tail, paths = grow_spectra(rng, tumours.growth, floor, 1 / CLONAL_POINT, len(FRACTIONS))
    # Under the floor, lineages are so many that their expected number serves.
    unsplit = (
        (2 / FRACTIONS**2 - 2 / floor**2).clip(min=0) * np.gradient(FRACTIONS) * (FRACTIONS >= LOWEST_FRACTION / 2)
    )
    divisions = 1 / (1 - tumours.growth.death_ratio[:, :1])
    return tail + (unsplit * divisions).astype(np.float32), paths


def _spectra(rng: np.random.Generator, tumours: Tumours, setup: GenomeSetup) -> tuple[Floats, Flags]:
    """Expected subclonal mutations, and which tumours kept one mutation rate throughout."""
    size = len(tumours.mutation_rate)
    tail, paths = subclonal_spectra(rng, tumours, setup.assay.sequencing.depth * setup.scale)
    if setup.rough:
        tail = np.where(rng.random((size, 1)) < 0.04, 0, roughen_tail(rng, tail, FRACTIONS))
    # A subclone may have mutated many times faster on its way, as after a loss of mismatch repair or a treatment.
    steady = rng.random(size) > (0.15 if setup.rough else 0.04)
    for row in np.flatnonzero(~steady).tolist():
        clones = tumours.growth.fraction[row][tumours.growth.fraction[row] > 0]
        paths[row] += log_uniform(rng, 5, 300, len(clones)) @ on_grid(clones)
    return (tail + paths) * tumours.mutation_rate[:, None].astype(np.float32), steady


def expected_calls(
    setup: GenomeSetup, spectra: Floats, clonal: Floats, early_share: Floats, false: FalseCalls
) -> Expected:
    """`spectra` and `clonal` count the mutations that two copies of the genome would gather."""
    arms, size = setup.arms, len(clonal)
    weights = arms.shares * arms.alleles.sum(axis=1) / (arms.shares @ arms.alleles.sum(axis=1))
    depth_factors = 1 / arms.vaf_factor
    median = np.quantile(depth_factors, 0.5, weights=weights, method="inverted_cdf")
    sequencing = replace(setup.assay.sequencing, depth=setup.assay.sequencing.depth * float(median))
    responses = assay_responses(
        setup.assay._replace(sequencing=sequencing), setup.scale, depth_factors / median, weights
    )

    sources = np.column_stack([spectra, clonal * early_share]).astype(np.float32)
    sources[:, CLONAL_POINT] += clonal * (1 - early_share)
    placing = np.array(
        [_placing(alleles, factor) for alleles, factor in zip(arms.alleles, arms.vaf_factor, strict=True)]
    )
    in_class = (arms.shares[:, None] * responses.shares).astype(np.float32)
    from_sources = np.tensordot(in_class.T, placing, 1) @ responses.by_depth
    from_false = (weights @ responses.shares).astype(np.float32)[:, None, None] * responses.by_depth
    false_calls, anywhere = false.plain + false.damage + false.germline, from_false.sum(axis=0)
    by_depth = [
        sources @ from_sources[responses.kind == kind].sum(axis=0)
        + false_calls @ from_false[responses.kind == kind].sum(axis=0)
        for kind in (LOW, USUAL, HIGH)
    ]
    by_state = placing @ _widened(
        np.tensordot(responses.shares.astype(np.float32), responses.by_depth, 1), CHROMOSOME_WIDTH
    )
    by_arm = by_state[arms.of_arm] * ARM_SHARES[:, None, None].astype(np.float32)
    by_chromosome = (by_arm[::2] + by_arm[1::2]).transpose(1, 2, 0)
    on_chromosomes = (sources @ by_chromosome.reshape(len(by_chromosome), -1)).reshape(size, *by_chromosome.shape[1:])
    on_chromosomes += (false_calls @ _widened(anywhere, CHROMOSOME_WIDTH))[..., None] * (LENGTHS / LENGTHS.sum())
    return Expected(
        np.array(by_depth),
        false.damage @ anywhere,
        false.germline @ anywhere,
        on_chromosomes,
        *_depth(responses, weights),
    )


def draw_tallies(
    rng: np.random.Generator, setup: GenomeSetup, expected: Expected, is_oxidation: Flags, has_chromosomes: Flags
) -> Tallies:
    """With alleles and population frequencies in the file, and nothing stated."""
    size, total = expected.by_depth.shape[1], expected.by_depth.sum(axis=0)
    counts = rng.poisson(total)
    coarse, coarse_total = _widened(counts, MARK_WIDTH), _widened(total, MARK_WIDTH) + 1e-9

    def share(part: Floats) -> Floats:
        return (_widened(part, MARK_WIDTH) / coarse_total).clip(0, 1)

    def exclusive(first: Floats, second: Floats) -> list[Integers]:
        drawn = rng.binomial(coarse, first.clip(0, 1))
        return [drawn, rng.binomial(coarse - drawn, (second / (1 - first).clip(min=1e-6)).clip(0, 1))]

    by_depth = exclusive(share(expected.by_depth[LOW]), share(expected.by_depth[HIGH]))
    by_change = exclusive(*_change_shares(rng, share(expected.damage), is_oxidation, coarse.shape[1]))
    # dbSNP's ids also fall on true somatic mutations, and frequencies seldom do.
    by_chance = np.where(rng.random((size, 1)) < 0.6, rng.uniform(0, 0.02, (size, 1)), rng.uniform(0, 0.3, (size, 1)))
    known = rng.binomial(coarse, by_chance + share(expected.germline) * (rng.uniform(0.5, 1, (size, 1)) - by_chance))

    # Mutational processes and callers' floors vary along real genomes.
    drift = rng.normal(size=expected.by_chromosome.shape[1:]).cumsum(axis=0) * (
        rng.uniform(0, 0.12) if setup.rough else 0
    )
    chances = expected.by_chromosome.astype(float) * np.exp(drift) + 1e-9
    chances /= chances.sum(axis=2, keepdims=True)
    by_chromosome = rng.multinomial(_widened(counts, CHROMOSOME_WIDTH) * has_chromosomes[:, None], chances)

    # Depth is measured on the sample's own mutations, so with some error.
    error = rng.normal(size=(2, size)) * (0.02 + expected.depth_spread / np.sqrt(counts.sum(axis=1) / 2 + 5))
    unstated, yes = np.full(size, np.nan), np.ones(size, bool)
    return Tallies(
        counts=counts.astype(np.float32),
        marked=np.stack([*by_depth, *by_change, known], axis=1),
        by_chromosome=by_chromosome.astype(float),
        effective_depth=expected.mean_depth * setup.scale * np.exp(error[0]),
        depth_spread=np.abs(expected.depth_spread + error[1]),
        stated_peak=unstated,
        purity_fixed=~yes,
        stated_ploidy=unstated,
        stated_doubled=unstated,
        has_alleles=yes,
        has_chromosomes=has_chromosomes,
        has_population=yes,
        vaf_scale=setup.scale,
        mean_copies=setup.arms.reported_copies,
        doubled_share=setup.arms.reported_doubled_share,
        copy_number_given=setup.segments,
    )


def _placing(alleles: Floats, vaf_factor: float) -> Floats:
    """For one state: the matrix from a spectrum, followed by the early clonal mutations, to apparent cell fractions."""
    on_one_copy = on_grid(FRACTIONS * vaf_factor) * alleles.sum() / 2
    early = on_grid(alleles[alleles > 0] * vaf_factor).sum(axis=0) / 2
    return np.vstack([on_one_copy, early]).astype(np.float32)


def _widened(counts: np.ndarray, width: int) -> np.ndarray:
    return sum((counts[..., start::width] for start in range(1, width)), counts[..., ::width])


def _depth(responses: Responses, weights: Floats) -> tuple[float, float]:
    shares = weights @ responses.shares
    mean = float(shares @ responses.depths)
    return mean, float(shares @ (responses.depths / mean - 1) ** 2) ** 0.5


def _change_shares(rng: np.random.Generator, damaged: Floats, is_oxidation: Flags, bins: int) -> tuple[Floats, Floats]:
    """The shares of C>T and of C>A in each bin. A tumour's early and late mutations differ in their spectrum."""
    size = len(damaged)
    # From a flat spectrum, with a sixth in each class, to those of sunlight and tobacco.
    clonal = rng.gamma((1.9, 1.1, 3.2), size=(size, 3)) + 0.05
    shift = rng.normal(size=(size, 3)) * np.where(rng.random((size, 1)) < 0.5, 0.05, 0.5)
    late = clonal * np.exp(shift)
    root_vaf = (np.arange(bins) + 0.5) * MARK_WIDTH * ROOT_STEP
    lateness = 1 / (1 + np.exp((root_vaf - rng.uniform(0.35, 0.62, (size, 1))) * 25))
    early, late = (spectrum / spectrum.sum(axis=1, keepdims=True) for spectrum in (clonal, late))
    c_to_t, c_to_a = (early[:, [kind]] + lateness * (late - early)[:, [kind]] for kind in (0, 1))
    pure = damaged * rng.uniform(0.8, 1, (size, 1))
    oxidised = is_oxidation[:, None]
    return c_to_t * (1 - pure) + np.where(oxidised, 0, pure), c_to_a * (1 - pure) + np.where(oxidised, pure, 0)


def _with_statements(rng: np.random.Generator, tallies: Tallies, setup: GenomeSetup) -> Tallies:
    """What the user states and the file lacks, neither of which depends on the tumour."""
    size, arms = len(tallies.counts), setup.arms
    # The stated purity is exact, close, wrong, far off, or absent.
    chances = (0.14, 0.52, 0.16, 0.015, 0.165) if setup.rough else (0.62, 0.12, 0.115, 0.015, 0.13)
    errors = (np.zeros(size), rng.normal(0, 0.05, size), rng.uniform(-0.33, 0.3, size), rng.uniform(-1.5, 1, size))
    kind = rng.choice(len(chances), size, p=chances)
    if_pure = 1 / (tallies.mean_copies * tallies.vaf_scale)
    stated_peak = np.minimum(0.5 * np.exp(np.choose(kind, [*errors, np.full(size, np.nan)])), if_pure)
    # A purity that the user fixes is taken to be right within 2%.
    fixed = rng.random(size) < 0.08
    stated_peak = np.where(fixed, np.minimum(0.5 * np.exp(rng.normal(0, 0.02, size)), if_pure), stated_peak)

    # Leaving out odd regions changes the mean copy number of what remains, so a stated ploidy is only near it.
    ploidy = arms.ploidy + rng.normal(0, 0.35 if arms.doubled else 0.1, size)
    just_two = (not arms.doubled) & (rng.random(size) < 0.55)
    states = rng.random(size) < 0.6
    wrong = rng.random(size) < 0.004
    stated_doubled = np.where(states | (rng.random(size) < 0.05), arms.doubled != wrong, np.nan)
    ploidy = np.where(wrong, ploidy * (0.5 if arms.doubled else 2), np.where(just_two, 2, ploidy))
    return tallies._replace(
        stated_peak=stated_peak,
        purity_fixed=fixed,
        stated_ploidy=np.where(states, ploidy, np.nan),
        stated_doubled=stated_doubled,
        has_alleles=np.where(rng.random(size) < 0.85, tallies.has_chromosomes, ~tallies.has_chromosomes),
    )


def _growth_truth(tumours: Tumours, rows: GenomeRows, steady: Flags) -> tuple[Integers, dict[str, Floats]]:
    count, order = tumours.subclones(rows.smallest, rows.largest)
    # Age and fitness are defined by a steady rate, and are not learned from the other tumours.
    timed = np.where(steady[:, None], 1, np.nan)
    by_clone = {
        "vaf": tumours.growth.fraction / 2,
        "doublings": tumours.doublings * timed,
        "log_gain": tumours.log_gain * timed,
    }
    truth = {}
    for name, values in by_clone.items():
        ranked = np.take_along_axis(values, order, axis=1)
        for subclones in range(1, MAX_SUBCLONES + 1):
            for rank, slot in enumerate(subclone_slots(subclones)):
                truth[f"{name}_{slot}"] = np.where(count == subclones, ranked[:, rank], np.nan)
    return count, truth


def _hidden_states(setup: GenomeSetup, expected: Expected, early_share: Floats) -> dict[str, Any]:
    calls, arms = expected.by_depth.sum(axis=(0, 2)), setup.arms
    # After a doubling there are twice the copies to mutate.
    late_share = 2 * (1 - early_share) / (2 - early_share)
    return {
        "doubling": arms.doubled & (late_share > _RIVAL_SHARE) & (late_share < 1 - _RIVAL_SHARE),
        "copy_number": not arms.doubled and arms.unreported_share > _RIVAL_GENOME_SHARE,
        "damage": expected.damage.sum(axis=1) > _RIVAL_SHARE * calls,
        "foreign_dna": expected.germline.sum(axis=1) > 2 * _RIVAL_SHARE * calls,
        "noise": setup.assay.sequencing.dispersion > _RIVAL_DISPERSION * min(setup.scale, 1),
        "doubled": arms.doubled,
        "rough": setup.rough,
    }

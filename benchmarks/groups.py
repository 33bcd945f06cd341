"""A group's share under selection, and the signatures in a clone, on simulations."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.isotonic import IsotonicRegression

from benchmarks.common import MODEL, adjusted, print_table
from benchmarks.robustness import draw_design, draw_sequencing
from vafscope.cohort.shares import GroupEvidence, share_difference, share_interval, share_posterior
from vafscope.predict.recipes import open_model
from vafscope.run.sample import Settings, featurized, predicted
from vafscope.signatures.fit import difference_p_value, fit_signatures
from vafscope.signatures.stage import DIFFERS
from vafscope.simulate.calls import sequence_tumour
from vafscope.simulate.design import grow_to_design
from vafscope.support.arrays import Floats
from vafscope.train.thresholds import mean_power
from vafscope.training_sets.genome import simulate_genomes

SHARES = (0.05, 0.2, 0.5, 0.8)
# Factors on the depth and on the number of mutations.
KINDS = {"genomes": (1, 1), "half as deep": (0.5, 1), "half the mutations": (1, 0.5), "exomes": (1, 0.025)}
_COHORTS = 300
_POWER_WITHOUT_LEAN = 0.372


def bayes_factors(kind: str, tumours: int, seed: int = 81) -> Floats:
    """Each tumour's factor and power: a row of neutral ones, and one of selected ones, a quarter with two subclones."""
    rng, (deeper, more), factors = np.random.default_rng(seed), KINDS[kind], np.ones((2, tumours, 2))
    for selected, index in np.ndindex(2, tumours):
        design, sequencing = draw_design(rng, selected * (1 + (index % 4 == 0))), draw_sequencing(rng)
        sequencing = replace(sequencing, depth=sequencing.depth * deeper)
        assert design.mutation_rate and design.clonal_mutations
        clonal = int(rng.binomial(design.clonal_mutations, more))
        design = replace(design, mutation_rate=design.mutation_rate * more, clonal_mutations=clonal)
        calls = sequence_tumour(rng, grow_to_design(rng, design)[0], sequencing).mutations
        sample = adjusted(calls, sequencing.purity)
        if prediction := predicted(featurized(sample, ["genome"]), Settings(MODEL)).prediction:
            factors[selected, index] = prediction.bayes_factor, prediction.power.mean
        else:
            factors[selected, index] = np.nan
    return factors


def drawn_cohort(rng: np.random.Generator, pool: Floats, share: float, size: int, exact: bool = False) -> Floats:
    """The posterior of a cohort in which each tumour is selected with the chance `share`, or exactly that share is."""
    selected = np.arange(size) < share * size if exact else rng.random(size) < share
    drawn = pool[selected.astype(int), rng.integers(pool.shape[1], size=size)]
    return share_posterior(GroupEvidence.of(*drawn[~np.isnan(drawn[:, 0])].T))


def _recalibrated(pool: Floats) -> Floats:
    """With the Bayes factors that the pool's own truth gives, which no method could know."""
    known = ~np.isnan(pool[..., 0])
    chance = IsotonicRegression(y_min=0.005, y_max=0.995).fit_transform(np.log(pool[known, 0]), np.nonzero(known)[0])
    best = pool.copy()
    best[known] = np.column_stack([chance / (1 - chance), np.full(len(chance), _POWER_WITHOUT_LEAN)])
    return best


def lean_of_the_prior(tumours: int = 120_000) -> Floats:
    """The log odds of selection among the training tumours, beyond their prior's: without power, and per unit of it."""
    examples = simulate_genomes(np.random.default_rng(5), tumours)
    parts = [open_model(MODEL).run(rows) for rows in np.array_split(examples.features, 24)]
    outputs = {name: np.concatenate([part[name] for part in parts]) for name in ("power", "prior")}
    prior, power, selected = logit(outputs["prior"].ravel()), mean_power(outputs, examples), examples.counts > 0

    def loss(line: Floats) -> float:
        log_odds = prior + line[0] + line[1] * power
        return float(np.mean(np.logaddexp(0, log_odds) - selected * log_odds))

    return minimize(loss, np.zeros(2)).x


def _share_rows(pools: dict[str, Floats]) -> Iterator[list[object]]:
    rng = np.random.default_rng(82)
    cases = [(kind, pool, False) for kind, pool in pools.items()]
    cases.append(("genomes, with exactly that share", pools["genomes"], True))
    cases.append(("genomes, recalibrated on their own truth", _recalibrated(pools["genomes"]), False))
    for kind, pool, exact in cases:
        size, cells = 400 if kind == "exomes" else 100, []
        for share in SHARES:
            found = [share_interval(drawn_cohort(rng, pool, share, size, exact)) for _ in range(_COHORTS)]
            error = np.mean([abs(each.value - share) for each in found])
            cells.append(f"{100 * error:.1f}, {np.mean([each.lo <= share <= each.hi for each in found]):.0%}")
        yield [f"{size} {kind}", *cells]


def _difference_rows(pools: dict[str, Floats]) -> Iterator[list[object]]:
    rng = np.random.default_rng(83)
    for kind in ("half as deep", "half the mutations"):
        cells = []
        for share in SHARES:
            pairs = (
                [drawn_cohort(rng, pools[each], share, 100) for each in ("genomes", kind)] for _ in range(_COHORTS)
            )
            cells.append(
                f"{np.mean([not each.lo <= 0 <= each.hi for each in (share_difference(*pair) for pair in pairs)]):.0%}"
            )
        yield [kind, *cells]


def made_up_catalogue(rng: np.random.Generator, size: int = 80) -> Floats:
    """From sharp signatures to flat ones, which are nearly alike."""
    return np.array([rng.dirichlet(np.full(96, flatness)) for flatness in np.geomspace(0.03, 8, size)])


def planted_errors(trials: int) -> Floats:
    """A signature makes 30% of 500 mutations, and three others the rest."""
    rng, errors = np.random.default_rng(84), []
    profiles = made_up_catalogue(rng)
    for _ in range(trials):
        present = rng.choice(len(profiles), 4, replace=False)
        spectrum = np.append(0.3, 0.7 * rng.dirichlet(np.full(3, 2))) @ profiles[present]
        found = fit_signatures(rng.multinomial(500, spectrum), profiles, rng)
        errors.append(found.get(int(present[0]), [0])[0] - 0.3)
    return np.array(errors)


def falsely_different(trials: int) -> float:
    rng = np.random.default_rng(85)
    pairs = (
        [rng.multinomial(size, spectrum) for size in (rng.integers(10, 500), 2000)]
        for spectrum in made_up_catalogue(rng, trials)
    )
    return float(np.mean([difference_p_value(one, other, rng) < DIFFERS for one, other in pairs]))


def run(tumours: int = 1200) -> None:
    print_table(["Lean without power", "Per power"], [lean_of_the_prior().tolist()])
    pools = {kind: bayes_factors(kind, tumours * (3 if kind == "exomes" else 1)) for kind in KINDS}
    shares = [f"{share:.0%}" for share in SHARES]
    print_table(["Mean error in points, and coverage, at a share of", *shares], _share_rows(pools))
    print_table(["Equal shares are said to differ, against genomes", *shares], _difference_rows(pools))
    errors = np.abs(planted_errors(200))
    rows = [
        ["A signature at 30% of 500 mutations is found within 10 points", float(np.mean(errors <= 0.1))],
        ["Its median error", float(np.median(errors))],
        ["Equal spectra are said to differ", falsely_different(1000)],
    ]
    print_table(["Spectra", "Share"], rows)

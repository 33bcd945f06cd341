"""Calibration, detection power, and samples that the model must not judge."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.common import analyse
from benchmarks.robustness import draw_design, draw_sequencing
from tests.support import TEST_DATA, read_tsv, simulated, summary, vafscope
from vafscope.core.mutations import Mutations
from vafscope.core.quantities import Quantity
from vafscope.models.evolution import load_model
from vafscope.models.shipped import FOLDER
from vafscope.simulate.calls import sequence_tumour
from vafscope.simulate.design import grow_to_design
from vafscope.train.calibration import check_quantity, check_selection
from vafscope.train.posterior_recipes import calibrate
from vafscope.training_sets.genome import simulate_genomes


@pytest.mark.parametrize(
    ("width", "bias", "failing"),
    [
        (1, 0, set()),
        (0.6, 0, {"inside_89_interval", "inside_50_interval"}),
        (1.8, 0, {"inside_89_interval", "inside_50_interval"}),
        (1, 0.3, {"below_median"}),
    ],
)
def test_a_narrow_wide_or_biased_posterior_is_caught(width, bias, failing):
    centre, error = np.random.default_rng(1).normal(size=(2, 5000))
    posteriors = np.diff(stats.norm.cdf(np.linspace(-12, 12, 241), centre[:, None] + bias, width))
    checks = check_quantity(Quantity("x", -12, 12, 240), posteriors, centre + error)
    assert {check.measure for check in checks if not check.holds} == failing


def test_overconfident_probabilities_are_caught():
    chance, draw = np.random.default_rng(2).random((2, 20_000))
    assert all(check.holds for check in check_selection(chance, draw < chance))
    assert not all(check.holds for check in check_selection(chance**2 / (chance**2 + (1 - chance) ** 2), draw < chance))


def test_the_shipped_models_intervals_hold_on_fresh_simulations_as_its_table_says():
    checks = calibrate(load_model(), simulate_genomes(np.random.default_rng(77), 40_000))
    table = {
        (row["quantity"], row["measure"]): float(row["observed"])
        for row in read_tsv(FOLDER / "default.calibration.tsv")
    }
    for check in (check for check in checks if check.tumours > 2000):
        assert check.observed == pytest.approx(table[check.quantity, check.measure], abs=0.04)
        # Not reported to users. Their posteriors are often narrower than one bin, which makes the interval too wide.
        if check.measure == "inside_89_interval" and not check.quantity.endswith("_error"):
            assert 0.84 <= check.observed <= 0.94


def test_stated_power_is_the_rate_at_which_subclones_are_found():
    design = {"depth": 120, "purity": 0.9, "mutation_rate": 60}
    stated = np.mean(
        [analyse(simulated(s, subclones=0, **design).mutations, 0.9).prediction.power.chance for s in range(5)], axis=0
    )
    for cell, fraction, emergence in (((3, 0), 0.55, 3), ((3, 2), 0.55, 7.4), ((3, 4), 0.55, 13)):
        tumours = (simulated(seed, fractions=(fraction,), emergence=(emergence,), **design) for seed in range(40))
        assert np.mean([analyse(t.mutations, 0.9).call == "selection" for t in tumours]) == pytest.approx(
            stated[cell], abs=0.2
        )


@pytest.mark.parametrize("dispersion", [0.015, 0.02, 0.03, 0.05])
def test_very_noisy_reads_do_not_pass_for_a_subclone(dispersion):
    rng, calls = np.random.default_rng(6), []
    for _ in range(20):
        sequencing = replace(draw_sequencing(rng), dispersion=dispersion)
        tumour = sequence_tumour(rng, grow_to_design(rng, draw_design(rng, 0))[0], sequencing)
        calls.append(analyse(tumour.mutations, sequencing.purity).call)
    assert calls.count("selection") <= 1


def test_weak_data_is_never_called_neutral():
    weak = [
        analyse(simulated(s, 40, 0.7, subclones=0, mutation_rate=3, clonal_mutations=150).mutations, 0.7)
        for s in range(15)
    ]
    assert {result.call for result in weak} == {"inconclusive"}


@pytest.mark.parametrize(
    "vafs",
    [
        np.linspace(0.02, 0.98, 6000),
        np.repeat([0.5, 1.0], 3000),
    ],
    ids=["uniform", "germline"],
)
def test_a_histogram_unlike_any_tumour_is_not_assessable(vafs):
    depth = np.random.default_rng(3).poisson(800, len(vafs))
    assert analyse(Mutations.build(np.random.default_rng(4).binomial(depth, vafs), depth), 1.0).call == "not_assessable"


def test_more_subclones_than_the_network_counts_are_all_listed():
    vafs = np.repeat([0.1, 0.18, 0.26, 0.34, 0.42, 0.5], 1000)
    depth = np.random.default_rng(3).poisson(800, len(vafs))
    result = analyse(Mutations.build(np.random.default_rng(4).binomial(depth, vafs), depth), 1.0)
    assert result.call == "selection"
    fractions = [clone.cell_fraction.value for clone in result.clones if not clone.only_possible]
    assert fractions == pytest.approx([1, 0.84, 0.68, 0.52, 0.36, 0.2], abs=0.02)


@pytest.mark.parametrize(
    ("depth", "rate", "clonal"), [(2800, 30, 500), (150, 12_000, 400_000), (400, 3, 60), (28, 400, 5000)], ids=str
)
def test_the_extremes_of_depth_and_size_are_assessed(depth, rate, clonal):
    tumour = simulated(5, depth, fractions=(0.4,), emergence=(16,), mutation_rate=rate, clonal_mutations=clonal)
    result = analyse(tumour.mutations, 0.8)
    assert result.call in ("selection", "inconclusive")
    assert result.prediction.subclones[0].vaf.value == pytest.approx(0.2, abs=0.04)


def test_fitness_follows_the_tumours_size_and_the_rate_its_death_ratio(tmp_path, demo):
    options = ("--tumour-size", 1e6, "--death-ratio", 0.625)
    assert vafscope("run", "--input", TEST_DATA / "samplesheet.csv", "--outdir", tmp_path, *options).code == 0
    usual, other = (summary(folder)["one_subclone"] for folder in (demo, tmp_path))
    assert float(usual["subclone1_emergence_lo"]) < 10 < float(usual["subclone1_emergence_hi"])
    assert float(other["mutation_rate"]) == pytest.approx(float(usual["mutation_rate"]) / 2, rel=1e-3)
    assert float(other["subclone1_fitness"]) - 1 > 2 * (float(usual["subclone1_fitness"]) - 1)

"""The lineage simulator and the sequencing model, against theory and against each other."""

import numpy as np
import pysam
import pysam.bcftools
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.support import read_tsv, vafscope
from vafscope.histogram import rebin, spread_histogram
from vafscope.sampling import ReadModel
from vafscope.simulate.calls import TrueMutations, draw_reads, lineage_mutations, sequence_tumour
from vafscope.simulate.histograms import FINE_EDGES, mutation_spectra, simulate_examples
from vafscope.simulate.lineages import FIRST_PATH, TAIL, grow_branches
from vafscope.simulate.prior import SCENARIOS, describe_tumours, draw_tumours
from vafscope.simulate.sequencing import Sequencing
from vafscope.simulate.sets import read_set
from vafscope.simulate.spectra import sequencing_response


def tumours(rng, size, fractions=(0, 0), doublings=(8, 10), death_ratio=0.0, nested=False):
    column = np.ones(size)
    return describe_tumours(
        rng,
        np.tile(np.array(fractions, float), (size, 1)),
        np.tile(np.array(doublings, float), (size, 1)),
        np.full(size, nested),
        column * death_ratio,
        column * 30,
        column * 500,
    )


@pytest.mark.parametrize("death_ratio", [0, 0.25, 0.8])
def test_neutral_spectrum_is_one_over_f(death_ratio):
    rng = np.random.default_rng(1)
    growth = tumours(rng, 1, death_ratio=death_ratio).growth
    branches = np.vstack([grow_branches(rng, growth, 0.01) for _ in range(3000)])
    for share in (0.02, 0.1, 0.25, 0.5):
        divisions = branches[branches[:, 0] > share, 1].sum() / 3000
        assert divisions == pytest.approx(2 * (1 / share - 1) / (1 - death_ratio), rel=0.05)


def test_a_subclones_path_is_one_division_longer_than_that_to_a_random_leaf_of_a_yule_tree():
    rng = np.random.default_rng(2)
    growth = tumours(rng, 1, fractions=(0.4, 0), doublings=(7, 9)).growth
    paths = [
        branches[branches[:, 2] == FIRST_PATH] for branches in (grow_branches(rng, growth, 0.1) for _ in range(4000))
    ]
    assert np.mean([len(path) for path in paths]) == pytest.approx(2 * np.sum(1 / np.arange(2, 129)) + 1, rel=0.02)
    assert all(path[-1, 0] == pytest.approx(0.4) and (np.diff(path[:, 0]) <= 0).all() for path in paths)


@given(st.sampled_from(list(SCENARIOS)), st.integers(0, 2**32 - 1))
def test_no_branch_outgrows_the_tumour_and_each_clone_has_its_peak(scenario, seed):
    rng = np.random.default_rng(seed)
    growth = draw_tumours(rng, 1, scenario).growth
    share, divisions, kind = grow_branches(rng, growth, 0.02).T
    assert ((share >= 0) & (share <= 1 + 1e-9) & (divisions >= 1)).all()
    for fraction in growth.fraction[0][growth.fraction[0] > 0]:
        assert np.isclose(share[kind != TAIL], fraction).any()


@pytest.mark.parametrize("dispersion", [0, 0.01])
def test_read_counts_have_beta_binomial_variance(dispersion):
    sequencing = Sequencing(depth=100, depth_spread=0.3, dispersion=dispersion)
    reads, depth = draw_reads(np.random.default_rng(3), np.full(200_000, 0.3), 100, sequencing)
    assert depth.mean() == pytest.approx(100, rel=0.01)
    assert depth.std() == pytest.approx(30, rel=0.02)
    variance = depth * 0.3 * 0.7 * (1 + (depth - 1) * dispersion)
    assert np.mean((reads - 0.3 * depth) ** 2 / variance) == pytest.approx(1, rel=0.02)


def test_read_model_is_the_beta_binomial():
    reads = np.arange(81)
    ours = ReadModel(np.array([0.2]), 0.02, 80).log_probability(reads, 80)[:, 0]
    assert ours == pytest.approx(stats.betabinom.logpmf(reads, 80, 0.2 * 49, 0.8 * 49))


@pytest.mark.parametrize("depth", [60, 1500])
def test_training_histograms_match_those_of_drawn_reads(depth):
    rng = np.random.default_rng(4)
    sequencing = Sequencing(depth, purity=0.7, dispersion=0.003, half_called_reads=5)
    response = np.mean(
        [sequencing_response(sequencing, sequencing.depth_nodes(rng), 0.7, FINE_EDGES) for _ in range(10)], axis=0
    )
    expected = mutation_spectra(rng, tumours(rng, 4000, (0.5, 0))).mean(axis=0) @ response
    grown = [lineage_mutations(rng, tumours(rng, 1, (0.5, 0))) for _ in range(150)]
    calls = sequence_tumour(rng, TrueMutations(*map(np.concatenate, zip(*grown, strict=True))), sequencing).mutations
    drawn = spread_histogram(calls.alt_reads, calls.depth * 0.7, np.ones(len(calls), int), FINE_EDGES) / 150
    assert np.abs(drawn.cumsum() - expected.cumsum()).max() < 0.025 * expected.sum()


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(50, 300)), min_size=1, max_size=40))
def test_spreading_and_rebinning_keep_every_mutation(counts):
    reads, depth = np.array(counts).T
    histogram = spread_histogram(reads, depth * 1.0, np.ones(len(reads), int), np.linspace(0, 1.1, 56))
    assert histogram.sum() == pytest.approx(len(reads), abs=1e-3)
    assert rebin(histogram[None], np.linspace(0, 60, 14)[None]).sum() == pytest.approx(len(reads), abs=1e-3)


def test_spreading_leaves_no_comb():
    reads = np.arange(10, 31)
    histogram = spread_histogram(reads, np.full(21, 40.0), np.ones(21, int), np.linspace(0.25, 0.75, 71))
    assert histogram == pytest.approx(np.full(70, 20 / 70), abs=1e-5)


def test_examples_follow_their_seed():
    first, again, other = (simulate_examples(np.random.default_rng(seed), 300) for seed in (1, 1, 2))
    assert np.array_equal(first.features, again.features)
    assert not np.array_equal(first.features, other.features)
    assert np.isfinite(first.features).all()
    assert set(first.counts) == {0, 1, 2}


@pytest.mark.parametrize("caller", ["mutect2", "strelka2"])
def test_simulated_vcfs_are_valid_and_match_their_truth(tmp_path, caller):
    options = ("--tumours", 2, "--fraction", 0.5, "--mutation-rate", 10, "--clonal-mutations", 300, "--caller", caller)
    for folder in "ab":
        assert vafscope("simulate", "--output", tmp_path / folder, *options).code == 0
    truth = read_tsv(tmp_path / "a/truth.tsv")[1]
    assert (truth["n_subclones"], truth["subclone_vafs"], truth["mutation_rate"]) == ("1", "0.25", "10")
    vcf = tmp_path / "a" / truth["file"]
    assert vcf.read_bytes() == (tmp_path / "b" / truth["file"]).read_bytes()
    pysam.bcftools.view("-f", "PASS", "-o", str(tmp_path / "passing.vcf"), str(vcf), catch_stdout=False)
    origins = [record.info["TRUE_CLONE"] for record in pysam.VariantFile(tmp_path / "passing.vcf")]
    assert len(origins) == int(truth["n_mutations"])
    assert set(origins) == {"tail", "subclone1", "clonal"}


def test_a_training_set_reads_back(tmp_path):
    assert vafscope("simulate", "--kind", "training", "--tumours", 200, "--output", tmp_path / "set.dat").code == 0
    expected = simulate_examples(np.random.default_rng(1), 200)
    assert np.array_equal(read_set(tmp_path / "set.dat", "lineage").features, expected.features)


def test_an_impossible_design_is_refused(tmp_path):
    outcome = vafscope("simulate", "--output", tmp_path, "--fraction", 0.5, "--fraction", 0.7)
    assert outcome.code == 1
    assert "nested" in outcome.err

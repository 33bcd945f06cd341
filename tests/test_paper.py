"""The TumE paper's parts: its simulators, features, networks, decision rule, clustering, statistics and transfer."""

import json

import numpy as np
import pytest
from scipy import stats

from tests.support import TEST_DATA, read_tsv, simulated, summary, vafscope, write
from vafscope import tume_features
from vafscope.cluster.paper_methods import binomial_bands
from vafscope.mutations import Mutations
from vafscope.neutrality import summary_statistics
from vafscope.predict.model import Model, load_model
from vafscope.predict.transferred import paper_rescaling
from vafscope.predict.tume import Passes
from vafscope.read_groups import ReadGroups
from vafscope.simulate.cells import Process, grow_cells
from vafscope.simulate.lineages import grow_branches
from vafscope.simulate.prior import describe_tumours
from vafscope.simulate.tume_pairs import simulate_pairs
from vafscope.train.tume_network import PAPER_SHAPES, TaskNetwork
from vafscope.train.tume_recipe import rebalanced

BANDS = [0.02, 0.05, 0.1, 0.2, 0.8, 0.999]
SHEET = TEST_DATA / "samplesheet.csv"


@pytest.mark.parametrize(("death", "emergence", "fitness"), [(0.0, 0.0, 1.0), (0.6, 0.0, 1.0), (0.25, 8.0, 1.9)])
def test_lineage_spectra_agree_in_distribution_with_100_000_cells(death, emergence, fitness):
    rng, by_cells, by_lineages = np.random.default_rng(1), [], []
    while len(by_cells) < 300:
        tree = grow_cells(rng, Process(100_000, 1.0, death, set_emergence=emergence, set_fitness=fitness))
        fraction = tree.driver_fractions.sum()
        if emergence and not 0.2 < fraction < 0.8:
            continue
        by_cells.append(np.histogram(tree.living[tree.living > 1000] / tree.living[0], BANDS)[0])
        doublings = np.array([[max(emergence + np.log2(1 - death), 1), 20]])
        one = np.ones(1)
        growth = describe_tumours(rng, np.array([[fraction, 0.0]]), doublings, one < 0, one * death, one, one).growth
        growth.death_ratio[0, 1] = death / (death + fitness * (1 - death))
        branches = grow_branches(rng, growth, 0.01)
        by_lineages.append(np.histogram(branches[:, 0], BANDS, weights=branches[:, 1])[0])
    assert stats.ks_2samp(by_cells, by_lineages).pvalue.min() > 0.01
    assert np.mean(by_cells, axis=0)[:4] == pytest.approx(np.mean(by_lineages, axis=0)[:4], rel=0.08)


def test_a_set_subclone_grows_at_its_fitness_and_drivers_multiply():
    rng = np.random.default_rng(2)
    trees = [grow_cells(rng, Process(20_000, set_emergence=8.0, set_fitness=2.0)) for _ in range(300)]
    sizes = np.array([tree.living[tree.driver_cell[0]] for tree in trees])
    # While the ancestor grows from 2^8 cells by a factor g, the subclone grows by g^2 times its early luck.
    luck = sizes / ((20_000 - sizes) / 2**8) ** 2
    assert luck.mean() == pytest.approx(1, abs=0.2)
    random = (grow_cells(rng, Process(driver_chance=0.05, max_drivers=3, mean_advantage=2.0)) for _ in range(200))
    assert all(len(tree.fitness) <= 3 and (tree.fitness > 1).all() and tree.living[0] == 1000 for tree in random)


def test_pairs_are_half_neutral_matched_and_in_the_papers_range():
    examples = simulate_pairs(np.random.default_rng(3), 2560)
    totals = examples.features[:, :64].sum(axis=1)
    assert np.mean(examples.counts == 0) == 0.5
    assert totals[examples.counts == 0].mean() == pytest.approx(totals[examples.counts > 0].mean(), rel=0.35)
    assert 0.1 <= np.nanmin(examples.truth) < np.nanmax(examples.truth) <= 0.4
    assert examples.features[:, 64:].sum(axis=1) == pytest.approx(totals, rel=1e-4)
    even = rebalanced(examples, "one", np.random.default_rng(0))
    assert stats.kstest(even.truth[:, 0], stats.uniform(0.1, 0.31).cdf).statistic < 0.06
    assert (-np.diff(rebalanced(examples, "two", np.random.default_rng(0)).truth) > 0.05).all()


def test_features_stop_at_the_papers_floor():
    assert tume_features.lowest_vaf(100) == pytest.approx(0.048)
    row = tume_features.feature_rows(np.ones((1, 128)), 100)[0]
    assert row[64:].sum() == pytest.approx((0.5 - 0.048) / 0.48 * 128)


def test_the_classifier_has_as_many_weights_as_the_published_one():
    assert sum(weights.numel() for weights in TaskNetwork("mode", PAPER_SHAPES["mode"]).parameters()) == 287_736


@pytest.mark.parametrize(("lowest", "two", "count"), [(0.45, 0.9, 0), (0.55, 0.9, 2), (0.55, 0.52, 1)])
def test_the_89_percent_rule(lowest, two, count):
    p_two = np.linspace(two - 0.08, two + 0.08, 50)
    passes = Passes(np.linspace(lowest, 1, 50), np.column_stack([0 * p_two, 1 - p_two, p_two]), None, None)
    assert passes.subclones == count


def test_the_shipped_stand_in_is_seeded_and_finds_the_test_subclone(tmp_path):
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert (
            vafscope("run", "--input", SHEET, "--outdir", tmp_path / folder, "--model", "tume", "--seed", seed).code
            == 0
        )
    rows = [summary(tmp_path / folder) for folder in "abc"]
    assert rows[0] == rows[1] != rows[2]
    assert [row["call"] for row in rows[0].values()][1:] == ["selection", "selection", "not_assessable"]
    assert float(rows[0]["neutral"]["p_selection"]) < float(rows[0]["one_subclone"]["p_selection"])
    assert float(rows[0]["one_subclone"]["subclone1_vaf"]) == pytest.approx(0.275, abs=0.03)
    assert "standing in for" in (tmp_path / "a/samples/neutral/report.html").read_text()


def test_binomial_bands():
    clones = binomial_bands(np.array([0.11, 0.13, 0.24, 0.26, 0.39, 0.41, 0.9]), [0.3, 0.2], 100).argmax(axis=1)
    assert clones.tolist() == [0, 2, 2, 1, 1, 3, 3]


@pytest.mark.parametrize("method", ["binomial", "gaussian"])
def test_the_papers_clusterings_mostly_agree_with_ours(tmp_path, demo, method):
    assert vafscope("run", "--input", SHEET, "--outdir", tmp_path, "--clustering", method, "--jobs", 1).code == 0
    ours, theirs = (read_tsv(folder / "samples/two_subclones/mutations.tsv.gz") for folder in (demo, tmp_path))
    assert 0.8 < np.mean([a["clone"] == b["clone"] for a, b in zip(ours, theirs, strict=True)]) < 1


def statistics(mutations, purity):
    return summary_statistics(ReadGroups.of(mutations, np.ones(len(mutations), bool))[0], purity)


def test_the_statistics_are_at_their_null_values_for_their_null_spectra():
    vaf = 1 / np.linspace(1 / 0.3, 1 / 0.1, 5000)
    diploid = {"total_cn": np.full(5000, 2), "minor_cn": np.full(5000, 1)}
    neutral = statistics(Mutations.build(np.rint(vaf * 2000).astype(int), np.full(5000, 2000), **diploid), 1)
    assert neutral["r_squared"] > 0.9999
    assert max(neutral["area"], neutral["kolmogorov_distance"], neutral["mean_distance"]) < 0.002
    selected = statistics(simulated(1, 300, fractions=(0.3,), emergence=(14,)).mutations, 0.8)
    assert selected["r_squared"] < 0.99
    # A population of constant size has 1/i sites with i carriers, for which both D and H are 0.
    carriers = np.arange(1, 20).repeat(np.rint(20_000 / np.arange(1, 20)).astype(int))
    constant = statistics(Mutations.build(carriers, np.full(len(carriers), 20), total_cn=np.full(len(carriers), 2)), 1)
    assert [constant["tajimas_d"], constant["fay_wu_h"]] == pytest.approx([0, 0], abs=0.002)


def test_the_papers_rescaling():
    fitness, emergence = paper_rescaling(np.array(2.0), np.array(6.0), 0.5, 1e4, 1e10)
    assert (fitness, emergence) == pytest.approx((1 + (12.288 - 6) / (32.219 - 15), 15), rel=1e-4)


@pytest.mark.parametrize("simulator", ["cells", "pareto"])
def test_the_papers_simulators_write_vcfs(tmp_path, simulator):
    assert vafscope("simulate", "--simulator", simulator, "--mutation-rate", 20, "--output", tmp_path).code == 0
    assert (read_tsv(tmp_path / "truth.tsv")[0]["n_subclones"] == "0") == (simulator == "pareto")
    assert vafscope("extract", tmp_path / "tumour.vcf.gz", "--output", tmp_path / "out").code == 0


def test_a_search_in_parts_keeps_the_best_network_of_each_task(tmp_path):
    assert (
        vafscope(
            "simulate", "--kind", "training", "--simulator", "cells", "--tumours", 600, "--output", tmp_path / "set"
        ).code
        == 0
    )
    options = (
        "--recipe",
        "tume",
        "--set",
        tmp_path / "set",
        "--epochs",
        1,
        "--tumours",
        1000,
        "--jobs",
        1,
        "--seed",
        3,
    )
    for trial in (0, 1):
        assert vafscope("train", *options, "--trial", trial, "--output", tmp_path / f"{trial}.onnx").code == 0
    assert (
        vafscope("select-model", tmp_path / "0.onnx", tmp_path / "1.onnx", "--output", tmp_path / "best.onnx").code == 0
    )
    first, second, best = (Model(tmp_path / f"{name}.onnx").card.settings for name in (0, 1, "best"))
    for task in PAPER_SHAPES:
        assert first[task]["shape"] != second[task]["shape"]
        assert best[task] == min(first[task], second[task], key=lambda facts: facts["validation_loss"])


@pytest.mark.parametrize(("base", "tolerance"), [("default", 0.05), ("tume", 0.1)])
def test_transfer_learns_new_outputs_and_keeps_the_old(tmp_path, base, tolerance):
    growth = (
        "--simulator",
        "cells",
        "--cells",
        4000,
        "--subclones",
        1,
        "--clonal-mutations",
        500,
        "--mutation-rate",
        45,
    )
    assert vafscope("simulate", "--kind", "table", "--tumours", 1200, *growth, "--output", tmp_path / "t.tsv").code == 0
    model = tmp_path / "new.onnx"
    assert vafscope("train", "--from", base, "--table", tmp_path / "t.tsv", "--output", model, "--jobs", 1).code == 0
    for name, chosen in (("old", base), ("new", model)):
        assert vafscope("run", "--input", SHEET, "--outdir", tmp_path / name, "--model", chosen, "--jobs", 1).code == 0
    old, new = (summary(tmp_path / name)["one_subclone"] for name in ("old", "new"))
    assert old.items() <= new.items()
    assert float(new["transferred_cell_fraction"]) == pytest.approx(0.55, abs=tolerance)
    assert float(new["transferred_emergence_rescaled"]) > 2 * float(new["transferred_emergence"])
    assert Model(model).card.transfer.base_checksum == load_model(base).checksum
    assert json.loads((tmp_path / "new/samples/neutral/result.json").read_text())["prediction"]["model"] == "custom"


@pytest.mark.parametrize(
    ("row", "cause"), [("1,2\t9\t1", "needs a depth"), ("1,x\t9,9\t1", "whole numbers"), ("1\t9\t1", "at least 200")]
)
def test_a_faulty_table_of_simulations_is_refused(tmp_path, row, cause):
    table = write(tmp_path / "t", f"alt_reads\tdepth\tspeed\n{row}\n")
    printed = vafscope("train", "--from", "default", "--table", table, "--output", tmp_path / "m").err
    assert cause in printed

"""The default model against what passes for a subclone, and what it says of purity and of weak data."""

import json

import numpy as np
import pandas as pd
import pytest

import vafscope as api
from benchmarks.common import adjusted, analyse
from benchmarks.look_alikes import LOOK_ALIKES, small_subclone
from benchmarks.robustness import draw_design, draw_sequencing
from tests.support import TEST_DATA, read_tsv, run_rows, run_stages, simulated, summary, vafscope
from vafscope.core.clones import CLONAL
from vafscope.core.mutations import Mutations
from vafscope.run.sample import Settings, infer
from vafscope.simulate.calls import Genome, sequence_tumour
from vafscope.simulate.design import grow_to_design


def table(calls):
    return pd.DataFrame({"alt_reads": calls.alt_reads, "depth": calls.depth})


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("doubled, no losses, purity, no ploidy", "A doubled genome would look the same. Give segments or the ploidy."),
        ("doubled, losses, no purity, no ploidy", "A doubled genome would look the same."),
        ("doubled, losses, purity, ploidy", "stated to be doubled"),
        ("formalin", "formalin or oxidation"),
        ("oxidation", "formalin or oxidation"),
        ("5 to 20% foreign DNA", "another person's DNA"),
    ],
)
def test_a_look_alike_is_named_and_not_called(name, words):
    rng = np.random.default_rng(8)
    results = [LOOK_ALIKES[name](rng) for _ in range(20)]
    assert sum(result.call == "selection" for result in results) <= 1
    assert sum(result.call == "inconclusive" and words in result.reason for result in results) >= 12


def test_the_one_copy_mutations_of_an_unreported_doubling_are_clonal():
    calls = simulated(3, purity=0.6, genome=Genome(np.full(22, 2), np.full(22, 2)), subclones=0)
    clustered = infer(adjusted(calls.mutations, 0.6, ploidy=4), Settings())
    assert clustered.result.karyotype.taken_as_doubled
    assert clustered.result.purity.used == pytest.approx(0.6, abs=0.03)
    assert np.mean(clustered.clone[calls.origin == "clonal"] == CLONAL) > 0.95


def test_only_enough_mutations_move_a_stated_purity():
    many = simulated(1, purity=0.4, subclones=0, clonal_mutations=4000).mutations
    assert analyse(many, 0.52).purity.used == pytest.approx(0.4, abs=0.02)
    # The highest peak of this exome is a subclone's, and a few mutations lie where the purity says.
    alt_reads = np.random.default_rng(1).binomial(100, np.repeat([0.45, 0.1], [4, 50]))
    assert analyse(Mutations.build(alt_reads, np.full(54, 100)), 0.9).purity.used == pytest.approx(0.9, abs=0.08)


def test_a_fixed_purity_is_used_by_every_route(tmp_path):
    calls = table(simulated(1, purity=0.6, subclones=0).mutations)
    calls.to_csv(path := tmp_path / "calls.csv", index=False)
    assert api.analyse(calls, 0.7).result.purity.used == pytest.approx(0.6, abs=0.02)
    assert api.analyse(calls, 0.7, fixed_purity=True).result.purity.used == 0.7
    rows = run_rows(
        tmp_path, [{"sample": "s", "vcf": path, "purity": 0.7}, {"sample": "t", "vcf": path}], "--fixed-purity"
    )[1]
    assert (rows["s"]["purity_used"], rows["t"]["purity_origin"]) == ("0.7", "fitted")
    assert "could be fixed" in rows["t"]["notes"]
    run_stages(tmp_path, path, "--purity=0.7", "--fixed-purity")
    assert json.loads((tmp_path / "result.json").read_text())["purity"]["used"] == 0.7


def test_weak_data_returns_the_prior_and_says_so():
    calls = simulated(2, depth=16, purity=0.8, subclones=0).mutations[::60]
    analysis = api.analyse(table(calls), 0.8, ploidy=2)
    assert 20 <= analysis.summary["n_mutations"] < 50
    assert analysis.call == "inconclusive"
    assert 0.4 < analysis.summary["bayes_factor"] < 2.5


def test_the_fitness_of_an_exomes_subclone_is_marked_as_mostly_prior():
    exome, genome = (
        analyse(
            simulated(
                3, 300, fractions=(0.5,), emergence=(12,), mutation_rate=rate, clonal_mutations=10 * rate
            ).mutations,
            0.8,
        )
        for rate in (2, 100)
    )
    assert exome.prediction.subclones[0].fitness.mostly_prior
    assert not genome.prediction.subclones[0].fitness.mostly_prior


@pytest.mark.parametrize("size", [1, 5, 19])
def test_a_sample_too_small_to_assess_has_clones_and_no_estimates(size):
    analysis = api.analyse(table(simulated(2, subclones=0).mutations[:size]), 0.8)
    assert analysis.call == "not_assessable"
    assert analysis.summary["p_selection"] is analysis.summary["mutation_rate"] is None
    assert analysis.mutations.p_clonal.between(0, 1).all()


def test_every_stated_subclone_holds_mutations():
    rng, stated = np.random.default_rng(9), 0
    for _ in range(60):
        sequencing = draw_sequencing(rng)
        calls = sequence_tumour(rng, grow_to_design(rng, draw_design(rng, 2))[0], sequencing).mutations
        result = analyse(calls[:: rng.choice([1, 20])], sequencing.purity)
        for rank in range(len(result.prediction.subclones) if result.prediction else 0):
            stated += 1
            (clone,) = (clone for clone in result.clones if clone.name == f"subclone{rank + 1}")
            assert clone.expected_mutations >= 1
    assert stated > 50


def test_a_small_subclone_is_found_in_deep_data():
    rng = np.random.default_rng(10)
    assert sum(small_subclone(rng) for _ in range(10)) >= 6


def test_three_subclones_reach_every_output(tmp_path):
    clones = [
        f"--{name}={value}"
        for name, values in (("fraction", (0.7, 0.45, 0.2)), ("emergence", (8, 15, 22)))
        for value in values
    ]
    options = ("--depth=400", "--mutation-rate=60", "--clonal-mutations=2000", "--output", tmp_path / "in")
    assert vafscope("simulate", *clones, *options).code == 0
    assert read_tsv(tmp_path / "in/truth.tsv")[0]["n_subclones"] == "3"
    assert vafscope("run", "--input", tmp_path / "in/samplesheet.tsv", "--outdir", tmp_path, "--figures=svg").code == 0
    row, folder = summary(tmp_path)["tumour"], tmp_path / "samples/tumour"
    assert [float(row[f"subclone{rank}_vaf"]) for rank in (1, 2, 3)] == pytest.approx([0.35, 0.225, 0.1], abs=0.02)
    assert row["reason"].startswith("Three subclones are under selection")
    mutations = pd.read_csv(folder / "mutations.tsv.gz", sep="\t")
    assert mutations.filter(regex="^p_(tail|subclone|clonal)").sum(axis=1).between(0, 1.001).all()
    assert (mutations.clone == "subclone3").sum() > 200
    assert "resolve subclones in" in (folder / "report.html").read_text()
    assert (folder / "figures/subclone3_fitness.svg").exists()


def test_the_first_releases_default_still_gives_its_own_answers(tmp_path):
    assert vafscope("run", "--input", TEST_DATA / "samplesheet.csv", "--outdir", tmp_path, "--model=lineage").code == 0
    rows = summary(tmp_path)
    assert {name: (row["call"], row["p_selection"]) for name, row in rows.items()} == {
        "neutral": ("neutral", "0.2096"),
        "one_subclone": ("selection", "0.9993"),
        "two_subclones": ("selection", "0.9994"),
        "too_poor": ("not_assessable", "NA"),
    }
    # The purity is the fit's, and the subclones are put on its scale.
    assert [float(row["purity_used"]) for row in rows.values()] == pytest.approx([0.85, 0.8, 0.9, 0.35], abs=0.03)
    assert float(rows["one_subclone"]["subclone1_vaf"]) == pytest.approx(0.2697, abs=0.01)

"""One biopsy's purity, clones and cell fractions, from a single mutation up."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vafscope as api
from benchmarks.robustness import neutral_with_fault
from tests.support import TEST_DATA, read_tsv, vafscope


def calls(fractions, sizes, depth, purity, seed=1, major=1, minor=1, copies=1, least_reads=3, **columns):
    rng = np.random.default_rng(seed)
    truth = np.repeat(fractions, sizes)
    depths = rng.poisson(depth, len(truth))
    reads = rng.binomial(depths, truth * copies * purity / (purity * (major + minor) + 2 * (1 - purity)))
    place = {"chrom": np.arange(len(truth)) % 22 + 1, "pos": np.arange(len(truth)) * 10_007 + 1}
    table = pd.DataFrame(place | {"alt_reads": reads, "depth": depths, "major_cn": major, "minor_cn": minor} | columns)
    return table.assign(truth=truth)[reads >= least_reads].reset_index(drop=True)


def covered(analysis, table):
    return table.truth.between(analysis.mutations.cell_fraction_lo, analysis.mutations.cell_fraction_hi)


def test_a_panels_driver_is_clonal():
    table = {"alt_reads": [157, 118, 99, 31], "depth": [760, 700, 560, 655], "ref": "C", "alt": ["-", "A", "G", "T"]}
    found = api.analyse(table, 0.6).mutations
    assert found.cell_fraction[0] > 0.8 and found.cell_fraction[3] < 0.35


@pytest.mark.parametrize("purity", [None, 0.5])
def test_a_single_mutation_gets_a_purity_and_a_cell_fraction(purity):
    analysis = api.analyse({"alt_reads": [50], "depth": [200]}, purity)
    row, (mutation,) = analysis.summary, analysis.mutations.itertuples()
    assert row["purity_used_lo"] < 0.52 < row["purity_used_hi"] + 0.03
    assert (analysis.call, row["n_clones"], mutation.clone, mutation.cell_fraction_hi) == (
        "not_assessable",
        1,
        "clonal",
        1,
    )


@pytest.mark.parametrize("stated", [None, 0.001])
def test_plasma_keeps_its_tumour_fraction(stated):
    analysis = api.analyse(calls([1.0], 40, 30_000, 0.001), stated)
    assert analysis.result.purity.used == pytest.approx(0.001, rel=0.2)
    assert (analysis.mutations.clone == "clonal").mean() > 0.9


@pytest.mark.parametrize("stated", [None, 0.45, 0.7, 0.9])
def test_the_reads_settle_a_genomes_purity(stated):
    analysis = api.analyse(calls([1, 0.45], [1500, 700], 100, 0.7), stated)
    purity = analysis.result.purity
    assert purity.lo < 0.7 < purity.hi < purity.lo + 0.06
    assert analysis.clones.cell_fraction.tolist() == pytest.approx([1, 0.45], abs=0.02)
    assert analysis.summary["subclonal_share"] == pytest.approx(700 / 2200, abs=0.03)


def test_a_fixed_purity_stays():
    purity = api.analyse(calls([1.0], 500, 100, 0.7), 0.6, fixed_purity=True).result.purity
    assert (purity.lo, purity.used, purity.hi) == (0.6, 0.6, 0.6)


def test_high_copy_numbers_and_indels_are_used():
    parts = [calls([1.0], 150, 200, 0.6, copies, 5, 2, copies, ref="CA", alt="C") for copies in (1, 5)]
    analysis = api.analyse(pd.concat(parts).assign(pos=lambda table: np.arange(len(table)) + 1))
    found = analysis.mutations
    assert (analysis.summary["n_mutations"], analysis.result.purity.used) == (0, pytest.approx(0.6, abs=0.03))
    assert (found.multiplicity == np.repeat([1, 5], list(map(len, parts)))).mean() > 0.9
    chances = [list(map(float, str(cell).split(";"))) for cell in found.p_multiplicity]
    assert list(map(sum, chances)) == pytest.approx([1] * len(found), abs=1e-3)


def test_assumed_copy_number_widens_a_mutations_interval():
    table = calls([1, 0.6], [5, 1], 2000, 0.9)
    given, assumed = (api.analyse(each, 0.9).mutations.iloc[-1] for each in (table, table.iloc[:, :4]))
    assert assumed.p_clonal > given.p_clonal + 0.05
    assert assumed.cell_fraction_hi - assumed.cell_fraction_lo > given.cell_fraction_hi - given.cell_fraction_lo


def test_intervals_cover_in_panels_with_rough_purities():
    rng, inside, purities = np.random.default_rng(2), [], []
    for seed in range(60):
        purity = rng.uniform(0.25, 0.85)
        table = calls([1, rng.uniform(0.15, 0.7)], [rng.integers(2, 8), rng.integers(1, 4)], 500, purity, seed)
        analysis = api.analyse(table, min(purity * rng.lognormal(0, 0.12), 1))
        inside += covered(analysis, table)[table.truth < 1].tolist()
        purities.append(analysis.result.purity.lo <= purity <= analysis.result.purity.hi)
    assert np.mean(inside) >= 0.84 and np.mean(purities) >= 0.75


def test_a_neutral_tail_makes_no_clone():
    tail = 0.01 / np.random.default_rng(3).uniform(0.02, 1, 12_000)
    table = calls([1, *tail], [2000, *[1] * len(tail)], 100, 0.9)
    analysis = api.analyse(table, 0.9)
    assert analysis.summary["n_clones"] == 1
    assert covered(analysis, table)[table.truth < 1].mean() > 0.8


def test_an_unreported_gain_does_not_cost_the_verdict():
    rng = np.random.default_rng(5)
    results = [neutral_with_fault(rng, "unreported gains") for _ in range(12)]
    assert sum("suspected copy number change" in result.unused for result in results) >= 8
    assert not {"not_assessable", "selection"} & {result.call for result in results}


def test_a_trunk_under_the_floor_keeps_its_purity():
    assert api.analyse(calls([1.0], 600, 25, 0.3).iloc[:, :4], 0.3).result.purity.used == pytest.approx(0.3, abs=0.03)


def test_a_peak_of_one_class_of_change_is_an_artefact():
    table = calls([1, 0.2], [600, 900], 150, 0.8)
    others = np.random.default_rng(4).choice(list("AGT"), len(table))
    damaged, true = (table.assign(ref="C", alt=alt) for alt in (np.where(table.truth < 1, "T", others), others))
    assert api.analyse(damaged, 0.8).clones.origin.tolist() == ["trunk", "artefact"]
    assert api.analyse(true, 0.8).clones.origin[1] in ("open", "selection")


def test_the_summarys_subclones_are_among_the_clones(demo):
    for row in read_tsv(demo / "summary.tsv"):
        clones = {clone["clone"]: clone for clone in read_tsv(demo / "samples" / row["sample"] / "clones.tsv")}
        named = {each["clone"] for each in read_tsv(demo / "samples" / row["sample"] / "mutations.tsv.gz")}
        assert named <= {*clones, "tail"}
        for rank in range(1, int(row["n_subclones"]) + 1):
            clone = clones[f"subclone{rank}"]
            assert float(clone["cell_fraction"]) == pytest.approx(2 * float(row[f"subclone{rank}_vaf"]), abs=0.04)
            assert (clone["origin"] == "selection") == (row["call"] == "selection")


def test_each_mutation_keeps_its_segment():
    segments = {"chrom": [1, 1, 2], "start": [1, 501, 1], "end": [500, 900, 700], "major_cn": [1, 2, 1], "minor_cn": 1}
    table = {"chrom": [1, 1, 2, 2], "pos": [500, 501, 20, 701], "alt_reads": 30, "depth": 100}
    found = api.analyse(table, 0.7, segments).mutations
    assert found[["segment_start", "segment_end"]].fillna(0).to_numpy().tolist() == [
        [1, 500],
        [501, 900],
        [1, 700],
        [0, 0],
    ]
    assert found.cell_fraction.notna().all()


def test_the_stage_writes_the_clones_that_run_does(demo, tmp_path):
    adjusted, features, prediction, clones = (tmp_path / name for name in ("a.tsv", "f.json", "p.json", "clones.tsv"))
    vafscope("purity-adjust", TEST_DATA / "one_subclone.vcf.gz", "--purity=0.8", "--output", adjusted)
    vafscope("featurize", adjusted, "--output", features)
    vafscope("predict", features, "--output", prediction)
    assert vafscope("cluster", adjusted, prediction, "--output", tmp_path / "m.tsv", "--clones", clones).code == 0
    assert clones.read_text() == (demo / "samples/one_subclone/clones.tsv").read_text()


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.floats(0, 1), st.integers(1, 1_000_000), st.integers(1, 40), st.floats(0, 0.5)), min_size=1),
    st.none() | st.floats(1e-4, 1),
    st.booleans(),
)
def test_any_counts_get_ordered_intervals_and_probabilities(rows, purity, with_copies):
    vaf, depth, total, minor = np.array(rows).T
    table = {"alt_reads": np.ceil(vaf * depth).clip(min=1).astype(int), "depth": depth.astype(int)}
    if with_copies:
        table |= {"minor_cn": (minor * total).astype(int), "major_cn": total.astype(int) - (minor * total).astype(int)}
    analysis = api.analyse(table, purity)
    found, fitted = analysis.mutations, analysis.result.purity
    assert 0 < fitted.lo <= fitted.used <= fitted.hi <= 1
    assert (
        found.cell_fraction.between(found.cell_fraction_lo, found.cell_fraction_hi) & (found.cell_fraction_hi <= 1)
    ).all()
    assert found.filter(regex="^p_(tail|subclone|clonal)").sum(axis=1).between(0, 1.001).all()

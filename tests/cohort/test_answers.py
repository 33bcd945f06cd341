"""A cohort's shares, comparisons and genes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import vafscope as api
from tests.support import TEST_DATA, read_tsv, run_rows, shared, vafscope, write
from vafscope.cohort.genes import GeneHits, gene_rows
from vafscope.cohort.shares import GroupEvidence, share_difference, share_interval, share_posterior
from vafscope.core.mutations import texts

SELECTED, NEUTRAL, POOR = (TEST_DATA / f"{name}.vcf.gz" for name in ("one_subclone", "neutral", "too_poor"))


def groups(folder):
    return {row["group"]: row for row in read_tsv(folder / "out/cohort.tsv")}


def posterior_of(factors, power=0.45 / 1.21):
    """At this power a sample's factor counts as it is."""
    return share_posterior(GroupEvidence.of(factors, [power] * len(factors)))


def test_poor_samples_do_not_lean_to_neutral_for_being_poor():
    found = share_interval(posterior_of([np.exp(-0.45)] * 400, power=0))
    assert [found.value, found.lo, found.hi] == pytest.approx([0.5, 0.055, 0.945], abs=0.01)


def test_weak_samples_that_lean_further_than_selection_could_make_them_give_no_narrow_share():
    factors = np.exp(np.random.default_rng(1).normal(0.6, 0.9, 400))
    assert GroupEvidence.of(factors, [0.05] * 400).excess > 0.3
    assert share_interval(posterior_of(factors, 0.05)).lo < 0.3


@given(st.integers(5, 60), st.integers(5, 60), st.integers(0, 500))
def test_sure_samples_give_a_beta_posterior_and_weak_ones_change_nothing(selected, neutral, weak):
    found = share_interval(posterior_of([1e4] * selected + [1e-4] * neutral + [1] * weak))
    assert [found.value, found.lo, found.hi] == pytest.approx(
        stats.beta.ppf([0.5, 0.055, 0.945], selected + 1, neutral + 1), abs=0.01
    )


def test_the_difference_is_that_of_independent_draws():
    rng, counts = np.random.default_rng(1), ((30, 10), (10, 20))
    found = share_difference(*(posterior_of([1e4] * a + [1e-4] * b) for a, b in counts))
    first, second = (rng.beta(a + 1, b + 1, 100_000) for a, b in counts)
    assert [found.value, found.lo, found.hi] == pytest.approx(
        np.quantile(first - second, [0.5, 0.055, 0.945]), abs=0.01
    )


def test_groups_are_compared_and_each_patient_counts_once(tmp_path):
    kinds = [("high", SELECTED)] * 8 + [("low", NEUTRAL)] * 8 + [("weak", POOR)] * 2
    rows = [{"sample": f"s{at}", "vcf": vcf, "Arm": arm, "patient": f"p{at}"} for at, (arm, vcf) in enumerate(kinds)]
    rows += [rows[0] | {"sample": "again"}]
    done, summary = run_rows(tmp_path, rows, "--group-by", "arm")
    found = groups(tmp_path)
    assert (done.code, list(found), summary["s0"]["group"]) == (0, ["all", "high", "low", "weak"], "high")
    assert [found["high"][column] for column in ("samples", "patients", "selection")] == ["9", "8", "9"]
    assert float(found["low"]["share_selected_hi"]) < 0.5 < float(found["high"]["share_selected_lo"])
    assert found["weak"]["share_selected"] == "NA" and float(found["weak"]["share_selected_lo"]) < 0.15
    assert "hardly move the prior" in found["weak"]["note"]
    compared = {row["measure"]: row for row in read_tsv(tmp_path / "out/comparisons.tsv")}
    assert [compared["share_selected"][column] for column in ("group", "other_group", "differs")] == [
        "high",
        "low",
        "yes",
    ]
    assert "mutation_rate_ratio" in compared


def test_an_unknown_column_to_group_by_is_refused_before_any_work(tmp_path):
    done, summary = run_rows(tmp_path, [{"sample": "s", "vcf": NEUTRAL, "arm": "a"}], "--group-by", "arms")
    assert "no column 'arms'" in done.err and summary is None
    assert vafscope("check-sheet", "--input", tmp_path / "sheet.csv", "--group-by", "arms").code == 1


def test_calls_that_cannot_carry_a_verdict_and_the_papers_model_give_no_share(tmp_path):
    rows = [{"sample": f"s{at}", "vcf": SELECTED} for at in range(6)]
    run_rows(tmp_path, rows, "--model=tume")
    assert "only the default model" in groups(tmp_path)["all"]["note"]
    assert "as it also does in weak data" in (tmp_path / "out/report.html").read_text()

    table = api.analyse(SELECTED, 0.8).mutations
    lines = (
        f"{r.chrom}\t{r.pos}\t.\t{r.ref}\t{r.alt}\t.\tPASS\t.\tAD\t{r.depth - r.alt_reads},{r.alt_reads}\n"
        for r in table.itertuples()
    )
    header = "##fileformat=VCFv4.2\n##source=Mutect2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tT\n"
    alone = write(tmp_path / "alone.vcf", header + "".join(lines))
    summary = run_rows(tmp_path, [row | {"vcf": alone} for row in rows])[1]
    assert (summary["s0"]["call"], groups(tmp_path)["all"]["share_selected"]) == ("inconclusive", "NA")
    page = (tmp_path / "out/samples/s0/report.html").read_text()
    assert "survives" not in page and "No purity would change the verdict" in page
    assert "<td>(1)" in (tmp_path / "out/report.html").read_text()


def test_genes_are_held_against_each_tumours_other_mutations():
    hits = [GeneHits(texts(["EARLY", "ANY", "ANY"]), np.array([True, True, False]), np.full(3, 0.5)) for _ in range(12)]
    rows = {row.gene: row for row in gene_rows(hits, {"EARLY"})}
    assert rows["EARLY"][1:7] == (True, 12, 12, 0, 1, 0.5)
    assert rows["ANY"][1:8] == (False, 12, 12, 12, 0.5, 0.5, 1)
    assert rows["EARLY"].q_value == pytest.approx(2 * 2 * stats.norm.sf(5.5 / 3**0.5))
    assert gene_rows([], ()) == []


def test_python_analyses_a_cohort_as_the_command_does(tmp_path):
    rows = [
        {"sample": name, "vcf": vcf, "group": "007"}
        for name, vcf in (("a", SELECTED), ("b", NEUTRAL), ("c", "gone.vcf"))
    ]
    run_rows(tmp_path, rows)
    cohort = api.analyse_cohort(pd.DataFrame(rows))
    assert cohort.summary.call.tolist() == ["selection", "neutral", "failed"] and len(cohort.messages) == 1
    assert cohort.groups.group.tolist() == ["all", "007"]
    assert cohort.groups.share_selected_lo.tolist() == [
        float(row["share_selected_lo"]) for row in groups(tmp_path).values()
    ]
    assert "<svg" in cohort.plot("mutation_rate")._repr_svg_()


def test_vhl_is_mostly_clonal_in_kidney_cancers():
    folder = shared("cohorts/tcga")
    sheet = pd.read_csv(folder / "sheet.csv").query("group == 'KIRC'")[:60].assign(vcf=folder / "KIRC.maf.gz")
    cohort = api.analyse_cohort(sheet, purity_table=folder / "absolute_purity.tsv", genes=["vhl"])
    (vhl,) = cohort.genes.query("listed == 'yes'").itertuples()
    assert vhl.gene == "VHL" and vhl.clonal > 3 * vhl.subclonal
    assert len(cohort.mutations.query("gene == 'VHL'").dropna(subset="clone")) == vhl.clonal + vhl.subclonal

"""Structural calls, from each caller's file to their clones."""

from collections import Counter

import numpy as np
import pytest

from benchmarks.structural import median_rows, small_variants
from tests.support import read_tsv, run_rows, run_stages, shared, vcf_text, write
from vafscope import InputError, analyse, analyse_patient
from vafscope.core.samples import SampleNames
from vafscope.genome.builds import GenomeExtent
from vafscope.read.caller_verdicts import ReadOptions
from vafscope.read.structural import read_structural
from vafscope.store.results import read_result

NO_COUNTS = ("lumpy_paired.vcf.gz",)


def delly(path, junctions):
    """Each junction is its type, position, variant reads and reference reads."""
    records = (
        f"1 {pos} J{pos} N <{kind}> . PASS SVTYPE={kind};END={pos + 50_000};SOMATIC;SVMETHOD=EMBL.DELLYv1.1 RR:RV 90:0 {reference}:{variant}"
        for kind, pos, variant, reference in junctions
    )
    return write(path, vcf_text(*records))


def test_each_callers_somatic_junctions_are_those_expected():
    for row in read_tsv(shared("formats/expected_structural.tsv")):
        path = shared(f"formats/structural/{row['file']}")
        found = read_structural(path, SampleNames(row["tumour_column"]), ReadOptions(), GenomeExtent({}))
        uses = Counter(call.use for call in found.calls if call.use != "not somatic")
        assert uses.total() == int(row["n_events_mates_joined"]), row["file"]
        assert bool(uses["used"]) == (row["file"] not in NO_COUNTS), row["file"]


def test_svtypers_deletions_and_inversions_give_the_proportion():
    shared("filter")
    for proportion, _, median, on_one_haplotype in list(median_rows())[1:]:
        assert (median, on_one_haplotype) == pytest.approx((proportion, proportion), rel=0.2)


def test_purity_copy_number_and_the_kind_of_junction_set_the_fraction(tmp_path):
    # At a purity of 0.5, a junction in 60% of cells is on 0.3 of 2 copies, or of 3 where the tumour has 4.
    junctions = [("DEL", 10**6, 150, 850), ("DUP", 2 * 10**6, 150, 1000), ("INV", 6 * 10**6, 100, 900)]
    segments = write(tmp_path / "cn.csv", "chrom,start,end,major,minor\n1,1,5000000,1,1\n1,5000001,9000000,2,2\n")
    mutations = small_variants([]).assign(chrom="1", pos=lambda table: table.index + 1, depth=400)
    calls = analyse(mutations, 0.5, segments, structural=delly(tmp_path / "sv.vcf", junctions), fixed_purity=True)
    assert calls.structural.cell_fraction.tolist() == pytest.approx([0.6] * 3, abs=0.01)
    assert calls.structural.total_cn.tolist() == [2, 2, 4]


def test_junctions_join_their_clones_and_leave_the_verdict_alone(tmp_path):
    mutations, rng = small_variants([0.6, 0.25]), np.random.default_rng(1)
    truth = np.repeat([1, 0.6, 0.25], 100)
    reads = rng.binomial(150, truth / 2)
    calls = delly(tmp_path / "sv.vcf", [("DEL", 10**5 * n, count, 150 - count) for n, count in enumerate(reads, 1)])
    with_calls, without = analyse(mutations, 1, structural=calls, ploidy=2), analyse(mutations, 1, ploidy=2)
    assert with_calls.summary == without.summary
    placed = with_calls.structural
    assert np.mean(placed.clone == np.repeat(["clonal", "subclone1", "subclone2"], 100)) > 0.85
    assert np.mean((placed.cell_fraction_lo <= truth) & (truth <= placed.cell_fraction_hi)) > 0.85
    assert placed.filter(regex="^p_(tail|subclone|clonal)").sum(axis=1).between(0, 1.002).all()


def test_more_calls_than_one_line_holds_pass_through_the_stages(tmp_path):
    small_variants([]).to_csv(tmp_path / "small.csv", index=False)
    calls = delly(tmp_path / "sv.vcf", [("DEL", 1000 * n, 40, 60) for n in range(1, 20_001)])
    outcomes = run_stages(tmp_path, tmp_path / "small.csv", "--purity", 1, "--sv-vcf", calls, keep_going=False)
    assert [outcome.code for outcome in outcomes] == [0] * 4
    stored = read_result(tmp_path / "result.json", "cluster").structural
    assert Counter(call.clone for call in stored.calls) == {"clonal": 20_000}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("not a VCF\n", "sv.vcf"), (vcf_text("1 5 . A C . PASS . AD 9,0 5,5"), "holds no structural variants")],
)
def test_a_bad_file_of_structural_calls_is_told_and_costs_no_verdict(tmp_path, text, cause):
    small_variants([]).to_csv(tmp_path / "small.csv", index=False)
    calls = write(tmp_path / "sv.vcf", text)
    done, rows = run_rows(tmp_path, [{"sample": "a", "vcf": "small.csv", "purity": 1, "sv_vcf": calls}])
    assert "could not be placed" in done.err
    assert cause in done.err
    assert rows["a"]["call"] != "failed"
    assert not (tmp_path / "out/samples/a/structural.tsv").exists()
    with pytest.raises(InputError, match=cause):
        analyse(tmp_path / "small.csv", 1, structural=calls)


def test_junctions_are_placed_on_the_patients_tree(tmp_path):
    rng, rows = np.random.default_rng(2), []
    # The trunk, a clone that grows, and one that only the second biopsy has.
    for name, fractions, shift in (("a", [1, 0.3, 0], 0), ("b", [1, 0.8, 0.4], 20)):
        alt_reads = rng.binomial(200, np.repeat(fractions, 200) / 2)
        table = "".join(f"1,{pos},A,C,{count},200\n" for pos, count in enumerate(alt_reads, 1))
        write(tmp_path / f"{name}.csv", "chrom,pos,ref,alt,alt_reads,depth\n" + table)
        counts = [round(100 * fraction) for fraction in fractions if fraction]
        delly(tmp_path / f"{name}.vcf", [("DEL", 10**6 * n + shift, c, 200 - c) for n, c in enumerate(counts, 1)])
        rows.append({"sample": name, "vcf": f"{name}.csv", "purity": 1, "sv_vcf": f"{name}.vcf", "patient": "P"})
    run_rows(tmp_path, rows)
    junctions = read_tsv(tmp_path / "out/patients/P/structural.tsv")
    assert [(row["clone"], row["a_cell_fraction"] != "NA") for row in junctions] == [
        ("1", True),
        ("2", True),
        ("3", False),
    ]
    assert (tmp_path / "out/patients/P/report.html").read_text().count("1 structural") == 3
    biopsies = [analyse(tmp_path / r["vcf"], 1, sample=r["sample"], structural=tmp_path / r["sv_vcf"]) for r in rows]
    assert analyse_patient(biopsies).structural.clone.astype(str).tolist() == ["1", "2", "3"]

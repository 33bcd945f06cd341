"""purity-adjust, featurize, predict and cluster, alone and in a row."""

import gzip
import json
import subprocess
import sys

import numpy as np
import pysam
import pytest

from tests.support import ROOT, TEST_DATA, read_tsv, summary, vafscope, vcf_text, write


def test_the_test_tumours_get_their_true_calls(demo):
    rows, truth = summary(demo), {row["sample"]: row for row in read_tsv(TEST_DATA / "truth.tsv")}
    assert [row["call"] for row in rows.values()] == ["neutral", "selection", "selection", "inconclusive"]
    for name in ("neutral", "one_subclone", "two_subclones"):
        assert rows[name]["n_subclones"] == truth[name]["n_subclones"]
        assert float(rows[name]["mutation_rate"]) == pytest.approx(float(truth[name]["mutation_rate"]), rel=0.25)
        assert float(rows[name]["purity_used"]) == pytest.approx(float(truth[name]["purity"]), abs=0.015)
    found = [rows["one_subclone"]["subclone1_vaf"], *(rows["two_subclones"][f"subclone{n}_vaf"] for n in (1, 2))]
    assert list(map(float, found)) == pytest.approx([0.275, 0.34, 0.17], abs=0.015)
    assert 0.5 < float(rows["too_poor"]["bayes_factor"]) < 2


def test_mutations_are_assigned_to_their_true_clones(demo, tmp_path):
    plain = write(tmp_path / "plain.vcf", gzip.decompress((TEST_DATA / "two_subclones.vcf.gz").read_bytes()))
    truth = [dict(record.info) for record in pysam.VariantFile(plain) if "PASS" in record.filter]
    rows = read_tsv(demo / "samples/two_subclones/mutations.tsv.gz")
    chances = np.array([[float(row[f"p_{c}"]) for c in ("tail", "subclone1", "subclone2", "clonal")] for row in rows])
    # Any other peak has the rest.
    assert np.median(chances.sum(axis=1)) == pytest.approx(1, abs=0.01) and chances.sum(axis=1).max() < 1.001
    # Mutations early on a subclone's path lie between the peaks, and have no right cluster.
    peaks = {"subclone1": 0.68, "subclone2": 0.34}
    clear = np.array(
        [abs(peaks.get(facts["TRUE_CLONE"], facts["TRUE_CF"]) - facts["TRUE_CF"]) < 0.03 for facts in truth]
    )
    right = np.array([row["clone"] == facts["TRUE_CLONE"] for row, facts in zip(rows, truth, strict=True)])[clear]
    assert right.mean() > 0.85
    assert chances[clear].max(axis=1).mean() == pytest.approx(right.mean(), abs=0.05)
    errors = [float(row["cell_fraction"]) - facts["TRUE_CF"] for row, facts in zip(rows, truth, strict=True)]
    assert np.mean(np.abs(errors)) < 0.03


def test_the_bin_scripts_alone_give_what_run_gives(demo, tmp_path):
    def script(name, *arguments):
        subprocess.run([sys.executable, ROOT / "bin" / name, *map(str, arguments)], check=True, cwd=tmp_path)

    script("purity-adjust", TEST_DATA / "one_subclone.vcf.gz", "--purity", "80%", "--output", "1.dat")
    script("featurize", "1.dat", "--output", "2.dat")
    script("predict", "2.dat", "--output", "3.dat")
    script("cluster", "1.dat", "3.dat", "--output", "4.dat", "--result", "5.dat")
    script("report", "5.dat", "--mutations", "4.dat", "--outdir", "out")
    for name in ("result.json", "mutations.tsv.gz", "report.html"):
        ours, theirs = (folder / "samples/one_subclone" / name for folder in (tmp_path / "out", demo))
        assert ours.read_bytes() == theirs.read_bytes()


def test_predicting_imports_no_heavy_library(tmp_path):
    code = (
        "import sys; from vafscope.cli import main; main(None, sys.argv[1:]); "
        "assert not {'torch', 'numba', 'scipy', 'sklearn', 'pandas'} & set(sys.modules)"
    )
    arguments = ["run", "--input", TEST_DATA / "samplesheet.csv", "--outdir", tmp_path, "--jobs", "1"]
    subprocess.run([sys.executable, "-c", code, *arguments], check=True)


def test_every_record_is_accounted_for(tmp_path):
    counts = "GT:AD 0/0:30,0 0/1:20,10"
    vcf = vcf_text(
        f"1 100 . A C . PASS . {counts}",
        f"1 100 . A C . PASS . {counts}",
        f"1 200 . A C . weak . {counts}",
        "1 300 . A C,G . PASS . GT:AD 0/0:30,0,0 0/1:20,5,5",
        f"1 400 . A <DEL> . PASS . {counts}",
        f"1 500 . AT A . PASS . {counts}",
        "1 600 . A C . PASS . GT:AD 0/0:30,0 0/1:.",
        "1 700 . A C . PASS . GT:AD 0/0:30,0 0/1:0,0",
        "1 800 . A C . PASS . GT:AD 0/0:30,0 0/1:30,0",
        "1 900 . A C . PASS . GT:AD 0/1:15,15 0/1:15,15",
        f"2 100 . A C . PASS . {counts}",
        f"3 100 . A C . PASS . {counts}",
        f"X 100 . A C . PASS . {counts}",
    )
    segments = write(tmp_path / "cn", "chrom,start,end,major_cn,minor_cn\nchr1,1,1000,1,1\nchr2,1,1000,5,1\n")
    arguments = (write(tmp_path / "v", vcf), "--purity", 0.7, "--segments", segments, "--output", tmp_path / "out")
    assert vafscope("purity-adjust", *arguments).code == 0
    record = json.loads((tmp_path / "out").read_text().splitlines()[0].removeprefix("##vafscope="))
    dropped = ["failed the caller's filter", "no read counts", "not a small variant", "several alternative alleles"]
    assert record["source"]["dropped"] == dict.fromkeys([*dropped, "zero depth"], 1)
    unused = ["no variant reads", "duplicate", "present in the normal", "not on an autosome", "not an SNV"]
    assert record["unused"] == dict.fromkeys([*unused, "unknown copy number", "other copy number"], 1)
    used = [row for row in read_tsv(tmp_path / "out") if row["use"] == "used"]
    assert [float(row["corrected_vaf"]) for row in used] == pytest.approx([1 / 3 / 0.7], abs=1e-4)


def test_a_stage_refuses_the_wrong_file_and_never_overwrites_its_input(tmp_path, demo):
    vcf = write(tmp_path / "a.vcf.gz", (TEST_DATA / "neutral.vcf.gz").read_bytes())
    (tmp_path / "link").symlink_to(vcf)
    assert "also an input" in vafscope("purity-adjust", vcf, "--output", tmp_path / "link").err
    assert vcf.read_bytes() == (TEST_DATA / "neutral.vcf.gz").read_bytes()
    assert "not the output of `vafscope purity-adjust`" in vafscope("featurize", vcf, "--output", tmp_path / "f").err
    finished = demo / "samples/neutral/result.json"
    assert "that of `featurize` is needed" in vafscope("predict", finished, "--output", tmp_path / "p").err


def test_arrays_between_the_stages_give_the_results_that_tables_do(tmp_path, demo):
    adjusted, features, prediction = (tmp_path / name for name in ("adjusted.npz", "features.json", "prediction.json"))
    vafscope("purity-adjust", TEST_DATA / "one_subclone.vcf.gz", "--purity", 0.8, "--output", adjusted)
    vafscope("featurize", adjusted, "--model", "default", "--output", features)
    vafscope("predict", features, "--output", prediction)
    vafscope("cluster", adjusted, prediction, "--output", tmp_path / "mutations.tsv.gz")
    assert (tmp_path / "mutations.tsv.gz").read_bytes() == (demo / "samples/one_subclone/mutations.tsv.gz").read_bytes()
    assert "featurize" in vafscope("predict", features, "--model", "tume", "--output", prediction).err
    adjusted.write_bytes(adjusted.read_bytes()[:-100])
    assert "damaged" in vafscope("featurize", adjusted, "--output", features).err

"""The shipped model on other groups' tumours, which it was never trained on."""

import numpy as np
import pytest

from tests.support import read_tsv, shared, summary, vafscope, write_sheet
from vafscope import analyse


def run_set(name, folder):
    truth = read_tsv(shared(f"evolution/{name}/truth.tsv"))
    rows = [
        {"sample": t["sample"], "vcf": shared(f"evolution/{name}/{t['file']}"), "purity": t["purity"], "ploidy": 2}
        for t in truth
    ]
    assert vafscope("run", "--input", write_sheet(folder / "s.csv", rows), "--outdir", folder, "--jobs", 1).code == 0
    return truth, summary(folder)


def test_real_tumours(tmp_path):
    _, rows = run_set("real", tmp_path)
    for name, vafs in (("AML31_primary_wgs", [0.354, 0.130]), ("PD4120a_600", [0.29, 0.16])):
        assert rows[name]["call"] == "selection"
        assert [float(rows[name][f"subclone{rank}_vaf"]) for rank in (1, 2)] == pytest.approx(vafs, abs=0.03)
    for name in ("LU4", "pcawg_3b7810f7", "cnaqc_example", *(name for name in rows if name.startswith("Set6"))):
        assert rows[name]["call"] in ("neutral", "inconclusive")


@pytest.mark.parametrize(("name", "accuracy"), [("caravagna150", 0.82), ("temulator200", 0.67)])
def test_simulated_tumours(tmp_path, name, accuracy):
    truth, rows = run_set(name, tmp_path)
    assert np.mean([rows[t["sample"]]["n_subclones"] == t["n_subclones"] for t in truth]) >= accuracy
    assert np.mean([rows[t["sample"]]["call"] == "selection" for t in truth if t["n_subclones"] == "0"]) <= 0.05
    called_neutral = {
        kind: [rows[t["sample"]]["call"] == "neutral" for t in truth if (t["n_subclones"] == "0") == kind]
        for kind in (True, False)
    }
    assert np.mean(called_neutral[True]) >= 0.5
    assert np.mean(called_neutral[False]) <= 0.15


def test_real_clonal_peaks_are_not_called_selection(tmp_path):
    truth, rows = run_set("real_noise", tmp_path)
    neutral, selected = ([rows[t["sample"]] for t in truth if t["n_subclones"] == count] for count in "01")
    assert not [row for row in neutral if row["call"] == "selection"]
    assert sum(row["n_subclones"] != "0" for row in neutral) <= 3
    assert np.mean([row["call"] == "selection" for row in selected]) >= 0.6


def test_a_cell_line_with_right_segments_keeps_its_chromosomes_and_is_assessed():
    folder = shared("cohorts/colo829")
    analysis = analyse(next(folder.glob("*.vcf.gz")), 0.99, next(folder.glob("*.cnv.somatic.tsv")))
    used = analysis.mutations.query("use == 'used'")
    assert {"chr3", "chr7", "chr10", "chr16"} <= set(used.chrom)
    assert analysis.call in ("neutral", "inconclusive")


def test_a_hypermutated_subclone_is_not_taken_for_the_clonal_peak_in_a_call():
    analysis = analyse(shared("cohorts/leukaemia/SJETV010_R2.tsv.gz"))
    assert analysis.call == "inconclusive" or analysis.result.purity.used == pytest.approx(0.945, abs=0.05)

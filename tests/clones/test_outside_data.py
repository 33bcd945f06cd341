"""Real and other groups' tumours. Each limit leaves a margin beside the figure in docs/benchmarks.md."""

import numpy as np
import pandas as pd
import pytest

import vafscope as api
from benchmarks.clones import colorectal_patients, cut_call_coverage, scores
from tests.support import shared


@pytest.mark.parametrize(
    ("name", "error", "found"), [("trunks", 0.005, None), ("gains", 0.04, 0.75), ("cinner", 0.02, None)]
)
def test_cell_fractions_beat_pyclone_vi(tmp_path, name, error, found):
    shared(f"biopsies/{name}")
    table = scores(name, tmp_path)
    ours = table.loc["vafscope"]
    assert ours.fraction_error <= error < table.fraction_error["pyclone_vi"]
    assert ours.covered >= 0.84
    assert found is None or ours.found >= found


def test_each_colorectal_regions_purity_agrees_with_the_trunk(tmp_path):
    shared("cohorts/colorectal")
    patients = {patient.patient: (patient, off) for patient, off in colorectal_patients(tmp_path)}
    assert max(off.max() for _, off in patients.values()) < 0.15
    purities = {biopsy.sample: biopsy.purity for biopsy in patients["V402"][0].biopsies}
    assert purities["V402_P_3"] == pytest.approx(0.63, abs=0.08)
    assert len(patients["V402"][0].claimed) <= 8


def test_a_lumpy_tail_is_kept_as_drift():
    folder = shared("patients/chess")
    rows = pd.read_csv(folder / "sheet.csv").query("patient == 'CH16'").itertuples()
    clones = api.analyse_patient([api.analyse(folder / row.vcf, row.purity, sample=row.sample) for row in rows]).clones
    assert (clones.origin != "drift").sum() <= 9 < (clones.origin == "drift").sum()


def test_calls_made_apart_hold_the_fractions_of_joint_calls():
    shared("evolution/real")
    assert np.mean([*cut_call_coverage("AML31"), *cut_call_coverage("CRUK0001")]) >= 0.6

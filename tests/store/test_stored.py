"""What users stored with each release still opens whole, with its own figures. Never remake these files."""

import json

import pandas as pd
import pytest

from tests.support import ROOT, TEST_DATA, leaves, read_tsv, summary, vafscope
from vafscope.store.mutation_table import read_clustered
from vafscope.store.patient_files import read_patient
from vafscope.store.results import read_result
from vafscope.training_sets.sets import read_set

STORED = ROOT / "tests/stored"


def each(pattern):
    paths = sorted(STORED.rglob(pattern))
    assert paths
    return pytest.mark.parametrize("stored", paths, ids=lambda path: str(path.relative_to(STORED)))


def is_whole(record, path):
    return leaves(json.loads(path.read_text())).items() <= leaves(record.model_dump(mode="json")).items()


@each("result.json")
def test_results(stored, tmp_path):
    result, written = read_result(stored, "cluster"), json.loads(stored.read_text())
    assert is_whole(result, stored)
    assert vafscope("report", stored, "--outdir", tmp_path).code == 0
    row = summary(tmp_path)[result.sample]
    assert (row["call"], float(row["purity_used"])) == (written["call"], pytest.approx(written["purity"]["used"], 1e-3))
    clones = read_tsv(tmp_path / "samples" / result.sample / "clones.tsv")
    fractions = [1, *(2 * subclone["vaf"]["value"] for subclone in written["prediction"]["subclones"])]
    assert [float(clone["cell_fraction"]) for clone in clones] == pytest.approx(fractions, abs=1e-3)


@each("result.json")
def test_their_mutations(stored):
    path = stored.with_name("mutations.tsv.gz")
    clustered, table = read_clustered(path, read_result(stored, "cluster")), pd.read_csv(path, sep="\t")
    own = clustered.assignment.take(clustered.group)
    assert own.cell_fraction == pytest.approx(table.cell_fraction.to_numpy(), nan_ok=True)
    assert own.p_clone == pytest.approx(table.filter(regex="^p_").max(axis=1).to_numpy(), nan_ok=True)


@each("patient.json")
def test_patients(stored, tmp_path):
    patient = read_patient(stored)
    assert is_whole(patient, stored)
    assert [clone.origin for clone in patient.clones] == ["trunk", *["open"] * (len(patient.clones) - 1)]
    results = [stored.parent.parent / sample / "result.json" for sample in patient.samples]
    assert vafscope("report", *results, "--patient", stored.parent, "--outdir", tmp_path).code == 0
    for name in ("clones.tsv", "mutations.tsv.gz"):
        assert (tmp_path / "patients" / patient.patient / name).read_bytes() == stored.with_name(name).read_bytes()


@each("model.onnx")
def test_evolution_models(stored, tmp_path):
    assert vafscope("run", "--input", TEST_DATA / "samplesheet.csv", "--outdir", tmp_path, "--model", stored).code == 0
    rows = summary(tmp_path)
    assert float(rows["one_subclone"]["p_selection"]) > float(rows["neutral"]["p_selection"]) + 0.2


def filtered_records(model, output):
    assert vafscope("tlsub-filter", TEST_DATA / "neutral.vcf.gz", "--model", model, "--output", output).code == 0
    return [line for line in output.read_text().splitlines() if not line.startswith("#")]


def test_a_filter_of_version_1(tmp_path):
    records = filtered_records(STORED / "1/filter.npz", tmp_path / "out")
    assert sum(("\ttlsub\t" in record) == ("weak_evidence" in record) for record in records) > 0.9 * len(records)
    assert sum("\ttlsub\t" in record for record in records) > 100


def test_a_filter_of_version_2(tmp_path):
    records = filtered_records(STORED / "2/filter.npz", tmp_path / "out")
    assert (len(records), sum("\tPASS\t" in record for record in records)) == (3716, 2951)


@each("set.npz")
def test_training_sets(stored):
    assert [array.shape for array in read_set(stored, "lineage")] == [(20, 118), (20,), (20, 11)]

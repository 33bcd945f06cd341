"""The pipeline, under the real Nextflow."""

import shutil

import pandas as pd
import pytest

from benchmarks.patients import write_reads
from tests.faults import STAGES
from tests.genome.test_species import DOG, fasta, table
from tests.nextflow import OLDEST, STRICT, nextflow, tasks
from tests.run.test_cohort import GOOD, bad_files
from tests.support import ROOT, files_in, summary, vafscope, write, write_sheet
from vafscope.store.lock import locked

ODD_NAMES = ["007", "a b", 'it\'s "x"', "<b>&", "=1+1", "../up", "$(touch hacked)`touch hacked`", "Zoë", "-x", "a*[b]"]


@pytest.mark.parametrize("version", [OLDEST, STRICT])
def test_the_test_profile_equals_vafscope_run_and_resumes(version, tmp_path, demo):
    nextflow(version, tmp_path, "run", ROOT, "-profile", "test")
    for path in set(demo.rglob("*.*")) - {demo / "pipeline_info/software_versions.yml"}:
        assert (tmp_path / "results" / path.relative_to(demo)).read_bytes() == path.read_bytes(), path
    finished = tasks(tmp_path / "results", "COMPLETED")
    nextflow(version, tmp_path, "run", ROOT, "-profile", "test", "-resume")
    again = tasks(tmp_path / "results", "COMPLETED")
    assert again == ["ANALYSE:CLAIM_FOLDER (1)", "ANALYSE:PUBLISH (1)"]
    assert sorted(tasks(tmp_path / "results", "CACHED") + again) == sorted(finished)
    written = {path: path.stat().st_mtime_ns for path in (tmp_path / "results").glob("samples/*/*")}
    assert (tmp_path / "results/summary.tsv").stat().st_mtime_ns >= max(written.values())


@pytest.mark.parametrize("version", [OLDEST, STRICT])
def test_bad_files_and_odd_names_give_the_same_summary_by_both_routes(version, tmp_path):
    data = tmp_path / "my data"
    odd_file = write(data / "it's $HOME; (1) & [2].vcf", GOOD.read_bytes())
    rows = [row for row, _ in bad_files(data)]
    rows += [
        {"sample": name, "vcf": odd_file.name, "purity": "80%", "patient": name, "z": name, "a": 1}
        for name in ODD_NAMES
    ]
    sheet = write_sheet(data / "sheet.csv", [*rows, {"sample": "tabled", "vcf": GOOD}])
    table = write(data / "purities.csv", "sample,purity,ploidy,sex\ntabled,0.77,2.1,XY\n")
    assert vafscope("run", "--input", sheet, "--purity-table", table, "--outdir", tmp_path / "one").code == 1
    options = ("--input", "my data/sheet.csv", "--purity_table", table, "--outdir", "two")
    assert "no such file" in nextflow(version, tmp_path, "run", ROOT, *options, code=1)
    assert (tmp_path / "two/summary.tsv").read_text() == (tmp_path / "one/summary.tsv").read_text()
    assert summary(tmp_path / "two")["Zoë"]["call"] == "selection"
    folders = [{path.name for path in (tmp_path / route / "samples").iterdir()} for route in ("one", "two")]
    assert folders[0] == folders[1]
    assert len(folders[0]) == len(rows) + 1
    assert not list(tmp_path.rglob("hacked"))


def test_lint_finds_no_error(tmp_path):
    sources = [ROOT / name for name in ("main.nf", "nextflow.config", "conf", "workflows", "subworkflows", "modules")]
    assert "had no errors" in nextflow(STRICT, tmp_path, "lint", *sources)


def test_the_stubs_run(tmp_path):
    nextflow(OLDEST, tmp_path, "run", ROOT, "-profile", "test", "-stub-run")
    assert len(tasks(tmp_path / "results", "COMPLETED")) == 8


def test_parameters_are_explained_and_checked(tmp_path):
    assert "--purity_table" in nextflow(OLDEST, tmp_path, "run", ROOT, "--help")
    printed = nextflow(
        STRICT, tmp_path, "run", ROOT, "--seed", "x", "--death_ratio", "2", "--purity-table", "p", code=1
    )
    for fault in ("--input is required", "--seed must be a whole number", "at most 0.95", "spelt --purity_table"):
        assert fault in printed


def test_new_code_or_a_new_model_is_not_resumed_and_stale_results_go(tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "work", "results", "*.sif"))
    model = shutil.copy(ROOT / "src/vafscope/models/default.onnx", tmp_path / "my.onnx")
    sheet = write_sheet(tmp_path / "s.csv", [{"sample": name, "vcf": GOOD} for name in ("a", "b")])

    def rerun():
        nextflow(OLDEST, tmp_path, "run", checkout, "--input", sheet, "--model", model, "--overwrite", "-resume")
        return {name.split(":")[-1].split()[0] for name in tasks(tmp_path / "results", "CACHED")}

    rerun()
    shutil.copy(ROOT / "src/vafscope/models/tume.onnx", model)
    assert rerun() == {"CHECK_SHEET", "PURITY_ADJUST", "FEATURIZE"}
    notes = write(tmp_path / "results/samples/notes.txt", "mine")
    version = checkout / "src/vafscope/support/version.py"
    version.write_text(version.read_text().replace('__version__ = "', '__version__ = "9'))
    write_sheet(sheet, [{"sample": "a", "vcf": GOOD}])
    assert rerun() == set()
    assert '"vafscope_version":"9' in (tmp_path / "results/samples/a/result.json").read_text()
    assert sorted((tmp_path / "results/samples").iterdir()) == [tmp_path / "results/samples/a", notes]


def test_a_fault_in_each_stage_of_one_batch_fails_only_its_sample(tmp_path):
    script = f"import sys\nsys.path.append({str(ROOT)!r})\nfrom tests.faults import STAGES, inject\nfor stage in STAGES:\n    inject(stage, stage)\n"
    write(tmp_path / "faults/sitecustomize.py", script)
    config = write(tmp_path / "site.config", f"process.beforeScript = 'export PYTHONPATH={tmp_path}/faults'\n")
    sheet = write_sheet(tmp_path / "s.csv", [{"sample": name, "vcf": GOOD} for name in (*STAGES, "sound")])
    assert "5 samples failed" in nextflow(
        OLDEST, tmp_path, "run", ROOT, "-c", config, "--input", sheet, "--debug", code=1
    )
    assert [row["call"] for row in summary(tmp_path / "results").values()] == ["failed"] * 5 + ["selection"]
    assert sum("Traceback" in path.read_text() for path in tmp_path.glob("work/*/*/.command.err")) == 5


def test_the_pipeline_keeps_the_output_folders_rules(tmp_path, demo):
    out = shutil.copytree(demo, tmp_path / "results")
    vcf = write(out / "samples/neutral/filtered.vcf.gz", GOOD.read_bytes())
    before = files_in(out / "samples")

    def refusal(row, *options):
        printed = nextflow(
            OLDEST, tmp_path, "run", ROOT, "--input", write_sheet(tmp_path / "s.csv", [row]), *options, code=1
        )
        assert files_in(out / "samples") == before
        assert summary(out) == summary(demo)
        return printed

    assert "does not list and would remove" in refusal({"sample": "other", "vcf": GOOD})
    assert "replaced by failures" in refusal({"sample": "neutral", "vcf": "moved.vcf"})
    assert "also an input" in refusal({"sample": "neutral", "vcf": vcf}, "--filter_model", "mutect2", "--overwrite")
    with locked(out):
        assert "another run is writing" in refusal({"sample": "neutral", "vcf": GOOD})


def test_a_cohorts_table_serves_as_the_sheet_by_both_routes(tmp_path):
    table = write(tmp_path / "cohort.csv", "who,chrom,pos,variant,depth,filter\nA,1,5,30,100,PASS\nB,1,5,20,80,oxog\n")
    segments = write(tmp_path / "cn.csv", "sample,chrom,start,end,major,minor\nB,1,1,9,2,1\n")
    options = ("--input", table, "--segments", segments, "--columns", "alt_reads=variant,sample=who")
    assert vafscope("run", *options, "--accept-filter", "oxog", "--outdir", tmp_path / "one").code == 0
    assert "do not list 1 of the 2" in nextflow(
        STRICT, tmp_path, "run", ROOT, *options, "--accept_filter", "oxog", "--outdir", "t$wo"
    )
    assert files_in(tmp_path / "t$wo/samples") == files_in(tmp_path / "one/samples")


@pytest.mark.parametrize("version", [OLDEST, STRICT])
def test_patients_with_reads_and_times_are_the_same_by_both_routes(version, tmp_path):
    sites = write_reads(tmp_path, 40, 30)
    table = pd.DataFrame({name: getattr(sites, name) for name in ("chrom", "pos", "ref", "alt")})
    for name, rows in (("all", table), ("some", table[:25])):
        rows.assign(alt_reads=40, depth=100).to_csv(tmp_path / f"{name}.csv", index=False)
    rows = [
        {"sample": f"{patient} {vcf}", "vcf": f"{vcf}.csv", "purity": 0.8, "patient": patient, "time": day, "bam": bam}
        for patient, reads in (("it's $P", "reads.bam"), ("Q", "missing.bam"))
        for vcf, day, bam in (("all", 0, ""), ("some", 30, reads))
    ]
    sheet = write_sheet(tmp_path / "sheet.csv", rows)
    assert vafscope("run", "--input", sheet, "--outdir", tmp_path / "one").code == 1
    log = nextflow(version, tmp_path, "run", ROOT, "--input", sheet, code=1)
    assert "patient 'Q' failed" in log
    assert sum("PATIENT" in name for name in tasks(tmp_path / "results", "COMPLETED")) == 2
    one, two = (files_in(tmp_path / route / "patients") for route in ("one", "results"))
    assert one == two
    assert b"15 counted from its reads" in two["it's $P/report.html"]


@pytest.mark.parametrize(("version", "option"), [(OLDEST, ("--autosomes", "38")), (STRICT, ("--fasta", "dog.fa"))])
def test_a_dogs_panels_and_their_targets_are_the_same_by_both_routes(version, option, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fasta(tmp_path / "dog.fa", DOG)
    table(["chr1", "chr23"]).to_csv(tmp_path / "calls.csv", index=False)
    write(tmp_path / "it's $own.bed", "chr23\t0\t999999\n")
    write(tmp_path / "other.bed", "chrX\t0\t999999\n")
    rows = [
        {"sample": f"{patient} {biopsy}", "vcf": "calls.csv", "purity": 0.8, "patient": patient, "targets": bed}
        for patient, targets in (("P", "it's $own.bed"), ("Q", "other.bed"), ("R", "missing.bed"))
        for biopsy, bed in (("genome", ""), ("panel", targets))
    ]
    sheet = write_sheet(tmp_path / "sheet.csv", rows)
    assert vafscope("run", "--input", sheet, "--outdir", tmp_path / "one", "--jobs", 1, *option).code == 1
    log = nextflow(version, tmp_path, "run", ROOT, "--input", sheet, *option, code=1)
    assert "cover only 0 of the 6 calls of 'Q panel'" in log and "patient 'P' failed" not in log
    for part in ("samples", "patients"):
        assert files_in(tmp_path / "one" / part) == files_in(tmp_path / "results" / part)

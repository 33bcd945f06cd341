"""The analysis image: its scripts alone, and the pipeline in it."""

import shutil
import subprocess

import pytest

from tests.nextflow import OLDEST, nextflow, run_outside_pipeline
from tests.support import ROOT, TEST_DATA, read_tsv, summary, write
from tests.system.support import build_image, check_test_profile


@pytest.fixture(scope="module")
def image():
    return build_image("analysis")


def test_the_image_is_small_has_no_pytorch_and_is_not_root(image):
    size = int(subprocess.check_output(["podman", "image", "inspect", "--format", "{{.Size}}", image]))
    assert size < 700e6
    inside = subprocess.check_output(
        ["podman", "run", "--rm", image, "bash", "-c", "id -u; ls /opt/venv/lib/*/*; ps"], text=True
    )
    assert inside.split()[0] == "1000"
    assert "onnxruntime" in inside
    assert "torch" not in inside


def test_each_script_runs_alone_offline_read_only_and_as_any_user(image, tmp_path, demo):
    data, used = tmp_path / "data", set()
    shutil.copytree(TEST_DATA, data)
    for name in ("raw.vcf", "truth.vcf"):
        shutil.copy(ROOT / "galaxy/test-data" / name, data)
    write(data / "sources.csv", "vcf,truth\nraw.vcf,truth.vcf\n")
    write(data / "genome.fa", ">a\n" + "ACGGTCATTGCA" * 3000)
    data.chmod(0o777)

    def run(command, code=0):
        used.add(command.split()[0])
        limits = ["--network=none", "--read-only", "--read-only-tmpfs=false", "--user=54321:54321"]
        done = subprocess.run(
            ["podman", "run", "--rm", *limits, "-v", f"{data}:/data", image, *command.split()],
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stderr
        return done.stderr

    run("check-sheet --input samplesheet.csv")
    run("purity-adjust one_subclone.vcf.gz --purity 0.8 --output a.tsv")
    run("featurize a.tsv --output f.json")
    run("predict f.json --output p.json")
    run("cluster a.tsv p.json --output m.tsv.gz --result r.json")
    run("report r.json --mutations m.tsv.gz --outdir out --figures pdf,png")
    assert summary(data / "out")["one_subclone"] == summary(demo)["one_subclone"]
    write(data / "plan.json", '{"samples": [{"name": "one_subclone"}], "inputs": []}')
    assert "cannot see the output folder" in run("publish plan.json --outdir elsewhere --report out", code=1)
    run("simulate --output cohort --subclones 1")
    assert read_tsv(data / "cohort/truth.tsv")[0]["n_subclones"] == "1"
    for number in "12":
        for ending in ("json", "tsv"):
            shutil.copy(ROOT / f"galaxy/test-data/biopsy{number}.{ending}", data)
    run("patient biopsy1.json biopsy2.json --mutations biopsy1.tsv --mutations biopsy2.tsv --outdir joined")
    assert len(read_tsv(data / "joined/patients/patient/clones.tsv")) == 2
    run("check-sources sources.csv --output sources.json")
    run("label raw.vcf --truth truth.vcf --output labels.tsv")
    run("train --sources sources.csv --output filter.npz")
    run("tlsub-filter raw.vcf --model filter.npz --output filtered.vcf")
    assert "TLSUB_P=" in (data / "filtered.vcf").read_text()
    run("plant-variants genome.fa --proportion 0.2 --coverage 5 --outdir planted")
    assert "needs PyTorch" in run("select-model a.onnx --output b.onnx", code=1)
    assert used == {path.name for path in (ROOT / "bin").iterdir()}


def test_the_test_profile_under_podman(image, tmp_path, demo):
    check_test_profile("podman", tmp_path, demo, wrapper=image)


def test_an_outside_pipeline_finds_the_scripts_in_the_image(image, tmp_path):
    config = f"podman.enabled = true\npodman.runOptions = '--user 0:0'\nprocess.container = '{image}'\n"
    assert run_outside_pipeline(OLDEST, tmp_path, config)["one_subclone"]["call"] == "selection"


def test_an_image_that_was_never_built_is_told_with_the_remedy(tmp_path):
    printed = nextflow(
        OLDEST, tmp_path, "run", ROOT, "-profile", "test,podman", "--registry", "other.localhost", code=1
    )
    assert "containers/build analysis" in printed

"""The pipeline's other entries, its schemas, and its use from outside."""

import csv
import json
import os
import re
import signal
import subprocess

import jsonschema
import numpy as np
import pytest
import yaml

from tests.nextflow import OLDEST, STRICT, nextflow, nextflow_command, run_outside_pipeline, tasks
from tests.support import ROOT, TEST_DATA, program, read_tsv, summary, vafscope, write, write_sheet
from vafscope.core.options import BOUNDS
from vafscope.models.evolution import Model

TINY_SOURCES = ("--workflow", "make_sources", "--bases", 60_000, "--proportions", "0.15,0.3", "--coverage", 50)


def random_genome(folder):
    bases = "".join(np.random.default_rng(1).choice(list("ACGT"), 70_000))
    return write(folder / "genome.fa", f">one\n{bases[:20_000]}NNNN\n>two\n{bases[20_000:].lower()}\n")


def test_sources_are_made_with_real_tools_and_filter_a_cohort_by_both_routes(tmp_path):
    for name in ("art_illumina", "bwa", "samblaster", "samtools", "bcftools", "delly", "freebayes"):
        program(name)
    nextflow(STRICT, tmp_path, "run", ROOT, *TINY_SOURCES, "--fasta", random_genome(tmp_path), "--outdir", "made")
    for caller, least in (("freebayes", 35), ("delly", 6)):
        labels = [row["true"] for row in read_tsv(tmp_path / f"made/p0.3/{caller}.labels.tsv")]
        assert labels.count("yes") >= least
        assert "no" in labels

    rows = [
        {"sample": "a", "vcf": "made/p0.3/freebayes.vcf.gz", "sv_vcf": "made/p0.3/delly.vcf.gz"},
        {"sample": "b", "vcf": TEST_DATA / "neutral.vcf.gz"},
    ]
    sheet, sources = write_sheet(tmp_path / "sheet.csv", rows), tmp_path / "made/sources.csv"
    assert vafscope("run", "--input", sheet, "--filter-sources", sources, "--outdir", tmp_path / "one").code == 1
    nextflow(OLDEST, tmp_path, "run", ROOT, "--input", sheet, "--filter_sources", sources, "--outdir", "two", code=1)
    assert summary(tmp_path / "one") == summary(tmp_path / "two")
    assert summary(tmp_path / "two")["a"]["call"] == "not_assessable"
    assert "these are Mutect2 calls" in summary(tmp_path / "two")["b"]["reason"]
    for name in ("filtered.vcf.gz", "filtered.sv.vcf.gz"):
        assert len({(tmp_path / route / "samples/a" / name).read_bytes() for route in ("one", "two")}) == 1


def test_training_shards_its_simulation(tmp_path):
    nextflow(OLDEST, tmp_path, "run", ROOT, "--workflow", "train", "--tumours", 5000, "--shard_size", 3000)
    settings = Model(tmp_path / "results/model.onnx").card.settings
    assert (settings["tumours"], len(settings["sets"])) == (5000, 2)


@pytest.mark.parametrize(
    ("options", "count"),
    [
        (("--workflow", "train", "--recipe", "tume", "--search", 3, "--tumours", 1_000_000), 2 + 3 + 1),
        ((*TINY_SOURCES, "--fasta", ROOT / "LICENSE"), 3 + 3 + 4 + 4),
        (("-profile", "test", "--filter_model", "mutect2"), 9),
    ],
)
def test_the_stubs_of_each_entry_run(tmp_path, options, count):
    nextflow(STRICT, tmp_path, "run", ROOT, "-stub-run", *options)
    assert len(tasks(tmp_path / "results", "COMPLETED")) == count


def test_an_outside_pipeline_includes_the_analysis(tmp_path, demo):
    rows = run_outside_pipeline(STRICT, tmp_path, f'env.PATH = "{ROOT}/bin:\\$PATH"\n')
    assert rows == {name: summary(demo)[name] for name in ("neutral", "one_subclone")}


def test_a_killed_run_resumes_without_repeating_a_finished_task(tmp_path, demo):
    arguments = ("run", ROOT, "-profile", "test")
    with subprocess.Popen(**nextflow_command(OLDEST, tmp_path, *arguments), start_new_session=True) as process:

        def wait_for(stage):
            while stage not in process.stdout.readline():
                assert process.poll() is None

        wait_for("PREDICT")
        finished = tasks(tmp_path / "results", "COMPLETED")
        # Nextflow records a task in its cache a moment after it does in its trace.
        wait_for("CLUSTER")
        os.killpg(process.pid, signal.SIGKILL)
    assert len(finished) >= 2
    assert not (tmp_path / "results/summary.tsv").exists()
    nextflow(OLDEST, tmp_path, *arguments, "-resume")
    assert set(finished) - {"ANALYSE:CLAIM_FOLDER (1)"} <= set(tasks(tmp_path / "results", "CACHED"))
    assert (tmp_path / "results/summary.tsv").read_text() == (demo / "summary.tsv").read_text()


def test_the_schemas_are_valid_and_match_the_config_and_the_test_sheet():
    schema, sheet = (
        json.loads((ROOT / name).read_text()) for name in ("nextflow_schema.json", "assets/schema_input.json")
    )
    jsonschema.Draft202012Validator.check_schema(schema)
    jsonschema.validate(list(csv.DictReader((TEST_DATA / "samplesheet.csv").read_text().splitlines())), sheet)
    block = (ROOT / "nextflow.config").read_text().partition("params {")[2].partition("}")[0]
    configured = {
        name: json.loads(value.replace("'", '"')) or None for name, value in re.findall(r"(\w+) += (.+)", block)
    }
    described = {
        name: rule.get("default") for group in schema["$defs"].values() for name, rule in group["properties"].items()
    }
    assert configured == described


def test_every_module_has_a_stub_and_a_description():
    for folder in (ROOT / "modules/local").iterdir():
        assert "stub:" in (folder / "main.nf").read_text()
        assert yaml.safe_load((folder / "meta.yml").read_text())["name"] == folder.name


@pytest.mark.parametrize("name", BOUNDS)
def test_every_copy_of_an_options_bounds_is_the_packages(name):
    schemas = "".join((ROOT / file).read_text() for file in ("nextflow_schema.json", "assets/schema_input.json"))
    wrappers = "".join(path.read_text() for path in (ROOT / "galaxy").glob("*.xml"))
    in_schema = re.findall(rf'"{name}": {{[^}}]*"minimum": (.+),\s+"maximum": (.+),', schemas)
    in_galaxy = re.findall(rf'argument="--{name.replace("_", "-")}"[^>]* min="(.+?)" max="(.+?)"', wrappers)
    assert in_schema and in_galaxy
    assert {(float(low), float(high)) for low, high in in_schema + in_galaxy} == {BOUNDS[name]}

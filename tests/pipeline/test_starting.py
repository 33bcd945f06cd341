"""Starting the pipeline from anywhere: by a git URL, on remote files, and with a site's own settings."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.nextflow import OLDEST, STRICT, nextflow
from tests.support import ROOT, TEST_DATA, program, summary, vafscope, write, write_sheet
from vafscope import __version__

# As on a machine whose python3 lacks our dependencies.
PLAIN_PATH = [place for place in os.get_exec_path() if not Path(place, "vafscope").exists()]


@pytest.fixture
def checkout(tmp_path):
    """Without a .venv."""
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=shutil.ignore_patterns(".*", "work", "results", "*.sif"))


def test_a_git_url_runs_with_the_installed_command_that_a_site_sets_up(tmp_path, checkout, demo, monkeypatch):
    monkeypatch.setenv("NXF_OFFLINE", "false")
    monkeypatch.setenv("NXF_DISABLE_CHECK_LATEST", "true")
    git = [program("git"), "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init", "--initial-branch=master"], ["add", "."], ["commit", "--message=test"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    subprocess.run([*git, "clone", "--quiet", "--bare", checkout, tmp_path / "vafscope.git"], check=True)
    (tmp_path / "module").mkdir()
    (tmp_path / "module/vafscope").symlink_to(Path(sys.executable).with_name("vafscope"))
    config = write(tmp_path / "site.config", f"process.beforeScript = 'export PATH={tmp_path}/module:$PATH'\n")
    nextflow(
        OLDEST, tmp_path, "run", f"file:{tmp_path}/vafscope.git", "-profile", "test", "-c", config, path=PLAIN_PATH
    )
    assert summary(tmp_path / "results") == summary(demo)


def test_a_sites_env_may_provide_the_command_and_its_script_leaves_the_launch_folder_alone(tmp_path, checkout):
    settings = f"env.PATH = '{Path(sys.executable).parent}:$PATH'\nprocess.beforeScript = 'touch stray'\n"
    sheet = write(tmp_path / "sheet.csv", "no,such\ncolumns,here\n")
    options = ("--input", sheet, "-c", write(tmp_path / "site.config", settings))
    assert "needs the columns" in nextflow(STRICT, tmp_path, "run", checkout, *options, code=1, path=PLAIN_PATH)
    assert not (tmp_path / "stray").exists()


def test_another_version_stops_the_run_before_any_task_with_the_remedy(tmp_path, checkout):
    write(tmp_path / "old/vafscope", "#!/bin/sh\necho vafscope 0.0.1\n").chmod(0o755)
    write(tmp_path / "old/python3", "#!/bin/sh\nexit 1\n").chmod(0o755)
    printed = nextflow(
        STRICT, tmp_path, "run", checkout, "-profile", "test", code=1, path=[tmp_path / "old", *PLAIN_PATH]
    )
    assert f"needs vafscope {__version__}, but PATH has vafscope 0.0.1" in printed
    assert f"python3 -m pip install {checkout}" in printed
    assert not list(tmp_path.glob("work/*/*/.command.sh"))


@pytest.mark.parametrize("version", [OLDEST, STRICT])
def test_a_missing_image_is_told_with_how_to_build_it(tmp_path, version):
    printed = nextflow(
        version, tmp_path, "run", ROOT, "-profile", "test,apptainer", "--container", "/no/vafscope.sif", code=1
    )
    assert "containers/build --sif analysis" in printed


@pytest.mark.parametrize(
    ("options", "registry"), [((), "images.localhost"), (("--registry", "a.test/lab"), "a.test/lab")]
)
def test_a_sites_default_registry_is_not_put_before_ours(tmp_path, options, registry):
    write(tmp_path / "engine/docker", f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n[ "$1" = image ]\n').chmod(0o755)
    config = write(tmp_path / "site.config", "docker.registry = 'site.test'\n")
    path = [tmp_path / "engine", *PLAIN_PATH]
    nextflow(OLDEST, tmp_path, "run", ROOT, "-profile", "test,docker", "-c", config, *options, code=1, path=path)
    assert re.search(rf"^run .* {registry}/vafscope:{__version__} ", (tmp_path / "calls").read_text(), re.MULTILINE)


def test_a_bare_outdir_is_refused_also_as_text(tmp_path):
    parameters = write(tmp_path / "params.json", json.dumps({"outdir": "true"}))
    printed = nextflow(OLDEST, tmp_path, "run", ROOT, "-profile", "test", "-params-file", parameters, code=1)
    assert "--outdir needs a value" in printed
    assert not (tmp_path / "true").exists()


@pytest.fixture
def served(tmp_path):
    folder = shutil.copytree(TEST_DATA, tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_urls_are_fetched_by_the_pipeline_and_refused_by_name_elsewhere(tmp_path, served, demo):
    rows = [
        {"sample": "neutral", "vcf": "neutral.vcf.gz", "purity": 0.85},
        {"sample": "one_subclone", "vcf": f"{served}/one_subclone.vcf.gz", "purity": 0.8},
        {"sample": "gone", "vcf": f"{served}/gone.vcf.gz"},
    ]
    sheet = write_sheet(tmp_path / "served/remote.csv", rows)
    printed = nextflow(OLDEST, tmp_path, "run", ROOT, "--input", f"{served}/remote.csv", code=1)
    assert f"{served}/gone.vcf.gz: a URL that was not fetched" in printed
    for name in ("neutral", "one_subclone"):
        assert summary(tmp_path / "results")[name] == summary(demo)[name]
    assert (
        f"'{served}/one_subclone.vcf.gz' is a URL" in vafscope("run", "--input", sheet, "--outdir", tmp_path / "o").err
    )
    assert "a URL" in vafscope("run", "--input", f"{served}/remote.csv", "--outdir", tmp_path / "o").err


def test_one_command_sets_the_version_and_the_registry_everywhere(checkout):
    def holding(text):
        paths = (path for path in checkout.rglob("*") if path.is_file() and path.suffix not in (".md", ".pyc", ".txt"))
        return {
            path
            for path in paths
            if not {"tests", "test-data"} & set(path.parts) and text.encode() in path.read_bytes()
        }

    registry = subprocess.check_output([checkout / "containers/build", "--registry"], text=True).strip()
    before = holding(f"{__version__}"), holding(registry)
    subprocess.run([checkout / "tools/set-release", "--version", "9.8.7", "--registry", "a.test/lab"], check=True)
    assert (holding("9.8.7"), holding("a.test/lab")) == before
    assert [len(files) for files in before] == [7, 3]


def test_the_conda_recipe_has_the_packages_dependencies():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = (ROOT / "conda/meta.yaml").read_text().partition("  run:\n")[2].partition("\n\n")[0].splitlines()[1:]
    assert [line.removeprefix("    - ").removeprefix("python-").replace(" ", "") for line in listed] == wanted

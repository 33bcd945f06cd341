import os
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT, TEST_DATA, read_tsv, require, summary, write

OLDEST, STRICT = "24.10.0", "25.04.4"


def nextflow_command(version, folder, *arguments, path=None):
    """The arguments of `subprocess.run`, with another program named `cluster` first on PATH, as Graphviz has."""
    launcher = ROOT / f".tools/nextflow-{version}/nextflow"
    require(launcher.exists(), f"Java and Nextflow {version}, which `make test` installs")
    write(folder / "graphviz/cluster", "#!/bin/sh\nexit 3\n").chmod(0o755)
    path = os.pathsep.join(
        map(str, [folder / "graphviz", *(path or [Path(sys.executable).parent, os.environ["PATH"]])])
    )
    environment = os.environ | {"PATH": path, "NXF_ANSI_LOG": "false", "NXF_HOME": str(folder / "home")}
    if version == STRICT:
        environment["NXF_SYNTAX_PARSER"] = "v2"
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
    return {"args": [launcher, *map(str, arguments)], "cwd": folder, "env": environment, **streams}


def nextflow(version, folder, *arguments, code=0, path=None):
    done = subprocess.run(**nextflow_command(version, folder, *arguments, path=path), timeout=900)
    assert done.returncode == code, done.stdout
    return done.stdout


def run_outside_pipeline(version, folder, site_config):
    config = write(folder / "site.config", site_config)
    nextflow(
        version,
        folder,
        "run",
        ROOT / "tests/outside_pipeline/main.nf",
        "-c",
        config,
        "--data",
        TEST_DATA,
        "--outdir",
        "out",
    )
    return summary(folder / "out")


def tasks(outdir, status):
    return [row["name"] for row in read_tsv(outdir / "pipeline_info/trace.tsv") if row["status"] == status]

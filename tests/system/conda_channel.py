"""A local conda channel with vafscope's recipe built in it, so that tests need conda-forge alone."""

import json
import subprocess
from importlib.metadata import version
from pathlib import Path

from tests.support import ROOT, require, write

CONDA = ROOT / ".tools/conda"


def build_channel(folder: Path) -> Path:
    require((CONDA / "bin/conda").exists(), "conda-build, which `make test-galaxy` installs")
    # Users get pysam from Bioconda. Here its makers' wheel is packed in its place.
    wheels = folder / "wheels"
    pip = [ROOT / ".venv/bin/pip", "download", "--quiet", "--no-deps", "--dest", wheels]
    subprocess.run([*pip, f"pysam=={version('pysam')}"], check=True)
    pysam = {
        "package": {"name": "pysam", "version": version("pysam")},
        "build": {"script": f"python -m pip install --no-deps {next(wheels.iterdir())}", "binary_relocation": False},
        "requirements": {"host": ["python 3.11", "pip"], "run": ["python 3.11"]},
    }
    source = folder / "source"
    subprocess.run([ROOT / ".venv/bin/python", "-m", "build", "--sdist", "--outdir", folder, ROOT], check=True)
    source.mkdir()
    subprocess.run(["tar", "-xf", next(folder.glob("*.tar.gz")), "--strip-components=1", "-C", source], check=True)
    recipe = write(source / "conda/meta.yaml", (ROOT / "conda/meta.yaml").read_text()).parent
    for each in (write(folder / "pysam/meta.yaml", json.dumps(pysam)).parent, recipe):
        options = ["--override-channels", "--channel", "conda-forge", "--output-folder", folder / "channel"]
        subprocess.run([CONDA / "bin/conda", "build", each, *options, "--croot", folder / "work"], check=True)
    return folder / "channel"

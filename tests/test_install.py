import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT, TEST_DATA, program, require


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_outside_the_checkout(route, tmp_path, demo):
    def run(*arguments):
        return subprocess.run(arguments, check=True, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout

    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        source = next(tmp_path.glob("*.whl"))
    else:
        require(program("git") and (ROOT / ".git").exists(), "a git checkout")
        source = f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    # The dependencies are borrowed from this environment, but not its copy of vafscope.
    next(tmp_path.glob("venv/lib/*/site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run("venv/bin/python", "-m", "pip", "install", "--quiet", "--no-deps", "--ignore-installed", source)
    assert run("venv/bin/python", "-c", "import vafscope; print(vafscope.__file__)").startswith(str(tmp_path))
    run("venv/bin/vafscope", "run", "--input", TEST_DATA / "samplesheet.csv", "--outdir", "out")
    assert (tmp_path / "out/summary.tsv").read_text() == (demo / "summary.tsv").read_text()

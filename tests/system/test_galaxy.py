"""The wrappers' tests and the workflows', against a real Galaxy on loopback."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import urllib.request
from pathlib import Path

import pytest

from tests.support import ROOT, require, write
from tests.system.conda_channel import CONDA, build_channel
from tests.system.support import free_port, wait_until

TOOLS = sorted(path for path in (ROOT / "galaxy").glob("*.xml") if path.name != "macros.xml")


@pytest.fixture(scope="module")
def galaxy(tmp_path_factory):
    folder, port, key = tmp_path_factory.mktemp("galaxy"), free_port(), secrets.token_hex()
    server = ROOT / ".tools/galaxy/bin/galaxy-web"
    require(server.exists(), "Galaxy, which `make test-galaxy` installs")
    toolbox = write(
        folder / "tools.xml", f"<toolbox>{''.join(f'<tool file={str(path)!r}/>' for path in TOOLS)}</toolbox>"
    )
    # vafscope is not on the jobs' PATH: Galaxy must install it from the wrappers' requirement.
    channel = build_channel(folder / "conda")
    resolver = {"type": "conda", "exec": str(CONDA / "bin/conda"), "prefix": str(CONDA), "auto_install": True}
    resolver["ensure_channels"] = f"{channel.as_uri()},conda-forge"
    shutil.rmtree(CONDA / "envs", ignore_errors=True)
    off = (
        "conda_auto_init",
        "involucro_auto_init",
        "enable_mulled_containers",
        "enable_celery_tasks",
        "enable_tool_recommendations",
    )
    settings = dict.fromkeys(off, False) | {
        "data_dir": str(folder / "data"),
        "managed_config_dir": str(folder / "config"),
        "tool_config_file": str(toolbox),
        "bootstrap_admin_api_key": key,
        "dependency_resolvers": [resolver],
    }
    config = write(folder / "galaxy.yml", json.dumps({"galaxy": settings}))
    others = [place for place in os.get_exec_path() if not Path(place, "vafscope").exists()]
    environment = os.environ | {"PATH": os.pathsep.join([str(server.parent), *others])}
    url = f"http://127.0.0.1:{port}"

    def answers():
        try:
            return urllib.request.urlopen(f"{url}/api/version", timeout=5).status == 200
        except OSError:
            assert process.poll() is None, (folder / "galaxy.log").read_text()[-3000:]
            return False

    with (folder / "galaxy.log").open("w") as log:
        command = [server, "-c", config, "-b", f"127.0.0.1:{port}"]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True)
        try:
            wait_until(answers, 600)
            yield ["--engine", "external_galaxy", "--galaxy_url", url, "--galaxy_admin_key", key, "--no_shed_install"]
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("targets", "count"),
    [(TOOLS, 17), (sorted(ROOT.glob("galaxy/workflows/*.gxwf.yml")), 3)],
    ids=["tools", "workflows"],
)
def test_in_galaxy(galaxy, tmp_path, targets, count):
    done = subprocess.run([ROOT / ".tools/planemo/bin/planemo", "test", *galaxy, *targets], cwd=tmp_path)
    tests = json.loads((tmp_path / "tool_test_output.json").read_text())["tests"]
    assert [test for test in tests if test["data"]["status"] != "success"] == []
    assert (len(tests), done.returncode) == (count, 0)

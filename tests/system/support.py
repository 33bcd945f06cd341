import os
import socket
import subprocess
import time

from tests.nextflow import OLDEST, nextflow
from tests.support import ROOT, program
from vafscope import __version__

os.environ.setdefault("CONTAINERS_CONF", str(ROOT / "tests/system/containers.conf"))


def build_image(target, *flags, options=""):
    program("podman")
    subprocess.run([ROOT / "tools/test-base-image"], check=True)
    settings = {"ENGINE": "podman", "BASE_IMAGE": "localhost/vafscope-test-base", "PREFETCH": "1"}
    settings["BUILD_OPTIONS"] = f"--pull=never --layers=false {options}"
    subprocess.run([ROOT / "containers/build", *flags, target], check=True, env=os.environ | settings)
    return f"images.localhost/vafscope{'' if target == 'analysis' else f'-{target}'}:{__version__}"


def check_test_profile(profile, folder, demo, *options, wrapper):
    """The test profile gives the summary that it gives without `profile`, and each task's wrapper shows its use."""
    nextflow(OLDEST, folder, "run", ROOT, "-profile", f"test,{profile}", *options)
    assert (folder / "results/summary.tsv").read_text() == (demo / "summary.tsv").read_text()
    wrappers = [path.read_text() for path in folder.glob("work/*/*/.command.run")]
    assert len(wrappers) == 12
    assert all(wrapper in text for text in wrappers)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(ready, seconds):
    deadline = time.monotonic() + seconds
    while not ready():
        assert time.monotonic() < deadline, "the service did not start"
        time.sleep(0.5)

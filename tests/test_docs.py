"""The worked example prints what its page shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, TEST_DATA

NUMBER = re.compile(r"\d+\.\d+")


def test_the_worked_example(tmp_path):
    (tmp_path / "test_data").symlink_to(TEST_DATA)
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/example.md").read_text(), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks), re.MULTILINE)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert len(steps) == 9
    for command, shown in steps:
        printed = subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=environment, stderr=subprocess.STDOUT, text=True
        )
        assert NUMBER.sub("#", printed) == NUMBER.sub("#", shown)
        assert list(map(float, NUMBER.findall(printed))) == pytest.approx(
            list(map(float, NUMBER.findall(shown))), rel=0.01
        )

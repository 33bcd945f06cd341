import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import pytest
from hypothesis import settings

from tests.support import TEST_DATA, vafscope

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The results of `vafscope run` on test_data/."""
    outdir = tmp_path_factory.mktemp("demo")
    assert vafscope("run", "--input", TEST_DATA / "samplesheet.csv", "--outdir", outdir, "--jobs", 1).code == 0
    return outdir

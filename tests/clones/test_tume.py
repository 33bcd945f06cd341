"""The TumE paper's two ways to assign mutations."""

import numpy as np
import pytest

from tests.support import TEST_DATA, read_tsv, vafscope
from vafscope.clones.tume import binomial_bands

SHEET = TEST_DATA / "samplesheet.csv"


def test_binomial_bands():
    clones = binomial_bands(np.array([0.11, 0.13, 0.24, 0.26, 0.39, 0.41, 0.9]), [0.3, 0.2], 100).argmax(axis=1)
    assert clones.tolist() == [0, 2, 2, 1, 1, 4, 4]


@pytest.mark.parametrize("method", ["binomial", "gaussian"])
def test_the_papers_clusterings_mostly_agree_with_ours(tmp_path, demo, method):
    assert vafscope("run", "--input", SHEET, "--outdir", tmp_path, "--clustering", method, "--jobs", 1).code == 0
    ours, theirs = (read_tsv(folder / "samples/two_subclones/mutations.tsv.gz") for folder in (demo, tmp_path))
    assert 0.8 < np.mean([a["clone"] == b["clone"] for a, b in zip(ours, theirs, strict=True)]) < 1

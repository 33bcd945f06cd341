"""The conda profile, on a PATH whose Python has none of our dependencies."""

from tests.nextflow import OLDEST, nextflow
from tests.pipeline.test_starting import PLAIN_PATH
from tests.support import ROOT, program, summary, write
from vafscope.models.evolution import Model


def test_analysis_and_training_each_get_their_environment(tmp_path, demo):
    program("micromamba")
    config = write(tmp_path / "site.config", "conda.useMicromamba = true\n")
    common = ("run", ROOT, "-profile", "test,conda", "-c", config)
    nextflow(OLDEST, tmp_path, *common, path=PLAIN_PATH)
    assert summary(tmp_path / "results") == summary(demo)
    nextflow(
        OLDEST, tmp_path, *common, "--workflow", "train", "--tumours", 4000, "--outdir", "trained", path=PLAIN_PATH
    )
    assert Model(tmp_path / "trained/model.onnx").card.settings["tumours"] == 4000
    assert len([path for path in (tmp_path / "work/conda").iterdir() if path.is_dir()]) == 2

"""What a resumed run repeats."""

import json
import shutil

from tests.nextflow import OLDEST, STRICT, nextflow, tasks
from tests.support import ROOT, TEST_DATA, summary, vafscope, write, write_sheet

NEUTRAL, SELECTED = TEST_DATA / "neutral.vcf.gz", TEST_DATA / "one_subclone.vcf.gz"


def samples_read(folder):
    """Those that purity-adjust was given since the last call."""
    found = []
    for path in folder.glob("work/*/*/runs.json"):
        words = (word for run in json.loads(path.read_text())["runs"] for word in run)
        found += [word.removeprefix("--sample=") for word in words if word.startswith("--sample=")]
        path.unlink()
    return sorted(found)


def test_only_new_and_changed_samples_are_run_again(tmp_path):
    rows = {name: {"sample": name, "vcf": shutil.copy(NEUTRAL, tmp_path / f"{name}.vcf.gz")} for name in "abcdef"}

    def resume():
        sheet = write_sheet(tmp_path / "sheet.csv", list(rows.values()))
        nextflow(OLDEST, tmp_path, "run", ROOT, "--input", sheet, "--overwrite", "-resume")
        return samples_read(tmp_path)

    assert resume() == list("abcdef")
    shutil.copy(SELECTED, rows["a"]["vcf"])
    rows["b"]["purity"] = 0.85
    rows.pop("c")["vcf"].unlink()
    rows["new"] = {"sample": "new", "vcf": NEUTRAL}
    assert resume() == ["a", "b", "new"]
    assert resume() == []
    vafscope("run", "--input", tmp_path / "sheet.csv", "--outdir", tmp_path / "direct")
    assert (tmp_path / "results/summary.tsv").read_text() == (tmp_path / "direct/summary.tsv").read_text()
    assert summary(tmp_path / "results")["a"]["call"] == "selection"


# Each sample needs as many gigabytes as its name says. One is refused them, and one is killed for taking them.
SHORT_OF_MEMORY = """
import os, signal, sys
sys.path.append({root!r})
from tests.faults import inject

def refused():
    raise MemoryError

if int(os.environ["GIGABYTES"]) < 4:
    inject("predict", "killed4", fault=lambda: os.kill(os.getpid(), signal.SIGKILL))
if int(os.environ["GIGABYTES"]) < 9:
    inject("predict", "refused9", fault=refused)
"""


def test_a_sample_that_lacks_memory_is_retried_alone_with_more_and_again_on_resuming(tmp_path):
    write(tmp_path / "faults/sitecustomize.py", SHORT_OF_MEMORY.format(root=str(ROOT)))
    sheet = write_sheet(tmp_path / "s.csv", [{"sample": n, "vcf": SELECTED} for n in ("a", "killed4", "refused9", "z")])

    def resume(more, code):
        setting = f"export PYTHONPATH={tmp_path}/faults GIGABYTES=${{task.memory.toGiga() + {more}}}"
        config = write(
            tmp_path / "site.config", f'process {{ withName: PREDICT {{ beforeScript = {{ "{setting}" }} }} }}'
        )
        printed = nextflow(STRICT, tmp_path, "run", ROOT, "-c", config, "--input", sheet, "-resume", code=code)
        return printed, [row["call"] for row in summary(tmp_path / "results").values()]

    printed, calls = resume(0, code=1)
    assert calls == ["selection", "selection", "failed", "selection"]
    assert "not enough memory" in printed
    assert samples_read(tmp_path) == ["a", "killed4", "killed4", "refused9", "refused9", "z"]
    assert resume(8, code=0)[1] == ["selection"] * 4
    assert [name for name in tasks(tmp_path / "results", "COMPLETED") if "batch_" in name] == []

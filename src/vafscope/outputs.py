"""The layout of an output folder, and writing to it."""

from collections.abc import Sequence
from pathlib import Path

from vafscope.cluster.stage import Clustered
from vafscope.files import write_text
from vafscope.report.pages import cohort_page, sample_page
from vafscope.report.summary import summary_lines
from vafscope.result import Result
from vafscope.samples import folder_name
from vafscope.stage_files import write_mutations, write_result

RESULT, MUTATIONS, PAGE, SUMMARY = "result.json", "mutations.tsv.gz", "report.html", "summary.tsv"


def sample_folder(outdir: Path, sample: str) -> Path:
    return outdir / "samples" / folder_name(sample)


def planned_outputs(outdir: Path, samples: Sequence[str]) -> list[Path]:
    own = [sample_folder(outdir, sample) / name for sample in samples for name in (RESULT, MUTATIONS, PAGE)]
    return [outdir / SUMMARY, outdir / PAGE, *own]


def write_sample(outdir: Path, clustered: Clustered) -> None:
    folder = sample_folder(outdir, clustered.result.sample)
    write_mutations(folder / MUTATIONS, clustered)
    write_result(folder / RESULT, clustered.result)


def write_sample_page(outdir: Path, result: Result) -> None:
    write_text(sample_folder(outdir, result.sample) / PAGE, sample_page(result))


def write_cohort(outdir: Path, results: Sequence[Result]) -> None:
    """The summary comes last, so a folder that has one is complete."""
    write_text(outdir / PAGE, cohort_page(results))
    write_text(outdir / SUMMARY, summary_lines(results))

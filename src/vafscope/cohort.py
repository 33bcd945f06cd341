"""A whole sample sheet on one machine."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from vafscope import outputs
from vafscope.analysis import Settings, infer, read_and_adjust
from vafscope.progress import track
from vafscope.result import Result
from vafscope.samples import Sample


def run_cohort(samples: Sequence[Sample], outdir: Path, settings: Settings, jobs: int) -> list[Result]:
    work = partial(_run_sample, outdir=outdir, settings=settings)
    if min(jobs, len(samples)) == 1:
        results = list(track(map(work, samples), "Analysing", len(samples)))
    else:
        with ProcessPoolExecutor(min(jobs, len(samples))) as pool:
            results = list(track(pool.map(work, samples), "Analysing", len(samples)))
    outputs.write_cohort(outdir, results)
    return results


def _run_sample(sample: Sample, outdir: Path, settings: Settings) -> Result:
    clustered = infer(read_and_adjust(sample, keep_going=True), settings)
    outputs.write_sample(outdir, clustered)
    outputs.write_sample_page(outdir, clustered.result)
    return clustered.result

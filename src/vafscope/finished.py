"""Reports from samples that were analysed earlier, each a result and a table of mutations."""

import shutil
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vafscope import output_folder as names
from vafscope.errors import InputError
from vafscope.files import atomic, write_text
from vafscope.output_folder import OutputFolder, with_several_biopsies
from vafscope.read.genes import read_genes
from vafscope.read.text import is_gzip, text_blocks
from vafscope.reporting import Reporter
from vafscope.result import Result
from vafscope.stage_files import read_clustered, read_result
from vafscope.workers import map_in_workers


def report_finished(samples: Sequence[dict[str, Path]], folder: OutputFolder, genes: Path | None, jobs: int) -> None:
    """Each sample is its files, by the names that they have in a sample's folder."""
    results = [read_result(files[names.RESULT], "cluster") for files in samples]
    name, count = Counter(result.sample for result in results).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} results are of a sample named '{name}'. Give each sample its own name.")
    reporter = Reporter(folder, read_genes(genes), with_several_biopsies(result.patient for result in results))
    in_place = {
        target
        for result, files in zip(results, samples, strict=True)
        for name, source in files.items()
        if (target := folder.sample(result.sample) / name).resolve() == source.resolve()
    }
    planned = folder.planned(
        [(r.sample, r.patient) for r in results], any(names.FILTERED in files for files in samples)
    )
    inputs = [genes, *(source for files in samples for source in files.values())]
    # Other samples' results may be the only copies, so nothing is cleared.
    folder.claim([path for path in planned if path not in in_place], inputs, clear=False)
    map_in_workers(partial(_report_sample, reporter), list(zip(results, samples, strict=True)), jobs, "Reporting")
    map_in_workers(reporter.patient, reporter.by_patient(results), jobs, "Following clones")
    reporter.cohort(results)


def _report_sample(reporter: Reporter, sample: tuple[Result, dict[str, Path]]) -> None:
    result, files = sample
    clustered = read_clustered(files[names.MUTATIONS], result)
    for name, source in files.items():
        if (target := reporter.folder.sample(result.sample) / name).resolve() == source.resolve():
            continue
        if is_gzip(source) == (target.suffix == ".gz"):
            with atomic(target) as copy:
                shutil.copyfile(source, copy)
        else:
            write_text(target, text_blocks(source))
    reporter.sample(clustered)

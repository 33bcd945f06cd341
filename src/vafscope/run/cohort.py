"""A whole sample sheet on one machine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from vafscope.clones.stage import Clustered
from vafscope.cohort.grouping import check_group_column
from vafscope.core.result import Result
from vafscope.core.samples import Sample
from vafscope.files.reading import is_pipe
from vafscope.models.shipped import model_path
from vafscope.predict.recipes import open_model
from vafscope.report.causes import failure_lines, warning_lines
from vafscope.run.failures import attempt, killed_reason
from vafscope.run.guides import Guides
from vafscope.run.patients import PatientExtras, with_joint_readings
from vafscope.run.reports import OutputOptions, Reported, Reporter
from vafscope.run.sample import Settings, infer, read_and_adjust
from vafscope.store import layout
from vafscope.store.output_folder import PlannedSample, RunPlan, claimed
from vafscope.support.workers import map_in_workers

if TYPE_CHECKING:
    from vafscope.filter.stage import Filtering


class CohortOutcome(NamedTuple):
    results: list[Result]
    errors: list[str]  # for the terminal
    warnings: list[str]


@dataclass(frozen=True)
class CohortRun:
    settings: Settings
    reporter: Reporter
    filtering: "Filtering | None"

    def sample(self, sample: Sample) -> Reported:
        record = sample.record

        def analyse(staging: Path) -> Clustered:
            nonlocal record
            adjusted = read_and_adjust(self._filtered(sample, staging), self.settings.reading)
            record = adjusted.result
            return infer(adjusted, self.settings)

        work = partial(self.reporter.whole_sample, analyse, sample.name)
        return attempt(work, lambda reason: self.reporter.failed_sample(record, reason))

    def killed(self, sample: Sample) -> Reported:
        return self.reporter.failed_sample(sample.record, killed_reason())

    def _filtered(self, sample: Sample, staging: Path) -> Sample:
        if self.filtering is None:
            return sample
        from vafscope.run.filtering import filter_files

        pairs = [(sample.variants, staging / layout.FILTERED)]
        pairs += [(sample.structural, staging / layout.FILTERED_STRUCTURAL)] if sample.structural else []
        filter_files(self.filtering, pairs, sample.names, keep_going=True)
        return replace(sample, variants=pairs[0][1], structural=pairs[1][1] if sample.structural else None)


def run_cohort(
    samples: Sequence[Sample],
    settings: Settings,
    filtering: "Filtering | None",
    output: OutputOptions,
    inputs: Iterable[Path | None],
) -> CohortOutcome:
    """`inputs` are the files besides the samples' own that must not be replaced."""
    guides = Guides.read(output.guides)
    check_group_column([sample.record for sample in samples], output.group_by)
    open_model(settings.model)  # a faulty model is no one sample's fault
    files = [path for sample in samples for path in sample.files]
    alignments = {sample.name: sample.alignments for sample in samples if sample.alignments}
    targets = {sample.name: sample.targets for sample in samples if sample.targets}
    others = [*inputs, *output.guides, model_path(settings.model), *alignments.values(), *targets.values()]
    plan = RunPlan(
        samples=[PlannedSample.of(s.name, s.patient, _files_read(s, filtering is not None)) for s in samples],
        inputs=list(filter(None, dict.fromkeys([*others, *files]))),
        figures=output.figures,
        filtered=filtering is not None,
        overwrite=output.overwrite,
    )
    # Only this process can hold a pipe's content.
    jobs = 1 if any(map(is_pipe, set(files))) else output.jobs
    with claimed(output.outdir, plan) as folder:
        reporter = Reporter(folder, [sample.names for sample in samples], guides, output.group_by)
        run = CohortRun(settings, reporter, filtering)
        done = map_in_workers(run.sample, _file_by_file(samples), jobs, "Analysing", run.killed)
        by_name = {each.result.sample: each for each in done}
        reported = [by_name[sample.name] for sample in samples]
        patients = reporter.finish(reported, jobs, PatientExtras(alignments, targets))
    results = with_joint_readings([each.result for each in reported], patients)
    errors = failure_lines(results) + [line for patient in patients for line in patient.errors]
    return CohortOutcome(
        results, errors, warning_lines(results) + [line for each in patients for line in each.warnings]
    )


def _files_read(sample: Sample, filtered: bool) -> list[Path]:
    """Those without which the sample fails. Unless they are filtered, it does without its structural calls."""
    return [path for path in sample.files if filtered or path != sample.structural]


def _file_by_file(samples: Sequence[Sample]) -> list[Sample]:
    """Samples that share a variant file follow each other, so that it is parsed once."""
    by_file: dict[Path, list[Sample]] = {}
    for sample in samples:
        by_file.setdefault(sample.variants, []).append(sample)
    return list(chain.from_iterable(by_file.values()))

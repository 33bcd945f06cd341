"""Output folders from work done earlier: by the stages one by one, or by the pipeline in its own folder."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from vafscope.clones.stage import Clustered
from vafscope.cohort.grouping import check_group_column
from vafscope.core.result import Result
from vafscope.core.samples import SampleNames
from vafscope.files.reading import is_gzip, text_blocks
from vafscope.files.writing import reporting_failure, write_text
from vafscope.read.sample_names import listing
from vafscope.report.causes import failure_lines
from vafscope.run.failures import attempt, killed_reason
from vafscope.run.guides import Guides
from vafscope.run.patients import PatientExtras, ReportedPatient, patient_inputs, report_patients, reported
from vafscope.run.reports import OutputOptions, Reported, Reporter
from vafscope.store import layout
from vafscope.store.layout import owner_of, sample_folder
from vafscope.store.lock import LOCK
from vafscope.store.mutation_table import read_clustered
from vafscope.store.output_folder import OutputFolder, PlannedSample, RunPlan, claimed
from vafscope.store.packed import unpack_clustered
from vafscope.store.patient_files import read_patient
from vafscope.store.results import read_result
from vafscope.support.errors import InputError
from vafscope.support.workers import map_in_workers

# A sample's files, by the names that they have in its folder.
SampleFiles = Mapping[str, Path]


def report_finished(
    samples: Sequence[SampleFiles], output: OutputOptions, patients: Sequence[Path] = (), packed: Sequence[Path] = ()
) -> list[str]:
    """Return a line for each failure that is new. Other samples' files are left alone.

    `patients` are folders that the patient stage wrote. Any other patient is fitted here.
    `packed` has each sample's mutations again, in a form that is quicker to read.
    """
    earlier = {read_patient(folder / layout.PATIENT).patient: folder for folder in patients}
    results = _distinct_results([files[layout.RESULT] for files in samples])
    pairs = list(zip(results, samples, strict=True))
    targets = {
        f"{sample_folder(result.sample)}/{name}": path for result, files in pairs for name, path in files.items()
    }
    plan = RunPlan(
        samples=[PlannedSample.of(result.sample, result.patient, files.values()) for result, files in pairs],
        inputs=list(filter(None, [*output.guides, *targets.values()])),
        figures=output.figures,
        filtered=any(layout.FILTERED in files for files in samples),
        overwrite=output.overwrite,
        keep_others=True,
        in_place=frozenset(
            name for name, path in targets.items() if (output.outdir / name).resolve() == path.resolve()
        ),
    )
    guides = Guides.read(output.guides)
    check_group_column(results, output.group_by)
    with claimed(output.outdir, plan) as folder:
        reporter = Reporter(
            folder, [SampleNames(r.tumour, r.sample, r.patient) for r in results], guides, output.group_by
        )
        arrays = {result.sample: path for result, path in zip(results, packed, strict=False)}
        work, killed = partial(_report_sample, reporter, arrays), partial(_killed, reporter)
        done = map_in_workers(work, pairs, output.jobs, "Reporting", killed)
        joined = reporter.finish(done, output.jobs, PatientExtras(earlier=earlier))
    changed = [now.result for before, now in zip(results, done, strict=True) if before.call != "failed"]
    return failure_lines(changed) + [line for patient in joined for line in patient.errors]


def join_finished(
    paths: Sequence[Path], tables: Sequence[Path], name: str | None, extras: PatientExtras, output: OutputOptions
) -> ReportedPatient:
    """Write one patient's folder, and leave all else in the output folder alone."""
    results = _distinct_results(paths)
    names = {name or result.patient or "patient" for result in results}
    if len(names) > 1 or len(results) < 2:
        raise InputError(f"Give two or more biopsies of one patient. These are of {listing(sorted(names))}.")
    for option, files in (("--bam", extras.alignments), ("--targets", extras.targets)):
        if unknown := sorted(set(files) - {result.sample for result in results}):
            raise InputError(f"{option} names {listing(unknown)}, which no result is of.")
    results = [result.model_copy(update={"patient": next(iter(names))}) for result in results]
    plan = RunPlan(
        samples=[PlannedSample(name=result.sample, patient=result.patient) for result in results],
        inputs=list(
            filter(None, [*paths, *tables, *extras.alignments.values(), *extras.targets.values(), *output.guides])
        ),
        figures=output.figures,
        overwrite=output.overwrite,
        keep_others=True,
        only_patients=True,
    )
    guides, by_sample = Guides.read(output.guides), {r.sample: table for r, table in zip(results, tables, strict=True)}
    with claimed(output.outdir, plan) as folder:
        (patient,) = report_patients(folder, guides, patient_inputs(results, by_sample, extras), output.jobs)
        folder.finish_patients(patient.files)
    return patient


def _distinct_results(paths: Sequence[Path]) -> list[Result]:
    results = [read_result(path, "cluster") for path in paths]
    name, count = Counter(result.sample for result in results).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} results are of a sample named '{name}'. Give each sample its own name.")
    return results


def publish(report: Path, root: Path, plan: RunPlan, versions: Path | None) -> list[str]:
    """Copy the folder that `report` wrote into the output folder, whose lock the pipeline holds.

    `versions` is added to the report's own. Returns a line for each cause of failure.
    """
    folder = checked_for_pipeline(root, plan)
    folder.begin()
    by_owner: dict[str, list[str]] = {}
    for name in (report / layout.MANIFEST).read_text("utf-8").split("\n")[:-1]:
        by_owner.setdefault(owner_of(name), []).append(name)
    cohort_files, written = by_owner.pop("", []), list[str]()
    for owner, names in by_owner.items():
        with folder.renewing(owner, written) as staging:
            for name in names:
                _copy(report / name, staging / name.removeprefix(f"{owner}/"))
    with folder.finishing(written) as staging:
        for name in cohort_files:
            _copy(report / name, staging / name)
        if versions:
            write_text(staging / layout.VERSIONS, [(report / layout.VERSIONS).read_text(), versions.read_text()])
    records = (read_patient(report / owner / layout.PATIENT) for owner in by_owner if owner.startswith("patients/"))
    return failure_lines(_failed_results(report, plan)) + [
        line for each in records for line in reported(each, []).errors
    ]


def checked_for_pipeline(root: Path, plan: RunPlan) -> OutputFolder:
    # In a container that does not mount the folder, the results would be written to nowhere.
    if not (root / LOCK).exists():
        raise InputError(f"{root}: this task cannot see the output folder. Choose one that the compute nodes share.")
    return OutputFolder.checked(root, plan)


def _failed_results(report: Path, plan: RunPlan) -> Iterator[Result]:
    for folder in (report / sample_folder(sample.name) for sample in plan.samples):
        # Only a failed sample lacks this export, which spares reading the other results.
        if not (folder / layout.PYCLONE).exists():
            yield read_result(folder / layout.RESULT, "cluster")


def _report_sample(reporter: Reporter, arrays: Mapping[str, Path], sample: tuple[Result, SampleFiles]) -> Reported:
    result, files = sample

    def stored(staging: Path) -> Clustered:
        packed = arrays.get(result.sample)
        clustered = unpack_clustered(packed, result) if packed else read_clustered(files[layout.MUTATIONS], result)
        for name, source in files.items():
            if result.call == "failed" and name not in (layout.RESULT, layout.MUTATIONS):
                continue
            if f"{sample_folder(result.sample)}/{name}" in reporter.folder.plan.in_place:
                continue
            if is_gzip(source) == name.endswith(".gz"):
                _copy(source, staging / name)
            else:
                write_text(staging / name, text_blocks(source))
        return clustered

    return attempt(partial(reporter.whole_sample, stored, result.sample), partial(reporter.failed_sample, result))


def _killed(reporter: Reporter, sample: tuple[Result, SampleFiles]) -> Reported:
    return reporter.failed_sample(sample[0], killed_reason())


def _copy(source: Path, target: Path) -> None:
    with reporting_failure(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)

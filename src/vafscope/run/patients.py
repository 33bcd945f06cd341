"""One patient, from the stored mutations of its biopsies to its folder. A failure is recorded there."""

import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vafscope.core.patient import OwnSubclone, Patient
from vafscope.core.result import Result
from vafscope.files.writing import reporting_failure
from vafscope.patient.stage import Joined, join_biopsies, patient_record
from vafscope.read.alignments import count_reads
from vafscope.read.targets import read_targets
from vafscope.run.failures import attempt, killed_reason, logged
from vafscope.run.guides import Guides
from vafscope.signatures.stage import Spectra
from vafscope.store.layout import PATIENT, patient_folder, with_several_biopsies
from vafscope.store.mutation_table import read_clustered
from vafscope.store.output_folder import OutputFolder
from vafscope.store.patient_files import read_patient, write_patient
from vafscope.support.workers import map_in_workers


class PatientExtras(NamedTuple):
    alignments: Mapping[str, Path] = {}  # by sample
    targets: Mapping[str, Path] = {}  # by sample
    earlier: Mapping[str, Path] = {}  # by patient: a folder that the patient stage wrote


class PatientInputs(NamedTuple):
    name: str
    results: Sequence[Result]
    tables: Mapping[str, Path]  # of mutations, by sample
    alignments: Mapping[str, Path]
    targets: Mapping[str, Path]
    earlier: Path | None


class ReportedPatient(NamedTuple):
    files: list[str]
    errors: list[str]
    warnings: list[str]
    own_subclones: list[OwnSubclone]


def patient_inputs(results: Sequence[Result], tables: Mapping[str, Path], extras: PatientExtras) -> list[PatientInputs]:
    """For each patient with several biopsies."""
    by_patient: dict[str | None, list[Result]] = {
        name: [] for name in with_several_biopsies(r.patient for r in results)
    }
    for result in results:
        by_patient.get(result.patient, []).append(result)
    return [
        PatientInputs(
            name=str(name),
            results=own,
            tables={r.sample: tables[r.sample] for r in own},
            alignments={r.sample: extras.alignments[r.sample] for r in own if r.sample in extras.alignments},
            targets={r.sample: extras.targets[r.sample] for r in own if r.sample in extras.targets},
            earlier=extras.earlier.get(str(name)),
        )
        for name, own in by_patient.items()
    ]


def report_patients(
    folder: OutputFolder, guides: Guides, patients: Sequence[PatientInputs], jobs: int
) -> list[ReportedPatient]:
    threads = max(jobs // max(len(patients), 1), 1)
    work = partial(_report_patient, folder, guides, threads)
    return map_in_workers(
        work, patients, jobs, "Joining biopsies", lambda p: _failed_patient(folder, p, killed_reason())
    )


def _report_patient(folder: OutputFolder, guides: Guides, threads: int, inputs: PatientInputs) -> ReportedPatient:
    def fill(staging: Path) -> Patient:
        record = patient_record(inputs.name, inputs.results)
        # A sample can still fail after the patient stage, when the cohort shows its files to be another's.
        if inputs.earlier and (stored := read_patient(inputs.earlier / PATIENT)).samples == record.samples:
            with reporting_failure(staging):
                shutil.copytree(inputs.earlier, staging, dirs_exist_ok=True, copy_function=shutil.copyfile)
            return stored
        samples = (read_clustered(inputs.tables[r.sample], r) for r in inputs.results if r.sample in record.samples)
        counters = {
            sample: partial(count_reads, path, guides.fasta, threads=threads)
            for sample, path in inputs.alignments.items()
        }
        targets = {sample: read_targets(path) for sample, path in inputs.targets.items() if sample in record.samples}
        joined = join_biopsies(record, samples, counters, targets)
        write_patient(
            staging, joined, inputs.results, guides.patient_spectra(joined), guides.genes, folder.plan.figures
        )
        return joined.record

    def work() -> ReportedPatient:
        files: list[str] = []
        with logged("patient", inputs.name), folder.renewing(patient_folder(inputs.name), files) as staging:
            record = fill(staging)
        return reported(record, files)

    return attempt(work, partial(_failed_patient, folder, inputs))


def _failed_patient(folder: OutputFolder, inputs: PatientInputs, reason: str) -> ReportedPatient:
    record, files = patient_record(inputs.name, inputs.results).model_copy(update={"fault": reason}), list[str]()
    with folder.renewing(patient_folder(inputs.name), files) as staging:
        write_patient(staging, Joined(record), inputs.results, Spectra([]), (), ())
    return reported(record, files)


def reported(record: Patient, files: list[str]) -> ReportedPatient:
    errors = [f"Error: patient '{record.patient}' failed: {record.fault}"] if record.fault else []
    warnings = [f"Warning: patient '{record.patient}': {each}" for each in record.warnings]
    return ReportedPatient(files, errors, warnings, record.own_subclones)


def with_joint_readings(results: Sequence[Result], patients: Sequence[ReportedPatient]) -> list[Result]:
    readings: dict[str, list[str]] = {}
    for patient in patients:
        for subclone in patient.own_subclones:
            readings.setdefault(subclone.sample, []).append(subclone.reading)
    return [r.model_copy(update={"joint_readings": readings[r.sample]}) if r.sample in readings else r for r in results]

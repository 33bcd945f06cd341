"""Writing the pages, figures and exports of samples, patients and the cohort. Every route ends here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from vafscope.clones.stage import Clustered
from vafscope.cohort.genes import GeneHits, gene_rows
from vafscope.cohort.grouping import regrouped
from vafscope.cohort.stage import cohort_answers, one_per_patient
from vafscope.core.result import Result
from vafscope.core.samples import SampleNames
from vafscope.files.tabix import write_indexed_vcf
from vafscope.files.writing import write_text
from vafscope.read.sample_names import Roster
from vafscope.report import cohort_tables, exports, pages
from vafscope.report.clone_table import sample_clone_lines
from vafscope.report.cohort_charts import cohort_charts
from vafscope.report.sample_charts import sample_charts
from vafscope.report.structural import structural_lines
from vafscope.report.summary import summary_lines
from vafscope.run.failures import logged
from vafscope.run.guides import GuideFiles, Guides
from vafscope.run.patients import PatientExtras, ReportedPatient, patient_inputs, report_patients, with_joint_readings
from vafscope.store import layout
from vafscope.store.figures import write_figures
from vafscope.store.layout import sample_folder, with_several_biopsies
from vafscope.store.mutation_table import write_mutations
from vafscope.store.output_folder import OutputFolder
from vafscope.store.results import write_result
from vafscope.store.spectrum_files import write_spectra

_PYCLONE_HEADER = "\t".join(exports.PYCLONE_COLUMNS) + "\n"


class OutputOptions(NamedTuple):
    outdir: Path
    guides: GuideFiles = GuideFiles()
    figures: tuple[str, ...] = ()
    overwrite: bool = False
    jobs: int = 1
    group_by: str | None = None


class Reported(NamedTuple):
    """A sample whose files are in place."""

    result: Result
    files: list[str]
    hits: GeneHits
    proteins: str  # its rows of the cohort's table of mutations


class Reporter:
    def __init__(
        self, folder: OutputFolder, samples: Sequence[SampleNames], guides: Guides, group_by: str | None
    ) -> None:
        self.folder, self.guides, self.group_by, self.roster = folder, guides, group_by, Roster(samples)
        self.patients = with_several_biopsies(names.patient for names in samples)
        self.drawn = {names.sample for names in samples[: pages.SHOWN_SAMPLES]}

    def sample(self, clustered: Clustered, staging: Path) -> None:
        """Write a sample's page, figures and exports. Only the cohort shows whether its files were another's."""
        result = clustered.result
        self.roster.check(result.sample, result.other_names)
        with logged("report", result.sample):
            spectra = self.guides.sample_spectra(clustered)
            charts = sample_charts(clustered, spectra)
            write_spectra(staging, spectra)
            write_figures(staging, charts, self.folder.plan.figures)
            if len(rows := exports.vcf_rows(clustered)):
                places = exports.vcf_places(clustered, rows)
                header, records = exports.vcf_header(places.contigs), exports.vcf_records(clustered, rows, places)
                write_indexed_vcf(staging / layout.CLONES_VCF, header, records, places)
            if result.structural and not result.structural.fault:
                write_text(staging / layout.STRUCTURAL, structural_lines(result.structural))
            if result.call != "failed":
                write_text(staging / layout.CLONES, sample_clone_lines(result))
                write_text(staging / layout.PYCLONE, chain([_PYCLONE_HEADER], exports.pyclone_lines(clustered)))
            page = pages.sample_page(clustered, charts, spectra, self.guides.genes, result.patient in self.patients)
            write_text(staging / layout.PAGE, page)

    def whole_sample(self, make: Callable[[Path], Clustered], name: str) -> Reported:
        """Write all of a sample's files. `make` gives the sample, and may put files of its own in the folder."""
        files: list[str] = []
        folder = sample_folder(name)
        with self.folder.renewing(folder, files) as staging:
            clustered = make(staging)
            self.sample(clustered, staging)
            if (
                f"{folder}/{layout.MUTATIONS}" not in self.folder.plan.in_place
                and not (staging / layout.MUTATIONS).exists()
            ):
                write_mutations(staging / layout.MUTATIONS, clustered)
            if f"{folder}/{layout.RESULT}" not in self.folder.plan.in_place and not (staging / layout.RESULT).exists():
                write_result(staging / layout.RESULT, clustered.result)
        clustered = replace(clustered, result=regrouped(clustered.result, self.group_by))
        return Reported(
            self._still_needed(clustered.result), files, GeneHits.of(clustered), cohort_tables.protein_text(clustered)
        )

    def _still_needed(self, result: Result) -> Result:
        """All results stay in memory to the end, when only the patients and the gallery need their bulky parts."""
        if result.patient in self.patients:
            return result
        return result.model_copy(
            update={"structural": None, "fit": result.fit if result.sample in self.drawn else None}
        )

    def failed_sample(self, record: Result, reason: str) -> Reported:
        return self.whole_sample(lambda _: Clustered.failed(record, reason), record.sample)

    def finish(self, samples: Sequence[Reported], jobs: int, extras: PatientExtras) -> list[ReportedPatient]:
        """Write the patients' and the cohort's files, the summary last."""
        results = [sample.result for sample in samples]
        # From the samples' stored tables, so that only one patient's mutations are in memory at a time.
        tables = {r.sample: self.folder.root / sample_folder(r.sample) / layout.MUTATIONS for r in results}
        patients = report_patients(self.folder, self.guides, patient_inputs(results, tables, extras), jobs)
        results = with_joint_readings(results, patients)
        written = [name for sample in samples for name in sample.files]
        written += [name for patient in patients for name in patient.files]
        with logged("report", "the cohort"), self.folder.finishing(written) as staging:
            cohort, counted = cohort_answers(results), {result.sample for result in one_per_patient(results)}
            genes = gene_rows((each.hits for each in samples if each.result.sample in counted), self.guides.genes)
            charts = cohort_charts(results, cohort)
            write_text(staging / layout.COHORT, cohort_tables.group_lines(cohort))
            write_text(staging / layout.COMPARISONS, cohort_tables.comparison_lines(cohort))
            write_text(staging / layout.GENES, cohort_tables.gene_lines(genes))
            header = "\t".join(cohort_tables.PROTEIN_COLUMNS) + "\n"
            write_text(staging / layout.MUTATIONS, [header, *(sample.proteins for sample in samples)])
            write_figures(staging, charts, self.folder.plan.figures)
            write_text(staging / layout.VERSIONS, exports.software_versions(results))
            write_text(staging / layout.MULTIQC, exports.multiqc_content(results))
            write_text(staging / layout.PAGE, pages.cohort_page(results, cohort, genes, charts, self.patients))
            write_text(staging / layout.SUMMARY, summary_lines(results))
        return patients

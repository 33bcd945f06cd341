"""A patient's joint clones, in Python."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from vafscope.api.sample import Analysis
from vafscope.api.values import (
    Figure,
    FileName,
    FileOrTable,
    WithSpectra,
    frame,
    guides_of,
    named_figure,
)
from vafscope.core.patient import Patient
from vafscope.core.result import Result
from vafscope.files.writing import write_text
from vafscope.patient.stage import Joined, join_biopsies, patient_record
from vafscope.read.alignments import count_reads
from vafscope.read.targets import read_targets
from vafscope.report import patient_tables
from vafscope.report.patient_charts import patient_charts
from vafscope.report.patient_page import patient_page
from vafscope.report.structural import junction_lines
from vafscope.run.guides import Guides
from vafscope.signatures.stage import Spectra
from vafscope.support.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class PatientAnalysis(WithSpectra):
    """One patient's joint clones."""

    _joined: Joined
    _results: Sequence[Result]
    _guides: Guides

    @property
    def result(self) -> Patient:
        """Everything that `patient.json` holds."""
        return self._joined.record

    @property
    def clones(self) -> "pd.DataFrame":
        """The columns of `clones.tsv`."""
        return frame(patient_tables.clone_lines(self.result))

    @property
    def changes(self) -> "pd.DataFrame":
        """The columns of `clones_followed.tsv`."""
        return frame(patient_tables.change_lines(self.result))

    @property
    def mutations(self) -> "pd.DataFrame":
        """The columns of the patient's `mutations.tsv.gz`."""
        return frame(patient_tables.mutation_lines(self._joined))

    @property
    def structural(self) -> "pd.DataFrame":
        """The columns of the patient's `structural.tsv`."""
        return frame(junction_lines(self.result))

    @property
    def newick(self) -> str:
        return patient_tables.newick(self.result)

    @cached_property
    def _spectra(self) -> Spectra:
        return self._guides.patient_spectra(self._joined)

    def plot(self, name: str = "tree", genes: Iterable[str] = ()) -> Figure:
        """One of tree, map, fish, spectra, and pair1 onwards. The tree shows the `genes` on its branches."""
        return named_figure(patient_charts(self._joined, self._spectra, set(map(str.upper, genes))), name)

    def save_report(self, path: str | PathLike[str], genes: Iterable[str] = ()) -> None:
        marked = set(map(str.upper, genes))
        charts = patient_charts(self._joined, self._spectra, marked)
        write_text(Path(path), patient_page(self._joined, self._results, charts, self._spectra, marked, linked=False))

    def __repr__(self) -> str:
        return " ".join([f"{self.result.patient}:", *self.result.answer, *self.result.warnings])


def analyse_patient(
    biopsies: Sequence[Analysis],
    *,
    name: str | None = None,
    bams: Mapping[str, str | PathLike[str]] | None = None,
    targets: Mapping[str, FileName] | None = None,
    fasta: FileName | None = None,
    signatures: "FileOrTable | None" = None,
    jobs: int = 1,
) -> PatientAnalysis:
    """Find the clones of one patient's biopsies and their tree, exactly as `vafscope patient` does.

    Args:
        biopsies: Two or more results of `analyse`, each with its own `sample` name.
        bams: By sample, a BAM or CRAM file in which to count reads at the sites that its calls omit.
        targets: By sample, a BED file of the territory that it covers.
        fasta: The reference, for contexts and CRAM files.
        signatures: A catalogue in COSMIC's table format, to fit to each clone.
        jobs: Cores for counting reads.

    Raises:
        InputError: With the cause, if an input cannot be used or no two biopsies can be joined.
    """
    results = [biopsy.result for biopsy in biopsies]
    samples = [result.sample for result in results]
    if len(set(samples)) < max(len(samples), 2) or not {*(bams or ()), *(targets or ())} <= set(samples):
        raise InputError("Give two or more biopsies, each with its own `sample` name to use in `bams` and `targets`.")
    guides = guides_of(fasta, signatures)
    counters = {
        sample: partial(count_reads, Path(path), guides.fasta, threads=jobs) for sample, path in (bams or {}).items()
    }
    territories = {sample: read_targets(Path(path)) for sample, path in (targets or {}).items()}
    record = patient_record(name or results[0].patient or "patient", results)
    with threadpool_limits(1):
        joined = join_biopsies(record, (biopsy._clustered for biopsy in biopsies), counters, territories)
    if not joined.record.clones:
        raise InputError(" ".join([*joined.record.answer, *joined.record.warnings]))
    return PatientAnalysis(joined, results, guides)

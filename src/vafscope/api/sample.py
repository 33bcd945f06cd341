"""One sample, in Python."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from vafscope.api.values import (
    DEFAULTS,
    Autosomes,
    Figure,
    FileName,
    FileOrTable,
    WithSpectra,
    as_file,
    checked_settings,
    frame,
    guides_of,
    named_figure,
    read_options,
)
from vafscope.clones.stage import Clustered
from vafscope.core.options import ClusteringMethod
from vafscope.core.result import Result, Structural
from vafscope.core.samples import Sample
from vafscope.files.reading import forget_pipes
from vafscope.files.writing import write_text
from vafscope.read.facts import stated_facts
from vafscope.report.clone_table import sample_clone_lines
from vafscope.report.pages import sample_page
from vafscope.report.sample_charts import sample_charts
from vafscope.report.structural import structural_lines
from vafscope.report.summary import Row, summary_row
from vafscope.run.guides import Guides
from vafscope.run.sample import infer, read_and_adjust
from vafscope.signatures.stage import Spectra
from vafscope.store.mutation_table import mutation_lines
from vafscope.support.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Analysis(WithSpectra):
    """One analysed sample."""

    _clustered: Clustered
    _guides: Guides

    @property
    def result(self) -> Result:
        """Everything that `result.json` holds."""
        return self._clustered.result

    @property
    def call(self) -> str:
        return str(self.result.call)

    @property
    def summary(self) -> Row:
        """The sample's row of `summary.tsv`."""
        return summary_row(self.result)

    @property
    def mutations(self) -> "pd.DataFrame":
        """The columns of `mutations.tsv.gz`, in the order of the input, less the rows that had no usable counts."""
        return frame(mutation_lines(self._clustered))

    @property
    def clones(self) -> "pd.DataFrame":
        """The columns of `clones.tsv`."""
        return frame(sample_clone_lines(self.result))

    @property
    def structural(self) -> "pd.DataFrame":
        """The columns of `structural.tsv`."""
        return frame(structural_lines(self.result.structural or Structural(file="")))

    @cached_property
    def _spectra(self) -> Spectra:
        return self._guides.sample_spectra(self._clustered)

    def plot(self, name: str = "histogram") -> Figure:
        """One of histogram, genome, structural, power, clones and spectra, or a parameter's posterior."""
        return named_figure(sample_charts(self._clustered, self._spectra), name)

    def save_report(self, path: str | PathLike[str]) -> None:
        charts = sample_charts(self._clustered, self._spectra)
        write_text(Path(path), sample_page(self._clustered, charts, self._spectra, (), linked=False))

    def __repr__(self) -> str:
        return f"{self.result.sample}: {self.call}. {self.result.reason}"


def analyse(
    mutations: FileOrTable,
    purity: float | str | PathLike[str] | None = None,
    segments: "FileOrTable | None" = None,
    *,
    structural: FileName | None = None,
    sample: str = "sample",
    tumour: str | None = None,
    normal: str | None = None,
    patient: str | None = None,
    time: float | str | date | None = None,
    ploidy: float | None = None,
    sex: str | None = None,
    fixed_purity: bool = False,
    accept_filters: Iterable[str] | str = (),
    columns: Mapping[str, str] | None = None,
    autosomes: Autosomes = None,
    fasta: FileName | None = None,
    signatures: "FileOrTable | None" = None,
    model: str | PathLike[str] = "default",
    tumour_size: float = DEFAULTS.tumour_size,
    death_ratio: float = DEFAULTS.death_ratio,
    clustering: ClusteringMethod | None = None,
    seed: int = 1,
) -> Analysis:
    """Analyse one tumour, exactly as `vafscope run` does.

    Args:
        mutations: A DataFrame with `alt_reads` and `depth`, and optionally `chrom`, `pos`, `ref`, `alt`,
            `major_cn` and `minor_cn`; or the path of any variant file.
        purity: A fraction, a text such as "80%", or a purity file. Without one it is fitted.
        segments: A DataFrame with `chrom`, `start`, `end`, `major_cn` and `minor_cn`, or a segment file.
        structural: A VCF of structural calls, to be placed in their clones.
        time: When the biopsy was taken, for `analyse_patient`: a number or a date.
        fixed_purity: Use the purity as it is. Otherwise it is the prior of the fitted one.
        accept_filters: Flags that do not fail a call.
        columns: The table's own names for columns, as in `{"alt_reads": "t_alt", "depth": "t_cov"}`.
        autosomes: Their number or their names, where the files do not show them.
        fasta: The reference, for the autosomes and the contexts that the file lacks.
        signatures: A catalogue in COSMIC's table format, to fit to each clone.

    Raises:
        InputError: With the cause, if an input cannot be used.
    """
    reading = read_options(accept_filters, columns, fixed_purity, autosomes, fasta)
    settings = checked_settings(model, tumour_size, death_ratio, seed, clustering, reading)
    facts, purity_file = stated_facts(None if purity is None else str(purity), ploidy, sex)
    guides = guides_of(fasta, signatures)
    forget_pipes()
    with (
        as_file(mutations, "mutations") as variants,
        as_file(segments, "segments") as copy_number,
        threadpool_limits(1),
    ):
        assert variants
        row = Sample(sample, variants, facts, purity_file, copy_number, patient=patient, tumour=tumour, normal=normal)
        row = replace(
            row, time=None if time is None else str(time), structural=Path(structural) if structural else None
        )
        adjusted = read_and_adjust(row, reading)
        if (found := adjusted.result.structural) and found.fault:
            raise InputError(found.fault)
        return Analysis(infer(adjusted, settings), guides)

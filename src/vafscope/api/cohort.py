"""A cohort, in Python."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from vafscope.api.values import (
    DEFAULTS,
    Autosomes,
    Figure,
    FileName,
    FileOrTable,
    as_file,
    checked_settings,
    frame,
    named_figure,
    read_options,
)
from vafscope.cohort.stage import cohort_answers
from vafscope.core.options import ClusteringMethod
from vafscope.core.result import Result
from vafscope.files.reading import forget_pipes, text_blocks
from vafscope.files.writing import write_text
from vafscope.read.sheet import read_sheet
from vafscope.report.cohort_charts import cohort_charts
from vafscope.run.cohort import run_cohort
from vafscope.run.guides import GuideFiles
from vafscope.run.reports import OutputOptions
from vafscope.store import layout

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class CohortAnalysis:
    """The tables of an output folder, each with its file's columns."""

    summary: "pd.DataFrame"
    groups: "pd.DataFrame"  # cohort.tsv
    comparisons: "pd.DataFrame"
    genes: "pd.DataFrame"
    mutations: "pd.DataFrame"  # those that change a protein
    messages: list[str]  # the warnings and errors that `vafscope run` prints
    _results: list[Result]

    def plot(self, name: str = "share_selected") -> Figure:
        """One of share_selected, subclone_size, fitness and mutation_rate."""
        return named_figure(cohort_charts(self._results, cohort_answers(self._results)), name)

    def __repr__(self) -> str:
        return str(self.groups.iloc[:, :5])


def analyse_cohort(
    sheet: FileOrTable,
    outdir: FileName | None = None,
    *,
    purity_table: "FileOrTable | None" = None,
    segments: "FileOrTable | None" = None,
    group_by: str | None = None,
    genes: Iterable[str] = (),
    fasta: FileName | None = None,
    signatures: "FileOrTable | None" = None,
    fixed_purity: bool = False,
    accept_filters: Iterable[str] | str = (),
    columns: Mapping[str, str] | None = None,
    autosomes: Autosomes = None,
    model: FileName = "default",
    tumour_size: float = DEFAULTS.tumour_size,
    death_ratio: float = DEFAULTS.death_ratio,
    clustering: ClusteringMethod | None = None,
    seed: int = 1,
    jobs: int = 1,
    overwrite: bool = False,
) -> CohortAnalysis:
    """Analyse a cohort, exactly as `vafscope run` does. A sample that fails gets the call `failed`.

    Args:
        sheet: A sample sheet, or a cohort's table of mutations; as a file or a DataFrame.
        outdir: Where to keep the pages and each sample's and patient's files. Without one they are discarded.

    Raises:
        InputError: With the cause, if the sheet or an option cannot be used.
    """
    reading = read_options(accept_filters, columns, fixed_purity, autosomes, fasta)
    settings = checked_settings(model, tumour_size, death_ratio, seed, clustering, reading)
    forget_pipes()
    with ExitStack() as stack:
        tables = {"sheet": sheet, "purities": purity_table, "segments": segments, "signatures": signatures}
        files = {name: stack.enter_context(as_file(table, name)) for name, table in tables.items()}
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        write_text(listed := scratch / "genes", "\n".join([genes] if isinstance(genes, str) else genes))
        assert files["sheet"]
        # A DataFrame's relative paths start in the working folder.
        base = None if isinstance(sheet, str | PathLike) else Path()
        samples, _ = read_sheet(files["sheet"], files["purities"], files["segments"], reading, base, group_by=group_by)
        guides = GuideFiles(listed if genes else None, None if fasta is None else Path(fasta), files["signatures"])
        folder = scratch / "results" if outdir is None else Path(outdir)
        with threadpool_limits(1):
            done = run_cohort(
                samples, settings, None, OutputOptions(folder, guides, (), overwrite, jobs, group_by), files.values()
            )
        names = (layout.SUMMARY, layout.COHORT, layout.COMPARISONS, layout.GENES, layout.MUTATIONS)
        summary, groups, comparisons, by_gene, mutations = (frame(text_blocks(folder / name)) for name in names)
    return CohortAnalysis(summary, groups, comparisons, by_gene, mutations, done.warnings + done.errors, done.results)

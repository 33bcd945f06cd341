"""Options that several commands share."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vafscope.core.assumptions import Assumptions
from vafscope.core.options import BOUNDS, FIGURE_FORMATS, ClusteringMethod

if TYPE_CHECKING:
    from vafscope.read.caller_verdicts import ReadOptions

TUMOUR_SIZE, DEATH_RATIO = Assumptions()


def bounded(name: str, description: str) -> Any:
    return typer.Option(min=BOUNDS[name].low, max=BOUNDS[name].high, help=description)


SheetOption = Annotated[
    Path, typer.Option("--input", help="A sheet with the columns sample and vcf, or a cohort's MAF or count table.")
]
PurityTable = Annotated[Path | None, typer.Option(help="Purities by sample, for those that the sheet gives none.")]
Outdir = Annotated[Path, typer.Option(help="Folder for the results.")]
Tumour = Annotated[str | None, typer.Option(help="The tumour's column or barcode, where the file does not say.")]
Normal = Annotated[str | None, typer.Option(help="The matched normal's column or name, where the file does not say.")]
Patient = Annotated[str | None, typer.Option(help="The patient's name.")]
CohortSegments = Annotated[Path | None, typer.Option(help="Segments by sample, for those that the sheet gives none.")]
AcceptFilters = Annotated[
    list[str] | None, typer.Option("--accept-filter", help="Keep calls that carry only such flags; repeatable.")
]
FixedPurity = Annotated[bool, typer.Option("--fixed-purity", help="Use given purities as they are.")]
Autosomes = Annotated[
    str | None, typer.Option(help="Their number, as 38, or names, as 2L,2R,3L,3R,4.  [default: as the files show]")
]
Columns = Annotated[str | None, typer.Option(help="Map a table's columns, as in alt_reads=NAME,depth=NAME.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Allow removing finished samples, and replacing files that are not ours.")
]
ModelName = Annotated[str, typer.Option("--model", help="A shipped model's name, or a model file.")]
Seed = Annotated[int, bounded("seed", "Seed of the random numbers.")]
TumourSize = Annotated[float, bounded("tumour_size", "Cells in the tumour, on which fitness depends.")]
DeathRatio = Annotated[float, bounded("death_ratio", "The cells' death rate over their birth rate.")]
Clustering = Annotated[
    ClusteringMethod | None,
    typer.Option(help="Ours, or one of the TumE paper's two.  [default: mixture; binomial for a tume model]"),
]
KeepGoing = Annotated[
    bool, typer.Option("--keep-going", help="If the sample fails, record that for later stages and exit 0.")
]
Base = Annotated[str | None, typer.Option(help="Where relative paths start.  [default: the sheet's folder]")]
Genes = Annotated[Path | None, typer.Option(help="Gene symbols to mark among the protein-changing mutations.")]
Figures = Annotated[str | None, typer.Option(help="Also write each figure as a file: any of svg,pdf,png.")]
MutationTables = Annotated[
    list[Path] | None,
    typer.Option(help="Each sample's table from cluster, in the same order.  [default: beside its result]"),
]
Fasta = Annotated[Path | None, typer.Option(help="The indexed reference, for autosomes, contexts and CRAM files.")]
Signatures = Annotated[Path | None, typer.Option(help="A catalogue in COSMIC's table format, to fit to each clone.")]
GroupBy = Annotated[str | None, typer.Option(help="The sheet's column to compare samples by.  [default: group]")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Cores to use.  [default: all that this task was given]")]


def figure_formats(figures: str | None) -> tuple[str, ...]:
    formats = tuple(dict.fromkeys(figures.lower().split(","))) if figures else ()
    if not set(formats) <= set(FIGURE_FORMATS):
        raise typer.BadParameter("choose from svg, pdf and png, separated by commas", param_hint="--figures")
    return formats


def mutation_tables(results: list[Path], given: list[Path] | None) -> list[Path]:
    from vafscope.store.layout import MUTATIONS

    if given and len(given) != len(results):
        raise typer.BadParameter("give one for each result", param_hint="--mutations")
    return given or [path.with_name(MUTATIONS) for path in results]


def read_options(accept_filters: list[str] | None, columns: str | None, **others: Any) -> "ReadOptions":
    from vafscope.read.caller_verdicts import ReadOptions
    from vafscope.read.table_formats import parse_columns

    return ReadOptions.of(accept_filters, parse_columns(columns), **others)


def tell(lines: Iterable[str]) -> None:
    """To standard error, which leaves standard output to results."""
    for line in lines:
        print(line, file=sys.stderr)


def cores(jobs: int | None) -> int:
    """Honours CPU affinity, and the grants of schedulers that do not set it."""
    if jobs is not None:
        return jobs
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    granted = (os.environ.get(name, "") for name in ("SLURM_CPUS_PER_TASK", "GALAXY_SLOTS", "NSLOTS", "NCPUS"))
    return max(min([available, *(int(count) for count in granted if count.isdecimal())]), 1)

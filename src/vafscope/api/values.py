"""What the API takes and gives: tables, figures and settings."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

from vafscope.core.assumptions import Assumptions
from vafscope.core.options import FIGURE_FORMATS, ClusteringMethod, check_bounds, check_clustering
from vafscope.read.caller_verdicts import ReadOptions
from vafscope.read.table_formats import parse_columns
from vafscope.report.spectra import matrix_lines, signature_lines
from vafscope.report.svg import Chart
from vafscope.run.guides import GuideFiles, Guides
from vafscope.run.sample import Settings
from vafscope.signatures.stage import Spectra
from vafscope.store.figures import write_figure
from vafscope.support.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FileName: TypeAlias = str | PathLike[str]
FileOrTable: TypeAlias = "str | PathLike[str] | pd.DataFrame | Mapping[str, Any]"
Autosomes: TypeAlias = int | str | Iterable[str] | None
DEFAULTS = Assumptions()


@dataclass(frozen=True)
class Figure:
    """Shows itself in a notebook."""

    chart: Chart

    def _repr_svg_(self) -> str:
        return str(self.chart.svg())

    def save(self, path: str | PathLike[str]) -> None:
        """Write SVG, PDF or PNG, by the path's ending."""
        if Path(path).suffix[1:] not in FIGURE_FORMATS:
            raise InputError(f"{path}: a figure's name must end in .svg, .pdf or .png.")
        write_figure(Path(path), self.chart)


def named_figure(charts: Mapping[str, Chart], name: str) -> Figure:
    if name not in charts:
        raise InputError(f"There is no figure '{name}'. There are: {', '.join(charts) or 'none'}.")
    return Figure(charts[name])


def frame(lines: Iterable[str]) -> "pd.DataFrame":
    import pandas as pd

    names = (
        *("chrom", "other_chrom", "ref", "alt", "gene", "protein_change", "mutation_id", "id", "mate_id"),
        *("clone", "parent", "sample", "other_sample", "patient", "group", "other_group"),
    )
    text = io.StringIO("".join(lines))
    return pd.read_csv(
        text, sep="\t", dtype=dict.fromkeys(names, "string"), keep_default_na=False, na_values=["NA", ""]
    )


@contextmanager
def as_file(table: "FileOrTable | None", name: str) -> Iterator[Path | None]:
    """A DataFrame goes through the same readers as a file, and so meets the same checks."""
    if table is None or isinstance(table, str | PathLike):
        yield None if table is None else Path(table)
        return
    import pandas as pd

    with TemporaryDirectory() as folder:
        pd.DataFrame(table).to_csv(path := Path(folder, name), sep="\t", index=False, na_rep="NA")
        yield path


def guides_of(fasta: FileName | None, signatures: "FileOrTable | None") -> Guides:
    with as_file(signatures, "signatures") as catalogue:
        return Guides.read(GuideFiles(None, None if fasta is None else Path(fasta), catalogue))


class WithSpectra(ABC):
    """A sample or a patient."""

    @cached_property
    @abstractmethod
    def _spectra(self) -> Spectra: ...

    @property
    def spectra(self) -> "pd.DataFrame":
        """Each clone's 96 channels, or without contexts its six classes."""
        by_channel = any(each.channels is not None for each in self._spectra.clones)
        return frame(matrix_lines(self._spectra, by_channel)).set_index("MutationType")

    @property
    def signatures(self) -> "pd.DataFrame":
        """The columns of `signatures.tsv`."""
        return frame(signature_lines(self._spectra))


def checked_settings(
    model: FileName,
    tumour_size: float,
    death_ratio: float,
    seed: int,
    clustering: ClusteringMethod | None,
    reading: ReadOptions,
) -> Settings:
    check_bounds(tumour_size=tumour_size, death_ratio=death_ratio, seed=seed)
    check_clustering(clustering)
    return Settings(str(model), Assumptions(float(tumour_size), float(death_ratio)), int(seed), clustering, reading)


def read_options(
    accept_filters: Iterable[str] | str,
    columns: Mapping[str, str] | None,
    fixed_purity: bool,
    autosomes: Autosomes,
    fasta: FileName | None,
) -> ReadOptions:
    flags = [accept_filters] if isinstance(accept_filters, str) else accept_filters
    reference = None if fasta is None else Path(fasta)
    return ReadOptions.of(flags, parse_columns(columns), autosomes, fixed_purity=bool(fixed_purity), fasta=reference)

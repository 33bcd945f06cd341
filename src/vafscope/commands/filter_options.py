"""Options that say which filter to use, and turning them into filters."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from vafscope.errors import InputError

if TYPE_CHECKING:
    from vafscope.filter.model import Filter
    from vafscope.read.sources import SourceFiles

Sources = Annotated[Path | None, typer.Option(help="Sheet of labelled call sets, with the columns vcf and truth.")]
SourcePairs = Annotated[
    list[str] | None,
    typer.Option("--source", help="One source without a sheet, as VCF::TRUTH[::TUMOUR[::REFERENCE]]; repeatable."),
]
Method = Annotated[
    Literal["pooled", "tca"] | None,
    typer.Option(help="One calibrated model on all sources, or the TLsub paper's vote.  [default: pooled]"),
]
Threshold = Annotated[float, typer.Option(min=0, max=1, help="Calls pass above this probability.")]


def source_files(sheet: Path | None, pairs: Sequence[str] | None) -> "list[SourceFiles]":
    from vafscope.read.sources import SourceFiles, read_sources_sheet

    sources = read_sources_sheet(sheet) if sheet else []
    for pair in pairs or ():
        vcf, truth, tumour, reference, *_ = [*pair.split("::"), "", "", ""]
        if not (vcf and truth):
            raise InputError(f"--source {pair}: write the calls and their truth as VCF::TRUTH.")
        sources.append(
            SourceFiles(Path(vcf), Path(truth), None, tumour or None, Path(reference) if reference else None)
        )
    return sources


def filter_inputs(models: Sequence[str], sources: "Sequence[SourceFiles]") -> list[Path]:
    from vafscope.shipped import filter_model_path

    return [*map(filter_model_path, models), *(path for source in sources for path in source.files)]


def gather_filters(
    models: Sequence[str], sources: "Sequence[SourceFiles]", method: Literal["pooled", "tca"] | None, seed: int
) -> "list[Filter]":
    """Filters fitted to the sources, then those of the models. The first for a caller is the one used."""
    from vafscope.filter.model import fit_filters
    from vafscope.filter.model_files import load_filters
    from vafscope.read.sources import read_sources

    loaded = [each for model in models for each in load_filters(model)]
    if method and not sources and (other := next((each for each in loaded if each.card.method != method), None)):
        raise InputError(f"The model was trained with the method '{other.card.method}'. For '{method}', give sources.")
    return fit_filters(read_sources(sources), method or "pooled", seed) + loaded

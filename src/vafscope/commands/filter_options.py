"""Options that say which filter to use."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from vafscope.support.errors import InputError

if TYPE_CHECKING:
    from vafscope.filter.sources import SourceFiles

Sources = Annotated[Path | None, typer.Option(help="Sheet of labelled call sets, with the columns vcf and truth.")]
SourcePairs = Annotated[
    list[str] | None,
    typer.Option("--source", help="One source without a sheet, as VCF::TRUTH[::TUMOUR[::REFERENCE]]; repeatable."),
]
Method = Annotated[
    Literal["pooled", "tca"] | None,
    typer.Option(help="One calibrated model on all sources, or the TLsub paper's vote.  [default: pooled]"),
]
Overrule = Annotated[
    list[str] | None,
    typer.Option(help="Let the filter pass calls with this flag, though it is unknown or not somatic; repeatable."),
]
Threshold = Annotated[float, typer.Option(min=0, max=1, help="Calls pass above this probability.")]


def source_files(sheet: Path | None, pairs: Sequence[str] | None) -> "list[SourceFiles]":
    from vafscope.filter.sources import SourceFiles, read_sources_sheet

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
    from vafscope.models.shipped import filter_model_path

    return [*map(filter_model_path, models), *(path for source in sources for path in source.files)]


def overruled_flags(given: Sequence[str] | None) -> list[str]:
    return [flag.strip() for text in given or () for flag in text.split(",")]

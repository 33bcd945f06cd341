"""Labelled sources for the filter: pairs of a call set and its truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vafscope.core.samples import SampleNames
from vafscope.files.rows import MISSING, parse_number
from vafscope.files.table import describe_opening, find_table
from vafscope.filter.features import caller_of, declared_features, offered_features, read_call_set
from vafscope.filter.labels import Labelled, labelled
from vafscope.read.callers import without_contigs
from vafscope.read.fasta import open_reference
from vafscope.read.junctions import Site
from vafscope.read.sheet import sheet_path
from vafscope.read.vcf import positions
from vafscope.read.vcf_text import FILTER, open_vcf
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_SAMPLES


@dataclass(frozen=True)
class SourceFiles:
    vcf: Path
    truth: Path
    proportion: float | None = None
    tumour: str | None = None
    reference: Path | None = None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.vcf, self.truth, self.reference) if path]


def read_sources_sheet(path: Path, base: Path | None = None) -> list[SourceFiles]:
    table = find_table(path, {"vcf", "truth"}.issubset)
    if table is None:
        raise InputError(f"{path.name}: a sheet of sources needs the columns vcf and truth. {describe_opening(path)}")
    rows, sources = table.read(["vcf", "truth", "proportion", "tumour", "tumor", "reference"], MAX_SAMPLES), []
    for row, line in enumerate(rows.lines):
        given = {key: cells[row] for key, cells in rows.cells.items() if cells[row].lower() not in MISSING}
        files = {
            key: sheet_path(base or path.parent, given[key]) for key in ("vcf", "truth", "reference") if key in given
        }
        if not {"vcf", "truth"} <= set(files):
            raise InputError(f"{path.name}, line {line}: each source needs both a vcf and a truth.")
        stated = given.get("proportion", "")
        try:
            proportion = parse_number(stated.removesuffix("%").strip()) / (100 if stated.endswith("%") else 1)
        except ValueError as error:
            raise InputError(f"{path.name}, line {line}: the proportion '{stated}' is not a number.") from error
        if proportion <= 0 or proportion > 1:
            raise InputError(
                f"{path.name}, line {line}: the proportion '{stated}' must be above 0 and at most 1, or 100%."
            )
        tumour = given.get("tumour", given.get("tumor"))
        known = proportion if math.isfinite(proportion) else None
        sources.append(SourceFiles(files["vcf"], files["truth"], known, tumour, files.get("reference")))
    return sources


def read_sources(sources: Sequence[SourceFiles], declared: bool = True) -> dict[str, list[Labelled]]:
    """The labelled calls, by caller. Without the `declared` features, each is read as an unknown caller's is."""
    callers, headers = [], dict[str, list[str]]()
    for vcf in (open_vcf(source.vcf) for source in sources):
        callers.append(caller_of(vcf))
        headers.setdefault(callers[-1], []).append(without_contigs(vcf.header))
    features = {
        caller: offered_features(declared_features(caller) if declared else [], own) for caller, own in headers.items()
    }
    by_caller: dict[str, list[Labelled]] = {}
    names = [source.vcf.name for source in sources]
    for number, (source, caller) in enumerate(zip(sources, callers, strict=True), 1):
        calls = read_call_set(source.vcf, SampleNames(source.tumour), features[caller], keep_sites=True)
        name = source.vcf.name + f" (source {number})" * (names.count(source.vcf.name) > 1)
        reference = open_reference(source.reference) if source.reference else None
        truth = read_truth(source.truth)
        found = labelled(calls, features[caller], truth, source.truth.name, name, source.proportion, reference)
        by_caller.setdefault(caller, []).append(found)
    return by_caller


def read_truth(path: Path) -> list[Site]:
    return [
        Site.of(record, pos)
        for records in open_vcf(path).batches
        for record, pos in zip(records, positions(records, path.name).tolist(), strict=True)
        if not {"PASS", "."}.isdisjoint(record[FILTER].split(";"))
    ]

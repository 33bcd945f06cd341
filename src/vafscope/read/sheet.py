"""The samples of a cohort: from a sheet or a variant file, with the cohort's tables of purities and segments."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from vafscope.core.samples import Sample, TumourFacts
from vafscope.files.reading import is_pipe
from vafscope.files.rows import MISSING
from vafscope.files.table import describe_opening, find_table
from vafscope.files.tsv import unguarded
from vafscope.files.urls import is_url, location_text, url_as_path
from vafscope.read.caller_verdicts import ReadOptions
from vafscope.read.facts import is_purity_value, parse_doublings, parse_ploidy, parse_purity, parse_sex, purity_cells
from vafscope.read.purity import read_purity_table, with_table_purity
from vafscope.read.sample_column import row_labels
from vafscope.read.sample_names import listing, qualified_labels
from vafscope.read.segments import with_table_segments
from vafscope.read.sheet_columns import is_sheet_header, sheet_columns
from vafscope.read.variants import tumours_in
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_SAMPLES

_MAX_FAULTS_SHOWN = 50
_FILE_COLUMNS = ("vcf", "purity", "segments", "sv_vcf", "bam", "targets")
Value = TypeVar("Value")


class Sheet(NamedTuple):
    samples: list[Sample]
    notes: list[str]  # on how it was read


def read_sheet(
    path: Path,
    purity_table: Path | None = None,
    segments: Path | None = None,
    options: ReadOptions | None = None,
    base: Path | None = None,
    *,
    group_by: str | None = None,
    allow_urls: bool = False,
) -> Sheet:
    """All of a sheet's faults are raised together. Its files are not opened, so a bad one fails only its sample.

    A variant file serves as the sheet of the samples in it. Relative paths start at `base`, or at the sheet's folder.
    """
    tumours = tumours_in(path, options or ReadOptions())
    if tumours is None:
        samples, notes = _listed_samples(path, base or (Path() if is_pipe(path) else path.parent), allow_urls)
    else:
        samples, notes = _samples_of_variant_file(sheet_path(Path(), str(path)), tumours), []
    if purity_table:
        _check_purity_table(samples, purity_table)
        samples = [with_table_purity(sample, sheet_path(Path(), str(purity_table)), group_by) for sample in samples]
    if segments:
        segments = sheet_path(Path(), str(segments))
        samples = [with_table_segments(sample, segments, alone=len(samples) == 1) for sample in samples]
        if not any(sample.segments for sample in samples):
            raise InputError(f"{segments.name}: lists none of the samples, such as '{samples[0].name}'.")
    lacking = Counter(note for sample in samples for note in sample.notes)
    notes += [note.replace("this sample", f"{count} of the {len(samples)} samples") for note, count in lacking.items()]
    return Sheet(samples, notes)


def sheet_path(base: Path, text: str) -> Path:
    """Absolute, without following links, so that every route names a file alike."""
    if is_url(text):
        return url_as_path(text)
    if is_url(base) and not text.startswith("/"):
        return url_as_path(f"{location_text(base).rstrip('/')}/{text}")
    return Path(os.path.abspath(base / os.path.expanduser(text)))  # noqa: PTH100, PTH111


def name_from_file(path: Path) -> str:
    return path.name.split(".")[0] or "sample"


def _samples_of_variant_file(path: Path, tumours: Mapping[str, str | None]) -> list[Sample]:
    if len(tumours) > MAX_SAMPLES:
        raise InputError(f"{path.name}: more than the limit of {MAX_SAMPLES:,} samples.")
    named = [Sample(name, path, patient=patient) for name, patient in tumours.items()]
    return named or [Sample(name_from_file(path), path)]


def _listed_samples(path: Path, base: Path, allow_urls: bool) -> tuple[list[Sample], list[str]]:
    table = find_table(path, is_sheet_header)
    if table is None:
        raise InputError(
            f"{path.name}: a sample sheet needs the columns sample and vcf, and a table of mutations read counts. "
            + describe_opening(path)
        )
    columns, skipped = sheet_columns(table), list[int]()
    carried = [key for key in columns.carried if table.keys.count(key) == 1]
    rows = table.read([*columns.ours.values(), *carried], MAX_SAMPLES, skipped)
    ours = {column: list(map(unguarded, rows.cells[key])) for column, key in columns.ours.items()}
    ours["purity"] = purity_cells(table, rows, columns.ours.get("purity"))
    names, _ = qualified_labels(ours["sample"], row_labels(rows, None, columns.ours.get("patient"))[1])
    notes, faults = columns.notes, columns.faults
    if skipped:
        notes.append(f"Skipped as comments or totals: line {', '.join(map(str, skipped[:_MAX_FAULTS_SHOWN]))}.")
    if names != ours["sample"]:
        notes.append("Samples whose name several patients share are named patient_sample.")

    samples = []
    first_line: dict[str, int] = {}
    for row, (line, name) in enumerate(zip(rows.lines, names, strict=True)):
        own = {column: cells[row] for column, cells in ours.items()}
        sample, problems = _sample(name, own, base)
        problems += [
            f"the {column} '{own[column]}' is a URL; download the file and give its path, or use the Nextflow pipeline"
            for column in _FILE_COLUMNS
            if not allow_urls and is_url(own.get(column, ""))
        ]
        if name and first_line.setdefault(name.casefold(), line) != line:
            problems.append(f"sample '{name}' is also on line {first_line[name.casefold()]}")
        faults += [f"line {line}: {problem}" for problem in problems]
        samples.append(
            replace(sample, carried={table.name_of(key): unguarded(rows.cells[key][row]) for key in carried})
        )
    if faults:
        more = [f"and {len(faults) - _MAX_FAULTS_SHOWN} more"] if len(faults) > _MAX_FAULTS_SHOWN else []
        raise InputError("\n  ".join([f"{path.name}: please correct the sheet:", *faults[:_MAX_FAULTS_SHOWN], *more]))
    return samples, notes


def _sample(name: str, cells: Mapping[str, str], base: Path) -> tuple[Sample, list[str]]:
    given = {column: text for column, text in cells.items() if text.lower() not in MISSING}
    problems = [f"the {column} holds a line break or tab" for column, text in cells.items() if set(text) & set("\t\n")]
    if "\N{REPLACEMENT CHARACTER}" in "".join(cells.values()):
        problems.append("the text is not UTF-8; save the sheet as 'CSV UTF-8'")
    if not cells["sample"]:
        problems.append("the sample has no name")
    if "vcf" not in given:
        problems.append("the vcf column is empty")

    def parsed(column: str, parse: Callable[[str], Value | None]) -> Value | None:
        try:
            return parse(given.get(column, ""))
        except ValueError as error:
            problems.append(str(error))
            return None

    def file(column: str) -> Path | None:
        return sheet_path(base, given[column]) if column in given else None

    purity_file = file("purity") if _is_path(given.get("purity", ""), base) else None
    facts = TumourFacts(
        None if purity_file else parsed("purity", parse_purity),
        parsed("ploidy", parse_ploidy),
        parsed("doublings", parse_doublings),
        parsed("sex", parse_sex),
    )
    sample = Sample(
        name=name,
        variants=sheet_path(base, cells["vcf"]),
        facts=facts,
        purity_file=purity_file,
        segments=file("segments"),
        structural=file("sv_vcf"),
        patient=given.get("patient"),
        tumour=given.get("tumour"),
        normal=given.get("normal"),
        group=given.get("group"),
        time=given.get("time"),
        alignments=file("bam"),
        targets=file("targets"),
    )
    return sample, problems


def _is_path(purity: str, base: Path) -> bool:
    """A word such as "high" is a wrong number, and not a missing file."""
    if is_purity_value(purity) or purity.startswith("#"):  # a spreadsheet's error value
        return False
    return bool(set(purity) & set("./")) or os.path.exists(sheet_path(base, purity))  # noqa: PTH110


def _check_purity_table(samples: Sequence[Sample], path: Path) -> None:
    """A table that serves no sample is the wrong table, or is in the wrong unit."""
    table = read_purity_table(path)
    fault = InputError(f"{table.file}: no sample is in this purity table, which has {listing(table.labels.all)}.")
    for label in filter(None, (table.labels.find(sample.names, own_file=False) for sample in samples)):
        try:
            table.facts(label)
        except InputError as error:
            fault = error
        else:
            return
    raise fault

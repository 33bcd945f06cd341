"""Tables of mutations: the output of purity-adjust, and `mutations.tsv.gz`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import StringIO
from itertools import chain, takewhile, zip_longest
from pathlib import Path

import numpy as np

from vafscope.adjust.stage import Adjusted
from vafscope.adjust.usable import Use
from vafscope.clones.assignment import Assignment
from vafscope.clones.stage import Clustered
from vafscope.core.clones import CLONE_NAMES, CLONES
from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.result import Result, StructuralCall
from vafscope.core.vaf_scale import vaf_scale
from vafscope.files import tsv
from vafscope.files.reading import text_blocks
from vafscope.files.rows import Rows
from vafscope.files.table import column_key, find_table
from vafscope.files.writing import write_text
from vafscope.store import packed
from vafscope.store.results import parse_record, parse_result
from vafscope.support.arrays import Floats, distinct
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_COPIES, MAX_RECORDS

_RECORD_PREFIX, _JUNCTION_PREFIX = "##vafscope=", "##junction="
_TEXTS = ("chrom", "ref", "alt", "gene", "protein_change")
_STORED_KEYS = ("pos", "altreads", "depth", "totalcn", "minorcn", "use", *map(column_key, _TEXTS))
_PROBABILITIES = tuple(f"p_{clone}" for clone in CLONES)
_FRACTIONS = ("cell_fraction", "cell_fraction_lo", "cell_fraction_hi", "observed_cell_fraction")
_CLONE_NUMBERS = (*_PROBABILITIES, "p_clone", "multiplicity", *_FRACTIONS)
# These stand last in the table, so that the columns of earlier releases keep their places.
_LAST_NUMBERS = ("p_subclone3", "p_clone", "cell_fraction_lo", "cell_fraction_hi")
# Tables of earlier releases lack these.
_LATER_TEXTS = (
    "normal_cn",
    "mutation_id",
    "in_population",
    "context",
    "segment_start",
    "segment_end",
    "p_multiplicity",
)
_LATER_KEYS = tuple(map(column_key, (*_LATER_TEXTS, *_LAST_NUMBERS)))
_LABELS = np.array([use.label for use in Use], object)
Columns = dict[str, list[str]]


def write_extracted(path: Path, mutations: Mutations) -> None:
    write_text(path, _table(len(mutations), lambda rows: _count_columns(mutations[rows])))


def write_adjusted(path: Path, adjusted: Adjusted) -> None:
    """A table of mutations, under a line that holds the sample's record and one for each structural call."""
    if packed.is_packed(path):
        return packed.pack_adjusted(path, adjusted)

    def columns(rows: slice) -> Columns:
        first = _adjusted_columns(adjusted, adjusted.result, rows)
        return first | _last_columns(adjusted, rows) | _segment_columns(adjusted, rows)

    table = _table(len(adjusted.use), columns)
    record = adjusted.result.model_dump_json(exclude={"structural": {"calls"}})
    calls = adjusted.result.structural.calls if adjusted.result.structural else []
    junctions = (f"{_JUNCTION_PREFIX}{call.model_dump_json(exclude_defaults=True)}\n" for call in calls)
    write_text(path, chain([f"{_RECORD_PREFIX}{record}\n"], junctions, table))


def read_adjusted_record(path: Path) -> Result:
    if packed.is_packed(path):
        return parse_result(path, packed.packed_record(path), "purity-adjust")
    lines = chain.from_iterable(map(StringIO, text_blocks(path)))
    result = parse_result(path, next(lines, "").removeprefix(_RECORD_PREFIX).encode(), "purity-adjust")
    if result.structural:
        listed = takewhile(lambda line: line.startswith(_JUNCTION_PREFIX), lines)
        calls = (line.removeprefix(_JUNCTION_PREFIX) for line in listed)
        result.structural.calls = [parse_record(StructuralCall, path, call, "purity-adjust") for call in calls]
    return result


def read_adjusted(path: Path, record: Result) -> Adjusted:
    if packed.is_packed(path):
        return packed.unpack_adjusted(path, record)
    return _read_table(path, record, (), lambda _: None)


def read_clustered(path: Path, result: Result) -> Clustered:
    """From a table that `write_mutations` wrote."""
    parts = [Assignment.blank()]
    keys = [column_key(name) for name in ("clone", *_CLONE_NUMBERS)]
    adjusted = _read_table(path, result, keys, lambda rows: parts.append(_stored_assignment(rows)))
    return Clustered(result, adjusted, Assignment.join(parts), np.arange(len(adjusted.use)) + 1)


def _read_table(path: Path, result: Result, more_keys: Sequence[str], read_more: Callable[[Rows], None]) -> Adjusted:
    table = find_table(path, {*_STORED_KEYS, *more_keys}.difference(_LATER_KEYS).issubset)
    if table is None:
        raise InputError(f"{path.name}: not a table of mutations that vafscope wrote.")
    parts, uses = [], [np.zeros(0, np.int8)]
    for rows in table.chunks([*_STORED_KEYS, *_LATER_KEYS, *more_keys], MAX_RECORDS):
        parts.append(_stored_mutations(rows))
        uses.append(_codes(rows, "use", {use.label: use.value for use in Use}))
        read_more(rows)
    mutations, source = replace(Mutations.join(parts), assembly=result.assembly), result.source
    possible = (mutations.alt_reads >= 0) & (mutations.depth >= np.maximum(mutations.alt_reads, 1))
    possible &= (
        (mutations.minor_cn <= mutations.total_cn)
        & (mutations.total_cn >= UNKNOWN)
        & (mutations.total_cn <= MAX_COPIES)
    )
    if len(mutations) != (source.records - sum(source.dropped.values()) if source else 0) or not possible.all():
        raise InputError(f"{path.name}: does not hold the mutations of sample '{result.sample}' as they were written.")
    return Adjusted(result, mutations, np.concatenate(uses))


def write_mutations(path: Path, clustered: Clustered) -> None:
    write_text(path, mutation_lines(clustered))


def mutation_lines(clustered: Clustered) -> Iterator[str]:
    def columns(rows: slice) -> Columns:
        adjusted = clustered.adjusted
        clones, last = _clone_columns(clustered, rows)
        first = _adjusted_columns(adjusted, clustered.result, rows)
        return first | clones | _last_columns(adjusted, rows) | last | _segment_columns(adjusted, rows)

    return _table(len(clustered.adjusted.use), columns)


def _stored_mutations(rows: Rows) -> Mutations:
    def text(name: str) -> object:
        cells = rows.cells.get(column_key(name)) or [""] * len(rows)
        original = {cell: "" if cell == "NA" else tsv.unguarded(cell) for cell in set(cells)}
        if len(original) == 1:
            return np.full(len(cells), original[cells[0]], object)
        return texts(list(map(original.__getitem__, cells)))

    return Mutations.build(
        rows.whole("altreads"),
        rows.whole("depth"),
        pos=rows.whole("pos"),
        total_cn=rows.whole("totalcn").astype(np.int16),
        minor_cn=rows.whole("minorcn").astype(np.int16),
        normal_cn=rows.whole("normalcn").astype(np.int16),
        segment_start=rows.whole("segmentstart"),
        segment_end=rows.whole("segmentend"),
        in_population=rows.whole("inpopulation") == 1,
        **{name: text(name) for name in (*_TEXTS, "mutation_id", "context")},
    )


def _stored_assignment(rows: Rows) -> Assignment:
    clone = _codes(rows, "clone", {name: index for index, name in enumerate(CLONE_NAMES)} | {"NA": UNKNOWN})
    numbers = np.array([rows.number(column_key(name)) for name in _CLONE_NUMBERS])
    probabilities, (p_clone, multiplicity, *fractions) = numbers[: len(CLONES)].T, numbers[len(CLONES) :]
    # Earlier releases had no third subclone or no peaks, so their columns give what they lack.
    probabilities[clone != UNKNOWN] = np.nan_to_num(probabilities[clone != UNKNOWN])
    p_clone = np.where(np.isnan(p_clone), probabilities.max(axis=1), p_clone)
    cells, index = distinct(rows.cells.get("pmultiplicity") or ["NA"] * len(rows))
    try:
        lists = [[float(each.replace("NA", "nan")) for each in cell.split(";")] for cell in cells]
    except ValueError as error:
        raise InputError(f"{rows.file}: the column 'p_multiplicity' holds other than numbers.") from error
    by_copies = np.array(list(zip_longest(*lists, fillvalue=0.0))).T[index]
    return Assignment(clone, p_clone, probabilities, multiplicity, by_copies, *fractions)


def _codes(rows: Rows, key: str, codes: Mapping[str, int]) -> np.ndarray:
    try:
        return np.array(list(map(codes.__getitem__, rows.cells[key])), np.int8)
    except KeyError as error:
        raise InputError(f"{rows.file}: {error} is not a value of the column '{key}'.") from error


def _table(size: int, columns: Callable[[slice], Columns]) -> Iterator[str]:
    for start in range(0, max(size, 1), tsv.ROWS_AT_ONCE):
        yield from tsv.lines(columns(slice(start, start + tsv.ROWS_AT_ONCE)), header=start == 0)


def _count_columns(mutations: Mutations) -> Columns:
    return {
        "chrom": tsv.text_cells(mutations.chrom),
        "pos": tsv.whole_cells(mutations.pos),
        "ref": tsv.text_cells(mutations.ref),
        "alt": tsv.text_cells(mutations.alt),
        "alt_reads": tsv.whole_cells(mutations.alt_reads),
        "depth": tsv.whole_cells(mutations.depth),
    }


def _adjusted_columns(adjusted: Adjusted, result: Result, rows: slice) -> Columns:
    mutations = adjusted.mutations[rows]
    vaf = mutations.alt_reads / mutations.depth
    purity = (result.purity and result.purity.used) or np.nan
    scale = vaf_scale(purity, np.where((mutations.total_cn > 0) & mutations.autosomal, mutations.total_cn, np.nan))
    return _count_columns(mutations) | {
        "total_cn": tsv.whole_cells(mutations.total_cn),
        "major_cn": tsv.whole_cells(mutations.major_cn),
        "minor_cn": tsv.whole_cells(mutations.minor_cn),
        "vaf": tsv.number_cells(vaf),
        "corrected_vaf": tsv.number_cells(vaf / scale),
        "use": _LABELS[adjusted.use[rows]].tolist(),
        "gene": tsv.text_cells(mutations.gene),
        "protein_change": tsv.text_cells(mutations.protein_change),
    }


def _last_columns(adjusted: Adjusted, rows: slice) -> Columns:
    return {
        "normal_cn": tsv.whole_cells(adjusted.mutations.normal_cn[rows]),
        "mutation_id": tsv.text_cells(adjusted.mutations.mutation_id[rows]),
        "in_population": tsv.whole_cells(adjusted.mutations.in_population[rows].astype(np.int8)),
        "context": tsv.text_cells(adjusted.mutations.context[rows]),
    }


def _segment_columns(adjusted: Adjusted, rows: slice) -> Columns:
    start, end = adjusted.mutations.segment_start[rows], adjusted.mutations.segment_end[rows]
    return {"segment_start": tsv.repeated_cells(start), "segment_end": tsv.repeated_cells(end)}


def _clone_columns(clustered: Clustered, rows: slice) -> tuple[Columns, Columns]:
    """Those that stand in the middle of the table, and those at its end."""
    groups, index = np.unique(clustered.group[rows], return_inverse=True)
    own = clustered.assignment.take(groups)
    fractions = (own.cell_fraction, own.cell_fraction_lo, own.cell_fraction_hi, own.observed_fraction)
    numbers = (*own.probabilities.T, own.p_clone, own.multiplicity, *fractions)
    cells = {"clone": texts([*CLONE_NAMES, "NA"])[own.clone].tolist()}
    cells |= {name: tsv.number_cells(column) for name, column in zip(_CLONE_NUMBERS, numbers, strict=True)}
    last = {name: cells.pop(name) for name in _LAST_NUMBERS} | {"p_multiplicity": _list_cells(own.p_multiplicity)}

    def as_one_column(columns: Columns) -> Columns:
        """The numbers are joined once for each group."""
        return {"\t".join(columns): texts(list(map("\t".join, zip(*columns.values(), strict=True))))[index].tolist()}

    return as_one_column(cells), as_one_column(last)


def _list_cells(table: Floats) -> list[str]:
    """Each row's numbers up to its last that is above 0."""
    lengths = np.max((table > 0) * np.arange(table.shape[1]), axis=1, initial=0) + 1
    rows = zip(*map(tsv.number_cells, table.T[: lengths.max(initial=1)]), strict=True)
    return [";".join(row[:length]) for row, length in zip(rows, lengths.tolist(), strict=True)]

"""Tables of mutations: the output of purity-adjust, and `mutations.tsv.gz`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from io import StringIO
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from vafscope.adjust.stage import Adjusted
from vafscope.adjust.usable import Use
from vafscope.cluster.assign import Assignment
from vafscope.cluster.stage import Clustered
from vafscope.core.clones import CLONES, TAIL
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
from vafscope.support.arrays import Floats
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_COPIES, MAX_RECORDS

_RECORD_PREFIX, _JUNCTION_PREFIX = "##vafscope=", "##junction="
_TEXTS = ("chrom", "ref", "alt", "gene", "protein_change")
_STORED_KEYS = ("pos", "altreads", "depth", "totalcn", "minorcn", "use", *map(column_key, _TEXTS))
# Tables of the first release lack these.
_LATER_KEYS = ("normalcn", "mutationid", "inpopulation", "context", "psubclone3")
_CLONE_NUMBERS = (*(f"p_{clone}" for clone in CLONES), "multiplicity", "cell_fraction", "observed_cell_fraction")
# It stands last in the table, so that the other columns keep their places.
_THIRD = _CLONE_NUMBERS.index("p_subclone3")
_LABELS = np.array([use.label for use in Use], object)
Columns = dict[str, list[str]]


def write_extracted(path: Path, mutations: Mutations) -> None:
    write_text(path, _table(len(mutations), lambda rows: _count_columns(mutations[rows])))


def write_adjusted(path: Path, adjusted: Adjusted) -> None:
    """A table of mutations, under a line that holds the sample's record and one for each structural call."""
    if packed.is_packed(path):
        return packed.pack_adjusted(path, adjusted)
    table = _table(
        len(adjusted.use),
        lambda rows: _adjusted_columns(adjusted, adjusted.result, rows) | _last_columns(adjusted, rows),
    )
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
    return packed.unpack_adjusted(path, record) if packed.is_packed(path) else _read_table(path, record, ())[0]


def read_clustered(path: Path, result: Result) -> Clustered:
    """From a table that `write_mutations` wrote."""
    adjusted, numbers = _read_table(path, result, [column_key(name) for name in _CLONE_NUMBERS])
    numbers[_THIRD] = np.where(np.isnan(numbers[_THIRD]), 0 * numbers[TAIL], numbers[_THIRD])
    multiplicity, cell_fraction, observed = numbers[len(CLONES) :]
    assignment = Assignment(numbers[: len(CLONES)].T, multiplicity, cell_fraction, observed)
    return Clustered(result, adjusted, assignment, np.arange(len(observed)))


def _read_table(path: Path, result: Result, number_keys: Sequence[str]) -> tuple[Adjusted, Floats]:
    table = find_table(path, {*_STORED_KEYS, *number_keys}.difference(_LATER_KEYS).issubset)
    if table is None:
        raise InputError(f"{path.name}: not a table of mutations that vafscope wrote.")
    parts, uses, numbers = [], [np.zeros(0, np.int8)], [np.zeros((len(number_keys), 0))]
    for rows in table.chunks([*_STORED_KEYS, *_LATER_KEYS, *number_keys], MAX_RECORDS):
        parts.append(_stored_mutations(rows))
        uses.append(_uses(rows))
        numbers.append(np.reshape([rows.number(key) for key in number_keys], (len(number_keys), len(rows))))
    mutations, source = replace(Mutations.join(parts), assembly=result.assembly), result.source
    possible = (mutations.alt_reads >= 0) & (mutations.depth >= np.maximum(mutations.alt_reads, 1))
    possible &= (
        (mutations.minor_cn <= mutations.total_cn)
        & (mutations.total_cn >= UNKNOWN)
        & (mutations.total_cn <= MAX_COPIES)
    )
    if len(mutations) != (source.records - sum(source.dropped.values()) if source else 0) or not possible.all():
        raise InputError(f"{path.name}: does not hold the mutations of sample '{result.sample}' as they were written.")
    return Adjusted(result, mutations, np.concatenate(uses)), np.hstack(numbers)


def write_mutations(path: Path, clustered: Clustered) -> None:
    write_text(path, mutation_lines(clustered))


def mutation_lines(clustered: Clustered) -> Iterator[str]:
    def columns(rows: slice) -> Columns:
        adjusted = clustered.adjusted
        clones, third = _clone_columns(clustered, rows)
        return _adjusted_columns(adjusted, clustered.result, rows) | clones | _last_columns(adjusted, rows) | third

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
        in_population=rows.whole("inpopulation") == 1,
        **{name: text(name) for name in (*_TEXTS, "mutation_id", "context")},
    )


def _uses(rows: Rows) -> np.ndarray:
    codes = {use.label: use.value for use in Use}
    try:
        return np.array(list(map(codes.__getitem__, rows.cells["use"])), np.int8)
    except KeyError as error:
        raise InputError(f"{rows.file}: {error} is not a value of the column 'use'.") from error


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


def _clone_columns(clustered: Clustered, rows: slice) -> tuple[Columns, Columns]:
    (groups, index), assignment = np.unique(clustered.group[rows], return_inverse=True), clustered.assignment
    numbers = (
        *assignment.probabilities.T,
        assignment.multiplicity,
        assignment.cell_fraction,
        assignment.observed_fraction,
    )
    cells = {name: tsv.number_cells(column[groups]) for name, column in zip(_CLONE_NUMBERS, numbers, strict=True)}
    third = {"p_subclone3": np.array(cells.pop("p_subclone3"), object)[index].tolist()}
    # The numbers are joined once for each group, and stand in the table as one wide column.
    joined = list(map("\t".join, zip(*cells.values(), strict=True)))
    clones = np.array([*CLONES, "NA"], object)[clustered.clone[rows]].tolist()
    return {"clone": clones, "\t".join(cells): np.array(joined, object)[index].tolist()}, third

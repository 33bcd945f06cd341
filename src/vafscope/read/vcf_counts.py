"""Read counts from VCF records, by the layouts that `callers` declares."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import itemgetter

import numpy as np

from vafscope.arrays import Integers
from vafscope.limits import MAX_DEPTH
from vafscope.mutations import UNKNOWN
from vafscope.read.callers import LAYOUTS, Layout
from vafscope.read.vcf_text import ALT, FORMAT, INFO, REF, SAMPLES, Record

_BASES = "ACGT"
# Gives one named field of each of some records, or None if they do not have it.
Fields = Callable[[str], list[str] | None]


def read_counts(records: Sequence[Record], column: int | None, layouts: Sequence[Layout] = LAYOUTS) -> Integers:
    """Rows of alt reads and depth in one sample column, or in INFO alone if `column` is None."""
    counts = np.full((2, len(records)), UNKNOWN, np.int32)
    for rows, group in by_format(records):
        in_sample, in_info = sample_fields(group, column), info_fields(group)
        for layout in layouts:
            if not (open_rows := counts[0, rows] == UNKNOWN).any():
                break
            found = _counts(layout, in_info if layout.in_info else in_sample, group)
            if found is not None:
                counts[:, rows[open_rows]] = found[:, open_rows]
    return counts


def by_format(records: Sequence[Record]) -> Iterator[tuple[Integers, Sequence[Record]]]:
    """The records that share each FORMAT, with their row numbers."""
    formats = list(map(itemgetter(FORMAT), records)) if records and len(records[0]) > FORMAT else []
    if len(set(formats)) <= 1:
        yield np.arange(len(records)), records
        return
    groups: dict[str, list[int]] = {}
    for row, keys in enumerate(formats):
        groups.setdefault(keys, []).append(row)
    for rows in groups.values():
        yield np.array(rows), [records[row] for row in rows]


def sample_fields(records: Sequence[Record], column: int | None) -> Fields:
    """For records that share one FORMAT."""
    keys = records[0][FORMAT].split(":") if records and column is not None else []

    @cache
    def field(key: str) -> list[str] | None:
        if key not in keys or column is None:
            return None
        index, place = keys.index(key), SAMPLES + column
        try:
            return [record[place].split(":", index + 1)[index] for record in records]
        except IndexError:  # trailing fields may be dropped
            return [(record[place] + ":" * index).split(":")[index] for record in records]

    return field


def info_fields(records: Sequence[Record]) -> Fields:
    @cache
    def field(key: str) -> list[str] | None:
        mark = f";{key}="
        values = [(";" + record[INFO]).partition(mark)[2].partition(";")[0] for record in records]
        return values if any(values) else None

    return field


def whole_numbers(cells: Sequence[str], most: int) -> Integers:
    """`UNKNOWN` for whatever is not a whole number from 0 to `most`."""
    try:
        numbers = np.fromiter(map(int, cells), np.int64, len(cells))
    except (ValueError, OverflowError):
        whole = re.compile(r"([0-9]{1,15})(\.0*)?").fullmatch
        numbers = np.array([int(found[1]) if (found := whole(cell)) else UNKNOWN for cell in cells], np.int64)
    return np.where((numbers < 0) | (numbers > most), UNKNOWN, numbers)


def _counts(layout: Layout, fields: Fields, records: Sequence[Record]) -> Integers | None:
    if layout.per_base:
        by_base = [_sum(layout.per_base.format(base=base, index=index), fields) for index, base in enumerate(_BASES)]
        if any(reads is None for reads in by_base):
            return None
        table = np.vstack([*by_base, np.full(len(records), UNKNOWN)])  # type: ignore[list-item]
        places = {base: index for index, base in enumerate(_BASES)}
        alt, other = (
            table[[places.get(record[allele].upper(), 4) for record in records], np.arange(len(records))]
            for allele in (ALT, REF)
        )
    else:
        variant = _sum(layout.alt, fields)
        if variant is None or (rest := _sum(layout.ref or layout.depth, fields)) is None:
            return None
        alt, other = variant, rest
    known = (alt != UNKNOWN) & (other != UNKNOWN)
    if layout.needs:
        if (needed := _sum(layout.needs, fields)) is None:
            return None
        known &= needed != UNKNOWN
    return np.where(known, [alt, other if layout.depth else alt + other], UNKNOWN)


def _sum(terms: str, fields: Fields) -> Integers | None:
    """A term without an index must be a single number."""
    parts = []
    for key, index in re.findall(r"(\w+)(?:\[(\d)\])?", terms):
        if (cells := fields(key)) is None:
            return None
        if index:
            place = int(index)
            try:
                cells = [cell.split(",")[place] for cell in cells]
            except IndexError:
                cells = [(cell + "," * place).split(",")[place] for cell in cells]
        parts.append(whole_numbers(cells, MAX_DEPTH))
    return np.where(np.min(parts, axis=0) == UNKNOWN, UNKNOWN, np.sum(parts, axis=0))

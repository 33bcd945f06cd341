"""Read counts from VCF records, by the layouts that `callers` declares."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import repeat
from operator import itemgetter

import numpy as np

from vafscope.core.mutations import UNKNOWN
from vafscope.files.rows import plain_whole_numbers
from vafscope.read.callers import BASE_COUNTS, LAYOUTS, Layout
from vafscope.read.calls import checked_depth
from vafscope.read.junctions import is_single_breakend
from vafscope.read.vcf_text import ALT, FORMAT, INFO, REF, SAMPLES, Record, info_values
from vafscope.support.arrays import Integers
from vafscope.support.limits import MAX_DEPTH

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
        if layouts is LAYOUTS:
            counts[1, rows] = _checked_depths(counts[:, rows], in_sample, group)
    return counts


def _checked_depths(counts: Integers, fields: Fields, records: Sequence[Record]) -> Integers:
    """Check records without a reference read against their other counts, since ClairS writes 0 in AD for many."""
    alt_reads, depth = counts
    no_reference = (alt_reads > 0) & (alt_reads == depth)
    if not no_reference.any():
        return depth
    by_base = _counts(BASE_COUNTS, fields, records)
    counts_bases = by_base is not None and bool((by_base[0] != UNKNOWN).any())
    if stated := fields("DP"):
        depth = checked_depth(alt_reads, depth, whole_numbers(stated, MAX_DEPTH), suspected=counts_bases)
    return depth if by_base is None else np.where(no_reference & (by_base[0] == alt_reads), by_base[1], depth)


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


def split_cells(cells: list[str], separator: str) -> Callable[[int], list[str]]:
    """Gives each cell's part at an index, or empty text where a cell has no such part."""
    counts = set(map(str.count, cells, repeat(separator)))
    if len(counts) == 1:
        # One split of the joined cells is several times quicker than a split of each.
        width = counts.pop() + 1
        parts = separator.join(cells).split(separator) if width > 1 else cells
        return lambda index: parts[index::width] if index < width else [""] * len(cells)
    split = [cell.split(separator) for cell in cells]
    return lambda index: [parts[index] if index < len(parts) else "" for parts in split]


def sample_fields(records: Sequence[Record], column: int | None) -> Fields:
    """For records that share one FORMAT."""
    keys = records[0][FORMAT].split(":") if records and column is not None else []
    cells = list(map(itemgetter(SAMPLES + (column or 0)), records)) if keys else []

    @cache
    def field(key: str) -> list[str] | None:
        if key not in keys:
            return None
        index = keys.index(key)
        with suppress(IndexError):  # trailing fields may be dropped
            return [cell.split(":", index + 1)[index] for cell in cells]
        return split_cells(cells, ":")(index)

    return field


def info_fields(records: Sequence[Record]) -> Fields:
    @cache
    def field(key: str) -> list[str] | None:
        values = info_values(map(itemgetter(INFO), records), key)
        return values if any(values) else None

    return field


def whole_numbers(cells: Sequence[str], most: int) -> Integers:
    """`UNKNOWN` for whatever is not a whole number from 0 to `most`."""
    if (numbers := plain_whole_numbers(cells)) is not None:
        return np.where(numbers > most, UNKNOWN, numbers)
    try:
        numbers = np.fromiter(map(int, cells), np.int64, len(cells))
    except (ValueError, OverflowError):
        whole = re.compile(r"([0-9]{1,15})(\.0*)?").fullmatch
        numbers = np.array([int(found[1]) if (found := whole(cell)) else UNKNOWN for cell in cells], np.int64)
    return np.where((numbers < 0) | (numbers > most), UNKNOWN, numbers)


def _counts(layout: Layout, fields: Fields, records: Sequence[Record]) -> Integers | None:
    @cache
    def items(key: str) -> Callable[[int], list[str]]:
        return split_cells(fields(key) or [], ",")

    def total(terms: str) -> Integers | None:
        """A term without an index must be a single number."""
        parts = []
        for key, index in re.findall(r"(\w+)(?:\[(\d)\])?", terms):
            if (cells := fields(key)) is None:
                return None
            parts.append(whole_numbers(items(key)(int(index)) if index else cells, MAX_DEPTH))
        return np.where(np.min(parts, axis=0) == UNKNOWN, UNKNOWN, np.sum(parts, axis=0))

    if layout.per_base:
        by_base = [total(layout.per_base.format(base=base, index=index)) for index, base in enumerate(_BASES)]
        if any(reads is None for reads in by_base):
            return None
        table = np.vstack([*by_base, np.full(len(records), UNKNOWN)])  # type: ignore[list-item]
        places = {base: index for index, base in enumerate(_BASES)}
        alt, other = (
            table[[places.get(record[allele].upper(), 4) for record in records], np.arange(len(records))]
            for allele in (ALT, REF)
        )
    else:
        variant = total(layout.alt)
        if variant is None or (rest := total(layout.ref or layout.depth)) is None:
            return None
        alt, other = variant, rest
    known = (alt != UNKNOWN) & (other != UNKNOWN)
    if layout.single_breakends:
        known &= np.array([is_single_breakend(record[ALT]) for record in records])
    if layout.needs:
        if (needed := total(layout.needs)) is None:
            return None
        known &= needed != UNKNOWN
    return np.where(known, [alt, other if layout.depth else alt + other], UNKNOWN)

"""Writing tab-separated tables in which users' text stays text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from vafscope.core.mutations import UNKNOWN
from vafscope.support.arrays import Floats, Integers, Texts

# A spreadsheet runs a cell that starts like this. A lone hyphen is an empty allele, and harmless.
_FORMULA = re.compile(r"\s*([=+@]|-.)")
ROWS_AT_ONCE = 100_000
_DECIMALS = 4
# The texts of the values from 0 to 4, as far as they have been needed.
_usual_cells, _is_formatted = np.empty(4 * 10**_DECIMALS + 1, object), np.zeros(4 * 10**_DECIMALS + 1, bool)


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


@lru_cache(100_000)
def text_cell(text: str | None) -> str:
    if not text:
        return "NA"
    text = re.sub(r"[\t\r\n]", " ", guarded(text))
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def unguarded(cell: str) -> str:
    """The inverse of `guarded`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def number_cell(number: float | None) -> str:
    if number is None or number != number:
        return "NA"
    return f"{number:.0f}" if abs(number) >= 1e4 else f"{number:.4g}"


def text_cells(column: Texts) -> list[str]:
    texts = column.tolist()
    cells = {text: text_cell(text) for text in set(texts)}
    return [*cells.values()] * len(texts) if len(cells) == 1 else list(map(cells.__getitem__, texts))


def whole_cells(column: Integers) -> list[str]:
    if column.max(initial=0) < len(_small_numbers()) - 1:
        return _small_numbers()[column].tolist()
    cells = list(map(str, column.tolist()))
    return ["NA" if cell == "-1" else cell for cell in cells] if (column == UNKNOWN).any() else cells


def repeated_cells(column: Integers) -> list[str]:
    """As `whole_cells`, for a column with few distinct values."""
    values, index = np.unique(column, return_inverse=True)
    return np.array(whole_cells(values), object)[index].tolist()


def number_cells(column: Floats) -> list[str]:
    """With four decimals. The usual values are formatted once for all tables."""
    steps = np.rint(column * 10**_DECIMALS)
    usual = (steps >= 0) & (steps < len(_usual_cells))
    places = np.where(usual, steps, 0).astype(np.intp)
    for place in set(places[~_is_formatted[places]].tolist()):
        _usual_cells[place], _is_formatted[place] = f"{place / 10**_DECIMALS:g}", True
    cells = _usual_cells[places]
    cells[~np.isfinite(steps)] = "NA"
    others = ~usual & np.isfinite(steps)
    cells[others] = [f"{value:g}" for value in (steps[others] / 10**_DECIMALS).tolist()]
    return cells.tolist()


@cache
def _small_numbers() -> Texts:
    """The last entry is the one that `UNKNOWN` picks."""
    return np.array([*map(str, range(2000)), "NA"], object)


def row_lines(header: Sequence[str], rows: Sequence[Sequence[str | float | None]]) -> Iterator[str]:
    for row in (header, *rows):
        yield "\t".join(map(_cell, row)) + "\n"


def _cell(value: str | float | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return text_cell(value) if isinstance(value, str) else number_cell(value)


def lines(columns: Mapping[str, Sequence[Any]], header: bool = True) -> Iterator[str]:
    """Join columns of finished cells."""
    if header:
        yield "\t".join(columns) + "\n"
    if body := "\n".join(map("\t".join, zip(*columns.values(), strict=True))):
        yield body + "\n"

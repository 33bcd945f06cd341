"""Writing tab-separated tables in which users' text stays text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from vafscope.arrays import Floats, Integers, Texts
from vafscope.mutations import UNKNOWN

# A spreadsheet runs a cell that starts like this. A lone hyphen is an empty allele, and harmless.
_FORMULA = re.compile(r"\s*([=+@]|-.)")
ROWS_AT_ONCE = 100_000


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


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
    return list(map({text: text_cell(text) for text in set(texts)}.__getitem__, texts))


def whole_cells(column: Integers) -> list[str]:
    return ["NA" if number == UNKNOWN else str(number) for number in column.tolist()]


def number_cells(column: Floats, decimals: int = 4) -> list[str]:
    values, index = np.unique(column.round(decimals), return_inverse=True)
    return np.array(["NA" if value != value else f"{value:g}" for value in values.tolist()], object)[index].tolist()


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

"""The cells of a table as text and numbers, however people write them."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from vafscope.core.mutations import UNKNOWN, texts
from vafscope.support.arrays import Flags, Floats, Integers, Texts
from vafscope.support.errors import InputError

MISSING = frozenset(("", ".", "-", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "__unknown__"))
_YES = frozenset(("true", "t", "yes", "y", "1", "1.0"))
_LARGEST_WHOLE = 2**40
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \u00a0\u202f\u2019_])\d{3}(\1\d{3})*")


def parse_number(text: str) -> float:
    """A number with a decimal point or comma, or NaN for a missing one."""
    return np.nan if text.lower() in MISSING else float(text.replace(",", "."))


def plain_whole_numbers(cells: Sequence[str]) -> Integers | None:
    """All at once, if every cell is digits alone."""
    joined = " ".join(cells).encode()
    if not joined.replace(b" ", b"").isdigit():
        return None
    numbers = np.fromstring(joined, np.int64, sep=" ")
    return numbers if len(numbers) == len(cells) == joined.count(b" ") + 1 and numbers.max() < _LARGEST_WHOLE else None


def _parse_whole(text: str, separators: Callable[[], set[str]]) -> int:
    """`separators` gives the marks that the table is known to put between thousands."""
    if text.lower() in MISSING:
        return UNKNOWN
    if (grouped := _GROUPED.fullmatch(text)) and len(text) < 16:
        if grouped[1] not in ".," or grouped[1] in separators():
            return int(text.replace(grouped[1], ""))
        raise ValueError("could hold a decimal mark or a thousands separator; save whole numbers without either")
    with suppress(ValueError):
        if (value := parse_number(text)).is_integer() and 0 <= value < _LARGEST_WHOLE:
            return int(value)
    raise ValueError("is not a whole number of 0 or more")


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, by column key."""

    file: str
    lines: list[int]
    cells: dict[str, list[str]]

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, key: str) -> bool:
        return key in self.cells

    def __getitem__(self, rows: Sequence[int]) -> "Rows":
        cells = {name: [column[row] for row in rows] for name, column in self.cells.items()}
        return Rows(self.file, [self.lines[row] for row in rows], cells)

    def text(self, key: str, missing: Collection[str] = MISSING) -> Texts:
        """A column, with empty text for what is missing. A column that is absent is all missing."""
        return texts(self._converted(key, lambda cell: "" if cell.lower() in missing else cell))

    def flag(self, key: str) -> Flags:
        """Where a column says TRUE, yes or 1."""
        return np.array(self._converted(key, lambda cell: cell.lower() in _YES), bool)

    def whole(self, key: str) -> Integers:
        if (plain := plain_whole_numbers(self.cells.get(key, ()))) is not None:
            return plain

        @cache
        def separators() -> set[str]:
            """A mark that stands twice in one number is no decimal mark, nor is a comma before 001 in this column."""
            found = filter(None, (_GROUPED.fullmatch(cell) for column in self.cells.values() for cell in column))
            marks = {grouped[1] for grouped in found if grouped[2]}
            return marks | {"," for cell in self.cells[key] if cell[-4:-3] == "," and cell[-3:] != "000"}

        return np.array(self._converted(key, lambda cell: _parse_whole(cell, separators)), np.int64)

    def number(self, key: str) -> Floats:
        with suppress(KeyError, ValueError):
            if np.abs(plain := np.fromiter(map(float, self.cells[key]), float, len(self))).max(initial=0) < 1e15:
                return plain

        def parse(cell: str) -> float:
            with suppress(ValueError):
                if not abs(value := parse_number(cell)) > 1e15:
                    return value
            raise ValueError("is not a number")

        return np.array(self._converted(key, parse), float)

    def _converted(self, key: str, convert: Callable[[str], object]) -> list[Any]:
        column = self.cells.get(key) or [""] * len(self)
        values = {}
        for cell in dict.fromkeys(column):
            try:
                values[cell] = convert(cell)
            except ValueError as error:
                line = self.lines[column.index(cell)]
                raise InputError(f"{self.file}, line {line}: '{cell[:40]}' in column '{key}' {error}.") from error
        return list(map(values.__getitem__, column))

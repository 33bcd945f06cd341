"""Tables as people, spreadsheets and R save them."""

import csv
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from io import StringIO
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np

from vafscope.arrays import Floats, Integers, Texts
from vafscope.errors import InputError
from vafscope.limits import MAX_LINE_BYTES, MAX_ROWS
from vafscope.mutations import UNKNOWN, texts
from vafscope.read.text import first_bytes, text_blocks

MISSING = frozenset(("", ".", "-", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"))
_DELIMITERS = ("\t", ",", ";", "|", " ")
_HEADER_SEARCH_LINES = 500
_LARGEST_WHOLE = 2**40
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \u00a0\u202f\u2019_])\d{3}(\1\d{3})*")
csv.field_size_limit(MAX_LINE_BYTES)


def column_key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def parse_number(text: str) -> float:
    """A number with a decimal point or comma, or NaN for a missing one."""
    return np.nan if text.lower() in MISSING else float(text.replace(",", "."))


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

    def grouped(self, key: str) -> dict[str, "Rows"]:
        """The rows that have each value of a column."""
        places: dict[str, list[int]] = {}
        for row, cell in enumerate(self.cells[key]):
            places.setdefault(cell, []).append(row)
        return {
            value: Rows(
                self.file,
                [self.lines[row] for row in rows],
                {name: [column[row] for row in rows] for name, column in self.cells.items()},
            )
            for value, rows in places.items()
        }

    def text(self, key: str, missing: Collection[str] = MISSING) -> Texts:
        """A column, with empty text for what is missing. A column that is absent is all missing."""
        return texts(self._converted(key, lambda cell: "" if cell.lower() in missing else cell))

    def whole(self, key: str) -> Integers:
        if (joined := " ".join(self.cells.get(key, ()))).isascii() and joined.replace(" ", "").isdigit():
            plain = np.fromstring(joined, np.int64, sep=" ")
            if len(plain) == len(self) == joined.count(" ") + 1 and plain.max() < _LARGEST_WHOLE:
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

    def _converted(self, key: str, convert: Callable[[str], object]) -> list:  # type: ignore[type-arg]
        column = self.cells.get(key) or [""] * len(self)
        values = {}
        for cell in dict.fromkeys(column):
            try:
                values[cell] = convert(cell)
            except ValueError as error:
                line = self.lines[column.index(cell)]
                raise InputError(f"{self.file}, line {line}: '{cell[:40]}' in column '{key}' {error}.") from error
        return list(map(values.__getitem__, column))


@dataclass(frozen=True)
class Table:
    """A table whose header has been found. Rows are read on demand."""

    path: Path
    delimiter: str
    names: list[str]
    first_row: int  # lines before the data

    @property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.names]

    def first_of(self, *keys: str) -> str | None:
        return next((key for key in keys if key in self.keys), None)

    def chunks(self, wanted: Collection[str | None], limit: int) -> Iterator[Rows]:
        """The wanted columns that exist, a run of rows at a time."""
        keys = self.keys
        places = {key: keys.index(key) for key in keys if key in wanted}
        for key in places:
            if keys.count(key) > 1:
                raise InputError(f"{self.path.name}: more than one column is named '{key}'. Keep one.")
        for lines, cells, padded in self._cells(limit):
            columns = {key: cells[place :: len(keys)] for key, place in places.items()}
            yield Rows(
                self.path.name, lines, {k: list(map(str.strip, c)) for k, c in columns.items()} if padded else columns
            )

    def read(self, wanted: Collection[str | None], limit: int = MAX_ROWS) -> Rows:
        chunks = list(self.chunks(wanted, limit))
        if not chunks:
            raise InputError(f"{self.path.name}: the table has a header but no rows. Check the step that wrote it.")
        cells = {key: [cell for chunk in chunks for cell in chunk.cells[key]] for key in chunks[0].cells}
        return Rows(self.path.name, [line for chunk in chunks for line in chunk.lines], cells)

    def _cells(self, limit: int) -> Iterator[tuple[list[int], list[str], bool]]:
        """Line numbers, their cells in one list, and whether any may need stripping.

        Blocks that programs wrote are split at once. From the first irregular one on, rows are read one by one.
        """
        blocks, done = _after_lines(text_blocks(self.path, limit), self.first_row), self.first_row
        for block in blocks:
            if (cells := self._regular_cells(block)) is None:
                rows = self._rows(chain([block], blocks), done)
                while chunk := list(islice(rows, block.count("\n") + 50)):
                    yield [line for line, _ in chunk], [cell for _, row in chunk for cell in row], True
                return
            count = len(cells) // len(self.names)
            edges = (f" {self.delimiter}", f"{self.delimiter} ", " \n", "\n ") if " " in block else ()
            padded = block[0] == " " or block[-1] == " " or not block.isascii() or any(edge in block for edge in edges)
            yield list(range(done + 1, done + count + 1)), cells, padded or (self.delimiter != "\t" and "\t" in block)
            done += count

    def _regular_cells(self, block: str) -> list[str] | None:
        width, lines = len(self.names), block.removesuffix("\n").split("\n")
        if '"' in block or self.delimiter == " " or set(map(str.count, lines, repeat(self.delimiter))) != {width - 1}:
            return None
        cells = self.delimiter.join(lines).split(self.delimiter)
        firsts = set(map(str.strip, cells[::width]))
        return None if "" in firsts or self.names[0].strip() in firsts or "\n#" in f"\n{block}" else cells

    def _rows(self, blocks: Iterator[str], skipped: int) -> Iterator[tuple[int, list[str]]]:
        width, row_names, first_width = len(self.names), None if skipped == self.first_row else False, 0
        reader = _reader(chain.from_iterable(map(StringIO, blocks)), self.delimiter)
        try:
            for cells in reader:
                line = skipped + reader.line_num
                if not (cells and cells[0].strip()) and not "".join(cells).strip():
                    continue
                if cells[0].startswith("#") and not "".join(cells[1:]).strip():
                    continue
                if row_names is None:
                    first_width = len(cells)
                    row_names = self._has_row_names(cells)
                if row_names:
                    if len(cells) != first_width:
                        raise InputError(f"{self.path.name}, line {line}: the rows have different numbers of fields.")
                    cells = cells[1:]
                if len(cells) != width:
                    cells = self._fitted(cells, line)
                if cells[-1] != self.names[-1] or cells != self.names:
                    yield line, cells
        except csv.Error as error:
            raise InputError(f"{self.path.name}, line {skipped + reader.line_num}: {error}.") from error

    def _has_row_names(self, cells: list[str]) -> bool:
        """R writes one more field than its header has. With commas, that is more likely a decimal comma."""
        return self.delimiter != "," and len(cells) == len(self.names) + 1 and bool(cells[-1].strip())

    def _fitted(self, cells: list[str], line: int) -> list[str]:
        width = len(self.names)
        if "".join(cells[width:]).strip() or (len(cells) < width and self.first_of("altreads", "taltcount")):
            raise InputError(
                f"{self.path.name}, line {line}: {len(cells)} fields where the header has {width}. "
                "The file may be truncated, or a value may hold the separator and need quotes."
            )
        return cells[:width] + [""] * (width - len(cells))


def find_table(path: Path, is_header: Callable[[set[str]], object]) -> Table | None:
    """The table under the first line that `is_header` accepts, given the keys of that line's cells."""
    for number, line in enumerate(opening_lines(path), 1):
        for delimiter, cells in splits(line):
            if len(cells) < 5000 and is_header({column_key(cell) for cell in cells}):
                return Table(path, delimiter, cells, number)
    return None


def opening_lines(path: Path) -> list[str]:
    first_bytes(path)
    lines: list[str] = []
    for block in text_blocks(path):
        lines += block.removesuffix("\n").split("\n", _HEADER_SEARCH_LINES)
        if len(lines) >= _HEADER_SEARCH_LINES:
            break
    return lines[:_HEADER_SEARCH_LINES]


def splits(line: str) -> Iterator[tuple[str, list[str]]]:
    """The line's cells under each separator in turn."""
    for delimiter in _DELIMITERS:
        if delimiter in line or delimiter == ",":
            with suppress(csv.Error):
                yield delimiter, next(_reader([line], delimiter), [])


def describe_opening(path: Path) -> str:
    first = next((line for line in opening_lines(path) if line.strip() and not line.startswith("##")), "")
    return f"It starts with: {' '.join(first.split())[:120]!r}"


def _reader(lines: Iterator[str] | Sequence[str], delimiter: str):  # type: ignore[no-untyped-def]  # noqa: ANN202
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=False)


def _after_lines(blocks: Iterator[str], skipped: int) -> Iterator[str]:
    for block in blocks:
        if skipped:
            *dropped, block = (block.removesuffix("\n") + "\n").split("\n", skipped)
            skipped -= len(dropped)
        if block:
            yield block

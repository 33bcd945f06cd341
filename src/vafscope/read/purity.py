"""Purities: typed as numbers, or kept in a table by sample."""

import math
from dataclasses import dataclass
from pathlib import Path

from vafscope.errors import InputError
from vafscope.read.table import describe_opening, find_table, parse_number
from vafscope.read.tumour_column import Wanted, same_sample

_PURITY = ("purity", "tumourpurity", "tumorpurity", "cellularity", "aberrantcellfraction", "tumourcontent")
_SAMPLE = ("sample", "sampleid", "samplename", "tumoursample", "array", "name", "barcodetumour", "id")


def parse_purity(text: str) -> float | None:
    """A fraction or a percentage, or None for a missing value. Raises ValueError with the cause."""
    number = text.strip().removesuffix("%").strip()
    percent = number != text.strip()
    try:
        value = parse_number(number)
    except ValueError:
        raise ValueError(f"purity '{text}' is not a number") from None
    if math.isnan(value):
        return None
    if 1 < value <= 100 and not percent:
        raise ValueError(f"purity '{text}' is over 1; write {value / 100:g} or {value:g}%")
    value = round(value / 100, 12) if percent else value
    if not 0 < value <= 1:
        raise ValueError(f"purity '{text}' must be above 0 and at most 1 (100%)")
    return value


def is_purity_value(text: str) -> bool:
    """Whether a purity was meant as a number rather than as the path of a file."""
    try:
        parse_number(text.strip().removesuffix("%").strip())
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class PurityTable:
    """Purities as written, under every name that the table gives each sample."""

    file: str
    entries: dict[str, list[tuple[int, str]]]

    def find(self, *names: str | None) -> str | None:
        return next(filter(None, (same_sample(name, self.entries) for name in names if name)), None)

    def purity(self, name: str) -> float | None:
        values = set()
        for line, text in self.entries[name]:
            try:
                values.add(parse_purity(text))
            except ValueError as error:
                raise InputError(f"{self.file}, line {line}: {error}.") from error
        if len(values) > 1:
            raise InputError(f"{self.file}: '{name}' has several purities. Keep one.")
        return values.pop()


def read_purity_table(path: Path) -> PurityTable:
    table = find_table(path, lambda keys: keys & set(_PURITY) and keys & set(_SAMPLE))
    if table is None:
        raise InputError(f"{path.name}: a purity table needs the columns sample and purity. {describe_opening(path)}")
    purity_key = table.first_of(*_PURITY) or ""
    rows = table.read([purity_key, *_SAMPLE])
    entries: dict[str, list[tuple[int, str]]] = {}
    for key in filter(rows.__contains__, _SAMPLE):
        for name, line, text in zip(rows.cells[key], rows.lines, rows.cells[purity_key], strict=True):
            entries.setdefault(name, []).append((line, text))
    return PurityTable(path.name, entries)


def read_purity(path: Path, wanted: Wanted) -> float | None:
    table = read_purity_table(path)
    name = table.find(wanted.sample, wanted.tumour)
    if name is None:
        raise InputError(f"{path.name}: '{wanted.sample}' is not in the table.")
    return table.purity(name)

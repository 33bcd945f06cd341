"""A biopsy's territory, from a BED file."""

from collections.abc import Iterator
from io import StringIO
from itertools import chain
from pathlib import Path

import numpy as np

from vafscope.core.mutations import UNKNOWN
from vafscope.core.territory import Territory
from vafscope.files.reading import text_blocks
from vafscope.files.remembered import remembered
from vafscope.files.rows import Rows
from vafscope.support.arrays import distinct
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_ROWS

_COLUMNS = ("chrom", "start", "end")
_NEEDS = "a BED file needs a chromosome, a start and an end that is no smaller, between tabs or spaces"


@remembered
def read_targets(path: Path) -> Territory:
    rows = Rows(path.name, [], {key: [] for key in _COLUMNS})
    for line, cells in _intervals(path):
        rows.lines.append(line)
        for column, cell in zip(rows.cells.values(), cells, strict=False):
            column.append(cell.strip(' "'))
    if not len(rows):
        raise InputError(f"{path.name}: holds no intervals; {_NEEDS}.")
    chrom, bounds = rows.text("chrom"), np.array([rows.whole("start"), rows.whole("end")])
    if (bad := (chrom == "") | (bounds[0] == UNKNOWN) | (bounds[1] < bounds[0])).any():
        raise InputError(f"{path.name}, line {rows.lines[bad.argmax()]}: {_NEEDS}.")
    names, index = distinct(chrom.tolist())
    parts = np.split(bounds[:, index.argsort()], np.bincount(index).cumsum()[:-1], axis=1)
    return Territory(path.name, dict(zip(names, map(np.sort, parts), strict=True)))


def _intervals(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each one's line and cells."""
    begun = False
    lines = chain.from_iterable(map(StringIO, text_blocks(path, MAX_ROWS, any_encoding=True)))
    for number, line in enumerate(lines, 1):
        words = line.split()
        if not words or words[0].startswith("#") or words[0] in ("track", "browser"):
            continue
        if words[0] in ("@HD", "@SQ"):
            raise InputError(f"{path.name}: an interval list, which counts from 1. Convert it with IntervalListToBed.")
        # Between tabs, a cell may be empty or hold a space.
        cells = line.rstrip("\n").split("\t") if line.count("\t") >= 2 else words
        if len(cells) < len(_COLUMNS):
            raise InputError(f"{path.name}, line {number}: {_NEEDS}.")
        # A header has no digits where the start and the end stand.
        begun = begun or any(map(str.isdigit, cells[1] + cells[2]))
        if begun:
            yield number, cells

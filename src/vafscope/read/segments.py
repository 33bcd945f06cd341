"""Copy-number segments from a table."""

from pathlib import Path

import numpy as np

from vafscope.errors import InputError
from vafscope.mutations import UNKNOWN
from vafscope.read.table import describe_opening, find_table
from vafscope.read.tumour_column import Wanted
from vafscope.segments import Segments

_KEYS = {"chrom", "start", "end", "majorcn", "minorcn"}


def read_segments(path: Path, wanted: Wanted) -> Segments:
    table = find_table(path, _KEYS.issubset)
    if table is None:
        raise InputError(f"{path.name}: needs columns chrom, start, end, major_cn, minor_cn. {describe_opening(path)}")
    rows = table.read(_KEYS)
    major, minor = rows.whole("majorcn"), rows.whole("minorcn")
    known = (major != UNKNOWN) & (minor != UNKNOWN)
    total, minor = np.where(known, [major + minor, np.minimum(major, minor)], UNKNOWN)
    clonal = np.zeros(len(rows), bool)
    return Segments(
        path.name, "plain", rows.text("chrom"), rows.whole("start"), rows.whole("end"), total, minor, clonal
    )

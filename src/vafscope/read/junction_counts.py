"""How each caller counts a junction's variant and reference reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.core.mutations import UNKNOWN
from vafscope.read.callers import Layout
from vafscope.read.junctions import Junction
from vafscope.read.vcf_counts import read_counts
from vafscope.read.vcf_text import ALT, Record
from vafscope.support.arrays import Floats

# One read covers both ends of a shorter event.
_READ_LENGTH = 150


class Counting(NamedTuple):
    """One kind of evidence."""

    layout: Layout
    efficiency: float = 1.0  # the share of a junction's reads that are counted, against that of the reference's
    shortest: int = 0  # across a shorter deletion or duplication, a read pair looks like the reference
    both_ends: bool = False  # the reference's reads at the two ends are added up
    both_junctions: bool = False  # the reads of an inversion's two junctions are added up


_GRIDSS = (
    Counting(Layout(alt="BVF", ref="REF REFPAIR", single_breakends=True)),
    Counting(Layout(alt="VF", ref="REF REFPAIR"), shortest=1000),
    Counting(Layout(alt="VF", ref="REF")),
)
# A call takes the first kind in which it has variant reads. docs/structural.md gives the source of each figure.
_COUNTINGS = {
    "LUMPY": (
        Counting(Layout(alt="AP", ref="RP"), 0.8, shortest=300, both_junctions=True),
        Counting(Layout(alt="AS ASC", ref="RS"), 0.8, both_ends=True, both_junctions=True),
        Counting(Layout(alt="AO", ref="RO"), 0.7, both_junctions=True),
    ),
    "Manta": (
        Counting(Layout(alt="PR[1] SR[1]", ref="PR[0] SR[0]"), shortest=500, both_ends=True),
        Counting(Layout(alt="SR[1]", ref="SR[0]"), both_ends=True),
        Counting(Layout(alt="PR[1]", ref="PR[0]"), both_ends=True),
    ),
    "Delly": (Counting(Layout(alt="RV", ref="RR")), Counting(Layout(alt="DV", ref="DR"), 0.9)),
    "GRIDSS": _GRIDSS,
    "ESVEE": _GRIDSS,
    "svaba": (Counting(Layout(alt="AD", depth="DP")),),
}
_OTHER = (Counting(Layout(alt="DV", ref="DR")), Counting(Layout(alt="AD[1]", ref="AD[0]")))


def junction_counts(
    caller: str | None, records: Sequence[Record], junctions: Sequence[Junction], column: int
) -> Floats:
    """Rows of variant reads, reference reads and efficiency. NaN where the caller counts no reference reads."""
    kinds = np.array([junction.type for junction in junctions])
    spans = np.array([junction.other_pos - junction.pos for junction in junctions])
    lengths = np.where(np.isin(kinds, ("DEL", "DUP", "INS")), spans, np.inf)
    inversions = np.array([record[ALT].startswith("<INV") for record in records])
    found = np.full((3, len(records)), np.nan)
    for counting in _COUNTINGS.get(caller or "", _OTHER):
        variant, depth = read_counts(records, column, [counting.layout])
        efficiency = np.full(len(records), counting.efficiency)
        efficiency[counting.both_ends & (lengths > _READ_LENGTH)] /= 2
        efficiency[counting.both_junctions & inversions] *= 2
        chosen = (variant != UNKNOWN) & (lengths >= counting.shortest) & ~(found[0] > 0)
        found[:, chosen] = np.array([variant, np.maximum(depth - variant, 0), efficiency])[:, chosen]
    return found

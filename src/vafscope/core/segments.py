"""Copy-number segments."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from vafscope.core.samples import TumourFacts
from vafscope.support.arrays import Flags, Integers, Texts


@dataclass(frozen=True)
class Segments:
    """Positions are 1-based with both ends included. Unknown copy numbers are `UNKNOWN`."""

    file: str
    format: str
    chrom: Texts  # as written. The mutations' assembly gives the plain names
    start: Integers
    end: Integers
    total: Integers
    minor: Integers
    subclonal: Flags
    gaps: tuple[int, int] | None = None  # total and minor copy number of autosomal gaps, if the format says
    sample: str | None = None  # as the file names it
    facts: TumourFacts = field(default_factory=TumourFacts)
    contig_lengths: Mapping[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

"""Which kind of variant a record holds, and where a structural one joins the genome."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vafscope.read.vcf_text import ALT, CHROM, INFO, REF, Record, info_value
from vafscope.support.arrays import Integers

SNV, INDEL, STRUCTURAL = KINDS = ("SNV", "indel", "structural")
_BREAKEND = re.compile(r"([A-Za-z.]*)([\[\]])(.+):(\d{1,15})[\[\]]")


class Site(NamedTuple):
    """The columns of a record that say which variant it is."""

    chrom: str
    pos: int
    ref: str
    alt: str
    info: str

    @classmethod
    def of(cls, record: Record, pos: int) -> "Site":
        return cls(record[CHROM], pos, record[REF], record[ALT], record[INFO])


def kind_of(ref: str, alt: str) -> int:
    """By the first alternative allele. Substitutions of several bases count as SNVs."""
    first = alt.partition(",")[0]
    if not first.isalpha() or abs(len(first) - len(ref)) >= 50:
        return KINDS.index(STRUCTURAL if first not in ("*", ".") else INDEL)
    return KINDS.index(SNV if len(first) == len(ref) else INDEL)


class Junction(NamedTuple):
    """Two breakpoints in genome order. The type of a breakend within one chromosome follows from its strands."""

    type: str
    chrom: str
    pos: int
    interval: tuple[int, int]
    other_chrom: str
    other_pos: int
    other_interval: tuple[int, int]

    @classmethod
    def of(cls, site: Site) -> "Junction":
        kind, chrom = info_value(site.info, "SVTYPE").partition(":")[0] or site.alt.strip("<>")[:3], site.chrom
        if breakend := _BREAKEND.match(site.alt):
            chrom, end = breakend[3], int(breakend[4])
            joins_left, other_joins_left = bool(breakend[1]), breakend[2] == "]"
            kind = "INV" if joins_left == other_joins_left else "DEL" if joins_left == (site.pos <= end) else "DUP"
        else:
            chrom = info_value(site.info, "CHR2") or chrom
            stated = info_value(site.info, "POS2") or info_value(site.info, "END")
            end = int(stated) if re.fullmatch(r"[0-9]{1,15}", stated) else site.pos + len(site.ref) - 1
            if site.alt.isalpha() and kind not in ("DUP", "INV"):
                kind = "DEL" if len(site.ref) > len(site.alt) else "INS"
        near = _interval(site.info, "CIPOS")
        ends = sorted([(site.chrom, site.pos, near), (chrom, end, _interval(site.info, "CIEND", near))])
        return cls(kind if chrom == site.chrom else "BND", *ends[0], *ends[1])


def _interval(info: str, key: str, absent: tuple[int, int] = (0, 0)) -> tuple[int, int]:
    found = re.fullmatch(r"(-?[0-9]{1,9}),(-?[0-9]{1,9})", info_value(info, key))
    return (int(found[1]), int(found[2])) if found else absent


def is_single_breakend(alt: str) -> bool:
    """Its other side could not be placed."""
    return len(alt) > 1 and "." in (alt[0], alt[-1]) and not _BREAKEND.match(alt)


def mate_of(info: str) -> str:
    return (info_value(info, "MATEID") or info_value(info, "PARID")).partition(",")[0]


def events(size: int, mates: Mapping[int, tuple[str, str]]) -> Integers:
    """For each row, the first row of its junction. `mates` has the id and the mate's id of some rows."""
    event, row_of = np.arange(size), {name: row for row, (name, _) in mates.items() if name != "."}
    for row, (_, mate) in mates.items():
        if (other := row_of.get(mate)) is not None:
            event[row] = event[other] = min(event[row], event[other])
    return event

"""A VCF again, with the filter's verdict on every record."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vafscope.filter.flags import OUR_FLAG
from vafscope.read.callers import CALLER_FILTER, FILTER_MARK, FILTER_WARNING
from vafscope.read.vcf_text import FILTER, INFO, Vcf, open_vcf
from vafscope.support.arrays import Floats, Integers, Texts
from vafscope.support.version import __version__

_OURS = re.compile(rf"(?:^|;)(?:TLSUB_P=[^;]*|TLSUB_UNSCORED|{CALLER_FILTER}=[^;]*)")
_OUR_HEADER = re.compile(
    rf"^({FILTER_MARK}|{FILTER_WARNING}|##FILTER=<ID={OUR_FLAG},|##INFO=<ID=(TLSUB_\w+|{CALLER_FILTER}),).*\n", re.M
)
_HEADER = f"""\
##FILTER=<ID={OUR_FLAG},Description="Judged false by vafscope's filter, or unscored and rejected by the caller">
##INFO=<ID=TLSUB_P,Number=1,Type=Float,Description="Probability that the call is true">
##INFO=<ID=TLSUB_UNSCORED,Number=0,Type=Flag,Description="Of a kind that the filter never saw, so the caller's verdict stands">
##INFO=<ID={CALLER_FILTER},Number=.,Type=String,Description="FILTER as the caller wrote it">
"""  # noqa: E501


class Judged(NamedTuple):
    """A row for each record."""

    probability: Floats
    filters: Texts  # the new value of FILTER
    verdicts: list[str]  # the distinct values that the caller gave it
    verdict: Integers  # an index into those


def filtered_lines(path: Path, judged: Judged, settings: str, warning: str | None) -> Iterator[str]:
    vcf = open_vcf(path)
    header, again, columns = _OUR_HEADER.sub("", vcf.header), FILTER_MARK in vcf.header, _column_names(vcf)
    ours = f"{_HEADER}{FILTER_MARK}vafscope {__version__}, {settings}\n"
    yield _header_text(header, ours + (f"{FILTER_WARNING}{warning}\n" if warning else ""), columns)
    done, as_written = 0, [verdict.replace(";", ",") or "." for verdict in judged.verdicts]
    for records in vcf.batches:
        rows = slice(done, done := done + len(records))
        own = (judged.probability[rows].tolist(), judged.filters[rows].tolist(), judged.verdict[rows].tolist())
        for record, chance, flags, verdict in zip(records, *own, strict=True):
            info = _OURS.sub("", record[INFO]).lstrip(";") if again else record[INFO]
            score = f"TLSUB_P={chance:.4f}" if chance == chance else "TLSUB_UNSCORED"
            record[INFO] = f"{'' if info in ('.', '') else info + ';'}{score};{CALLER_FILTER}={as_written[verdict]}"
            record[FILTER] = flags
        if len(records[0]) > len(columns):
            records = [record[: len(columns)] for record in records]
        yield "\n".join(map("\t".join, records)) + "\n"


def unfiltered_lines(path: Path, warning: str) -> Iterator[str]:
    vcf = open_vcf(path)
    yield _header_text(vcf.header, f"{FILTER_WARNING}{' '.join(warning.split())}\n", columns := _column_names(vcf))
    yield from ("".join("\t".join(record[: len(columns)]) + "\n" for record in records) for records in vcf.batches)


def _column_names(vcf: Vcf) -> list[str]:
    return [
        "#CHROM",
        "POS",
        "ID",
        "REF",
        "ALT",
        "QUAL",
        "FILTER",
        "INFO",
        *["FORMAT"] * bool(vcf.samples),
        *vcf.samples,
    ]


def _header_text(header: str, ours: str, columns: list[str]) -> str:
    first = "" if header.startswith("##fileformat") else "##fileformat=VCFv4.2\n"
    theirs = "".join(line for line in header.splitlines(keepends=True) if line.startswith("##"))
    return first + theirs + ours + "\t".join(columns) + "\n"

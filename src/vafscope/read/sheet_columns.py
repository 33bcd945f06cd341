"""Which column of a sample sheet holds what. None is passed over in silence, since that would change the results."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from typing import NamedTuple

from vafscope.files.table import Table
from vafscope.read.facts import DOUBLING_KEYS, PLOIDY_KEYS, PURITY_KEYS, SEX_KEYS
from vafscope.read.sample_column import GROUP_KEYS, NORMAL_KEYS
from vafscope.read.sample_names import listing

# Each of our columns, and the keys that it is known by, the most wanted first.
_COLUMNS = {
    "sample": ("sample", "tumoursample", "tumorsample", "sampleid", "samplename"),
    "vcf": ("vcf", "variants", "maf"),
    "purity": (*PURITY_KEYS, "cnaextra"),
    "segments": ("segments", "cnasegments"),
    "sv_vcf": ("svvcf",),
    "patient": ("patient", "patientid"),
    "tumour": ("tumour", "tumor"),
    "normal": NORMAL_KEYS,
    "ploidy": PLOIDY_KEYS,
    "doublings": DOUBLING_KEYS,
    "sex": SEX_KEYS,
    "group": GROUP_KEYS,
    "time": ("time",),
    "bam": ("bam", "cram"),
    "targets": ("targets",),
}
# Keys that plainly mean one of ours, if it has no usual one.
_FILE = "(file|path|filename|filepath)?"
_PLAIN_MEANINGS = {
    "sample": r"(tumou?rsample|biopsy|specimen)(id|name|barcode)?|samples|samplebarcode",
    "vcf": rf"(somatic|snv|tumou?r)?(vcf|maf|variants?|mutations|snvs){_FILE}",
    "purity": rf"(tumou?r)?(purity|cellularity)(estimate|value|ploidy)?{_FILE}",
    "segments": rf"(somatic)?((cn|s?cna|cnv|copynumber)s?(seg|segs|segments?|calls)?|seg|segs|segments?){_FILE}",
    "sv_vcf": rf"(svs?|structural(variants)?)(vcf|calls)?{_FILE}",
    "patient": r"(patient|subject|case|donor|individual|participant)(id|name|barcode)?",
    "normal": r"(matched)?norm(al)?(sample)?(id|name|barcode)?",
    "tumour": r"tumou?r(column|barcode)",
    "time": r"timepoint",
    "bam": rf"(tumou?r)?(bam|cram|alignments?){_FILE}",
    "targets": rf"((targets?|capture|panel)?bed|target(s|regions)){_FILE}|target(file|path)",
    "sex": r"(patient|biological)(sex|gender)",
}
# Keys that hold one of these words may mean our column too, unless they end as a description of it does.
_TELLING_WORDS = {"purity": "purity|cellularity", "segments": "segment|cnv|copynumber", "ploidy": "(?<!aneu)ploidy"}
_DESCRIPTION = re.compile(r".*(caller|method|source|tool|count|burden|status|score|note|origin|used)s?|(n|num).*")
# A key this like one of ours is a slip of one letter.
_SLIP = 0.83


class SheetColumns(NamedTuple):
    ours: dict[str, str]  # the key of each of our columns that the sheet has
    carried: list[str]  # the keys of the others
    notes: list[str]
    faults: list[str]


def is_sheet_header(keys: Collection[str]) -> bool:
    return all(_usual(column, keys) or _meaning(column, keys) for column in ("sample", "vcf"))


def sheet_columns(table: Table) -> SheetColumns:
    ours = {column: key for column in _COLUMNS if (key := _usual(column, table.keys))}
    notes, faults = [], []
    for column in _COLUMNS:
        meant = [] if column in ours else _meaning(column, [key for key in table.keys if key not in ours.values()])
        named = listing([table.name_of(key) for key in meant])
        if meant:
            ours[column] = meant[0]
            notes.append(f"The column {named} is read as '{column}'.")
        if len(meant) > 1:
            faults.append(f"the columns {named} could each be '{column}'; give the right one that name")
    carried = [key for key in dict.fromkeys(table.keys) if key and key not in ours.values()]
    faults += [
        f"column '{table.name_of(key)}' is not known; did you mean '{column}'? If not, give it a name less like that"
        for key in carried
        for column in _COLUMNS
        if column not in ours and _may_mean(key, column)
    ]
    if carried:
        notes.append(f"Not used, but carried into the summary: {listing([table.name_of(key) for key in carried], 50)}.")
    return SheetColumns(ours, carried, notes, faults)


def _usual(column: str, keys: Collection[str]) -> str | None:
    return next((key for key in _COLUMNS[column] if key in keys), None)


def _meaning(column: str, keys: Collection[str]) -> list[str]:
    return [key for key in keys if column in _PLAIN_MEANINGS and re.fullmatch(_PLAIN_MEANINGS[column], key)]


def _may_mean(key: str, column: str) -> bool:
    if any(key in keys for keys in _COLUMNS.values()):
        return False
    if column in _TELLING_WORDS and re.search(_TELLING_WORDS[column], key) and not _DESCRIPTION.fullmatch(key):
        return True
    return abs(len(key) - len(column)) < 2 and SequenceMatcher(None, key, column).ratio() > _SLIP

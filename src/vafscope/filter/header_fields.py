"""The features that a VCF's header offers, whatever its caller."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vafscope.filter.field_terms import KEY

_DECLARATION = re.compile(rf"^##(INFO|FORMAT|FILTER)=<ID=({KEY})([,>].*)", re.MULTILINE)
# The values that are taken from a list, by its declared length. A longer one is a profile or a set of places.
_ITEMS = {"A": 1, "R": 2, "G": 3, ".": 2, "1": 1, "2": 2, "3": 3, "4": 4}
# Places, sizes, names and what a database knows would teach the sources' variants, and not the caller's errors.
_LEAKING_KEY = re.compile(
    r"(END|POS|START)\d?|.*_(END|POS|START)|SVLEN|SPAN|LEN|PS|.*ID\d?|RS\d*|DB|H[23]|1000G.*|KG.*|CLN.*|COMMON|TIER|TLSUB_.*"
    r"|tlsub|PURPLE_.*|.*(COSMIC|DBSNP|GNOMAD|EXAC|CLINVAR|HOTSPOT|TRUTH|VALIDAT|KNOWN|LABEL|PLANTED).*",
    re.IGNORECASE,
)
_LEAKING_WORDS = re.compile(
    r"cosmic|dbsnp|gnomad|exac|clinvar|hapmap|1000 ?g|database|catalog|hotspot|known|truth|validat|annotat|"
    r"\bids?\b|identifier|coordinate|phas(e|ing) set|(end|start|genomic) position|position of",
    re.IGNORECASE,
)
# Fields that grow with the depth.
_COUNTING_WORDS = re.compile(r"depth|count|coverage|observations|\bsum\b|(number|#) .*(reads|pairs|bases|fragm)", re.I)
_NOT_COUNTING_WORDS = re.compile(r"ratio\b|fraction|proportion|mean|median|average|probability", re.IGNORECASE)


class HeaderField(NamedTuple):
    feature: str
    counts_reads: bool


def header_fields(header: str) -> Iterator[HeaderField]:
    for kind, key, rest in _DECLARATION.findall(header):
        attributes, _, description = rest.partition("Description=")
        # SVTyper's RS counts reads, while in INFO it is dbSNP's number.
        leaking_key = _LEAKING_KEY.fullmatch(key) and (kind, key) != ("FORMAT", "RS")
        if leaking_key or _LEAKING_WORDS.search(description):
            continue
        stated = dict(re.findall(r"(\w+)=([^,>]*)", attributes))
        if kind == "FILTER":
            yield HeaderField(f"F/{key}", False)
        elif stated.get("Type") == "Flag":
            yield HeaderField(f"I/{key}?", False)
        elif stated.get("Type") in ("Integer", "Float") or key == "GT":
            counts = bool(_COUNTING_WORDS.search(description) and not _NOT_COUNTING_WORDS.search(description))
            for side in "I" if kind == "INFO" else "TN":
                for item in range(_ITEMS.get(stated.get("Number", "."), 0)):
                    yield HeaderField(f"{side}/{key}" + f"[{item}]" * (item > 0), counts)

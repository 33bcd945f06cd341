"""The values of the terms of `filter.feature_sets` in VCF records."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from vafscope.filter.scanning import Places, info_numbers, sample_numbers
from vafscope.read.vcf_counts import by_format, sample_fields
from vafscope.read.vcf_text import FORMAT, INFO, SAMPLES, Record
from vafscope.support.arrays import Floats, Integers, distinct

KEY = r"[\w.]+"
_TERM = re.compile(rf"([ITNF])/({KEY})(?:\[(\d)\])?(\??)")
_OPERATOR = re.compile(r"([-:|])")


class Term(NamedTuple):
    side: str
    key: str
    item: int
    is_flag: bool


def parse_feature(name: str) -> tuple[str, list[Term]]:
    """Its operator, if it has one, and its terms. Raises ValueError if it is no feature."""
    parts = _OPERATOR.split(name)
    found = [term for part in parts[::2] if (term := _TERM.fullmatch(part))]
    if 2 * len(found) - 1 != len(parts) or len(found) > 2:
        raise ValueError(name)
    return "".join(parts[1::2]), [Term(term[1], term[2], int(term[3] or 0), bool(term[4])) for term in found]


class FieldReader:
    """Gives the named features of one file's records."""

    def __init__(self, names: Sequence[str], tumour: int | None, normal: int | None) -> None:
        self._features, self._columns = [parse_feature(name) for name in names], {"T": tumour, "N": normal}
        self._terms = list(dict.fromkeys(term for _, terms in self._features for term in terms))
        widths: dict[str, dict[str, int]] = {side: {} for side in "ITNF"}
        for term in self._terms:
            widths[term.side][term.key] = max(widths[term.side].get(term.key, 0), term.item + 1)
        self._places = {side: Places.of(own) for side, own in widths.items()}

    def features(self, records: Sequence[Record], verdicts: Sequence[str], verdict: Integers) -> list[Floats]:
        """`verdict` is each record's index among `verdicts`, the distinct values of FILTER."""
        found = {side: self._sample_numbers(records, side) for side in "TN"}
        found["I"] = info_numbers(list(map(itemgetter(INFO), records)), self._places["I"])
        values = {}
        for term in self._terms:
            places = self._places[term.side]
            place = places.starts[places.keys.index(term.key)]
            if term.side == "F":
                flagged = [np.nan if flags == "." else term.key in flags.split(";") for flags in verdicts]
                values[term] = np.array(flagged, np.float32)[verdict]
            else:
                own = found[term.side]
                values[term] = (
                    (own[:, place] == 1).astype(np.float32) if term.is_flag else own[:, place + 1 + term.item]
                )
        with np.errstate(all="ignore"):
            return [_combined(operator, *map(values.__getitem__, terms)) for operator, terms in self._features]

    def _sample_numbers(self, records: Sequence[Record], side: str) -> Floats:
        places, column = self._places[side], self._columns[side]
        found = places.blank(len(records))
        if column is None or not places.keys:
            return found
        for rows, group in by_format(records):
            cells = list(map(itemgetter(SAMPLES + column), group))
            found[rows] = sample_numbers(cells, group[0][FORMAT].split(":"), places)
            if "GT" in places.keys and (genotypes := sample_fields(group, column)("GT")):
                written, index = distinct(genotypes)
                found[rows, places.starts[places.keys.index("GT")] + 1] = np.array(list(map(_dosage, written)))[index]
        return found


def _combined(operator: str, left: Floats, right: Floats | None = None) -> Floats:
    if right is None:
        return left
    value = left - right if operator == "-" else left / (right if operator == ":" else left + right)
    return np.where(np.isfinite(value), value, np.nan)


def _dosage(genotype: str) -> float:
    return np.nan if "." in genotype else sum(allele != "0" for allele in re.split(r"[/|]", genotype))

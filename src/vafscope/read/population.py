"""Which calls are known germline variants, by what the file itself says. Another person's DNA is mostly these."""

import re
from collections.abc import Callable, Sequence
from operator import itemgetter

import numpy as np

from vafscope.read.vcf_annotation import Annotator
from vafscope.read.vcf_text import ID, INFO, Record, info_values
from vafscope.support.arrays import Flags, flagged

# Nearly all of one person's variants are at least this common, and hardly any somatic mutation is.
_COMMON = 0.001
# As gnomAD, ExAC, 1000 Genomes, VEP, ANNOVAR and GATK before 4.1 name a frequency over all populations.
_FREQUENCY = re.compile(r"(gnomad|exac)\w{0,7}?_(af|all)|max_af|af_popmax|pop_af", re.IGNORECASE).fullmatch
FREQUENCY_KEYS = ("gnomadaf", "gnomadeaf", "gnomadgaf", "gnomadexomeaf", "gnomadgenomeaf", "exacaf", "maxaf")
is_dbsnp_id = re.compile(r"(?:^|[;,&|])rs\d").search
_NUMBER = re.compile(r"\d*\.?\d+(?:e[+-]?\d+)?", re.IGNORECASE).findall
_Test = Callable[[str], object]


def is_common(frequencies: str) -> bool:
    """A cell may hold several, or none."""
    return any(float(number) >= _COMMON for number in _NUMBER(frequencies))


def _is_common_popaf(value: str) -> bool:
    """Mutect2 writes the negative decimal logarithm."""
    return any(10 ** -float(number) >= _COMMON for number in _NUMBER(value))


class PopulationFields:
    """The places in one VCF that can mark a record."""

    def __init__(self, header: str, annotator: Annotator | None) -> None:
        declared = re.findall(r"^##INFO=<ID=(\w+)", header, re.MULTILINE)
        self._tests: dict[str, _Test] = {key: is_common for key in declared if _FREQUENCY(key)}
        self._tests |= {"POPAF": _is_common_popaf} if "POPAF" in declared else {}
        fields = annotator.fields if annotator else []
        self._annotated = [place for place, name in enumerate(fields) if _FREQUENCY(name)]
        if annotator and self._annotated:
            self._tests[annotator.key] = self._is_common_annotation

    def marked(self, records: Sequence[Record]) -> Flags:
        infos = list(map(itemgetter(INFO), records))
        columns: list[tuple[list[str], _Test]] = [(list(map(itemgetter(ID), records)), is_dbsnp_id)]
        columns += [(info_values(infos, key), test) for key, test in self._tests.items()]
        return np.logical_or.reduce([flagged(values, test) for values, test in columns])

    def _is_common_annotation(self, entries: str) -> bool:
        """Every transcript's entry repeats the frequencies."""
        values = entries.partition(",")[0].split("|")
        return any(is_common(values[place]) for place in self._annotated if place < len(values) and values[place])

"""Filtering VCFs, file to file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vafscope.errors import failure_reason
from vafscope.files import write_text
from vafscope.filter.model import Filter, score
from vafscope.filter.vcf_output import filtered_lines
from vafscope.read.call_features import read_call_set
from vafscope.read.tumour_column import Wanted
from vafscope.read.vcf_text import FAILURE_MARK


class Outcome(NamedTuple):
    records: int
    passed: int
    unscored: int


@dataclass(frozen=True)
class Filtering:
    filters: Sequence[Filter]
    threshold: float = 0.5

    def apply(self, vcf: Path, output: Path, wanted: Wanted) -> Outcome:
        calls = read_call_set(vcf, wanted)
        probability, card = score(self.filters, calls)
        unscored = np.isnan(probability)
        passed = np.where(unscored, calls.caller_passed, probability > self.threshold)
        del calls
        write_text(output, filtered_lines(vcf, probability, card, self.threshold))
        return Outcome(len(passed), int(passed.sum()), int(unscored.sum()))

    def apply_or_record(self, pairs: Sequence[tuple[Path, Path]], wanted: Wanted) -> None:
        """Filter one sample's files. On a fault, each output holds only its message, which readers then raise."""
        try:
            for vcf, output in pairs:
                self.apply(vcf, output, wanted)
        except Exception as error:
            for _, output in pairs:
                write_text(output, [f"##fileformat=VCFv4.2\n{FAILURE_MARK}{' '.join(failure_reason(error).split())}\n"])

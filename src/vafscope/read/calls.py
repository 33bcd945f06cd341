"""What every variant reader returns, and the tally of what it dropped."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from vafscope.core.mutations import UNKNOWN, Mutations, texts
from vafscope.core.result import Source
from vafscope.core.samples import TumourFacts
from vafscope.read.caller_verdicts import FilterRule
from vafscope.support.arrays import Flags, Integers, Texts
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_DEPTH

FAILED_FILTER = "failed the caller's filter"
NOT_FILTERED = "not filtered, unlike the other records"
NOT_SOMATIC = "not somatic"
# Germline variants sit near a VAF of one half. Tumour cells that stray into a normal stay well below that.
_GERMLINE_READS, _GERMLINE_VAF = 3, 0.25
# A stated depth also counts reads too poor for either allele: up to a few, or up to this share.
_POOR_READS, _POOR_SHARE = 4, 0.2
# In sound files of real callers, only the odd record looks as if it had lost its reference reads.
_COMMON = 0.2
_BASES = re.compile(r"[ACGTN]{3,}", re.IGNORECASE).fullmatch


def carried_by_normal(alt_reads: Integers, depth: Integers) -> Flags:
    return (alt_reads >= _GERMLINE_READS) & (alt_reads >= _GERMLINE_VAF * depth) & (depth != UNKNOWN)


def middle_bases(contexts: Sequence[str]) -> Texts:
    """The middle three of each run of bases around a mutation, or empty text for anything else."""
    middles = {
        context: context[len(context) // 2 - 1 :][:3].upper() if len(context) % 2 and _BASES(context) else ""
        for context in set(contexts)
    }
    return texts(list(map(middles.__getitem__, contexts)))


def checked_depth(alt_reads: Integers, summed: Integers, stated: Integers, suspected: bool = False) -> Integers:
    """Reference plus variant reads, or the stated depth where that shows reference reads to be missing.

    That also happens by chance where reads are poor, so it must be common, or `suspected` of the caller.
    """
    lost = (summed == alt_reads) & (stated - summed > np.maximum(_POOR_READS, _POOR_SHARE * stated))
    if not suspected and lost.sum() < _COMMON * np.count_nonzero(alt_reads > 0):
        return summed
    return np.where(lost, stated, summed)


@dataclass(frozen=True)
class Calls:
    mutations: Mutations
    source: Source
    facts: TumourFacts = field(default_factory=TumourFacts)  # what the file itself states
    contig_lengths: Mapping[str, int] = field(default_factory=dict)
    reach: Mapping[str, int] = field(default_factory=dict)  # by chromosome, over all samples of a cohort's file


class Tally:
    """Counts the records of one file, and those dropped by reason."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.records = 0
        self.dropped: Counter[str] = Counter()

    def drop(self, reason: str, count: int) -> None:
        if count:
            self.dropped[reason] += count

    def sift(self, kept: Flags, reason: str, bad: Flags) -> Flags:
        """Drop those of the `kept` records that are `bad`."""
        self.drop(reason, int((kept & bad).sum()))
        return kept & ~bad

    def sift_counts(self, kept: Flags, alt_reads: Integers, depth: Integers) -> Flags:
        kept = self.sift(kept, "no read counts", (alt_reads == UNKNOWN) | (depth == UNKNOWN))
        kept = self.sift(kept, "impossible read counts", (alt_reads > depth) | (depth > MAX_DEPTH))
        return self.sift(kept, "zero depth", depth == 0)

    def source(self, caller: str, tumour: str | None, rule: FilterRule, notes: list[str], doubt: str | None) -> Source:
        """Raises InputError if no record is left."""
        dropped = dict(sorted(self.dropped.items()))
        if not self.records:
            raise InputError(f"{self.file}: the file holds no records. Check the step that wrote it.")
        if self.records == self.dropped.total():
            reasons = ", ".join(f"{reason}: {count}" for reason, count in dropped.items())
            raise InputError(
                f"{self.file}: none of its {self.records} records is usable ({reasons}). "
                f"vafscope needs passing somatic small variants with read counts.{rule.advice()}"
            )
        return Source(
            file=self.file,
            caller=caller,
            tumour=tumour,
            records=self.records,
            dropped=dropped,
            notes=notes + rule.notes(),
            doubt=doubt,
        )

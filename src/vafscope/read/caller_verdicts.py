"""Which records a caller passed, and whether its calls can carry a verdict. These hold for every format."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, Self

from vafscope.core.samples import SampleNames
from vafscope.genome.assembly import Assembly, stated_assembly
from vafscope.read.callers import Caller
from vafscope.read.sample_names import listing

UNSET = "."
# MC3 puts these on every call of a sample that was amplified, so they say nothing of one call.
_AMPLIFIED = frozenset(("wga", "native_wga_mix"))
# MC3 puts this on all calls of a patient's further tumour, such as a relapse. On only some calls, it judges those.
_FURTHER_PAIR = "nonpreferredpair"
_PASSING = frozenset(("pass", "keep", "site", UNSET, ""))  # KEEP is MuTect's word, and SITE Mutect2's for an allele


@dataclass(frozen=True)
class ReadOptions:
    accept_filters: tuple[str, ...] = ()  # flags that do not fail a call
    columns: tuple[tuple[str, str], ...] = ()  # what each named column of a table holds
    ignore_filters: bool = False
    fixed_purity: bool = False  # a given purity is used as it is
    assembly: Assembly | None = None  # as stated
    fasta: Path | None = None  # which may show the assembly

    @classmethod
    def of(
        cls,
        accept_filters: Iterable[str] | None,
        columns: Mapping[str, str],
        autosomes: int | str | Iterable[str] | None = None,
        **others: Any,
    ) -> Self:
        flags = sorted({flag for text in accept_filters or () for flag in _flags(text)})
        assembly = None if autosomes is None else stated_assembly(autosomes)
        return cls(tuple(flags), tuple(sorted(columns.items())), assembly=assembly, **others)


class FilterRule:
    """Judges the values of FILTER in one sample's records, and keeps count of them."""

    def __init__(self, callers: Sequence[Caller], options: ReadOptions) -> None:
        self._options = options
        self._passing = _PASSING | _AMPLIFIED | {flag.lower() for caller in callers for flag in caller.also_passing}
        self._seen: Counter[str] = Counter()

    def allow_sample_marks(self, values: Collection[str]) -> None:
        """Given every distinct value of the sample."""
        if values and all(_FURTHER_PAIR in _flags(value) for value in values):
            self._passing |= {_FURTHER_PAIR}

    def refused(self, values: Iterable[str]) -> set[str]:
        """Those of some records' values that fail."""
        counts = Counter(values)
        self._seen += counts
        return set() if self._options.ignore_filters else {value for value in counts if self._failing(value)}

    @property
    def unset_fails(self) -> bool:
        """Where other records say PASS, one without a verdict was never filtered."""
        return not self._options.ignore_filters and any(value.upper() == "PASS" for value in self._seen)

    @property
    def all_unset(self) -> bool:
        return set(self._seen) == {UNSET}

    def advice(self) -> str:
        """For a file of which nothing passed."""
        flags: Counter[str] = Counter()
        for value, count in self._seen.items():
            flags.update(dict.fromkeys(self._failing(value), count))
        if not flags or self._options.ignore_filters:
            return ""
        return (
            f" The flags that fail are {listing([flag for flag, _ in flags.most_common()])}; --accept-filter keeps one."
        )

    def notes(self) -> list[str]:
        kept = {flag for value in self._seen if not self._failing(value) for flag in _flags(value)}
        notes = []
        if marks := sorted(kept & _AMPLIFIED):
            notes.append(f"The calls are marked {listing(marks)}: the DNA was amplified, which widens every peak.")
        if _FURTHER_PAIR in kept & self._passing:
            notes.append(f"Every call is marked '{_FURTHER_PAIR}': MC3 prefers another sample of this patient.")
        if accepted := sorted(kept.intersection(self._options.accept_filters) - self._passing):
            notes.append(f"Calls flagged {listing(accepted)} were kept, as asked.")
        return notes

    def _failing(self, value: str) -> list[str]:
        return [
            flag for flag in _flags(value) if flag not in self._passing and flag not in self._options.accept_filters
        ]


class Pairing(Enum):
    """What a file shows of a matched normal."""

    SHOWN = auto()  # its reads or its name, or a caller that needs one
    UNRECORDED = auto()  # the format has no place for one, and is taken at its word that the calls are somatic
    NOT_SHOWN = auto()  # none is seen, but files of paired runs can look the same
    ABSENT = auto()


def doubt(caller: Caller, raw: bool, pairing: Pairing, names: SampleNames, options: ReadOptions) -> str | None:
    """Why these calls cannot carry a verdict, if so."""
    if options.ignore_filters:
        return "The caller's filters were ignored, so artefacts could pass for a subclone or hide one."
    if raw and caller.filter_step:
        return (
            f"These are raw {caller.name} calls, in which artefacts can pass for a subclone or hide one. "
            f"Run {caller.filter_step} first."
        )
    if pairing is Pairing.ABSENT:
        return (
            "These calls were made without a matched normal, so germline variants can pass for a clone. "
            "Call the tumour against its normal."
        )
    if pairing is Pairing.NOT_SHOWN and not names.normal:
        return (
            "The file shows no matched normal, and without one germline variants can pass for a clone. "
            "If the calls were made against one, name it in the sheet's `normal` column or with --normal."
        )
    return None


def _flags(value: str) -> list[str]:
    return [flag.strip().lower() for flag in re.split(r"[;,|]", value)]

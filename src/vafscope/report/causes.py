"""Samples without a verdict, grouped by cause, so that one fault in a thousand samples is told once."""

import re
from collections.abc import Iterable, Sequence

from vafscope.core.result import FAR_FROM_SOURCES, STRUCTURAL_FAULT, Result
from vafscope.read.sample_names import listing

# What differs between messages of one cause: the file that starts one, other paths, names in quotes, and numbers.
_PARTICULARS = re.compile(r"^[^:]*[./][^:]*(?=:)|\S*/\S+|(?<!\w)'[^']*'(?:, '[^']*')*(?: and \d+ more)?|\d[\d,.]*")
# These stay, since they are the cause.
_CAUSE_IN_QUOTES = re.compile(r"(?:for the reason|flags that fail are) '[^']*'")
# Up to this many samples of one cause are told one by one, each with its own particulars.
_TOLD_APART = 3


def by_cause(results: Iterable[Result], call: str) -> list[list[Result]]:
    """The samples with a call, in groups of one cause, the largest first."""
    groups: dict[object, list[Result]] = {}
    for result in results:
        if result.call == call:
            reason = result.reason or ""
            cause = _PARTICULARS.sub("", reason), *_CAUSE_IN_QUOTES.findall(reason)
            groups.setdefault(cause, []).append(result)
    large = sorted((group for group in groups.values() if len(group) > _TOLD_APART), key=len, reverse=True)
    return large + [[result] for group in groups.values() if len(group) <= _TOLD_APART for result in group]


def failure_lines(results: Iterable[Result]) -> list[str]:
    lines = []
    for first, *others in by_cause(results, "failed"):
        if others:
            names = listing([result.sample for result in (first, *others)], 4)
            lines.append(f"Error: {len(others) + 1} samples failed for one cause ({names}). The first: {first.reason}")
        else:
            lines.append(f"Error: sample '{first.sample}' failed: {first.reason}")
    return lines


def warning_lines(results: Sequence[Result]) -> list[str]:
    """One for each kind of note that must not wait until a page is read."""
    lines = []
    for start in (STRUCTURAL_FAULT, FAR_FROM_SOURCES):
        if noted := [(result.sample, note) for result in results for note in result.notes if note.startswith(start)]:
            others = len({sample for sample, _ in noted}) - 1
            lines.append(f"Warning: '{noted[0][0]}'{f' and {others} more' if others else ''}: {noted[0][1]}")
    return lines

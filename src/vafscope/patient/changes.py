"""What became of each clone between two biopsies."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from math import hypot, log

import numpy as np

from vafscope.assay.counts import Counts
from vafscope.clones.joint import JointFit
from vafscope.core.patient import Change, Clone, Fate, JoinedBiopsy
from vafscope.core.result import Interval

# A clone has swept if it is in this share of the cells. It is absent if it cannot be in more than the second.
SWEPT, _ABSENT = 0.85, 0.05
# With more biopsies than this, each is compared only with the next.
MAX_COMPARED_BIOPSIES = 30


def changes(
    biopsies: Sequence[JoinedBiopsy], clones: Sequence[Clone], counts: Counts, fit: JointFit
) -> Iterator[Change]:
    """Of every clone but the trunk, which is always in all cells."""
    columns = range(len(biopsies))
    pairs = permutations(columns, 2) if len(biopsies) <= MAX_COMPARED_BIOPSIES else pairwise(columns)
    with_reads, measured = counts.alt_reads > 0, counts.depth > 0
    in_most_cells = np.nan_to_num(counts.observed_fractions(fit.purities)) > 0.5
    kinds = np.array([with_reads, measured & ~with_reads, ~measured, in_most_cells])
    tallies = [kinds[:, fit.clone == index].sum(axis=1).T.tolist() for index in range(len(clones))]
    for first, second in pairs:
        start, end = biopsies[first].elapsed, biopsies[second].elapsed
        for clone, tally in zip(clones[1:], tallies[1:], strict=True):
            before, after = clone.fractions[first], clone.fractions[second]
            change = _difference(before, after)
            rates = _growth_rates(before, after, end - start) if start is not None and end and end > start else {}
            seen, unseen, unlisted, in_most = tally[second]
            yield Change(
                sample=biopsies[first].sample,
                clone=clone.name,
                other_sample=biopsies[second].sample,
                mutations=clone.mutations,
                with_reads=seen,
                no_reads=unseen,
                not_measured=unlisted,
                in_most_cells=in_most,
                cell_fraction=after.value,
                fate=_fate(before, after, change),
                from_fraction=before.value,
                change=change.value,
                change_lo=change.lo,
                change_hi=change.hi,
                **rates,
            )


def is_absent(fraction: Interval) -> bool:
    return fraction.value == 0 and fraction.hi <= _ABSENT


def _difference(before: Interval, after: Interval) -> Interval:
    value = after.value - before.value
    lo = value - hypot(after.value - after.lo, before.hi - before.value)
    hi = value + hypot(after.hi - after.value, before.value - before.lo)
    return Interval(value=round(value, 4), lo=round(lo, 4), hi=round(hi, 4))


def _fate(before: Interval, after: Interval, change: Interval) -> Fate:
    if is_absent(after):
        return "absent"
    if change.lo > 0:
        return "swept" if after.value >= SWEPT > before.value else "grew"
    return "shrank" if change.hi < 0 else "cannot tell"


def _growth_rates(before: Interval, after: Interval, time: float) -> dict[str, float | None]:
    """A fraction that may be 0 or 1 bounds the rate on one side only."""

    def rate(start: float, end: float) -> float | None:
        if not (0 < start < 1 and 0 < end < 1):
            return None
        return (log(end / (1 - end)) - log(start / (1 - start))) / time

    value = rate(before.value, after.value)

    def bound(start: float, end: float, sign: int) -> float | None:
        alone = rate(start, after.value), rate(before.value, end)
        if value is None or alone[0] is None or alone[1] is None:
            return rate(start, end)
        return value + sign * hypot(alone[0] - value, alone[1] - value)

    rates = {"": value, "_lo": bound(before.hi, after.lo, -1), "_hi": bound(before.lo, after.hi, 1)}
    return {f"growth_rate{end}": None if each is None else float(f"{each:.4g}") for end, each in rates.items()}

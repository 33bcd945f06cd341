"""The cohort stage: each group's answers, and how the groups differ."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import exp
from typing import NamedTuple

import numpy as np

from vafscope.cohort.means import Mean, group_mean
from vafscope.cohort.shares import GroupEvidence, share_difference, share_interval, share_posterior
from vafscope.core.result import Call, Interval, Result
from vafscope.support.arrays import Floats

EVERYONE = "all"
# The prior's interval is 0.89 wide. One that keeps this much of it gives no figure.
_HARDLY_MOVED = 0.7
# More groups than this are each compared with all the others together.
_MAX_PAIRED_GROUPS = 8


class Group(NamedTuple):
    name: str
    samples: int
    patients: int  # those counted, with one sample each
    calls: Counter[Call | None]
    posterior: Floats | None  # of the share under selection; None if the model gives no Bayes factors
    overstated: bool  # its weak samples show more evidence than selection in every one would give
    log_rate: Mean | None
    size: Mean | None  # of the largest subclone, where selection is called

    @property
    def share(self) -> Interval | None:
        return None if self.posterior is None else share_interval(self.posterior)

    @property
    def share_is_known(self) -> bool:
        return (share := self.share) is not None and share.hi - share.lo <= _HARDLY_MOVED

    @property
    def rate(self) -> Interval | None:
        return self.log_rate.interval(exp) if self.log_rate else None

    @property
    def note(self) -> str:
        if self.posterior is None:
            return "No sample has a Bayes factor, which only the default model gives."
        if self.share_is_known:
            return ""
        if self.overstated:
            return (
                "These data do not show the share. The weak samples lean to selection more than the model expects even "
                "if all were selected, so their evidence cannot be added up. Genomes would settle it."
            )
        return "These data hardly move the prior, so they do not show the share."


class Comparison(NamedTuple):
    group: str
    other_group: str
    measure: str
    difference: float  # the first less the other; for the mutation rate, the first over the other
    difference_lo: float
    difference_hi: float
    differs: bool


class Cohort(NamedTuple):
    groups: list[Group]  # all samples first
    comparisons: list[Comparison]


def cohort_answers(results: Sequence[Result]) -> Cohort:
    by_name: dict[str, list[Result]] = {}
    for result in results:
        if result.group:
            by_name.setdefault(f"group {EVERYONE}" if result.group == EVERYONE else result.group, []).append(result)
    groups = [_group(name, by_name[name]) for name in sorted(by_name)]
    pairs: Iterable[tuple[Group, Group]] = combinations(groups, 2)
    if len(groups) > _MAX_PAIRED_GROUPS:
        grouped = [(name, result) for name, own in by_name.items() for result in own]
        large = (group for group in groups if group.share_is_known or group.log_rate)
        pairs = ((each, _group("the others", [r for name, r in grouped if name != each.name])) for each in large)
    return Cohort([_group(EVERYONE, results), *groups], [row for pair in pairs for row in _comparisons(*pair)])


def one_per_patient(results: Sequence[Result]) -> list[Result]:
    """Of a patient's samples, the deepest that has not failed. The choice must not depend on the subclones."""

    def merit(result: Result) -> tuple[bool, float, str]:
        assert result.source and result.evidence
        return not result.source.doubt, result.evidence.effective_depth or 0, result.sample

    finished = sorted((result for result in results if result.call != "failed"), key=merit)
    chosen = {(result.patient is None, result.patient or result.sample): result for result in finished}
    return sorted(chosen.values(), key=lambda result: result.sample)


def trusted(results: Iterable[Result]) -> list[Result]:
    """Those with estimates, from calls that can carry a verdict."""
    return [r for r in results if r.prediction and r.call != "not_assessable" and not (r.source and r.source.doubt)]


def _group(name: str, results: Sequence[Result]) -> Group:
    """A sample without a trusted estimate, or whose peaks may be mixing, has a Bayes factor of 1."""
    counted = one_per_patient(results)
    predictions = [(r.call, r.prediction) for r in trusted(counted) if r.prediction and not r.may_be_mixing]
    weighed = [(each.bayes_factor, each.power.mean) for _, each in predictions if each.bayes_factor and each.power]
    evidence = GroupEvidence.of(*np.reshape(weighed, (-1, 2)).T)
    rates = [prediction.mutation_rate for _, prediction in predictions if prediction.mutation_rate]
    sizes = [prediction.subclones[0].vaf for call, prediction in predictions if call == "selection"]
    return Group(
        name=name,
        samples=len(results),
        patients=len(counted),
        calls=Counter(result.call for result in results),
        posterior=share_posterior(evidence) if weighed or not predictions else None,
        overstated=evidence.excess > 0,
        log_rate=group_mean(rates, np.log),
        size=group_mean(sizes, lambda vafs: 2 * vafs),
    )


def _comparisons(group: Group, other: Group) -> Iterator[Comparison]:
    def row(measure: str, found: Interval, no_difference: float) -> Comparison:
        differs = not found.lo <= no_difference <= found.hi
        return Comparison(group.name, other.name, measure, found.value, found.lo, found.hi, differs)

    if group.posterior is not None and other.posterior is not None and group.share_is_known and other.share_is_known:
        yield row("share_selected", share_difference(group.posterior, other.posterior), 0)
    if group.log_rate and other.log_rate:
        yield row("mutation_rate_ratio", group.log_rate.less(other.log_rate).interval(exp), 1)
    if group.size and other.size:
        yield row("subclone_size", group.size.less(other.size).interval(), 0)

"""Filter models: fitting one for each caller among the sources, and scoring calls."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel

from vafscope.filter import tca
from vafscope.filter.call_sets import CallSet
from vafscope.filter.choice import for_deeper_calls, papers_features, pooled_features
from vafscope.filter.feature_sets import RELATIVE
from vafscope.filter.flags import flags_of
from vafscope.filter.labels import MIN_PER_CLASS, Labelled
from vafscope.filter.novelty import SourceProfile, novelty_warning
from vafscope.filter.pooled import Trees, fit_pooled
from vafscope.read.junctions import KINDS
from vafscope.support.arrays import Flags, Floats
from vafscope.support.errors import InputError
from vafscope.support.version import __version__

Method = Literal["pooled", "tca"]
_MAX_ABSENT_SHARE = 0.4
_ROWS_AT_ONCE = 20_000
# At the sources' own depth or less, plain counts filter better than relative ones. From this many times it, far worse.
_DEEPER = 1.5


class FilterCard(BaseModel):
    """What one caller's filter is, and how it was made."""

    vafscope_version: str = __version__
    caller: str
    method: Method
    seed: int
    features: list[str]
    kinds: list[str]
    sources: list[str]
    true_calls: int
    false_calls: int
    flags: list[str] = []  # those that the sources' calls held
    profiles: list[SourceProfile] = []
    for_deeper: bool = False  # it serves calls that are deeper than every source


@dataclass(frozen=True)
class Filter:
    """The paper's method refits for each target, so it keeps its sources in place of trees."""

    card: FilterCard
    trees: Trees | None = None
    sources: Sequence[tca.Source] = ()

    def probability(self, features: Floats) -> Floats:
        if self.trees is None:
            return tca.vote(self.sources, features, self.card.seed)
        return self.trees.probability(features)

    def score(self, calls: CallSet) -> Floats:
        """Each call's probability of being true, or NaN for a kind of variant that the filter never saw."""
        names, size = self.card.features, len(calls.kind)
        filled = dict(zip(calls.names, ~np.isnan(np.fmax.reduce(calls.features, axis=0)), strict=True))
        needed = list(dict.fromkeys(name.removesuffix(RELATIVE) for name in names))
        if len(absent := [name for name in needed if not filled[name]]) > _MAX_ABSENT_SHARE * len(needed):
            raise InputError(
                f"{calls.file}: lacks {len(absent)} of the {len(needed)} fields that the filter needs, such as "
                f"{', '.join(absent[:4])}. Give the caller's whole output, or train on sources like this file."
            )
        step = _ROWS_AT_ONCE if self.trees else size
        chances = [self.probability(calls.columns(names, slice(at, at + step))) for at in range(0, size, step)]
        shared = np.bincount(calls.event, np.concatenate(chances)) / np.bincount(calls.event).clip(min=1)
        return np.where(self._knows(calls), shared[calls.event], np.nan)

    def warning(self, calls: CallSet) -> str | None:
        rows = np.flatnonzero(self._knows(calls))
        some = calls.columns(self.card.features, rows[:: len(rows) // _ROWS_AT_ONCE + 1])
        return novelty_warning(self.card.profiles, self.card.features, some, calls.median_depths[0])

    def _knows(self, calls: CallSet) -> Flags:
        return np.isin(calls.kind, [KINDS.index(kind) for kind in self.card.kinds])


def fit_filters(by_caller: Mapping[str, Sequence[Labelled]], method: Method, seed: int) -> list[Filter]:
    """A pooled filter is followed by its twin for deeper calls."""
    twins = (False, True) if method == "pooled" else (False,)
    return [fit_filter(sources, method, seed, for_deeper) for sources in by_caller.values() for for_deeper in twins]


def is_deeper(median_depth: float, of_sources: Iterable[float | None]) -> bool:
    return all(depth and median_depth > _DEEPER * depth for depth in of_sources)


def fit_filter(sources: Sequence[Labelled], method: Method, seed: int, for_deeper: bool = False) -> Filter:
    caller, offered = sources[0].caller, sources[0].names
    true, features = np.concatenate([s.true for s in sources]), np.vstack([s.features for s in sources])
    for name, labels in [("The sources", true)] if method == "pooled" else [(s.name, s.true) for s in sources]:
        if min(labels.sum(), (~labels).sum()) < MIN_PER_CLASS:
            raise InputError(
                f"{name}: {labels.sum()} true and {(~labels).sum()} false {caller} calls. "
                f"A filter needs at least {MIN_PER_CLASS} of each, so give raw calls with more of both."
            )
    chrom, pos = [name for source in sources for name in source.chrom], np.concatenate([s.pos for s in sources])
    if method == "tca":
        names = papers_features(caller, offered, features)
    else:
        names = pooled_features(caller, offered, features, true, pos)
        names = for_deeper_calls(names, offered, features) if for_deeper else names
    columns = [offered.index(name) for name in names]
    card = FilterCard(
        caller=caller,
        method=method,
        seed=seed,
        features=names,
        kinds=[KINDS[kind] for kind in np.unique(np.concatenate([source.kind for source in sources]))],
        sources=[source.name for source in sources],
        true_calls=int(true.sum()),
        false_calls=int((~true).sum()),
        flags=sorted({flag for source in sources for verdict in set(source.verdict) for flag in flags_of(verdict)}),
        profiles=[SourceProfile.of(source.features[:, columns], source.median_depth) for source in sources],
        for_deeper=for_deeper,
    )
    if method == "tca":
        return Filter(card, sources=[(source.features[:, columns], source.true) for source in sources])
    return Filter(card, fit_pooled(names, np.ascontiguousarray(features[:, columns]), true, chrom, pos, seed))

"""Cross-validating filters. Each call is judged by a filter that saw neither its source nor its locus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from vafscope.filter import tca
from vafscope.filter.flags import flags_of, standing_flags
from vafscope.filter.labels import Labelled
from vafscope.filter.model import fit_filter, is_deeper
from vafscope.filter.pooled import locus_folds
from vafscope.support.arrays import Flags, Floats
from vafscope.support.errors import InputError
from vafscope.support.progress import track

METHODS = {"caller": "Caller's own filter", "vote": "Vote without TCA", "tca": "TCA and vote", "pooled": "Pooled"}
_VAF_BANDS = (0, 0.05, 0.1, 0.2, 0.4, 1.0001)


class Score(NamedTuple):
    """Means over the seeds."""

    caller: str
    method: str
    by: str
    group: str
    true_calls: int
    false_calls: int
    precision: float
    recall: float
    f1: float
    f1_sd: float
    accuracy: float


@dataclass(frozen=True)
class Evaluation:
    sources: Sequence[Labelled]
    folds: int
    seeds: Sequence[int]

    def probabilities(self, method: str) -> Floats:
        """A row per seed, and a column per call of the sources in turn."""
        if len(self.sources) < 2:
            raise InputError(f"Evaluation holds out one source at a time, so it needs two of {self.sources[0].caller}.")
        if method == "caller":
            return np.array([[not flags_of(verdict) for source in self.sources for verdict in source.verdict]], float)
        ends = np.cumsum([len(source.true) for source in self.sources])
        chrom = [name for source in self.sources for name in source.chrom]
        pos = np.concatenate([source.pos for source in self.sources])
        folds = {seed: np.split(locus_folds(chrom, pos, self.folds, seed), ends[:-1]) for seed in self.seeds}
        chances = np.zeros((len(self.seeds), ends[-1]))
        rounds = list(product(enumerate(self.seeds), enumerate(self.sources), range(self.folds)))
        for (row, seed), (index, target), fold in track(rounds, METHODS[method], len(rounds)):
            others = [
                _subset(source, own_folds != fold)
                for source, own_folds in zip(self.sources, folds[seed], strict=True)
                if source is not target and (target.proportion is None or source.proportion != target.proportion)
            ]
            if not others:
                raise InputError("Evaluation holds out one proportion at a time, so it needs sources of two.")
            judged = np.flatnonzero(folds[seed][index] == fold)
            if len(judged):
                chances[row, ends[index] - len(target.true) + judged] = judge(others, target, method, seed)[judged]
        return chances

    def scores(self, method: str) -> Iterator[Score]:
        called, true = self.probabilities(method) > 0.5, np.concatenate([source.true for source in self.sources])
        for by, group, rows in self._groups():
            if rows.any():
                hits, positives, wanted = (called & true)[:, rows].sum(1), called[:, rows].sum(1), true[rows].sum()
                with np.errstate(all="ignore"):
                    f1 = 2 * hits / (positives + wanted)
                    measures = (np.mean(hits / positives), np.mean(hits / wanted), f1.mean(), f1.std())
                accuracy = np.mean((called == true)[:, rows])
                counts = (int(wanted), int(rows.sum() - wanted))
                yield Score(self.sources[0].caller, method, by, group, *counts, *map(float, (*measures, accuracy)))

    def correlations(self) -> list[tuple[str, str, float]]:
        """Each feature's correlation with the clonal proportion, and each transfer component's, among true calls.

        TCA aligns the source of the lowest proportion with the others.
        """
        known = sorted((s for s in self.sources if s.proportion is not None), key=lambda s: s.proportion or 0)
        if len({source.proportion for source in known}) < 2:
            return []
        names = fit_filter(known, "tca", 0).card.features
        features = [source.features[source.true][:, [source.names.index(name) for name in names]] for source in known]
        proportion = np.repeat([source.proportion or 0 for source in known], [len(rows) for rows in features])
        projection = tca.tca_projection(np.vstack(features[1:]), features[0])
        before, after = np.nan_to_num(np.vstack(features)), tca.project(np.vstack(features), projection)
        columns = [("before", name, column) for name, column in zip(names, before.T, strict=True)]
        columns += [("after", f"component {number}", column) for number, column in enumerate(after.T, 1)]
        return [
            (when, name, float(np.corrcoef(column, proportion)[0, 1]) if np.ptp(column) else 0.0)
            for when, name, column in columns
        ]

    def _groups(self) -> Iterator[tuple[str, str, Flags]]:
        labels = [source.name if source.proportion is None else f"{source.proportion:.3g}" for source in self.sources]
        by_call = np.repeat(labels, [len(source.true) for source in self.sources])
        vaf = np.concatenate([source.features[:, source.names.index("vaf")] for source in self.sources])
        yield "all", "all", np.ones(len(vaf), bool)
        yield "all", "VAF under 0.1", vaf < 0.1
        ascending = np.argsort([source.proportion or np.inf for source in self.sources], kind="stable")
        for group in dict.fromkeys(labels[source] for source in ascending):
            yield "proportion", group, by_call == group
        for low, high in pairwise(_VAF_BANDS):
            yield "vaf", f"{low:g} to {high:.2g}", (vaf >= low) & (vaf < high)


def _subset(source: Labelled, kept: Flags) -> Labelled:
    arrays = {name: getattr(source, name)[kept] for name in ("features", "true", "kind", "verdict", "pos")}
    return replace(source, chrom=np.array(source.chrom)[kept].tolist(), **arrays)


def judge(sources: Sequence[Labelled], target: Labelled, method: str, seed: int) -> Floats:
    deeper = is_deeper(target.median_depth, (source.median_depth for source in sources))
    fitted = fit_filter(sources, "pooled" if method == "pooled" else "tca", seed, deeper)
    features = target.features[:, [target.names.index(name) for name in fitted.card.features]]
    if method == "vote":
        chances = tca.vote(fitted.sources, features, seed, transfer=False)
    else:
        chances = fitted.probability(features)
    # A flag that stands fails a call here as it does in a filtered file.
    return chances * np.array([not standing_flags(verdict, fitted.card.flags) for verdict in target.verdict])

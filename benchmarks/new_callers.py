"""The filter on a caller that it has no features for, and on a run that is deeper than its sources."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.common import print_table
from benchmarks.filter_data import source_files
from benchmarks.made_sources import made_sources
from vafscope.filter.evaluation import Evaluation, judge
from vafscope.filter.labels import Labelled
from vafscope.filter.sources import read_sources

_SEEDS = (1, 2, 3)
_PROPORTIONS = (0.1, 0.2, 0.3)


def _undeclared_rows() -> Iterator[list[object]]:
    for declared in (True, False):
        (sources,) = read_sources(source_files("somaticsniper"), declared).values()
        whole = next(Evaluation(sources, 3, _SEEDS).scores("pooled"))
        yield ["declared and the header's" if declared else "the header's alone", whole.f1, whole.f1_sd]


def _f1(sources: Sequence[Labelled], targets: Sequence[Labelled]) -> float:
    true = np.concatenate([target.true for target in targets])
    called = np.array([np.concatenate([judge(sources, t, "pooled", seed) for t in targets]) for seed in _SEEDS]) > 0.5
    return float(np.mean(2 * (called & true).sum(axis=1) / (called.sum(axis=1) + true.sum())))


def _depth_rows() -> Iterator[list[object]]:
    shallow, deep = (read_sources(made_sources(coverage, _PROPORTIONS, seed=11)) for coverage in (40, 120))
    for caller, targets in read_sources(made_sources(120, (0.15, 0.25), seed=12)).items():
        yield [caller, _f1(deep[caller], targets), _f1(shallow[caller], targets)]


def run() -> None:
    print_table(["SomaticSniper's features", "F1", "SD"], _undeclared_rows())
    print_table(["F1 in another patient at 120x", "Sources at 120x", "Sources at 40x"], _depth_rows())

"""Distributions over a cohort, and pairs of one patient's biopsies."""

from collections.abc import Sequence

import numpy as np

from vafscope.cluster.mixture import CLONES
from vafscope.follow import Biopsy
from vafscope.mutations import UNKNOWN
from vafscope.report.svg import COLOURS, Chart, label, ticks
from vafscope.result import Result

_DOTS_PER_CLONE = 400
_TOP, _STRIP = 1.5, -0.2


def cohort_charts(results: Sequence[Result]) -> dict[str, Chart]:
    assessed = [r.prediction for r in results if r.prediction and r.call != "not_assessable"]
    subclones = [s for r in results if r.prediction and r.call == "selection" for s in r.prediction.subclones]
    fitness = [subclone.fitness.value for subclone in subclones if subclone.fitness]
    rates = np.log10([max(p.mutation_rate.value, 1e-3) for p in assessed if p.mutation_rate])
    charts = {}
    if subclones:
        charts["subclone_size"] = _distribution(
            "Cell fraction", "Subclones", [2 * s.vaf.value for s in subclones], 0, 1
        )
    if fitness:
        charts["fitness"] = _distribution("Fitness, 1 + s", "Subclones", fitness, 1, max(2, np.ceil(max(fitness))))
    if len(rates):
        low, high = int(np.floor(rates.min())), int(np.floor(rates.max())) + 1
        marks = [(power * 1.0, label(10.0**power)) for power in range(low, high + 1)]
        charts["mutation_rate"] = _distribution(
            "Mutations per cell and division", "Samples", rates.tolist(), low, high, marks
        )
    return charts


def _distribution(
    title: str, counted: str, values: list[float], low: float, high: float, marks: list[tuple[float, str]] | None = None
) -> Chart:
    counts, edges = np.histogram(values, 20, (low, high))
    chart = Chart(title, (330, 200), (low, high), (0, counts.max() * 1.05))
    chart.bars(edges, counts, COLOURS["subclone1" if counted == "Subclones" else "clonal"])
    chart.x_axis(title, marks)
    chart.y_axis(counted, [(tick, label(tick)) for tick in ticks(*chart.y_range, 4) if tick == int(tick)])
    return chart


def pair_chart(first: Biopsy, second: Biopsy) -> Chart:
    """Coloured by the first biopsy's clones. Mutations that a biopsy does not list lie in a strip below its zero."""
    names = [biopsy.result.sample for biopsy in (first, second)]
    chart = Chart(
        f"Cell fractions in {' and '.join(names)}", (330, 320), (_STRIP, _TOP), (_STRIP, _TOP), (62, 8, 10, 42)
    )
    chart.box((_STRIP, -0.06), (_STRIP, _TOP), "#f0f0f0")
    chart.box((_STRIP, _TOP), (_STRIP, -0.06), "#f0f0f0")
    chart.line([0, 1, 1], [1, 1, 0], "#bbbbbb", 1, dashed=True)
    rows, only_second = first.rows_in(second), second.rows_in(first) == UNKNOWN
    x = np.append(first.cell_fraction, _scattered(second.keys[only_second]))
    y = np.where(rows == UNKNOWN, _scattered(first.keys), np.append(second.cell_fraction, np.nan)[rows])
    y = np.append(y, second.cell_fraction[only_second])
    clone = np.append(first.clone if first.clones else np.full(len(rows), UNKNOWN), np.full(only_second.sum(), UNKNOWN))
    for number in (UNKNOWN, 0, 3, 1, 2):
        chosen = np.flatnonzero((clone == number) & ~np.isnan(x + y))
        chosen = chosen[:: len(chosen) // _DOTS_PER_CLONE + 1]
        chart.dots(x[chosen], y[chosen], "#cc79a7" if number == UNKNOWN else COLOURS[CLONES[number]], 3.5, 0.55)
    marks = [(-0.13, "n.m."), *((value, f"{value:g}") for value in (0, 0.5, 1, 1.5))]
    short = [name if len(name) <= 40 else f"{name[:19]}...{name[-18:]}" for name in names]
    chart.x_axis(short[0], marks)
    chart.y_axis(short[1], marks)
    return chart


def _scattered(keys: np.ndarray) -> np.ndarray:
    return _STRIP + 0.02 + (keys >> np.uint64(54)) / 1024 * 0.1

"""The fitted histogram, large for a sample's page and small for the gallery."""

import re

import numpy as np

from vafscope.core.result import Fit, Result
from vafscope.report.svg import BARS, COLOURS, INK, Chart
from vafscope.support.arrays import Floats

_NAMES = {"tail": "Tail", "clonal": "Clonal"}


def clone_name(clone: str) -> str:
    return _NAMES.get(clone) or re.sub(r"(?=\d)", " ", clone.capitalize(), count=1)


def histogram_chart(result: Result, small: bool = False) -> Chart | None:
    if (fit := result.fit) is None:
        return None
    high = np.interp(0.8, fit.edges[1:], np.cumsum(fit.observed)) < 0.96 * sum(fit.observed)
    width = (0.02 if small or sum(fit.observed) < 1000 else 0.01) * (1.5 if high else 1)
    edges = np.arange(0, (1.35 if high else 0.8) + width / 2, width)
    observed, middles = _per_bin(fit, fit.observed, edges), edges[1:] - width / 2
    # A tall tail is cut off, so that the peaks stay readable. It is marked with its height.
    top = 1.08 * max(min(observed.max(), 3 * observed[middles > 0.15].max()), 1)
    title = f"Histogram of corrected VAF in {result.sample}"
    if small:
        chart = Chart(title, (240, 120), (0, edges[-1]), (0, top), (6, 2, 10, 20))
    else:
        chart = Chart(title, (860, 340), (0, edges[-1]), (0, top), (56, 26, 14, 42))
    chart.bars(edges, observed, BARS)
    if fit.components:
        curves = {clone: _per_bin(fit, expected, edges) for clone, expected in fit.components.items()}
        for clone, curve in curves.items():
            if len(visible := np.flatnonzero(curve > 0.004 * top)):
                span = slice(max(visible[0] - 1, 0), visible[-1] + 2)
                chart.area(middles[span], curve[span], COLOURS[clone], 0.45 if small else 0.25)
                if not small:
                    chart.line(middles[span], curve[span], COLOURS[clone], 2)
        if not small:
            chart.line(middles, np.sum(list(curves.values()), axis=0), INK, 1, dashed=True)
            parts = [(clone_name(clone), COLOURS[clone]) for clone in curves]
            chart.legend([("Observed", BARS), *parts, ("Whole fit", INK)], dashed="Whole fit")
    if observed.max() > top:
        _mark_cut_bars(chart, edges, observed, small)
    chart.x_axis("" if small else "VAF corrected for purity and copy number", about=3 if small else 8)
    if not small:
        chart.y_axis(f"Mutations per {width:g} of VAF")
    return chart


def _mark_cut_bars(chart: Chart, edges: Floats, observed: Floats, small: bool) -> None:
    top, cut = chart.y_range[1], np.flatnonzero(observed > chart.y_range[1])
    x = np.linspace(edges[cut[0]], edges[cut[-1] + 1], 2 * len(cut) + 1)
    chart.line(x, top * (0.96 + 0.04 * (np.arange(len(x)) % 2)), INK, 1)
    words = f"to {observed.max():,.0f}" if small else f"cut off: the tallest bar has {observed.max():,.0f}"
    chart.text(float(chart.x(x[-1])) + 5, float(chart.y(top)) + 11, words, "start", size=11)


def _per_bin(fit: Fit, counts: list[float], edges: Floats) -> Floats:
    return np.diff(np.interp(edges, fit.edges, np.cumsum([0, *counts])))

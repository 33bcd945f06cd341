"""The figures of a patient's page."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

import numpy as np

from vafscope.core.patient import TAIL, Clone, Patient
from vafscope.patient.changes import is_absent
from vafscope.patient.stage import Joined
from vafscope.report.spectra import spectra_chart
from vafscope.report.svg import COLOURS, FAINT, INK, LETTER, Chart, shortened
from vafscope.signatures.stage import Spectra
from vafscope.support.arrays import Floats
from vafscope.support.limits import MAX_PLOTTED_BIOPSIES

# Okabe and Ito's colours, then Tol's muted ones. They repeat, so every figure also gives a clone's number.
_PALETTE = (
    *("#d55e00", "#009e73", "#7b4fa3", "#e69f00", "#56b4e9", "#cc79a7"),
    *("#332288", "#999933", "#882255", "#44aa99", "#117733", "#cc6677"),
)
_ROW = 30  # pixels
_MAX_GENES = 5
_DOTS_PER_CLONE = 300
# In the fish plot, a clone's children are drawn this much smaller, so that it shows even when they fill it.
_INSET = 0.92
_TOP, _STRIP = 1.5, -0.2


def clone_colour(name: str) -> str:
    return COLOURS["clonal"] if name == "1" else _PALETTE[(int(name) - 2) % len(_PALETTE)]


def patient_charts(joined: Joined, spectra: Spectra, genes: Collection[str]) -> dict[str, Chart]:
    """Each figure that the patient has, by the name of its file."""
    record = joined.record
    if joined.matched is None or joined.fit is None:
        return {}
    charts = {"tree": _tree_chart(record, _genes_by_clone(joined, genes)), "map": _map_chart(record)}
    if any(biopsy.elapsed for biopsy in record.biopsies):
        charts["fish"] = _fish_chart(record)
    labels = {f"clone{clone.name}": f"Clone {clone.name}" for clone in record.clones} | {"tail": "Tails"}
    if chart := spectra_chart(spectra, labels):
        charts["spectra"] = chart
    fractions = joined.matched.counts.observed_fractions(joined.fit.purities)
    # The peaks of drift and artefacts are drawn with the tails.
    drawn = np.where(joined.fit.clone < len(record.claimed), joined.fit.clone, TAIL)
    for number, pair in enumerate(combinations(range(min(len(record.biopsies), MAX_PLOTTED_BIOPSIES)), 2), 1):
        charts[f"pair{number}"] = _pair_chart([record.biopsies[at].sample for at in pair], fractions[:, pair], drawn)
    return charts


def in_tree_order(clones: Sequence[Clone], parent: str | None = None, depth: int = 0) -> list[tuple[Clone, int]]:
    """Each clone with its depth, followed by its descendants."""
    children = (clone for clone in clones if clone.parent == parent)
    return [each for child in children for each in [(child, depth), *in_tree_order(clones, child.name, depth + 1)]]


def _genes_by_clone(joined: Joined, genes: Collection[str]) -> dict[str, list[str]]:
    assert joined.matched and joined.fit
    found: dict[str, set[str]] = {}
    for row in np.flatnonzero(joined.matched.sites.gene != "").tolist():
        if (gene := joined.matched.sites.gene[row]).upper() in genes:
            found.setdefault(str(joined.fit.clone[row] + 1), set()).add(gene)
    return {clone: sorted(names) for clone, names in found.items()}


def _node(chart: Chart, x: float, y: float, name: str) -> None:
    chart.dots([x], [y], clone_colour(name), 22, 1)
    chart.text(float(chart.x(x)), float(chart.y(y)) + 4, name, colour="#ffffff")


def _tree_chart(record: Patient, genes: Mapping[str, Sequence[str]]) -> Chart:
    """A row per clone, so that any number of them stays legible. Coordinates are pixels, from the bottom."""
    ordered = in_tree_order(record.claimed)
    words = {clone.name: _branch_words(clone, genes.get(clone.name, [])) for clone in record.claimed}
    width = int(max(_ROW * (depth + 1.2) + LETTER * len(words[clone.name]) for clone, depth in ordered)) + 10
    height = _ROW * len(ordered)
    chart = Chart("The tree of the clones", (width, height), (0, width), (0, height), (0, 0, 0, 0))
    places = {
        clone.name: (_ROW * (depth + 0.5), height - _ROW * (row + 0.5)) for row, (clone, depth) in enumerate(ordered)
    }
    for clone in record.claimed[1:]:
        (left, top), (right, bottom) = places[str(clone.parent)], places[clone.name]
        chart.line([left, left, right], [top, bottom, bottom], FAINT, 1.5, dashed=(clone.parent_support or 0) < 0.8)
    for name, (x, y) in places.items():
        _node(chart, x, y, name)
        chart.text(x + 0.6 * _ROW, height - y + 4, words[name], "start")
    return chart


def _branch_words(clone: Clone, genes: Sequence[str]) -> str:
    words = f"{clone.mutations:,} mutation{'s' * (clone.mutations != 1)}"
    words += ", under selection" * (clone.origin == "selection")
    words += f", {clone.structural:,} structural" * bool(clone.structural)
    if others := [f"{name} ({support:.2f})" for name, support in clone.parents.items() if name != clone.parent][:2]:
        words += f"; under {clone.parent} ({clone.parent_support:.2f}) or {' or '.join(others)}"
    more = f" and {len(genes) - _MAX_GENES} more" * (len(genes) > _MAX_GENES)
    return f"{words}: {', '.join(map(shortened, genes[:_MAX_GENES]))}{more}" if genes else words


def _map_chart(record: Patient) -> Chart:
    names, ordered = [shortened(biopsy.sample) for biopsy in record.biopsies], in_tree_order(record.claimed)
    columns, longest = len(names), LETTER * max(map(len, names))
    slanted = longest > 90 or columns > 10
    cell = 34 if slanted else int(max(longest + 10, 50))
    margins = (4, int(0.72 * longest) + 20 if slanted else 22, int(0.72 * longest) if slanted else 4, 2)
    size = (margins[0] + cell * (columns + 1) + margins[2], margins[1] + _ROW * len(ordered) + margins[3])
    chart = Chart("Each clone's share of each biopsy", size, (-1, columns), (0, len(ordered)), margins)
    for column, name in enumerate(names):
        if slanted:
            chart.slanted_text(float(chart.x(column + 0.4)), margins[1] - 6, name)
        else:
            chart.text(float(chart.x(column + 0.5)), margins[1] - 7, name)
    for row, (clone, _) in enumerate(reversed(ordered)):
        _node(chart, -0.5, row + 0.5, clone.name)
        for column, fraction in enumerate(clone.fractions):
            shade = round(0.06 + 0.94 * fraction.value, 2) if fraction.value else 0.02
            chart.box((column + 0.03, column + 0.97), (row + 0.05, row + 0.95), COLOURS["clonal"], shade)
            words = f"{100 * fraction.value:.0f}" if fraction.value >= 0.005 else "" if is_absent(fraction) else "?"
            colour = "#ffffff" if fraction.value > 0.6 else INK
            chart.text(float(chart.x(column + 0.5)), float(chart.y(row + 0.5)) + 4, words, colour=colour, size=11)
    return chart


def _fish_chart(record: Patient) -> Chart:
    """Biopsies of one time are averaged. Times are spaced evenly, so that close ones stay apart."""
    times, first, group = np.unique(
        [each.elapsed or 0 for each in record.biopsies], return_index=True, return_inverse=True
    )
    values = np.array([[fraction.value for fraction in clone.fractions] for clone in record.claimed])
    at_times = np.array([np.bincount(group, row) / np.bincount(group) for row in values])
    x = np.linspace(0, len(times) - 1, 16 * (len(times) - 1) + 1)
    eased = np.floor(x) + (1 - np.cos(np.pi * (x % 1))) / 2
    shares = {
        clone.name: np.interp(eased, np.arange(len(times)), row)
        for clone, row in zip(record.claimed, at_times, strict=True)
    }
    chart = Chart("Clones over time", (900, 320), (0, len(times) - 1), (0, 1), (56, 12, 44, 42))
    bases, labels = {"1": np.zeros(len(x))}, []
    for clone, _ in in_tree_order(record.claimed):
        base, children = bases[clone.name], [other.name for other in record.claimed if other.parent == clone.name]
        chart.area(
            x, base + shares[clone.name], clone_colour(clone.name), 0.25 if clone.parent is None else 1, base=base
        )
        shares |= {
            other.name: shares[other.name] * _INSET
            for other, _ in in_tree_order(record.claimed, clone.name)
            if clone.parent
        }
        gap = (shares[clone.name] - sum(shares[child] for child in children)) / (len(children) + 1)
        # The label goes where most of the clone is uncovered, clear of the edges.
        if gap[at := 1 + int(gap[1:-1].argmax())] > 0.035:
            labels.append((x[at], base[at] + gap[at] / 2, clone))
        for child in children:
            bases[child] = base + gap
            base = base + gap + shares[child]
    for across, up, clone in labels:
        chart.text(
            float(chart.x(across)), float(chart.y(up)) + 4, clone.name, colour="#ffffff" if clone.parent else INK
        )
    marks = [(at, str(record.biopsies[biopsy].time)[:10]) for at, biopsy in enumerate(first)]
    chart.x_axis("Time of the biopsy", marks[:: len(marks) // 11 + 1])
    chart.y_axis("Share of tumour cells")
    return chart


def _pair_chart(names: Sequence[str], fractions: Floats, clone: np.ndarray) -> Chart:
    """Mutations that a biopsy does not list lie in a strip below its zero."""
    title = f"Cell fractions in {' and '.join(names)}"
    chart = Chart(title, (330, 320), (_STRIP, _TOP), (_STRIP, _TOP), (62, 8, 10, 42))
    chart.box((_STRIP, -0.06), (_STRIP, _TOP), "#f0f0f0")
    chart.box((_STRIP, _TOP), (_STRIP, -0.06), "#f0f0f0")
    chart.line([0, 1, 1], [1, 1, 0], "#bbbbbb", 1, dashed=True)
    measured = ~np.isnan(fractions)
    scattered = _STRIP + 0.02 + np.arange(len(clone)) * 0.618 % 1 * 0.1
    x, y = np.where(measured, fractions, scattered[:, None]).T
    for number in np.unique(clone).tolist():
        chosen = np.flatnonzero((clone == number) & measured.any(axis=1))
        chosen = chosen[:: len(chosen) // _DOTS_PER_CLONE + 1]
        chart.dots(
            x[chosen], y[chosen], COLOURS["tail"] if number == TAIL else clone_colour(str(number + 1)), 3.5, 0.55
        )
    marks = [(-0.13, "n.m."), *((value, f"{value:g}") for value in (0, 0.5, 1, 1.5))]
    chart.x_axis(shortened(names[0]), marks)
    chart.y_axis(shortened(names[1]), marks)
    return chart

"""Small SVG charts. A plotting library would take several times longer than the whole analysis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike

from vafscope.core.clones import CLONE_NAMES, CLONES

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {
    "tail": "#8c8c8c",
    "subclone1": "#d55e00",
    "subclone2": "#009e73",
    "subclone3": "#7b4fa3",
    "clonal": "#0072b2",
} | dict(zip(CLONE_NAMES[len(CLONES) :], cycle(("#e69f00", "#882255", "#56b4e9", "#999933", "#332288"))))
INK, FAINT, BARS = "#222222", "#666666", "#dcdfe3"
LETTER = 6.8  # pixels that a letter takes, with room for capitals
_MAX_NAME = 28


def ticks(low: float, high: float, about: int = 5) -> list[float]:
    rough = (high - low) / about
    power = 10 ** math.floor(math.log10(rough))
    step = power * min((1, 2, 5, 10), key=lambda size: abs(math.log(size * power / rough)))
    return [
        round(step * index, 10) for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def label(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.3g}"


def shortened(name: str) -> str:
    return name if len(name) <= _MAX_NAME else f"{name[: _MAX_NAME // 2 - 1]}...{name[2 - _MAX_NAME // 2 :]}"


def _pixels(values: Any, limits: tuple[float, float], first: int, last: int) -> Any:
    """Values beyond the limits lie on them. numpy would take ten times as long over a single number."""
    low, high = limits
    if isinstance(values, float | int) and low < high:
        return first + (last - first) * min(max((values - low) / (high - low), 0), 1)
    return np.interp(values, limits, (first, last))


@dataclass
class Chart:
    """A plot area inside margins (left, top, right, bottom). Drawing methods take data coordinates."""

    title: str
    size: tuple[int, int]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    margins: tuple[int, int, int, int] = (56, 12, 14, 42)
    parts: list[str] = field(default_factory=list)

    def x(self, values: ArrayLike) -> Any:
        return _pixels(values, self.x_range, self.margins[0], self.size[0] - self.margins[2])

    def y(self, values: ArrayLike) -> Any:
        return _pixels(values, self.y_range, self.size[1] - self.margins[3], self.margins[1])

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1, base: ArrayLike | None = None) -> None:
        x = np.asarray(x)
        under = (x[[-1, 0]], np.full(2, self.y_range[0])) if base is None else (x[::-1], np.asarray(base)[::-1])
        self._polygon(self._points(np.concatenate([x, under[0]]), np.concatenate([y, under[1]])), colour, opacity)

    def bars(self, edges: ArrayLike, heights: ArrayLike, colour: str) -> None:
        self.area(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2), colour)

    def box(self, x: tuple[float, float], y: tuple[float, float], colour: str, opacity: float = 1) -> None:
        (left, right), (bottom, top) = (f"{self.x(at):.1f}" for at in x), (f"{self.y(at):.1f}" for at in y)
        self._polygon(f"{left},{top} {right},{top} {right},{bottom} {left},{bottom}", colour, opacity)

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1.5, dashed: bool = False) -> None:
        dashes = ' stroke-dasharray="4 3"' if dashed else ""
        self.parts.append(
            f'<polyline points="{self._points(x, y)}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'
        )

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, size: float = 3, opacity: float = 0.6) -> None:
        if path := self._formatted("M%.1f %.1fh.01", x, y):
            self.parts.append(
                f'<path d="{path}" stroke="{colour}" stroke-width="{size}" stroke-opacity="{opacity}" '
                'stroke-linecap="round" fill="none"/>'
            )

    def ranges(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> None:
        ends = zip(self.x(x).tolist(), self.y(low).tolist(), self.y(high).tolist(), strict=True)
        path = "".join(f"M{across:.1f} {bottom:.1f}V{top:.1f}" for across, bottom, top in ends)
        self.parts.append(f'<path d="{path}" stroke="{colour}" stroke-opacity="0.4" fill="none"/>')

    def text(self, x: float, y: float, words: str, anchor: str = "middle", colour: str = INK, size: int = 12) -> None:
        """At a position in pixels."""
        self.parts.append(
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">'
            f"{escape(words)}</text>"
        )

    def slanted_text(self, x: float, y: float, words: str) -> None:
        """Rising to the right from a position in pixels."""
        self.parts.append(f'<g transform="translate({x:.1f} {y:.1f}) rotate(-45)">')
        self.text(0, 0, words, "start")
        self.parts.append("</g>")

    def x_axis(self, name: str, marks: Sequence[tuple[float, str]] | None = None, about: int = 5) -> None:
        base = float(self.y(self.y_range[0]))
        self.line(self.x_range, [self.y_range[0]] * 2, FAINT, 1)
        for value, words in [(tick, label(tick)) for tick in ticks(*self.x_range, about)] if marks is None else marks:
            self.parts.append(f'<path d="M{self.x(value):.1f} {base:.1f}v4" stroke="{FAINT}"/>')
            # A label at either end is moved inwards as far as it would be cut.
            half = min(LETTER * len(words), self.size[0]) / 2
            self.text(min(max(self.x(value), half), self.size[0] - half), base + 16, words, colour=FAINT, size=11)
        if name:
            self.text(float(self.x(sum(self.x_range) / 2)), base + 35, name)

    def y_axis(self, name: str, marks: Sequence[tuple[float, str]] | None = None, about: int = 4) -> None:
        left = self.margins[0]
        self.line([self.x_range[0]] * 2, self.y_range, FAINT, 1)
        for value, words in [(tick, label(tick)) for tick in ticks(*self.y_range, about)] if marks is None else marks:
            self.parts.append(f'<path d="M{left} {self.y(value):.1f}h-4" stroke="{FAINT}"/>')
            self.text(left - 7, float(self.y(value)) + 4, words, "end", FAINT, 11)
        if name:
            self.side_label(name, sum(self.y_range) / 2)

    def side_label(self, words: str, y: float) -> None:
        self.parts.append(f'<g transform="translate(12 {self.y(y):.1f}) rotate(-90)">')
        self.text(0, 0, words)
        self.parts.append("</g>")

    def legend(self, entries: Sequence[tuple[str, str]], dashed: str = "") -> None:
        """One row in the top margin. The entry named `dashed` is of a dashed line."""
        x = float(self.margins[0])
        for words, colour in entries:
            swatch = f'<rect x="{x:.0f}" y="3" width="11" height="11" fill="{colour}"/>'
            dashes = f'<path d="M{x:.0f} 9h12" stroke="{colour}" stroke-dasharray="4 3"/>'
            self.parts.append(dashes if words == dashed else swatch)
            self.text(x + 16, 13, words, "start")
            x += 32 + 6.2 * len(words)

    def svg(self, font: str = "Helvetica, Arial, sans-serif") -> Markup:
        width, height = self.size
        return Markup(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            f'height="{height}" role="img" aria-label="{escape(self.title)}" '
            f'font-family="{font}">{"".join(self.parts)}</svg>'
        )

    def _polygon(self, points: str, colour: str, opacity: float) -> None:
        self.parts.append(f'<polygon points="{points}" fill="{colour}" fill-opacity="{opacity}"/>')

    def _points(self, x: ArrayLike, y: ArrayLike) -> str:
        return self._formatted("%.4g,%.4g ", x, y).rstrip()

    def _formatted(self, pair: str, x: ArrayLike, y: ArrayLike) -> str:
        pixels = np.array([self.x(x), self.y(y)]).round(1)
        return (pair * pixels.shape[1]) % tuple(pixels.T.ravel().tolist())


def genome_chart(
    title: str, height: int, y_range: tuple[float, float], names: Sequence[str], index: np.ndarray, pos: np.ndarray
) -> tuple[Chart, np.ndarray]:
    """Chromosomes side by side, each as long as its last site, and the sites' places. `index` is among the `names`."""
    lengths = np.zeros(len(names))
    np.maximum.at(lengths, index, pos + 1.0)
    starts, present = np.append(0, lengths.cumsum()), np.flatnonzero(lengths).tolist()
    chart = Chart(title, (1000, height), (0, starts[-1]), y_range, (56, 26, 14, 42))
    for place in present[::2]:
        chart.box((starts[place], starts[place + 1]), y_range, "#f3f4f6")
    marks, free_from = [], 0.0
    for place in present:
        middle, half = starts[place] + lengths[place] / 2, LETTER * len(shortened(names[place])) / 2 + 2
        if chart.x(middle) - half >= free_from:
            marks.append((middle, shortened(names[place])))
            free_from = float(chart.x(middle)) + half
    chart.x_axis("Chromosome", marks)
    return chart, starts[index] + pos

"""The figures of a sample's page."""

import numpy as np

from vafscope.clones.stage import Clustered
from vafscope.core.clones import CLONE_NAMES
from vafscope.core.mutations import UNKNOWN
from vafscope.core.result import Estimate, Power, Prediction
from vafscope.report.fit_chart import clone_name, histogram_chart
from vafscope.report.spectra import spectra_chart
from vafscope.report.structural import structural_chart
from vafscope.report.svg import COLOURS, FAINT, INK, Chart, genome_chart
from vafscope.signatures.stage import Spectra

_MAX_DOTS = 2500


def sample_charts(clustered: Clustered, spectra: Spectra) -> dict[str, Chart]:
    """Each figure that the sample has, by the name of its file."""
    result, prediction = clustered.result, clustered.result.prediction
    charts = {"histogram": histogram_chart(result), "genome": _genome_chart(clustered)}
    charts["structural"] = structural_chart(result, clustered.adjusted.mutations)
    charts["spectra"] = spectra_chart(spectra, {each.clone: clone_name(each.clone) for each in spectra.clones})
    if prediction and result.call != "not_assessable":
        for rank, subclone in enumerate(prediction.subclones, 1):
            name, colour = f"Subclone {rank}", COLOURS[f"subclone{rank}"]
            charts |= {
                f"subclone{rank}_cell_fraction": _posterior_chart(f"{name}: cell fraction", subclone.vaf, colour, 2),
                f"subclone{rank}_fitness": _posterior_chart(f"{name}: fitness, 1 + s", subclone.fitness, colour),
                f"subclone{rank}_emergence": _posterior_chart(
                    f"{name}: emergence, doublings", subclone.emergence, colour
                ),
            }
        charts["mutation_rate"] = _posterior_chart("Mutations per cell and division", prediction.mutation_rate, FAINT)
        charts["power"] = _power_chart(prediction.power) if prediction.power else None
        charts["clones"] = _clone_chart(prediction)
    return {name: chart for name, chart in charts.items() if chart}


def _posterior_chart(title: str, estimate: Estimate | None, colour: str, factor: float = 1) -> Chart | None:
    if estimate is None or not estimate.quantiles or estimate.quantiles[0] >= estimate.quantiles[-1]:
        return None
    points = np.array(estimate.quantiles) * factor
    spread = 0.3 * (points[37] - points[12]) + 0.01 * np.ptp(points)
    x = np.linspace(max(points[0] - 2 * spread, 0), points[-1] + 2 * spread, 48)
    density = np.exp(-0.5 * ((x[:, None] - points) / spread) ** 2).sum(axis=1)
    chart = Chart(title, (240, 120), (x[0], x[-1]), (0, density.max()), (12, 6, 12, 42))
    chart.area(x, density, colour, 0.2)
    inside = np.linspace(estimate.lo, estimate.hi, 30) * factor
    chart.area(inside, np.interp(inside, x, density), colour, 0.4)
    chart.line([estimate.value * factor] * 2, [0, np.interp(estimate.value * factor, x, density)], INK)
    chart.x_axis(title, about=3)
    return chart


def _power_chart(power: Power) -> Chart:
    sizes, times = 2 * np.array(power.vaf_edges), power.emergence_edges
    chart = Chart("Chance of detecting a subclone", (460, 270), (0, len(times) - 1), (0, len(sizes) - 1))
    for row, chances in enumerate(power.chance):
        for column, chance in enumerate(chances):
            chart.box(
                (column + 0.02, column + 0.98),
                (row + 0.04, row + 0.96),
                COLOURS["clonal"],
                round(0.05 + 0.95 * chance, 2),
            )
            colour = "#ffffff" if chance > 0.65 else INK
            chart.text(float(chart.x(column + 0.5)), float(chart.y(row + 0.5)) + 4, f"{chance:.0%}", colour=colour)
    chart.x_axis("Emergence, in tumour doublings", [(at, f"{time:.0f}") for at, time in enumerate(times)])
    chart.y_axis("Cell fraction", [(at, f"{size:.2g}") for at, size in enumerate(sizes)])
    return chart


def _clone_chart(prediction: Prediction) -> Chart | None:
    """A subclone's odds grow exponentially, from one cell at its emergence to its share today."""
    if any(subclone.emergence is None for subclone in prediction.subclones):
        return None
    end = float(np.log2(prediction.tumour_size))
    chart = Chart("Clones over time", (460, 270), (0, end), (0, 1), (56, 26, 14, 42))
    chart.box((0, end), (0, 1), COLOURS["clonal"], 0.22)
    fractions = [min(2 * subclone.vaf.value, 0.99) for subclone in prediction.subclones]
    nested = sum(fractions) >= 1
    gap = (1 - sum(fractions)) / (len(fractions) + 1)
    centres = [0.5] * len(fractions) if nested else 1 - np.cumsum(np.add(fractions, gap)) + np.divide(fractions, 2)
    legend, earlier = [("Ancestral clone", "#c7e0ee")], 0.0
    for rank, (subclone, fraction, centre) in enumerate(zip(prediction.subclones, fractions, centres, strict=True), 1):
        assert subclone.emergence
        clone = f"subclone{rank}"
        start = min(max(subclone.emergence.value, earlier), end - 1)
        time, earlier = np.linspace(start, end, 60), start * nested
        share = 1 / (1 + np.exp(-np.linspace(-start * np.log(2), np.log(fraction / (1 - fraction)), 60)))
        chart.area(time, centre + share / 2 + 0.002, COLOURS[clone], base=centre - share / 2 - 0.002)
        chart.dots([start], [centre], COLOURS[clone], 9, 1)
        legend.append((clone_name(clone), COLOURS[clone]))
    chart.legend(legend)
    chart.x_axis("Tumour doublings")
    chart.y_axis("Share of tumour cells")
    return chart


def _genome_chart(clustered: Clustered) -> Chart | None:
    """VAF above, and below it the copy number at the same mutations."""
    mutations, (names, index) = clustered.adjusted.mutations, clustered.adjusted.mutations.chromosomes
    rows = np.flatnonzero(mutations.on_the_genome & (mutations.alt_reads > 0))
    if not len(rows):
        return None

    # Copy number that was only assumed is not drawn. Results of the first release record that only in a note.
    result = clustered.result
    measured = result.karyotype.copy_number_given or not any(note.startswith("No copy number") for note in result.notes)
    title, bottom = ("VAF and copy number along the genome", -0.42) if measured else ("VAF along the genome", 0)
    chart, x = genome_chart(title, 380 if measured else 300, (bottom, 1), names, index[rows], mutations.pos[rows])
    vaf = mutations.alt_reads[rows] / mutations.depth[rows]
    shown = np.lexsort((vaf, x))[:: -(-len(rows) // _MAX_DOTS)]
    rows, x, vaf = rows[shown], x[shown], vaf[shown]
    clone, legend = clustered.clone[rows], []
    for number in np.unique(clone).tolist():
        name = CLONE_NAMES[number]
        words, colour = ("Unassigned", FAINT) if number == UNKNOWN else (clone_name(name), COLOURS[name])
        chart.dots(x[clone == number], vaf[clone == number], colour)
        legend.append((words, colour))
    for words, copies, colour, offset in (
        ("Total copies", mutations.total_cn, INK, 0.006),
        ("Minor copies", mutations.minor_cn, "#e69f00", -0.006),
    )[: 2 * measured]:
        known = np.flatnonzero(copies[rows] != UNKNOWN)
        # One dot a pixel is enough.
        known = known[
            np.unique(np.rint(chart.x(x[known])) * 10 + copies[rows][known].clip(max=5), return_index=True)[1]
        ]
        chart.dots(x[known], copies[rows][known].clip(max=5) * 0.06 - 0.39 + offset, colour, 2.5, 1)
        legend.append((words, colour))
    chart.legend(legend)
    marks = [(copies * 0.06 - 0.39, str(copies)) for copies in (0, 2, 4) if measured] + [
        (v, f"{v:g}") for v in (0, 0.25, 0.5, 0.75, 1)
    ]
    chart.y_axis("", marks)
    chart.side_label("Raw VAF", 0.5)
    if measured:
        chart.side_label("Copies", -0.25)
    return chart

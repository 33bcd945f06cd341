"""Structural calls, as tables and as a figure along the genome."""

from collections.abc import Iterator

import numpy as np

from vafscope.core.clones import CLONE_NAMES, CLONES
from vafscope.core.mutations import Mutations, texts
from vafscope.core.patient import Patient
from vafscope.core.result import Result, Structural
from vafscope.files import tsv
from vafscope.report.fit_chart import clone_name
from vafscope.report.summary import interval_columns
from vafscope.report.svg import COLOURS, FAINT, Chart, genome_chart

_PLACE = ("chrom", "pos", "other_chrom", "other_pos", "type")
_AS_READ = (*_PLACE, "id", "mate_id", "variant_reads", "reference_reads", "total_cn", "use")
_MAX_DRAWN = 1500


def structural_lines(structural: Structural) -> Iterator[str]:
    columns = [
        *_AS_READ,
        *interval_columns("cell_fraction", None),
        "multiplicity",
        "clone",
        *(f"p_{c}" for c in CLONES),
        "p_clone",
    ]
    rows = [
        [
            *(getattr(call, name) for name in _AS_READ),
            *interval_columns("", call.cell_fraction).values(),
            call.multiplicity,
            call.clone,
            *(call.probabilities.get(clone, 0.0 if call.clone else None) for clone in CLONES),
            call.probabilities.get(call.clone or ""),
        ]
        for call in structural.calls
    ]
    return tsv.row_lines(columns, rows)


def junction_lines(patient: Patient) -> Iterator[str]:
    own = (*_PLACE, "clone", "p_clone")
    rows = [[*(getattr(junction, name) for name in own), *junction.cell_fractions] for junction in patient.junctions]
    return tsv.row_lines([*own, *(f"{biopsy.sample}_cell_fraction" for biopsy in patient.biopsies)], rows)


def structural_chart(result: Result, mutations: Mutations) -> Chart | None:
    """Each junction at its first breakpoint, with its interval."""
    placed = [
        (call, call.cell_fraction)
        for call in (result.structural.calls if result.structural else [])
        if call.cell_fraction
    ]
    if not placed:
        return None
    placed = placed[:: len(placed) // _MAX_DRAWN + 1]
    # The small variants span the axis too, so that it lines up with their figure.
    small = mutations.on_the_genome
    chrom = np.append(texts([call.chrom for call, _ in placed]), mutations.chrom[small])
    pos = np.append([call.pos for call, _ in placed], mutations.pos[small])
    names, index = mutations.assembly.indexed(chrom)
    chart, x = genome_chart("Structural variants along the genome", 300, (0, 1.03), names, index, pos)
    x = x[: len(placed)]
    value, lo, hi = np.array([(fraction.value, fraction.lo, fraction.hi) for _, fraction in placed]).T
    legend, likeliest = [], np.array([call.clone for call, _ in placed])
    for clone in (clone for clone in CLONE_NAMES if clone in likeliest):
        own = likeliest == clone
        chart.ranges(x[own], lo[own], hi[own], COLOURS[clone])
        chart.dots(x[own], value[own], COLOURS[clone], 6, 0.85)
        legend.append((clone_name(clone), COLOURS[clone]))
    for peak in result.clones[1:]:
        chart.line(chart.x_range, [peak.cell_fraction.value] * 2, FAINT, 1, dashed=True)
    chart.legend(legend)
    chart.y_axis("Cell fraction")
    return chart

"""The cohort's tables: its groups, their differences, its genes and its protein-changing mutations."""

from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np

from vafscope.clones.stage import Clustered
from vafscope.cohort.genes import Gene
from vafscope.cohort.stage import Cohort, Comparison, Group
from vafscope.core.clones import CLONAL, CLONE_NAMES
from vafscope.core.mutations import texts
from vafscope.core.result import Call
from vafscope.files import tsv
from vafscope.report.summary import Row, interval_columns

PROTEIN_COLUMNS = (
    *("sample", "patient", "group", "gene", "protein_change", "chrom", "pos", "ref", "alt"),
    *("alt_reads", "depth", "clone", "p_clonal", "cell_fraction", "cell_fraction_lo", "cell_fraction_hi"),
)


def group_lines(cohort: Cohort) -> Iterator[str]:
    rows = [_group_row(group) for group in cohort.groups]
    return tsv.row_lines(list(rows[0]), [list(row.values()) for row in rows])


def comparison_lines(cohort: Cohort) -> Iterator[str]:
    return tsv.row_lines(Comparison._fields, cohort.comparisons)


def gene_lines(genes: Sequence[Gene]) -> Iterator[str]:
    return tsv.row_lines(Gene._fields, genes)


def protein_text(clustered: Clustered) -> str:
    """One sample's rows of the table with `PROTEIN_COLUMNS`."""
    result, mutations, assignment = clustered.result, clustered.adjusted.mutations, clustered.assignment
    rows = np.flatnonzero((mutations.gene != "") & (mutations.alt_reads > 0))
    some, groups = mutations[rows], clustered.group[rows]
    cells = [
        *([tsv.text_cell(name)] * len(rows) for name in (result.sample, result.patient, result.group)),
        *map(tsv.text_cells, (some.gene, some.protein_change, some.chrom)),
        tsv.whole_cells(some.pos),
        *map(tsv.text_cells, (some.ref, some.alt)),
        *map(tsv.whole_cells, (some.alt_reads, some.depth)),
        texts([*CLONE_NAMES, "NA"])[clustered.clone[rows]].tolist(),
        tsv.number_cells(assignment.probabilities[groups, CLONAL]),
        tsv.number_cells(assignment.cell_fraction[groups]),
        tsv.number_cells(assignment.cell_fraction_lo[groups]),
        tsv.number_cells(assignment.cell_fraction_hi[groups]),
    ]
    return "".join(tsv.lines(dict(zip(PROTEIN_COLUMNS, cells, strict=True)), header=False))


def _group_row(group: Group) -> Row:
    share = interval_columns("share_selected", group.share)
    return {
        "group": group.name,
        "samples": group.samples,
        **share,
        **({} if group.share_is_known else {"share_selected": None}),
        **{call: group.calls[call] for call in get_args(Call)},
        "patients": group.patients,
        **interval_columns("mutation_rate", group.rate),
        **interval_columns("subclone_size", group.size.interval() if group.size else None),
        "note": group.note,
    }

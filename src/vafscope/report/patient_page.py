"""A patient's page."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vafscope.core.patient import TAIL
from vafscope.core.result import Result
from vafscope.patient.stage import Joined
from vafscope.report.pages import render
from vafscope.report.patient_charts import clone_colour, in_tree_order
from vafscope.report.svg import Chart
from vafscope.signatures.stage import Spectra
from vafscope.support.limits import MAX_PLOTTED_BIOPSIES

_MAX_CHANGES_PER_CLONE = 100


class ProteinChanges(NamedTuple):
    shown: list[tuple[bool, str, str]]  # whether the gene is in the user's list, the gene, and the change
    total: int


def patient_page(
    joined: Joined,
    results: Sequence[Result],
    charts: Mapping[str, Chart],
    spectra: Spectra,
    genes: Collection[str],
    linked: bool,
) -> str:
    """A `linked` page lies in an output folder, beside the cohort's and the samples'."""
    record = joined.record
    return render(
        "patient.html",
        patient=record,
        results=results,
        charts=charts,
        spectra=spectra,
        linked=linked,
        ordered=[clone for clone, _ in in_tree_order(record.claimed)],
        steps=list(pairwise(biopsy.sample for biopsy in record.biopsies)),
        changes={(change.sample, change.other_sample, change.clone): change for change in record.changes},
        proteins=_protein_changes(joined, genes),
        clone_colour=clone_colour,
        plotted=MAX_PLOTTED_BIOPSIES,
    )


def _protein_changes(joined: Joined, genes: Collection[str]) -> dict[str, ProteinChanges]:
    """By clone. Those in the user's genes are always shown."""
    if joined.matched is None or joined.fit is None:
        return {}
    sites, found = joined.matched.sites, {}
    rows = np.flatnonzero(sites.gene != "")
    for index, name in [*enumerate(clone.name for clone in joined.record.clones), (TAIL, "tail")]:
        own = rows[joined.fit.clone[rows] == index]
        changes = [
            (gene.upper() in genes, gene, change)
            for gene, change in zip(sites.gene[own], sites.protein_change[own], strict=True)
        ]
        changes.sort(key=lambda change: (not change[0], *change[1:]))
        if changes:
            shown = max(_MAX_CHANGES_PER_CLONE, sum(listed for listed, *_ in changes))
            found[name] = ProteinChanges(changes[:shown], len(changes))
    return found

"""HTML pages, each one file that opens offline."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

import jinja2
import numpy as np
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket

from vafscope.clones.stage import Clustered
from vafscope.cohort.genes import Gene
from vafscope.cohort.stage import Cohort
from vafscope.core.clones import CLONAL, CLONE_NAMES, TAIL
from vafscope.core.mutations import UNKNOWN
from vafscope.core.outlook import remedies
from vafscope.core.result import Result
from vafscope.core.samples import folder_name
from vafscope.core.verdict import probability_text
from vafscope.report.causes import by_cause
from vafscope.report.cohort_charts import MAX_DRAWN_GROUPS
from vafscope.report.fit_chart import clone_name, histogram_chart
from vafscope.report.summary import summary_row
from vafscope.report.svg import COLOURS, Chart, label
from vafscope.signatures.stage import Spectra
from vafscope.support.version import __version__

CALL_NAMES = {
    "selection": "Selection",
    "neutral": "Neutral",
    "inconclusive": "Inconclusive",
    "not_assessable": "Not assessable",
    "failed": "Failed",
}
ORIGINS = {
    "trunk": "In every tumour cell",
    "selection": "Under selection",
    "drift": "Neutral drift explains it",
    "artefact": "Probably an artefact",
    "open": "Its cause is open",
}
_MAX_CHANGES_PER_CLONE, _MAX_OTHER_GENES = 100, 20
# Rows that the cohort's table lays out at first, and histograms that its gallery draws. More would make the page slow.
SHOWN_SAMPLES = 300


class ProteinChange(NamedTuple):
    listed: bool
    gene: str
    change: str
    place: str
    reads: str
    cell_fraction: float
    lo: float
    hi: float
    probability: float


class _CompiledTemplates(FileSystemBytecodeCache):
    """In a private temporary folder, since compiling them takes a sixth of a short run. A full disk costs only time."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("vafscope.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # A read-only container has no such folder.
    with suppress(OSError, RuntimeError):
        environment.bytecode_cache = _CompiledTemplates(pattern=f"vafscope-{__version__}-{jinja2.__version__}-%s")
    environment.filters |= {
        "number": lambda value: "\N{EN DASH}" if value is None or value != value else label(value),
        "percent": "{:.0%}".format,
        "probability": probability_text,
        "folder": lambda name: quote(folder_name(name)),
    }
    environment.globals |= {
        "call_names": CALL_NAMES,
        "origins": ORIGINS,
        "colours": COLOURS,
        "clone_name": clone_name,
        "histogram_chart": histogram_chart,
        "summary_row": summary_row,
    }
    return environment


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def cohort_page(
    results: Sequence[Result],
    cohort: Cohort,
    genes: Sequence[Gene],
    charts: Mapping[str, Chart],
    patients: Collection[str],
) -> str:
    marked = [gene for gene in genes if gene.listed]
    return render(
        "cohort.html",
        results=results,
        cohort=cohort,
        genes=[*marked, *[gene for gene in genes if not gene.listed][:_MAX_OTHER_GENES]],
        all_genes=len(genes),
        charts=charts,
        patients=patients,
        causes=[group for call in ("failed", "not_assessable") for group in by_cause(results, call)],
        by_the_paper=any(result.thresholds and result.thresholds.rule == "paper" for result in results),
        shown=SHOWN_SAMPLES,
        drawn_groups=MAX_DRAWN_GROUPS,
    )


def sample_page(
    clustered: Clustered,
    charts: Mapping[str, Chart],
    spectra: Spectra,
    genes: Collection[str],
    patient_page: bool = False,
    linked: bool = True,
) -> str:
    """A `linked` page lies in an output folder, beside the cohort's."""
    return render(
        "sample.html",
        result=clustered.result,
        charts=charts,
        spectra=spectra,
        changes=_protein_changes(clustered, genes),
        remedies=remedies(clustered.result),
        genes=genes,
        patient_page=patient_page,
        linked=linked,
    )


def _protein_changes(clustered: Clustered, genes: Collection[str]) -> dict[str, tuple[list[ProteinChange], int]]:
    """For each clone, the changes to show and how many there are. Those in the user's genes are always shown."""
    mutations, assignment, found = clustered.adjusted.mutations, clustered.assignment, {}
    rows = np.flatnonzero((mutations.gene != "") & (mutations.alt_reads > 0))
    peaks = [CLONE_NAMES.index(clone.name) for clone in clustered.result.clones[1:]]
    for clone in (CLONAL, *peaks, TAIL, UNKNOWN):
        own = rows[clustered.clone[rows] == clone]
        some, groups = mutations[own], clustered.group[own]
        ends = (assignment.cell_fraction, assignment.cell_fraction_lo, assignment.cell_fraction_hi)
        numbers = (column[groups].round(2) for column in (*ends, assignment.p_clone))
        columns = (some.gene, some.protein_change, some.chrom, some.pos, some.alt_reads, some.depth, *numbers)
        changes = [
            ProteinChange(gene.upper() in genes, gene, change, f"{chrom}:{pos}", f"{reads}/{depth}", *rest)
            for gene, change, chrom, pos, reads, depth, *rest in zip(*(each.tolist() for each in columns), strict=True)
        ]
        changes.sort(key=lambda change: (not change.listed, *change[1:5]))
        if changes:
            shown = max(_MAX_CHANGES_PER_CLONE, sum(change.listed for change in changes))
            found["" if clone == UNKNOWN else CLONE_NAMES[clone]] = changes[:shown], len(changes)
    return found

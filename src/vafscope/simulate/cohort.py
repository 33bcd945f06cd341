"""Writing simulated cohorts: a VCF per tumour, a sample sheet, and the truth."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vafscope import __version__, tsv
from vafscope.files import write_text
from vafscope.progress import track
from vafscope.samples import folder_name
from vafscope.simulate.calls import SimulatedCalls
from vafscope.simulate.design import Truth
from vafscope.simulate.vcf_writer import Style, vcf_lines


@dataclass(frozen=True)
class Cohort:
    """Tumour i depends only on the seed and i."""

    simulate: Callable[[np.random.Generator], tuple[SimulatedCalls, Truth]]
    tumours: int
    name: str
    purity: float
    seed: int
    settings: str

    def tumour_name(self, index: int) -> str:
        return self.name if self.tumours == 1 else f"{self.name}{index + 1:0{len(str(self.tumours))}}"


def write_cohort(cohort: Cohort, style: Style, folder: Path) -> None:
    rows = []
    for index in track(range(cohort.tumours), "Simulating", cohort.tumours):
        file = f"{folder_name(cohort.tumour_name(index))}.vcf.gz"
        rows.append({"file": tsv.text_cell(file)} | write_tumour(cohort, index, style, folder / file))
    write_truth(folder / "truth.tsv", rows)
    sheet = {column: [row[key] for row in rows] for column, key in (("sample",) * 2, ("vcf", "file"), ("purity",) * 2)}
    write_text(folder / "samplesheet.tsv", tsv.lines(sheet))


def write_tumour(cohort: Cohort, index: int, style: Style, path: Path) -> dict[str, str]:
    """Write one VCF, and return its row of the truth table."""
    rng = np.random.default_rng([cohort.seed, index])
    calls, truth = cohort.simulate(rng)
    provenance = f"version {__version__}, seed {cohort.seed}, tumour {index + 1}, {cohort.settings}"
    write_text(path, vcf_lines(rng, calls, style, provenance))
    lists = {"subclone_vafs": truth.vafs, "fitness": truth.fitness, "emergence_time": truth.emergence}
    return {
        "sample": tsv.text_cell(cohort.tumour_name(index)),
        "purity": f"{cohort.purity:g}",
        "n_mutations": str(len(calls.mutations)),
        "n_subclones": str(len(truth.vafs)),
        "mutation_rate": tsv.number_cell(truth.mutation_rate),
        **{column: ",".join(map(tsv.number_cell, values)) or "NA" for column, values in lists.items()},
    }


def write_truth(path: Path, rows: list[dict[str, str]]) -> None:
    write_text(path, tsv.lines({column: [row[column] for row in rows] for column in rows[0]}))

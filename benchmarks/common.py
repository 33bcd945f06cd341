"""Analysing simulated calls in memory, and printing tables."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vafscope.adjust.stage import Adjusted, adjust
from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.result import Result, Source
from vafscope.core.samples import Sample, TumourFacts
from vafscope.read.calls import Calls
from vafscope.run.sample import Settings, featurized, infer, predicted

ROOT = Path(__file__).parent.parent
NEXTFLOW = ROOT / ".tools/nextflow-24.10.0/nextflow"
# Lets a model be measured before it is shipped.
MODEL = os.environ.get("VAFSCOPE_BENCHMARK_MODEL", "default")


def adjusted(
    mutations: Mutations, purity: float | None, copy_number: bool = False, ploidy: float | None = 2
) -> Adjusted:
    if not copy_number:
        unknown = np.full(len(mutations), UNKNOWN, np.int16)
        mutations = replace(mutations, total_cn=unknown, minor_cn=unknown)
    source = Source(file="simulated", caller="simulated", records=len(mutations))
    return adjust(
        Sample("simulated", Path()).record,
        Calls(mutations, source),
        TumourFacts(purity, None if copy_number else ploidy),
        None,
    )


def analyse(
    mutations: Mutations, purity: float | None, copy_number: bool = False, model: str = MODEL, ploidy: float | None = 2
) -> Result:
    return judged(adjusted(mutations, purity, copy_number, ploidy), Settings(model))


def judged(sample: Adjusted, settings: Settings) -> Result:
    """The paper's model keeps its count for the tumours that its entry rule refuses, so as not to be marked down."""
    result = infer(sample, settings).result
    if settings.model == "tume":
        result.prediction = predicted(featurized(sample, ["tume"]), settings).prediction
    return result


def subclone_count(result: Result) -> int | None:
    return len(result.prediction.subclones) if result.prediction else None


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row at a time."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
    print()

"""Which genes' protein-changing mutations are clonal, against each tumour's other mutations."""

from collections.abc import Collection, Iterable
from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from vafscope.clones.stage import Clustered
from vafscope.core.clones import CLONAL
from vafscope.core.mutations import UNKNOWN, texts
from vafscope.support.arrays import Flags, Floats, Texts

# A gene with fewer mutations gets no test, which spares the others its share of the false discoveries.
_LEAST_TO_TEST = 5


class GeneHits(NamedTuple):
    """One sample's protein-changing mutations that have a clone."""

    gene: Texts
    clonal: Flags
    expected: Floats  # the clonal share of the sample's other mutations

    @classmethod
    def of(cls, clustered: Clustered) -> "GeneHits":
        assigned, genes = clustered.clone != UNKNOWN, clustered.adjusted.mutations.gene
        rows, clonal = np.flatnonzero(assigned & (genes != "")), clustered.clone == CLONAL
        # Half a mutation on each side keeps the share of a tiny sample off 0 and 1.
        expected = (clonal.sum() - clonal[rows] + 0.5) / max(assigned.sum(), 1)
        return cls(genes[rows], clonal[rows], expected)


class Gene(NamedTuple):
    gene: str
    listed: bool
    samples: int
    clonal: int
    subclonal: int
    clonal_share: float
    expected_share: float
    p_value: float | None
    q_value: float | None


def gene_rows(samples: Iterable[GeneHits], listed: Collection[str]) -> list[Gene]:
    """The most mutated first."""
    hits = [GeneHits(texts([]), np.zeros(0, bool), np.zeros(0)), *samples]
    genes, clonal, expected = map(np.concatenate, zip(*hits, strict=True))
    numbers = {name: number for number, name in enumerate(sorted(set(genes.tolist())))}
    gene = np.fromiter(map(numbers.__getitem__, genes.tolist()), int, len(genes))
    sample = np.arange(len(hits)).repeat([len(each.gene) for each in hits])
    mutated = np.bincount(np.unique(gene * len(hits) + sample) // len(hits), minlength=len(numbers))
    total, found, mean, variance = (
        np.bincount(gene, weights, len(numbers)) for weights in (None, clonal, expected, expected * (1 - expected))
    )
    # The normal approximation to a sum of unequal chances, corrected for continuity.
    distance = (np.abs(found - mean) - 0.5).clip(min=0) / np.sqrt(variance)
    p_values = np.where(total >= _LEAST_TO_TEST, [erfc(each / sqrt(2)) for each in distance], np.nan)
    columns = (mutated, found.astype(int), (total - found).astype(int), found / total, mean / total)
    rows = [
        Gene(name, name.upper() in listed, *values)
        for name, *values in zip(
            numbers, *(each.tolist() for each in (*columns, p_values, _q_values(p_values))), strict=True
        )
    ]
    return sorted(rows, key=lambda row: -row.samples)


def _q_values(p_values: Floats) -> Floats:
    """By Benjamini and Hochberg, over the genes that were tested."""
    descending = np.argsort(-p_values, kind="stable")[: np.count_nonzero(~np.isnan(p_values))]
    q_values = np.full(len(p_values), np.nan)
    q_values[descending] = np.minimum.accumulate(
        p_values[descending] * len(descending) / np.arange(len(descending), 0, -1)
    )
    return q_values

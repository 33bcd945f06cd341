"""The paper's training data: a selected tumour grown cell by cell, paired with a neutral Pareto one."""

from typing import NamedTuple

import numpy as np

from vafscope import tume_features
from vafscope.arrays import Floats
from vafscope.simulate.cells import MAX_DRIVERS, CellTree, Process, grow_cells
from vafscope.simulate.roughness import draw_pareto_shape
from vafscope.simulate.sequencing import Sequencing
from vafscope.simulate.sets import Examples
from vafscope.simulate.spectra import CLONAL_POINT, FRACTIONS, on_grid, sequencing_response

TRUTH_COLUMNS = ["larger_vaf", "smaller_vaf"]
_PAIRS_PER_SETUP = 32
_PAPER = Process()
_BY_CELL_COUNT = on_grid(np.arange(_PAPER.cells + 1) / _PAPER.cells)


class ParetoTumours(NamedTuple):
    """Neutral tumours, as columns. Tails start at `lowest_vaf` and are cut below `cut_vaf`."""

    lowest_vaf: float
    shape: Floats
    cut_vaf: Floats
    clonal_vaf: Floats
    tail_mutations: Floats
    clonal_mutations: Floats


def detectable(tree: CellTree) -> list[int]:
    """The drivers whose clones lie at a VAF of 0.1 to 0.4, largest first."""
    fractions = tree.driver_fractions.tolist()
    return sorted((d for d, share in enumerate(fractions) if 0.2 <= share <= 0.8), key=lambda d: -fractions[d])


def draw_drivers(rng: np.random.Generator, process: Process) -> Process:
    return process._replace(
        driver_chance=rng.uniform(0.001, 0.1),
        max_drivers=int(rng.integers(1, MAX_DRIVERS + 1)),
        mean_advantage=rng.uniform(1, 3),
    )


def grow_selected(rng: np.random.Generator, process: Process) -> CellTree:
    """Grow tumours with random drivers until one has one or two detectable subclones."""
    while True:
        tree = grow_cells(rng, draw_drivers(rng, process))
        if 1 <= len(detectable(tree)) <= 2:
            return tree


def draw_pareto(rng: np.random.Generator, lowest_vaf: float, tail: Floats, clonal: Floats) -> ParetoTumours:
    """Partners for selected tumours that have these numbers of subclonal and clonal mutations."""
    size = len(tail)
    return ParetoTumours(
        lowest_vaf,
        draw_pareto_shape(rng, (size,)),
        np.where(rng.random(size) < 0.05, rng.uniform(0.1, 0.3, size), 0),
        rng.uniform(0.45, 0.5, size),
        tail * rng.uniform(0.8, 1.2, size),
        clonal * rng.uniform(0.8, 1.2, size),
    )


def simulate_pairs(rng: np.random.Generator, size: int) -> Examples:
    """`size` examples, of which half are neutral, in random order."""
    setups = -(-size // (2 * _PAIRS_PER_SETUP))
    examples = Examples.join([_one_setup(rng) for _ in range(setups)])
    return examples.take(rng.permutation(len(examples.counts))[:size])


def _one_setup(rng: np.random.Generator) -> Examples:
    depth = rng.uniform(50, 250)
    sequencing = Sequencing(depth, 1.0, depth**-0.5, 10 ** -rng.uniform(2, 3), min_alt_reads=1, min_vaf=0)
    truth = np.full((2 * _PAIRS_PER_SETUP, 2), np.nan, np.float32)
    divisions = np.empty((_PAIRS_PER_SETUP, _PAPER.cells + 1))
    for pair in range(_PAIRS_PER_SETUP):
        tree = grow_selected(rng, _PAPER)
        vafs = tree.driver_fractions[detectable(tree)] / 2
        truth[pair, : len(vafs)] = vafs
        divisions[pair] = np.bincount(tree.living[1:], minlength=_PAPER.cells + 1)
    # Both tails start at the same true VAF. Otherwise the lowest bins alone would tell the two generators apart.
    lowest = tume_features.lowest_vaf(depth)
    divisions[:, : int(np.ceil(2 * lowest * _PAPER.cells))] = 0
    selected = rng.uniform(1, 500, (_PAIRS_PER_SETUP, 1)) * divisions @ _BY_CELL_COUNT
    selected[:, CLONAL_POINT] += rng.uniform(0, 5000, _PAIRS_PER_SETUP)

    subclonal = selected[:, :CLONAL_POINT].sum(axis=1)
    neutral = _pareto_spectra(draw_pareto(rng, lowest, subclonal, selected[:, CLONAL_POINT]))
    response = sequencing_response(sequencing, sequencing.depth_nodes(rng), 1.0, tume_features.EDGES)
    counts = rng.poisson(np.vstack([selected, neutral]) @ response)
    return Examples(tume_features.feature_rows(counts * 1.0, depth), (~np.isnan(truth)).sum(axis=1), truth)


def _pareto_spectra(tumours: ParetoTumours) -> Floats:
    bounds = np.append((np.arange(len(FRACTIONS)) - 0.5) ** 2, np.inf) / CLONAL_POINT**2 / 2
    start = np.maximum(tumours.lowest_vaf, tumours.cut_vaf)[:, None]
    above = (tumours.lowest_vaf / bounds.clip(min=start)) ** tumours.shape[:, None]
    clonal = on_grid(2 * tumours.clonal_vaf) * tumours.clonal_mutations[:, None]
    return clonal - np.diff(above) * tumours.tail_mutations[:, None]

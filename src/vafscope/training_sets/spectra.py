"""Expected mutations on a grid of true cell fractions, and what sequencing makes of them."""

import numpy as np

from vafscope.core.read_model import Binning, ReadModel
from vafscope.simulate.sequencing import Sequencing
from vafscope.support.arrays import Floats, Integers

# The grid reaches the apparent fractions of two-copy and germline variants. 1 is on it, and 2 nearly.
CLONAL_POINT, TWO_COPY_POINT = 70, 99
FRACTIONS = (np.arange(112).clip(min=0.1) / CLONAL_POINT) ** 2


def sequencing_response(sequencing: Sequencing, depths: Integers, scale: float, edges: Floats) -> Floats:
    """The matrix from the points of a spectrum to bins of corrected VAF."""
    reads = ReadModel(FRACTIONS * scale / 2, sequencing.dispersion, int(depths.max()))
    called = [sequencing.assay.call_chance(np.arange(depth + 1), depth) for depth in depths.tolist()]
    return reads.response(Binning.of(depths, edges * scale, called))


def on_grid(fractions: Floats) -> Floats:
    """Each fraction as a spectrum, shared between its two nearest points."""
    return (1 - np.abs(np.sqrt(fractions)[:, None] * CLONAL_POINT - np.arange(len(FRACTIONS)))).clip(min=0)


def density_shares(density: Floats, precision: type[np.floating] = np.float64) -> Floats:
    """Each row of densities as its share at each point of the grid."""
    shares = density * np.gradient(FRACTIONS).astype(precision)
    return shares / shares.sum(axis=1, keepdims=True)

"""How a tumour is sequenced and its variants called."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from vafscope.assay.model import Assay
from vafscope.core.vaf_scale import vaf_scale
from vafscope.simulate.prior import log_uniform
from vafscope.support.arrays import Integers

_DEPTH_NODES = 10
_MAX_MEAN_DEPTH = 4000.0


@dataclass(frozen=True)
class Sequencing:
    """One sequencing and calling set-up."""

    depth: float = 120.0
    purity: float = 1.0
    depth_spread: float = 0.2  # coefficient of variation between sites
    dispersion: float = 0.0  # of the beta-binomial variant reads
    min_alt_reads: int = 3
    min_vaf: float = 0.03
    half_called_reads: float = 0.0  # a soft floor: half of the sites with this many variant reads are called

    @cached_property
    def assay(self) -> Assay:
        floor = (self.min_alt_reads, self.min_vaf, self.half_called_reads)
        return Assay(self.purity, self.dispersion, 0.0, *floor)

    def depth_nodes(self, rng: np.random.Generator) -> Integers:
        """A few equally likely depths with the set-up's mean and spread."""
        quantiles = (np.arange(_DEPTH_NODES) + rng.uniform(0.35, 0.65, _DEPTH_NODES)) / _DEPTH_NODES
        normal = np.array([NormalDist().inv_cdf(quantile) for quantile in quantiles])
        # The cube of a normal variable is close to a gamma one (Wilson and Hilferty 1931).
        shape = (1 + self.depth_spread / 3 * normal / normal.std()) ** 3
        return np.rint(self.depth * shape / shape.mean()).astype(int).clip(min=4)


def draw_sequencing(rng: np.random.Generator, total_copies: float, rough: bool) -> Sequencing:
    """A set-up from the training mix. A rough one has the noise and soft floors of real callers."""
    purity = 1.0 if rng.random() < (0.1 if rough else 0.4) else rng.triangular(0.1, 0.85, 1.0)
    scale = float(vaf_scale(purity, total_copies))
    effective_depth = float(log_uniform(rng, 35, 260) if rng.random() < 0.72 else log_uniform(rng, 15, 3200))
    min_vaf = 0.0 if rng.random() < 0.15 else rng.uniform(0.01, 0.1 if rough and rng.random() < 0.3 else 0.06)
    soft_floor = max(rng.uniform(2, 8), rng.uniform(0, 0.1) * effective_depth * (rng.random() < 0.5))
    return Sequencing(
        depth=min(effective_depth / scale, _MAX_MEAN_DEPTH),
        purity=purity,
        depth_spread=rng.uniform(0.05, 0.8 if rough and rng.random() < 0.4 else 0.35),
        dispersion=float(log_uniform(rng, 3e-4, 1.2e-2)) * min(scale, 1) * (rng.random() < (0.8 if rough else 0.3)),
        min_alt_reads=int(rng.integers(1, 6)),
        min_vaf=min(min_vaf, 0.2 * scale),
        half_called_reads=min(soft_floor, 0.25 * effective_depth) * (rng.random() < (0.7 if rough else 0.1)),
    )

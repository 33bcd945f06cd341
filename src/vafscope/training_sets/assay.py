"""How a sample is sequenced, with the noise of real sites, as matrices from cell fractions to tallied VAFs."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from vafscope.assay.counts import USUAL_DEPTHS
from vafscope.core.read_model import Binning, ReadModel
from vafscope.featurize.tallies import TALLY_EDGES
from vafscope.simulate.prior import log_uniform
from vafscope.simulate.sequencing import Sequencing
from vafscope.support.arrays import Floats, Integers
from vafscope.training_sets.spectra import FRACTIONS, density_shares

# Sites are put into these classes of depth over the median, each of which is sequenced at one depth.
_DEPTH_EDGES = np.array([0.4, 0.57, USUAL_DEPTHS[0], 0.9, 1.1, USUAL_DEPTHS[1], 1.7, 2.4])
_DEPTHS = np.array([0.29, 0.49, 0.67, 0.83, 1.0, 1.19, 1.47, 1.98, 3.2])
LOW, USUAL, HIGH = range(3)
_KIND_OF_DEPTH = np.digitize(_DEPTHS, USUAL_DEPTHS)
# A class with a smaller share of the sites is not worth its matrix.
_RARE = 0.002
_MAX_MEDIAN_DEPTH = 2500.0
# The spread of log depth at hard sites, such as repeats.
_HARD_SITE_SPREAD = 0.55
_RATIOS = FRACTIONS / FRACTIONS[:, None]
_normal_share_below = np.vectorize(NormalDist().cdf)


class Library(NamedTuple):
    sequencing: Sequencing  # its depth is the median, and its spread is that of log depth
    exome: bool
    hard_share: float = 0.0  # of the sites, whose depth varies far more
    stray_shares: tuple[float, float, float] = (0.0, 0.0, 0.0)  # of sites of low, usual and high depth
    stray_length: float = 0.3  # how far a stray site's VAF falls short, on average, as a share of it
    skew: tuple[float, float] = (0.0, 0.1)  # the same two for a loss that depth does not betray

    def depth_shares(self, depth_factors: Floats) -> Floats:
        """The share of sites in each class of depth (columns), for regions with these factors on their depth."""
        distances = np.log(_DEPTH_EDGES / depth_factors[:, None])
        below = (1 - self.hard_share) * _normal_share_below(distances / self.sequencing.depth_spread)
        below += self.hard_share * _normal_share_below(distances / max(_HARD_SITE_SPREAD, self.sequencing.depth_spread))
        return np.diff(below, prepend=0, append=1)


def draw_assay(rng: np.random.Generator, purity: float, scale: float, rough: bool) -> Library:
    """A rough one has the noise and the soft floors of real callers. `scale` is raw over corrected VAF."""
    exome = rng.random() < (0.3 if rough else 0.14)
    effective_depth = float(log_uniform(rng, 35, 260) if rng.random() < 0.66 else log_uniform(rng, 8, 3000))
    depth = min(effective_depth / scale, _MAX_MEDIAN_DEPTH)
    # Capture makes the depth uneven, but a small territory can also be a panel, or a part of a genome.
    uneven = rng.random() < (0.6 if exome else 0.15 * rough)
    spread = rng.uniform(0.32, 0.95) if uneven else rng.uniform(0, 0.32)
    highest_floor = 0.1 if rough and rng.random() < 0.3 else 0.06
    min_vaf = 0.0 if rng.random() < 0.18 else rng.uniform(0.005, highest_floor)
    soft_floor = max(rng.uniform(2, 8), rng.uniform(0, 0.1) * effective_depth if rng.random() < 0.5 else 0)
    # Amplified DNA gives the larger values.
    dispersion = float(log_uniform(rng, 0.012, 0.06) if rng.random() < 0.12 else log_uniform(rng, 3e-4, 0.012))
    sequencing = Sequencing(
        depth=depth,
        purity=purity,
        depth_spread=float(np.hypot(spread, depth**-0.5)),
        dispersion=dispersion * min(scale, 1) if rng.random() < (0.85 if rough else 0.3) else 0.0,
        min_alt_reads=int(rng.integers(1, 6)),
        min_vaf=min(min_vaf, 0.2 * scale),
        half_called_reads=min(soft_floor, 0.25 * effective_depth) if rng.random() < (0.65 if rough else 0.1) else 0.0,
    )
    if not rough:
        return Library(sequencing, exome)
    # In real clonal peaks, about 1 to 4% of sites stray, and several times more of those at unusual depth. In an exome
    # the depth varies with capture, and says less.
    usual = float(log_uniform(rng, 0.003, 0.1))
    low, high = np.minimum(usual * log_uniform(rng, 1, 3 if spread > 0.4 else 20, 2), 0.6).tolist()
    skew = (float(log_uniform(rng, 0.03, 0.5)) if rng.random() < 0.5 else 0.0, float(log_uniform(rng, 0.04, 0.25)))
    return Library(sequencing, exome, rng.uniform(0, 0.25), (low, usual, high), rng.uniform(0.15, 0.5), skew)


class Responses(NamedTuple):
    by_depth: Floats  # by class of depth, apparent cell fraction and fine bin
    kind: Integers  # of each class: `LOW`, `USUAL` or `HIGH`
    shares: Floats  # of each region's sites (rows) in each class
    depths: Floats


def assay_responses(assay: Library, scale: float, depth_factors: Floats, region_weights: Floats) -> Responses:
    """`depth_factors` are the regions' depths over the median."""
    sequencing, shares = assay.sequencing, assay.depth_shares(depth_factors)
    common = region_weights @ shares > _RARE
    shares = shares[:, common] / shares[:, common].sum(axis=1, keepdims=True).clip(min=1e-9)
    depths = np.rint(sequencing.depth * _DEPTHS[common]).astype(int).clip(min=2)
    reads = ReadModel(FRACTIONS * scale / 2, sequencing.dispersion, int(depths.max()))
    noise = [_site_noise(assay, share) for share in assay.stray_shares]
    by_depth = [
        noise[kind]
        @ reads.response(
            Binning.of(depth, TALLY_EDGES * scale, [sequencing.assay.call_chance(np.arange(depth[0] + 1), depth[0])])
        )
        for depth, kind in zip(depths[:, None], _KIND_OF_DEPTH[common], strict=True)
    ]
    return Responses(np.array(by_depth), _KIND_OF_DEPTH[common], shares, depths * 1.0)


def _site_noise(assay: Library, stray_share: float) -> Floats:
    """The matrix from a site's true cell fraction to the one that its reads are drawn at."""
    skewed_share, skew_length = assay.skew
    matrix = np.eye(len(FRACTIONS)) * (1 - stray_share) * (1 - skewed_share)
    if stray_share:
        # A stray site is seldom too high, and never near 0, where it would not be called.
        shape = np.where(
            _RATIOS > 1, 0.3 * _decay(_RATIOS - 1, 0.15), _RATIOS * _decay(1 - _RATIOS, assay.stray_length)
        )
        matrix += stray_share * density_shares(shape)
    if skewed_share:
        shape = np.where(_RATIOS > 1, 0, _decay(1 - _RATIOS, skew_length))
        matrix += (1 - stray_share) * skewed_share * density_shares(shape)
    return matrix.astype(np.float32)


def _decay(distance: Floats, length: float) -> Floats:
    return np.exp(-(distance / length).clip(0, 25))

"""How purity and copy number turn a cell fraction into a VAF."""

import numpy as np

from vafscope.support.arrays import Floats, Integers


def one_copy_vaf(
    purity: Floats | float, total_copies: Floats | Integers | float, normal_copies: Floats | Integers | int = 2
) -> Floats:
    """The VAF of a mutation that is on one copy in every tumour cell."""
    return np.asarray(purity / (purity * total_copies + normal_copies * (1 - purity)))


def vaf_scale(purity: float, total_copies: Floats | Integers | float) -> Floats:
    """Raw VAF over corrected VAF, which is the VAF that a one-copy mutation would have in a pure diploid tumour."""
    return np.asarray(2 * one_copy_vaf(purity, total_copies))


def scale_ratio(purity: float, other: float, total_copies: float) -> float:
    return float(vaf_scale(purity, total_copies) / vaf_scale(other, total_copies))


def rescaled_purity(purity: float, factor: float, total_copies: float) -> float:
    """The purity, at most 1, at which the VAF scale is `factor` times larger."""
    scale = factor * float(vaf_scale(purity, total_copies))
    if scale >= vaf_scale(1.0, total_copies):
        return 1.0
    return 2 * scale / (2 - scale * (total_copies - 2))

"""A site's bias: one factor on its VAF in every biopsy, from mapping or from copy number that went unreported."""

from typing import NamedTuple

import numpy as np

from vafscope.assay.model import normal_share_below
from vafscope.support.arrays import Flags, Floats

# Most sites lie within this spread of their clone, in log VAF.
CORE_SPREAD = 0.035
# In real clonal peaks about this share lies on a shoulder, and this many times more of the sites at unusual depth.
USUAL_SHOULDER, _AT_ODD_DEPTH = 0.05, 3.0
# A shoulder's mean length in log VAF, below and above the peak, and its share above.
_LENGTH_BELOW, _LENGTH_ABOVE, _SHARE_ABOVE = 0.2, 0.3, 0.12
# From one copy in four to both copies of two.
LOG_RANGE = 0.75
# The steps between factors grow by this rate away from 1, where fewer sites lie. Near 1 they are within these bounds.
_STEP_GROWTH, _STEPS = 0.35, (0.05, 0.2)
# A step of this many standard errors of a site's reads leaves no gap between two factors.
_STEP_IN_ERRORS = 2.0


class Bias(NamedTuple):
    factors: Floats
    core: Floats  # the share of each factor, among the usual sites
    shoulder: Floats  # and among the others
    slight: Flags  # the factors that usual sites have

    @classmethod
    def for_reads(cls, variant_reads: float) -> "Bias":
        """With as many factors as a site with this many variant reads, over all biopsies, can tell apart."""
        step = np.clip(_STEP_IN_ERRORS / np.sqrt(variant_reads + 1), *_STEPS)
        reach = round(np.arcsinh(LOG_RANGE * _STEP_GROWTH / step) / _STEP_GROWTH)
        logs = (step * np.sinh(np.arange(-reach, reach + 1) * _STEP_GROWTH) / _STEP_GROWTH).clip(-LOG_RANGE, LOG_RANGE)
        edges = (logs[1:] + logs[:-1]) / 2
        below = (1 - _SHARE_ABOVE) * np.exp(edges / _LENGTH_BELOW)
        above = 1 - _SHARE_ABOVE * np.exp(-edges / _LENGTH_ABOVE)
        core, shoulder = (
            np.diff(cumulative, prepend=0, append=1).astype(np.float32)
            for cumulative in (normal_share_below(edges / CORE_SPREAD), np.where(edges < 0, below, above))
        )
        return cls(np.exp(logs), core, shoulder, np.abs(logs) < 2 * CORE_SPREAD)


def shoulder_shares(usual: float, odd_depth: Floats | Flags) -> Floats:
    """Each site's chance of lying on the shoulder, from the share of its biopsies in which its depth is unusual."""
    odds = usual / (1 - usual) * _AT_ODD_DEPTH**odd_depth
    return (odds / (1 + odds)).astype(np.float32)

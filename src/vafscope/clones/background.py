"""The parts of the mixture that are not clones: strays, and neutral tails."""

import numpy as np

from vafscope.clones.table import FRACTIONS, WIDTHS
from vafscope.support.arrays import Floats

# The parts. With several biopsies, two shared tails follow the private ones.
STRAY, TAILS = 0, slice(1, None)
# Smaller lineages are called by no assay.
_SMALLEST_NEUTRAL = 0.005
# A neutral tail falls as 1 / f², and drift seldom takes a lineage far past half of a biopsy's cells.
_NEUTRAL_REACH = 0.55
TAIL_SHAPE = np.where(
    (FRACTIONS > _SMALLEST_NEUTRAL) & (FRACTIONS < 1),
    WIDTHS / FRACTIONS.clip(min=_SMALLEST_NEUTRAL) ** 2 / (1 + (FRACTIONS / _NEUTRAL_REACH) ** 8),
    0,
)
STRAY_SHAPE = WIDTHS / WIDTHS.sum()
# A stray mutation is absent from this share of the biopsies, and anywhere in the others.
_STRAY_ABSENT = 0.3
# A shared lineage reaches this many biopsies in a solid tumour, and this share of them in a well-mixed one.
_NEIGHBOURS, _WELL_MIXED = 2, 0.9


def background(table: Floats, detection: Floats) -> Floats:
    """The log likelihood of each part (rows) and reading, from each biopsy's likelihoods and chances of a call."""
    biopsies = len(table)
    # A lineage that was called in one biopsy is seen at any low fraction in its neighbours.
    low = TAIL_SHAPE * FRACTIONS
    shapes = np.array([STRAY_SHAPE, low / low.sum(), TAIL_SHAPE], np.float32)
    anywhere, anywhere_low, in_own_tail = (shapes @ table).swapaxes(0, 1)
    absent = table[:, 0]
    if_absent = np.log(absent)
    tail_lengths = (detection @ TAIL_SHAPE).clip(min=0.1).astype(np.float32)
    parts = [
        np.log(_STRAY_ABSENT * absent + (1 - _STRAY_ABSENT) * anywhere).sum(axis=0),
        if_absent.sum(axis=0) - if_absent + np.log(in_own_tail / tail_lengths[:, None]),
    ]
    for reach in (_NEIGHBOURS / (biopsies + 1), _WELL_MIXED) if biopsies > 1 else ():
        parts.append(np.log((1 - reach) * absent + reach * anywhere_low).sum(axis=0))
    return np.vstack(parts)

"""The parts of the mixture that are not clones: strays, and neutral tails."""

import numpy as np

from vafscope.clones.table import FRACTIONS, WIDTHS
from vafscope.support.arrays import Floats

# The parts. After each biopsy's own tail come two shared ones, or for one biopsy a steeper one.
STRAY, TAILS = 0, slice(1, None)
# Smaller lineages are called by no assay.
_SMALLEST_NEUTRAL = 0.002
# A neutral tail falls as 1 / f², and drift seldom takes a lineage far past half of a biopsy's cells.
_NEUTRAL_REACH = 0.55
# Sweeps, and a caller's false calls, make real tails steeper than that by up to about this power. The two shapes
# agree at the second fraction, near which calls begin.
_STEEPER, _USUAL_FLOOR = 1.0, 0.1
_IN_A_TAIL = np.where((FRACTIONS > _SMALLEST_NEUTRAL) & (FRACTIONS < 1), FRACTIONS, np.inf)
TAIL_SHAPE = (WIDTHS / _IN_A_TAIL**2 / (1 + (FRACTIONS / _NEUTRAL_REACH) ** 8)).astype(np.float32)
STEEP_SHAPE = (TAIL_SHAPE * (_USUAL_FLOOR / _IN_A_TAIL) ** _STEEPER).astype(np.float32)
STRAY_SHAPE = (WIDTHS / WIDTHS.sum()).astype(np.float32)
# A lineage that was called in one biopsy is seen at any low fraction in its neighbours.
_LOW_SHAPE = (TAIL_SHAPE * FRACTIONS / (TAIL_SHAPE @ FRACTIONS)).astype(np.float32)
# A stray mutation is absent from this share of the biopsies, and anywhere in the others.
_STRAY_ABSENT = 0.3
# A shared lineage reaches this many biopsies in a solid tumour, and this share of them in a well-mixed one.
_NEIGHBOURS, _WELL_MIXED = 2, 0.9


def background(table: Floats, called: Floats) -> Floats:
    """The log likelihood of each part (rows) and reading.

    `table` has each biopsy's likelihoods, and `called` the chance of a call in the biopsy that made it.
    """
    biopsies, absent = len(table), table[:, 0]
    anywhere, anywhere_low, in_own_tail = (np.array([STRAY_SHAPE, _LOW_SHAPE, TAIL_SHAPE]) @ table).swapaxes(0, 1)
    if_absent = np.log(absent)
    parts = [
        np.log(_STRAY_ABSENT * absent + (1 - _STRAY_ABSENT) * anywhere).sum(axis=0),
        if_absent.sum(axis=0) - if_absent + np.log(in_own_tail / (TAIL_SHAPE @ called)),
    ]
    if biopsies == 1:
        parts.append(np.log(STEEP_SHAPE @ table[0] / (STEEP_SHAPE @ called)))
    else:
        for reach in (_NEIGHBOURS / (biopsies + 1), _WELL_MIXED):
            parts.append(np.log((1 - reach) * absent + reach * anywhere_low).sum(axis=0))
    return np.vstack(parts)

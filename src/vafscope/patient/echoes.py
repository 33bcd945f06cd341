"""Peaks that only echo a clone: a site with an unreported gain or poor mapping is off by one factor in every biopsy."""

import numpy as np

from vafscope.support.arrays import Floats, Integers

# Such sites are rare, so an echo has at most this share of its clone's mutations.
_MOST_MUTATIONS = 0.1
# One copy in four, up to both copies of two.
_FACTORS = (0.4, 2.2)
# A true subclone could keep its share of a clone by chance, unless that is seen in this many biopsies, at fractions
# that differ by this factor.
_LEAST_BIOPSIES, _LEAST_RANGE, _SEEN = 3, 2.0, 0.02
# An echo follows its clone within this many standard errors, and this fraction more for read errors.
_SPREADS, _SLACK = 2.5, 0.015


def echoed_clones(fractions: Floats, spreads: Floats, sizes: Floats) -> Integers:
    """For each clone (rows), the one that it echoes, or else itself."""
    source = np.arange(len(sizes))
    for clone in np.argsort(sizes, kind="stable"):
        seen = fractions[clone][fractions[clone] > _SEEN]
        if len(seen) < _LEAST_BIOPSIES or seen.max() < _LEAST_RANGE * seen.min():
            continue
        factors = fractions @ fractions[clone] / np.square(fractions[clone]).sum()
        off = np.abs(fractions - factors[:, None] * fractions[clone])
        follows = (off <= _SPREADS * spreads + _SLACK).all(axis=1)
        rare = sizes <= _MOST_MUTATIONS * sizes[clone]
        source[follows & rare & (factors > _FACTORS[0]) & (factors < _FACTORS[1])] = clone
    return source

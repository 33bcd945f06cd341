"""What a tumour's sites have in common, whatever their clone: multiplicities, and the share on a shoulder."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vafscope.assay.bias import USUAL_SHOULDER
from vafscope.assay.karyotypes import BEFORE_THE_GAIN
from vafscope.clones.table import STRATA, Readings
from vafscope.support.arrays import Floats

# The priors weigh as much as this many mutations: that of a copy number's multiplicities, and that the trunk is as
# large a part of its mutations as of the others.
_MULTIPLICITY_WEIGHT, _EVENNESS_WEIGHT = 6, 60


@dataclass(frozen=True)
class Habits:
    """`multiplicities` counts the trunk's mutations by copy number and multiplicity. The others go by the given one."""

    multiplicities: Floats = field(default_factory=lambda: np.zeros(STRATA))
    in_trunk: Floats = field(default_factory=lambda: np.zeros(STRATA[0]))
    elsewhere: Floats = field(default_factory=lambda: np.zeros(STRATA[0]))
    shoulder: float = USUAL_SHOULDER

    def trunk_priors(self, readings: Readings) -> Floats:
        """Of each reading. Early gains give a region more of the trunk's mutations, as well as more copies of them."""
        expected = (1 - BEFORE_THE_GAIN) * readings.on_one_copy + BEFORE_THE_GAIN * readings.before_a_gain
        seen = self.multiplicities.ravel()[readings.stratum]
        of_state = self.multiplicities.sum(axis=1)[readings.stratum // STRATA[1]]
        shares = (readings.share * seen + _MULTIPLICITY_WEIGHT * expected) / (of_state + _MULTIPLICITY_WEIGHT)
        return (shares * self._enrichments[0, readings.given_state]).astype(np.float32)

    def other_priors(self, readings: Readings) -> Floats:
        """The factor on each reading's prior in every other part."""
        return self._enrichments[1].take(readings.given_state)

    @cached_property
    def _enrichments(self) -> Floats:
        """Each copy number's share of the trunk's mutations, and of the others, over its share of all."""
        parts = np.array([self.in_trunk, self.elsewhere]) + 1e-6
        mutations = parts.sum(axis=0)
        shares = parts.sum(axis=1, keepdims=True) / mutations.sum()
        smoothed = (parts + _EVENNESS_WEIGHT * shares) / (mutations + _EVENNESS_WEIGHT)
        return (smoothed * (mutations.sum() / (smoothed @ mutations))[:, None]).astype(np.float32)

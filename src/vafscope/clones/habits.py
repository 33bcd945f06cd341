"""What a tumour's sites have in common, whatever their clone: multiplicities, and the share on a shoulder."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vafscope.assay.bias import USUAL_SHOULDER, shoulder_shares
from vafscope.assay.karyotypes import BEFORE_THE_GAIN
from vafscope.clones.table import STRATA, Readings
from vafscope.support.arrays import Floats, summed

# The priors weigh as much as this many mutations: that of a copy number's multiplicities, and that the trunk is as
# large a part of its mutations as of the others.
_MULTIPLICITY_WEIGHT, _EVENNESS_WEIGHT = 6, 60
# The prior of the shoulder weighs as much as this many. No real peak has more of its sites on one than the second.
_SHOULDER_WEIGHT, _MOST_SHOULDER = 100, 0.25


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

    def of_readings(self, readings: Readings, odd_depth: Floats) -> "ReadingPriors":
        others = self.other_priors(readings)
        return ReadingPriors(
            habits=self,
            on_shoulder=shoulder_shares(self.shoulder, odd_depth),
            trunk=self.trunk_priors(readings),
            on_one_copy=readings.on_one_copy * others,
            more_if_gained=(readings.before_a_gain - readings.on_one_copy) * others,
            by_site=others[readings.first],
        )

    @cached_property
    def _enrichments(self) -> Floats:
        """Each copy number's share of the trunk's mutations, and of the others, over its share of all."""
        parts = np.array([self.in_trunk, self.elsewhere]) + 1e-6
        mutations = parts.sum(axis=0)
        shares = parts.sum(axis=1, keepdims=True) / mutations.sum()
        smoothed = (parts + _EVENNESS_WEIGHT * shares) / (mutations + _EVENNESS_WEIGHT)
        return (smoothed * (mutations.sum() / (smoothed @ mutations))[:, None]).astype(np.float32)


class ReadingPriors(NamedTuple):
    habits: Habits
    on_shoulder: Floats
    trunk: Floats
    on_one_copy: Floats  # in any other clone
    more_if_gained: Floats  # what is added to that for a mutation that predates a gain
    by_site: Floats  # the factor on the background

    def learned(self, readings: Readings, weight: Floats, in_trunk: Floats, on_shoulder: float) -> Habits:
        """From the mutations of each site, those of each reading that are in the trunk, and those on its shoulder."""
        multiplicities = summed(readings.stratum, in_trunk, STRATA[0] * STRATA[1]).reshape(STRATA)
        by_state = summed(readings.given_state, in_trunk, STRATA[0])
        elsewhere = summed(readings.given_state[readings.first], weight, STRATA[0]) - by_state
        # A site of unusual depth counts as several usual ones.
        exposed = float(in_trunk @ self.on_shoulder) / self.habits.shoulder
        shoulder = (on_shoulder + _SHOULDER_WEIGHT * USUAL_SHOULDER) / (exposed + _SHOULDER_WEIGHT)
        return Habits(multiplicities, by_state, elsewhere.clip(min=0), min(shoulder, _MOST_SHOULDER))

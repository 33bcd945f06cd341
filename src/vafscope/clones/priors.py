"""What is known of a biopsy's purity and genome before its reads are seen."""

from typing import NamedTuple

import numpy as np

from vafscope.assay.karyotypes import kind_priors
from vafscope.core.result import Result
from vafscope.core.verdict import is_doubled
from vafscope.support.arrays import Floats

# A stated purity is off by one of these spreads in its logarithm: a copy-number tool's is close, and a pathologist's is
# rough. The chances of each depend on whether copy number came with it. In the rest it says nothing.
_STATED_SPREADS = np.array([0.015, 0.06, 0.22])
_STATED_CHANCES = {True: np.array([0.5, 0.22, 0.25]), False: np.array([0.15, 0.25, 0.55])}
# Without one, most are tissue, with a density of 6 p (1 - p) lifted towards 1. This share is plasma, even in log p.
_PURE_LIFT, _PLASMA = 0.25, 0.05
LOWEST_PURITY = 1e-5
# The trunk's weight in the Dirichlet prior of the mixture. Over 1, it makes a trunk with few mutations unlikely.
TRUNK_WEIGHT = 3.0
# A stated doubling, or the lack of one, is right with this chance.
_SURE = 0.9999
# The network has weighed the peaks already, and the chromosomes too. Its log odds of a doubling count this many times,
# so that the same peaks, seen again, seldom overturn them.
_NETWORK_WEIGHT = 4
_IMPOSSIBLE = -1e12


class Stated(NamedTuple):
    purity: float | None = None
    fixed: bool = False
    ploidy: float | None = None
    chance_doubled: float | None = None
    with_copy_number: bool = True

    @classmethod
    def of(cls, result: Result) -> "Stated":
        assert result.purity
        karyotype, prediction = result.karyotype, result.prediction
        if (doubled := is_doubled(karyotype)) is not None:
            chance = _SURE if doubled else 1 - _SURE
        elif prediction and "doubled" in prediction.states:
            seen = min(max(prediction.states["doubled"], 1 - _SURE), _SURE)
            chance = seen**_NETWORK_WEIGHT / (seen**_NETWORK_WEIGHT + (1 - seen) ** _NETWORK_WEIGHT)
        else:
            chance = None
        measured = karyotype.copy_number_given or karyotype.ploidy is not None
        return cls(result.purity.given, result.purity.fixed, karyotype.ploidy, chance, measured)

    @property
    def kinds(self) -> Floats:
        return kind_priors(self.ploidy, self.chance_doubled)

    def trunk_prior(self, vafs: Floats, copies: float) -> Floats:
        """The log chance that one clonal copy has each of these VAFs. The middle one is that of the present purity."""
        if self.fixed:
            return np.where(np.arange(len(vafs)) == len(vafs) // 2, 0, _IMPOSSIBLE)
        purities = 2 * vafs / (1 - vafs * (copies - 2)).clip(min=1e-3)
        log_prior = self.log_prior(purities.clip(max=1)) + np.log(np.gradient(np.log(purities)) + 1e-12)
        return np.where(purities < 1 + 1e-6, log_prior, _IMPOSSIBLE)

    def log_prior(self, purities: Floats, spacing: Floats | float = 0.0) -> Floats:
        """The density of the purity's logarithm, around purities that are tried at this spacing."""
        tissue = purities * (1 + _PURE_LIFT - purities) / (1 / 6 + _PURE_LIFT / 2)
        density = (1 - _PLASMA) * purities * tissue - _PLASMA / np.log(LOWEST_PURITY)
        if self.purity is not None:
            chances = _STATED_CHANCES[self.with_copy_number]
            spreads = np.hypot(_STATED_SPREADS, np.expand_dims(spacing, -1) / np.sqrt(12))
            distances = np.log(purities / self.purity)[..., None] / spreads
            near = (np.exp(-(distances**2) / 2) / spreads) @ chances / np.sqrt(2 * np.pi)
            density = near + (1 - chances.sum()) * density
        return np.log(density)

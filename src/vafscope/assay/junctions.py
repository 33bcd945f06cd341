"""A junction is a variant with another counting efficiency."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.counts import Copies
from vafscope.assay.karyotypes import BEFORE_THE_GAIN, QUIET, Options, options
from vafscope.assay.model import Assay
from vafscope.core.result import StructuralCall
from vafscope.core.vaf_scale import one_copy_vaf
from vafscope.support.arrays import Floats, summed

# Repeats and inserted bases at a junction change the share of its reads that is counted, by about this much.
_JUNCTION_DOUBT = np.array(0.2)
# Higher multiplicities differ by less than the reads' noise.
MULTIPLICITIES = np.arange(1.0, 9)
# Callers report no junction with fewer reads, and miss this share of even the clear ones.
_LEAST_READS, _MISSED_ANYWAY = 3, 0.1


class JunctionReads(NamedTuple):
    """A column vector for each, with a row per call. A *load* is a cell fraction times the copies in such a cell."""

    assay: Assay
    variant_reads: Floats
    depth: Floats  # variant and reference reads together, on the variant's scale
    unit: Floats  # the share of the copies at a breakpoint that a load of 1 makes
    duplicates: Floats  # 1 for a tandem duplication, which adds its junction and takes no reference copy away
    multiplicity_shares: Floats  # the prior of each of `MULTIPLICITIES`, were the junction clonal

    @classmethod
    def of(cls, calls: Sequence[StructuralCall], purity: float, dispersion: float) -> "JunctionReads":
        numbers = [
            (c.variant_reads, c.reference_reads, c.efficiency, c.total_cn, c.normal_cn, c.type == "DUP") for c in calls
        ]
        variant, reference, efficiency, total, normal, duplicates = np.array(numbers, float).T[..., None]
        shares = np.array([_multiplicity_shares(min(call.major_cn or 1, len(MULTIPLICITIES))) for call in calls])
        assay = Assay(purity, dispersion, min_alt_reads=_LEAST_READS, min_vaf=0)
        unit = one_copy_vaf(purity, total, normal)
        return cls(assay, variant, variant + reference * efficiency, unit, duplicates, shares)

    def likelihood(self, loads: Floats) -> Floats:
        """Up to a factor per call."""
        share = self.unit * loads
        return self.assay.likelihood(
            self.variant_reads, self.depth, share / (1 + self.duplicates * share), _JUNCTION_DOUBT
        )

    def by_multiplicity(self) -> Floats:
        """The joint chance of the reads and of each of `MULTIPLICITIES`, in the trunk."""
        return self.likelihood(MULTIPLICITIES) * self.multiplicity_shares

    def chance_of_no_call(self, loads: Floats) -> Floats:
        """For a junction of this biopsy's usual depth and copy number."""
        depth = np.median(self.depth, axis=0)
        return 1 - (1 - _MISSED_ANYWAY) * self.assay.detection(np.median(self.unit) * loads, depth)


def _multiplicity_shares(major: int) -> Floats:
    option = Options.of(options(Copies.GIVEN, major, 0, 2, QUIET))
    shares = (1 - BEFORE_THE_GAIN) * (option.rank == 0) + BEFORE_THE_GAIN * option.gained_share
    return summed(option.multiplicity - 1, shares, len(MULTIPLICITIES))

"""Each structural call's cell fraction and clone in one biopsy. The clones come from the small variants alone."""

import numpy as np

from vafscope.assay.junctions import MULTIPLICITIES, JunctionReads
from vafscope.assay.model import Assay
from vafscope.clones.background import TAIL_SHAPE
from vafscope.clones.biopsy import LEVELS
from vafscope.clones.table import FRACTIONS
from vafscope.core.quantities import SPREADS_TO_THE_END
from vafscope.core.result import Interval, Result, Structural, StructuralCall
from vafscope.support.arrays import Floats

# A subclone's own fraction is averaged over these points of its posterior, in standard errors.
_POINTS = np.array([-1.2, 0, 1.2])
# The cell fractions on which a junction's own reads are weighed. They pass 1, so that an interval can reach it.
_OWN_FRACTIONS = np.linspace(0.03, 1.5, 148) ** 2


def placed_calls(result: Result, assay: Assay | None) -> Structural | None:
    if result.structural is None:
        return None
    calls = result.structural.calls
    if result.karyotype.taken_as_doubled:
        calls = [_doubled(call) for call in calls]
    used = [call for call in calls if call.use == "used"]
    if used and result.purity and result.purity.used:
        reads = JunctionReads.of(used, result.purity.used, assay.dispersion if assay else 0.0)
        placed = iter(_placed(used, reads, result))
    else:
        placed = (call.model_copy(update={"use": "no purity"}) for call in used)
    return result.structural.model_copy(update={"calls": [next(placed) if c.use == "used" else c for c in calls]})


def in_a_tail(reads: JunctionReads) -> Floats:
    """The chance of each junction's reads, were it on a neutral lineage that was large enough to be called."""
    called = 1 - reads.chance_of_no_call(FRACTIONS)
    return reads.likelihood(FRACTIONS) @ TAIL_SHAPE / (called @ TAIL_SHAPE)


def clone_shares(mutations: Floats) -> Floats:
    """The root evens the clones' sizes, since junctions need not arise at the rate of small variants."""
    return np.sqrt(mutations + 1.0)


def _doubled(call: StructuralCall) -> StructuralCall:
    if call.total_cn is None or call.major_cn is None:
        return call
    return call.model_copy(update={"total_cn": 2 * call.total_cn, "major_cn": 2 * call.major_cn})


def _placed(calls: list[StructuralCall], reads: JunctionReads, result: Result) -> list[StructuralCall]:
    # A junction on several copies predates their gain, so it is clonal.
    by_copies = reads.by_multiplicity()
    chances = {"tail": in_a_tail(reads)}
    for clone in result.clones[1:]:
        fraction = clone.cell_fraction
        spread = (fraction.hi - fraction.lo) / (2 * SPREADS_TO_THE_END)
        chances[clone.name] = reads.likelihood((fraction.value + _POINTS * spread).clip(min=0)).mean(axis=1)
    chances["clonal"] = by_copies.sum(axis=1)
    sizes = np.array([result.fit.mutations[name] if result.fit else 0 for name in chances])
    posterior = np.column_stack(list(chances.values())) * clone_shares(sizes)
    posterior /= posterior.sum(axis=1, keepdims=True)

    multiplicity = np.where(posterior[:, -1] > 0.5, MULTIPLICITIES[by_copies.argmax(axis=1)], 1)
    below = reads.likelihood(multiplicity[:, None] * _OWN_FRACTIONS).cumsum(axis=1)
    points = (below < LEVELS[:, None, None] * below[:, -1:]).sum(axis=2).T
    rows = zip(calls, _OWN_FRACTIONS[points].clip(max=1), multiplicity, posterior.round(4).tolist(), strict=True)
    return [
        call.model_copy(
            update={
                "cell_fraction": Interval.of(ends),
                "multiplicity": int(copies),
                "probabilities": dict(zip(chances, probabilities, strict=True)),
            }
        )
        for call, ends, copies, probabilities in rows
    ]

"""Each structural call's cell fraction and clone. The clones come from the small variants alone."""

import numpy as np

from vafscope.core.clones import CLONAL, CLONES, TAIL
from vafscope.core.quantities import SPREADS_TO_THE_END
from vafscope.core.result import Interval, Result, Structural, StructuralCall
from vafscope.core.structural import MAX_MULTIPLICITY, TAIL_FRACTIONS, TAIL_SHARES, JunctionReads, multiplicity_shares
from vafscope.support.arrays import Floats

# Junctions need not arise at the rate of small variants, so this much of the prior is shared evenly among the clones.
_EVEN_SHARE = 0.5
# A subclone's own fraction is averaged over these points of its posterior, in standard errors.
_POINTS = np.array([-1.2, 0, 1.2])


def placed_calls(result: Result) -> Structural | None:
    if result.structural is None:
        return None
    calls = result.structural.calls
    if result.karyotype.taken_as_doubled:
        calls = [_doubled(call) for call in calls]
    used = [call for call in calls if call.use == "used"]
    if used and result.purity and result.purity.used:
        placed = iter(_placed(used, result.purity.used, result))
    else:
        placed = (call.model_copy(update={"use": "no purity"}) for call in used)
    return result.structural.model_copy(update={"calls": [next(placed) if c.use == "used" else c for c in calls]})


def _doubled(call: StructuralCall) -> StructuralCall:
    if call.total_cn is None or call.major_cn is None:
        return call
    return call.model_copy(update={"total_cn": 2 * call.total_cn, "major_cn": 2 * call.major_cn})


def _placed(calls: list[StructuralCall], purity: float, result: Result) -> list[StructuralCall]:
    reads, copies = JunctionReads.of(calls, purity), np.arange(1, MAX_MULTIPLICITY + 1)
    # A junction on several copies predates their gain, so it is clonal.
    by_copies = reads.likelihood(copies * 1.0) * multiplicity_shares([call.major_cn for call in calls])
    chances = {CLONES[TAIL]: reads.likelihood(TAIL_FRACTIONS) @ TAIL_SHARES}
    for rank, subclone in enumerate(result.prediction.subclones if result.prediction else [], 1):
        spread = (subclone.vaf.hi - subclone.vaf.lo) / (2 * SPREADS_TO_THE_END)
        chances[CLONES[rank]] = reads.likelihood(2 * (subclone.vaf.value + _POINTS * spread)).mean(axis=1)
    chances[CLONES[CLONAL]] = by_copies.sum(axis=1)
    posterior = np.column_stack(list(chances.values())) * _clone_shares(list(chances), result)
    posterior /= posterior.sum(axis=1, keepdims=True)

    multiplicity = np.where(posterior[:, -1] > 0.5, copies[by_copies.argmax(axis=1)], 1)
    fractions = (reads.loads(np.array([0, -1, 1]) * SPREADS_TO_THE_END) / multiplicity[:, None]).clip(max=1)
    rows = zip(calls, fractions.round(4).tolist(), multiplicity.tolist(), posterior.round(4).tolist(), strict=True)
    return [
        call.model_copy(
            update={
                "cell_fraction": Interval(value=value, lo=lo, hi=hi),
                "multiplicity": own_copies,
                "probabilities": dict(zip(chances, probabilities, strict=True)),
            }
        )
        for call, (value, lo, hi), own_copies, probabilities in rows
    ]


def _clone_shares(clones: list[str], result: Result) -> Floats:
    sizes = np.array([1 + (result.fit.mutations.get(clone, 0) if result.fit else 0) for clone in clones])
    return _EVEN_SHARE / len(clones) + (1 - _EVEN_SHARE) * sizes / sizes.sum()

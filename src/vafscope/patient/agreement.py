"""Reading the subclones that each biopsy shows alone against the patient's joint clones."""

from collections.abc import Iterator, Sequence

import numpy as np

from vafscope.core.clones import DISCLAIMED
from vafscope.core.patient import TAIL, Clone, JoinedBiopsy, OwnSubclone, Reading
from vafscope.core.result import Result
from vafscope.patient.changes import SWEPT
from vafscope.support.arrays import Integers

# A joint clone makes a biopsy's peak if it holds this share of the peak's mutations, at a fraction this near.
_LEAST_SHARE, _NEAR = 0.15, 0.15


def own_subclones(
    results: Sequence[Result], biopsies: Sequence[JoinedBiopsy], clones: Sequence[Clone], own: Integers, joint: Integers
) -> Iterator[OwnSubclone]:
    """`own` holds each mutation's clone in each biopsy's own fit, and `joint` that in the patient's."""
    for column, result in enumerate(results):
        for rank, subclone in enumerate(result.prediction.subclones if result.prediction else [], 1):
            members, fraction = joint[own[:, column] == rank], 2 * subclone.vaf.value
            if not len(members) or result.call == "not_assessable":
                continue
            shares = np.bincount(members[members != TAIL], minlength=len(clones)) / len(members)
            claimed = np.array([clone.origin not in DISCLAIMED for clone in clones])
            holders = [clones[index] for index in np.flatnonzero(claimed & (shares >= _LEAST_SHARE)).tolist()]
            alike = [clone for clone in holders if abs(clone.fractions[column].value - fraction) <= _NEAR]
            reading, explanation = _reading(alike, column, biopsies, float(1 - shares @ claimed))
            yield OwnSubclone(
                sample=result.sample,
                rank=rank,
                cell_fraction=round(fraction, 4),
                clones=[clone.name for clone in alike or holders],
                reading=reading,
                explanation=explanation,
            )


def mark_selected(clones: Sequence[Clone], subclones: Sequence[OwnSubclone], results: Sequence[Result]) -> None:
    """An open clone is under selection if a biopsy calls it so, and no mixing of regions explains that."""
    calls = {result.sample: result.call for result in results}
    borne_out = (own for own in subclones if own.reading == "agrees" and calls[own.sample] == "selection")
    selected = {name for own in borne_out for name in own.clones}
    for clone in clones:
        if clone.name in selected and clone.origin == "open":
            clone.origin = "selection"


def _reading(
    alike: Sequence[Clone], column: int, biopsies: Sequence[JoinedBiopsy], in_tail: float
) -> tuple[Reading, str]:
    if not alike:
        if in_tail > 0.5:
            return "tail", "The joint fit takes most of its mutations for neutral lineages or artefacts."
        return "differs", "No joint clone lies there, so it is not borne out."
    same_time = [other for other, biopsy in enumerate(biopsies) if biopsy.elapsed == biopsies[column].elapsed]
    for clone in alike:
        filled = [
            biopsies[other].sample for other in same_time if other != column and clone.fractions[other].value >= SWEPT
        ]
        if filled:
            return "mixing", (
                f"Clone {clone.name} fills {filled[0]}. If that is another region of the same tumour, this peak may be "
                "only the mixing of two regions, which is no evidence of selection."
            )
    names = " and ".join(clone.name for clone in alike)
    return "agrees", f"The joint fit finds it too, as {'clone' if len(alike) == 1 else 'the clones'} {names}."

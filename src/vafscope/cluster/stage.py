"""The cluster stage."""

from dataclasses import dataclass

import numpy as np

from vafscope import features
from vafscope.adjust.stage import Adjusted
from vafscope.adjust.usable import Use
from vafscope.arrays import Integers
from vafscope.cluster.assign import Assignment, assign
from vafscope.cluster.mixture import CLONES, Mixture, fit_mixture
from vafscope.mutations import Mutations
from vafscope.read_groups import ReadGroups
from vafscope.result import Fit, Result

_MIN_MUTATIONS_TO_FIT = 10


@dataclass(frozen=True)
class Clustered:
    """A finished sample. `group` gives each mutation's row in `assignment`."""

    result: Result
    adjusted: Adjusted
    assignment: Assignment | None = None
    group: Integers | None = None


def cluster(adjusted: Adjusted, predicted: Result) -> Clustered:
    result = predicted.model_copy(update={"stage": "cluster", "features": {}})
    purity = result.purity.used if result.purity else None
    if purity is None or adjusted.groups.size.sum() < _MIN_MUTATIONS_TO_FIT:
        return Clustered(result, adjusted)
    subclones = result.prediction.subclones if result.prediction else []
    mixture = fit_mixture(adjusted.groups, purity, [2 * subclone.vaf.value for subclone in subclones])
    assignment, group = _assign_all(adjusted.mutations, purity, mixture)
    likeliest = np.nan_to_num(assignment.probabilities).argmax(axis=1)[group[adjusted.use == Use.USED]]
    shown = [clone for clone, expected in enumerate(mixture.expected) if expected.any()]
    result.fit = Fit(
        edges=features.EDGES.round(6).tolist(),
        observed=mixture.observed.round(2).tolist(),
        components={CLONES[clone]: mixture.expected[clone].round(2).tolist() for clone in shown},
        mutations={CLONES[clone]: int(np.sum(likeliest == clone)) for clone in shown},
        misfit=round(mixture.misfit, 4),
    )
    return Clustered(result, adjusted, assignment, group)


def _assign_all(mutations: Mutations, purity: float, mixture: Mixture) -> tuple[Assignment, Integers]:
    """Normal cells have one Y, and whichever number of X explains its mutations better."""
    on_x, on_y = mutations.on("X"), mutations.on("Y")
    parts: list[Assignment] = []
    group = np.zeros(len(mutations), np.int32)
    for chosen, normal_copies in ((~on_x & ~on_y, (2,)), (on_x, (2, 1)), (on_y, (1,))):
        groups, index = ReadGroups.of(mutations, chosen)
        group[chosen] = index + sum(len(part.multiplicity) for part in parts)
        choices = (assign(groups, purity, mixture, copies) for copies in normal_copies)
        parts.append(max(choices, key=lambda choice: choice.log_likelihood.sum()))
    return Assignment(*map(np.concatenate, zip(*parts, strict=True))), group

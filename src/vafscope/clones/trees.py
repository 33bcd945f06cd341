"""Ordering clones into a tree by the sum rule: in every biopsy, a clone holds at least the cells of its children."""

from typing import NamedTuple

import numpy as np

from vafscope.assay.model import normal_share_below
from vafscope.core.patient import NO_PARENT
from vafscope.support.arrays import Floats, Integers

# Partial trees that are carried from one clone to the next.
_TREES = 400
# The chance that none of a clone's cells in a biopsy lie outside its children, as after a sweep.
_REPLACED = 0.25
# The chance that the sum rule fails for some other reason, such as a wrong copy number.
_BROKEN = 0.002
# Biopsies share their sites and the fit's faults, so each counts for only this much of an independent one. On simulated
# patients, supports of 0.9 are then right in about 90%.
_BIOPSY_WEIGHT = 0.65
# No fraction is surer than this, whatever the number of reads.
_LEAST_SPREAD = 0.008
_REFIT_SWEEPS = 60
# The rule is broken where children exceed their parent by this many standard errors and this fraction more. A tree is
# refused if such excesses sum to the last figure.
_BROKEN_SPREADS, _BROKEN_SLACK, _MOST_EXCESS = 3.0, 0.04, 0.04


class Tree(NamedTuple):
    parents: Integers
    support: Floats  # the probability that each clone (rows) has each parent (columns)


def best_tree(fractions: Floats, spreads: Floats, claimed: int | None = None) -> Tree:
    """Clones (rows) come in descending order of their summed fractions, the trunk first. Biopsies are columns.

    Only the first `claimed` ones shape the tree. The others are then hung on it.
    """
    tree = _weighed_trees(fractions[:claimed], spreads[:claimed], np.array([NO_PARENT]))
    if len(tree.parents) == len(fractions):
        return tree
    whole = _weighed_trees(fractions, spreads, tree.parents)
    # A peak that fits no tree goes under the smallest claimed clone that could hold it.
    for clone in range(len(tree.parents), len(fractions)):
        holds = (fractions[clone] - fractions[:clone] - _BROKEN_SPREADS * spreads[clone]).max(axis=1) <= _BROKEN_SLACK
        if not holds[whole.parents[clone]]:
            whole.parents[clone] = np.flatnonzero(holds[:claimed])[-1]
    whole.support[:claimed, :claimed] = tree.support
    return whole


def _weighed_trees(fractions: Floats, spreads: Floats, settled: Integers) -> Tree:
    """The first clones have the `settled` parents."""
    count = len(fractions)
    variances = np.square(spreads, dtype=np.float32)
    fractions = fractions.astype(np.float32)
    parents = np.full((1, count), NO_PARENT)
    log_weights: Floats = np.zeros(1)
    # For each tree: the cells of each clone that its children leave, and the variance of that.
    room, room_variance = fractions[None].copy(), variances[None] + np.float32(_LEAST_SPREAD**2)
    scores = _log_plausibility(room, room_variance)
    for clone in range(1, count):
        after = _log_plausibility(room[:, :clone] - fractions[clone], room_variance[:, :clone] + variances[clone])
        if clone < len(settled):
            chosen = settled[[clone]]
        else:
            chosen, log_weights = _thinned((log_weights[:, None] + after - scores[:, :clone]).ravel())
        tree, parent = np.divmod(chosen, clone)
        parents, room, room_variance, scores = parents[tree], room[tree], room_variance[tree], scores[tree]
        at_parent = np.arange(len(tree)), parent
        parents[:, clone] = parent
        room[at_parent] -= fractions[clone]
        room_variance[at_parent] += variances[clone]
        scores[at_parent] = after[tree, parent]

    weights = np.exp(log_weights - log_weights.max())
    support = np.zeros((count, count))
    for clone in range(1, count):
        support[clone] = np.bincount(parents[:, clone], weights / weights.sum(), count)
    # Of the plausible trees, the one with the most edges that are expected to be right.
    right_edges = support[np.arange(1, count), parents[:, 1:]].sum(axis=1)
    return Tree(parents[right_edges.argmax()], support)


def clones_that_fit(fractions: Floats, spreads: Floats, sizes: Integers) -> Integers:
    """Those that some tree can hold. Sites with one bias or one unreported change make a peak that none can."""
    kept = np.arange(len(fractions))
    # Of two that conflict, the one to doubt is small, or so near another clone that it could be that one's shoulder.
    distances = np.abs(fractions[:, None] - fractions).max(axis=2) + np.eye(len(fractions))
    standing = sizes * distances.min(axis=1) ** 2
    excess, suspects = _excess(fractions, spreads, kept)
    while excess > _MOST_EXCESS and len(suspects):
        trials = [(*_excess(fractions, spreads, kept[kept != suspect]), suspect) for suspect in suspects]
        excess, suspects, dropped = min(trials, key=lambda trial: (max(trial[0], _MOST_EXCESS), standing[trial[2]]))
        kept = kept[kept != dropped]
    return kept


def _excess(fractions: Floats, spreads: Floats, clones: Integers) -> tuple[float, Integers]:
    """By how much the best tree of these clones breaks the rule, and the clones where it breaks it most."""
    fractions, spreads = fractions[clones], spreads[clones]
    rules = _rules(best_tree(fractions, spreads).parents)
    excess = (-rules @ fractions - _BROKEN_SPREADS * np.sqrt(rules**2 @ spreads**2) - _BROKEN_SLACK).clip(min=0)
    worst, biopsy = np.unravel_index(excess.argmax(), excess.shape)
    return float(excess.sum()), clones[(rules[worst] != 0) & (fractions[:, biopsy] > 0) & (clones > 0)]


def _rules(parents: Integers) -> Floats:
    """The matrix from the clones' fractions to what their children leave of them."""
    return np.eye(len(parents)) - (parents == np.arange(len(parents))[:, None])


def refit_fractions(fractions: Floats, spreads: Floats, parents: Integers) -> Floats:
    """The nearest fractions, by weighted least squares, that obey the sum rule. The trunk's and absent ones stay."""
    count = len(fractions)
    rules = _rules(parents)
    variances = np.where(fractions > 0, spreads**2, 0) + 1e-9
    variances[0] = 0
    fitted, pressure = fractions.copy(), np.zeros(fractions.shape)
    # Hildreth's method: each rule in turn pushes as hard as it must.
    for _ in range(_REFIT_SWEEPS):
        if (rules @ fitted).min() > -1e-4 and not (pressure * (rules @ fitted) > 1e-3).any():
            break
        for clone, rule in enumerate(rules):
            push = np.maximum(-(rule @ fitted) / (rule**2 @ variances + 1e-12), -pressure[clone])
            pressure[clone] += push
            fitted += rule[:, None] * variances * push
    # What rounding leaves is taken from the children, so that the rule holds exactly.
    fitted = fitted.clip(0, 1)
    for clone in range(count):
        children = parents == clone
        fitted[children] *= np.minimum(fitted[clone] / fitted[children].sum(axis=0).clip(min=1e-12), 1)
    return fitted


def _log_plausibility(room: Floats, variance: Floats) -> Floats:
    """Summed over the biopsies: the density of what the children leave, which is either nothing or any share."""
    spread = np.sqrt(variance)
    z = room / spread
    near = z.clip(-6, 6)
    not_negative = normal_share_below(near)
    nothing = np.exp(-(near**2) / 2) / (spread * (2 * np.pi) ** 0.5)
    density = (1 - _REPLACED) * not_negative + _REPLACED * nothing + _BROKEN / (1 + z**2)
    return _BIOPSY_WEIGHT * np.log(density).sum(axis=-1)


def _thinned(log_weights: Floats) -> tuple[Integers, Floats]:
    """Keep each heavy tree, and an even sample of the light ones with their joint weight, so supports stay unbiased."""
    weights = np.exp(log_weights - log_weights.max())
    kept = np.flatnonzero(weights > 1e-9)
    if len(kept) <= _TREES:
        return kept, log_weights[kept]
    descending = np.sort(weights)[::-1]
    cuts = descending[::-1].cumsum()[::-1][:_TREES] / np.arange(_TREES, 0, -1)
    cut = cuts[(descending[:_TREES] <= cuts).argmax()]
    kept = np.flatnonzero(np.diff(np.floor(np.minimum(weights / cut, 1).cumsum() + 0.5), prepend=0))
    return kept, np.log(np.maximum(weights[kept], cut))

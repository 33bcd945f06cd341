"""The joint fit: a patient's clones, their tree and each mutation's clone, with the noise and the purities."""

from typing import NamedTuple

import numpy as np

from vafscope.core.patient import TAIL
from vafscope.patient.background import SHOULDERS, TAILS, background
from vafscope.patient.counts import JointCounts
from vafscope.patient.drift import drift_explains, fills_the_tails, mutations_per_branch
from vafscope.patient.echoes import echoed_clones
from vafscope.patient.likelihood import Noise, tabulate
from vafscope.patient.mixture import Clones, Mixture, Model
from vafscope.patient.noise import learned_noise
from vafscope.patient.search import search
from vafscope.patient.thresholds import calling_thresholds
from vafscope.patient.trees import Tree, best_tree, clones_that_fit, refit_fractions
from vafscope.patient.trunk import PurityErrors, purity_errors, with_trunk_first
from vafscope.support.arrays import Flags, Floats, Integers

# The noise and the purities are first learned from this many mutations at most.
_FIRST_MUTATIONS = 3000
# The highest fractions of a clone: while the purities may be too low, and afterwards.
_HIGHEST_AT_FIRST, _HIGHEST = 1.44, 1.051
# The error that no number of reads removes, as from neutral mutations that pass for a clone's, over √(f (1 - f)).
_SYSTEMATIC = 0.012
# Read errors and cross-talk between samples give fractions up to this.
_TRACE = 0.005
# A clone can hold a peak that is no more than this above it.
_HOLDS_WITHIN = 0.1


class JointFit(NamedTuple):
    """Clones come largest first, so each follows its parent."""

    fractions: Floats  # by clone and biopsy
    spreads: Floats  # their standard errors
    tree: Tree
    clone: Integers  # of each mutation, or `TAIL`
    p_clone: Floats  # NaN for the mutations of a peak that fits no tree
    lost: Flags  # the mutation was lost with an allele, in some cells of its clone
    purities: Floats
    noise: Noise


class _Assigned(NamedTuple):
    clones: Integers  # the mixture's clones that count, in the order of the tree
    certainty: Floats  # of each one's mutations
    clone: Integers
    p_clone: Floats
    lost: Flags


def fit_jointly(counts: JointCounts, purities: Floats, fixed: Flags) -> JointFit:
    """Every mutation has variant reads somewhere. `fixed` marks the purities that must not change."""
    thresholds, mean_copies = calling_thresholds(counts), counts.total_cn.mean(axis=0)
    per_branch = mutations_per_branch(counts, purities, thresholds)

    def model_of(some: JointCounts, noise: Noise, highest: float) -> Model:
        readings = tabulate(some, purities, noise, thresholds)
        return Model(readings, background(readings, thresholds, purities), per_branch > 0, highest)

    some = counts[:: -(-len(counts) // _FIRST_MUTATIONS)]
    model = model_of(some, Noise(), _HIGHEST_AT_FIRST)
    clones, sizes = mixture = with_trunk_first(search(model, _only_a_trunk(model)))
    noise, errors = learned_noise(some, purities, model, mixture), purity_errors(clones, fixed)
    purities = errors.corrected(purities, mean_copies)
    if not fills_the_tails(mixture, per_branch):
        per_branch = 0

    model = model_of(counts, noise, _HIGHEST)
    rescaled = clones._replace(roots=np.minimum(clones.roots / np.sqrt(errors.factors), np.sqrt(_HIGHEST)))
    mixture = with_trunk_first(search(model, Mixture(rescaled, sizes * len(counts) / len(some))))
    errors = purity_errors(mixture.clones, fixed)
    assigned = _assigned(model, mixture, per_branch)
    fractions, spreads = _fractions(mixture.clones.take(assigned.clones), assigned.certainty, errors)
    kept = clones_that_fit(fractions, spreads, np.bincount(assigned.clone + 1, minlength=len(fractions) + 1)[1:])
    misplaced = ~np.isin(assigned.clone, [TAIL, *kept])
    clone = np.append(_nearest_ancestors(fractions, kept), TAIL)[assigned.clone]
    fractions, spreads = fractions[kept], spreads[kept]
    tree = best_tree(fractions, spreads)
    return JointFit(
        fractions=refit_fractions(fractions, spreads, tree.parents),
        spreads=spreads,
        tree=tree,
        clone=clone,
        p_clone=np.where(misplaced, np.nan, assigned.p_clone),
        lost=assigned.lost,
        purities=errors.corrected(purities, mean_copies),
        noise=noise,
    )


def _nearest_ancestors(fractions: Floats, kept: Integers) -> Integers:
    """For each clone, its place among the kept ones, or else that of the smallest one that can hold it."""
    holds = (fractions[:, None].clip(max=1) - fractions[kept]).max(axis=2) <= _HOLDS_WITHIN
    ancestors = len(kept) - 1 - holds[:, ::-1].argmax(axis=1)
    ancestors[kept] = np.arange(len(kept))
    return np.asarray(ancestors)


def _only_a_trunk(model: Model) -> Mixture:
    trunk = Clones(np.ones((1, model.biopsies)), np.zeros((1, model.biopsies)), np.zeros(1))
    return Mixture(trunk, model.mutations / 2 * np.append(1, np.full(model.background.shape[1], 1 / model.biopsies)))


def _assigned(model: Model, mixture: Mixture, per_branch: float) -> _Assigned:
    """Each part of the mixture counts towards one clone or the tail. A stray goes to the nearest, but not surely."""
    fractions = mixture.clones.roots**2
    count, height = len(fractions), fractions.mean(axis=1)
    neutral = drift_explains(fractions, mixture.sizes[:count], per_branch)
    in_trunk = height >= min(height[0], 1)
    source = echoed_clones(
        fractions, _fraction_spreads(mixture.clones.roots, mixture.clones.spreads), mixture.sizes[:count]
    )
    echoes = (source != np.arange(count)) & ~neutral & ~in_trunk
    later = np.flatnonzero(~neutral & ~in_trunk & ~echoes)
    clones = np.append(0, later[np.argsort(-height[later], kind="stable")])
    belongs = np.zeros((len(mixture.sizes), len(clones) + 1))
    belongs[clones, np.arange(len(clones))] = 1
    belongs[np.flatnonzero(in_trunk), 0] = belongs[count + SHOULDERS, 0] = 1
    belongs[np.flatnonzero(neutral), TAIL] = belongs[count:][TAILS, TAIL] = 1
    belongs[np.flatnonzero(echoes)] = belongs[source[echoes]]

    shares = model.shares(model.all_chances(mixture.clones), mixture.sizes)
    posterior = model.readings.by_mutation(shares @ belongs)
    clone = posterior.argmax(axis=1)
    lost = model.readings.by_mutation(shares[:, :count].sum(axis=1) * model.readings.lost) > posterior.sum(axis=1) / 2
    certainty = np.square(posterior).sum(axis=0) / posterior.sum(axis=0).clip(min=1e-9)
    held = np.isin(np.arange(len(clones)), [0, *np.unique(clone)])
    renumbered = np.append(held.cumsum() - 1, TAIL)[clone]
    return _Assigned(clones[held], certainty[:-1][held], renumbered, posterior.max(axis=1), lost)


def _fractions(clones: Clones, certainty: Floats, errors: PurityErrors) -> tuple[Floats, Floats]:
    """With their standard errors. Mutations that could be another clone's say less than their reads suggest."""
    fractions = clones.roots**2 / errors.factors
    root_spreads = clones.spreads / certainty[:, None].clip(min=0.1)
    spreads = np.hypot(_fraction_spreads(clones.roots, root_spreads), fractions * errors.spreads)
    spreads = np.hypot(spreads, _SYSTEMATIC * np.sqrt(fractions * (1 - fractions).clip(min=0)))
    traces = fractions < _TRACE
    fractions, spreads = np.where(traces, 0, fractions), np.where(traces, spreads + fractions, spreads)
    fractions[0], spreads[0] = 1, 0
    return fractions, spreads


def _fraction_spreads(roots: Floats, root_spreads: Floats) -> Floats:
    return 2 * roots * root_spreads + root_spreads**2

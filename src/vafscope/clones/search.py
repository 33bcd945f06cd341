"""Finding the clones, by births, splits, merges and deaths. A move is made if it raises the mixture's evidence."""

from typing import NamedTuple

import numpy as np

from vafscope.clones.background import STRAY
from vafscope.clones.mixture import Mixture, Model
from vafscope.clones.places import Clones
from vafscope.clones.table import ROOTS
from vafscope.core.clones import MAX_CLONES
from vafscope.support.arrays import Flags, Floats, Integers

_MAX_ROUNDS = 10
# Between moves, the mixture is fitted until a step gains less log likelihood than this, or for this many leaps of at
# most this many steps' length.
_SETTLED, _LEAPS, _LONGEST_LEAP = 0.03, 3, 16
# Steps of expectation-maximisation for the clones that a move proposes.
_PROPOSAL_STEPS = 3
# And for their sizes within each, in one biopsy and in several, whose clones overlap less.
_SIZE_STEPS = (4, 2)
# The present sizes get as many as a move does in all, so that no move gains only by its extra steps.
_STEPS_BEFORE_MOVES = _PROPOSAL_STEPS * max(_SIZE_STEPS)
# New clones start from up to this many sites a round for each biopsy, and never from more than the second figure.
_SEEDS_PER_BIOPSY, _MOST_SEEDS = 5, 14
# They are taken from this share of the sites, which the mixture explains worst.
_WORST_SHARE = 0.3
# Each round shifts the seeds by this part of their spacing, so that no two rounds try the same.
_GOLDEN_STEP = 0.382
# A new clone starts with this share of the mutations.
_FIRST_SIZE = 0.02
# A move must gain this much log evidence, so that the search cannot go round in circles.
_LEAST_GAIN = 0.1
# A clone with fewer expected mutations holds none.
_EMPTY = 0.3


class _Moves(NamedTuple):
    removed: Flags  # by move and present clone
    shares: Floats  # of the readings, by proposed clone
    owner: Integers  # each proposed clone's move
    is_trunk: Flags


class _State:
    """A mixture, and what every move needs to know of it."""

    def __init__(self, model: Model, mixture: Mixture) -> None:
        self.model, self.mixture, self.count = model, mixture, len(mixture.clones.roots)
        chances, self.parts = model.of_mixture(mixture)
        self.sizes = model.fitted_sizes(mixture.sizes, self.parts, _STEPS_BEFORE_MOVES)
        self.total = self.sizes @ self.parts
        scale = model.readings.by_reading(model.weight / self.total)
        self.shares = chances.by_reading * self.sizes[: self.count, None] * scale


def search(model: Model, mixture: Mixture, rounds: int = _MAX_ROUNDS) -> Mixture:
    own_roots = _own_roots(model)
    for turn in range(rounds):
        mixture = _settled(model, mixture)
        state = _State(model, mixture)
        kinds = [_births(state, own_roots, turn), _splits(state, own_roots), *_merges_and_deaths(state)]
        if (moved := _after_best_moves(state, _joined(kinds))) is None:
            return mixture
        mixture = moved
    return _settled(model, mixture)


def _settled(model: Model, mixture: Mixture) -> Mixture:
    """One biopsy's peaks overlap and converge slowly, so its steps are extrapolated (Varadhan and Roland 2008)."""
    if len(model.assays) > 1:
        return model.step(model.step(mixture))
    for _ in range(_LEAPS):
        path = [mixture, first := model.step(mixture), second := model.step(first)]
        if abs(second.before - first.before) < _SETTLED:
            return second
        start, middle, end = (np.append(each.clones.roots, np.sqrt(each.sizes / model.mutations)) for each in path)
        speed, bend = middle - start, end - 2 * middle + start
        reach = np.clip(np.sqrt(speed @ speed / (bend @ bend + 1e-20)), 1, _LONGEST_LEAP)
        roots, sizes = np.split(start + 2 * reach * speed + reach**2 * bend, [second.clones.roots.size])
        roots = np.where(second.clones.roots > 0, roots[:, None].clip(min=0.01), 0)
        leap = second._replace(clones=second.clones._replace(roots=roots), sizes=sizes**2 * model.mutations + 1e-6)
        mixture = max(second, model.step(leap), key=lambda each: each.before)
    return mixture


def _own_roots(model: Model) -> Floats:
    """Each reading's own estimate in each biopsy (rows)."""
    moments = np.array([ROOTS, np.ones(len(ROOTS))], np.float32)
    summed = np.array([moments @ np.exp(table) for table in model.table])
    return summed[:, 0] / summed[:, 1]


def _births(state: _State, own_roots: Floats, turn: int) -> _Moves:
    model, mixture = state.model, state.mixture
    # A new clone's mutations pass for strays, or if it is low, for a tail.
    misfit = state.parts[state.count + STRAY] / state.total
    in_clones = state.sizes[: state.count] @ state.parts[: state.count] / state.total
    # Cubic ranks try the very worst, and still reach a large group that is only a little off.
    count = min(_SEEDS_PER_BIOPSY * len(own_roots), _MOST_SEEDS)
    ranks = ((np.arange(count) + turn * _GOLDEN_STEP % 1) / count) ** 3 * _WORST_SHARE * len(misfit)
    ranks = (ranks + np.arange(count)).astype(int).clip(max=len(misfit) - 1)
    worst = [np.argsort(-misfit, kind="stable")[ranks], np.argsort(in_clones, kind="stable")[ranks[1::2]]]
    seeds = model.readings.first[np.unique(np.concatenate(worst))]
    alone = (seeds[:, None] == np.arange(own_roots.shape[1])).astype(np.float32)
    is_trunk = np.zeros(len(seeds), bool)
    chances = model.chances(model.best_clones(alone, is_trunk, mixture.clones.roots[0]).roots, is_trunk, mixture)
    size = np.float32(max(_FIRST_SIZE * model.mutations, 1))
    shares = chances.unbiased * model.readings.by_reading(size * model.weight / (state.total + size * chances.by_site))
    return _Moves(np.zeros((len(seeds), state.count), bool), shares, np.arange(len(seeds)), is_trunk)


def _splits(state: _State, own_roots: Floats) -> _Moves:
    """Each clone is cut across the direction in which its mutations differ most. The trunk keeps the upper half."""
    upper = np.empty((state.count, own_roots.shape[1]), bool)
    for clone, shares in enumerate(state.shares):
        present = state.mixture.clones.roots[clone] > 0
        residuals = (own_roots - own_roots @ shares[:, None] / (shares.sum() + 1e-9)) * present[:, None]
        axis = np.linalg.eigh((residuals * shares) @ residuals.T)[1][:, -1]
        upper[clone] = (axis * np.sign(axis.sum() + 1e-9)) @ residuals > 0
    halves = np.concatenate([state.shares * upper, state.shares * ~upper])
    owner = np.tile(np.arange(state.count), 2)
    return _Moves(np.eye(state.count, dtype=bool), halves, owner, np.arange(len(owner)) == 0)


def _merges_and_deaths(state: _State) -> list[_Moves]:
    """Each clone is merged with its nearest. After a death, the other parts take over its mutations."""
    if state.count < 2:
        return []
    roots, each = state.mixture.clones.roots, np.eye(state.count, dtype=bool)
    distance = np.square(roots[:, None] - roots).sum(axis=2) + 1e9 * each
    pairs = np.unique(np.sort([np.arange(state.count), distance.argmin(axis=1)], axis=0).T @ [state.count, 1])
    first, second = np.divmod(pairs, state.count)
    shares = state.shares[first] + state.shares[second]
    merges = _Moves(each[first] | each[second], shares, np.arange(len(first)), first == 0)
    return [merges, _Moves(each[1:], shares[:0], first[:0], np.zeros(0, bool))]


def _joined(kinds: list[_Moves]) -> _Moves:
    starts = np.cumsum([0, *(len(kind.removed) for kind in kinds)])
    return _Moves(
        np.concatenate([kind.removed for kind in kinds]),
        np.concatenate([kind.shares for kind in kinds]),
        np.concatenate([kind.owner + start for kind, start in zip(kinds, starts, strict=False)]),
        np.concatenate([kind.is_trunk for kind in kinds]),
    )


def _tried(state: _State, moves: _Moves) -> tuple[Clones, Floats, Floats]:
    """Fit every move at once. Returns the proposed clones, each move's sizes, and the parts that they are of.

    The parts are the proposed clones, the present ones and the background.
    """
    model, shares, proposed = state.model, moves.shares, len(moves.owner)
    own = moves.owner, np.arange(proposed)
    sizes = np.zeros((len(moves.removed), proposed + len(state.sizes)), np.float32)
    sizes[:, proposed:] = state.sizes
    sizes[:, proposed : proposed + state.count][moves.removed] = 0
    sizes[own] = shares.sum(axis=1) + 1e-3
    near = None
    for step in range(_PROPOSAL_STEPS):
        clones = model.best_clones(shares, moves.is_trunk, state.mixture.clones.roots[0], near)
        near = clones.roots
        chances = model.chances(clones.roots, moves.is_trunk, state.mixture)
        parts = np.vstack([chances.by_site, state.parts])
        sizes = model.fitted_sizes(sizes, parts, _SIZE_STEPS[len(model.assays) > 1])
        if step + 1 < _PROPOSAL_STEPS:
            shares = chances.unbiased
            shares *= model.readings.by_reading(sizes[own][:, None] * (model.weight / (sizes @ parts))[moves.owner])
    return clones, sizes, parts


def _after_best_moves(state: _State, moves: _Moves) -> Mixture | None:
    """Make the moves that still gain after the better ones, or return None if none does."""
    model = state.model
    proposed, tried, parts = _tried(state, moves)
    clones = Clones.join([proposed, state.mixture.clones])
    count, is_trunk = len(clones.roots), np.append(moves.is_trunk, np.arange(state.count) == 0)
    before = np.append(np.zeros(len(moves.owner), np.float32), state.sizes)
    members = np.hstack([moves.owner == np.arange(len(tried))[:, None], ~moves.removed])
    present = np.arange(count) >= len(moves.owner)

    parentage = clones.log_priors(is_trunk)

    def evidence(sizes: Floats, kept: Flags) -> Floats:
        return model.log_likelihood(sizes, parts) - parentage.costs(kept) - model.size_costs(sizes, is_trunk)

    sizes, kept = before, present
    best = start = evidence(before, present)
    gains = evidence(tried, members) - start
    for move in np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > _LEAST_GAIN)]:
        removed = present & ~members[move]
        then_kept = (kept | (members[move] & ~present)) & ~removed
        if (removed & ~kept).any() or then_kept.sum() > MAX_CLONES:
            continue
        then = np.maximum(sizes + tried[move] - before, sizes / 10)
        then[:count] *= then_kept
        if (reached := evidence(then, then_kept)) > best:
            best, sizes, kept = reached, then, then_kept
    if best == start:
        return None
    order = np.append(np.flatnonzero(kept & is_trunk), np.flatnonzero(kept & ~is_trunk & (sizes[:count] > _EMPTY)))
    return state.mixture._replace(clones=clones.take(order), sizes=np.append(sizes[order], sizes[count:]))

"""Finding the clones, by births, splits, merges and deaths. A move is made if it raises the mixture's evidence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vafscope.patient.background import SHOULDERS, STRAY
from vafscope.patient.likelihood import ROOTS
from vafscope.patient.mixture import Clones, Mixture, Model
from vafscope.support.arrays import Flags, Floats

MAX_CLONES = 60
_MAX_ROUNDS = 12
# Steps of expectation-maximisation: for the mixture after a round of moves, and for the clones that a move proposes.
_STEPS, _PROPOSAL_STEPS = 3, 3
# New clones start from this many mutations a round, taken from the share that the mixture explains worst.
_SEEDS, _WORST_SHARE = 12, 0.3
# A new clone is tried at these multiples of its first size.
_GROWTHS = np.array([1.0, 3.0, 8.0])
# A new clone must be this much likelier than not, in log odds, since many are tried. One is removed at even odds.
_MARGIN = 1.0
# A site's bias is much the same in every biopsy, and so parts a clone in two. Clones are kept as one unless, in some
# biopsy, they differ by this fraction and by this many times the sites' spread.
_LEAST_DIFFERENCE, _SITE_SPREADS = 0.04, 2.5


class _Move(NamedTuple):
    removed: tuple[int, ...]
    added: Clones
    added_sizes: Floats
    change: Floats  # in each mutation's summed chance
    inherited: Floats | None = None  # mutations that each part takes over
    forced: bool = False


class _State:
    """A mixture, and what every move needs to know of it."""

    def __init__(self, model: Model, mixture: Mixture) -> None:
        self.model, self.clones, self.sizes = model, mixture.clones, mixture.sizes
        self.count = len(self.clones.roots)
        chances = model.all_chances(self.clones)
        self.chances = model.readings.by_mutation(chances)
        self.total = self.chances @ self.sizes
        self.parts = self.chances[:, : self.count] * self.sizes[: self.count]
        self.shares = chances[:, : self.count] * self.sizes[: self.count]
        self.shares /= model.readings.by_reading(self.total)[:, None]

    def refined(self, shares: Floats, rest: Floats, group: int, trunk: list[int]) -> tuple[Clones, Floats, Floats]:
        """Fit groups of new clones, each beside its column of `rest`. Returns them, their sizes and their parts."""
        readings = self.model.readings
        for step in range(_PROPOSAL_STEPS):
            clones, sizes = self.model.best_clones(shares), shares.sum(axis=0)
            weighted = self.model.chances(clones.roots, np.array(trunk, int)) * sizes
            parts = readings.by_mutation(weighted)
            parts = parts[:, 0::2] + parts[:, 1::2] if group == 2 else parts
            if step + 1 < _PROPOSAL_STEPS:
                shares = weighted / readings.by_reading(rest + parts).repeat(group, axis=1)
        return clones, sizes, parts


def search(model: Model, mixture: Mixture) -> Mixture:
    own_roots = _own_roots(model)
    for turn in range(_MAX_ROUNDS):
        changed = False
        for growing in (True, False):
            for _ in range(_STEPS):
                mixture = model.step(mixture)
            state = _State(model, mixture)
            if growing:
                moves = [*_births(state, own_roots, turn), *_splits(state, own_roots)]
            else:
                moves = [*_merges(state), *_deaths(state)]
            moved = _after_best_moves(state, moves, _MARGIN if growing else 0)
            changed, mixture = changed or moved is not None, moved or mixture
        if not changed:
            break
    return model.step(mixture)


def _own_roots(model: Model) -> Floats:
    """Each reading's own estimate in each biopsy."""
    table = model.readings.log_likelihood
    moments = np.column_stack([ROOTS, np.ones(len(ROOTS))]).astype(np.float32)
    summed = np.array([np.exp(table[:, biopsy]) @ moments for biopsy in range(model.biopsies)])
    return np.asarray(summed[..., 0] / summed[..., 1].clip(min=1e-37)).T


def _alike(state: _State, roots: Floats, others: Floats) -> Flags:
    allowed = _LEAST_DIFFERENCE + _SITE_SPREADS * state.model.readings.noise.spread * np.maximum(roots, others) ** 2
    return np.asarray((np.abs(roots**2 - others**2) < allowed).all(axis=-1))


def _births(state: _State, own_roots: Floats, turn: int) -> Iterator[_Move]:
    model = state.model
    # A new clone's mutations pass for strays, or if it is low, for a tail.
    misfits = state.chances[:, state.count + STRAY] / state.total
    in_clones = state.parts.sum(axis=1) / state.total
    # Cubic ranks try the very worst, and still reach a large group that is only a little off.
    ranks = ((np.arange(_SEEDS) + turn * 0.382 % 1) / _SEEDS) ** 3 * _WORST_SHARE * model.mutations
    ranks = np.unique((ranks + np.arange(_SEEDS)).astype(int).clip(max=model.mutations - 1))
    worst = [np.argsort(-misfits, kind="stable")[ranks], np.argsort(in_clones, kind="stable")[ranks[1::2]]]
    seeds = model.readings.first[np.unique(np.concatenate(worst))]
    chosen = np.zeros((len(own_roots), len(seeds)))
    chosen[seeds, np.arange(len(seeds))] = 1
    weighted = model.chances(model.best_clones(chosen).roots) * max(model.mutations / 100, 2)
    shares = weighted / model.readings.by_reading(state.total[:, None] + model.readings.by_mutation(weighted))
    clones, sizes, parts = state.refined(shares, state.total[:, None], 1, [])
    held = ((1 / state.total) @ state.chances).clip(min=1)
    for index in range(len(seeds)):
        # The others give up what the new clone takes.
        taken = parts[:, index] / (state.total + parts[:, index])
        lost = (taken / state.total) @ state.chances / held * state.sizes
        lost[state.count + STRAY] = 0
        if not _alike(state, clones.roots[index], state.clones.roots).any():
            change = parts[:, index] - state.chances @ lost
            growth = _best_growth(state, change, sizes[index], lost)
            yield _Move((), clones.take([index]), growth * sizes[[index]], growth * change, -growth * lost)


def _best_growth(state: _State, change: Floats, size: float, lost: Floats) -> float:
    """A few steps leave a clone far too small where it overlaps another part, as it does inside a tail."""
    possible = _GROWTHS[(_GROWTHS == 1) | (_GROWTHS[:, None] * lost < state.sizes).all(axis=1)]
    gains = np.log1p((possible[:, None] * (change / state.total)).clip(min=-0.999)).sum(axis=1)
    return float(possible[np.argmax(gains - possible * (size - lost.sum()))])


def _splits(state: _State, own_roots: Floats) -> Iterator[_Move]:
    """Each clone is cut across the direction in which its mutations differ most."""
    halves = np.empty((len(own_roots), 2 * state.count))
    for clone, shares in enumerate(state.shares.T):
        present = state.clones.roots[clone] > 0
        residuals = own_roots - shares @ own_roots / (shares.sum() + 1e-9)
        residuals = residuals * present
        axis = np.linalg.eigh((residuals.T * shares) @ residuals)[1][:, -1]
        upper = residuals @ (axis * np.sign(axis.sum() + 1e-9)) > 0
        halves[:, 2 * clone], halves[:, 2 * clone + 1] = shares * upper, shares * ~upper
    rest = (state.total[:, None] - state.parts).clip(min=1e-12 * state.total[:, None])
    clones, sizes, parts = state.refined(halves, rest, 2, [0])
    for clone in range(state.count):
        pair = slice(2 * clone, 2 * clone + 2)
        if not _alike(state, *clones.roots[pair]):
            yield _Move((clone,), clones.take(pair), sizes[pair], parts[:, clone] - state.parts[:, clone])


def _merges(state: _State) -> Iterator[_Move]:
    """Of each clone with its nearest."""
    if state.count < 2:
        return
    distance = np.square(state.clones.roots[:, None] - state.clones.roots).sum(axis=2)
    np.fill_diagonal(distance, np.inf)
    first, second = np.unique(np.sort([np.arange(state.count), distance.argmin(axis=1)], axis=0), axis=1)
    replaced = state.parts[:, first] + state.parts[:, second]
    rest = (state.total[:, None] - replaced).clip(min=1e-12 * state.total[:, None])
    shares = state.shares[:, first] + state.shares[:, second]
    clones, sizes, parts = state.refined(shares, rest, 1, np.flatnonzero(first == 0).tolist())
    for index, pair in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        alike = bool(_alike(state, *state.clones.roots[list(pair)]))
        yield _Move(pair, clones.take([index]), sizes[[index]], parts[:, index] - replaced[:, index], forced=alike)


def _deaths(state: _State) -> Iterator[_Move]:
    """The other parts take over the mutations of a clone, each as far as it explains them."""
    rest = (state.total[:, None] - state.parts).clip(min=1e-12 * state.total[:, None])
    inherited = (state.parts / state.total[:, None] / rest).T @ state.chances * state.sizes
    inherited[np.arange(state.count), np.arange(state.count)] = 0
    # These two cannot grow freely.
    inherited[:, [state.count + STRAY, state.count + SHOULDERS]] = 0
    changes = state.chances @ inherited.T - state.parts
    for clone in range(1, state.count):
        yield _Move((clone,), state.clones.take([]), np.zeros(0), changes[:, clone], inherited[clone])


def _after_best_moves(state: _State, moves: list[_Move], margin: float) -> Mixture | None:
    """Make the moves that still gain after the better ones, or return None if none does."""
    total, sizes = state.total, state.sizes.copy()

    def gain(move: _Move) -> float:
        if move.forced:
            return np.inf
        removed = list(move.removed)
        inherited = 0 if move.inherited is None else move.inherited.sum()
        size_change = move.added_sizes.sum() + inherited - state.sizes[removed].sum()
        cost_change = move.added.costs.sum() - state.clones.costs[removed].sum()
        return float(np.log((1 + move.change / total).clip(min=1e-12)).sum() - size_change - cost_change)

    gains = np.array([gain(move) for move in moves])
    made: list[_Move] = []
    for move in (moves[index] for index in np.argsort(-gains, kind="stable") if gains[index] > margin):
        clashes = any(set(move.removed) & set(other.removed) for other in made)
        full = margin and state.count + len(made) >= MAX_CLONES
        if not clashes and not full and gain(move) > margin:
            made.append(move)
            total = np.maximum(total + move.change, 1e-12 * total)
            sizes += 0 if move.inherited is None else move.inherited
    if not made:
        return None
    kept = [clone for clone in range(state.count) if not any(clone in move.removed for move in made)]
    of_trunk = [move for move in made if 0 in move.removed]
    others = [move for move in made if 0 not in move.removed]
    clones = [*(move.added for move in of_trunk), state.clones.take(kept), *(move.added for move in others)]
    clone_sizes = [*(move.added_sizes for move in of_trunk), sizes[kept], *(move.added_sizes for move in others)]
    return Mixture(Clones.join(clones), np.concatenate([*clone_sizes, sizes[state.count :]]).clip(min=0.01))

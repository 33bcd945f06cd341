"""Where clones lie, given the log likelihood of their mutations at each fraction, and how likely such places are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vafscope.assay.model import normal_share_below
from vafscope.clones.table import ROOT_STEP, ROOTS, parabola_weights
from vafscope.support.arrays import Flags, Floats

# Before the data, a clone is local or widespread, and then absent from a biopsy with one of these chances.
_ABSENT = np.array([0.8, 0.15])[:, None, None, None]
# Where it is present, it fills its parent with this chance, and is otherwise in any part of its parent's cells.
_FILLS = 0.3
# With this chance it is anywhere, as a wrong copy number can make it seem.
_ANYWHERE = 0.01
# No model of the sites' bias is exact, so two clones that differ by less than this fraction and this share of their own
# in every biopsy are far likelier to be one: by these log odds.
_ALIKE, _ALIKE_SHARE, _CROWDING = 0.015, 0.11, 40.0
# The standard deviation of a fraction's root before any data.
_WIDEST = 0.3
# In one search the trunk can move among these roots, and the purity with it. They are finer than a stated purity is.
_TRUNK_STEP = 0.002
TRUNK_ROOTS = 1 + _TRUNK_STEP * np.arange(-100, 101)
_AT_TRUNK_ROOTS = parabola_weights(TRUNK_ROOTS).T.astype(float)


class Clones(NamedTuple):
    """A row per clone, and a column per biopsy."""

    roots: Floats  # of the cell fractions; exactly 0 where the clone is absent
    spreads: Floats  # the standard errors of those
    if_absent: Floats  # the likelihood of no cells, over that of the root
    # The likelihood's integral over all roots, on the same scale. A trunk's is weighted by the purity's prior.
    if_present: Floats

    @classmethod
    def at(cls, roots: Floats) -> "Clones":
        return cls(roots, *np.full((3, *roots.shape), _WIDEST))

    @classmethod
    def join(cls, parts: "Sequence[Clones]") -> "Clones":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: np.ndarray | list[int] | slice) -> "Clones":
        return Clones(*(part[rows] for part in self))

    def log_priors(self, is_trunk: Flags) -> "Parentage":
        """A clone is like its parent in most biopsies, so one that fits under another costs little."""
        child, parent = self.roots[:, None], self.roots
        spread, width, if_absent = (part[:, None] for part in (self.spreads, self.if_present, self.if_absent))
        distance = ((parent - child) / np.hypot(spread, self.spreads * (parent > 0))).clip(-9, 9)
        inside = normal_share_below(distance) * width / np.maximum(parent, width)
        present = _FILLS * np.exp(-(distance**2) / 2) + (1 - _FILLS) * inside
        under = _ABSENT * if_absent + (1 - _ABSENT) * present
        by_spread = np.log(np.where(parent > 0, under, if_absent) + _ANYWHERE * width).sum(axis=-1)
        by_parent = np.logaddexp(*by_spread) - np.log(len(_ABSENT))
        height = np.where(is_trunk, np.inf, self.roots.sum(axis=1) + 1e-9 * np.arange(len(parent)))
        alone = np.where(is_trunk, np.log(self.if_present).sum(axis=1), by_parent.max(axis=1))
        above = height > height[:, None]
        apart = np.abs(child**2 - parent**2) / (_ALIKE + _ALIKE_SHARE * np.maximum(child, parent) ** 2)
        crowding = _CROWDING * np.exp(-(apart.max(axis=2).clip(max=3) ** 4)) * above
        by_parent = np.exp(by_parent - by_parent.max(axis=1, keepdims=True)) * above
        return Parentage(alone, by_parent, above, crowding, is_trunk)


class Parentage(NamedTuple):
    """The log probability of each clone's place is `log_scale` and the log of its mean over the possible parents."""

    log_scale: Floats
    by_parent: Floats
    above: Flags
    crowding: Floats  # the cost of each pair
    is_trunk: Flags

    def costs(self, kept: Flags) -> Floats:
        """The summed Occam factors of the clones that each row keeps, as negated logarithms."""
        mean = (kept @ self.by_parent.T + 1e-100) / (kept @ self.above.T.astype(float)).clip(min=1)
        return ((kept @ self.crowding - self.log_scale - np.log(mean) * ~self.is_trunk) * kept).sum(axis=-1)


def best_subclones(curves: Floats, ceiling: Floats) -> Clones:
    """From log likelihoods by clone, biopsy and point of `ROOTS`. None lies above the `ceiling`."""
    allowed = ceiling[:, None] + ROOT_STEP / 2 >= ROOTS
    middle = np.where(allowed, curves, -np.inf).argmax(axis=2).clip(1, len(ROOTS) - 2)
    points = np.arange(middle.size).reshape(middle.shape) * len(ROOTS) + middle
    left, top, right = (curves.take(points + side) for side in (-1, 0, 1))
    curvature = np.maximum(2 * top - left - right, (ROOT_STEP / _WIDEST) ** 2)
    roots = np.minimum((middle + ((right - left) / (2 * curvature)).clip(-1, 1)) * ROOT_STEP, ceiling)
    offset = roots / ROOT_STEP - middle
    best = np.maximum(top + offset * (right - left) / 2 - offset**2 * curvature / 2, curves[..., 0])

    # Near 0 the parabola is flat, so there the likelihood's width is measured on the grid.
    on_grid = (allowed * np.exp((curves - best[..., None]).clip(-40, 0))).sum(axis=2) * ROOT_STEP
    sharp = (middle > 1) & (curvature > 1)
    width = np.where(sharp, np.sqrt(2 * np.pi / curvature) * ROOT_STEP, on_grid).clip(1e-6, 1)
    if_absent = np.exp((curves[..., 0] - best).clip(min=-100))
    absent = if_absent > width
    # An absent clone is fitted at 0, so its likelihoods are taken from there.
    scale = np.where(absent, if_absent, 1)
    return Clones(np.where(absent, 0, roots), width / np.sqrt(2 * np.pi), if_absent / scale, width / scale)


def best_trunks(curves: Floats, log_prior: Floats) -> Clones:
    """`log_prior` holds that of each of `TRUNK_ROOTS` (columns) in each biopsy."""
    fine = curves @ _AT_TRUNK_ROOTS
    log_posterior = fine + log_prior
    best = log_posterior.argmax(axis=2)[..., None]
    weights = np.exp(log_posterior - np.take_along_axis(fine, best, axis=2))
    integral = weights.sum(axis=2)
    variance = (weights * (TRUNK_ROOTS - TRUNK_ROOTS[best]) ** 2).sum(axis=2) / integral
    return Clones(TRUNK_ROOTS[best[..., 0]], np.sqrt(variance + _TRUNK_STEP**2 / 12), 0 * integral, integral)

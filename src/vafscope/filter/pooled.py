"""The default filter: gradient-boosted trees on all sources pooled, with calibrated probabilities."""

import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vafscope.support.arrays import Flags, Floats, Integers
from vafscope.support.jit import compiled

_CALIBRATION_FOLDS = 3
_BLOCK = 20_000
_ROWS_TOGETHER = 32


class Trees(NamedTuple):
    """Nodes of all trees in one list. A leaf has no children, and log odds are the sum of one leaf per tree."""

    roots: Integers
    feature: Integers
    threshold: Floats
    missing_left: Flags
    left: Integers
    right: Integers
    value: Floats

    def probability(self, features: Floats) -> Floats:
        return 1 / (1 + np.exp(-_log_odds(np.ascontiguousarray(features, np.float32), self).clip(-30, 30)))

    def is_sound(self, features: int) -> bool:
        """Whether every walk from a root ends at a leaf."""
        nodes, inner = len(self.left), self.left > 0
        children = np.array([self.left, self.right])[:, inner]
        return bool(
            all(array.shape == (nodes,) for array in self[1:])
            and all(array.dtype.kind == kind and array.ndim == 1 for array, kind in zip(self, "iifbiif", strict=True))
            and np.isfinite(self.value).all()
            and ((self.roots >= 0) & (self.roots < nodes)).all()
            and ((children > np.flatnonzero(inner)) & (children < nodes)).all()
            and ((self.feature >= 0) & (self.feature < features)).all()
        )


@compiled
def _log_odds(features: Floats, trees: Trees) -> Floats:
    """Many rows take each step together and without branching, which is several times quicker than row by row."""
    roots, feature, threshold, missing_left, left, right, leaf_value = trees
    nodes = np.arange(len(left))
    steps = np.column_stack((np.where(left > 0, left, nodes), np.where(left > 0, right, nodes))).astype(np.uint32)
    feature, totals = feature.astype(np.uint32), np.zeros(len(features))
    at = np.zeros(_ROWS_TOGETHER, np.uint32)
    for start in range(0, len(features), _ROWS_TOGETHER):
        rows = features[start : start + _ROWS_TOGETHER]
        for root in roots:
            at[:], unfinished = root, 1
            while unfinished:
                unfinished = 0
                for row in range(len(rows)):
                    node = at[row]
                    value = rows[row, feature[node]]
                    goes_right = (value > threshold[node]) | ((value != value) & ~missing_left[node])
                    at[row] = steps[node, np.uint32(goes_right)]
                    unfinished |= left[at[row]]
            for row in range(len(rows)):
                totals[start + row] += leaf_value[at[row]]
    return totals


def locus_folds(chrom: Sequence[str], pos: Integers, folds: int, seed: int) -> Integers:
    """Whole chromosomes where there are many, and otherwise blocks, so that no locus is on both sides of a split."""
    blocks = np.zeros(len(pos), int) if len(set(chrom)) >= 5 * folds else pos // _BLOCK
    keys = np.array([zlib.crc32(f"{name}:{block}".encode()) for name, block in zip(chrom, blocks, strict=True)])
    distinct, index = np.unique(keys, return_inverse=True)
    return np.random.default_rng(seed).permutation(len(distinct))[index] % folds


def fit_pooled(
    names: list[str], features: Floats, true: Flags, chrom: Sequence[str], pos: Integers, seed: int
) -> Trees:
    """The log odds are rescaled to fit predictions on loci that the trees had not seen (Platt 1999)."""
    from sklearn.linear_model import LogisticRegression

    fold, unseen = locus_folds(chrom, pos, _CALIBRATION_FOLDS, seed), np.full(len(true), np.nan)
    for held_out in (fold == index for index in range(_CALIBRATION_FOLDS)):
        if held_out.any() and len(set(true[~held_out])) == 2:
            unseen[held_out] = _log_odds(features[held_out], _boost(names, features[~held_out], true[~held_out], seed))
    trees, known = _boost(names, features, true, seed), ~np.isnan(unseen)
    if len(set(true[known])) < 2:
        return trees
    platt = LogisticRegression().fit(unseen[known, None], true[known])
    value = trees.value * max(platt.coef_[0, 0], 0)
    value[0] += platt.intercept_[0]
    return trees._replace(value=value)


def _boost(names: list[str], features: Floats, true: Flags, seed: int) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier

    rng = np.random.default_rng(seed)
    extra = np.flatnonzero(rng.random(len(true)) < 0.25)
    features, true = np.vstack([features, _with_gaps(names, features[extra], rng)]), np.append(true, true[extra])
    features[:, np.isnan(features).all(axis=0)] = 0
    booster = HistGradientBoostingClassifier(
        max_iter=200,
        learning_rate=0.06,
        max_leaf_nodes=12,
        min_samples_leaf=min(10, len(true) // 10 + 1),
        max_features=0.18,
        max_bins=64,
        l2_regularization=1,
        early_stopping=False,
        random_state=seed,
    ).fit(features, true)
    trees = _flattened(booster)
    # scikit-learn has no public view of these trees. pyproject.toml admits only the versions that were tested, and this
    # checks that they were read rightly.
    if not np.allclose(_log_odds(features[:200], trees), booster.decision_function(features[:200]), atol=1e-6):
        raise RuntimeError("This version of scikit-learn stores its trees in a way that vafscope does not know")
    return trees


def _with_gaps(names: list[str], features: Floats, rng: np.random.Generator) -> Floats:
    """Other versions of a caller lack some fields, and raw calls lack all of its filters. Teach the trees both."""
    fields = ["F" if name.startswith("F/") else re.sub(r"[\[?|:~-].*", "", name) for name in names]
    distinct, index = np.unique(fields, return_inverse=True)
    chance = np.array([0.5 if field == "F" else 0.15 * ("/" in field or "normal" in field) for field in distinct])
    return np.where((rng.random((len(features), len(distinct))) < chance)[:, index], np.float32("nan"), features)


def _flattened(booster: Any) -> Trees:
    """The first tree is a single leaf, which holds the baseline."""
    parts = [predictor.nodes for (predictor,) in booster._predictors]
    baseline = np.zeros(1, parts[0].dtype)
    baseline["is_leaf"], baseline["value"] = 1, booster._baseline_prediction.item()
    sizes = [1, *map(len, parts)]
    nodes, roots = np.concatenate([baseline, *parts]), np.cumsum([0, *sizes[:-1]])
    left, right = (np.where(nodes["is_leaf"], 0, nodes[side] + roots.repeat(sizes)) for side in ("left", "right"))
    splits = (nodes["feature_idx"].astype(int), nodes["num_threshold"].copy(), nodes["missing_go_to_left"] > 0)
    return Trees(roots, *splits, left, right, nodes["value"].copy())

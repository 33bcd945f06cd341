"""The featurize stage: from a sample's mutations to what a model sees."""

import numpy as np

from vafscope import features, tume_features
from vafscope.adjust.purity import peak_purity
from vafscope.adjust.stage import Adjusted
from vafscope.adjust.usable import Use
from vafscope.arrays import Floats
from vafscope.copy_number import scale_ratio, vaf_scale
from vafscope.neutrality import summary_statistics
from vafscope.read_groups import ReadGroups
from vafscope.result import Evidence, Result

_PURITY_SHIFTS = (-0.2, -0.1, 0.1, 0.2)


def featurize(adjusted: Adjusted) -> Result:
    result = adjusted.result.model_copy(update={"stage": "featurize"})
    if result.call == "failed" or result.purity is None:
        return result
    groups, purity = adjusted.groups, result.purity.used
    result.evidence = evidence = Evidence(
        n_mutations=int(groups.size.sum()), n_diploid=int(groups.size @ groups.diploid)
    )
    if evidence.n_mutations:
        used = adjusted.use == Use.USED
        depth, copies = adjusted.mutations.depth[used], adjusted.mutations.total_cn[used]
        evidence.mean_depth, evidence.mean_copies = float(depth.mean()), float(copies.mean())
        if purity is not None:
            reads = np.bincount(copies, depth)[1:]
            evidence.effective_depth = float(reads @ vaf_scale(purity, np.arange(len(reads)) + 1)) / len(depth)
            _add_features(result, groups, purity, result.purity.given)
    return result


def _add_features(result: Result, groups: ReadGroups, purity: float, given: float | None) -> None:
    result.statistics = {name: round(value, 5) for name, value in summary_statistics(groups, purity).items()}
    result.features = {recipe: model_features(recipe, groups, purity, given).tolist() for recipe in ("lineage", "tume")}
    stated = given or purity
    shifted = {round(min(stated * (1 + shift), 1.0), 2) for shift in _PURITY_SHIFTS} - {round(stated, 2), 0}
    result.shifted_features = {
        other: lineage_features(groups, peak_purity(groups, other), other).tolist() for other in sorted(shifted)
    }


def model_features(recipe: str, groups: ReadGroups, purity: float, given: float | None) -> Floats:
    if recipe == "lineage":
        return lineage_features(groups, purity, given)
    counts = groups[groups.diploid].histogram(purity, tume_features.EDGES)
    return tume_features.feature_rows(counts[None], groups.mean(groups.effective_depth(purity)))[0]


def lineage_features(groups: ReadGroups, purity: float, given: float | None) -> Floats:
    counts = _above_common_floor(groups, purity).histogram(purity, features.EDGES)
    # Calls near the floor are made mostly where the depth is high, so they would overstate it.
    well_seen = groups.alt_reads >= 0.25 * groups.effective_depth(purity)
    typical = groups[well_seen] if well_seen.any() else groups
    depths = typical.effective_depth(purity)
    depth, copies = typical.mean(depths), groups.mean(groups.total_cn)
    correction = np.nan if given is None else scale_ratio(purity, given, copies)
    return features.feature_rows(
        counts[None] * min(1.0, features.MAX_MUTATIONS / max(counts.sum(), 1)),
        effective_depth=min(depth, features.MAX_EFFECTIVE_DEPTH),
        depth_spread=min(typical.mean((depths / depth - 1) ** 2) ** 0.5, 0.85),
        vaf_scale=float(vaf_scale(purity, copies)),
        doubled_share=groups.mean(groups.doubled),
        # A purity that is further off than any in training tells nothing.
        purity_correction=correction if 0.36 < correction < 2.2 else np.nan,
    )[0]


def _above_common_floor(groups: ReadGroups, purity: float) -> ReadGroups:
    """A caller's VAF floor cuts each copy number at another cell fraction, and the steps would look like peaks."""
    vaf, scale = groups.alt_reads / groups.depth, vaf_scale(purity, groups.total_cn)
    floor = np.quantile(vaf, 0.002, weights=groups.size, method="inverted_cdf")
    lowest_scale = np.quantile(scale, 0.02, weights=groups.size, method="inverted_cdf")
    return groups[(scale <= lowest_scale) | (vaf / scale >= min(floor / lowest_scale, 0.2))]

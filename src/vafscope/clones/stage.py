"""The cluster stage: one biopsy's purity and clones, each mutation's place in them, and the verdict."""

from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module

import numpy as np

from vafscope.adjust.stage import Adjusted
from vafscope.assay.counts import Counts
from vafscope.clones.assignment import Assignment
from vafscope.clones.biopsy import BiopsyFit, Expected, fit_biopsy
from vafscope.clones.described import Described
from vafscope.clones.junctions import placed_calls
from vafscope.clones.posteriors import Posteriors, site_posteriors
from vafscope.clones.priors import Stated
from vafscope.clones.sites import has_a_fraction, is_somatic, site_counts
from vafscope.clones.tume import binomial_bands, gaussian_mixture
from vafscope.core.clones import CLONAL, CLONES, TAIL
from vafscope.core.options import ClusteringMethod
from vafscope.core.result import Purity, Result
from vafscope.core.verdict import decide, probability_text
from vafscope.predict.recipes import RECIPES
from vafscope.support.arrays import Integers, summed

_DOUBLED_NOTE = (
    "The genome is probably doubled (probability {}), so its copy numbers are shown as 2+2. Segments would settle it."
)
# Cell fractions always allow for a doubling. The tables show its copy numbers only from this probability.
_SURELY_DOUBLED = 0.95


@dataclass(frozen=True)
class Clustered:
    """A finished sample. `group` gives each mutation's row in `assignment`."""

    result: Result
    adjusted: Adjusted
    assignment: Assignment
    group: Integers

    @classmethod
    def unassigned(cls, result: Result, adjusted: Adjusted) -> "Clustered":
        return cls(result, adjusted, Assignment.blank(), np.zeros(len(adjusted.use), np.int8))

    @classmethod
    def failed(cls, record: Result, reason: str) -> "Clustered":
        result = record.failed("cluster", reason)
        return cls.unassigned(result, Adjusted.empty(result))

    @cached_property
    def clone(self) -> Integers:
        """Each mutation's most probable clone, as an index into `CLONE_NAMES`, or `UNKNOWN`."""
        return self.assignment.clone.astype(np.int8)[self.group]


def cluster(adjusted: Adjusted, predicted: Result, method: ClusteringMethod | None = None) -> Clustered:
    """Without a `method`, that of the model's recipe is used."""
    result = predicted.model_copy(update={"stage": "cluster", "format_version": 2})
    method = method or (RECIPES[result.prediction.recipe].clustering if result.prediction else "mixture")
    result.provenance = result.provenance.adding(clustering=method)
    clustered = _reconstructed(result, adjusted, method)
    result.call, result.reason = decide(result)
    if result.call == "not_assessable" and result.prediction:
        # Estimates that carry no verdict must not shape the clones either.
        result = predicted.model_copy(update=result.model_dump(include={"format_version", "stage", "call", "reason"}))
        result.prediction, result.provenance = None, clustered.result.provenance
        clustered = _reconstructed(result, adjusted, method)
    for clone in result.clones:
        if result.call == "selection" and clone.name.startswith("subclone") and clone.origin != "artefact":
            clone.origin, clone.only_possible = "selection", False
    return clustered


def _reconstructed(result: Result, adjusted: Adjusted, method: ClusteringMethod) -> Clustered:
    """Also adds the purity, the clones, the fit and the junctions' places to `result`."""
    assert result.purity
    mutations, use = adjusted.mutations, adjusted.use
    placed = has_a_fraction(mutations)
    somatic = is_somatic(use)[placed]
    if not somatic.any():
        result.purity = Purity.of(result.purity.given, result.purity.given, result.purity.fixed)
        result.structural = placed_calls(result, None)
        return Clustered.unassigned(result, adjusted)

    sites, use = mutations if placed.all() else mutations[placed], use[placed]
    counts = site_counts(sites, use, result.karyotype.copy_number_given)
    fit = fit_biopsy(counts[somatic], Stated.of(result), _expected(result))
    purity, lo, hi = (float(f"{each:.4g}") for each in fit.purity)
    result.purity = Purity.of(result.purity.given, purity, result.purity.fixed, lo, hi)
    names = _named_peaks(result, fit)
    if not result.karyotype.copy_number_given and fit.chance_doubled > _SURELY_DOUBLED:
        adjusted = _as_doubled(result, adjusted, fit.chance_doubled)

    groups, group = counts.pooled(exactly=True)
    groups = replace(groups, weight=summed(group, somatic))
    posteriors = site_posteriors(fit.weighed, groups)
    assignment = _assignment(result, groups, posteriors, names, method)
    rows = np.zeros(len(mutations), np.int32)
    rows[placed] = group + 1

    group = group[somatic]
    described = Described(fit, names, counts[somatic], posteriors.clone[group], assignment.clone[group + 1])
    result.clones = described.clones(sites if somatic.all() else sites[somatic], use[somatic])
    result.subclonal_share = round(1 - float(described.sizes[0]) / len(group), 4)
    result.fit = described.histogram(groups, method, result.thresholds)
    result.structural = placed_calls(result, fit.fitted.model.assays[0])
    return Clustered(result, adjusted, assignment, rows)


def _assignment(
    result: Result, groups: Counts, posteriors: Posteriors, names: Integers, method: ClusteringMethod
) -> Assignment:
    """With a method of the paper, multiplicities and cell fractions stay those of the fit."""
    assert result.purity and result.purity.used
    if result.karyotype.taken_as_doubled:
        groups = replace(groups, total_cn=2 * groups.total_cn)
    on_one_copy = groups.observed_fractions(np.array([result.purity.used]))[:, 0]
    vaf = on_one_copy / (posteriors.multiplicity.argmax(axis=1) + 1) / 2
    subclones = [subclone.vaf.value for subclone in result.prediction.subclones] if result.prediction else []
    if method == "binomial":
        depth = float(np.average(groups.depth[:, 0], weights=groups.weight))
        by_name = binomial_bands(vaf, subclones, depth * result.purity.used)
    elif method == "gaussian":
        result.provenance = result.provenance.adding(import_module("sklearn"))
        by_name = gaussian_mixture(vaf, subclones, groups.weight)
    else:
        by_name = np.zeros((len(groups), names.max() + 1))
        by_name[:, names] = posteriors.clone
    return Assignment.of(posteriors, by_name, on_one_copy)


def _expected(result: Result) -> Expected:
    if not result.prediction or not result.purity or not result.purity.used:
        return Expected()
    vafs = [(each.vaf.value, each.vaf.lo, each.vaf.hi) for each in result.prediction.subclones]
    return Expected(result.purity.used, 2 * np.reshape(vafs, (-1, 3)))


def _named_peaks(result: Result, fit: BiopsyFit) -> Integers:
    """The index into `CLONE_NAMES` of the trunk, each peak and the tail.

    The network's subclones in `result` are put on the scale of the fitted purity.
    """
    stated_at = fit.expected_at[fit.expected_at >= 0]
    if result.prediction:
        subclones = [
            subclone.model_copy(update={"vaf": subclone.vaf.scaled(fit.rescaling, 0.5)})
            for subclone, peak in zip(result.prediction.subclones, fit.expected_at, strict=True)
            if peak >= 0
        ]
        result.prediction = result.prediction.model_copy(update={"subclones": subclones})
    names = np.zeros(len(fit.peaks), int)
    names[stated_at] = np.arange(len(stated_at)) + 1
    names[names == 0] = np.arange(len(names) - len(stated_at)) + len(CLONES)
    return np.concatenate([[CLONAL], names, [TAIL]])


def _as_doubled(result: Result, adjusted: Adjusted, chance: float) -> Adjusted:
    """Also records that in `result`."""
    result.karyotype = result.karyotype.model_copy(update={"taken_as_doubled": True})
    result.notes = [*result.notes, _DOUBLED_NOTE.format(probability_text(chance))]
    mutations = adjusted.mutations
    total, minor = (np.where(copies > 0, 2 * copies, copies) for copies in (mutations.total_cn, mutations.minor_cn))
    return replace(adjusted, mutations=replace(mutations, total_cn=total, minor_cn=minor))

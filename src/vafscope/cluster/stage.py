"""The cluster stage."""

from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module

import numpy as np

from vafscope.adjust.stage import Adjusted
from vafscope.adjust.usable import Use
from vafscope.cluster.assign import Assignment, assign
from vafscope.cluster.checks import dispersions_for, measured_fit
from vafscope.cluster.mixture import Mixture, fit_mixture
from vafscope.cluster.structural import placed_calls
from vafscope.cluster.tume import binomial_bands, gaussian_mixture
from vafscope.core.clones import CLONES
from vafscope.core.count_groups import CountGroups
from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.core.options import ClusteringMethod
from vafscope.core.result import Result
from vafscope.core.verdict import decide, probability_text
from vafscope.predict.recipes import RECIPES
from vafscope.support.arrays import Floats, Integers

_DOUBLED_NOTE = (
    "The genome is probably doubled (probability {}), so mutations were assigned as if the autosomes had 2+2 copies. "
    "Segments would settle it."
)


@dataclass(frozen=True)
class Clustered:
    """A finished sample. `group` gives each mutation's row in `assignment`."""

    result: Result
    adjusted: Adjusted
    assignment: Assignment
    group: Integers

    @classmethod
    def unassigned(cls, result: Result, adjusted: Adjusted) -> "Clustered":
        return cls(result, adjusted, Assignment.blank(1), np.zeros(len(adjusted.use), np.int8))

    @classmethod
    def failed(cls, record: Result, reason: str) -> "Clustered":
        result = record.failed("cluster", reason)
        return cls.unassigned(result, Adjusted.empty(result))

    @cached_property
    def clone(self) -> Integers:
        """Each mutation's most probable clone, as an index into `CLONES`, or `UNKNOWN`."""
        chances = self.assignment.probabilities
        return np.where(np.isnan(chances[:, 0]), UNKNOWN, chances.argmax(axis=1)).astype(np.int8)[self.group]

    @property
    def observed_fraction(self) -> Floats:
        return self.assignment.observed_fraction[self.group]


def cluster(adjusted: Adjusted, predicted: Result, method: ClusteringMethod | None = None) -> Clustered:
    """Fit the mixture, assign every mutation that can be, and give the sample its verdict.

    Without a `method`, that of the model's recipe is used.
    """
    result = predicted.model_copy(update={"stage": "cluster"})
    method = method or (RECIPES[result.prediction.recipe].clustering if result.prediction else "mixture")
    result.provenance = result.provenance.adding(clustering=method)
    purity = result.purity.used if result.purity else None
    if purity is None or not adjusted.groups.size.sum():
        clustered = Clustered.unassigned(result, adjusted)
    else:
        clustered = _fit_held_subclones(result, _with_likeliest_copies(result, adjusted), purity, method)
    result.call, result.reason = decide(result)
    if result.call == "not_assessable" and result.prediction:
        # Estimates that carry no verdict must not shape the mutations' clones either.
        result.prediction = None
        clustered = _fit_and_assign(result, clustered.adjusted, purity, method) if purity else clustered
    result.structural = placed_calls(result)
    return clustered


def _with_likeliest_copies(result: Result, adjusted: Adjusted) -> Adjusted:
    """Where the model finds a doubling that no segments show. Also records that in `result`."""
    chance = result.prediction.states.get("doubled", 0) if result.prediction else 0
    if result.karyotype.copy_number_given or chance <= 0.5:
        return adjusted
    result.karyotype = result.karyotype.model_copy(update={"taken_as_doubled": True})
    result.notes = [*result.notes, _DOUBLED_NOTE.format(probability_text(chance))]
    mutations = adjusted.mutations
    total, minor = (np.where(copies > 0, 2 * copies, copies) for copies in (mutations.total_cn, mutations.minor_cn))
    return replace(adjusted, mutations=replace(mutations, total_cn=total, minor_cn=minor))


def _fit_held_subclones(result: Result, adjusted: Adjusted, purity: float, method: ClusteringMethod) -> Clustered:
    """Takes from `result` the subclones in which even a plain mixture places no mutation."""
    for plain in (False, True):
        clustered = _fit_and_assign(result, adjusted, purity, method, plain)
        if not result.prediction or not result.thresholds or result.thresholds.rule != "states":
            return clustered
        assert result.fit
        subclones = result.prediction.subclones
        held = [subclone for rank, subclone in enumerate(subclones, 1) if result.fit.mutations.get(CLONES[rank])]
        if held == subclones:
            return clustered
    assert result.prediction
    result.prediction = result.prediction.model_copy(update={"subclones": held})
    return _fit_held_subclones(result, adjusted, purity, method)


def _fit_and_assign(
    result: Result, adjusted: Adjusted, purity: float, method: ClusteringMethod, plain: bool = False
) -> Clustered:
    """Also adds the fit to `result`."""
    subclone_vafs = [subclone.vaf.value for subclone in result.prediction.subclones] if result.prediction else []
    mixture = fit_mixture(adjusted.groups, purity, [2 * vaf for vaf in subclone_vafs], dispersions_for(result), plain)
    assignment, group = _assign_all(adjusted.mutations, purity, mixture)
    if method != "mixture":
        _use_paper_method(assignment, method, adjusted.groups, purity, subclone_vafs)
    if method == "gaussian":
        result.provenance = result.provenance.adding(import_module("sklearn"))
    # Rounded as in the stored table, so that reports made from either are equal.
    rounded = Assignment(*(column.round(4) for column in assignment))
    clustered = Clustered(result, adjusted, rounded, group)
    result.fit = measured_fit(result, adjusted, mixture, clustered.clone[adjusted.use == Use.USED], method)
    return clustered


def _assign_all(mutations: Mutations, purity: float, mixture: Mixture) -> tuple[Assignment, Integers]:
    """The assignment, and each mutation's row in it. Row 0 is blank, for an unknown copy number in normal cells."""
    parts = [Assignment.blank(1)]
    group = np.zeros(len(mutations), np.int32)
    for normal_copies in np.unique(mutations.normal_cn[mutations.normal_cn != UNKNOWN]).tolist():
        chosen = mutations.normal_cn == normal_copies
        groups, index = CountGroups.of(mutations, chosen)
        group[chosen] = index + sum(len(part.multiplicity) for part in parts)
        parts.append(assign(groups, purity, mixture, normal_copies))
    return Assignment(*map(np.concatenate, zip(*parts, strict=True))), group


def _use_paper_method(
    assignment: Assignment, method: str, used: CountGroups, purity: float, subclones: list[float]
) -> None:
    """Replace the clone probabilities. Multiplicities and cell fractions stay those of the mixture."""
    rows = ~np.isnan(assignment.multiplicity)
    vaf = (assignment.observed_fraction * assignment.multiplicity / 2)[rows]
    depth = used.effective_depth(purity)
    if method == "binomial":
        assignment.probabilities[rows] = binomial_bands(vaf, subclones, used.mean(depth))
    else:
        assignment.probabilities[rows] = gaussian_mixture(vaf, subclones, used.alt_reads / depth, used.size)

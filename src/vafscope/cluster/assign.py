"""Each mutation's clone, multiplicity and cell fraction, given the fitted mixture."""

from typing import NamedTuple

import numpy as np

from vafscope.cluster.mixture import Mixture
from vafscope.core.clones import CLONAL, CLONES
from vafscope.core.count_groups import CountGroups
from vafscope.core.mutations import UNKNOWN
from vafscope.core.read_model import ReadModel
from vafscope.core.vaf_scale import one_copy_vaf
from vafscope.support.arrays import Floats, Integers

_ROWS_AT_ONCE = 20_000
# Higher multiplicities differ by less than read noise, and each one costs time.
_MAX_MULTIPLICITY = 60
# An apparent cell fraction above this is nearer to two copies than to one.
_TWO_COPY_FRACTION = 1.5
# Keeps the scale finite where nearly all mutations are on two copies.
_MIN_ONE_COPY_SHARE = 0.01
# Steps of expectation-maximisation for the shares of the multiplicities, whose peaks lie well apart.
_SHARE_STEPS = 15


class Assignment(NamedTuple):
    """One row per group of mutations. Rows that could not be assigned hold NaN."""

    probabilities: Floats  # a column per clone
    multiplicity: Floats
    cell_fraction: Floats
    observed_fraction: Floats  # from the mutation's own reads, not drawn towards its clone

    @classmethod
    def blank(cls, rows: int) -> "Assignment":
        return cls(np.full((rows, len(CLONES)), np.nan), *np.full((3, rows), np.nan))


class _Chances(NamedTuple):
    """The chance of each group's reads, up to a factor per group."""

    on_one_copy: Floats  # by clone, times the clone's share of the mutations
    on_more_copies: Floats  # by multiplicity, from 2
    times_fraction: Floats  # the sum of `on_one_copy`, with each cell fraction as a factor


def assign(groups: CountGroups, purity: float, mixture: Mixture, normal_copies: int) -> Assignment:
    """Assign the groups that have variant reads and a known copy number above 0."""
    assignment = Assignment.blank(len(groups.size))
    known = groups[(groups.total_cn > 0) & (groups.alt_reads > 0)]
    for total, minor in set(zip(known.total_cn.tolist(), known.minor_cn.tolist(), strict=True)):
        here = (groups.total_cn == total) & (groups.minor_cn == minor) & (groups.alt_reads > 0)
        major = total if minor == UNKNOWN else total - minor
        full_vaf = float(one_copy_vaf(purity, total, normal_copies))
        found = _assign_state(groups[here], full_vaf, min(major, _MAX_MULTIPLICITY), mixture)
        for column, values in zip(assignment, found, strict=True):
            column[here] = values
    return assignment


def _assign_state(groups: CountGroups, full_vaf: float, major: int, mixture: Mixture) -> Assignment:
    """For one copy-number state, in which one copy in every tumour cell gives `full_vaf`."""
    chances = _read_chances(groups, full_vaf, major, mixture)
    any_clone = chances.on_one_copy.sum(axis=1)
    by_multiplicity = np.column_stack([any_clone, chances.on_more_copies])
    joint = by_multiplicity * _multiplicity_shares(by_multiplicity, groups.size)
    posterior = joint / joint.sum(axis=1, keepdims=True)
    p_one_copy = posterior[:, 0]

    # Mutations on two or more copies predate the gain, so they are clonal.
    probabilities = chances.on_one_copy / any_clone[:, None] * p_one_copy[:, None]
    probabilities[:, CLONAL] += 1 - p_one_copy
    cell_fraction = chances.times_fraction / any_clone * p_one_copy + 1 - p_one_copy
    multiplicity = posterior.argmax(axis=1) + 1.0
    observed_fraction = groups.alt_reads / groups.depth / full_vaf / multiplicity
    return Assignment(probabilities.clip(0, 1), multiplicity, cell_fraction, observed_fraction)


def _read_chances(groups: CountGroups, full_vaf: float, major: int, mixture: Mixture) -> _Chances:
    prior = _one_copy_prior(mixture, major)
    prior_times_fraction = prior.sum(axis=0) * mixture.fractions.clip(max=1)
    multiplicities = np.arange(2.0, major + 1)
    vafs = np.concatenate([mixture.fractions, multiplicities]) * full_vaf
    reads = ReadModel(vafs, mixture.dispersion, int(groups.depth.max()))

    parts = []
    for start in range(0, len(groups.size), _ROWS_AT_ONCE):
        some = groups[start : start + _ROWS_AT_ONCE]
        log_chance = reads.log_probability(some.alt_reads, some.depth)
        # The clip keeps every chance above 0, so that even impossible reads get the nearest clone.
        chance = np.exp((log_chance - log_chance.max(axis=1, keepdims=True)).clip(min=-200))
        by_fraction, by_multiplicity = np.hsplit(chance, [len(mixture.fractions)])
        parts.append(_Chances(by_fraction @ prior.T, by_multiplicity, by_fraction @ prior_times_fraction))
    return _Chances(*map(np.concatenate, zip(*parts, strict=True)))


def _one_copy_prior(mixture: Mixture, major: int) -> Floats:
    """The share of the one-copy mutations in each clone (rows) at each cell fraction (columns)."""
    prior = mixture.mutations
    # Where an allele has several copies, those explain the high VAFs; elsewhere such VAFs are strays.
    if major > 1:
        prior = np.where(mixture.fractions < _TWO_COPY_FRACTION, prior, 0)
    prior = np.where(mixture.mutations > 0, prior + 1e-9, 0)
    one_copy_share = 1 - (mixture.mutations.sum() - prior.sum())
    return prior / max(one_copy_share, _MIN_ONE_COPY_SHARE)


def _multiplicity_shares(chances: Floats, sizes: Integers) -> Floats:
    """The share of this state's mutations at each multiplicity. Each starts with one mutation, so none is ruled out."""
    shares = np.full(chances.shape[1], 1 / chances.shape[1])
    if len(shares) == 1:
        return shares
    for _ in range(_SHARE_STEPS):
        mutations = shares * ((sizes / (chances @ shares)) @ chances) + 1
        shares = mutations / mutations.sum()
    return shares

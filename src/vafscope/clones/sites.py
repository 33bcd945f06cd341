"""A biopsy's mutations as the fit sees them."""

import numpy as np

from vafscope.adjust.usable import Use
from vafscope.assay.counts import Copies, Counts
from vafscope.core.mutations import UNKNOWN, Mutations
from vafscope.support.arrays import Flags, Integers

# The relative error of the expected VAF: where the copy number is changed, since it is rounded; where it is subclonal;
# and of an indel, whose reads align less well.
_CHANGED_DOUBT, _SUBCLONAL_DOUBT, _INDEL_DOUBT = 0.03, 0.1, 0.12
# An unknown copy number may not be a whole one.
_UNKNOWN_DOUBT = 0.2


def site_counts(mutations: Mutations, use: Integers, copy_number_given: Flags | bool) -> Counts:
    """With one column."""
    unsexed = (mutations.normal_cn < 1) & ~mutations.autosomal
    assumed = ~np.asarray(copy_number_given)
    unknown = np.where(assumed, use == Use.SUSPECTED_COPY_NUMBER_CHANGE, mutations.total_cn < 1)
    subclonal = use == Use.SUBCLONAL_COPY_NUMBER
    reasons = {Copies.UNSEXED: unsexed, Copies.UNKNOWN: unknown, Copies.ASSUMED: assumed, Copies.SUBCLONAL: subclonal}
    copies = np.select(list(reasons.values()), list(reasons), Copies.GIVEN)

    given = copies <= Copies.SUBCLONAL
    normal = np.where(mutations.normal_cn > 0, mutations.normal_cn, 2)
    total = np.where(given, mutations.total_cn, normal)
    minor = np.where(given, mutations.minor_cn, normal // 2)
    doubts = [_UNKNOWN_DOUBT, _INDEL_DOUBT, _SUBCLONAL_DOUBT, _CHANGED_DOUBT]
    doubt = np.select([unknown, ~mutations.is_snv, subclonal, total != normal], doubts, 0.0)
    columns: tuple[np.ndarray, ...] = (mutations.alt_reads, mutations.depth, total, minor, normal, copies, doubt)
    return Counts.of(*(column[:, None] for column in columns))


def has_a_fraction(mutations: Mutations) -> Flags:
    """Mitochondria and unplaced contigs have no copy number that reads could be weighed against."""
    placed = mutations.autosomal | mutations.on("X", "Y") | (mutations.total_cn != UNKNOWN)
    return placed & (mutations.alt_reads > 0)


def is_somatic(use: Integers) -> Flags:
    """Those that count once, and that the matched normal lacks."""
    return (use != Use.DUPLICATE) & (use != Use.PRESENT_IN_THE_NORMAL)

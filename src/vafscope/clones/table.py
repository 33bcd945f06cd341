"""Each site's likelihood on a grid of cell fractions, so that fitting clones is matrix products.

A site has several *readings*: one for each copy number and multiplicity, and for some, that it was lost with an allele.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from vafscope.assay.counts import Copies, Counts
from vafscope.assay.karyotypes import MAX_MULTIPLICITIES, SUBCLONAL_LOSSES, GenomeKind, Options, options
from vafscope.assay.model import Assay
from vafscope.core.vaf_scale import one_copy_vaf
from vafscope.support.arrays import Flags, Floats, Integers

# Even in the square root, on which a log likelihood is nearly a parabola. It passes 1, to leave room for a site's bias.
ROOT_STEP = 1 / 32
ROOTS = np.arange(49) * ROOT_STEP
FRACTIONS = ROOTS**2
WIDTHS = np.gradient(FRACTIONS)
FULL = round(1 / ROOT_STEP)  # the point of all cells
GRID = FRACTIONS.astype(np.float32)[:, None]
# Callers miss this share of even the clearest mutations.
_MISSED_ANYWAY = 0.02
# A lost allele held the mutation half of the time.
_LOST = 0.5
# The least relative error of the expected VAF where copy number differs between biopsies, since it is then often
# subclonal within them.
_DIFFERING_COPIES = 0.15
# This many sites stand for a biopsy's depths.
_TYPICAL_SITES = 12
# Copy numbers that share their multiplicities' shares: by the major copies up to this, and by the minor ones.
_MOST_MAJOR, _MINOR_KINDS = 8, 3
# Subclonal ones have their own, with a share for each loss.
STRATA = (2 * _MOST_MAJOR * _MINOR_KINDS, MAX_MULTIPLICITIES + len(SUBCLONAL_LOSSES) - 1)


class Readings(NamedTuple):
    site: Integers  # ascending
    first: Integers  # each site's first reading
    option: Options  # for the site's commonest copy number
    lost: Flags
    share: Floats  # the chance of the reading's copy number, and of the loss or none
    on_one_copy: Floats  # that chance, for a mutation that arose after any gain
    before_a_gain: Floats  # and for one that arose before
    stratum: Integers  # its place in a flat array of the shape `STRATA`
    given_state: Integers  # its site's row in such an array
    usual: Flags  # by site and biopsy: it has that copy number

    @classmethod
    def of(cls, counts: Counts, kind: GenomeKind) -> Self:
        state, sites = counts.copy_state, np.arange(len(counts))
        # The median is the commonest wherever one state has a majority. Only biopsies with variant reads count.
        ordered = np.argsort(np.where(counts.alt_reads > 0, state, np.iinfo(np.int64).max), axis=1, kind="stable")
        home = sites, ordered[sites, (np.count_nonzero(counts.alt_reads, axis=1) - 1) // 2]
        _, example, state_of = np.unique(state[home], return_index=True, return_inverse=True)
        known = (
            each[home][example].tolist() for each in (counts.copies, counts.total_cn, counts.minor_cn, counts.normal_cn)
        )
        tables = [options(*each, kind) for each in zip(*known, strict=True)]
        lengths = np.array([len(table) for table in tables])

        can_be_lost = _lost_an_allele(counts).sum(axis=1) > 0
        sizes = lengths[state_of] * (1 + can_be_lost)
        first, site = sizes.cumsum() - sizes, sites.repeat(sizes)
        lost, place = np.divmod(np.arange(len(site)) - first[site], lengths[state_of][site])
        rows = np.vstack(tables)[(lengths.cumsum() - lengths)[state_of][site] + place]
        option = Options.of(rows)
        share = option.state_share * np.where(lost, _LOST, 1 - _LOST * can_be_lost[site])
        on_one_copy = (share * option.loss_share * (option.rank == 0)).astype(np.float32)
        before_a_gain = (share * option.loss_share * option.gained_share).astype(np.float32)
        minor = np.minimum(option.total - option.major, _MINOR_KINDS - 1)
        row = (np.minimum(option.major, _MOST_MAJOR) - 1) * _MINOR_KINDS + minor
        row = 2 * row + (counts.copies[home] == Copies.SUBCLONAL)[site]
        column = np.where(option.loss, MAX_MULTIPLICITIES + option.loss - 1, option.rank)
        usual = state == state[home][:, None]
        return cls(
            site,
            first,
            option,
            lost > 0,
            share,
            on_one_copy,
            before_a_gain,
            row * STRATA[1] + column,
            row[first][site],
            usual,
        )

    def by_site(self, values: Floats) -> Floats:
        """Summed along the last axis."""
        return values if len(self.first) == len(self.site) else np.add.reduceat(values, self.first, axis=-1)

    def by_reading(self, values: np.ndarray) -> np.ndarray:
        return values if len(self.first) == len(self.site) else values.take(self.site, axis=-1)


def likelihoods(counts: Counts, readings: Readings, assays: Sequence[Assay]) -> Floats:
    """By biopsy, point of `FRACTIONS` and reading."""
    table = np.empty((len(assays), len(FRACTIONS), len(readings.site)), np.float32)
    doubt = np.maximum(counts.doubt, np.float32(_DIFFERING_COPIES) * ~readings.usual.all(axis=1, keepdims=True))
    major = counts.major_cn
    for biopsy, assay in enumerate(assays):
        column = _Column(assay, counts.of_biopsies([biopsy]), doubt[:, biopsy])
        table[biopsy] = column.likelihood(readings.site, full_vafs(counts, readings, assay.purity, biopsy))
        # Where the copy number differs from the usual one, the multiplicity may too.
        if (free := ~readings.usual[:, biopsy] & (major[:, biopsy] > 1)).any():
            rows = free[readings.site]
            any_multiplicity = column.any_multiplicity(np.flatnonzero(free))[:, free.cumsum()[readings.site[rows]] - 1]
            table[biopsy][:, rows] = (table[biopsy][:, rows] + any_multiplicity) / 2
    if readings.lost.any():
        shows_the_loss = _lost_an_allele(counts)[readings.site[readings.lost]]
        table[..., readings.lost] = _after_loss(table[..., readings.lost], shows_the_loss)
    return table


def full_vafs(counts: Counts, readings: Readings, purity: Floats | float, biopsy: int = 0) -> Floats:
    """Each reading's VAF in a biopsy, were its mutation in every tumour cell."""
    site, option = readings.site, readings.option
    own = (~readings.usual[:, biopsy] & counts.given[:, biopsy])[site]
    total = np.where(own, counts.total_cn[site, biopsy], option.total)
    normal = np.where(own, counts.normal_cn[site, biopsy], option.normal)
    copies = np.where(own, np.minimum(option.multiplicity, counts.major_cn[site, biopsy]), option.mutated_copies)
    return (copies * one_copy_vaf(purity, total, normal)).astype(np.float32)


def typical_sites(counts: Counts, biopsy: int) -> Integers:
    """Equally likely ones, by their depth."""
    listed = np.flatnonzero(counts.listed[:, biopsy])
    listed = listed[np.argsort(counts.depth[listed, biopsy], kind="stable")]
    passed = counts.weight[listed].cumsum()
    return listed[passed.searchsorted((np.arange(_TYPICAL_SITES) + 0.5) / _TYPICAL_SITES * passed[-1])]


def mean_detection(counts: Counts, assay: Assay, purity: Floats | float, biopsy: int = 0) -> Floats:
    """The chance that a mutation on one copy is called, at each of `FRACTIONS` (the last axis)."""
    sites = typical_sites(counts, biopsy), biopsy
    full_vaf = one_copy_vaf(purity, counts.total_cn[sites], counts.normal_cn[sites]).astype(np.float32)
    return assay.detection(GRID * full_vaf, counts.depth[sites]).mean(axis=-1)


class _Column(NamedTuple):
    """One biopsy."""

    assay: Assay
    counts: Counts
    doubt: Floats

    def likelihood(self, site: Integers, full_vaf: Floats) -> Floats:
        alt_reads, depth = self.counts.alt_reads[site, 0], self.counts.depth[site, 0]
        if (listed := depth >= 0).all():
            return self.assay.likelihood(alt_reads, depth, GRID * full_vaf, self.doubt[site])
        table = np.empty((len(FRACTIONS), len(site)), np.float32)
        table[:, listed] = self.likelihood(site[listed], full_vaf[listed])
        # A site that the file omits was under the floor, or was never covered.
        log_vafs, kind = np.unique(np.log(full_vaf[~listed]).round(1), return_inverse=True)
        depths = self.counts.depth[typical_sites(self.counts, 0), 0]
        called = self.assay.detection((GRID * np.exp(log_vafs))[..., None], depths).mean(axis=-1)
        table[:, ~listed] = 1 - (1 - _MISSED_ANYWAY) * self.counts.covered[site[~listed], 0] * called[:, kind]
        return table

    def any_multiplicity(self, site: Integers) -> Floats:
        counts = self.counts
        major, unit = counts.major_cn[site, 0], one_copy_vaf(self.assay.purity, counts.total_cn, counts.normal_cn)
        choices = major.clip(max=MAX_MULTIPLICITIES)
        total = np.zeros((len(FRACTIONS), len(site)), np.float32)
        for choice in range(1, int(choices.max()) + 1):
            some = choices >= choice
            copies = np.where(choices == choice, major, choice)[some]
            total[:, some] += self.likelihood(site[some], (copies * unit[site[some], 0]).astype(np.float32))
        return total / choices


def _lost_an_allele(counts: Counts) -> Flags:
    """Where a biopsy has one allele, and another has both."""
    given = counts.given
    return given & (counts.minor_cn == 0) & (given & (counts.minor_cn > 0)).any(axis=1, keepdims=True)


def _after_loss(table: Floats, shows_the_loss: Flags) -> Floats:
    """Copy number follows most cells, so a biopsy that shows the loss keeps under half of the mutated ones."""
    kept = FRACTIONS / FRACTIONS.clip(min=1e-9)[:, None]
    kept[0, 0] = 0.5
    under_half, over_half = (_shares(chosen * WIDTHS) for chosen in (kept <= 0.5, (kept >= 0.5) & (kept <= 1)))
    # The loss is as likely to be complete, or absent, as partial.
    shown = (table[:, :1] + under_half @ table) / 2
    return np.where(shows_the_loss.T[:, None], shown, (table + over_half @ table) / 2)


def _shares(weights: Floats) -> Floats:
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def parabola_weights(roots: Floats) -> Floats:
    """On the points of `ROOTS` (the last axis), to read a curve at these roots from its three nearest points."""
    place = (roots / ROOT_STEP).clip(max=len(ROOTS) - 1).ravel()
    middle = np.rint(place).astype(int).clip(1, len(ROOTS) - 2)
    offset, rows = place - middle, np.arange(len(place))
    weights = np.zeros((len(place), len(ROOTS)), np.float32)
    weights[rows, middle - 1] = offset * (offset - 1) / 2
    weights[rows, middle] = 1 - offset**2
    weights[rows, middle + 1] = offset * (offset + 1) / 2
    return weights.reshape(*roots.shape, len(ROOTS))

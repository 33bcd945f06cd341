"""A sample's mutations, counted by corrected VAF and by the marks that tell a subclone from its look-alikes."""

from typing import NamedTuple

import numpy as np

from vafscope.adjust.stage import Adjusted
from vafscope.adjust.usable import Use
from vafscope.assay.counts import USUAL_DEPTHS
from vafscope.core.count_groups import CountGroups
from vafscope.core.histogram import root_edges, spread_histogram
from vafscope.core.vaf_scale import scale_ratio, vaf_scale
from vafscope.core.verdict import is_doubled
from vafscope.featurize.lineage import above_common_floor, typical_depth
from vafscope.support.arrays import Flags, Floats

# Bins are even in the square root of corrected VAF, up to 1.64. Marks and chromosomes are counted in wider ones.
ROOT_STEP, FINE_BINS, MARK_WIDTH, CHROMOSOME_WIDTH = 0.01, 128, 4, 8
TALLY_EDGES = root_edges(0, ROOT_STEP * FINE_BINS, FINE_BINS)
MARKS = ("low_depth", "high_depth", "c_to_t", "c_to_a", "in_population")
# Fewer mutations of one copy number have too unsteady a median, and are held against the whole sample's.
_MIN_FOR_A_MEDIAN = 20
# The network knows how unevenly chance fills about this many chromosomes, so a species with more shares the bins.
_CHROMOSOME_BINS = 23


class Tallies(NamedTuple):
    """Samples that were sequenced alike, a row each. VAFs are corrected by one purity, which need not be right."""

    counts: Floats  # by fine bin
    marked: Floats  # by mark, and bin of `MARK_WIDTH`
    by_chromosome: Floats  # by bin of `CHROMOSOME_WIDTH`, and autosome
    effective_depth: Floats
    depth_spread: Floats
    stated_peak: Floats  # where the stated purity puts the clonal peak, or NaN
    purity_fixed: Flags
    stated_ploidy: Floats  # or NaN
    stated_doubled: Floats  # 1, 0 or NaN
    has_alleles: Flags
    has_chromosomes: Flags
    has_population: Flags
    vaf_scale: float
    mean_copies: float
    doubled_share: float
    copy_number_given: bool


def tally(adjusted: Adjusted, purity: float) -> Tallies:
    """One sample's tallies, from the mutations that inference uses."""
    result, used = adjusted.result, adjusted.use == Use.USED
    assert result.purity
    mutations = adjusted.mutations if used.all() else adjusted.mutations[used]
    groups, group = CountGroups.of(mutations, np.ones(len(mutations), bool))
    shown = above_common_floor(groups, purity)[group]
    effective_depth = groups.effective_depth(purity)

    def histogram(chosen: Flags, width: int) -> Floats:
        sizes = np.bincount(group[chosen & shown], minlength=len(groups.size))
        return spread_histogram(groups.alt_reads, effective_depth, sizes, TALLY_EDGES[::width])

    relative_depth = _relative_depth(groups, effective_depth)[group]
    marks = (
        relative_depth < USUAL_DEPTHS[0],
        relative_depth > USUAL_DEPTHS[1],
        *mutations.damage_classes,
        mutations.in_population,
    )
    names, chromosome = mutations.chromosomes
    vaf = (groups.alt_reads / effective_depth)[group]
    bins = (TALLY_EDGES[::CHROMOSOME_WIDTH], np.arange(_CHROMOSOME_BINS + 1))
    depth, depth_spread = typical_depth(groups, purity)
    copies, karyotype, given = groups.mean(groups.total_cn), result.karyotype, result.purity.given
    doubled = is_doubled(karyotype)
    return Tallies(
        counts=histogram(shown, 1)[None],
        marked=np.array([[histogram(mark, MARK_WIDTH) for mark in marks]]),
        by_chromosome=np.histogram2d(vaf[shown], chromosome[shown] % _CHROMOSOME_BINS, bins)[0][None],
        effective_depth=np.array([depth]),
        depth_spread=np.array([depth_spread]),
        stated_peak=np.array([np.nan if given is None else scale_ratio(given, purity, copies) / 2]),
        purity_fixed=np.array([result.purity.fixed]),
        stated_ploidy=np.array([karyotype.ploidy or np.nan]),
        stated_doubled=np.array([np.nan if doubled is None else float(doubled)]),
        # A table that gives every mutation the same two bases has made them up.
        has_alleles=np.array([(mutations.changes != mutations.changes[0]).any() and (mutations.alt != "").all()]),
        has_chromosomes=np.array([len(names) > 1 and "" not in names]),
        has_population=np.array([mutations.in_population.any()]),
        vaf_scale=float(vaf_scale(purity, copies)),
        mean_copies=copies,
        doubled_share=groups.mean(groups.doubled),
        copy_number_given=karyotype.copy_number_given,
    )


def _relative_depth(groups: CountGroups, effective_depth: Floats) -> Floats:
    """Over the median of the sites with the same copy number."""
    relative = effective_depth / groups.quantile(effective_depth, 0.5)
    for total in np.unique(groups.total_cn).tolist():
        here = groups.total_cn == total
        if groups.size[here].sum() >= _MIN_FOR_A_MEDIAN:
            relative[here] = groups.depth[here] / groups[here].quantile(groups.depth[here], 0.5)
    return relative

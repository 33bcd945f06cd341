"""The chance that a biopsy's file would list a clear mutation at a site that it omits."""

import numpy as np

from vafscope.assay.counts import Counts
from vafscope.assay.floor import with_floors
from vafscope.clones.table import FULL, mean_detection
from vafscope.core.mutations import Mutations
from vafscope.support.arrays import Flags, Floats

# A file was called jointly if it lists this share of the mutations in which it has no variant read.
_LISTED_WITHOUT_READS = 0.2
# A mutation looks truncal in a biopsy if its reads put it in this share of the cells.
_MOST_CELLS = 0.75
# An exome or a panel lists less than this share of a genome's trunk. Few tumours' trunks are so small a part of a
# region's clonal mutations, unless that is hypermutated.
_SMALL_PART = 0.15
# Fewer omitted mutations show nothing.
_LEAST_OMITTED = 50
# Hypermutation has its own spectrum: a class of change that is this much commoner among the omitted sites than among
# the listed ones, and by this many standard errors.
_OTHER_SPECTRUM, _SPECTRUM_SPREADS = 0.2, 3.0


def called_apart(counts: Counts) -> Flags:
    """Whether each biopsy lists a mutation only where it was called. If not, one that it omits is not measured."""
    unseen = counts.alt_reads == 0
    return np.asarray((unseen & counts.listed).sum(axis=0) < _LISTED_WITHOUT_READS * unseen.sum(axis=0))


def inferred_coverage(sites: Mutations, counts: Counts, purities: Floats) -> Floats:
    """For each biopsy, the share of the territory that it covers: 1, unless its calls are a small part of a trunk."""
    clonal = np.nan_to_num(counts.observed_fractions(purities)) >= _MOST_CELLS
    # Of each biopsy's clonal mutations (columns), those that each biopsy (rows) lists.
    shared = counts.listed.T.astype(np.float32) @ clonal.astype(np.float32)
    # In a poor sample, even clonal mutations are often under the floor.
    pairs = enumerate(zip(with_floors(counts), purities.tolist(), strict=True))
    called = np.array([mean_detection(counts, floor, purity, biopsy)[FULL] for biopsy, (floor, purity) in pairs])
    shares = (shared + 0.5) / (called[:, None] * shared.diagonal() + 1)
    coverage = np.ones(counts.biopsies)
    for narrow, wide in enumerate(shares.argmin(axis=1).tolist()):
        listed, omitted = (clonal[:, wide] & (counts.listed[:, narrow] == side) for side in (True, False))
        small = shares[narrow, wide] < _SMALL_PART and omitted.sum() >= _LEAST_OMITTED
        # A biopsy that lists as much as the other is on another branch, not on a smaller territory.
        fewer = counts.listed[:, narrow].sum() < 2 * _SMALL_PART * counts.listed[:, wide].sum()
        if small and fewer and not _hypermutated(sites, listed, omitted):
            coverage[narrow] = shares[narrow, wide]
    return coverage


def _hypermutated(sites: Mutations, listed: Flags, omitted: Flags) -> bool:
    for in_class in sites.damage_classes:
        share = in_class[omitted].mean()
        excess = share - (in_class[listed].sum() + share) / (listed.sum() + 1)
        if excess > max(_OTHER_SPECTRUM, _SPECTRUM_SPREADS * np.sqrt(share * (1 - share) / (listed.sum() + 1))):
            return True
    return False

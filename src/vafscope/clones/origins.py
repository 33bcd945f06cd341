"""Why a peak is there. The fit keeps every one that the reads support, and this gives each its label."""

from collections.abc import Sequence

import numpy as np

from vafscope.assay.counts import Counts
from vafscope.assay.model import Assay
from vafscope.core.clones import Origin
from vafscope.core.mutations import Mutations
from vafscope.support.arrays import Flags, Floats

# Drift seldom takes a lineage past half of a biopsy's cells.
_LARGEST_NEUTRAL = 0.5
# A tail fills both of these bands, given as factors on the calling floor. One low clone seldom does.
_BANDS = np.array([1.0, 1.5, 2.25])
# A peak at a highest fraction f is a clone if it has 0.51 / f^1.8 branches' worth of mutations. There a logistic
# regression on our simulated patients gives a true clone even odds (`benchmarks.low_peaks`).
_BRANCHES_AT_FULL, _STEEPNESS = 0.51, 1.8
# With fewer mutations to a branch in half of the biopsies, no tail can be told from a few small clones.
_LEAST_PER_BRANCH = 1.0
# Formalin and oxidation make peaks under this VAF, in which one class of change is at least this share. That must be
# this many standard errors more than the trunk has.
_DAMAGE_VAF, _DAMAGE_SHARE, _DAMAGE_SPREADS = 0.15, 0.8, 4.0
# Sites of a caller's or an aligner's fault have one low VAF, within this factor, in at least this many biopsies.
_RECURRENT_VAF, _RECURRENT_RANGE, _RECURRENT_BIOPSIES = 0.06, 1.5, 4


def mutations_per_branch(counts: Counts, assays: Sequence[Assay]) -> float:
    """The size of the neutral tails, from the mutations just above the calling floors."""
    fractions = np.nan_to_num(counts.observed_fractions(np.array([assay.purity for assay in assays])))
    low = fractions[fractions.max(axis=1) < _LARGEST_NEUTRAL]
    home = low.argmax(axis=1)
    of_own, of_all = [], []
    for biopsy, assay in enumerate(assays):
        depth = np.median(counts.depth[counts.listed[:, biopsy], biopsy], keepdims=True).clip(min=1)
        edges = 2 * assay.reads_needed(depth) / depth / assay.purity * _BANDS
        # A neutral genealogy has 2 / f branches above a fraction f.
        branches = -np.diff(2 / edges)
        of_own.append(np.min(np.histogram(low[home == biopsy, biopsy], edges)[0] / branches))
        of_all.append(np.histogram(low[:, biopsy], edges)[0].sum() / branches.sum())
    return float(np.median(of_all)) if np.quantile(of_own, 0.5, method="lower") >= _LEAST_PER_BRANCH else 0.0


def drift_explains(fractions: Floats, sizes: Floats, per_branch: float) -> Flags:
    """For clones with these fractions in each biopsy (columns), and these numbers of mutations."""
    highest = fractions.max(axis=1)
    most_by_drift = per_branch * _BRANCHES_AT_FULL / highest.clip(min=0.01) ** _STEEPNESS
    return np.asarray((highest < _LARGEST_NEUTRAL) & (sizes < most_by_drift))


def artefact_explains(vafs: Floats, posterior: Floats, sites: Mutations) -> Flags:
    """For clones with these VAFs in each biopsy, the trunk first. `posterior` is by site and clone."""
    highest = vafs.max(axis=1)
    recurrent = (highest < _RECURRENT_VAF) & (highest < _RECURRENT_RANGE * vafs.min(axis=1))
    found = recurrent & (vafs.shape[1] >= _RECURRENT_BIOPSIES)
    if not (highest < _DAMAGE_VAF).any():
        return found
    sizes = sites.is_snv @ posterior + 1
    for damaged in sites.damage_classes:
        share = (damaged @ posterior + 0.5) / sizes
        error = np.sqrt(share[0] * (1 - share[0]) * (1 / sizes + 1 / sizes[0]))
        found |= (highest < _DAMAGE_VAF) & (share > np.maximum(_DAMAGE_SHARE, share[0] + _DAMAGE_SPREADS * error))
    return found


def labelled(artefact: Flags, drift: Flags) -> list[Origin]:
    """The first clone is the trunk. An open one may yet be found to be under selection."""
    labels = np.select([artefact, drift], ["artefact", "drift"], "open").tolist()
    return ["trunk", *labels[1:]]

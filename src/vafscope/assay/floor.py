"""Each biopsy's calling floor, as its calls show it."""

import numpy as np

from vafscope.assay.counts import Counts
from vafscope.assay.model import Assay

# No caller needs more than these. A biopsy whose calls start higher has no mutations that low.
_HIGHEST_VAF, _MOST_READS = 0.1, 8
# This share of the calls may lie under the floor, having been rescued by other evidence.
_RESCUED = 0.001
# The lowest of this many calls is about twice as high as the floor.
_FEW_CALLS = 5


def with_floors(counts: Counts) -> list[Assay]:
    """In joint calls, a biopsy's floor shows in the mutations that are most frequent there."""
    vaf, assays = counts.vaf, []
    highest = vaf.argmax(axis=1)
    for biopsy in range(counts.biopsies):
        called_apart = not (counts.listed[:, biopsy] & (counts.alt_reads[:, biopsy] == 0)).any()
        calls = (counts.alt_reads[:, biopsy] > 0) & (called_apart | (highest == biopsy))
        rank, trust = int(_RESCUED * calls.sum()), calls.sum() / (calls.sum() + _FEW_CALLS)
        lowest_vaf = np.partition(np.append(vaf[calls, biopsy], 1), rank)[rank]
        fewest = np.partition(np.append(counts.alt_reads[calls, biopsy], _MOST_READS), rank)[rank]
        reads = max(round(min(fewest, _MOST_READS) * trust), 1)
        assays.append(Assay(min_alt_reads=reads, min_vaf=float(min(lowest_vaf, _HIGHEST_VAF) * trust)))
    return assays

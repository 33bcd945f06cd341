"""What the network sees of a tumour. Training and prediction both build it here."""

import numpy as np

from vafscope.arrays import Floats
from vafscope.histogram import root_edges

# Corrected VAF from 0.014 to 1.54: the tail, the clonal peak, and the peak of two-copy mutations.
EDGES = root_edges(0.12, 1.24, 112)
BINS = len(EDGES) - 1
# Larger and deeper samples are shown to the model at these limits of its training, which is the cautious side.
MAX_MUTATIONS, MAX_EFFECTIVE_DEPTH = 1e6, 3000.0
CONTEXT = ("log_effective_depth", "depth_spread", "vaf_scale", "doubled_share", "has_purity", "log_purity_correction")


def feature_rows(
    counts: Floats,
    effective_depth: Floats | float,
    depth_spread: Floats | float,
    vaf_scale: Floats | float,
    doubled_share: Floats | float,
    purity_correction: Floats | float,
) -> Floats:
    """One row per tumour: its counts in `EDGES`, then the values named in `CONTEXT`.

    `vaf_scale` is raw over corrected VAF, `depth_spread` a coefficient of variation, and
    `purity_correction` the used scale over the given one, or NaN where no purity was given.
    """
    rows = np.empty((len(counts), BINS + len(CONTEXT)), np.float32)
    rows[:, :BINS] = counts
    context = (
        np.log(effective_depth),
        depth_spread,
        vaf_scale,
        doubled_share,
        ~np.isnan(purity_correction),
        np.nan_to_num(np.log(purity_correction)),
    )
    for column, values in enumerate(context, BINS):
        rows[:, column] = values
    return rows

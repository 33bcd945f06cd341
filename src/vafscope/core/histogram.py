"""Histograms of allele frequency, with bins evenly spaced in the frequency's square root.

On that axis read-sampling noise has nearly the same width everywhere.
"""

import numpy as np

from vafscope.support.arrays import Floats, Integers


def root_edges(first: float, last: float, bins: int) -> Floats:
    """Bin edges whose square roots run evenly from `first` to `last`."""
    return np.linspace(first, last, bins + 1) ** 2


def spread_histogram(
    alt_reads: Integers | Floats, full_reads: Floats, weights: Integers | Floats, edges: Floats
) -> Floats:
    """Weighted histogram of `alt_reads / full_reads`, with each count k spread over k - 1/2 to k + 1/2.

    Whole read counts would otherwise leave a comb in the histogram.
    """

    def area_below_edges(start: Floats) -> Floats:
        first_edge = np.searchsorted(edges, start)
        slope = np.bincount(first_edge, weights * full_reads, len(edges) + 1)[:-1].cumsum()
        offset = np.bincount(first_edge, weights * full_reads * start, len(edges) + 1)[:-1].cumsum()
        return slope * edges - offset

    below = area_below_edges((alt_reads - 0.5) / full_reads) - area_below_edges((alt_reads + 0.5) / full_reads)
    return np.diff(below).clip(min=0).round(6)


def rebin(counts: Floats, positions: Floats) -> Floats:
    """Move each row of `counts` to new bins, whose edges are given in units of the old bins."""
    rows, bins = counts.shape
    below = np.zeros((rows, bins + 2))
    np.cumsum(counts, axis=1, out=below[:, 1:-1])
    below[:, -1] = below[:, -2]
    positions = positions.clip(0, bins)
    whole = positions.astype(np.intp)
    flat = whole + (bins + 2) * np.arange(rows)[:, None]
    left = below.take(flat)
    return np.diff(left + (positions - whole) * (below.take(flat + 1) - left)).clip(min=0)


# The bins of the mixture fit: corrected VAF from 0.014 to 1.54, which holds the tail and the one- and two-copy peaks.
FIT_EDGES = root_edges(0.12, 1.24, 112)

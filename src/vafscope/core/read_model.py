"""The beta-binomial model of variant reads, shared by the simulator and the mixture fit."""

from typing import NamedTuple

import numpy as np

from vafscope.support.arrays import Floats, Integers

# Deeper sites are summed in strides, which bounds the work without a visible loss.
_MAX_TERMS = 400
# Lower log probabilities would leave the range in which a float of 32 bits is quick.
_NEGLIGIBLE = -30


class Binning(NamedTuple):
    """The read counts that sites can have, and what each adds to the bins of a histogram of VAF."""

    alt_reads: Integers
    depth: Integers
    weights: Floats  # by bin and count

    @classmethod
    def of(cls, depths: Integers, vaf_edges: Floats, called: list[Floats] | None = None) -> "Binning":
        """Sites are equally likely to have each of `depths`. Counts are spread as `spread_histogram` spreads them.

        `called[i][k]` is the chance that k variant reads make a call at `depths[i]`.
        """
        counts, weights = [], []
        for index, depth in enumerate(depths.tolist()):
            most = min(depth, int(vaf_edges[-1] * depth) + 1)
            stride = most // _MAX_TERMS + 1
            counts.append(reads := np.arange(1, most + 1, stride))
            first_edges = ((vaf_edges * depth - 1) / stride + 0.5).astype(np.float32)
            below = (first_edges[:, None] - np.arange(len(reads), dtype=np.float32)).clip(0, 1)
            share = stride / len(depths) * (1 if called is None else called[index][reads])
            weights.append((below[1:] - below[:-1]) * np.float32(share))
        return cls(np.concatenate(counts), depths.repeat(list(map(len, counts))), np.hstack(weights))


class ReadModel:
    """Probabilities of variant read counts at each of a set of true VAFs."""

    def __init__(self, vafs: Floats, dispersion: float, max_depth: int, precision: type = np.float64) -> None:
        vafs = vafs.clip(1e-6, 0.999)
        step = dispersion / (1 - dispersion)
        self._variant: Floats = _log_rising(vafs, step, max_depth).astype(precision, order="C")
        self._reference: Floats = _log_rising(1 - vafs, step, max_depth).astype(precision, order="C")
        self._either = _log_rising(np.ones(1), step, max_depth)[:, 0]
        self._factorial = _log_rising(np.ones(1), 1.0, max_depth)[:, 0]

    def log_probability(self, alt_reads: Integers, depth: Integers | int) -> Floats:
        """One row per read count, one column per true VAF."""
        ref_reads = depth - alt_reads
        constant = self._factorial[depth] - self._factorial[alt_reads] - self._factorial[ref_reads]
        total = self._variant.take(alt_reads, axis=0)
        total += self._reference.take(ref_reads, axis=0)
        total += (constant - self._either[depth]).astype(total.dtype)[:, None]
        return total

    def response(self, binning: Binning) -> Floats:
        """The chance that a mutation of each true VAF (rows) is seen in each bin (columns)."""
        chance = self.log_probability(binning.alt_reads, binning.depth)
        np.exp(np.maximum(chance, _NEGLIGIBLE, out=chance), out=chance)
        return (binning.weights @ chance.astype(np.float32, copy=False)).T


def _log_rising(start: Floats, step: float, terms: int) -> Floats:
    """Row n is the log of start * (start + step) * ... with n factors."""
    table = np.zeros((len(start), terms + 1))
    np.cumsum(np.log(start[:, None] + step * np.arange(terms)), axis=1, out=table[:, 1:])
    return table.T

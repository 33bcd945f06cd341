"""Finding parts of the genome whose VAFs differ from the rest.

A clone's mutations lie all over the genome. A peak that is confined to some regions, or missing from
them, is a copy-number change that the segments did not report.
"""

from math import lgamma
from typing import NamedTuple

import numpy as np

from vafscope.support.arrays import Flags, Floats, Integers

_MEGABASE = 10**6
_PIECES = (1, 2, 4, 8)  # per chromosome
_MIN_PIECES = 3  # of two pieces that differ, neither is the odd one
_MIN_PER_PIECE = 12  # mutations, on average; with fewer, finer pieces only add chances of a false split
_LOWEST_VAF = 0.12  # below this, the share of calls follows the local depth
_HIGHEST_VAF = 1.4  # all above this share the last bin
_MIN_LOG_LIKELIHOOD = 11.5  # odds of 100,000 to 1 beyond the cost of naming the pieces, since many bands are tried
_MIN_ODDS_RATIO = 3.0  # mutational processes vary along the genome too, but by less
_MIN_EXCESS = 0.1  # a smaller share of a region's mutations could not pass for a subclone
# In root VAF, a bin is 0.7 times as wide as read noise, which is 0.5 / sqrt(depth). Real peaks set a least width.
_BIN_PER_READ_NOISE, _NARROWEST_BIN = 0.35, 0.012
_BAND_WIDTHS = (2, 4, 8)  # in bins: half a peak, a peak, and two. Bands that reach the top are tried too


class Region(NamedTuple):
    chromosome: int
    start: int
    end: int


def odd_regions(chromosome: Integers, pos: Integers, vaf: Floats, effective_depth: float) -> tuple[Flags, list[Region]]:
    """Which mutations lie in odd regions, given corrected VAFs."""
    finest = _PIECES[-1]
    lengths = np.zeros(chromosome.max() + 1, np.int64)
    np.maximum.at(lengths, chromosome, pos + 1)
    tile = chromosome * finest + pos.clip(min=0) * finest // lengths[chromosome].clip(min=1)
    # The genome is measured in megabases that hold a mutation, since clusters would inflate a count of mutations.
    occupied = np.unique(tile.astype(np.int64) << 24 | pos.clip(min=0) // _MEGABASE) >> 24
    extent = np.bincount(occupied, minlength=len(lengths) * finest)

    step = max(_BIN_PER_READ_NOISE / np.sqrt(effective_depth), _NARROWEST_BIN)
    compared = vaf >= _LOWEST_VAF
    bins = ((np.sqrt(vaf[compared].clip(max=_HIGHEST_VAF)) - np.sqrt(_LOWEST_VAF)) / step).astype(int)
    counts = np.zeros((len(extent), bins.max(initial=0) + 1))
    np.add.at(counts, (tile[compared], bins), 1)

    odd = np.zeros(len(extent), bool)
    while (found := _oddest(np.where(odd[:, None], 0, counts), np.where(odd, 0, extent))).any():
        odd |= found
    return odd[tile], _regions(odd.reshape(-1, finest), lengths)


def _oddest(counts: Floats, extent: Integers) -> Flags:
    """The tiles on the smaller side of the clearest split of the genome by its share of any band of VAF."""
    best, chosen = _MIN_LOG_LIKELIHOOD, np.zeros(len(extent), bool)
    for pieces in _PIECES:
        size = _PIECES[-1] // pieces
        merged = counts.reshape(-1, size, counts.shape[1]).sum(axis=1)
        present = np.flatnonzero(merged.any(axis=1))
        if len(present) < _MIN_PIECES or (pieces > 1 and merged.sum() < _MIN_PER_PIECE * len(present)):
            continue
        score, side = _best_split(merged[present], extent.reshape(-1, size).sum(axis=1)[present])
        if score > best:
            best, chosen = score, np.isin(np.arange(len(extent)) // size, present[side])
    return chosen


def _best_split(counts: Floats, extent: Integers) -> tuple[float, Integers]:
    """The best split's score, and the pieces on its side that covers less of the genome."""
    pieces = len(counts)
    inside = _band_counts(counts)
    totals = counts.sum(axis=1)
    all_inside = inside.sum(axis=1, keepdims=True)

    # Pieces are ranked by their share in the band, drawn towards the genome's, and every cut of that ranking is tried.
    order = np.argsort((inside + all_inside / totals.sum()) / (totals + 1), axis=1, kind="stable")
    poor_inside = np.take_along_axis(inside, order, 1).cumsum(1)[:, :-1]
    poor_total = totals[order].cumsum(1)[:, :-1]
    rich_inside = all_inside - poor_inside
    rich_total = totals.sum() - poor_total

    gain = _log_likelihood(poor_inside, poor_total) + _log_likelihood(rich_inside, rich_total)
    gain -= _log_likelihood(all_inside, totals.sum())
    naming = np.array([lgamma(pieces + 1) - lgamma(cut + 1) - lgamma(pieces - cut + 1) for cut in range(1, pieces)])
    odds_ratio = _odds(rich_inside, rich_total) / _odds(poor_inside, poor_total)
    excess = rich_inside / rich_total - poor_inside / poor_total
    score = np.where((odds_ratio >= _MIN_ODDS_RATIO) & (excess >= _MIN_EXCESS), gain - naming, 0)

    band, cut = np.unravel_index(score.argmax(), score.shape)
    sides = np.split(order[band], [cut + 1])
    return float(score[band, cut]), min(sides, key=lambda side: int(extent[side].sum()))


def _band_counts(counts: Floats) -> Floats:
    """The mutations of each piece (columns) in each band of VAF (rows). Wide bands start at every other bin."""
    bins = counts.shape[1]
    below = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0)))
    bands = [
        (low, min(low + width, bins))
        for width in (*_BAND_WIDTHS, bins)
        for low in range(0, bins, 2 if width > _BAND_WIDTHS[0] else 1)
    ]
    lows, highs = np.array(bands).T
    return (below[:, highs] - below[:, lows]).T


def _odds(hits: Floats, trials: Floats) -> Floats:
    """Half a mutation on each side keeps them finite."""
    return (hits + 0.5) / (trials - hits + 0.5)


def _log_likelihood(hits: Floats, trials: Floats) -> Floats:
    return sum(part * np.log(part.clip(min=1e-9) / trials) for part in (hits, trials - hits))  # type: ignore[return-value]


def _regions(odd: Flags, lengths: Integers) -> list[Region]:
    """Runs of odd tiles. A whole chromosome starts at 0 and ends at 0."""
    regions = []
    for chromosome in np.flatnonzero(odd.any(axis=1)).tolist():
        tiles = odd[chromosome]
        bounds = np.flatnonzero(np.diff(tiles, prepend=False, append=False)) * lengths[chromosome] // len(tiles)
        runs = [(0, 0)] if tiles.all() else bounds.reshape(-1, 2).tolist()
        regions += [Region(chromosome, start, end) for start, end in runs]
    return regions

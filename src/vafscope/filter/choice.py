"""Which of the offered features a filter uses. Only its own sources decide."""

from collections.abc import Sequence

import numpy as np

from vafscope.filter.feature_sets import PAPER, RELATIVE
from vafscope.filter.features import BUILT_IN, declared_features
from vafscope.support.arrays import Flags, Floats, Integers

# No caller's evidence follows the position this closely, or tells the truth this well by being there or by one value.
_MOST_CORRELATION, _MOST_AGREEMENT = 0.9, 0.98
# Nor is it usually this large, as places and the numbers of database entries are.
_LARGEST_MEDIAN = 1e5
# A count that is correlated this well with the variant reads is one of variant reads.
_FOLLOWS_VARIANT_READS = 0.5


def papers_features(caller: str, names: Sequence[str], features: Floats) -> list[str]:
    """The paper's method weighs all features alike, so it takes only the declared ones."""
    wanted = PAPER.features if caller == PAPER.caller else [*BUILT_IN, *declared_features(caller)]
    filled = ~np.isnan(np.fmax.reduce(features, axis=0))
    return [name for name, seen in zip(names, filled, strict=True) if seen and name in wanted]


def pooled_features(caller: str, names: Sequence[str], features: Floats, true: Flags, pos: Integers) -> list[str]:
    """The declared ones that the sources fill, and those of the header that vary and do not give the truth away."""
    trusted = {*BUILT_IN, *declared_features(caller)}
    columns = zip(names, features.T, strict=True)
    filled = [(name, values) for name, values in columns if not name.endswith(RELATIVE) and not np.isnan(values).all()]
    return [name for name, values in filled if name in trusted or (_varies(values) and not _leaks(values, true, pos))]


def for_deeper_calls(chosen: Sequence[str], names: Sequence[str], features: Floats) -> list[str]:
    """Counts are taken over the sample's median depth. Those of variant reads also stay, as evidence against errors."""
    columns = dict(zip(names, np.nan_to_num(features.T), strict=True))
    counts = [name for name in chosen if name + RELATIVE in columns]
    depths = [name for name in counts if not _correlation(columns[name], columns["alt_reads"]) > _FOLLOWS_VARIANT_READS]
    return [*(name for name in chosen if name not in depths), *(name + RELATIVE for name in counts)]


def _correlation(values: Floats, others: Floats | Integers) -> float:
    with np.errstate(all="ignore"):
        return float(np.corrcoef(values, others)[0, 1]) if len(values) > 2 else 0.0


def _varies(values: Floats) -> bool:
    return bool(np.nanmin(values) < np.nanmax(values) or np.isnan(values).any())


def _leaks(values: Floats, true: Flags, pos: Integers) -> bool:
    known = ~np.isnan(values)
    for marked in (known, values > 0):
        agreement = (marked[true].mean() + 1 - marked[~true].mean()) / 2
        if max(agreement, 1 - agreement) > _MOST_AGREEMENT:
            return True
    if np.median(np.abs(values[known])) > _LARGEST_MEDIAN:
        return True
    return abs(_correlation(values[known], pos[known])) > _MOST_CORRELATION

"""Whether calls lie so far from every source that their probabilities cannot be trusted."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from vafscope.core.result import FAR_FROM_SOURCES
from vafscope.support.arrays import Floats

# A feature is out of place if its median lies outside this range of a source's values.
_USUAL = (0.05, 0.95)
# Calls are far from a source if this share of their features is out of place, or their depth differs by this factor.
# Against the other four, each run of SEQC2 has no feature out of place, and a depth within a factor of 1.7.
_FAR_SHARE, _FAR_DEPTH = 0.1, 2.5
# Fewer calls have no median to speak of.
_LEAST_CALLS = 20


class SourceProfile(BaseModel):
    median_depth: float | None
    usual: list[tuple[float, float] | None]  # for each of the filter's features

    @classmethod
    def of(cls, features: Floats, median_depth: float) -> "SourceProfile":
        known = (values[~np.isnan(values)] for values in features.T)
        usual = [tuple(np.quantile(values, _USUAL).tolist()) if len(values) else None for values in known]
        return cls(median_depth=None if np.isnan(median_depth) else median_depth, usual=usual)

    def out_of_place(self, names: Sequence[str], medians: Sequence[float]) -> list[str]:
        triples = zip(names, medians, self.usual, strict=True)
        return [name for name, median, usual in triples if usual and (median < usual[0] or median > usual[1])]


def novelty_warning(
    profiles: Sequence[SourceProfile], names: Sequence[str], features: Floats, median_depth: float
) -> str | None:
    if not profiles or len(features) < _LEAST_CALLS:
        return None
    known = (values[~np.isnan(values)] for values in features.T)
    medians = [float(np.median(values)) if len(values) else np.nan for values in known]
    depths = np.array([profile.median_depth or np.nan for profile in profiles])
    other_depth = np.abs(np.log(median_depth / depths)) > np.log(_FAR_DEPTH)
    if other_depth.all():
        cause = f"their median depth is {median_depth:.0f}, and the sources' {depths.min():.0f} to {depths.max():.0f}"
    else:
        near = (profile for profile, far in zip(profiles, other_depth, strict=True) if not far)
        odd = min((profile.out_of_place(names, medians) for profile in near), key=len)
        if len(odd) <= _FAR_SHARE * len(names):
            return None
        cause = f"{len(odd)} of {len(names)} features are unusual even for the nearest, such as {', '.join(odd[:4])}"
    return (
        f"{FAR_FROM_SOURCES} of the filter ({cause}), so its probabilities are not calibrated. "
        "Train it on sources like these."
    )

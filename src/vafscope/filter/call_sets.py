"""A VCF's calls as a matrix of features, with what is needed to label them and to pair their mates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vafscope.filter.feature_sets import RELATIVE
from vafscope.read.junctions import Site
from vafscope.support.arrays import Floats, Integers


@dataclass(frozen=True)
class CallSet:
    file: str
    caller: str
    names: list[str]
    features: Floats
    kind: Integers  # an index into `KINDS`
    event: Integers  # breakend mates share the row number of the first
    verdicts: list[str]  # the distinct values of the caller's FILTER
    verdict: Integers  # each call's index among them
    sites: list[Site] = field(default_factory=list)  # kept only for labelling

    @cached_property
    def median_depths(self) -> tuple[float, float]:
        """Of the tumour and of the normal; NaN where the calls have none."""
        depths = (self.features[:, self.names.index(name)] for name in ("depth", "normal_depth"))
        tumour, normal = (float(np.median(each[each > 0])) if (each > 0).any() else np.nan for each in depths)
        return tumour, normal

    def columns(self, names: Sequence[str], rows: slice | Integers) -> Floats:
        """A name that ends in `RELATIVE` gives its field over the sample's median depth."""
        tumour, normal = self.median_depths
        own_depth = (normal if name.startswith(("N/", "normal_")) else tumour for name in names)
        scales = [depth if name.endswith(RELATIVE) else 1 for name, depth in zip(names, own_depth, strict=True)]
        places = [self.names.index(name.removesuffix(RELATIVE)) for name in names]
        return np.asarray(self.features[rows].take(places, axis=1) / np.array(scales, np.float32))

"""Telling from contig lengths and positions that two files are of different genome builds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from vafscope.support.arrays import Integers

_CHROMOSOMES = (*map(str, range(1, 23)), "X", "Y")
_LENGTHS = {
    "GRCh37": """249250621 243199373 198022430 191154276 180915260 171115067 159138663 146364022 141213431 135534747
        135006516 133851895 115169878 107349540 102531392 90354753 81195210 78077248 59128983 63025520 48129895
        51304566 155270560 59373566""",
    "GRCh38": """248956422 242193529 198295559 190214555 181538259 170805979 159345973 145138636 138394717 133797422
        135086622 133275309 114364328 107043718 101991189 90338345 83257441 80373285 58617616 64444167 46709983
        50818468 156040895 57227415""",
}
BUILDS = {build: dict(zip(_CHROMOSOMES, map(int, text.split()), strict=True)) for build, text in _LENGTHS.items()}
_BUILD_NAMES = {"GRCh37": r"(grch|b)?37(\.p\d+)?|hg19|hs37d5", "GRCh38": r"(grch|b)?38(\.p\d+)?|hg38"}
# A multiple of this is the edge of a bin or a typed bound, and may overshoot its chromosome in any build.
_ROUND = 1000
# No chromosome's length differs between human builds by more than this factor. A position further out is made up.
_MOST_BETWEEN_BUILDS = 1.15


@dataclass(frozen=True)
class GenomeExtent:
    """What a file shows of its reference. Keys are plain chromosome names."""

    lengths: Mapping[str, int] = field(default_factory=dict)  # as declared, or 0
    reach: Mapping[str, int] = field(default_factory=dict)  # the highest position

    @classmethod
    def of(cls, lengths: Mapping[str, int], names: Sequence[str], chromosome: Integers, pos: Integers) -> Self:
        """`chromosome` holds indexes into the plain `names`."""
        return cls(_telling(lengths), _telling(highest_positions(names, chromosome, pos)))

    @property
    def builds(self) -> set[str]:
        """The known builds that this file could be of."""
        return {build for build, lengths in BUILDS.items() if not self._contradicts(lengths)}

    def conflict(self, other: "GenomeExtent") -> str | None:
        """How the two are seen to be of different builds, if they are."""
        if self.builds and other.builds and self.builds.isdisjoint(other.builds):
            return f"{self.builds.pop()} against {other.builds.pop()}"
        for one, another in ((self, other), (other, self)):
            if (name := one._contradicts(another.lengths)) and one._is_human:
                found = one.lengths.get(name) or one.reach[name]
                return f"chromosome {name} reaches {found:,} in one, and is {another.lengths[name]:,} long in the other"
        return None

    def _contradicts(self, lengths: Mapping[str, int]) -> str | None:
        """The first chromosome that cannot have its length in `lengths`."""
        for name, length in lengths.items():
            # Some tools give the end of a chromosome as one past its last base.
            if length and (self.lengths.get(name, 0) not in (0, length) or self.reach.get(name, 0) > length + 1):
                return name
        return None

    @property
    def _is_human(self) -> bool:
        return all(reach <= _MOST_BETWEEN_BUILDS * BUILDS["GRCh38"][name] for name, reach in self.reach.items())


def highest_positions(names: Sequence[str], chromosome: Integers, pos: Integers) -> dict[str, int]:
    highest = np.zeros(len(names), np.int64)
    np.maximum.at(highest, chromosome, pos)
    return dict(zip(names, highest.tolist(), strict=True))


def build_lengths(name: str) -> Mapping[str, int]:
    """The contig lengths of a build that a table names, if it is known."""
    known = (build for build, pattern in _BUILD_NAMES.items() if re.fullmatch(pattern, name, re.IGNORECASE))
    return BUILDS.get(next(known, ""), {})


def _telling(positions: Mapping[str, int]) -> dict[str, int]:
    return {name: value for name, value in positions.items() if name in _CHROMOSOMES and value % _ROUND}

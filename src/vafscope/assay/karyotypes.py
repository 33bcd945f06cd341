"""The copy numbers that a site may have, and the copies that a mutation may be on."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vafscope.assay.counts import Copies
from vafscope.core.mutations import UNKNOWN
from vafscope.support.arrays import Floats, Integers

# Of higher multiplicities, only this many are tried, evenly spaced up to the major allele's own.
MAX_MULTIPLICITIES = 6
# Before the data, this share of the trunk's mutations on a gained allele predates the gain,
BEFORE_THE_GAIN = 0.5
# and this share of those is on all of its copies, since most gains happen at once.
_ON_ALL_COPIES = 0.5
# Where only the total is known, the alleles are as even as they can be in this share of the sites.
_EVEN_ALLELES = 0.75
# Where copy number is subclonal, a mutation on one copy may keep these shares of its cells, with these chances.
SUBCLONAL_LOSSES, _LOSS_CHANCES = np.array([1.0, 0.6, 0.33]), (0.87, 0.09, 0.04)
# A stated ploidy lies within about this of its kind of genome's.
_PLOIDY_SPREAD = 0.45


class GenomeKind(NamedTuple):
    """What a genome without segments may be like."""

    share: float  # of tumours, or of files: many hold only diploid sites
    doubled: bool
    states: tuple[tuple[int, int, float], ...]  # major and minor copies, and their share of the mutations

    @property
    def ploidy(self) -> float:
        return sum((major + minor) * share for major, minor, share in self.states)


QUIET = GenomeKind(0.3, False, ((1, 1, 1.0),))
ANEUPLOID = GenomeKind(0.4, False, ((1, 1, 0.6), (1, 0, 0.14), (2, 1, 0.14), (2, 0, 0.06), (2, 2, 0.03), (3, 1, 0.03)))
# A doubled genome hardly ever keeps all its chromosomes.
DOUBLED = GenomeKind(0.001, True, ((2, 2, 1.0),))
DOUBLED_ANEUPLOID = GenomeKind(
    0.3, True, ((2, 2, 0.33), (2, 1, 0.25), (2, 0, 0.18), (1, 1, 0.08), (3, 2, 0.08), (3, 1, 0.08))
)
GENOME_KINDS = (QUIET, ANEUPLOID, DOUBLED, DOUBLED_ANEUPLOID)
# Where segments leave a gap, the copy number is seldom plain: callers drop what they cannot resolve.
_UNRESOLVED = GenomeKind(
    0, False, ((1, 1, 0.2), (1, 0, 0.1), (2, 1, 0.25), (2, 0, 0.1), (2, 2, 0.15), (3, 1, 0.1), (3, 2, 0.1))
)
MOST_HIDDEN_COPIES = max(major for kind in (*GENOME_KINDS, _UNRESOLVED) for major, _, _ in kind.states)


def kind_priors(ploidy: float | None, chance_doubled: float | None) -> Floats:
    """Of each of `GENOME_KINDS`, given what else is known of the genome."""
    shares, doubled = (np.array([getattr(kind, name) for kind in GENOME_KINDS]) for name in ("share", "doubled"))
    if chance_doubled is not None:
        of_doubled = shares[doubled].sum()
        shares *= np.where(doubled, chance_doubled / of_doubled, (1 - chance_doubled) / (1 - of_doubled))
    if ploidy is not None:
        ploidies = np.array([kind.ploidy for kind in GENOME_KINDS])
        shares *= np.exp(-(((ploidies - min(ploidy, ploidies.max())) / _PLOIDY_SPREAD) ** 2) / 2)
    return shares / shares.sum()


class Options(NamedTuple):
    """Each pairs one copy number of a site with one multiplicity of its mutation."""

    total: Integers
    normal: Integers
    major: Integers
    multiplicity: Integers
    rank: Integers  # among its copy number's multiplicities
    loss: Integers  # an index into `SUBCLONAL_LOSSES`
    state_share: Floats
    loss_share: Floats
    gained_share: Floats  # among the mutations that predate the gain; 1 where there was none

    @classmethod
    def of(cls, rows: Floats) -> "Options":
        total, normal, major, multiplicity, rank, loss = rows.T[:6].astype(int)
        return cls(total, normal, major, multiplicity, rank, loss, *rows.T[6:])

    @property
    def mutated_copies(self) -> Floats:
        return self.multiplicity * SUBCLONAL_LOSSES[self.loss]


@lru_cache(2000)
def options(copies: int, total: int, minor: int, normal: int, kind: GenomeKind) -> Floats:
    """A row for each of a site's `Options`."""
    found = []
    for major, own_total, own_normal, share in _states(Copies(copies), total, minor, normal, kind):
        multiplicities = np.linspace(1, major, min(major, MAX_MULTIPLICITIES)).round().astype(int)
        gained = np.full(len(multiplicities), (1 - _ON_ALL_COPIES) / max(len(multiplicities) - 1, 1))
        gained[0] = 0
        gained[-1] += 1 - gained.sum()
        for rank, multiplicity in enumerate(multiplicities.tolist()):
            chances = _LOSS_CHANCES if copies == Copies.SUBCLONAL and rank == 0 else (1.0,)
            for loss, chance in enumerate(chances):
                found.append((own_total, own_normal, major, multiplicity, rank, loss, share, chance, gained[rank]))
    return np.array(found)


def _states(
    copies: Copies, total: int, minor: int, normal: int, kind: GenomeKind
) -> Iterator[tuple[int, int, int, float]]:
    """The major, total and normal copies, and their chance."""
    if copies <= Copies.SUBCLONAL and (minor != UNKNOWN or total == 1):
        yield total - max(minor, 0), total, normal, 1.0
    elif copies <= Copies.SUBCLONAL:
        yield (total + 1) // 2, total, normal, _EVEN_ALLELES
        yield total, total, normal, 1 - _EVEN_ALLELES
    else:
        if copies == Copies.UNKNOWN:
            kind = _UNRESOLVED
        normals = (1, 2) if copies == Copies.UNSEXED else (normal,)
        for own_normal in normals:
            for major, other, share in kind.states:
                yield major, major + other * (own_normal > 1), own_normal, share / len(normals)

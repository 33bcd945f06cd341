"""The names of chromosomes, however files spell them."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from vafscope.support.arrays import Integers, Texts

_ALIASES = {"M": "MT", "NC_000023": "X", "NC_000024": "Y"}
# As 7, an ape's 2A or a fly's 2L; a cat's B2; a linkage group; or a worm's IV. Scaffolds and decoys have other names.
looks_autosomal = re.compile(r"([1-9]\d?)[ABLR]?|[A-F]\d|LG\d\d?|(?!X$)[IVX]+").fullmatch
_AFTER_THE_NUMBERED = 100


@lru_cache(1000)
def chromosome_name(name: str) -> str:
    """One spelling for `chr1`, `1`, `01` and `NC_000001.11`. Only an `Assembly` can say whether `23` is X."""
    plain = name.strip().upper().removeprefix("CHR")
    if numbered := re.fullmatch(r"NC_0000([01]\d|2[012])(?:\.\d+)?|(\d\d?)(?:\.0)?", plain):
        return str(int(numbered[1] or numbered[2]))
    return _ALIASES.get(plain.partition(".")[0], plain)


@lru_cache(1000)
def chromosome_order(name: str) -> tuple[int, str]:
    """A key that sorts plain names: the autosomes, then X and Y, then the rest."""
    if autosome := looks_autosomal(name):
        return int(autosome[1] or _AFTER_THE_NUMBERED), name
    return _AFTER_THE_NUMBERED + (1 if name in ("X", "Y") else 2), name


def indexed_chromosomes(column: Texts, plain_name: Callable[[str], str]) -> tuple[list[str], Integers]:
    """The chromosomes' plain names in genome order, and each row's index among them."""
    written = column.tolist()
    plain = {name: plain_name(name) for name in set(written)}
    names = sorted(set(plain.values()), key=chromosome_order)
    order = {name: number for number, name in enumerate(names)}
    index = {name: order[plain[name]] for name in plain}
    return names, np.fromiter(map(index.__getitem__, written), np.int32, len(written))

"""The human chromosomes, however files spell them."""

import re
from functools import lru_cache

import numpy as np

from vafscope.support.arrays import Integers, Texts

AUTOSOMES = tuple(str(number) for number in range(1, 23))
_ALIASES = {"23": "X", "24": "Y", "M": "MT"}


@lru_cache(1000)
def chromosome_name(name: str) -> str:
    """One spelling for `chr1`, `1`, `01` and `NC_000001.11`, and for `23` and `X`."""
    plain = name.strip().upper().removeprefix("CHR")
    if numbered := re.fullmatch(r"NC_0000(\d\d)(?:\.\d+)?|(\d\d?)(?:\.0)?", plain):
        plain = str(int(numbered[1] or numbered[2]))
    return _ALIASES.get(plain, plain)


def is_autosome(name: str) -> bool:
    return chromosome_name(name) in AUTOSOMES


def chromosome_order(name: str) -> tuple[int, str]:
    """A key that sorts plain names: the autosomes, then X and Y, then the rest."""
    known = (*AUTOSOMES, "X", "Y")
    return (known.index(name) if name in known else len(known), name)


def indexed_chromosomes(column: Texts) -> tuple[list[str], Integers]:
    """The chromosomes' plain names in genome order, and each row's index among them."""
    written = column.tolist()
    plain = {name: chromosome_name(name) for name in set(written)}
    names = sorted(set(plain.values()), key=chromosome_order)
    order = {name: number for number, name in enumerate(names)}
    index = {name: order[plain[name]] for name in plain}
    return names, np.fromiter(map(index.__getitem__, written), np.int32, len(written))

"""Array types shared by all stages, and columns with few distinct values."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]
Value = TypeVar("Value")


def distinct(values: Sequence[Value]) -> tuple[list[Value], Integers]:
    """The distinct values, and each one's index among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return list(places), np.fromiter(map(places.__getitem__, values), np.int32, len(values))


def summed(index: Integers, weights: Floats | Flags, length: int = 0) -> Floats:
    """The weights' sum for each value of the index."""
    return np.bincount(index, weights, length).astype(float, copy=False)


def flagged(values: Sequence[Value], test: Callable[[Value], object]) -> Flags:
    """Each distinct value is tested once."""
    if passing := set(filter(test, set(values))):
        return np.fromiter(map(passing.__contains__, values), bool, len(values))
    return np.zeros(len(values), bool)

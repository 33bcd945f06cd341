"""Reading many numeric fields from VCF text at once. Python's own splitting takes ten times as long.

Each wanted key has a place in a row of the result: 1 there if the record has the key, and then its values.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vafscope.support.arrays import Floats, Integers
from vafscope.support.jit import compiled

_END, _COMMA, _COLON, _SEMICOLON, _EQUALS, _POINT, _MINUS, _PLUS, _ZERO, _NINE, _E, _SMALL_E = b"\n,:;=.-+09Ee"
# Keys are compared by a hash of 56 bits, so that no step of it overflows.
_HASH_FACTOR, _HASH_MASK = 127, 2**56 - 1
_POWERS = 10.0 ** np.arange(-300, 301)


class Places(NamedTuple):
    """Where each key goes."""

    keys: list[str]
    starts: Integers  # one more than there are keys

    @classmethod
    def of(cls, widths: Mapping[str, int]) -> "Places":
        return cls(list(widths), np.cumsum([0, *(1 + width for width in widths.values())]))

    def blank(self, rows: int) -> Floats:
        return np.full((rows, self.starts[-1]), np.nan, np.float32)


def info_numbers(infos: Sequence[str], places: Places) -> Floats:
    found = places.blank(len(infos))
    _scan_info(_bytes(infos), _bytes(places.keys), places.starts, found)
    return found


def sample_numbers(cells: Sequence[str], keys: Sequence[str], places: Places) -> Floats:
    """For one sample's cells, which share the FORMAT `keys`."""
    found = places.blank(len(cells))
    wanted = np.array([places.keys.index(key) if key in places.keys else -1 for key in keys])
    _scan_cells(_bytes(cells), wanted, places.starts, found)
    found[:, places.starts[wanted[wanted >= 0]]] = 1
    return found


def _bytes(lines: Sequence[str]) -> Integers:
    return np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8)


@compiled
def _hashed(text: Integers, at: int) -> tuple[int, int]:
    """A key's hash, and where the key ends."""
    value = 0
    while text[at] != _EQUALS and text[at] != _SEMICOLON and text[at] != _END:
        value, at = (value * _HASH_FACTOR + text[at]) & _HASH_MASK, at + 1
    return value, at


@compiled
def _number(text: Integers, at: int) -> tuple[float, int]:
    """The decimal number that starts here, or NaN, and where it ends."""
    sign, digits, power, count, fractional = -1.0 if text[at] == _MINUS else 1.0, 0.0, 0, 0, False
    at += text[at] == _MINUS or text[at] == _PLUS
    while _ZERO <= text[at] <= _NINE or (text[at] == _POINT and not fractional):
        if text[at] == _POINT:
            fractional = True
        else:
            digits, power, count = 10 * digits + (text[at] - _ZERO), power - fractional, count + 1
        at += 1
    if count and (text[at] == _E or text[at] == _SMALL_E):
        direction, exponent = -1 if text[at + 1] == _MINUS else 1, 0
        at += 1 + (text[at + 1] == _MINUS or text[at + 1] == _PLUS)
        while _ZERO <= text[at] <= _NINE:
            exponent, at = min(10 * exponent + int(text[at]) - _ZERO, 10_000), at + 1
        power += direction * exponent
    return (sign * digits * _POWERS[min(max(power, -300), 300) + 300] if count else np.nan), at


@compiled
def _scan_values(text: Integers, at: int, stop: int, found: Floats, row: int, place: int, end: int) -> int:
    """Fill the places before `end` from a list of values, and return where it stops."""
    while place < end:
        value, at = _number(text, at)
        if text[at] == _COMMA or text[at] == stop or text[at] == _END:
            found[row, place] = value
        while text[at] != _COMMA and text[at] != stop and text[at] != _END:
            at += 1
        if text[at] != _COMMA:
            return at
        at, place = at + 1, place + 1
    while text[at] != stop and text[at] != _END:
        at += 1
    return at


@compiled
def _scan_info(text: Integers, keys: Integers, starts: Integers, found: Floats) -> None:
    hashes, at = np.zeros(len(starts) - 1, np.int64), -1
    for key in range(len(hashes)):
        hashes[key], at = _hashed(keys, at + 1)
    order = np.argsort(hashes)
    hashes, at, row = hashes[order], 0, 0
    while at < len(text):
        value, at = _hashed(text, at)
        rank, place, end = np.searchsorted(hashes, value), 0, 0
        if rank < len(hashes) and hashes[rank] == value:
            place, end = starts[order[rank]], starts[order[rank] + 1]
            found[row, place] = 1
        if text[at] == _EQUALS:
            at = _scan_values(text, at + 1, _SEMICOLON, found, row, place + 1, end)
        row, at = row + (text[at] == _END), at + 1


@compiled
def _scan_cells(text: Integers, wanted: Integers, starts: Integers, found: Floats) -> None:
    at, row, field = 0, 0, 0
    while at < len(text):
        key = wanted[field] if field < len(wanted) else -1
        place, end = (starts[key], starts[key + 1]) if key >= 0 else (0, 0)
        at = _scan_values(text, at, _COLON, found, row, place + 1, end)
        row, field = (row + 1, 0) if text[at] == _END else (row, field + 1)
        at += 1

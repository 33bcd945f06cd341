"""Filter models on disk: NumPy archives that load without pickle."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from vafscope.files.reading import file_identity
from vafscope.files.writing import atomic
from vafscope.filter.feature_sets import RELATIVE
from vafscope.filter.features import BUILT_IN, without_version
from vafscope.filter.field_terms import parse_feature
from vafscope.filter.model import Filter, FilterCard
from vafscope.filter.pooled import Trees
from vafscope.models.shipped import filter_model_path
from vafscope.read.junctions import KINDS
from vafscope.support.errors import InputError

_MAX_BYTES = 2_000_000_000


class _Contents(BaseModel):
    format_version: Literal[1, 2] = 2
    filters: list[FilterCard]


def write_filters(path: Path, filters: Sequence[Filter]) -> None:
    arrays: dict[str, Any] = {"contents": _Contents(filters=[each.card for each in filters]).model_dump_json()}
    for index, each in enumerate(filters):
        parts: dict[str, Any] = each.trees._asdict() if each.trees else {}
        for number, (features, true) in enumerate(each.sources):
            parts |= {f"features{number}": features, f"true{number}": true}
        arrays |= {f"{index}.{name}": array for name, array in parts.items()}
    with atomic(path) as partial, partial.open("wb") as handle:
        np.savez_compressed(handle, **arrays)


def load_filters(name: str) -> list[Filter]:
    """The filters of a shipped model or a file. It is read again only if the file has changed."""
    path = filter_model_path(name)
    return _cached_filters(path, file_identity(path))


@cache
def _cached_filters(path: Path, _identity: object) -> list[Filter]:
    remedy = "Give a file that `vafscope train --sources` wrote, or mutect2, lumpy or freebayes."
    if not path.is_file():
        raise InputError(f"{path}: no such filter model. {remedy}")
    try:
        with zipfile.ZipFile(path) as listing:
            if sum(member.file_size for member in listing.infolist()) > _MAX_BYTES:
                raise ValueError
        with np.load(path) as archive:
            contents = _Contents.model_validate_json(str(archive["contents"]))
            cards = enumerate(contents.filters)
            filters = [_filter(card, lambda part, at=index: archive[f"{at}.{part}"]) for index, card in cards]
        return list(map(_from_version_1, filters)) if contents.format_version == 1 else filters
    except (
        OSError,
        ValueError,
        KeyError,
        EOFError,
        MemoryError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path.name}: damaged, from a newer vafscope, or not a filter model. {remedy}") from error


def _filter(card: FilterCard, array: Any) -> Filter:
    if card.method == "pooled":
        loaded = Filter(card, trees := Trees(*map(array, Trees._fields)))
        sound = trees.is_sound(len(card.features))
    else:
        loaded = Filter(card, sources=[(array(f"features{n}"), array(f"true{n}")) for n in range(len(card.sources))])
        sound = all(
            rows.shape == (len(true), len(card.features)) and len(set(true)) == 2 for rows, true in loaded.sources
        )
    for name in {name.removesuffix(RELATIVE) for name in card.features}.difference(BUILT_IN):
        parse_feature(name)
    sound &= all(len(profile.usual) == len(card.features) for profile in card.profiles)
    if not (sound and card.sources and set(card.kinds) <= set(KINDS)):
        raise ValueError
    return loaded


def _from_version_1(stored: Filter) -> Filter:
    """It did not list its sources' flags, so only those count that it is seen to have met."""
    card, trees = stored.card, stored.trees
    if trees:
        met = set(trees.feature[trees.left > 0].tolist())
    else:
        met = {column for features, _ in stored.sources for column in np.flatnonzero((features == 1).any(axis=0))}
    flags = sorted(card.features[column][2:] for column in met if card.features[column].startswith("F/"))
    # ESVEE's calls passed for GRIDSS's, without its assemblies.
    caller = "ESVEE" if card.caller == "GRIDSS" and "T/ASQ" not in card.features else without_version(card.caller)
    return replace(stored, card=card.model_copy(update={"caller": caller, "flags": flags}))

"""Mutations as arrays, for passing between the stages of one run. Tables would take longer than the stages do."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from vafscope.adjust.stage import Adjusted
from vafscope.clones.assignment import Assignment
from vafscope.clones.stage import Clustered
from vafscope.core.mutations import COLUMNS, Mutations, texts
from vafscope.core.result import Result
from vafscope.files.writing import atomic
from vafscope.support.arrays import distinct
from vafscope.support.errors import InputError
from vafscope.support.version import __version__


def is_packed(path: Path) -> bool:
    return path.suffix == ".npz"


def pack_adjusted(path: Path, adjusted: Adjusted) -> None:
    _write(path, adjusted, record=_as_array(adjusted.result.model_dump_json()))


def pack_clustered(path: Path, clustered: Clustered) -> None:
    _write(path, clustered.adjusted, group=clustered.group, **clustered.assignment._asdict())


def packed_record(path: Path) -> bytes:
    with _opened(path) as (archive, _):
        return archive["record"].tobytes()


def unpack_adjusted(path: Path, result: Result) -> Adjusted:
    with _opened(path) as (archive, values_of):
        return _adjusted(archive, values_of, result)


def unpack_clustered(path: Path, result: Result) -> Clustered:
    with _opened(path) as (archive, values_of):
        assignment = Assignment(*(archive[name] for name in Assignment._fields))
        return Clustered(result, _adjusted(archive, values_of, result), assignment, archive["group"])


def _adjusted(archive: Any, values_of: dict[str, list[str]], result: Result) -> Adjusted:
    columns = {name: archive[name] for name in COLUMNS}
    columns |= {name: texts(values)[columns[name]] for name, values in values_of.items()}
    return Adjusted(result, Mutations(**columns, assembly=result.assembly), archive["use"])


def _write(path: Path, adjusted: Adjusted, **more: Any) -> None:
    """A column of text is stored as its distinct values, and each row's index among them."""
    columns, values_of = {name: getattr(adjusted.mutations, name) for name in COLUMNS}, {}
    for name in [name for name, column in columns.items() if column.dtype == object]:
        values_of[name], columns[name] = distinct(columns[name].tolist())
    about = _as_array(json.dumps({"version": __version__, "distinct": values_of}))
    with atomic(path) as partial, partial.open("wb") as stream:
        np.savez(stream, about=about, use=adjusted.use, **columns, **more)


def _as_array(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[str, list[str]]]]:
    try:
        with np.load(path) as archive:
            about = json.loads(archive["about"].tobytes())
            if about["version"] != __version__:
                raise InputError(f"{path.name}: written by vafscope {about['version']}. Make it again.")
            yield archive, about["distinct"]
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path.name}: missing, damaged, or not the output of the stage before.") from error

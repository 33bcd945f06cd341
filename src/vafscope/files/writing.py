"""Writing outputs so that nothing is lost or left half done."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from vafscope.files.bgzf import bgzf_blocks
from vafscope.files.reading import first_bytes
from vafscope.support.errors import InputError, OutputError

_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}
PARTIAL = ".vafscope-partial"
_OWNER_ONLY = 0o600
# What marks a file as ours lies within this much of its start.
_MARK_BYTES = 2000
OVERWRITE_REMEDY = "Choose another place for the output, or give --overwrite."


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` once the block has finished. A stream gets its content then."""
    with reporting_failure(path), _streaming(path) if is_stream(path) else _replacing(path.resolve()) as partial:
        yield partial


@contextmanager
def reporting_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror or error}).") from error


def replace_file(new: Path, path: Path) -> None:
    """Put `new` in the place of `path`, with the permissions that `path` had."""
    with suppress(FileNotFoundError):
        shutil.copymode(path, new)
    new.replace(path)


def is_stream(path: Path) -> bool:
    """Whether the path names an open descriptor, a device or a pipe, which must be written to and not replaced."""
    return _descriptor(path) is not None or path.is_char_device() or path.is_fifo()


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    partial = path.with_name(f".{path.name[:100]}.{os.getpid()}{PARTIAL}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        if path.exists():
            partial.touch(_OWNER_ONLY)  # the file may be private, and its successor must not be open meanwhile
        yield partial
        replace_file(partial, path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _streaming(path: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield (partial := Path(folder, "output"))
        # Opening /dev/stdout by name would start again at the top of the file behind it.
        descriptor = _descriptor(path)
        target = path if descriptor is None else os.dup(descriptor)
        with partial.open("rb") as content, open(target, "wb") as stream:  # noqa: PTH123
            shutil.copyfileobj(content, stream)


def _descriptor(path: Path) -> int | None:
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", str(path))
    return int(numbered[1]) if numbered else _STANDARD_STREAMS.get(str(path))


def write_bytes(path: Path, data: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(data)


def write_text(path: Path, text: str | Iterable[str]) -> None:
    """Write text or its pieces, with bgzip if the name ends in `.gz`. Equal text gives equal bytes."""
    with atomic(path) as partial, partial.open("wb") as raw:
        pieces = (piece.encode() for piece in ([text] if isinstance(text, str) else text))
        raw.writelines(bgzf_blocks(pieces) if path.suffix in (".gz", ".bgz") else pieces)


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse outputs that would replace an input or each other."""
    taken = {_identity(path): "an input" for path in inputs if path}
    for path in outputs:
        if path and not path.is_char_device():
            if (identity := _identity(path)) in taken:
                raise InputError(f"{path}: this output is also {taken[identity]}. Choose another output path.")
            taken[identity] = "another output"


def protect_others_files(marks: Mapping[Path, bytes]) -> None:
    """Refuse to replace a file whose start lacks the mark that vafscope writes there. An empty file may go."""
    for path, mark in marks.items():
        if path.is_file() and path.stat().st_size and not is_stream(path) and not has_mark(path, mark):
            raise InputError(f"{path}: exists, and vafscope did not write it. {OVERWRITE_REMEDY}")


def has_mark(path: Path, mark: bytes) -> bool:
    try:
        return mark in first_bytes(path, _MARK_BYTES)
    except InputError:
        return False


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino

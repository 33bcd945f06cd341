"""Writing outputs so that nothing is lost or left half done."""

import gzip
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vafscope.errors import InputError, OutputError


@contextmanager
def atomic(path: Path, keep: bool = True) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` once the block has finished."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name[:100]}.{os.getpid()}.vafscope-partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            if keep:
                partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror or error}).") from error


def write_bytes(path: Path, data: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(data)


def write_text(path: Path, text: str | Iterable[str]) -> None:
    """Write text or its pieces, with gzip if the name ends in `.gz`. Equal text gives equal bytes."""
    with atomic(path) as partial, partial.open("wb") as raw:
        pieces = (piece.encode() for piece in ([text] if isinstance(text, str) else text))
        if path.suffix == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=raw, mtime=0) as compressed:
                compressed.writelines(pieces)
        else:
            raw.writelines(pieces)


def write_bgzip(path: Path, pieces: Iterable[str], index: bool = False) -> None:
    """A VCF in blocked gzip, and if asked its tabix index."""
    import pysam

    pysam.set_verbosity(0)
    with atomic(path) as partial, atomic(path.with_name(f"{path.name}.text"), keep=False) as plain:
        with plain.open("w", encoding="utf-8", newline="") as text:
            text.writelines(pieces)
        pysam.tabix_compress(str(plain), str(partial), force=True)
        if index:
            with atomic(path.with_name(f"{path.name}.tbi")) as partial_index:
                pysam.tabix_index(str(partial), preset="vcf", index=str(partial_index), force=True)


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse outputs that would replace an input or each other."""
    taken = {_identity(path): "an input" for path in inputs if path}
    for path in outputs:
        if path and not path.is_char_device():
            if (identity := _identity(path)) in taken:
                raise InputError(f"{path}: this output is also {taken[identity]}. Choose another output path.")
            taken[identity] = "another output"


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino

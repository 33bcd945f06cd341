"""Lines of a plain, gzip or bgzip file, whatever its name."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from itertools import accumulate
from pathlib import Path

import charset_normalizer
from isal import igzip, isal_zlib

from vafscope.files.bgzf import BGZF_END
from vafscope.files.urls import is_url, location_text
from vafscope.support.errors import InputError
from vafscope.support.limits import MAX_LINE_BYTES, MAX_PIPE_BYTES, MAX_RECORDS, MAX_SMALL_TABLE_BYTES, MAX_TEXT_BYTES

# Larger blocks split more slowly, since their cells no longer fit the processor's cache.
_BLOCK = 1 << 18
_LINES_BEFORE_COUNTING, _ROOM_FOR_HEADERS = 1_200_000, 1000
# What Excel saves as "CSV UTF-8", "Unicode text" and "CSV".
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_pipes: dict[int, bytes] = {}


@contextmanager
def open_binary(path: Path) -> Iterator[BufferedIOBase]:
    """The file's bytes, decompressed."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on names that are too long)
        if is_url(path):
            raise InputError(
                f"{location_text(path)}: a URL that was not fetched. Only the Nextflow pipeline fetches URLs, "
                "and only those that answer. Download the file, and give its path."
            )
        raise InputError(f"{path}: no such file. Check the path.")
    if not path.is_file() and not path.is_fifo():
        raise InputError(f"{path.name}: not a regular file. Give the path of a file.")
    try:
        with BytesIO(_pipe_content(path)) if path.is_fifo() else path.open("rb") as raw:
            start = raw.read(16)
            if start[:4] == BGZF_END[:4] and start[12:14] == b"BC":
                raw.seek(max(raw.seek(0, os.SEEK_END) - len(BGZF_END), 0))
                if raw.read() != BGZF_END:
                    raise EOFError
            raw.seek(0)
            yield igzip.GzipFile(fileobj=raw) if start[:2] == BGZF_END[:2] else raw
    except (EOFError, isal_zlib.error, igzip.BadGzipFile) as error:  # type: ignore[misc]
        raise InputError(f"{path.name}: the compressed file is truncated or damaged. Copy it again.") from error
    except OSError as error:
        raise InputError(f"{path.name}: cannot be read ({error.strerror}).") from error


def is_pipe(path: Path) -> bool:
    return os.path.exists(path) and path.is_fifo()  # noqa: PTH110


def is_readable(path: Path) -> bool:
    return os.access(path, os.R_OK) and not path.is_dir()


def forget_pipes() -> None:
    """A named pipe may carry something else when it is next given."""
    _pipes.clear()


def _pipe_content(path: Path) -> bytes:
    if (inode := path.stat().st_ino) not in _pipes:
        with path.open("rb") as pipe:
            _pipes[inode] = pipe.read(MAX_PIPE_BYTES + 1)
    if len(_pipes[inode]) > MAX_PIPE_BYTES:
        raise InputError(f"{path}: more than the limit of {MAX_PIPE_BYTES:,} bytes for a pipe. Save it as a file.")
    return _pipes[inode]


def is_gzip(path: Path) -> bool:
    with open_binary(path) as stream:
        return isinstance(stream, igzip.GzipFile)


def first_bytes(path: Path, size: int = 1 << 16) -> bytes:
    with open_binary(path) as stream:
        start = stream.read(size)
    if not start.strip():
        raise InputError(f"{path.name}: the file is empty. Check the step that wrote it.")
    return start


def text_blocks(path: Path, max_lines: int = MAX_RECORDS, any_encoding: bool = False) -> Iterator[str]:
    """Runs of whole lines. Every line ends in a line feed, except perhaps the file's last.

    With `any_encoding`, a small file may be in any encoding that a spreadsheet saves.
    """
    lines, counted = 0, False
    for text in _decoded_blocks(path, any_encoding):
        lines += text.count("\n")
        # Counting lines is far quicker than parsing them, so a long file is measured before the work goes on.
        if not counted and lines > min(max_lines, _LINES_BEFORE_COUNTING):
            totals = accumulate(block.count("\n") for block in _decoded_blocks(path, any_encoding))
            if any(total > max_lines + _ROOM_FOR_HEADERS for total in totals):
                raise InputError(f"{path.name}: more than the limit of {max_lines:,} lines.")
            counted = True
        yield text


def _as_utf8(stream: BufferedIOBase, file: str) -> BytesIO:
    # Tables are not prose, so no reading is rejected for looking messy.
    text = charset_normalizer.from_bytes(stream.read(), cp_isolation=_ENCODINGS, threshold=math.inf).best()
    if text is None:
        raise _not_text(file)
    return BytesIO(str(text).encode())


def _not_text(file: str) -> InputError:
    return InputError(f"{file}: not a text file. If it is a spreadsheet, save it as 'CSV UTF-8'.")


def _decoded_blocks(path: Path, any_encoding: bool) -> Iterator[str]:
    with open_binary(path) as stream:
        if any_encoding and not isinstance(stream, igzip.GzipFile) and path.stat().st_size <= MAX_SMALL_TABLE_BYTES:
            stream = _as_utf8(stream, path.name)
        rest, size = b"", 0
        while block := rest + (fresh := stream.read(_BLOCK)):
            size += len(fresh)
            end = (block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1) if fresh else len(block)
            block, rest = block[:end], block[end:]
            if len(rest) > MAX_LINE_BYTES:
                raise InputError(f"{path.name}: a line is longer than the limit of {MAX_LINE_BYTES:,} bytes.")
            if size > MAX_TEXT_BYTES:
                raise InputError(f"{path.name}: larger than the limit of {MAX_TEXT_BYTES:,} bytes of text.")
            text = block.decode("utf-8-sig", "replace")
            if "\0" in text:
                raise _not_text(path.name)
            if text:
                yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def file_identity(path: Path) -> object:
    """A value that changes whenever the file is replaced or written to. None for a file that is absent."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns

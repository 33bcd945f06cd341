"""Gzip in the blocks that htslib can index (SAM specification, 4.1). pysam's writer takes ten times as long."""

import struct
from collections.abc import Iterable, Iterator

from zlib_ng import zlib_ng

# bgzip's last block is empty, so that a file cut between blocks can be told from a whole one.
BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
# Even if it does not compress, a block of this size stays under the format's limit of 64 KiB.
BLOCK_BYTES = 60_000
# Level 1 saves a third of the time, and makes files 40% larger.
_LEVEL = 2


def bgzf_blocks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """All but the last hold `BLOCK_BYTES` of the text. The last ends with the mark of the file's end."""
    rest = b""
    for piece in pieces:
        rest += piece
        whole = len(rest) - len(rest) % BLOCK_BYTES
        yield from (_block(rest[start : start + BLOCK_BYTES]) for start in range(0, whole, BLOCK_BYTES))
        rest = rest[whole:]
    yield (_block(rest) if rest else b"") + BGZF_END


def _block(data: bytes) -> bytes:
    # zlib-ng's bytes depend on the data alone. isal is quicker, but its bytes differ in about 1 process of 300.
    packed = zlib_ng.compress(data, _LEVEL, wbits=-zlib_ng.MAX_WBITS)
    header, trailer = BGZF_END[:16], struct.pack("<II", zlib_ng.crc32(data), len(data))
    size = len(header) + 2 + len(packed) + len(trailer)
    return header + struct.pack("<H", size - 1) + packed + trailer

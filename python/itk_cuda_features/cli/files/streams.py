# SPDX-License-Identifier: Apache-2.0
"""Moves pixels between files and arrays with no copy. ISA-L does the gzip, on all cores when writing."""

import contextlib
import io
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from isal import igzip, igzip_lib, igzip_threaded, isal_zlib

from ..._types import Array
from .arrays import cores
from .model import Destination, damaged

GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_BYTES = 1 << 20
# These two have no annotations.
_gzip: Any = igzip
_parallel_gzip: Any = igzip_threaded


class _Zlib(io.RawIOBase):
    """The one zlib or gzip stream that a file has at its position. No library has such a reader."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        is_gzip = file.read(2) == GZIP_MAGIC
        file.seek(-2, io.SEEK_CUR)
        self._file = file
        self._codec = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP if is_gzip else igzip_lib.DECOMP_ZLIB)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = b""
        while not block and not self._codec.eof:
            packed = self._file.read(_BLOCK_BYTES) if self._codec.needs_input else b""
            if self._codec.needs_input and not packed:
                raise EOFError
            block = self._codec.decompress(packed, len(buffer))
        buffer[: len(block)] = block
        return len(block)


@contextlib.contextmanager
def decompressed(path: Path, file: io.BufferedIOBase, codec: str | None) -> Iterator[io.BufferedIOBase]:
    """The rest of a file, through the codec "gzip", "zlib" or "bzip2", or through none."""
    try:
        if codec == "bzip2":
            import bz2

            yield bz2.BZ2File(file)
        elif codec == "zlib":
            yield io.BufferedReader(_Zlib(file))
        else:
            yield _gzip.open(file) if codec else file
    except (EOFError, OSError, igzip_lib.IsalError) as error:
        if getattr(error, "errno", None):
            raise
        raise damaged(path, "it does not decompress") from error


def fill(path: Path, stream: io.BufferedIOBase, values: Array) -> None:
    """Reads a contiguous array, and then one byte more, which makes a codec verify its checksum."""
    buffer = values.data.cast("B")
    done = 0
    while done < len(buffer):
        count = stream.readinto(buffer[done : done + _BLOCK_BYTES])
        if not count:
            raise too_short(path, done, len(buffer))
        done += count
    stream.read(1)


def too_short(path: Path, count: int, expected: int, what: str = "bytes of pixels") -> Exception:
    return damaged(path, f"it holds {count} of the {expected} {what} that its header describes")


def write_blocks(file: io.BufferedIOBase, blocks: Iterable[Any], compress: bool) -> None:
    """Writes bytes or contiguous arrays, as they are or as one gzip stream."""
    with contextlib.ExitStack() as stack:
        if compress:
            file = stack.enter_context(_parallel_gzip.open(file, "wb", compresslevel=1, threads=cores()))
        for block in blocks:
            file.write(memoryview(block).cast("B"))


def as_zlib(pixels: Array) -> list[Any]:
    """The blocks of a zlib stream, which is a gzip stream with another start and another checksum."""
    packed = io.BytesIO()
    with ThreadPoolExecutor(1) as thread:
        checksum = thread.submit(isal_zlib.adler32, pixels.data.cast("B"))
        write_blocks(packed, [pixels], compress=True)
    return [b"\x78\x01", packed.getbuffer()[10:-8], checksum.result().to_bytes(4, "big")]


def write_header_and_pixels(destination: Destination, lines: list[str], blocks: Iterable[Any], compress: bool) -> None:
    """Writes the pixels behind a text header, or to their own file."""
    destination.file.write_bytes("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
    with (destination.data_file or destination.file).open("ab") as file:
        write_blocks(file, blocks, compress)

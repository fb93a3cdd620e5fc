# SPDX-License-Identifier: Apache-2.0
"""Moves pixels between files and arrays with no copy. ISA-L does the gzip, on all cores when writing."""

import contextlib
import io
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from isal import igzip_lib, igzip_threaded, isal_zlib

from ..._types import Array
from .arrays import cores
from .model import Destination, damaged

GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_BYTES = 1 << 20


class _Inflated(io.RawIOBase):
    """A zlib stream, or the members of a gzip one. Unlike Python's gzip, zlib and ITK ignore what follows them."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file = file
        self._start()

    def _peek(self) -> bytes:
        magic = self._file.read(2)
        self._file.seek(-len(magic), io.SEEK_CUR)
        return magic

    def _start(self) -> None:
        wrapper = igzip_lib.DECOMP_GZIP if self._peek() == GZIP_MAGIC else igzip_lib.DECOMP_ZLIB
        self._codec = igzip_lib.IgzipDecompressor(wrapper)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = b""
        while not block and not self._codec.eof:
            packed = self._file.read(_BLOCK_BYTES) if self._codec.needs_input else b""
            if self._codec.needs_input and not packed:
                raise EOFError
            block = self._codec.decompress(packed, len(buffer))
            if self._codec.eof:
                self._file.seek(-len(self._codec.unused_data), io.SEEK_CUR)
                if self._peek() == GZIP_MAGIC:
                    self._start()
        buffer[: len(block)] = block
        return len(block)


@contextlib.contextmanager
def decompressed(path: Path, file: io.BufferedIOBase, codec: str | None) -> Iterator[io.BufferedIOBase]:
    """The rest of a file, through the codec "deflate" or "bzip2", or through none."""
    try:
        if codec == "bzip2":
            import bz2

            yield bz2.BZ2File(file)
        else:
            yield io.BufferedReader(_Inflated(file)) if codec else file
    except (EOFError, OSError, igzip_lib.IsalError) as error:  # type: ignore[misc, unused-ignore]
        if getattr(error, "errno", None):
            raise
        raise damaged(path, "it does not decompress") from error


def skip(stream: io.BufferedIOBase, count: int, then_left: int) -> io.BufferedIOBase:
    """Skips `count` bytes, or if that is negative, all but the last `then_left`."""
    if not stream.seekable():
        stream.read(max(count, 0))
        return stream if count >= 0 else io.BytesIO(stream.read()[-then_left:])
    start = stream.tell()
    stream.seek(start + count if count >= 0 else max(start, stream.seek(0, io.SEEK_END) - then_left))
    return stream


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
    parallel_gzip: Any = igzip_threaded.open
    stream = parallel_gzip(file, "wb", compresslevel=1, threads=cores()) if compress else contextlib.nullcontext(file)
    # ISA-L raises one error twice, on which an ExitStack would loop for ever.
    with stream as target:
        for block in blocks:
            target.write(memoryview(block).cast("B"))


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

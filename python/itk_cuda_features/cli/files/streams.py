# SPDX-License-Identifier: Apache-2.0
"""Moves pixels between files and arrays with no copy. ISA-L does the gzip, on all cores when writing."""

import contextlib
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from isal import igzip, igzip_threaded, isal_zlib

from ..._types import Array
from .arrays import cores
from .model import Destination, damaged

GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_BYTES = 1 << 20


@contextlib.contextmanager
def decompressed(path: Path, file: io.BufferedIOBase, codec: str | None) -> Iterator[io.BufferedIOBase]:
    """The rest of a file, through the codec "gzip" or "bzip2" or through none."""
    try:
        if codec == "bzip2":
            import bz2

            yield bz2.BZ2File(file)
        else:
            yield igzip.IGzipFile(fileobj=file, mode="rb") if codec else file
    except (EOFError, OSError, isal_zlib.error) as error:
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
            file = stack.enter_context(igzip_threaded.open(file, "wb", compresslevel=1, threads=cores()))
        for block in blocks:
            file.write(memoryview(block).cast("B"))


def write_header_and_pixels(destination: Destination, lines: list[str], blocks: Iterable[Any], compress: bool) -> None:
    """Writes the pixels behind a text header, or to their own file."""
    destination.file.write_bytes("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
    with (destination.data_file or destination.file).open("ab") as file:
        write_blocks(file, blocks, compress)

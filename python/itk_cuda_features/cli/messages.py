# SPDX-License-Identifier: Apache-2.0
"""What the program says. Whatever comes from a file or a name reaches the terminal as text, never as an escape."""

import os
import sys
import threading
from typing import TextIO

from .._layout import Pixels
from .._raster import Raster

PROGRAM = "itk-cuda-features"

_lock = threading.Lock()
_warned: set[str] = set()


class Failure(Exception):
    """The cause of a failed run, in whole sentences for the user."""


def quoted(path: str | os.PathLike[str]) -> str:
    return f'"{as_text(os.fspath(path))}"'


def as_text(text: str) -> str:
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def described(raster: Raster) -> str:
    """Such as "20 volumes of 64 x 64 x 30 int16 pixels"."""
    series = f"{raster.volumes} volumes of " if raster.is_series else ""
    return f"{series}{' x '.join(map(str, raster.size))} {described_pixels(raster)}"


def described_pixels(raster: Raster) -> str:
    """Such as "int16 pixels" or "pixels of 3 float32 components"."""
    name = raster.pixels.dtype.name
    if raster.kind is Pixels.COLOURS:
        return f"{name} colour pixels"
    return f"pixels of {raster.components} {name} components" if raster.components else f"{name} pixels"


def _print(line: str, stream: TextIO) -> None:
    with _lock:
        print(as_text(line), file=stream, flush=True)


def tell(*lines: str) -> None:
    for line in lines:
        _print(line, sys.stdout)


def complain(message: str) -> None:
    _print(f"{PROGRAM}: {' '.join(message.splitlines())}", sys.stderr)


def warn(message: str) -> None:
    """Says each thing once, however many volumes and inputs it holds for."""
    if message not in _warned:
        _warned.add(message)
        complain(f"warning: {message}")

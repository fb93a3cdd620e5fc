# SPDX-License-Identifier: Apache-2.0
"""What the program says. Whatever comes from a file or a name reaches the terminal as text, never as an escape."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import TextIO

from .. import _progress
from .._core import Error
from .._layout import Pixels
from .._raster import Raster

PROGRAM = "itk-cuda-features"

_lock = threading.Lock()
_bars: list[_progress.Bar] = []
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


def cause_of(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    return str(error) if isinstance(error, (Failure, Error)) else f"{type(error).__name__}: {error}"


def _print(lines: Sequence[str], stream: TextIO) -> None:
    # The results matter more than their report, so a closed pipe ends no run.
    with _lock, contextlib.suppress(OSError):
        for bar in _bars:
            bar.clear()
        print(*map(as_text, lines), sep="\n", file=stream, flush=True)


def tell(*lines: str) -> None:
    _print(lines, sys.stdout)


def complain(message: str) -> None:
    _print([f"{PROGRAM}: {' '.join(message.splitlines())}"], sys.stderr)


@contextlib.contextmanager
def progress(label: str) -> Iterator[None]:
    """Shows how far the filters within are, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    _bars.append(bar := _progress.Bar(label))
    try:
        with _progress.reported_to(bar):
            yield
    finally:
        bar.clear()
        _bars.remove(bar)


def forget_warnings() -> None:
    _warned.clear()


def warn(message: str) -> None:
    """Says each thing once, however many volumes and inputs it holds for."""
    if message not in _warned:
        _warned.add(message)
        complain(f"warning: {message}")

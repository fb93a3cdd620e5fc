# SPDX-License-Identifier: Apache-2.0
"""What the headers of NRRD and MetaImage have in common: lines of text, and pixels in other files."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..._types import Array
from ..messages import quoted
from .model import unreadable
from .streams import too_short

_LONGEST_LINE = 1 << 24


def lines_of(file: io.BufferedIOBase) -> Iterator[str]:
    """Leaves the file behind the line that was last given. Bytes that are not UTF-8 survive a round trip."""
    while line := file.readline(_LONGEST_LINE):
        yield line.decode("utf-8-sig", "surrogateescape").rstrip("\r\n")


def refuse_decimal_commas(path: Path, line: str) -> None:
    if re.search(r"\d,\d", line):
        raise unreadable(
            path,
            f'the line "{line}" has commas, which may be decimal commas or separators. '
            "Write decimal points, and spaces between the numbers",
        )


def numbered_names(pattern: str, first: int, last: int, step: int) -> Iterator[str]:
    return (pattern % number for number in range(first, last + (1 if step > 0 else -1), step))


def require_data_files(path: Path, files: Sequence[Path], count: int) -> None:
    if len(files) != count:
        raise unreadable(path, f"it names {len(files)} data files, and its size needs {count}")
    for file in files:
        if not file.is_file():
            raise unreadable(path, f"its pixels, {quoted(file)}, are missing")


def numbers_in(path: Path, text: bytes, count: int) -> Array:
    """Pixels that are written as text. Decimal commas show in that there are more numbers than pixels."""
    words = text.replace(b",", b" ").split()
    if len(words) != count and b"," in text:
        raise unreadable(path, "its pixels have commas, which may be decimal commas. Write decimal points")
    if len(words) < count:
        raise too_short(path, len(words), count, "numbers")
    if len(words) > count:
        raise unreadable(path, f"it holds {len(words)} numbers, and its header describes {count}")
    return np.array(words, np.float64)

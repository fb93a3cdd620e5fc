# SPDX-License-Identifier: Apache-2.0
"""DICOM files and folders. Telling them from other inputs imports no library."""

import re
from pathlib import Path

from ..model import ImageFile
from ..slices import files_in

EXTENSIONS = (".dcm", ".dicom", ".ima")

# Old files have no preamble. They start with a low tag of group 2 or 8, and then its type or its short length.
_BARE_START = re.compile(rb"([\x02\x08]\0[\0-\x18]\0|\0\x08\0[\0-\x18])(UL|OB|CS|DA|UI|[\x02-\x7e]\0\0\0)")


def has_signature(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(132)
    return start[128:] == b"DICM" or bool(_BARE_START.match(start))


def is_dicom(path: Path) -> bool:
    """Whether a file is DICOM by its name or its content, or a folder holds such a file."""
    if path.is_dir():
        return any(map(is_dicom, files_in(path)))
    return path.suffix.lower() in EXTENSIONS or has_signature(path)


def open_file(path: Path, series: int | None = None, even_slices: bool = False) -> ImageFile:
    """Opens a file, or a folder's series. Series are counted from 1."""
    from .series import open_series

    return open_series(path, series, even_slices)

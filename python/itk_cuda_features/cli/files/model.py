# SPDX-License-Identifier: Apache-2.0
"""What a format's reader returns, and the errors that all formats share."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..._layout import Grid
from ..._raster import Raster
from ..._types import Array
from ..messages import Failure, quoted


@dataclasses.dataclass(frozen=True)
class Header:
    """What a file says beside its pixels and its grid. A result inherits it, and a writer keeps what still holds."""

    #: Whether the direction says where a patient's left, back and head are.
    is_anatomical: bool = False
    #: The seconds between the volumes of a series, or None where the file does not say.
    time_step: float | None = None
    #: The 3D grid of a volume of one slice, which filters get as a 2D image.
    place: Grid | None = None
    #: A format's own fields, under the name of the format.
    fields: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    #: The step between the volumes of a series, where the file gives a number and no unit of time.
    bare_step: float | None = None
    #: That of the image whose grid a result has taken, if it is another than its input.
    reference: "Header | None" = None


@dataclasses.dataclass(frozen=True)
class ImageFile:
    """A file, or a folder of slices, of which only the headers have been read."""

    #: Its pixels are `Unread`, and its header is a `Header`. A volume of one slice is still 3D here.
    raster: Raster
    #: Gives the values that the file means, in the shape and type that `raster` announces.
    read: Callable[[], Any]
    #: The other files that hold its pixels.
    data_files: Sequence[Path] = ()
    #: The axes, from x on, for which the file gives no spacing. The grid has 1 there.
    unspaced: Sequence[int] = ()
    #: The matrix that turns its vectors into ITK's axes, or None where they are in those.
    frame: Array | None = None
    #: The millimetres in the unit of lengths in options, where that is not the raster's own.
    working_unit: float | None = None
    #: Whether the series may as well be the components of a vector or a tensor, as a list in NRRD may.
    series_is_list: bool = False


@dataclasses.dataclass(frozen=True)
class Destination:
    """Where a writer puts an image. The paths are hidden ones, which are renamed afterwards."""

    file: Path
    compress: bool
    #: The file for the pixels of a detached header, and the name that it will have.
    data_file: Path | None = None
    data_name: str | None = None


def unreadable(path: Path, cause: str) -> Failure:
    """`cause` is a clause, in lower case and with no full stop."""
    return Failure(f"Cannot read {quoted(path)}: {cause}.")


def damaged(path: Path, cause: str) -> Failure:
    """Only for what no valid file does."""
    return Failure(f"{quoted(path)} is truncated or damaged: {cause}.")


def not_held(path: Path, format_name: str, what: str, remedy: str = "") -> Failure:
    return unwritable(path, f"{format_name} does not hold {what}. Use {remedy}.nrrd or .mha")


def unwritable(path: Path, cause: str) -> Failure:
    return Failure(f"Cannot write {quoted(path)}: {cause}.")

# SPDX-License-Identifier: Apache-2.0
"""A folder of TIFF or PNG pictures, as one volume."""

import dataclasses
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..._layout import IDENTITY, Grid
from ..._raster import Unread
from ..._types import Array
from ..messages import Failure, quoted
from .model import Header, ImageFile, unreadable

EXTENSIONS = (".tif", ".tiff", ".png")


class Picture(NamedTuple):
    """What a picture says of the stack that it was taken from. It is the header's field "picture"."""

    #: In the unit of its grid.
    slice_distance: float | None = None
    #: Whether it belongs to an OME set of which files are missing.
    is_of_broken_set: bool = False


def _name_with_numbers(path: Path) -> tuple[str, str]:
    """Pads numbers, so that "z2" sorts before "z10"."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), path.name), path.name


def files_in(folder: Path) -> list[Path]:
    """The files that are not hidden, in the order of the numbers in their names."""
    shown = (path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file())
    return sorted(shown, key=_name_with_numbers)


def _picture(file: ImageFile) -> Picture:
    picture: Picture = file.raster.header.fields.get("picture", Picture())
    return picture


def _plane_shape(file: ImageFile) -> tuple[int, ...]:
    return tuple(file.raster.pixels.shape[file.raster.dimension - 2 :])


def _pixel_size(file: ImageFile) -> Array:
    return np.multiply(file.raster.placed.spacing[:2], file.raster.unit or 1)


def _require_slice(path: Path, file: ImageFile, first_path: Path, first: ImageFile) -> None:
    both = f"The slices {quoted(first_path)} and {quoted(path)}"
    if _picture(file).is_of_broken_set:
        raise unreadable(path.parent, f"{quoted(path.name)} is one part of an OME set, of which files are missing")
    if file.raster.is_series or file.raster.size[2:] not in ((), (1,)):
        raise Failure(f"{quoted(path)} is a volume, not a slice. Name such files instead of their folder.")
    if _plane_shape(file) != _plane_shape(first):
        raise Failure(f"{both} differ in size or in their number of channels.")
    if not np.allclose(_pixel_size(file), _pixel_size(first), rtol=1e-3, atol=0):
        raise Failure(f"{both} differ in the spacing of their pixels.")


def open_folder(path: Path, open_picture: Callable[[Path], ImageFile]) -> ImageFile:
    paths = [file for file in files_in(path) if file.suffix.lower() in EXTENSIONS]
    if not paths:
        raise Failure(f"The folder {quoted(path)} holds no DICOM, TIFF or PNG slices. Subfolders are not searched.")
    first = open_picture(paths[0])
    # Each file of an OME set opens the whole set.
    if {file.resolve() for file in paths[1:]} <= {file.resolve() for file in first.data_files}:
        return dataclasses.replace(first, data_files=[paths[0], *first.data_files])
    slices = []
    for file in paths:
        slices.append(open_picture(file))
        _require_slice(file, slices[-1], paths[0], first)

    plane = _plane_shape(first)
    pixels = Unread((len(paths), *plane), np.result_type(*{file.raster.pixels.dtype for file in slices}))

    def read() -> Array:
        volume = np.empty(*pixels)
        for index, file in enumerate(slices):
            volume[index] = file.read().reshape(plane)
        return volume

    distance = _picture(first).slice_distance
    grid = Grid((*first.raster.placed.spacing[:2], distance or 1.0), IDENTITY[3], (0.0, 0.0, 0.0))
    unspaced = [axis for axis in first.unspaced if axis < 2] + ([] if distance else [2])
    raster = first.raster._replace(pixels=pixels, grid=grid, header=Header())
    return ImageFile(raster, read, paths, unspaced, working_unit=first.working_unit)

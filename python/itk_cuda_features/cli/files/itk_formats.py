# SPDX-License-Identifier: Apache-2.0
"""The formats that SimpleITK reads, such as VTK, MRC, MINC and GIPL."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from ..._layout import Pixels
from ..._raster import Raster
from ..._types import Array
from ..messages import Failure, quoted
from . import grids, isolation, streams
from .model import Header, ImageFile, unreadable

_HEADER_BYTES = {".gipl": 256, ".mrc": 1024, ".rec": 1024}
_VTK_HEADER = re.compile(rb"(?si)# vtk .*?\nBINARY\s.*?\n(LOOKUP_TABLE|COLOR_SCALARS|VECTORS) [^\n]*\n")


def raster_of(path: Path, image: dict[str, Any], kind: Pixels) -> Raster:
    """From the answer of `itk_worker.describe`."""
    size, beyond, spacing = image["size"][:3], image["size"][3:], image["spacing"]
    if len(size) < 2:
        raise unreadable(path, "it is not a 2D or 3D image")
    if sum(length > 1 for length in beyond) > 1:
        raise unreadable(path, "it has several axes beyond x, y and z, and a series has one")
    steps = np.reshape(image["direction"], (len(spacing), -1)) * spacing
    grid = grids.grid_of(steps[:3, :3], np.array(image["origin"][:3]), np.abs(spacing[:3]))
    raster = grids.unread(path, size, math.prod(beyond), image["components"], image["dtype"], kind, grid)
    step = next((abs(step) for step, length in zip(spacing[3:], beyond, strict=True) if length > 1), None)
    return raster._replace(header=Header(is_anatomical=len(size) == 3, bare_step=step))


def _require_whole(path: Path, pixel_bytes: int) -> None:
    """ITK's readers of these uncompressed formats make up the pixels that are missing."""
    with path.open("rb") as file:
        vtk = _VTK_HEADER.match(file.read(4096))
    header_bytes = vtk.end() if vtk else _HEADER_BYTES.get(path.suffix.lower())
    if header_bytes and (held := path.stat().st_size - header_bytes) < pixel_bytes:
        raise streams.too_short(path, max(held, 0), pixel_bytes)


def open_file(path: Path, image_io: str = "") -> ImageFile:
    """With no `image_io`, ITK finds the format."""
    name = str(path.absolute())
    image = isolation.call("describe", name, image_io)
    if image is None:
        raise Failure(
            f"{quoted(path)} is in no format that the program reads. The usual ones are NIfTI, NRRD, MetaImage, "
            "TIFF, PNG, DICOM and OME-Zarr."
        )
    # SimpleITK does not tell colours from vectors.
    is_colour = bool(image_io) or (image["dtype"] == np.uint8 and image["components"] in (3, 4))
    raster = raster_of(path, image, Pixels.COLOURS if is_colour else Pixels.VECTORS)

    def read() -> Array:
        _require_whole(path, raster.pixels.nbytes)
        pixels: Array = isolation.call("read", name, image_io)
        return pixels.reshape(raster.pixels.shape)

    return ImageFile(raster, read)

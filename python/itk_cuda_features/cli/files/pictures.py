# SPDX-License-Identifier: Apache-2.0
"""PNG, JPEG and BMP, through SimpleITK."""

import contextlib
import dataclasses
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..._layout import Pixels
from ..._raster import Raster
from ..._types import Array
from ..messages import described_pixels
from . import grids, isolation, itk_formats
from .model import Destination, ImageFile, damaged, not_held, unreadable

_READERS = {b"\x89PNG": "PNGImageIO", b"\xff\xd8\xff": "JPEGImageIO", b"BM": "BMPImageIO"}
# The offset of the colour type in a PNG, and two of its values.
_COLOUR_TYPE, _GREY, _GREY_AND_ALPHA = 25, 0, 4
_EXIF_ORIENTATION = 0x0112
# For each value of that tag: whether rows and columns are swapped, and then the axes to reverse.
_UPRIGHT = {
    2: (False, (1,)),
    3: (False, (0, 1)),
    4: (False, (0,)),
    5: (True, ()),
    6: (True, (1,)),
    7: (True, (0, 1)),
    8: (True, (0,)),
}


@contextlib.contextmanager
def _errors_as_damage(path: Path, image_io: str) -> Iterator[None]:
    """ITK reads every valid PNG. The other formats have variants that it lacks."""
    try:
        yield
    except isolation.LibraryError as error:
        if image_io != "PNGImageIO" or isinstance(error, isolation.LibraryCrash):
            raise
        raise damaged(path, str(error)) from error


def _checked_orientation(path: Path, image_io: str) -> int:
    """ITK's readers of JPEG and BMP make up missing pixels and ignore the orientation, so Pillow looks first."""
    from PIL import BmpImagePlugin, JpegImagePlugin

    kind = JpegImagePlugin.JpegImageFile if image_io == "JPEGImageIO" else BmpImagePlugin.BmpImageFile
    try:
        with kind(path) as picture:
            picture.draft(None, (1, 1))
            picture.load()
            return int(picture.getexif().get(_EXIF_ORIENTATION, 1))
    except (OSError, SyntaxError) as error:
        if "unsupported" in str(error).lower() or "cannot handle" in str(error):
            raise
        raise damaged(path, str(error)) from error


def _open_grey_with_alpha(path: Path, start: bytes) -> ImageFile:
    """SimpleITK has no type for such a PNG. A grey that is marked as transparent is read as that grey."""
    width, height, bits, colour_type = struct.unpack_from(">IIBB", start, 16)
    components, dtype = 2 if colour_type == _GREY_AND_ALPHA else 1, np.dtype("u2" if bits == 16 else "u1")
    grid = grids.grid_of(np.eye(2), np.zeros(2))
    raster = grids.unread(path, (width, height), 1, components, dtype, Pixels.COLOURS, grid)

    def read() -> Array:
        import imagecodecs

        try:
            pixels = np.atleast_3d(imagecodecs.png_decode(path.read_bytes()))
        except imagecodecs.PngError as error:
            raise damaged(path, f'libpng says "{error}"') from error
        return pixels[..., :components].reshape(raster.pixels.shape)

    return ImageFile(raster, read, unspaced=[0, 1])


def open_file(path: Path) -> ImageFile:
    with path.open("rb") as stream:
        start = stream.read(1 << 16)
    image_io = next((name for magic, name in _READERS.items() if start.startswith(magic)), None)
    if image_io is None:
        raise unreadable(path, f"it is not a {path.suffix[1:].upper()} file, whatever its extension says")
    if image_io == "PNGImageIO" and len(start) > _COLOUR_TYPE:
        has_transparent_grey = start[_COLOUR_TYPE] == _GREY and b"tRNS" in start.partition(b"IDAT")[0]
        if has_transparent_grey or start[_COLOUR_TYPE] == _GREY_AND_ALPHA:
            return _open_grey_with_alpha(path, start)
    orientation = 1 if image_io == "PNGImageIO" else _checked_orientation(path, image_io)
    swaps, reversed_axes = _UPRIGHT.get(orientation, (False, ()))
    with _errors_as_damage(path, image_io):
        stored = itk_formats.open_file(path, image_io)

    def read() -> Array:
        with _errors_as_damage(path, image_io):
            pixels: Array = stored.read()
        return np.flip(pixels.swapaxes(0, 1) if swaps else pixels, reversed_axes)

    raster, grid = stored.raster, stored.raster.placed
    if swaps:
        pixels = grids.reshaped(raster.pixels, (*raster.size, *raster.pixels.shape[2:]))
        raster = raster._replace(pixels=pixels, grid=grid._replace(spacing=grid.spacing[::-1]))
    return dataclasses.replace(stored, raster=raster, read=read, unspaced=[0, 1] if grid.spacing == (1, 1) else [])


def require_holds(path: Path, raster: Raster) -> None:
    if grids.spanned_axes(raster) == 3 or raster.is_series:
        raise not_held(path, "PNG", "a volume")
    if raster.components and raster.kind is not Pixels.COLOURS:
        raise not_held(path, "PNG", described_pixels(raster))
    if raster.pixels.dtype not in (np.uint8, np.uint16):
        raise not_held(path, "PNG", described_pixels(raster), "--type, or ")


def write(destination: Destination, raster: Raster) -> None:
    pixels = raster.pixels[0] if raster.dimension == 3 else raster.pixels
    destination.file.write_bytes(isolation.call("encode_png", pixels, raster.placed.spacing[:2]))

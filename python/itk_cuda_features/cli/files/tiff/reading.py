# SPDX-License-Identifier: Apache-2.0
"""Gives the pages of a TIFF their axes, their values and their calibration."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import PHOTOMETRIC

from ...._layout import IDENTITY, Grid, Pixels
from ...._raster import Raster, Unread
from ...._types import Array
from ...messages import quoted, warn
from ..calibration import Calibration, in_seconds, millimetres_in
from ..model import Header, ImageFile, unreadable
from ..slices import Picture
from .stack import Stack, opened

_ROLES = "TZYXC"
#: For the values of the tag Orientation: the stored axes that run backwards. From 5 on, x and y also trade places.
_REVERSED = {2: "X", 3: "XY", 4: "Y", 6: "Y", 7: "XY", 8: "X"}
_JPEG = (6, 7, 33007, 34892)
_IMAGEJ_POLYNOMIALS, _IMAGEJ_UNCALIBRATED = range(4), 20


def _roles(series: tifffile.TiffPageSeries, path: Path) -> str:
    """A letter of `_ROLES` for each axis that is longer than 1, and for x and y. Others get a space."""
    named = series.axes.upper().replace("S", "C")
    roles = [axis if length > 1 or axis in "XY" else " " for axis, length in zip(named, series.shape, strict=True)]
    for index in reversed(range(len(roles))):
        if roles[index] not in _ROLES + " ":
            is_unnamed = roles[index] in "QI"
            roles[index] = "C" if "X" in roles[:index] else "Z" if is_unnamed and "Z" not in roles else "T"
    if any(roles.count(role) > 1 for role in _ROLES) or not {"X", "Y"} <= set(roles):
        raise unreadable(path, "it has more axes than x, y, z, a series and the components of a pixel")
    return "".join(roles)


def _arranged(stored: Array, roles: str, orientation: int) -> Array:
    """A view in the order of a raster's axes."""
    stored = np.flip(stored, tuple(roles.index(axis) for axis in _REVERSED.get(orientation, "")))
    kept = roles.replace(" ", "").translate(str.maketrans("XY", "YX") if orientation >= 5 else {})
    squeezed = stored.squeeze(tuple(index for index, role in enumerate(roles) if role == " "))
    return squeezed.transpose([kept.index(role) for role in _ROLES if role in kept])


def _imagej_values(imagej: dict[str, Any], stored: np.dtype[Any], path: Path) -> Callable[[Array], Array]:
    if imagej["cf"] not in _IMAGEJ_POLYNOMIALS:
        raise unreadable(path, f"ImageJ calibrates its values by curve {imagej['cf']}. Convert it to 32 bits there")
    coefficients = [imagej.get(f"c{power}", 0) for power in range(imagej["cf"] + 2)]
    table = np.polynomial.polynomial.polyval(np.arange(256**stored.itemsize), coefficients)
    table = table.astype("i2" if coefficients == [-32768, 1] else "f4")
    return lambda numbers: table[numbers]


def _values(stack: Stack, path: Path) -> Callable[[Array], Array]:
    """What turns the stored numbers into those that the file means."""
    page = stack.series.keyframe
    if page.dtype is None:
        raise unreadable(path, f"no filter takes its pixels of {page.bitspersample} bits")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS:
        raise unreadable(path, f"there is no decoder for its compression, number {int(page.compression)}")
    imagej = page.parent.imagej_metadata
    if imagej and imagej.get("cf", _IMAGEJ_UNCALIBRATED) != _IMAGEJ_UNCALIBRATED and page.dtype in ("u1", "u2"):
        return _imagej_values(imagej, page.dtype, path)

    # The palettes of microscopy only tint the values on the screen, as do ImageJ's inverted greys.
    photometric = page.photometric
    if photometric == PHOTOMETRIC.PALETTE and not imagej and stack.ome is None and page.colormap is not None:
        palette = page.colormap.T
        if page.bitspersample <= 8:
            palette = (palette >> 8 if palette.max() > 255 else palette).astype("u1")
        return lambda stored: palette[stored.view("u1") if stored.dtype == bool else stored]
    is_rgb = photometric == PHOTOMETRIC.YCBCR and page.compression in _JPEG
    if photometric > PHOTOMETRIC.PALETTE and photometric != PHOTOMETRIC.MASK and not is_rgb:
        raise unreadable(path, f"its colours are {getattr(photometric, 'name', 'unknown')}. Save it as RGB or grey")

    dtype = np.dtype("u1") if page.dtype == bool else page.dtype
    # A file that lacks the tag does not mean that 0 is white.
    if photometric == PHOTOMETRIC.MINISWHITE and 262 in page.tags and not imagej and dtype.kind in "iu":
        white = 2**page.bitspersample - 1 if dtype.kind == "u" else -1
        return lambda stored: np.subtract(white, stored, dtype=dtype)
    return lambda stored: stored.astype(dtype, copy=False)


def _resolution(page: tifffile.TiffPage, tag: str) -> float | None:
    """The length of a pixel."""
    pixels, length = page.tags.valueof(tag, (0, 0))[:2]
    return length / pixels if pixels else None


def _calibration(stack: Stack, slices: int, path: Path) -> Calibration:
    page = stack.series.keyframe
    imagej = page.parent.imagej_metadata or {}
    time_step = in_seconds(imagej.get("finterval"), imagej.get("tunit", "s"))
    if ome := stack.ome:
        time_step = in_seconds(float(ome.get("TimeIncrement", 0)), ome.get("TimeIncrementUnit", "s"))
        if "PhysicalSizeX" in ome:
            steps = [float(ome.get(f"PhysicalSize{axis}", 0)) for axis in "XYZ"]
            return Calibration.of(steps, [ome.get(f"PhysicalSize{axis}Unit", "um") for axis in "XYZ"], time_step)

    in_plane = _resolution(page, "XResolution"), _resolution(page, "YResolution")
    unit, distance = imagej.get("unit"), imagej.get("spacing")
    if millimetres_in(unit):
        if distance is None and slices > 1:
            warn(f"{quoted(path)} gives no distance between its slices, which in ImageJ means 1 {unit}.")
            distance = 1
        return Calibration.of((*in_plane, distance), [imagej.get(f"{axis}unit", unit) for axis in "xyz"], time_step)
    # The default of a file that lacks this tag is inches, which no one meant.
    unit = {2: "inch", 3: "cm", 4: "mm", 5: "um"}.get(page.tags.valueof("ResolutionUnit"))
    if unit:
        return Calibration.of((*in_plane, None), [unit] * 3, time_step)
    is_calibrated = imagej and (distance or in_plane != (1, 1))
    return Calibration.of((*in_plane, distance) if is_calibrated else [None] * 3, [None] * 3, time_step)


def _read(series: tifffile.TiffPageSeries) -> Array:
    if series.kind != "plain":
        return series.asarray().reshape(series.shape)
    # Each page has its own compression and strips.
    stored = np.empty((len(series), *series.keyframe.shape), series.dtype)
    for plane, page in zip(stored, series, strict=True):
        assert page is not None
        page.asarray(out=plane)
    return stored.reshape(series.shape)


def open_file(path: Path) -> ImageFile:
    with opened(path) as stack:
        series, page = stack.series, stack.series.keyframe
        values, roles = _values(stack, path), _roles(series, path)
        orientation = int(page.tags.valueof("Orientation", 1))
        calibration = _calibration(stack, series.shape[roles.index("Z")] if "Z" in roles else 1, path)

    sample = values(np.zeros(1, page.dtype))
    if sample.ndim > 1 and "C" in roles:
        raise unreadable(path, "it has both a palette and channels")
    shape = _arranged(np.broadcast_to(0, series.shape), roles, orientation).shape + sample.shape[1:]
    if orientation >= 5:
        x, y, z = calibration.spacing
        calibration = calibration._replace(spacing=(y, x, z))
    has_alpha = page.samplesperpixel == 2 and any(page.extrasamples)
    is_colour = sample.ndim > 1 or has_alpha or page.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
    kind = Pixels.COLOURS if is_colour else Pixels.VECTORS if "C" in roles else Pixels.SCALARS

    def read() -> Array:
        with opened(path) as again:
            return values(_arranged(_read(again.series), roles, orientation))

    dimension = 2 + ("Z" in roles)
    grid = Grid(calibration.steps(dimension), IDENTITY[dimension], (0.0,) * dimension)
    fields = {"picture": Picture(calibration.spacing[2], stack.is_of_broken_set)}
    header = Header(time_step=calibration.time_step if "T" in roles else None, fields=fields)
    raster = Raster(Unread(shape, sample.dtype), grid, kind, "T" in roles, unit=calibration.unit, header=header)
    return ImageFile(raster, read, stack.files, calibration.unspaced(dimension), working_unit=calibration.working_unit)

# SPDX-License-Identifier: Apache-2.0
"""Writes a TIFF with ImageJ's calibration. Uncompressed planes are contiguous, as ImageJ expects."""

from pathlib import Path

import tifffile

from ...._layout import Pixels
from ...._raster import Raster
from ...messages import described_pixels
from ..arrays import cores
from ..model import unwritable

#: Neither ITK nor ImageJ would read the others.
_TYPES = ("uint8", "int8", "uint16", "int16", "float32")
_MOST_CLASSIC_BYTES = 4e9
#: A resolution is a fraction of two 32-bit integers.
_LEAST_SPACING, _MOST_SPACING = 2.5e-10, 1e9


def _unit_and_spacing(raster: Raster) -> tuple[str | None, list[float]]:
    """Lengths of a millimetre and more are written in centimetres, since ITK knows only those and inches."""
    spacing = raster.placed.spacing
    if raster.unit is None and spacing[:2] == (1, 1):
        return None, list(spacing)
    # ITK ignores a resolution with no unit, and its own unit is the millimetre.
    unit = raster.unit or 1
    name, length = ("cm", 10) if unit >= 1 else ("um", 1e-3) if unit >= 1e-3 else ("nm", 1e-6)
    return name, [step * (unit / length) for step in spacing]


def require_holds(path: Path, raster: Raster) -> None:
    if raster.pixels.dtype.name not in _TYPES or (raster.components and raster.kind is not Pixels.COLOURS):
        advice = "" if raster.components else ". Choose another type with --type, or write NRRD"
        raise unwritable(path, f"TIFF does not hold {described_pixels(raster)}{advice}")
    for step, written in zip(raster.placed.spacing[:2], _unit_and_spacing(raster)[1], strict=False):
        if not _LEAST_SPACING <= written <= _MOST_SPACING:
            raise unwritable(path, f"TIFF does not hold a spacing of {step:g}")


def _description(raster: Raster, slices: int) -> str:
    unit, spacing = _unit_and_spacing(raster)
    is_in_pixels = unit is None and set(spacing) == {1}
    entries = {
        "ImageJ": "1.11a",
        "images": slices * raster.volumes,
        "slices": slices,
        "frames": raster.volumes if raster.is_series else None,
        "hyperstack": "true" if raster.is_series else None,
        "finterval": raster.header.time_step if raster.is_series and raster.header else None,
        "unit": unit,
        "spacing": spacing[2] if slices > 1 and not is_in_pixels else None,
    }
    return "".join(f"{key}={value}\n" for key, value in entries.items() if value is not None)


def write(staged_path: Path, raster: Raster, compress: bool) -> None:
    unit, spacing = _unit_and_spacing(raster)
    width, height, slices = (*raster.size, 1)[:3]
    samples = raster.components
    sample_axis = [samples] if samples else []
    # The description is ours because tifffile's own mode for ImageJ takes fewer types, and no BigTIFF.
    tifffile.imwrite(
        staged_path,
        raster.pixels.reshape(-1, height, width, *sample_axis),
        bigtiff=raster.pixels.nbytes > _MOST_CLASSIC_BYTES,
        ome=False,
        metadata=None,
        description=_description(raster, slices),
        photometric="rgb" if samples >= 3 else "minisblack",
        planarconfig="contig" if sample_axis else None,
        extrasamples=["unassalpha"] if samples in (2, 4) else None,
        resolution=(1 / spacing[0], 1 / spacing[1]),
        resolutionunit="centimeter" if unit == "cm" else "none",
        compression="zlib" if compress else None,
        compressionargs={"level": 1} if compress else None,
        maxworkers=cores(),
    )

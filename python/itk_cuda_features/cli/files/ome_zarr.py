# SPDX-License-Identifier: Apache-2.0
"""OME-Zarr folders. Their pixels are Dask arrays, so a volume need not fit in memory."""

import math
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import zarr

from ..._layout import IDENTITY, Grid, Pixels, as_matrix
from ..._raster import Raster, Unread
from ..._types import Array
from ..messages import quoted, warn
from .calibration import Calibration, in_seconds, millimetres_in
from .model import Header, ImageFile, damaged, unreadable, unwritable

warnings.filterwarnings("ignore", module=r"zarr\.|numcodecs\.")

#: The attribute for what OME-Zarr has no words for: the direction, and what the components are.
_OWN = "itk_cuda_features"
#: A filter gets chunks of about this many pixels. Larger ones spend less on their halos, and need more memory.
_CHUNK_PIXELS = 2**24
_WRITTEN_CHUNK = {2: 1024, 3: 128}
_ROLES = "tzyxc"
_UNITS = ("meter", "inch", "centimeter", "millimeter", "micrometer", "nanometer", "angstrom")


def _attributes(group: Any) -> dict[str, Any]:
    """From version 0.5 on they are under the key "ome"."""
    return dict(group.attrs.get("ome", group.attrs))


def _image_group(path: Path) -> Any:
    try:
        group = zarr.open_group(zarr.storage.LocalStore(path, read_only=True), mode="r")
    except (zarr.errors.BaseZarrError, FileNotFoundError) as error:
        raise unreadable(path, "it is not an OME-Zarr image, which is a Zarr group with multiscales") from error
    if "multiscales" in _attributes(group):
        return group
    # Converters put each image of the original file in a group of its own.
    images = {name: each for name, each in group.groups() if "multiscales" in _attributes(each)}
    if len(images) == 1:
        return images.popitem()[1]
    if images or {"plate", "well"} & _attributes(group).keys():
        raise unreadable(path, "it holds several images. Name the folder of one of them")
    raise unreadable(path, "it is not an OME-Zarr image, which is a Zarr group with multiscales")


def _axes(multiscale: dict[str, Any], path: Path) -> dict[str, dict[str, Any]]:
    """By their roles, in the array's order. Old versions list only names, or always have all five."""
    listed = [{"name": axis} if isinstance(axis, str) else axis for axis in multiscale.get("axes", "tczyx")]
    spatial = [axis for axis in listed if axis.get("type") == "space" or axis["name"].lower() in ("z", "y", "x")]
    names = [axis["name"].lower() for axis in spatial]
    letters = iter(names if sorted(names) in (["x", "y"], ["x", "y", "z"]) else "zyx"[-len(spatial) :])
    axes = {}
    for axis in listed:
        is_time = axis.get("type") == "time" or axis["name"].lower() == "t"
        axes[next(letters, "x") if axis in spatial else "t" if is_time else "c"] = axis
    if len(axes) < len(listed) or len(spatial) < 2:
        raise unreadable(path, "its axes are not two or three of space, with at most one of time and one of channels")
    return axes


def _scale_and_shift(multiscale: dict[str, Any], count: int, path: Path) -> tuple[Array, Array]:
    scale, shift = np.ones(count), np.zeros(count)
    for holder in (multiscale["datasets"][0], multiscale):
        for step in holder.get("coordinateTransformations") or ():
            if step["type"] == "scale" and "scale" in step:
                scale, shift = scale * step["scale"], shift * step["scale"]
            elif step["type"] == "translation" and "translation" in step:
                shift = shift + step["translation"]
            elif step["type"] != "identity":
                raise unreadable(path, f"its transformation {quoted(step['type'])} is no listed scale or translation")
    return scale, shift


def _chunks(array: Any, roles: str) -> list[int]:
    """Whole stored chunks, joined along their shortest sides so that halos are a small part of them."""
    chunks = [1 if role == "t" else length for role, length in zip(roles, array.chunks, strict=True)]
    spatial = [index for index, role in enumerate(roles) if role in "zyx"]
    while 2 * math.prod(chunks[index] for index in spatial) <= _CHUNK_PIXELS:
        if not (cut := [index for index in spatial if chunks[index] < array.shape[index]]):
            break
        shortest = min(cut, key=chunks.__getitem__)
        chunks[shortest] = min(2 * chunks[shortest], array.shape[shortest])
    return chunks


def _chunk(path: Path, array: Any, where: tuple[slice, ...], *_: object) -> Array:
    try:
        return np.asarray(array[where])
    except (MemoryError, OSError):
        raise
    except Exception as error:
        # Each codec has its own type of error.
        raise damaged(path, f"a chunk cannot be decoded ({error})") from error


def _open(path: Path) -> ImageFile:
    group = _image_group(path)
    multiscale, own = _attributes(group)["multiscales"][0], group.attrs.get(_OWN, {})
    if "coordinateSystems" in multiscale:
        raise unreadable(path, "its version of OME-Zarr is later than 0.5")
    array, axes = group[multiscale["datasets"][0]["path"]], _axes(multiscale, path)
    lengths = dict(zip(axes, array.shape, strict=True))
    scale, shift = (
        dict(zip(axes, each.tolist(), strict=True)) for each in _scale_and_shift(multiscale, len(axes), path)
    )

    space = [role for role in "xyz" if role in axes]
    units = [axes[role].get("unit") for role in space]
    # The format demands a scale, so writers give 1 where they know none.
    is_scaled = any(units) or any(scale[role] != 1 for role in space)
    calibration = Calibration.of([scale[role] if is_scaled else None for role in space], units)
    to_unit = [(millimetres_in(unit) or 0) / calibration.unit if calibration.unit else 1 for unit in units]
    origin = tuple(shift[role] * factor for role, factor in zip(space, to_unit, strict=True))
    direction = np.array(own.get("direction", IDENTITY[len(space)])) * [math.copysign(1, scale[role]) for role in space]
    grid = Grid(calibration.steps(len(space)), as_matrix(direction + 0.0), origin)

    kept = [role for role in _ROLES if role in space or lengths.get(role, 1) > 1]

    def read() -> Any:
        chunks = _chunks(array, "".join(axes))
        pixels = da.from_array(array, chunks, name=False, getitem=partial(_chunk, path), meta=np.empty(0, array.dtype))
        pixels = pixels[tuple(slice(None) if role in kept else 0 for role in axes)]
        order = [role for role in axes if role in kept]
        return pixels.transpose([order.index(role) for role in kept])

    time_step = in_seconds(scale["t"], axes["t"].get("unit")) if "t" in kept else None
    raster = Raster(
        Unread(tuple(lengths[role] for role in kept), array.dtype),
        grid,
        Pixels[own.get("components", "VECTORS")] if "c" in kept else Pixels.SCALARS,
        is_series="t" in kept,
        unit=calibration.unit,
        header=Header(own.get("is_anatomical", False), time_step),
    )
    frame = direction if own.get("in_grid_axes") else None
    return ImageFile(raster, read, (), calibration.unspaced(len(space)), frame, calibration.working_unit)


def open_file(path: Path) -> ImageFile:
    """Opens the level of the highest resolution."""
    try:
        return _open(path)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise unreadable(path, f"its metadata is incomplete or not understood ({error})") from error


def _unit_name(raster: Raster) -> str | None:
    return next((name for name in _UNITS if math.isclose(millimetres_in(name) or 1, raster.unit or 0)), None)


def require_holds(path: Path, raster: Raster) -> None:
    if raster.unit is not None and _unit_name(raster) is None:
        raise unwritable(path, f"OME-Zarr has no name for a unit of {raster.unit:g} mm")


def _multiscale(raster: Raster) -> dict[str, Any]:
    time_step = raster.header.time_step if raster.header else None
    rows = [("t", "time", time_step and "second", time_step or 1.0, 0.0)] * raster.is_series
    rows += [("c", "channel", None, 1.0, 0.0)] * bool(raster.components)
    for axis in reversed(range(raster.dimension)):
        rows.append(("xyz"[axis], "space", _unit_name(raster), raster.placed.spacing[axis], raster.placed.origin[axis]))
    transformations = [
        {"type": "scale", "scale": [float(row[3]) for row in rows]},
        {"type": "translation", "translation": [float(row[4]) for row in rows]},
    ]
    return {
        "axes": [{"name": name, "type": kind} | ({"unit": unit} if unit else {}) for name, kind, unit, *_ in rows],
        "datasets": [{"path": "0", "coordinateTransformations": transformations}],
    }


def write(staged_folder: Path, raster: Raster, compress: bool) -> None:
    """Writes version 0.5, with one level. Dask's pixels are computed chunk by chunk."""
    multiscale, direction = _multiscale(raster), raster.placed.direction
    own = {"direction": direction, "is_anatomical": bool(raster.header and raster.header.is_anatomical)}
    if raster.components:
        own |= {"components": raster.kind.name, "in_grid_axes": raster.in_grid_axes}
    if not np.allclose(direction, IDENTITY[raster.dimension]):
        warn("OME-Zarr has no direction. It is kept in an attribute that only this program reads.")

    pixels = np.moveaxis(raster.pixels, -1, int(raster.is_series)) if raster.components else raster.pixels
    leading = pixels.ndim - raster.dimension
    chunks = (1,) * leading + tuple(min(n, _WRITTEN_CHUNK[raster.dimension]) for n in pixels.shape[leading:])
    attributes = {"ome": {"version": "0.5", "multiscales": [multiscale]}, _OWN: own}
    array = zarr.create_group(
        zarr.storage.LocalStore(staged_folder), zarr_format=3, attributes=attributes
    ).create_array(
        "0",
        shape=pixels.shape,
        dtype=pixels.dtype,
        chunks=chunks,
        compressors=zarr.codecs.ZstdCodec(level=1) if compress else None,
        dimension_names=[axis["name"] for axis in multiscale["axes"]],
    )
    if isinstance(pixels, da.Array):
        # No two tasks may write to one stored chunk.
        whole = [max(round(have / chunk), 1) * chunk for have, chunk in zip(pixels.chunksize, chunks, strict=True)]
        da.store(pixels.rechunk(tuple(whole)), array, lock=False)
    else:
        array[...] = pixels

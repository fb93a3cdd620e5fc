# SPDX-License-Identifier: Apache-2.0
"""From a header's numbers to a grid and back, and between a volume of one slice and the 2D image that filters get."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..._layout import Grid, Pixels, as_matrix, upright
from ..._raster import Raster, Unread
from ..._types import Array
from ..messages import Failure
from .model import Header, unreadable

#: Turns RAS into ITK's axes (LPS), and back.
FROM_RAS = np.diag([-1.0, -1.0, 1.0])


def unread(
    path: Path, size: Sequence[int], volumes: int, components: int, dtype: np.dtype[Any], kind: Pixels, grid: Grid
) -> Raster:
    """The raster that a header describes. A single volume is no series, and a single component is a scalar."""
    if min(*size, volumes, components) < 1:
        raise unreadable(path, "its header describes no pixels")
    shape = (volumes,) * int(volumes > 1) + tuple(size)[::-1] + (components,) * int(components > 1)
    pixels = Unread(tuple(map(int, shape)), dtype.newbyteorder("="))
    return Raster(pixels, grid, kind if components > 1 else Pixels.SCALARS, bool(volumes > 1), header=Header())


def grid_of(steps: Array, origin: Array, stated: Array | None = None) -> Grid:
    """The columns of `steps` lead to the next pixel. One of no length keeps a direction, for --spacing to fill in.

    The spacing that a header has `stated` is preferred where it differs only by the rounding of the direction.
    """
    spacing = np.linalg.norm(steps, axis=0)
    direction = np.divide(steps, spacing, out=np.eye(len(steps)), where=np.isfinite(spacing) & (spacing > 0))
    if stated is not None:
        spacing = np.where(np.isclose(spacing, stated, rtol=1e-4, atol=0), stated, spacing)
    # Adding 0 turns -0 into 0.
    return Grid(tuple(spacing.tolist()), as_matrix(direction + 0.0), tuple((origin + 0.0).tolist()))


def rescaled(grid: Grid, factor: float) -> Grid:
    return Grid(tuple(h * factor for h in grid.spacing), grid.direction, tuple(x * factor for x in grid.origin))


def is_sheared(raster: Raster) -> bool:
    axes = np.array(raster.placed.direction)[:, : spanned_axes(raster)]
    # Headers round the direction, to as few as four digits.
    return not np.allclose(axes.T @ axes, np.eye(axes.shape[1]), rtol=0, atol=1e-3)


def spanned_axes(raster: Raster) -> int:
    return 2 if raster.size[2:] == (1,) else raster.dimension


def is_axial(grid: Grid) -> bool:
    return bool(np.all(np.abs(np.array(grid.direction)[2:, :2]) < 1e-6))


def require_one_plane(rasters: Sequence[Raster]) -> None:
    """The 2D spaces of two slices are the same only if both are axial, or both have the same axes."""
    places = [raster.header.place for raster in rasters]
    if len({raster.dimension for raster in rasters}) > 1:
        raise Failure("One input is a volume and the other is not: both must be 2D, or both 3D.")
    if not all(place is None or is_axial(place) for place in places):
        if None in places or not np.allclose([place.direction for place in places], places[0].direction, atol=1e-4):
            raise Failure("Two slices that are not axial must have the same axes.")


def _plane_of(place: Grid) -> Array:
    """The axes of a slice's 2D space, as columns. They are x and y if it is axial, and follow its grid otherwise."""
    return np.eye(3, 2) if is_axial(place) else upright(np.array(place.direction)[:, :2])[0]


def reshaped(pixels: Any, shape: tuple[int, ...]) -> Any:
    return pixels._replace(shape=shape) if isinstance(pixels, Unread) else pixels.reshape(shape)


def flattened(raster: Raster) -> Raster:
    """A volume of one slice as a 2D image, which remembers its place."""
    place, shape, z = raster.placed, raster.pixels.shape, int(raster.is_series)
    plane = _plane_of(place).T
    direction = plane @ np.array(place.direction)[:, :2]
    return raster._replace(
        pixels=reshaped(raster.pixels, shape[:z] + shape[z + 1 :]),
        grid=Grid(place.spacing[:2], as_matrix(direction), tuple((plane @ place.origin).tolist())),
        header=dataclasses.replace(raster.header, place=place),
    )


def put_in_place(raster: Raster) -> Raster:
    """Undoes `flattened`, and leaves any other raster as it is."""
    header = raster.header or Header()
    if header.place is None or raster.dimension == 3:
        return raster._replace(header=header)
    place, flat, shape, z = header.place, raster.placed, raster.pixels.shape, int(raster.is_series)
    plane = _plane_of(place)
    direction = np.column_stack([plane @ flat.direction, np.array(place.direction)[:, 2]])
    origin = place.origin + plane @ (flat.origin - plane.T @ place.origin)
    return raster._replace(
        pixels=reshaped(raster.pixels, (*shape[:z], 1, *shape[z:])),
        grid=Grid((*flat.spacing, place.spacing[2]), as_matrix(direction), tuple(origin.tolist())),
        header=dataclasses.replace(header, place=None),
    )

# SPDX-License-Identifier: Apache-2.0
"""The planes of an image that a figure shows, and how each lies on the page."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from ..._raster import Raster
from ..._types import Array

#: A larger plane is shown by blocks of pixels.
_MOST_PIXELS_ACROSS = 2000


class View(NamedTuple):
    #: The grid's axis that the view looks along. A 2D image is seen along axis 2.
    across: int
    #: Its columns are the steps along the plane's two axes, as lengths to the right and downwards.
    steps: Array
    #: The pixels along those axes.
    size: tuple[int, ...]
    #: The patient's sides at the left, the right, the top and the bottom, or "" where the file does not say.
    letters: str

    @property
    def extent(self) -> Array:
        """The width and the height."""
        return np.asarray(np.abs(self.steps) @ self.size)

    @property
    def stride(self) -> int:
        return -(-max(self.size) // _MOST_PIXELS_ACROSS)


def _normalized(vector: Array) -> Array:
    return np.asarray(vector / np.linalg.norm(vector))


def views_of(raster: Raster) -> list[View]:
    """Axial, coronal and sagittal as radiologists see them, or else in the order of the pixels."""
    is_anatomical = bool(raster.header and raster.header.is_anatomical)
    direction, size = np.eye(3), (*raster.size, 1)[:3]
    if is_anatomical:
        own = (raster.header.place or raster.placed).direction
        direction[: len(own), : len(own)] = own
    steps = direction * (*raster.placed.spacing, 1)[:3]
    # For each axis of space, the grid's axis that is nearest to it.
    nearest = max(itertools.permutations(range(3)), key=lambda axes: abs(direction[range(3), axes].prod()))
    x, y, z = np.eye(3)
    feet = -z if is_anatomical else z
    views = []
    for across, right, down, letters in zip(
        nearest[::-1], (x, x, y), (y, feet, feet), ("RLAP", "RLSI", "APSI"), strict=True
    ):
        if size[2] == 1 and across != 2:
            continue
        # The plane is turned within itself until it stands upright.
        in_plane = np.delete(steps, across, axis=1)
        normal = _normalized(np.cross(*in_plane.T))
        down = _normalized(down - (down @ normal) * normal)
        right = _normalized(right - (right @ normal) * normal - (right @ down) * down)
        lengths = size[:across] + size[across + 1 :]
        views.append(View(across, np.array([right, down]) @ in_plane, lengths, letters * is_anatomical))
    return views


def volume_of(raster: Raster) -> Any:
    """The pixels with the axes z, y, x and components, whether or not the raster has them all."""
    pixels = raster.pixels if raster.dimension == 3 else raster.pixels[None]
    return pixels if raster.components else pixels[..., None]


def middle(raster: Raster) -> list[int]:
    """A slice for each axis, from x on."""
    return [length // 2 for length in (*raster.size, 1)[:3]]


def slab(volume: Any, view: View, index: int) -> Any:
    return volume[(slice(None),) * (2 - view.across) + (index,)]


def plane(volume: Any, view: View, index: int) -> Array:
    """One slice, with its components last."""
    return np.asarray(slab(volume, view, index)[:: view.stride, :: view.stride], np.float64)


def projection(volume: Any, view: View) -> Array:
    """The maximum along the view, with NaN left out."""
    reduce: Any = np.fmax.reduce if isinstance(volume, np.ndarray) else np.nanmax
    return np.asarray(reduce(volume, axis=2 - view.across)[:: view.stride, :: view.stride], np.float64)


def nearest(volume: Any, view: View) -> Array:
    """The first value along the view that is not 0."""
    found = np.zeros_like(plane(volume, view, 0))
    for index in range(volume.shape[2 - view.across]):
        found = np.where(found == 0, plane(volume, view, index), found)
    return found[..., 0]


def marks(volume: Any, view: View, index: int) -> Array:
    """The columns and the rows of the pixels of one slice that are not 0."""
    return np.argwhere(np.asarray(slab(volume, view, index)[..., 0] != 0))[:, ::-1]


def positions(raster: Raster, view: View, index: int) -> Array:
    """Where each pixel of `plane` lies in space."""
    columns, rows = np.meshgrid(*(np.arange(0, length, view.stride) for length in view.size))
    indices = [columns, rows]
    indices.insert(view.across, np.full_like(rows, index))
    grid = raster.placed
    return np.asarray(np.stack(indices[: raster.dimension], -1) @ grid.steps().T + grid.origin)


def sampled(raster: Raster, points: Array) -> Array:
    """The first component at points in space, interpolated linearly. It is NaN outside the image."""
    grid, last = raster.placed, np.subtract(raster.size, 1)
    indices = (points - grid.origin) @ np.linalg.inv(grid.steps()).T
    is_inside = (np.abs(indices - last / 2) <= last / 2 + 0.5).all(-1)
    indices = np.clip(indices[is_inside], 0, last)
    pixels = raster.pixels[..., 0] if raster.components else raster.pixels
    corners = np.array(list(itertools.product((0, 1), repeat=raster.dimension)))[:, None]
    neighbours = np.minimum(indices.astype(int) + corners, last)
    weights = np.where(corners, indices % 1, 1 - indices % 1).prod(-1)
    values = np.full(is_inside.shape, np.nan)
    if is_inside.any():
        gather = getattr(pixels, "vindex", pixels)
        values[is_inside] = (weights * np.asarray(gather[tuple(np.moveaxis(neighbours, -1, 0)[::-1])])).sum(0)
    return values

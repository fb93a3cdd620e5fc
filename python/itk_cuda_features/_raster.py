# SPDX-License-Identifier: Apache-2.0
"""The package's one image. Every array, image and file becomes one, and every filter gives one."""

import math
from typing import Any, NamedTuple

import numpy as np

from ._layout import Grid, Pixels


class Unread(NamedTuple):
    """Stands in for pixels that are not there yet. A filter checks and plans as usual, and gives `Unread` too."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


class Raster(NamedTuple):
    #: An array on the host, on a device or in Dask, or `Unread`. Its axes are ([volume,] [z,] y, x[, component]).
    pixels: Any
    #: In ITK's space (LPS), with the axes listed from x on. A bare array has none.
    grid: Grid | None = None
    #: What the components are. Those of vectors and tensors are listed from x on.
    kind: Pixels = Pixels.SCALARS
    #: Whether the first axis counts volumes, such as those of a time series.
    is_series: bool = False
    #: Whether vectors and tensors follow the axes of the grid, and not those of space.
    in_grid_axes: bool = False
    #: The millimetres in the grid's unit of length, or None where nothing names one.
    unit: float | None = None
    #: What else its file said. Filters hand it on to their results unread.
    header: Any = None

    @property
    def placed(self) -> Grid:
        """The grid of a raster that must have one."""
        assert self.grid is not None
        return self.grid

    @property
    def dimension(self) -> int:
        return len(self.placed.spacing)

    @property
    def size(self) -> tuple[int, ...]:
        """The number of pixels along each axis, from x on."""
        return tuple(self.pixels.shape[self.is_series :][: self.dimension][::-1])

    @property
    def components(self) -> int:
        """0 for scalars, which have no axis of components."""
        shape = self.pixels.shape
        return int(shape[-1]) if len(shape) > self.is_series + self.dimension else 0

    @property
    def volumes(self) -> int:
        return int(self.pixels.shape[0]) if self.is_series else 1

    def volume(self, index: int) -> "Raster":
        """One volume of a series, which shares its pixels. A single volume serves for every index."""
        if not self.is_series:
            return self
        pixels = self.pixels
        one = pixels._replace(shape=pixels.shape[1:]) if isinstance(pixels, Unread) else pixels[index]
        return self._replace(pixels=one, is_series=False)

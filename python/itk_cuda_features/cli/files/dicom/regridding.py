# SPDX-License-Identifier: Apache-2.0
"""Takes parallel slices, wherever they lie, onto an even grid whose axes are at right angles."""

import functools
import math
from typing import Any

import numpy as np

from ...._backends import NUMPY
from ...._layout import Grid, as_matrix
from ...._resampling import resample
from ...._types import Array
from ..arrays import real_type

#: Distances up to this many times another are taken for the same one, differently rounded.
_ALIKE = 1.25
#: A few slices that nearly coincide must not multiply the others by more than this.
_MOST_GROWTH = 16


def _usual_step(distances: Array) -> float:
    """The least distance that recurs, which loses no detail. A single short one is where two blocks of slices meet."""
    ordered = np.sort(distances)
    recurring = ordered[:-1][ordered[1:] <= _ALIKE * ordered[:-1]]
    least = recurring[0] if recurring.size else ordered[(len(ordered) - 1) // 2]
    return max(float(ordered[(least <= ordered) & (ordered <= _ALIKE * least)].mean()), ordered.mean() / _MOST_GROWTH)


def _snapped(values: Array, tolerance: float) -> Array:
    """What lies on the grid but for rounding is copied, and not blurred."""
    return np.where(np.abs(values - np.round(values)) <= tolerance, np.round(values), values)


class Regridding:
    """The grid runs from the first slice to the last, and is wide enough to hold each one.

    `positions` has the axes slice, volume and coordinate, and `axes` has the steps along a row and a column, and then
    the normal. `tolerance` is in steps.
    """

    def __init__(self, positions: Array, axes: Array, shape: tuple[int, ...], tolerance: float) -> None:
        offsets = (positions - positions[0, 0]) @ np.linalg.inv(axes).T
        shifts, heights = _snapped(offsets[..., :2], tolerance), offsets[:, 0, 2]
        #: The distances between the slices.
        self.distances = np.diff(heights)
        steps = max(round(heights[-1] / _usual_step(self.distances)), 1)
        step = heights[-1] / steps
        first, last = np.round(shifts.min(axis=(0, 1))), np.round(shifts.max(axis=(0, 1)))
        self._shifts = shifts - first
        #: For each new slice, its place among the old ones.
        self._places = np.interp(np.arange(steps + 1), _snapped(heights / step, tolerance), np.arange(len(heights)))
        #: The slices, rows and columns of the result.
        self.shape = (steps + 1, *(np.add(shape, (last - first)[::-1]).astype(int).tolist()))
        lengths = np.linalg.norm(axes, axis=0)
        origin = positions[0, 0] + axes[:, :2] @ first
        self.grid = Grid((*lengths[:2].tolist(), float(step)), as_matrix(axes / lengths + 0.0), tuple(origin.tolist()))

    def fill(self, result: Array, slices: Array, volume: int) -> None:
        """Interpolates linearly. What no slice covers gets the least value, which is that of air."""
        real, least = real_type(slices.dtype), float(np.fmin.reduce(slices, axis=None))
        canvas = np.empty(self.shape[1:], np.uint8)

        @functools.lru_cache(maxsize=2)
        def placed(index: int) -> Any:
            plane, (x, y) = slices[index].astype(real), self._shifts[index, volume]
            if x == y == 0 and plane.shape[:2] == canvas.shape:
                return plane
            shift = [[1, 0, -y], [0, 1, -x]]
            return resample(plane, reference=canvas, transform=shift, padding=least, vectors=plane.ndim > 2, cpu=True)

        for plane, place in zip(result, self._places.tolist(), strict=True):
            below, share = math.floor(place), place % 1
            blend = (1 - share) * placed(below) + share * placed(below + 1) if share else placed(below).copy()
            plane[...] = NUMPY.converted(blend, result.dtype.name)

# SPDX-License-Identifier: Apache-2.0
"""Registration and warping on the CPU."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _core, _progress
from ._cpu import operate, separable
from ._kernels import Taps
from ._layout import Grid
from ._types import Array

#: In the core's order.
VARIANTS = ("classic", "symmetric", "diffeomorphic")


def warp(operator: _core.Filter, array: Array, field: Array) -> Array:
    return operate(operator.on_host, array.ndim, array, field, size=field.shape[-2::-1])


def _composed(grid: Grid, first: Array, second: Array) -> Array:
    dimension = first.shape[-1]
    return operate(_core.host_composition(grid.native()), dimension, first, second, components=dimension)


def exponential_field(grid: Grid, squarings: int, chosen: bool, inverse: bool, field: Array) -> Array:
    if chosen:
        longest = math.sqrt(np.fmax.reduce(np.square(field, dtype=np.float64).sum(axis=-1), axis=None, initial=0))
        needed = 3 + math.log2(longest / min(grid.spacing)) if longest > 0 else 0
        squarings = int(min(max(needed, 0), squarings))
    field = field * math.ldexp(-1 if inverse else 1, -squarings)
    for _ in _progress.steps(range(squarings)):
        field = _composed(grid, field, field)
    return field


def _smoothed(taps: Sequence[Taps], field: Array) -> Array:
    return separable(taps, field) if taps else field


class Demons(NamedTuple):
    variant: str
    fixed_grid: Grid
    moving_grid: Grid
    iterations: int
    #: The smoothing of the field, and that of each update. Neither has taps where every sigma is 0.
    of_field: Sequence[Taps]
    of_update: Sequence[Taps]
    maximum_step: float

    def run(self, fixed: Array, moving: Array) -> Array:
        grid, dimension = self.fixed_grid, fixed.ndim
        fixed, moving = np.ascontiguousarray(fixed), np.ascontiguousarray(moving)
        grids = grid.native(), self.moving_grid.native()
        force = _core.host_demons_force(VARIANTS.index(self.variant), *grids, self.maximum_step)
        contrast = operate(_core.host_contrast(dimension), dimension, fixed, size=(1,) * dimension)
        # The force takes the largest value of the type for a point outside the moving image.
        warping = _core.warp(*grids[::-1], False, float(np.finfo(fixed.dtype).max), False)

        def update(field: Array, warped: Array) -> Array:
            raw = operate(force, dimension, fixed, moving, warped, field, contrast, components=dimension)
            return _smoothed(self.of_update, raw)

        field = np.zeros((*fixed.shape, dimension), fixed.dtype)
        for _ in _progress.steps(range(self.iterations)):
            if self.variant == "classic":
                field = _smoothed(self.of_field, field)
                field = field + update(field, fixed)
                continue
            step = update(field, warp(warping, moving, field))
            if self.variant == "diffeomorphic":
                squarings = max(math.ceil(2 + math.log2(self.maximum_step)), 0)
                field = _composed(grid, exponential_field(grid, squarings, False, False, step), field)
            else:
                field = field + step
            field = _smoothed(self.of_field, field)
        return field

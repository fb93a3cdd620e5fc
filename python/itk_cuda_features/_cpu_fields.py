# SPDX-License-Identifier: Apache-2.0
"""Registration and warping on the CPU."""

import math

import numpy as np

from . import _core, _progress
from ._cpu import operate
from ._layout import Grid
from ._types import Array


def warp(operator: _core.Filter, array: Array, field: Array) -> Array:
    return operate(operator.on_host, array.ndim, array, field, size=field.shape[-2::-1])


def composed(grid: Grid, first: Array, second: Array) -> Array:
    dimension = first.shape[-1]
    return operate(_core.host_composition(grid.native()), dimension, first, second, components=dimension)


def exponential_field(grid: Grid, squarings: int, chosen: bool, inverse: bool, field: Array) -> Array:
    if chosen:
        longest = math.sqrt(np.fmax.reduce(np.square(field, dtype=np.float64).sum(axis=-1), axis=None, initial=0))
        needed = 3 + math.log2(longest / min(grid.spacing)) if longest > 0 else 0
        squarings = int(min(max(needed, 0), squarings))
    field = field * math.ldexp(-1 if inverse else 1, -squarings)
    for _ in _progress.steps(range(squarings)):
        field = composed(grid, field, field)
    return field

# SPDX-License-Identifier: Apache-2.0
"""Ever coarser copies of an image. All fill the same box in space, and each is made from the one before."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _core, _kernels
from ._cpu import operate, separable
from ._layout import Grid
from ._sampling import Interpolation, antialiasing_sigmas, native_interpolation
from ._types import Array

#: An axis shrinks no further than this, so that it still has gradients.
_LEAST_LENGTH = 8
_SMOOTHING_ERROR = 0.01


class Level(NamedTuple):
    grid: Grid
    size: tuple[int, ...]
    #: The smoothing of the level before, which keeps this one free of aliasing. The first level has none.
    taps: Sequence[_kernels.Taps] = ()

    def native(self) -> _core.Level:
        return _core.Level(self.grid.native(), self.size, self.taps)

    def coarser(self, spacing: float) -> "Level":
        """The next level. Axes that are coarser than `spacing` already stay as they are."""
        # Rounding first keeps the noise of a spacing from adding a pixel.
        wanted = np.ceil(np.round(np.multiply(self.size, self.grid.spacing) / spacing, 3))
        size = np.minimum(np.maximum(wanted, _LEAST_LENGTH), self.size).astype(int).tolist()
        sigmas = antialiasing_sigmas(np.divide(self.size, size)) * self.grid.spacing
        taps = _kernels.discrete("levels", self.grid, sigmas.tolist(), _SMOOTHING_ERROR)
        return Level(self.grid.centred(self.size, size), tuple(size), taps)


def pyramid(grid: Grid, size: tuple[int, ...], spacings: Sequence[float]) -> list[Level]:
    """The image's own level, and one for each of the growing `spacings`."""
    levels = [Level(grid, size)]
    for spacing in spacings:
        levels.append(levels[-1].coarser(spacing))
    return levels


def resampled(array: Array, level: Level, onto: Level, interpolation: Interpolation = "linear") -> Array:
    """Real scalars or vectors at the pixels of another level, on the CPU. They are NaN outside their own."""
    how = native_interpolation(interpolation, level.grid)
    resampler = _core.resample(level.grid.native(), onto.grid.native(), [], how, math.nan, False, False)
    return operate(resampler.on_host, len(onto.size), array, components=None, size=onto.size)


def lowered(array: Array, levels: Sequence[Level]) -> list[Array]:
    """The array on each of its levels, on the CPU."""
    arrays = [array]
    for finer, level in itertools.pairwise(levels):
        arrays.append(resampled(separable(level.taps, arrays[-1]), finer, level))
    return arrays

# SPDX-License-Identifier: Apache-2.0
"""Registration and warping on the CPU."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _core
from ._cpu import execute, image_of, operate, separable
from ._kernels import Taps
from ._layout import Grid
from ._types import Array

#: In the core's order, with SimpleITK's names.
VARIANTS = {"classic": "Demons", "symmetric": "FastSymmetricForcesDemons", "diffeomorphic": "DiffeomorphicDemons"}


def warp(grids: Sequence[Grid], nearest: bool, padding: float, array: Array, field: Array) -> Array:
    import SimpleITK

    vectors = image_of(field.astype(np.float64), grids[1], True)
    return execute(
        "WarpImageFilter",
        image_of(array, grids[0], True),
        vectors,
        OutputParameteresFromImage=vectors,
        Interpolator=SimpleITK.sitkNearestNeighbor if nearest else SimpleITK.sitkLinear,
        EdgePaddingValue=padding,
    )


def _composed(grid: Grid, first: Array, second: Array) -> Array:
    dimension = first.shape[-1]
    return operate(_core.host_composition(grid.native()), dimension, first, second, components=dimension)


def exponential_field(grid: Grid, squarings: int, chosen: bool, inverse: bool, field: Array) -> Array:
    if chosen:
        longest = math.sqrt(np.fmax.reduce(np.square(field, dtype=np.float64).sum(axis=-1), axis=None, initial=0))
        needed = 3 + math.log2(longest / min(grid.spacing)) if longest > 0 else 0
        squarings = int(min(max(needed, 0), squarings))
    field = field * math.ldexp(-1 if inverse else 1, -squarings)
    for _ in range(squarings):
        field = _composed(grid, field, field)
    return field


class Smoothing(NamedTuple):
    """Of a field. It has no taps where every sigma is 0."""

    sigmas: Sequence[float]
    taps: Sequence[Taps]

    def __call__(self, field: Array) -> Array:
        if not self.taps:
            return field
        return np.stack([separable(self.taps, component) for component in np.moveaxis(field, -1, 0)], axis=-1)


class Demons(NamedTuple):
    variant: str
    grids: tuple[Grid, Grid]
    iterations: int
    of_field: Smoothing
    of_update: Smoothing
    maximum_step: float

    @property
    def kind(self) -> int:
        return list(VARIANTS).index(self.variant)

    def run(self, fixed: Array, moving: Array) -> Array:
        if fixed.shape != moving.shape or self.iterations == 0:
            return self._by_steps(fixed, moving)
        return execute(
            f"{VARIANTS[self.variant]}RegistrationFilter",
            image_of(fixed, self.grids[0], True),
            image_of(moving, self.grids[1], True),
            NumberOfIterations=self.iterations,
            MaximumRMSError=0,
            MaximumKernelWidth=max(map(len, [*self.of_field.taps, *self.of_update.taps]), default=1),
            SmoothDisplacementField=bool(self.of_field.taps),
            StandardDeviations=self.of_field.sigmas,
            SmoothUpdateField=bool(self.of_update.taps),
            UpdateFieldStandardDeviations=self.of_update.sigmas,
            **({} if self.variant == "classic" else {"MaximumUpdateStepLength": self.maximum_step}),
        )

    def _by_steps(self, fixed: Array, moving: Array) -> Array:
        """For images of two sizes, which SimpleITK refuses."""
        grid, dimension = self.grids[0], fixed.ndim
        force = _core.host_demons_force(self.kind, grid.native(), self.grids[1].native(), self.maximum_step)

        def update(field: Array, warped: Array) -> Array:
            return self.of_update(operate(force, dimension, fixed, moving, warped, field, components=dimension))

        field = np.zeros((*fixed.shape, dimension), fixed.dtype)
        for _ in range(self.iterations):
            if self.variant == "classic":
                field = self.of_field(field)
                field = field + update(field, fixed)
                continue
            step = update(field, warp(self.grids[::-1], False, float(np.finfo(fixed.dtype).max), moving, field))
            if self.variant == "diffeomorphic":
                squarings = max(math.ceil(2 + math.log2(self.maximum_step)), 0)
                field = self.of_field(_composed(grid, exponential_field(grid, squarings, False, False, step), field))
            else:
                field = self.of_field(field + step)
        return field

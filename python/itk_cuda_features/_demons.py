# SPDX-License-Identifier: Apache-2.0
"""Demons registration."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _checks as check
from . import _core, _kernels, _matching, _progress, _tables
from ._apply import apply_to_all
from ._cpu import operate, separable
from ._cpu_fields import composed, exponential_field
from ._kernels import Taps
from ._layout import Layout, Pixels, in_one_space, require_one_grid
from ._plan import Look, Plan
from ._pyramid import Level, lowered, pyramid, resampled
from ._types import Array, Image, Options, PerAxis, Unpack

#: These are in the core's order.
_VARIANTS = ("classic", "symmetric", "diffeomorphic")
# These two are ITK's values.
_SMOOTHING_ERROR = 0.1
_MAXIMUM_STEP = 0.5
_MOST_LEVELS = 16
#: More quantiles would follow the differences between the scenes, and not only those of the intensities.
_QUANTILES = 16
#: An iteration sums the squared differences and the squared updates, and counts the pixels.
_SUMS = 3


def _smoothed(taps: Sequence[Taps], field: Array) -> Array:
    return separable(taps, field) if taps else field


class _Registration(NamedTuple):
    """What the extension takes, and the same steps on the CPU."""

    kind: int
    #: The levels of each image, from the image itself to the coarsest.
    of_fixed: Sequence[Level]
    of_moving: Sequence[Level]
    iterations: int
    #: The smoothing of the field, and that of each update. Neither has taps where every sigma is 0.
    of_field: Sequence[Taps]
    of_update: Sequence[Taps]
    maximum_step: float
    #: The number of quantiles to match, or 0.
    quantiles: int
    keeps_sums: bool

    def on_gpu(self, has_initial: bool) -> _core.Filter:
        of_fixed, of_moving = ([level.native() for level in levels] for levels in (self.of_fixed, self.of_moving))
        return _core.demons(self.kind, of_fixed, of_moving, *self[3:], has_initial)

    def on_cpu(self, fixed: Array, moving: Array, initial: Array | None = None) -> tuple[Array, Array]:
        if self.quantiles:
            grids = self.of_moving[0], self.of_fixed[0]
            overlaps = resampled(moving, *grids, "nearest"), resampled(fixed, *grids[::-1], "nearest")
            own, wanted = (_matching.quantiles(each, self.quantiles, True) for each in overlaps)
            if _matching.are_spread(own) and _matching.are_spread(wanted):
                moving = _matching.mapped(moving, own, wanted)
        stills, moveds = lowered(fixed, self.of_fixed), lowered(moving, self.of_moving)
        field = (
            np.zeros((*stills[-1].shape, fixed.ndim), fixed.dtype)
            if initial is None
            else lowered(initial, self.of_fixed)[-1]
        )
        sums = np.zeros((len(stills), self.iterations, _SUMS))
        for level in _progress.steps(range(len(stills))[::-1]):
            if level + 1 < len(stills):
                field = resampled(field, self.of_fixed[level + 1], self.of_fixed[level])
            field = self._iterated(level, stills[level], moveds[level], field, sums[-1 - level])
        return field, sums

    def _iterated(self, level: int, fixed: Array, moving: Array, field: Array, sums: Array) -> Array:
        grid, dimension, variant = self.of_fixed[level].grid, fixed.ndim, _VARIANTS[self.kind]
        fixed, moving = np.ascontiguousarray(fixed), np.ascontiguousarray(moving)
        grids = grid.native(), self.of_moving[level].grid.native()
        force, warping = _core.host_demons_force(self.kind, *grids, self.maximum_step), _core.host_demons_warp(*grids)
        contrast = operate(_core.host_contrast(dimension), dimension, fixed, size=(1,) * dimension)

        def update(field: Array, iteration: int) -> Array:
            needs_warp = variant != "classic" or self.keeps_sums
            warped = operate(warping, dimension, fixed, moving, field) if needs_warp else fixed
            raw = operate(force, dimension, fixed, moving, warped, field, contrast, components=dimension)
            if self.keeps_sums:
                inside = warped != np.finfo(fixed.dtype).max
                squares = (np.square(each[inside], dtype=np.float64).sum() for each in (fixed - warped, raw))
                sums[iteration] = *squares, inside.sum()
            return _smoothed(self.of_update, raw)

        for iteration in _progress.steps(range(self.iterations)):
            if variant == "classic":
                field = _smoothed(self.of_field, field)
                field = field + update(field, iteration)
                continue
            step = update(field, iteration)
            if variant == "diffeomorphic":
                squarings = max(math.ceil(2 + math.log2(self.maximum_step)), 0)
                field = composed(grid, exponential_field(grid, squarings, False, False, step), field)
            else:
                field = field + step
            field = _smoothed(self.of_field, field)
        return field


def _history(sums: Array) -> Array:
    """The axes of `sums` are those of the batch, the level, the iteration and the three sums."""
    *batch, levels, iterations, _ = sums.shape
    item, level, iteration = np.indices((math.prod(batch), levels, iterations)).reshape(3, -1)
    differences, updates, pixels = sums.reshape(-1, _SUMS).T
    with np.errstate(invalid="ignore"):
        metric, change = differences / pixels, np.sqrt(updates / pixels)
    columns = {"level": level, "iteration": iteration, "metric": metric, "rms_change": change}
    return _tables.of_columns(batch, item, columns)


def _smoothing(layout: Layout, name: str, sigma: PerAxis) -> list[Taps]:
    sigmas = layout.per_axis(name, sigma, check.not_negative)
    return _kernels.discrete(name, layout.spaced(True), sigmas, _SMOOTHING_ERROR) if any(sigmas) else []


def plan_demons(
    fixed: Layout,
    moving: Layout,
    iterations: int,
    levels: int,
    variant: str,
    sigma: PerAxis,
    update_sigma: PerAxis,
    maximum_step: float | None,
    match_intensities: bool,
    return_history: bool,
    initial: Layout | None = None,
) -> Plan:
    kind = check.choice("variant", variant, _VARIANTS)
    if variant == "classic" and maximum_step is not None:
        raise ValueError("maximum_step does not apply to variant='classic'.")
    if initial:
        require_one_grid("initial", fixed, initial, "the fixed image")
    still, moved = in_one_space(fixed, moving)
    finest = min(fixed._replace(grid=still).spaced().spacing)
    spacings = [finest * 2**level for level in range(1, check.whole("levels", levels, 1, _MOST_LEVELS))]
    registration = _Registration(
        kind,
        pyramid(still, fixed.size, spacings),
        pyramid(moved, moving.size, spacings),
        check.whole("iterations", iterations),
        _smoothing(fixed, "sigma", sigma),
        _smoothing(fixed, "update_sigma", update_sigma),
        _MAXIMUM_STEP if maximum_step is None else check.positive("maximum_step", maximum_step),
        _QUANTILES if check.flag("match_intensities", match_intensities) else 0,
        check.flag("return_history", return_history),
    )
    on_gpu = registration.on_gpu(bool(initial))
    plan = Plan(on_gpu, registration.on_cpu, None, Pixels.FIELD, fixed.dimension, look=Look.REGISTRATION)
    if not registration.keeps_sums:
        return plan
    shape = len(registration.of_fixed), registration.iterations, _SUMS
    return plan._replace(waits=True, finds_number=True, found_shape=shape, table_of_found=_history)


def demons(
    fixed: Image,
    moving: Image,
    iterations: int = 10,
    *,
    levels: int = 1,
    variant: Literal["classic", "symmetric", "diffeomorphic"] = "classic",
    sigma: PerAxis = 1.0,
    update_sigma: PerAxis = 0.0,
    maximum_step: float | None = None,
    initial: Image | None = None,
    match_intensities: bool = True,
    return_history: bool = False,
    **options: Unpack[Options],
) -> Image | Any:
    """The field that brings a moving image onto a fixed one.

    It lies on the grid of `fixed`, and is what `warp` takes.

    Args:
        iterations: The number of steps on each level.
        levels: Each further one halves the resolution, and so doubles the displacement that is found. The coarsest
            comes first.
        variant: The kind of force and of update.
        sigma: That of the smoothing of the field, in pixels of the level. 0 is none.
        update_sigma: That of the smoothing of each update, in pixels of the level.
        maximum_step: The longest update, which is half a pixel unless given. The classic variant takes none.
        initial: A field on the grid of `fixed` to start from, in place of zeros.
        match_intensities: First give `moving` the histogram that `fixed` has where the two overlap. Turn it off for
            images that are calibrated alike, such as CT.
        return_history: Also give a table of each iteration's metric, which is the mean squared difference before its
            update, and of the root mean square of that update.

    >>> y, x = np.indices((32, 32))
    >>> fixed, moving = (100 * np.exp(-((x - at) ** 2 + (y - 16) ** 2) / 50) for at in (16, 17))
    >>> round(float(icf.demons(fixed, 1.6 * moving, iterations=50)[16, 12, 1]))
    1
    """
    given = [("fixed", fixed, Pixels.SCALARS), ("moving", moving, Pixels.SCALARS)]
    parameters = iterations, levels, variant, sigma, update_sigma, maximum_step, match_intensities, return_history
    return apply_to_all(plan_demons, given, options, parameters, [("initial", initial, Pixels.FIELD)])

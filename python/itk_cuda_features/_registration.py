# SPDX-License-Identifier: Apache-2.0
"""Displacement fields. Their last axis holds a component for each of the others, in the units of the spacing."""

from functools import partial
from typing import Literal

from . import _checks as check
from . import _core, _cpu_fields, _kernels
from ._apply import apply, apply_to_all
from ._layout import Layout, Pixels
from ._plan import Plan
from ._types import Image, Options, PerAxis, Unpack

# ITK's values.
_SMOOTHING_ERROR = 0.1
_MAXIMUM_STEP = 0.5
_MOST_SQUARINGS = 20


def _smoothing(layout: Layout, name: str, sigma: PerAxis) -> _cpu_fields.Smoothing:
    sigmas = layout.per_axis(name, sigma, check.not_negative)
    return _cpu_fields.Smoothing(
        sigmas, _kernels.discrete(name, layout.spaced(True), sigmas, _SMOOTHING_ERROR) if any(sigmas) else []
    )


def demons(
    fixed: Image,
    moving: Image,
    iterations: int = 10,
    *,
    variant: Literal["classic", "symmetric", "diffeomorphic"] = "classic",
    sigma: PerAxis = 1.0,
    update_sigma: PerAxis = 0.0,
    maximum_step: float | None = None,
    **options: Unpack[Options],
) -> Image:
    """The field on the grid of `fixed` by which `warp` brings `moving` onto it.

    `sigma` smooths the field and `update_sigma` each update, both in pixels. `maximum_step` limits an update of the
    variants other than "classic", and is half a pixel unless given.

    >>> y, x = np.indices((32, 32))
    >>> fixed, moving = (100 * np.exp(-((x - at) ** 2 + (y - 16) ** 2) / 50) for at in (16, 17))
    >>> round(float(icf.demons(fixed, moving, iterations=50)[16, 12, 1]))
    1
    """

    def plan(still: Layout, moved: Layout) -> Plan:
        check.choice("variant", variant, list(_cpu_fields.VARIANTS))
        if variant == "classic" and maximum_step is not None:
            raise ValueError("maximum_step does not apply to variant='classic'.")
        count = check.whole("iterations", iterations)
        step = _MAXIMUM_STEP if maximum_step is None else check.positive("maximum_step", maximum_step)
        of_field, of_update = _smoothing(still, "sigma", sigma), _smoothing(still, "update_sigma", update_sigma)
        on_cpu = _cpu_fields.Demons(variant, (still.grid, moved.grid), count, of_field, of_update, step)
        grids = still.grid.native(), moved.grid.native()
        on_gpu = _core.demons(on_cpu.kind, *grids, count, of_field.taps, of_update.taps, step)
        return Plan(on_gpu, on_cpu.run, None, Pixels.FIELD, still.dimension)

    return apply_to_all(plan, [("fixed", fixed, Pixels.SCALARS), ("moving", moving, Pixels.SCALARS)], options)


def warp(
    image: Image,
    field: Image,
    *,
    interpolation: Literal["linear", "nearest"] = "linear",
    padding: float = 0.0,
    **options: Unpack[Options],
) -> Image:
    """`image` at each point of the field's grid plus its displacement, and `padding` where that is outside.

    The result has the image's type. As in ITK, interpolated integers are truncated.

    >>> field = np.tile([0.0, 1.5], (1, 4, 1))
    >>> icf.warp(np.array([[0.0, 10.0, 20.0, 30.0]]), field, padding=-1).tolist()
    [[15.0, 25.0, -1.0, -1.0]]
    """

    def plan(source: Layout, displacements: Layout) -> Plan:
        nearest = bool(check.choice("interpolation", interpolation, ("linear", "nearest")))
        outside = check.pixel("padding", padding, source.dtype)
        on_gpu = _core.warp(source.grid.native(), displacements.grid.native(), nearest, outside)
        on_cpu = partial(_cpu_fields.warp, [source.grid, displacements.grid], nearest, outside)
        return Plan(on_gpu, on_cpu, None, dtype="input", like=1)

    return apply_to_all(plan, [("image", image, Pixels.SCALARS), ("field", field, Pixels.FIELD)], options)


def exponential_field(
    field: Image, *, inverse: bool = False, squarings: int | None = None, **options: Unpack[Options]
) -> Image:
    """The displacement of flowing along a velocity field for unit time, or with `inverse` against it.

    The field is halved `squarings` times, and composed with itself as often. Without that number it follows from the
    longest vector, and the call waits for the device.

    >>> icf.exponential_field(np.tile([1.0, 2.0], (8, 8, 1)), inverse=True)[4, 4].tolist()
    [-1.0, -2.0]
    """

    def plan(layout: Layout) -> Plan:
        chosen = squarings is None
        count = _MOST_SQUARINGS if chosen else check.whole("squarings", squarings, 0, 64)
        parameters = count, chosen, check.flag("inverse", inverse)
        on_cpu = partial(_cpu_fields.exponential_field, layout.grid, *parameters)
        on_gpu = _core.exponential_field(layout.grid.native(), *parameters)
        return Plan(on_gpu, on_cpu, None, Pixels.VECTORS, layout.dimension, waits=chosen)

    return apply(plan, field, options, Pixels.FIELD)

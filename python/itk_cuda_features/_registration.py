# SPDX-License-Identifier: Apache-2.0
"""Displacement fields. Their last axis holds a component for each of the others, in the units of the spacing."""

from functools import partial
from typing import Literal

from . import _checks as check
from . import _core, _cpu_fields, _kernels
from ._apply import apply, apply_to_all
from ._layout import Layout, Pixels, in_one_space
from ._plan import Look, Plan
from ._types import Image, Options, PerAxis, Unpack, is_real

# ITK's values.
_SMOOTHING_ERROR = 0.1
_MAXIMUM_STEP = 0.5
_MOST_SQUARINGS = 20


def _smoothing(layout: Layout, name: str, sigma: PerAxis) -> list[_kernels.Taps]:
    sigmas = layout.per_axis(name, sigma, check.not_negative)
    return _kernels.discrete(name, layout.spaced(True), sigmas, _SMOOTHING_ERROR) if any(sigmas) else []


def plan_demons(
    fixed: Layout,
    moving: Layout,
    iterations: int,
    variant: str,
    sigma: PerAxis,
    update_sigma: PerAxis,
    maximum_step: float | None,
) -> Plan:
    kind = check.choice("variant", variant, _cpu_fields.VARIANTS)
    if variant == "classic" and maximum_step is not None:
        raise ValueError("maximum_step does not apply to variant='classic'.")
    parameters = (
        check.whole("iterations", iterations),
        _smoothing(fixed, "sigma", sigma),
        _smoothing(fixed, "update_sigma", update_sigma),
        _MAXIMUM_STEP if maximum_step is None else check.positive("maximum_step", maximum_step),
    )
    still, moved = in_one_space(fixed, moving)
    on_gpu = _core.demons(kind, still.native(), moved.native(), *parameters)
    on_cpu = _cpu_fields.Demons(variant, still, moved, *parameters).run
    return Plan(on_gpu, on_cpu, None, Pixels.FIELD, fixed.dimension, look=Look.REGISTRATION)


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
    """The field that brings a moving image onto a fixed one.

    It lies on the grid of `fixed`, and is what `warp` takes.

    Args:
        iterations: The number of steps.
        variant: The kind of force and of update.
        sigma: That of the smoothing of the field, in pixels. 0 is none.
        update_sigma: That of the smoothing of each update, in pixels.
        maximum_step: The longest update, which is half a pixel unless given. The classic variant takes none.

    >>> y, x = np.indices((32, 32))
    >>> fixed, moving = (100 * np.exp(-((x - at) ** 2 + (y - 16) ** 2) / 50) for at in (16, 17))
    >>> round(float(icf.demons(fixed, moving, iterations=50)[16, 12, 1]))
    1
    """
    given = [("fixed", fixed, Pixels.SCALARS), ("moving", moving, Pixels.SCALARS)]
    return apply_to_all(plan_demons, given, options, (iterations, variant, sigma, update_sigma, maximum_step))


def plan_warp(image: Layout, field: Layout, interpolation: str, padding: float) -> Plan:
    nearest = bool(check.choice("interpolation", interpolation, ("linear", "nearest")))
    outside = check.pixel("padding", padding, image.dtype)
    of_field, of_image = in_one_space(field, image)
    operator = _core.warp(of_image.native(), of_field.native(), nearest, outside, not is_real(image.dtype))
    on_cpu = partial(_cpu_fields.warp, operator)
    return Plan(operator, on_cpu, None, dtype="input", like=1, look=None, interpolates=not nearest)


def warp(
    image: Image,
    field: Image,
    *,
    interpolation: Literal["linear", "nearest"] = "linear",
    padding: float = 0.0,
    **options: Unpack[Options],
) -> Image:
    """An image as a field displaces it, on the field's grid.

    Each pixel is `image` at that point plus its displacement. The result has the image's type. Integers are rounded,
    and take the padding where a displacement is NaN.

    Args:
        interpolation: The nearest pixel keeps labels.
        padding: The value outside the image.

    >>> field = np.tile([0.0, 1.5], (1, 4, 1))
    >>> icf.warp(np.array([[0.0, 10.0, 20.0, 30.0]]), field, padding=-1).tolist()
    [[15.0, 25.0, -1.0, -1.0]]
    """
    given = [("image", image, Pixels.SCALARS), ("field", field, Pixels.FIELD)]
    return apply_to_all(plan_warp, given, options, (interpolation, padding))


def plan_exponential_field(layout: Layout, inverse: bool, squarings: int | None) -> Plan:
    grid, chosen = layout.spaced(), squarings is None
    count = _MOST_SQUARINGS if chosen else check.whole("squarings", squarings, 0, 64)
    parameters = count, chosen, check.flag("inverse", inverse)
    on_cpu = partial(_cpu_fields.exponential_field, grid, *parameters)
    on_gpu = _core.exponential_field(grid.native(), *parameters)
    return Plan(on_gpu, on_cpu, None, Pixels.VECTORS, layout.dimension, waits=chosen)


def exponential_field(
    field: Image, *, inverse: bool = False, squarings: int | None = None, **options: Unpack[Options]
) -> Image:
    """The displacement of flowing along a velocity field for unit time.

    Args:
        inverse: Flow against the field.
        squarings: The field is halved this many times, and composed with itself as often. By default the number follows
            from the longest vector, and the call waits for the device.

    >>> icf.exponential_field(np.tile([1.0, 2.0], (8, 8, 1)), inverse=True)[4, 4].tolist()
    [-1.0, -2.0]
    """
    return apply(plan_exponential_field, field, options, inverse, squarings, takes=Pixels.FIELD)

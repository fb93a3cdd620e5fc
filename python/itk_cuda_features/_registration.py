# SPDX-License-Identifier: Apache-2.0
"""Displacement fields. Their last axis holds a component for each of the others, in the units of the spacing."""

from functools import partial

from . import _checks as check
from . import _core, _cpu_fields
from ._apply import apply, apply_to_all
from ._layout import Layout, Pixels, in_one_space
from ._plan import Plan
from ._sampling import Interpolation, Sampling, plan_sampling
from ._transforms import PlacedField
from ._types import Image, Options, Unpack, is_real

# ITK's value.
_MOST_SQUARINGS = 20


def plan_warp(image: Layout, field: Layout, interpolation: str, padding: float) -> Plan:
    of_field, of_image = in_one_space(field, image)
    if interpolation not in ("linear", "nearest"):
        placed, onto = image._replace(grid=of_image), field._replace(grid=of_field)
        plan = plan_sampling(placed, onto, [PlacedField(of_field)], Sampling(interpolation, padding))
        return plan._replace(like=1, onto=None)
    nearest, outside = interpolation == "nearest", check.pixel("padding", padding, image.dtype)
    operator = _core.warp(of_image.native(), of_field.native(), nearest, outside, not is_real(image.dtype))
    on_cpu = partial(_cpu_fields.warp, operator)
    return Plan(operator, on_cpu, None, dtype="input", like=1, look=None, interpolates=not nearest)


def warp(
    image: Image,
    field: Image,
    *,
    interpolation: Interpolation = "linear",
    padding: float = 0.0,
    **options: Unpack[Options],
) -> Image:
    """An image as a field displaces it, on the field's grid.

    Each pixel is `image` at that point plus its displacement. The result has the image's type. Integers are rounded,
    and take the padding where a displacement is NaN.

    Args:
        interpolation: Nearest, label and label-gaussian keep labels, and the last two give them smoother outlines.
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

# SPDX-License-Identifier: Apache-2.0
"""Functions of each pixel's own value."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from . import _checks as check
from . import _core, _cpu
from ._apply import apply
from ._layout import Layout, Pixels
from ._plan import Plan, length
from ._types import Array, Image, Options, Unpack


def _pointwise(on_gpu: _core.Filter, formula: Callable[[Array], Array]) -> Plan:
    return Plan(on_gpu, partial(_cpu.pointwise, formula), 0, look=None)


def _bounds(lower: float | None, upper: float | None) -> tuple[float, float]:
    low = -math.inf if lower is None else check.number("lower", lower)
    high = math.inf if upper is None else check.number("upper", upper)
    check.ordered("lower", low, "upper", high)
    return low, high


def _output_range(minimum: float, maximum: float) -> tuple[float, float]:
    least, most = check.number("minimum", minimum), check.number("maximum", maximum)
    check.ordered("minimum", least, "maximum", most)
    return least, most


def plan_clamp(layout: Layout, lower: float | None, upper: float | None) -> Plan:
    low, high = _bounds(lower, upper)
    return _pointwise(_core.clamp(low, high), lambda values: values.clip(low, high))


def clamp(image: Image, *, lower: float | None = None, upper: float | None = None, **options: Unpack[Options]) -> Image:
    """Limits the values.

    Args:
        lower: Values below it become it.
        upper: Values above it become it.

    >>> icf.clamp(np.array([[-5, 2, 9]]), lower=0, upper=4.5).tolist()
    [[0.0, 2.0, 4.5]]
    """
    return apply(plan_clamp, image, options, lower, upper)


def plan_binary_threshold(layout: Layout, lower: float | None, upper: float | None, inside: int, outside: int) -> Plan:
    low, high = _bounds(lower, upper)
    marks = check.whole("inside", inside, 0, 255), check.whole("outside", outside, 0, 255)
    on_gpu = _core.binary_threshold(low, high, *marks)
    return _pointwise(on_gpu, lambda values: np.where((low <= values) & (values <= high), *marks))._replace(
        dtype="mask"
    )


def binary_threshold(
    image: Image,
    *,
    lower: float | None = None,
    upper: float | None = None,
    inside: int = 255,
    outside: int = 0,
    **options: Unpack[Options],
) -> Image:
    """Marks the values within bounds, as bytes.

    Args:
        lower: The lowest value inside.
        upper: The highest value inside.
        inside: The mark.
        outside: The byte for all other values, and for NaN.

    >>> icf.binary_threshold(np.array([[-5, 2, 9]]), lower=2, inside=1).tolist()
    [[0, 1, 1]]
    """
    return apply(plan_binary_threshold, image, options, lower, upper, inside, outside)


def plan_sigmoid(layout: Layout, alpha: float, beta: float, minimum: float, maximum: float) -> Plan:
    width, middle = check.not_zero("alpha", alpha), check.number("beta", beta)
    least, most = _output_range(minimum, maximum)
    on_gpu = _core.sigmoid(width, middle, least, most)
    return _pointwise(on_gpu, lambda values: least + (most - least) / (1 + np.exp((middle - values) / width)))


def sigmoid(
    image: Image,
    *,
    alpha: float = 1.0,
    beta: float = 0.0,
    minimum: float = 0.0,
    maximum: float = 1.0,
    **options: Unpack[Options],
) -> Image:
    """A smooth step of the values.

    Args:
        alpha: The width of the step. With a negative one the result falls.
        beta: The value at the middle of the step.
        minimum: The lower end of the result.
        maximum: The upper end of the result.

    >>> icf.sigmoid(np.array([[0, 100, 200]]), alpha=5, beta=100).round(6).tolist()
    [[0.0, 0.5, 1.0]]
    """
    return apply(plan_sigmoid, image, options, alpha, beta, minimum, maximum)


def _mapped(low: float, high: float, least: float, most: float, values: Array) -> Array:
    scale = (most - least) / (high - low) if low < high else 0
    return np.asarray(((values - low) * scale + least).clip(least, most))


def _rescaled(least: float, most: float, array: Array) -> Array:
    extremes = float(np.fmin.reduce(array, axis=None)), float(np.fmax.reduce(array, axis=None))
    return _cpu.pointwise(partial(_mapped, *extremes, least, most), array)


def plan_rescale(layout: Layout, minimum: float, maximum: float) -> Plan:
    ends = _output_range(minimum, maximum)
    return Plan(_core.rescale(*ends), partial(_rescaled, *ends), None, look=None)


def rescale(image: Image, *, minimum: float = 0.0, maximum: float = 1.0, **options: Unpack[Options]) -> Image:
    """Maps the image's extremes to a range.

    NaN stays NaN, and is no extreme. A constant image becomes `minimum`.

    Args:
        minimum: The lower end of the result.
        maximum: The upper end of the result.

    >>> icf.rescale(np.array([[10, 20, 50]]), maximum=100).tolist()
    [[0.0, 25.0, 100.0]]
    """
    return apply(plan_rescale, image, options, minimum, maximum)


def plan_window(layout: Layout, lower: float, upper: float, minimum: float, maximum: float) -> Plan:
    low, high = check.number("lower", lower), check.number("upper", upper)
    if low >= high:
        raise ValueError(f"lower is {low:g}, so upper must be above that, not {high:g}.")
    ends = _output_range(minimum, maximum)
    return _pointwise(_core.window(low, high, *ends), lambda values: _mapped(low, high, *ends, values.clip(low, high)))


def window(
    image: Image, *, lower: float, upper: float, minimum: float = 0.0, maximum: float = 1.0, **options: Unpack[Options]
) -> Image:
    """Maps a window of values to a range, and all others to its ends.

    Args:
        lower: The lowest value of the window.
        upper: The highest value of the window.
        minimum: The lower end of the result.
        maximum: The upper end of the result.

    >>> icf.window(np.array([[-1000, 40, 1000]]), lower=-160, upper=240).tolist()
    [[0.0, 0.5, 1.0]]
    """
    return apply(plan_window, image, options, lower, upper, minimum, maximum)


def plan_shift_scale(layout: Layout, shift: float, scale: float) -> Plan:
    added, factor = check.number("shift", shift), check.number("scale", scale)
    return _pointwise(_core.shift_scale(added, factor), lambda values: (values + added) * factor)


def shift_scale(image: Image, *, shift: float = 0.0, scale: float = 1.0, **options: Unpack[Options]) -> Image:
    """Adds a number to the values, and then multiplies them.

    Args:
        shift: The number to add.
        scale: The factor.

    >>> icf.shift_scale(np.array([[-1000, 0]]), shift=1000, scale=0.001).tolist()
    [[0.0, 1.0]]
    """
    return apply(plan_shift_scale, image, options, shift, scale)


def plan_vector_magnitude(layout: Layout) -> Plan:
    return length()


def vector_magnitude(image: Image, **options: Unpack[Options]) -> Image:
    """The length of each vector.

    >>> icf.vector_magnitude(np.array([[[3, 4], [0, -2]]])).tolist()
    [[5.0, 2.0]]
    """
    return apply(plan_vector_magnitude, image, options, takes=Pixels.VECTORS)

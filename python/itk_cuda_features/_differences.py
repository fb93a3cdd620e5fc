# SPDX-License-Identifier: Apache-2.0
"""Finite differences. At an edge they repeat the last pixel, as in ITK, so a first derivative there is halved."""

from functools import partial

import numpy as np

from . import _checks as check
from . import _core, _cpu
from ._apply import apply
from ._layout import Layout, Pixels
from ._plan import Plan, length
from ._types import Image, Options, Unpack

_MOST_COMPONENTS = 16


def _plan_gradient(layout: Layout, ignore_spacing: bool, ignore_direction: bool) -> Plan:
    grid = layout.oriented(ignore_direction, ignore_spacing)
    return Plan(_core.gradient(grid.native()), partial(_cpu.gradient, grid), 1, Pixels.GRADIENTS, layout.dimension)


def gradient(
    image: Image, *, ignore_spacing: bool = False, ignore_direction: bool = False, **options: Unpack[Options]
) -> Image:
    """Central differences, with a last axis of components.

    An array's components are in the order of its axes. An image's are physical, or with `ignore_direction` along the
    axes of its grid. `ignore_spacing` measures in pixels. Like every filter, it takes the keywords of `Options`.

    >>> z, y, x = np.indices((5, 5, 5))
    >>> icf.gradient(6 * z + x, spacing=(2.0, 1.0, 0.5))[2, 2, 2].tolist()
    [3.0, 0.0, 2.0]
    """

    def plan(layout: Layout) -> Plan:
        return _plan_gradient(layout, ignore_spacing, ignore_direction)

    return apply(plan, image, options)


def gradient_magnitude(
    image: Image, *, ignore_spacing: bool = False, ignore_direction: bool = False, **options: Unpack[Options]
) -> Image:
    """The length of `gradient`. The direction matters only where it is sheared.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.gradient_magnitude(3 * y + 4 * x)[2, 2])
    5.0
    """

    def plan(layout: Layout) -> Plan:
        if layout.is_sheared(ignore_direction):
            return _plan_gradient(layout, ignore_spacing, False).then(length())
        grid = layout.spaced(ignore_spacing)
        return Plan(_core.gradient_magnitude(grid.native()), partial(_cpu.simple, "GradientMagnitude", grid), 1)

    return apply(plan, image, options)


def laplacian(image: Image, *, ignore_spacing: bool = False, **options: Unpack[Options]) -> Image:
    """The sum of the second differences.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.laplacian(x**2 + y**2)[2, 2])
    4.0
    """

    def plan(layout: Layout) -> Plan:
        grid = layout.spaced(ignore_spacing)
        return Plan(_core.laplacian(grid.native()), partial(_cpu.simple, "Laplacian", grid), 1)

    return apply(plan, image, options)


def derivative(
    image: Image, *, axis: int = 0, order: int = 1, ignore_spacing: bool = False, **options: Unpack[Options]
) -> Image:
    """A difference of an `order` up to 128 along one of the filtered axes.

    As in ITK, it is divided by the spacing once, whatever the order.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.derivative(x**2, axis=1, order=2)[2, 2])
    2.0
    """

    def plan(layout: Layout) -> Plan:
        grid, along, times = layout.spaced(ignore_spacing), layout.axis(axis), check.whole("order", order, 0, 128)
        taps = [-0.5, 0.0, 0.5] if times % 2 else [1.0]
        for _ in range(times // 2):
            taps = np.convolve(taps, [1, -2, 1]).tolist()
        return Plan(
            _core.derivative(layout.dimension, along, [tap / grid.spacing[along] for tap in taps]),
            partial(_cpu.simple, "Derivative", grid, Direction=along, Order=times),
            tuple([len(taps) // 2 if each == along else 0 for each in range(layout.dimension)]),
        )

    return apply(plan, image, options)


def sobel(image: Image, **options: Unpack[Options]) -> Image:
    """Sobel's edge strength. As in ITK, it is per pixel and not normalised.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.sobel(x)[2, 2])
    8.0
    """

    def plan(layout: Layout) -> Plan:
        return Plan(_core.sobel(layout.dimension), partial(_cpu.simple, "SobelEdgeDetection", layout.grid), 1)

    return apply(plan, image, options)


def difference_of_gaussians_gradient(image: Image, width: int = 2, **options: Unpack[Options]) -> Image:
    """Along each axis, the pixel `width` ahead minus the one `width` behind; 0 within `width` of an edge.

    Despite ITK's name for it, it has no Gaussian, and it ignores the spacing and the direction.

    >>> y, x = np.indices((7, 7))
    >>> icf.difference_of_gaussians_gradient(x)[3, 3].tolist()
    [0.0, 4.0]
    """

    def plan(layout: Layout) -> Plan:
        dimension, steps = layout.dimension, check.whole("width", width)
        operator = _core.host_wide_difference(dimension, steps, layout.is_array)
        on_cpu = partial(_cpu.operate, operator, dimension, components=dimension)
        return Plan(
            _core.wide_difference(dimension, steps, layout.is_array), on_cpu, steps, Pixels.GRADIENTS, dimension
        )

    return apply(plan, image, options)


def jacobian_determinant(
    field: Image, *, ignore_spacing: bool = False, ignore_direction: bool = False, **options: Unpack[Options]
) -> Image:
    """The change of volume in a displacement field, whose last axis holds a component for each of the others.

    An image's vectors are physical, or with `ignore_direction` along the axes of its grid, as in ITK 5.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.jacobian_determinant(np.stack([y, 0.5 * x], axis=-1))[2, 2])
    3.0
    """

    def plan(layout: Layout) -> Plan:
        grid = layout.oriented(ignore_direction, ignore_spacing)
        return Plan(_core.jacobian_determinant(grid.native()), partial(_cpu.jacobian_determinant, grid), 1)

    return apply(plan, field, options, Pixels.FIELD)


def vector_gradient_magnitude(
    image: Image, *, sum_of_squares: bool = False, ignore_spacing: bool = False, **options: Unpack[Options]
) -> Image:
    """The edge strength of colours or vectors, whose last axis holds up to 16 components.

    It is the difference of the two largest eigenvalues of the structure tensor, or with `sum_of_squares` the root of
    the summed squares of all derivatives.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.vector_gradient_magnitude(np.stack([3 * x, 4 * y], axis=-1), sum_of_squares=True)[2, 2])
    5.0
    """

    def plan(layout: Layout) -> Plan:
        if layout.components > _MOST_COMPONENTS:
            raise ValueError(f"image has {layout.components} components, and the most is {_MOST_COMPONENTS}.")
        grid, principal = layout.spaced(ignore_spacing).native(), not check.flag("sum_of_squares", sum_of_squares)
        on_cpu = partial(_cpu.operate, _core.host_vector_gradient_magnitude(grid, principal), layout.dimension)
        return Plan(_core.vector_gradient_magnitude(grid, principal), on_cpu, 1)

    return apply(plan, image, options, Pixels.VECTORS)

# SPDX-License-Identifier: Apache-2.0
"""Finite differences, per unit of length. They repeat the last pixel at an edge, so a slope there is halved."""

from functools import partial

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._layout import Layout, Pixels
from ._plan import Look, Plan, length, stencil
from ._types import Image, Options, Unpack

_MOST_COMPONENTS = 16


def plan_gradient(layout: Layout, ignore_spacing: bool, ignore_direction: bool) -> Plan:
    grid = layout.oriented(ignore_direction, ignore_spacing)
    plan = stencil(_core.gradient(grid.native()), layout, 1, Pixels.GRADIENTS, layout.dimension)
    return plan._replace(in_grid_axes=ignore_direction)


def gradient(
    image: Image, *, ignore_spacing: bool = False, ignore_direction: bool = False, **options: Unpack[Options]
) -> Image:
    """Central differences, as vectors.

    The components are on the last axis. An image's are physical, and an array's in the order of its axes.

    Args:
        ignore_spacing: Measure lengths in pixels.
        ignore_direction: Keep derivatives along the axes of the grid, whatever its direction in space.

    >>> z, y, x = np.indices((5, 5, 5))
    >>> icf.gradient(6 * z + x, spacing=(2.0, 1.0, 0.5))[2, 2, 2].tolist()
    [3.0, 0.0, 2.0]
    """
    return apply(plan_gradient, image, options, ignore_spacing, ignore_direction)


def plan_gradient_magnitude(layout: Layout, ignore_spacing: bool, ignore_direction: bool) -> Plan:
    if layout.is_sheared(ignore_direction):
        return plan_gradient(layout, ignore_spacing, False).then(length())
    return stencil(_core.gradient_magnitude(layout.spaced(ignore_spacing).native()), layout, 1)


def gradient_magnitude(
    image: Image, *, ignore_spacing: bool = False, ignore_direction: bool = False, **options: Unpack[Options]
) -> Image:
    """The length of the gradient.

    Args:
        ignore_spacing: Measure lengths in pixels.
        ignore_direction: Take the axes of a sheared grid to be at right angles.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.gradient_magnitude(3 * y + 4 * x)[2, 2])
    5.0
    """
    return apply(plan_gradient_magnitude, image, options, ignore_spacing, ignore_direction)


def plan_laplacian(layout: Layout, ignore_spacing: bool) -> Plan:
    return stencil(_core.laplacian(layout.unrotated(ignore_spacing).native()), layout, 1)


def laplacian(image: Image, *, ignore_spacing: bool = False, **options: Unpack[Options]) -> Image:
    """The sum of the second derivatives along physical axes.

    Args:
        ignore_spacing: Measure lengths in pixels.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.laplacian(x**2 + y**2)[2, 2])
    4.0
    """
    return apply(plan_laplacian, image, options, ignore_spacing)


def along_axis(layout: Layout, axis: int, taps: _kernels.Taps) -> Plan:
    """A weighted sum along one of ITK's axes."""
    on_cpu = partial(_cpu.operate, _core.host_correlation(layout.dimension, axis, taps), layout.dimension)
    reach = tuple(len(taps) // 2 if each == axis else 0 for each in range(layout.dimension))
    return Plan(_core.derivative(layout.dimension, axis, taps), on_cpu, reach)


def plan_derivative(layout: Layout, axis: int, order: int, ignore_spacing: bool) -> Plan:
    along, times = layout.axis(axis), check.whole("order", order, 0, _kernels.HIGHEST_ORDER)
    spacing = layout.spaced(ignore_spacing).spacing[along]
    return along_axis(layout, along, _kernels.differences(times, spacing, layout.size[along]))


def derivative(
    image: Image, *, axis: int = 0, order: int = 1, ignore_spacing: bool = False, **options: Unpack[Options]
) -> Image:
    """A derivative along one axis, from central differences.

    Args:
        axis: The axis to filter along, counted from 0.
        order: That of the derivative, up to 128.
        ignore_spacing: Measure lengths in pixels.

    >>> y, x = np.indices((5, 5)) * 0.5
    >>> float(icf.derivative(x**2, axis=1, order=2, spacing=0.5)[2, 2])
    2.0
    """
    return apply(plan_derivative, image, options, axis, order, ignore_spacing)


def plan_sobel(layout: Layout, ignore_spacing: bool) -> Plan:
    # A volume has ITK 5's weights. The others give its 2D result, on one slice too.
    cross_section = (6, 3, 1) if len(layout.extended) == 3 else (4, 2, 1)
    return stencil(_core.sobel(layout.unrotated(ignore_spacing).native(), cross_section), layout, 1)


def sobel(image: Image, *, ignore_spacing: bool = False, **options: Unpack[Options]) -> Image:
    """The length of the gradient with Sobel's weights.

    They average each difference across its axis.

    Args:
        ignore_spacing: Measure lengths in pixels.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.sobel(3 * y + 4 * x)[2, 2])
    5.0
    """
    return apply(plan_sobel, image, options, ignore_spacing)


def plan_difference_of_gaussians_gradient(
    layout: Layout, width: int, ignore_spacing: bool, ignore_direction: bool
) -> Plan:
    grid, steps = layout.oriented(ignore_direction, ignore_spacing), check.whole("width", width, 1)
    plan = stencil(_core.wide_gradient(grid.native(), steps), layout, steps, Pixels.GRADIENTS, layout.dimension)
    return plan._replace(in_grid_axes=ignore_direction)


def difference_of_gaussians_gradient(
    image: Image,
    width: int = 2,
    *,
    ignore_spacing: bool = False,
    ignore_direction: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The gradient across a width, as vectors.

    Despite ITK's name for it, it has no Gaussian.

    Args:
        width: The difference is between the pixels this far ahead and this far behind.
        ignore_spacing: Measure lengths in pixels.
        ignore_direction: Keep derivatives along the axes of the grid, whatever its direction in space.

    >>> y, x = np.indices((7, 7))
    >>> icf.difference_of_gaussians_gradient(3 * x)[3, 3].tolist()
    [0.0, 3.0]
    """
    return apply(plan_difference_of_gaussians_gradient, image, options, width, ignore_spacing, ignore_direction)


def plan_jacobian_determinant(layout: Layout, ignore_spacing: bool, ignore_direction: bool) -> Plan:
    grid = layout.oriented(ignore_direction, ignore_spacing)
    return stencil(_core.jacobian_determinant(grid.native()), layout, 1)._replace(look=Look.RATIO)


def jacobian_determinant(
    field: Image, *, ignore_spacing: bool = False, ignore_direction: bool = False, **options: Unpack[Options]
) -> Image:
    """The change of volume in a displacement field.

    The field has a component for each axis. An image's vectors are physical.

    Args:
        ignore_spacing: Measure lengths in pixels.
        ignore_direction: Take the vectors to follow the axes of the grid, as ITK 5 does.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.jacobian_determinant(np.stack([y, 0.5 * x], axis=-1))[2, 2])
    3.0
    """
    return apply(plan_jacobian_determinant, field, options, ignore_spacing, ignore_direction, takes=Pixels.FIELD)


def plan_vector_gradient_magnitude(layout: Layout, sum_of_squares: bool, ignore_spacing: bool) -> Plan:
    if layout.components > _MOST_COMPONENTS:
        raise ValueError(f"image has {layout.components} components, and the most is {_MOST_COMPONENTS}.")
    grid, principal = layout.unrotated(ignore_spacing), not check.flag("sum_of_squares", sum_of_squares)
    return stencil(_core.vector_gradient_magnitude(grid.native(), principal), layout, 1)


def vector_gradient_magnitude(
    image: Image, *, sum_of_squares: bool = True, ignore_spacing: bool = False, **options: Unpack[Options]
) -> Image:
    """The edge strength of colours or vectors of up to 16 components.

    Args:
        sum_of_squares: Give the norm of the Jacobian: the root of the summed squares of all derivatives. Otherwise give
            the difference of the two largest eigenvalues of the structure tensor, which has the unit of a squared
            gradient.
        ignore_spacing: Measure lengths in pixels.

    >>> y, x = np.indices((5, 5))
    >>> float(icf.vector_gradient_magnitude(np.stack([3 * x, 4 * y], axis=-1))[2, 2])
    5.0
    """
    return apply(plan_vector_gradient_magnitude, image, options, sum_of_squares, ignore_spacing, takes=Pixels.VECTORS)

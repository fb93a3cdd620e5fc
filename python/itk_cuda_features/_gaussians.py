# SPDX-License-Identifier: Apache-2.0
"""Gaussians and their derivatives. Sigma is in the units of the spacing, and derivatives are per such unit."""

from functools import partial

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._differences import along_axis
from ._layout import Grid, Layout, Pixels, tensor_length
from ._plan import Plan, length
from ._types import Image, Options, PerAxis, Unpack, WholePerAxis

_HIGHEST_RECURSIVE_ORDER = 2


def checked_scale(
    layout: Layout, sigma: object, normalize: bool, approximate: bool
) -> tuple[tuple[float, bool, bool], tuple[int, ...]]:
    """The checked parameters of a recursive Gaussian with one sigma, and its halo."""
    width = check.positive("sigma", sigma)
    parameters = width, check.flag("normalize", normalize), check.flag("approximate", approximate)
    return parameters, _kernels.check_recursive("sigma", layout, width)


def _smoothing(layout: Layout, plan: Plan, keep_type: bool) -> Plan:
    rounded = check.flag("keep_type", keep_type)
    return plan._replace(pixels=Pixels.CHANNELS, components=layout.components, dtype="rounded" if rounded else "real")


def plan_smooth(layout: Layout, sigma: PerAxis, keep_type: bool, approximate: bool) -> Plan:
    grid, sigmas = layout.spaced(), _kernels.sigmas_along_axes(layout, "sigma", sigma)
    halo = _kernels.check_recursive("sigma", layout, sigmas)
    on_gpu = _core.smooth(grid.native(), sigmas, check.flag("approximate", approximate))
    on_cpu = partial(_cpu.recursive, grid, sigmas, [0] * layout.dimension, False)
    return _smoothing(layout, Plan(on_gpu, on_cpu, halo), keep_type)


def smooth(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    keep_type: bool = False,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """A recursive Gaussian along every axis.

    Its time does not grow with `sigma`. The components of an image of vectors are smoothed one by one.

    Args:
        sigma: In the units of the spacing. A sigma of 0 leaves its axis alone.
        keep_type: Round and saturate to the input's type.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.

    >>> impulse = np.zeros((41, 41))
    >>> impulse[20, 20] = 1
    >>> smoothed = icf.smooth(impulse, sigma=(0, 2))
    >>> round(float(smoothed[20, 20]), 2), float(smoothed[19, 20])
    (0.2, 0.0)
    """
    return apply(plan_smooth, image, options, sigma, keep_type, approximate, takes=Pixels.CHANNELS)


def plan_discrete_gaussian(
    layout: Layout,
    sigma: PerAxis,
    maximum_error: float,
    maximum_kernel_width: int | None,
    keep_type: bool,
    ignore_spacing: bool,
) -> Plan:
    sigmas = _kernels.sigmas_along_axes(layout, "sigma", sigma)
    taps, warning = _kernels.limited(layout.spaced(ignore_spacing), sigmas, maximum_error, maximum_kernel_width)
    own = Plan(_core.separable(taps, False), partial(_cpu.separable, taps), _kernels.radii(taps), warning=warning)
    return _smoothing(layout, own, keep_type)


def discrete_gaussian(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    maximum_error: float = 0.01,
    maximum_kernel_width: int | None = None,
    keep_type: bool = False,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """A Gaussian by convolution.

    The components of an image of vectors are smoothed one by one.

    Args:
        sigma: In the units of the spacing. A sigma of 0 leaves its axis alone.
        maximum_error: The share of the Gaussian that its kernel may leave out.
        maximum_kernel_width: The largest radius of the kernel. One that cuts it short gives a warning.
        keep_type: Round and saturate to the input's type.
        ignore_spacing: Measure lengths in pixels.

    >>> icf.discrete_gaussian(np.full((4, 4), 200, np.uint8), sigma=2, keep_type=True)[0].tolist()
    [200, 200, 200, 200]
    """
    parameters = sigma, maximum_error, maximum_kernel_width, keep_type, ignore_spacing
    return apply(plan_discrete_gaussian, image, options, *parameters, takes=Pixels.CHANNELS)


def _orders(layout: Layout, axis: int | None, order: WholePerAxis) -> tuple[int, ...]:
    orders = layout.per_axis("order", order, partial(check.whole, most=_kernels.HIGHEST_ORDER))
    if check.is_single(order):
        along = layout.axis(0 if axis is None else axis)
        return tuple(times if each == along else 0 for each, times in enumerate(orders))
    if axis is not None:
        raise ValueError("axis goes with a single order, but order has one for each axis.")
    return orders


def plan_discrete_gaussian_derivative(
    layout: Layout,
    sigma: PerAxis,
    axis: int | None,
    order: WholePerAxis,
    maximum_error: float,
    maximum_kernel_width: int | None,
    normalize: bool,
    ignore_spacing: bool,
) -> Plan:
    grid, sigmas = layout.spaced(ignore_spacing), _kernels.sigmas_along_axes(layout, "sigma", sigma)
    normalized = check.flag("normalize", normalize)
    kernels, warning = _kernels.limited(grid, sigmas, maximum_error, maximum_kernel_width)
    taps = [
        _kernels.differences(times, grid.spacing[i], layout.size[i], kernels[i], sigmas[i] if normalized else 1)
        for i, times in enumerate(_orders(layout, axis, order))
    ]
    return Plan(_core.separable(taps, True), partial(_cpu.separable, taps), _kernels.radii(taps), warning=warning)


def discrete_gaussian_derivative(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    axis: int | None = None,
    order: WholePerAxis = 1,
    maximum_error: float = 0.01,
    maximum_kernel_width: int | None = None,
    normalize: bool = False,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """A derivative of the Gaussian by convolution.

    Args:
        sigma: In the units of the spacing. A sigma of 0 leaves its axis alone.
        axis: The axis of a single order, which is 0 unless given.
        order: That of the derivative. One for each axis gives a mixed derivative.
        maximum_error: The share of the Gaussian that its kernel may leave out.
        maximum_kernel_width: The largest radius of the kernel. One that cuts it short gives a warning.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        ignore_spacing: Measure lengths in pixels.

    >>> y, x = np.indices((15, 15)) * 0.5
    >>> round(float(icf.discrete_gaussian_derivative(3 * x, axis=1, spacing=0.5)[7, 7]), 6)
    3.0
    """
    parameters = sigma, axis, order, maximum_error, maximum_kernel_width, normalize, ignore_spacing
    return apply(plan_discrete_gaussian_derivative, image, options, *parameters)


def plan_recursive_gaussian(
    layout: Layout, sigma: float, axis: int, order: int, normalize: bool, approximate: bool
) -> Plan:
    along, times = layout.axis(axis), check.whole("order", order, 0, _kernels.HIGHEST_ORDER)
    width, normalized = check.not_negative("sigma", sigma), check.flag("normalize", normalize)
    if width == 0 and times > 0:
        raise ValueError("sigma must be positive for a derivative.")
    grid, rough = layout.spaced(), check.flag("approximate", approximate)
    sigmas = [width if each == along else 0.0 for each in range(layout.dimension)]
    halo = _kernels.check_recursive("sigma", layout, sigmas)
    own = min(times, _HIGHEST_RECURSIVE_ORDER)
    on_gpu = (
        _core.recursive_gaussian(grid.native(), width, normalized, rough, along, own)
        if own
        else _core.smooth(grid.native(), sigmas, rough)
    )
    on_cpu = partial(_cpu.recursive, grid, sigmas, [own] * layout.dimension, normalized)
    plan = Plan(on_gpu, on_cpu, halo, Pixels.CHANNELS, layout.components)
    if times == own:
        return plan
    rest = _kernels.differences(times - own, grid.spacing[along], layout.size[along], unit=width if normalized else 1)
    return plan.then(along_axis(layout, along, rest)._replace(pixels=plan.pixels, components=plan.components))


def recursive_gaussian(
    image: Image,
    sigma: float = 1.0,
    *,
    axis: int = 0,
    order: int = 0,
    normalize: bool = False,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """A Gaussian or its derivative along one axis.

    Args:
        sigma: That of the Gaussian, in the units of the spacing.
        axis: The axis to filter along, counted from 0.
        order: That of the derivative. Above 2, differences give the rest.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.

    >>> y, x = np.indices((4, 81)) * 0.5
    >>> round(float(icf.recursive_gaussian(3 * x, axis=1, order=1, spacing=0.5)[0, 40]), 3)
    3.0
    """
    parameters = sigma, axis, order, normalize, approximate
    return apply(plan_recursive_gaussian, image, options, *parameters, takes=Pixels.CHANNELS)


def plan_gaussian_gradient(
    layout: Layout, sigma: float, normalize: bool, approximate: bool, ignore_direction: bool
) -> Plan:
    grid, (scale, halo) = layout.oriented(ignore_direction), checked_scale(layout, sigma, normalize, approximate)
    on_cpu = partial(_cpu.gaussian_gradient, grid, *scale[:2])
    on_gpu = _core.gaussian_gradient(grid.native(), *scale)
    return Plan(on_gpu, on_cpu, halo, Pixels.GRADIENTS, layout.dimension, in_grid_axes=ignore_direction)


def gaussian_gradient(
    image: Image,
    sigma: float = 1.0,
    *,
    normalize: bool = False,
    approximate: bool = False,
    ignore_direction: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The gradient at a scale, as vectors.

    The components are those of `gradient`.

    Args:
        sigma: That of the Gaussian, in the units of the spacing.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.
        ignore_direction: Keep derivatives along the axes of the grid, whatever its direction in space.

    >>> y, x = np.indices((41, 41))
    >>> icf.gaussian_gradient(2 * y + x, spacing=0.5)[20, 20].round(2).tolist()
    [4.0, 2.0]
    """
    return apply(plan_gaussian_gradient, image, options, sigma, normalize, approximate, ignore_direction)


def plan_gaussian_gradient_magnitude(
    layout: Layout, sigma: float, normalize: bool, approximate: bool, ignore_direction: bool
) -> Plan:
    is_sheared = layout.is_sheared(ignore_direction)
    plan = plan_gaussian_gradient(layout, sigma, normalize, approximate, not is_sheared).then(length())
    if is_sheared:
        return plan
    # The GPU takes the length before the components leave the chip.
    scale, _ = checked_scale(layout, sigma, normalize, approximate)
    return plan._replace(gpu=_core.gaussian_gradient_magnitude(layout.spaced().native(), *scale))


def gaussian_gradient_magnitude(
    image: Image,
    sigma: float = 1.0,
    *,
    normalize: bool = False,
    approximate: bool = False,
    ignore_direction: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The length of the gradient at a scale.

    Args:
        sigma: That of the Gaussian, in the units of the spacing.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.
        ignore_direction: Take the axes of a sheared grid to be at right angles.

    >>> y, x = np.indices((41, 41))
    >>> round(float(icf.gaussian_gradient_magnitude(3 * y + 4 * x, sigma=2)[20, 20]), 2)
    5.0
    """
    return apply(plan_gaussian_gradient_magnitude, image, options, sigma, normalize, approximate, ignore_direction)


def plan_gaussian_laplacian(layout: Layout, sigma: float, normalize: bool, approximate: bool) -> Plan:
    grid, (scale, halo) = layout.unrotated(), checked_scale(layout, sigma, normalize, approximate)
    return Plan(
        _core.gaussian_laplacian(grid.native(), *scale), partial(_cpu.gaussian_laplacian, grid, *scale[:2]), halo
    )


def gaussian_laplacian(
    image: Image, sigma: float = 1.0, *, normalize: bool = False, approximate: bool = False, **options: Unpack[Options]
) -> Image:
    """The Laplacian at a scale.

    Args:
        sigma: That of the Gaussian, in the units of the spacing.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.

    >>> y, x = np.indices((61, 61)) - 30
    >>> round(float(icf.gaussian_laplacian(x**2 + y**2, sigma=2)[30, 30]), 1)
    4.0
    """
    return apply(plan_gaussian_laplacian, image, options, sigma, normalize, approximate)


def hessian_in(grid: Grid, layout: Layout, sigma: float, normalize: bool, approximate: bool) -> Plan:
    """The Hessian in the frame that `grid` has."""
    scale, halo = checked_scale(layout, sigma, normalize, approximate)
    on_cpu = partial(_cpu.hessian, grid, *scale[:2])
    return Plan(_core.hessian(grid.native(), *scale), on_cpu, halo, Pixels.TENSORS, tensor_length(layout.dimension))


def plan_hessian(layout: Layout, sigma: float, normalize: bool, approximate: bool, ignore_direction: bool) -> Plan:
    plan = hessian_in(layout.oriented(ignore_direction), layout, sigma, normalize, approximate)
    return plan._replace(in_grid_axes=ignore_direction)


def hessian(
    image: Image,
    sigma: float = 1.0,
    *,
    normalize: bool = False,
    approximate: bool = False,
    ignore_direction: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The second derivatives at a scale, as tensors.

    The axes are those of `gradient`. The components are the upper triangle, row by row: 00, 01, 11 in 2D, and 00, 01,
    02, 11, 12, 22 in 3D.

    Args:
        sigma: That of the Gaussian, in the units of the spacing.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.
        ignore_direction: Keep derivatives along the axes of the grid, whatever its direction in space.

    >>> y, x = np.indices((61, 61)) - 30
    >>> icf.hessian(y**2 + 3 * x * y + 2 * x**2, sigma=2)[30, 30].round(1).tolist()
    [2.0, 3.0, 4.0]
    """
    return apply(plan_hessian, image, options, sigma, normalize, approximate, ignore_direction)


def plan_structure_tensor(
    layout: Layout,
    gradient_sigma: float,
    integration_sigma: float,
    normalize: bool,
    approximate: bool,
    ignore_direction: bool,
) -> Plan:
    grid, normalized = layout.oriented(ignore_direction), check.flag("normalize", normalize)
    inner = check.positive("gradient_sigma", gradient_sigma)
    outer = check.positive("integration_sigma", integration_sigma)
    halos = (
        _kernels.check_recursive("gradient_sigma", layout, inner),
        _kernels.check_recursive("integration_sigma", layout, outer),
    )
    return Plan(
        _core.structure_tensor(grid.native(), inner, outer, normalized, check.flag("approximate", approximate)),
        partial(_cpu.structure_tensor, grid, inner, outer, normalized),
        tuple(map(sum, zip(*halos, strict=True))),
        Pixels.TENSORS,
        tensor_length(layout.dimension),
        in_grid_axes=ignore_direction,
    )


def structure_tensor(
    image: Image,
    *,
    gradient_sigma: float = 1.0,
    integration_sigma: float = 2.0,
    normalize: bool = False,
    approximate: bool = False,
    ignore_direction: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The smoothed outer product of the gradient at a scale.

    Its components are ordered as in `hessian`.

    Args:
        gradient_sigma: The scale of the gradient, in the units of the spacing.
        integration_sigma: That of the smoothing of its products.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.
        ignore_direction: Keep derivatives along the axes of the grid, whatever its direction in space.

    >>> y, x = np.indices((61, 61))
    >>> icf.structure_tensor(y + 2 * x)[30, 30].round(2).tolist()
    [1.0, 2.0, 4.0]
    """
    parameters = gradient_sigma, integration_sigma, normalize, approximate, ignore_direction
    return apply(plan_structure_tensor, image, options, *parameters)

# SPDX-License-Identifier: Apache-2.0
"""Gaussians and their derivatives. Sigma is in the units of the spacing."""

from collections.abc import Callable
from functools import partial

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._layout import Layout, Pixels, tensor_length
from ._plan import Plan, length
from ._types import Image, Options, PerAxis, Unpack, WholePerAxis

# Where ITK has each component of an array's tensor.
_REVERSED_TENSOR = {2: (2, 1, 0), 3: (5, 4, 2, 3, 1, 0)}


def _scale(
    layout: Layout, sigma: object, normalize: bool, approximate: bool
) -> tuple[tuple[float, bool, bool], tuple[int, ...]]:
    """The checked parameters of a recursive Gaussian with one sigma, and its halo."""
    width = check.positive("sigma", sigma)
    parameters = width, check.flag("normalize", normalize), check.flag("approximate", approximate)
    return parameters, _kernels.check_recursive("sigma", layout, width)


def _smoothing(layout: Layout, plan: Plan, keep_type: bool) -> Plan:
    rounded = check.flag("keep_type", keep_type)
    return plan._replace(pixels=Pixels.CHANNELS, components=layout.components, dtype="rounded" if rounded else "real")


def smooth(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    keep_type: bool = False,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """A recursive Gaussian along every axis, whose time does not grow with `sigma`.

    A sigma of 0 leaves its axis alone. `keep_type` rounds and saturates to the input's type. `approximate` filters
    doubles and 32-bit integers in float, to 1e-3. The components of an image of vectors are smoothed one by one.

    >>> impulse = np.zeros((41, 41))
    >>> impulse[20, 20] = 1
    >>> smoothed = icf.smooth(impulse, sigma=(0, 2))
    >>> round(float(smoothed[20, 20]), 2), float(smoothed[19, 20])
    (0.2, 0.0)
    """

    def plan(layout: Layout) -> Plan:
        sigmas = layout.per_axis("sigma", sigma, check.not_negative)
        halo = _kernels.check_recursive("sigma", layout, sigmas)
        on_gpu = _core.smooth(layout.grid.native(), sigmas, check.flag("approximate", approximate))
        on_cpu = partial(_cpu.recursive, layout.grid, sigmas, [0] * layout.dimension, False)
        return _smoothing(layout, Plan(on_gpu, on_cpu, halo), keep_type)

    return apply(plan, image, options, Pixels.CHANNELS)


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
    """A Gaussian by convolution, with a kernel that leaves out `maximum_error` of it.

    A `maximum_kernel_width` that cuts the kernel shorter gives a warning. The rest is as in `smooth`.

    >>> icf.discrete_gaussian(np.full((4, 4), 200, np.uint8), sigma=2, keep_type=True)[0].tolist()
    [200, 200, 200, 200]
    """

    def plan(layout: Layout) -> Plan:
        sigmas = layout.per_axis("sigma", sigma, check.not_negative)
        taps, warning = _kernels.limited(layout.spaced(ignore_spacing), sigmas, maximum_error, maximum_kernel_width)
        own = Plan(_core.separable(taps, False), partial(_cpu.separable, taps), _kernels.radii(taps), warning=warning)
        return _smoothing(layout, own, keep_type)

    return apply(plan, image, options, Pixels.CHANNELS)


def discrete_gaussian_derivative(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    order: WholePerAxis = 1,
    maximum_error: float = 0.01,
    maximum_kernel_width: int | None = None,
    normalize: bool = False,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The differences of `discrete_gaussian`, with an `order` for each axis.

    As in ITK, they are per pixel and odd orders have the opposite sign. `normalize` multiplies by sigma, in pixels,
    to the order.

    >>> y, x = np.indices((15, 15))
    >>> round(float(icf.discrete_gaussian_derivative(x, order=(0, 1), maximum_error=1e-4)[7, 7]), 2)
    -1.0
    """

    def plan(layout: Layout) -> Plan:
        grid, sigmas = layout.spaced(ignore_spacing), layout.per_axis("sigma", sigma, check.not_negative)
        orders = layout.per_axis("order", order, partial(check.whole, most=128))
        kernels, warning = _kernels.limited(grid, sigmas, maximum_error, maximum_kernel_width)
        taps = []
        for axis, kernel in enumerate(kernels):
            gain = (sigmas[axis] / grid.spacing[axis]) ** orders[axis] if check.flag("normalize", normalize) else 1
            # The differences need the zeros beside a single tap.
            smoothing = (0.0, *kernel, 0.0) if len(kernel) == 1 and orders[axis] else kernel
            taps.append([gain * tap for tap in _core.derivative_taps(smoothing, orders[axis])])
        return Plan(_core.separable(taps, True), partial(_cpu.separable, taps), _kernels.radii(taps), warning=warning)

    return apply(plan, image, options)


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
    """A Gaussian along one of the filtered axes, or its derivative of `order` 1 or 2. As in ITK, that is per pixel.

    `normalize` multiplies by sigma to the order, which makes scales comparable. `approximate` is as in `smooth`.

    >>> y, x = np.indices((4, 41))
    >>> round(float(icf.recursive_gaussian(3 * x, axis=1, order=1)[0, 20]), 3)
    3.0
    """

    def plan(layout: Layout) -> Plan:
        along, times = layout.axis(axis), check.whole("order", order, 0, 2)
        width, normalized = check.not_negative("sigma", sigma), check.flag("normalize", normalize)
        if width == 0 and times > 0:
            raise ValueError("sigma must be positive for a derivative.")
        grid, rough = layout.grid.native(), check.flag("approximate", approximate)
        sigmas = [width if each == along else 0.0 for each in range(layout.dimension)]
        halo = _kernels.check_recursive("sigma", layout, sigmas)
        on_gpu = (
            _core.recursive_gaussian(grid, width, normalized, rough, along, times)
            if times
            else _core.smooth(grid, sigmas, rough)
        )
        on_cpu = partial(_cpu.recursive, layout.grid, sigmas, [times] * layout.dimension, normalized)
        return Plan(on_gpu, on_cpu, halo, Pixels.CHANNELS, layout.components)

    return apply(plan, image, options, Pixels.CHANNELS)


def _plan_gradient(layout: Layout, sigma: float, normalize: bool, approximate: bool, ignore_direction: bool) -> Plan:
    grid, (scale, halo) = layout.oriented(ignore_direction), _scale(layout, sigma, normalize, approximate)
    on_cpu = partial(_cpu.gaussian_gradient, grid, *scale[:2])
    return Plan(_core.gaussian_gradient(grid.native(), *scale), on_cpu, halo, Pixels.GRADIENTS, layout.dimension)


def gaussian_gradient(
    image: Image,
    sigma: float = 1.0,
    *,
    normalize: bool = False,
    approximate: bool = False,
    ignore_direction: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The gradient at a scale, with components as in `gradient`. The keywords are as in `recursive_gaussian`.

    >>> y, x = np.indices((41, 41))
    >>> icf.gaussian_gradient(2 * y + x, spacing=0.5)[20, 20].round(2).tolist()
    [4.0, 2.0]
    """

    def plan(layout: Layout) -> Plan:
        return _plan_gradient(layout, sigma, normalize, approximate, ignore_direction)

    return apply(plan, image, options)


def _scalar_derivative(
    make: Callable[[_core.Grid, float, bool, bool], _core.Filter],
    name: str,
    layout: Layout,
    sigma: float,
    normalize: bool,
    approximate: bool,
) -> Plan:
    scale, halo = _scale(layout, sigma, normalize, approximate)
    on_cpu = partial(_cpu.simple, name, layout.grid, Sigma=scale[0], NormalizeAcrossScale=scale[1])
    return Plan(make(layout.grid.native(), *scale), on_cpu, halo)


def gaussian_gradient_magnitude(
    image: Image,
    sigma: float = 1.0,
    *,
    normalize: bool = False,
    approximate: bool = False,
    ignore_direction: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The length of `gaussian_gradient`. The direction matters only where it is sheared.

    >>> y, x = np.indices((41, 41))
    >>> round(float(icf.gaussian_gradient_magnitude(3 * y + 4 * x, sigma=2)[20, 20]), 2)
    5.0
    """

    def plan(layout: Layout) -> Plan:
        if layout.is_sheared(ignore_direction):
            return _plan_gradient(layout, sigma, normalize, approximate, False).then(length())
        name = "GradientMagnitudeRecursiveGaussian"
        return _scalar_derivative(_core.gaussian_gradient_magnitude, name, layout, sigma, normalize, approximate)

    return apply(plan, image, options)


def gaussian_laplacian(
    image: Image, sigma: float = 1.0, *, normalize: bool = False, approximate: bool = False, **options: Unpack[Options]
) -> Image:
    """The Laplacian at a scale. The keywords are as in `recursive_gaussian`.

    >>> y, x = np.indices((61, 61)) - 30
    >>> round(float(icf.gaussian_laplacian(x**2 + y**2, sigma=2)[30, 30]), 1)
    4.0
    """

    def plan(layout: Layout) -> Plan:
        name = "LaplacianRecursiveGaussian"
        return _scalar_derivative(_core.gaussian_laplacian, name, layout, sigma, normalize, approximate)

    return apply(plan, image, options)


def plan_hessian(layout: Layout, sigma: float, normalize: bool, approximate: bool) -> Plan:
    scale, halo = _scale(layout, sigma, normalize, approximate)
    axes = range(layout.dimension)[:: -1 if layout.is_array else 1]
    order = _REVERSED_TENSOR[layout.dimension] if layout.is_array else range(tensor_length(layout.dimension))
    on_cpu = partial(_cpu.hessian, layout.grid, *scale[:2], axes)
    return Plan(_core.hessian(layout.grid.native(), *scale, order), on_cpu, halo, Pixels.TENSORS, len(order))


def hessian(
    image: Image, sigma: float = 1.0, *, normalize: bool = False, approximate: bool = False, **options: Unpack[Options]
) -> Image:
    """The second derivatives at a scale, along the axes of the grid. The keywords are as in `recursive_gaussian`.

    The last axis holds the upper triangle, row by row: 00, 01, 11 in 2D, and 00, 01, 02, 11, 12, 22 in 3D.

    >>> y, x = np.indices((61, 61)) - 30
    >>> icf.hessian(y**2 + 3 * x * y + 2 * x**2, sigma=2)[30, 30].round(1).tolist()
    [2.0, 3.0, 4.0]
    """

    def plan(layout: Layout) -> Plan:
        return plan_hessian(layout, sigma, normalize, approximate)

    return apply(plan, image, options)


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
    """The outer product of `gaussian_gradient` with itself, smoothed. Its components are ordered as in `hessian`.

    >>> y, x = np.indices((61, 61))
    >>> icf.structure_tensor(y + 2 * x)[30, 30].round(2).tolist()
    [1.0, 2.0, 4.0]
    """

    def plan(layout: Layout) -> Plan:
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
        )

    return apply(plan, image, options)

# SPDX-License-Identifier: Apache-2.0
"""The filters on the CPU, through SimpleITK, which is imported at the first of them. All take real NumPy arrays."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._layout import IDENTITY, Grid, Matrix
from ._types import SCALAR_TYPE, Array


def image_of(array: Array, grid: Grid, placed: bool = False) -> Any:
    """Only filters that move pixels see the direction, since versions of ITK differ on it in the others."""
    import SimpleITK

    image = SimpleITK.GetImageFromArray(array, isVector=array.ndim > len(grid.spacing))
    image.SetSpacing(grid.spacing)
    if placed:
        image.SetDirection([value for row in grid.direction for value in row])
        image.SetOrigin(grid.origin)
    return image


def execute(name: str, *images: Any, **parameters: Any) -> Array:
    """On a thread of its own, so that this one is free to take Ctrl-C."""
    from concurrent.futures import ThreadPoolExecutor

    import SimpleITK

    process = getattr(SimpleITK, name)()
    for parameter, value in parameters.items():
        getattr(process, f"Set{parameter}")(value)
    worker = ThreadPoolExecutor(1)
    try:
        return np.asarray(SimpleITK.GetArrayFromImage(worker.submit(process.Execute, *images).result()))
    except KeyboardInterrupt:
        process.Abort()
        raise
    finally:
        worker.shutdown(wait=False)


def simple(name: str, grid: Grid, array: Array, **parameters: Any) -> Array:
    return execute(f"{name}ImageFilter", image_of(array, grid), **parameters)


def operate(
    operator: _core.HostOperator, dimension: int, *arrays: Array, components: int = 0, dtype: Any = None
) -> Array:
    """Runs one of the kernels' own operators, where SimpleITK has no such filter."""
    shape = arrays[0].shape[:dimension]
    volumes = [np.ascontiguousarray(array) for array in arrays]
    volumes.append(np.empty(shape + ((components,) if components else ()), dtype or arrays[0].dtype))
    operator.apply(
        [(v.shape[dimension - 1 :: -1], math.prod(v.shape[dimension:]), SCALAR_TYPE[v.dtype.name]) for v in volumes],
        [v.ctypes.data for v in volumes],
    )
    return volumes[-1]


def _multiplied(matrix: Matrix | Array, vectors: Sequence[Array]) -> Array:
    """Skips the zeros, which would spread a NaN to the other components."""
    rows = [
        sum(float(weight) * vector for weight, vector in zip(row, vectors, strict=True) if weight) for row in matrix
    ]
    return np.stack(rows, axis=-1)


def gradient(grid: Grid, array: Array) -> Array:
    # SimpleITK's own gradient has only floats.
    return _multiplied(
        grid.direction, [simple("Derivative", grid, array, Direction=axis) for axis in range(array.ndim)]
    )


def jacobian_determinant(grid: Grid, field: Array) -> Array:
    along_axes = _multiplied(np.transpose(grid.direction), list(np.moveaxis(field, -1, 0)))
    return execute("DisplacementFieldJacobianDeterminantFilter", image_of(along_axes, grid))


def recursive(grid: Grid, sigmas: Sequence[float], orders: Sequence[int], normalize: bool, array: Array) -> Array:
    """Per pixel. As in ITK the derivatives come first, so that no float image has to hold an offset."""
    last = len(sigmas) - 1
    for axis in sorted([last, *range(last)], key=lambda axis: orders[axis] == 0):
        if sigmas[axis] > 0:
            array = simple(
                "RecursiveGaussian",
                grid,
                array,
                Sigma=sigmas[axis],
                Direction=axis,
                Order=orders[axis],
                NormalizeAcrossScale=normalize,
            )
    return array


def _gaussian_derivative(grid: Grid, sigma: float, normalize: bool, array: Array, *axes: int) -> Array:
    orders = [axes.count(axis) for axis in range(array.ndim)]
    return recursive(grid, [sigma] * array.ndim, orders, normalize, array) / math.prod(
        grid.spacing[axis] for axis in axes
    )


def gaussian_gradient(grid: Grid, sigma: float, normalize: bool, array: Array) -> Array:
    return _multiplied(
        grid.direction, [_gaussian_derivative(grid, sigma, normalize, array, axis) for axis in range(array.ndim)]
    )


def upper_triangle(axes: Sequence[int]) -> list[tuple[int, int]]:
    return list(itertools.combinations_with_replacement(axes, 2))


def hessian(grid: Grid, sigma: float, normalize: bool, axes: Sequence[int], array: Array) -> Array:
    return np.stack([_gaussian_derivative(grid, sigma, normalize, array, *pair) for pair in upper_triangle(axes)], -1)


def structure_tensor(
    grid: Grid, gradient_sigma: float, integration_sigma: float, normalize: bool, array: Array
) -> Array:
    slopes = gaussian_gradient(grid, gradient_sigma, normalize, array)
    sigmas, orders = [integration_sigma] * array.ndim, [0] * array.ndim
    products = (slopes[..., i] * slopes[..., j] for i, j in upper_triangle(range(array.ndim)))
    return np.stack([recursive(grid, sigmas, orders, False, product) for product in products], -1)


def multiscale(grid: Grid, sigmas: Sequence[float], measure: _core.HostOperator, array: Array) -> Array:
    best = np.zeros_like(array)
    for sigma in sigmas:
        np.fmax(best, operate(measure, array.ndim, hessian(grid, sigma, True, range(array.ndim), array)), out=best)
    return best


def _in_pixels(dimension: int) -> Grid:
    return Grid((1.0,) * dimension, IDENTITY[dimension], (0.0,) * dimension)


def separable(kernels: Sequence[Sequence[float]], array: Array) -> Array:
    """With the GPU's weights, since ITK's own fail for wide Gaussians. The sums and roundings are ITK's."""
    grid = _in_pixels(array.ndim)
    for axis in reversed(range(array.ndim)):
        # A convolution flips its kernel.
        kernel = np.reshape(kernels[axis][::-1], [-1 if other == axis else 1 for other in reversed(range(array.ndim))])
        wide = image_of(array.astype(np.float64), grid)
        array = execute("ConvolutionImageFilter", wide, image_of(kernel, grid)).astype(array.dtype)
    return array


def _mean_squared_gradient(array: Array) -> float:
    return float(np.mean(np.square(simple("GradientMagnitude", _in_pixels(array.ndim), array), dtype=np.float64)))


def canny(kernels: Sequence[Sequence[float]], lower: float, upper: float, relative: bool, array: Array) -> Array:
    smoothed = separable(kernels, array)
    unit = math.sqrt(_mean_squared_gradient(smoothed)) if relative else 1
    if not math.isfinite(unit):
        raise ValueError("The image holds NaN or infinity, so canny needs lower and upper.")
    grid = _in_pixels(array.ndim)
    return simple("CannyEdgeDetection", grid, smoothed, LowerThreshold=lower * unit, UpperThreshold=upper * unit)


def zero_crossing_edges(grid: Grid, kernels: Sequence[Sequence[float]], array: Array) -> Array:
    return simple("ZeroCrossing", grid, simple("Laplacian", grid, separable(kernels, array)))


def laplacian_sharpening(grid: Grid, array: Array) -> Array:
    # ITK divides a constant image by its range.
    return array if array.min() == array.max() else simple("LaplacianSharpening", grid, array)


def diffusion(kind: str, grid: Grid, iterations: int, time_step: float, conductance: float, array: Array) -> Array:
    name = f"{kind}AnisotropicDiffusion"
    return simple(
        name, grid, array, NumberOfIterations=iterations, TimeStep=time_step, ConductanceParameter=conductance
    )


def vector_diffusion(grid: Grid, iterations: int, time_step: float, conductance: float, array: Array) -> Array:
    for _ in range(iterations):
        average = sum(_mean_squared_gradient(component) for component in np.moveaxis(array, -1, 0))
        step = _core.host_vector_diffusion_step(grid.native(), time_step, conductance, average)
        array = operate(step, array.ndim - 1, array, components=array.shape[-1])
    return array


def gradient_vector_flow(iterations: int, noise_level: float, field: Array) -> Array:
    dimension, flow = field.shape[-1], field
    for _ in range(iterations):
        flow = operate(
            _core.host_vector_flow_step(dimension, noise_level), dimension, flow, field, components=dimension
        )
    return flow

# SPDX-License-Identifier: Apache-2.0
"""The filters on the CPU, from the kernels' own operators and from SimpleITK. All take real NumPy arrays."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _core, _progress
from ._layout import IDENTITY, Grid, Matrix
from ._types import SCALAR_TYPE, Array

_SHORTEST_LINE = 4
_SECONDS_BETWEEN_REPORTS = 0.1
_PIXELS_OF_A_PART = 2**16


def image_of(array: Array, spacing: Sequence[float] | None = None) -> Any:
    import SimpleITK

    image = SimpleITK.GetImageFromArray(array, isVector=False)
    if spacing is not None:
        image.SetSpacing(spacing)
    return image


def execute(process: Any, *images: Any, **parameters: Any) -> Array:
    """Runs a filter of SimpleITK, or a new one of that name, on a thread of its own. This one can then take Ctrl-C."""
    from concurrent.futures import ThreadPoolExecutor, wait

    import SimpleITK

    process = getattr(SimpleITK, process)() if isinstance(process, str) else process
    for parameter, value in parameters.items():
        getattr(process, f"Set{parameter}")(value)
    worker = ThreadPoolExecutor(1)
    try:
        running, report = worker.submit(process.Execute, *images), _progress.current()
        while report and not wait([running], _SECONDS_BETWEEN_REPORTS).done:
            report(process.GetProgress())
        return np.asarray(SimpleITK.GetArrayFromImage(running.result()))
    except BaseException:
        process.Abort()
        raise
    finally:
        worker.shutdown(wait=False)


def operate(
    operator: _core.HostOperator,
    dimension: int,
    *arrays: Array,
    components: int | None = 0,
    dtype: Any = None,
    size: tuple[int, ...] = (),
) -> Array:
    """Runs one of the kernels' own operators.

    The result has the first array's type and size unless others are given, and its components for None.
    """
    shape = size[::-1] if size else arrays[0].shape[:dimension]
    volumes = [np.ascontiguousarray(array) for array in arrays]
    pixel = arrays[0].shape[dimension:] if components is None else (components,) if components else ()
    volumes.append(np.empty(shape + pixel, dtype or arrays[0].dtype))
    operator.apply(
        [(v.shape[dimension - 1 :: -1], math.prod(v.shape[dimension:]), SCALAR_TYPE[v.dtype.name]) for v in volumes],
        [v.ctypes.data for v in volumes],
        _progress.current(),
    )
    return volumes[-1]


def _multiplied(matrix: Matrix | Array, vectors: Sequence[Array]) -> Array:
    """Skips the zeros, which would spread a NaN to the other components."""
    zeros = np.zeros_like(vectors[0])
    rows = [
        sum((float(weight) * each for weight, each in zip(row, vectors, strict=True) if weight), zeros)
        for row in matrix
    ]
    return np.stack(rows, axis=-1)


def pointwise(formula: Callable[[Array], Array], array: Array) -> Array:
    """Computes in double, in parts that stay in the cache."""
    values, result = array.reshape(-1), np.empty(array.size, array.dtype)
    for start in range(0, array.size, _PIXELS_OF_A_PART):
        part = slice(start, start + _PIXELS_OF_A_PART)
        result[part] = formula(values[part].astype(np.float64))
    return result.reshape(array.shape)


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.square(vectors, dtype=np.float64).sum(axis=-1)), vectors.dtype)


def _recursion(grid: Grid, axis: int, sigma: float, order: int, normalize: bool, array: Array) -> Array:
    """Works in pixels, since SimpleITK refuses a tiny spacing."""
    # It also refuses short lines. It continues a line with its last pixel, so padding changes nothing.
    padding = [(0, 0)] * array.ndim
    padding[-1 - axis] = 0, max(_SHORTEST_LINE - array.shape[-1 - axis], 0)
    image, spacing = image_of(np.pad(array, padding, "edge") if padding[-1 - axis][1] else array), grid.spacing[axis]
    result = execute("RecursiveGaussianImageFilter", image, Sigma=sigma / spacing, Direction=axis, Order=order)
    result = result[tuple(map(slice, array.shape))]
    if order == 0:
        return result
    # The recursion leaves rounding errors where a line has nothing to differentiate.
    return result * (((sigma if normalize else 1) / spacing) ** order if array.shape[-1 - axis] > 1 else 0)


def recursive(grid: Grid, sigmas: Sequence[float], orders: Sequence[int], normalize: bool, array: Array) -> Array:
    """As in ITK the derivatives come first, so that no float image has to hold an offset."""
    last = len(sigmas) - 1
    for axis in _progress.steps(sorted([last, *range(last)], key=lambda axis: orders[axis] == 0)):
        if sigmas[axis] > 0:
            array = _recursion(grid, axis, sigmas[axis], orders[axis], normalize, array)
    return array


def _gaussian_derivative(grid: Grid, sigma: float, normalize: bool, array: Array, *axes: int) -> Array:
    orders = [axes.count(axis) for axis in range(array.ndim)]
    return recursive(grid, [sigma] * array.ndim, orders, normalize, array)


def gaussian_gradient(grid: Grid, sigma: float, normalize: bool, array: Array) -> Array:
    axes = _progress.steps(range(array.ndim))
    return _multiplied(grid.direction, [_gaussian_derivative(grid, sigma, normalize, array, axis) for axis in axes])


def _upper_triangle(dimension: int) -> list[tuple[int, int]]:
    return list(itertools.combinations_with_replacement(range(dimension), 2))


def _second_derivatives(grid: Grid, sigma: float, normalize: bool, array: Array, weights: Sequence[Array]) -> Array:
    """For each matrix of weights, the weighted sum of the elements of the Hessian along the axes."""
    pairs = _upper_triangle(array.ndim)
    rows = np.array([[w[i, j] + (w[j, i] if i != j else 0) for i, j in pairs] for w in weights])
    used = np.asarray(rows.any(axis=0))
    needed = _progress.steps([*itertools.compress(pairs, used)])
    fields = [_gaussian_derivative(grid, sigma, normalize, array, *pair) for pair in needed]
    return _multiplied(rows[:, used], fields)


def hessian(grid: Grid, sigma: float, normalize: bool, array: Array) -> Array:
    weights = [np.outer(grid.direction[i], grid.direction[j]) for i, j in _upper_triangle(array.ndim)]
    return _second_derivatives(grid, sigma, normalize, array, weights)


def gaussian_laplacian(grid: Grid, sigma: float, normalize: bool, array: Array) -> Array:
    return _second_derivatives(grid, sigma, normalize, array, [np.transpose(grid.direction) @ grid.direction])[..., 0]


def structure_tensor(
    grid: Grid, gradient_sigma: float, integration_sigma: float, normalize: bool, array: Array
) -> Array:
    slopes = gaussian_gradient(grid, gradient_sigma, normalize, array)
    # SimpleITK's recursion gives floats, which the products of extreme doubles would not fit.
    largest = np.abs(slopes).max()
    scale = 2.0**-24 if largest > 2.0**60 else 2.0**64 if 0 < largest < 2.0**-20 else 1.0
    slopes = slopes * scale
    sigmas, orders = [integration_sigma] * array.ndim, [0] * array.ndim
    products = (slopes[..., i] * slopes[..., j] for i, j in _upper_triangle(array.ndim))
    tensors = np.stack([recursive(grid, sigmas, orders, False, product) for product in products], -1)
    return np.asarray(np.divide(tensors, scale**2, dtype=np.float64))


def multiscale(grid: Grid, sigmas: Sequence[float], measure: _core.HostOperator, array: Array) -> tuple[Array, Array]:
    best, scales = np.zeros_like(array), np.zeros(array.shape, np.float32)
    for sigma in _progress.steps(sigmas):
        values = operate(measure, array.ndim, hessian(grid, sigma, True, array))
        scales[values > best] = sigma
        np.maximum(best, values, out=best)
    scales[np.isnan(best)] = np.nan
    return best, scales


def separable(kernels: Sequence[Sequence[float]], array: Array) -> Array:
    """From the last axis to the first, as on the GPU. The pixels may have components."""
    dimension = len(kernels)
    for axis in _progress.steps(range(dimension)[::-1]):
        correlation = _core.host_correlation(dimension, axis, kernels[axis])
        array = operate(correlation, dimension, array, components=None)
    return array


def _mean_squared_gradient(spacing: Sequence[float], array: Array) -> float:
    """The pixels may have components, whose squares add up."""
    dimension = len(spacing)
    magnitude = _core.gradient_magnitude(Grid(tuple(spacing), IDENTITY[dimension], (0.0,) * dimension).native()).on_host
    components = np.moveaxis(array.reshape(*array.shape[:dimension], -1), -1, 0)
    return sum(float(np.square(operate(magnitude, dimension, each), dtype=np.float64).mean()) for each in components)


def canny(
    grid: Grid, kernels: Sequence[Sequence[float]], lower: float, upper: float, relative: bool, array: Array
) -> tuple[Array, float]:
    smoothed = separable(kernels, array)
    unit = math.sqrt(_mean_squared_gradient(grid.spacing, smoothed)) if relative else 1
    if not math.isfinite(unit):
        raise ValueError("The image holds NaN or infinity, so canny needs lower and upper.")
    pairs = operate(_core.host_canny_curvature(grid.native()), array.ndim, smoothed, components=2)
    strength = operate(_core.host_canny_strength(grid.native()), array.ndim, pairs)
    candidates = image_of((strength > lower * unit).view(np.uint8))
    labels = execute("ConnectedComponentImageFilter", candidates, FullyConnected=True)
    return np.isin(labels, labels[strength > upper * unit]), unit


def zero_crossing_edges(grid: Grid, kernels: Sequence[Sequence[float]], array: Array) -> Array:
    laplacian = operate(_core.host_laplacian_of_edges(grid.native()), array.ndim, separable(kernels, array))
    return operate(_core.zero_crossing(array.ndim).on_host, array.ndim, laplacian)


def _in_boxes(
    name: str, radii: Sequence[int], spacing: Sequence[float] | None, array: Array, **parameters: Any
) -> Array:
    """One of SimpleITK's filters that pass over NaN, made to give it for every box that holds one."""
    unknown = np.isnan(array)
    if not unknown.any():
        return execute(name, image_of(array, spacing), **parameters)
    result = execute(name, image_of(np.where(unknown, np.inf, array), spacing), **parameters)
    result[separable([[1.0] * (2 * radius + 1) for radius in radii], unknown.astype(np.float32)) > 0] = np.nan
    return result


def median(radii: Sequence[int], array: Array) -> Array:
    return _in_boxes("MedianImageFilter", radii, None, array, Radius=radii)


def bilateral(sigmas_in_pixels: Sequence[float], range_sigma: float, radii: Sequence[int], array: Array) -> Array:
    # SimpleITK takes one sigma, so each axis gets the spacing that makes that right.
    spacing = [1 / sigma for sigma in sigmas_in_pixels]
    return _in_boxes("BilateralImageFilter", radii, spacing, array, DomainSigma=1, RangeSigma=range_sigma)


def unsharp_mask(grid: Grid, sigmas: Sequence[float], amount: float, threshold: float, array: Array) -> Array:
    detail = array - recursive(grid, sigmas, [0] * array.ndim, False, array)
    return np.asarray(array + amount * (detail - detail.clip(-threshold, threshold)))


def laplacian_sharpening(grid: Grid, array: Array) -> Array:
    laplacian = operate(_core.laplacian(grid.native()).on_host, array.ndim, array)
    least, most, width = array.min(), array.max(), np.ptp(laplacian)
    return np.asarray(np.clip(array - (0 if width == 0 else (most - least) / width) * laplacian, least, most))


def diffusion(kind: int, grid: Grid, iterations: int, time_step: float, conductance: float, array: Array) -> Array:
    dimension = len(grid.spacing)
    for _ in _progress.steps(range(iterations)):
        average = _mean_squared_gradient(grid.spacing, array)
        step = _core.host_diffusion_step(kind, grid.native(), time_step, conductance, average)
        array = operate(step, dimension, array, components=None)
    return array


def iterate(step: _core.HostOperator, dimension: int, iterations: int, array: Array) -> Array:
    """Each step reads the result so far, and may read the input as its second image."""
    result = array
    for _ in _progress.steps(range(iterations)):
        result = operate(step, dimension, result, array, components=None)
    return result

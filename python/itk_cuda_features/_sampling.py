# SPDX-License-Identifier: Apache-2.0
"""The plan that takes an image onto another grid: the smoothing against aliasing, and then the core's resampler."""

import functools
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from . import _checks as check
from . import _core, _cpu, _progress
from ._layout import IDENTITY, Grid, Layout, Pixels
from ._plan import Plan, Role
from ._transforms import PlacedField, Route
from ._types import KERNEL_TYPE, REAL_TYPE, Array, is_real

Interpolation = Literal["nearest", "linear", "cubic", "lanczos", "gaussian", "label", "label-gaussian"]


class Sampling(NamedTuple):
    """The caller's choices, which are not checked yet."""

    interpolation: str
    padding: float = 0.0
    extrapolate: bool = False
    antialias: bool = False


class _Kind(NamedTuple):
    #: This is its place among the core's kinds.
    number: int
    #: Whether it gives one of the input's values, and no blend of them.
    picks: bool = False
    #: A Gaussian's sigma in pixels, and how many of those it reaches. These are SimpleITK's.
    sigma: float = 1
    alpha: float = 1


_KINDS = {
    "nearest": _Kind(0, picks=True),
    "linear": _Kind(1),
    "cubic": _Kind(2),
    "lanczos": _Kind(3),
    "gaussian": _Kind(4, sigma=0.8, alpha=4),
    "label": _Kind(5, picks=True),
    "label-gaussian": _Kind(6, picks=True),
}

#: A point between two pixels takes the higher, whatever its rounding and their labels. It moves by this part of one.
_TIE_BREAK = 1e-9
#: A Gaussian with a sigma of fewer pixels gives its neighbours under a thousandth of the weight.
_LEAST_SIGMA = 0.27
_SIGMAS_OF_A_RADIUS = 4
#: A convolution keeps this many pixels for each tap in shared memory, of which every GPU gives it this many bytes.
_PIXELS_OF_A_TAP, _SHARED_BYTES = 128, 48 * 1024
_ALL_OUTSIDE = "The whole result lies outside the image. Their places in space differ, or the transform is wrong."


class _Smoothing(NamedTuple):
    gpu: _core.Filter
    cpu: Callable[[Array], Array]


def _points_of(grid: Grid) -> Array:
    """The homogeneous matrix that takes an index to its point."""
    matrix = np.eye(len(grid.spacing) + 1)
    matrix[:-1] = np.column_stack([grid.steps(), grid.origin])
    return matrix


def _between_indices(image: Grid, result: Grid, route: Route) -> Array:
    """The homogeneous matrix from an index of the result to one of the image, without the fields."""
    matrix = _points_of(result)
    for step in route:
        matrix = matrix if isinstance(step, PlacedField) else step @ matrix
    matrix = np.linalg.solve(_points_of(image), matrix)
    # Rounding must not hide that the axes of two oblique grids agree, or that their pixels do.
    simple = np.round(matrix * 64) / 64
    return np.where(np.abs(matrix - simple) < 1e-11, simple, matrix)


def _is_all_outside(image: Layout, onto: Layout, between_indices: Array) -> bool:
    """Whether the result's pixels all lie beyond one face of the image."""
    reaches, first = between_indices[:-1, :-1] * np.subtract(onto.size, 1), between_indices[:-1, -1]
    least, most = first + reaches.clip(max=0).sum(axis=1), first + reaches.clip(min=0).sum(axis=1)
    return bool(np.any((most < -0.5) | (least > np.subtract(image.size, 0.5))))


def _taps(sigma: float) -> list[float]:
    if sigma == 0:
        return [1.0]
    radius = round(_SIGMAS_OF_A_RADIUS * sigma)
    weights = np.exp(-0.5 * np.square(np.arange(-radius, radius + 1) / sigma))
    return list((weights / weights.sum()).tolist())


def _recursive(grid: Grid, sigmas: Sequence[float], array: Array) -> Array:
    if array.ndim > len(sigmas):
        return np.stack([_recursive(grid, sigmas, each) for each in np.moveaxis(array, -1, 0)], axis=-1)
    return _cpu.recursive(grid, sigmas, [0] * len(sigmas), False, array)


def antialiasing_sigmas(widths: Array) -> Array:
    """A pixel is taken to have a blur of half its width. These add what pixels `widths` times as wide lack of that."""
    return np.asarray(np.sqrt(np.maximum(widths**2 - 1, 0)) / 2)


def _smoothings(image: Layout, pixels: Grid, between_indices: Array) -> list[_Smoothing]:
    widths = np.minimum(np.linalg.norm(between_indices[:-1, :-1], axis=1), image.size)
    sigmas = np.minimum(antialiasing_sigmas(widths), _core.MAXIMUM_RECURSIVE_SIGMA)
    sigmas[sigmas <= _LEAST_SIGMA] = 0
    # A byte more for each pixel covers the rounding of rows. What does not fit is recursive, on the CPU too.
    pixel_bytes = (image.components or 1) * np.dtype(REAL_TYPE[KERNEL_TYPE[image.dtype]]).itemsize + 1
    fits = (2 * np.round(_SIGMAS_OF_A_RADIUS * sigmas) + 1) * _PIXELS_OF_A_TAP * pixel_bytes <= _SHARED_BYTES
    narrow, wide = np.where(fits, sigmas, 0).tolist(), np.where(fits, 0, sigmas).tolist()
    smoothings = []
    if any(narrow):
        taps = [_taps(sigma) for sigma in narrow]
        smoothings.append(_Smoothing(_core.separable(taps, False), functools.partial(_cpu.separable, taps)))
    if any(wide):
        on_gpu = _core.smooth(pixels.native(), wide, False)
        smoothings.append(_Smoothing(on_gpu, functools.partial(_recursive, pixels, wide)))
    return smoothings


def native_interpolation(name: str, source: Grid) -> _core.Interpolation:
    kind = _KINDS[name]
    return _core.Interpolation(kind.number, [kind.sigma * step for step in source.spacing], kind.alpha)


def _native(step: Array | PlacedField) -> _core.LinearStep | _core.FieldStep:
    if isinstance(step, PlacedField):
        return _core.FieldStep(step.grid.native(), step.spline_order)
    return _core.LinearStep(step[:-1, :-1].tolist(), step[:-1, -1].tolist())


def _on_cpu(
    smoothings: Sequence[_Smoothing], resampler: _core.Filter, size: tuple[int, ...], array: Array, *fields: Array
) -> Array:
    dtype = array.dtype

    def resampled(source: Array) -> Array:
        return _cpu.operate(resampler.on_host, len(size), source, *fields, components=None, dtype=dtype, size=size)

    if smoothings:
        array = array.astype(REAL_TYPE[dtype.name], copy=False)
    for stage in _progress.steps([*(each.cpu for each in smoothings), resampled]):
        array = stage(array)
    return array


def plan_sampling(image: Layout, onto: Layout, route: Route, sampling: Sampling) -> Plan:
    """The plan's inputs are the image, and then the vectors of the fields of `route`."""
    interpolation, padding, extrapolate, antialias = sampling
    check.choice("interpolation", interpolation, get_args(Interpolation))
    kind, dimension = _KINDS[interpolation], image.dimension
    if image.components > 1 and interpolation.startswith("label"):
        raise ValueError(f"interpolation={interpolation!r} takes scalars, not {image.components} components.")
    outside = check.pixel("padding", padding, image.dtype), check.flag("extrapolate", extrapolate)
    pixels = Grid((1.0,) * dimension, IDENTITY[dimension], (0.0,) * dimension)
    between_indices = _between_indices(image.grid, onto.grid, route)
    source, result = image.grid, onto.grid
    is_linear = not any(isinstance(step, PlacedField) for step in route)
    if is_linear:
        source, result, route = pixels, pixels, [between_indices]
    if kind.picks:
        source = source._replace(origin=tuple((source.origin - _TIE_BREAK * source.steps().sum(axis=1)).tolist()))

    how = native_interpolation(interpolation, source)
    steps = [_native(step) for step in route]
    resampler = on_gpu = _core.resample(
        source.native(), result.native(), steps, how, *outside, not is_real(image.dtype)
    )
    smooths = check.flag("antialias", antialias) and not kind.picks
    smoothings = _smoothings(image, pixels, between_indices) if smooths else []
    for smoothing in reversed(smoothings):
        on_gpu = _core.chain(smoothing.gpu, image.components or 1, on_gpu)
    is_empty = is_linear and _is_all_outside(image, onto, between_indices)
    return Plan(
        on_gpu,
        functools.partial(_on_cpu, smoothings, resampler, onto.size),
        None,
        Pixels.CHANNELS,
        image.components,
        "input",
        onto=onto,
        look=None,
        interpolates=not kind.picks,
        roles=(Role.AS_IT_IS, Role.REALS),
        warning=_ALL_OUTSIDE if is_empty else "",
    )

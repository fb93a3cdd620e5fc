# SPDX-License-Identifier: Apache-2.0
"""The sizes and weights of Gaussian kernels."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import _checks as check
from . import _core
from ._layout import Grid, Layout

Taps = tuple[float, ...]

# Deriche's response falls as exp(-1.37 x / sigma), to under 1e-7 here.
_SIGMAS_OF_A_HALO = 12
_PIXELS_OF_A_HALO = 4
_WIDEST_RADIUS = 2**16
HIGHEST_ORDER = 128

# Abramowitz and Stegun, 9.8.1 to 9.8.4: the Bessel functions I0 and I1, below and above 3.75.
_SMALL_I0 = (1.0, 3.5156229, 3.0899424, 1.2067492, 0.2659732, 0.0360768, 0.0045813)
_SMALL_I1 = (0.5, 0.87890594, 0.51498869, 0.15084934, 0.02658733, 0.00301532, 0.00032411)
_LARGE_I0 = (
    0.39894228,
    0.01328592,
    0.00225319,
    -0.00157565,
    0.00916281,
    -0.02057706,
    0.02635537,
    -0.01647633,
    0.00392377,
)
_LARGE_I1 = (
    0.39894228,
    -0.03988024,
    -0.00362018,
    0.00163801,
    -0.01031555,
    0.02282967,
    -0.02895312,
    0.01787654,
    -0.00420059,
)


def check_recursive(name: str, layout: Layout, sigmas: float | Sequence[float]) -> tuple[int, ...]:
    """Refuses what a recursive Gaussian cannot filter, and returns the halo that keeps its tolerance."""
    halos = []
    for axis, spacing in enumerate(layout.spaced().spacing):
        pixels = (sigmas if isinstance(sigmas, (int, float)) else sigmas[axis]) / spacing
        if pixels > _core.MAXIMUM_RECURSIVE_SIGMA:
            raise ValueError(
                f"{name} is {pixels:g} pixels along axis {layout.axis(axis)}, but a recursive Gaussian is stable for "
                f"at most {_core.MAXIMUM_RECURSIVE_SIGMA:g}."
            )
        halos.append(math.ceil(_SIGMAS_OF_A_HALO * pixels) + _PIXELS_OF_A_HALO if pixels > 0 else 0)
    return tuple(halos)


def _polynomial(coefficients: Sequence[float], x: float) -> float:
    return functools.reduce(lambda total, coefficient: total * x + coefficient, reversed(coefficients))


def _with_itks_rounding(taps: list[float], variance: float) -> Taps:
    """ITK has polynomials for the first two weights. They are off by 1e-8, enough to break a tie between edges."""
    small, large = (variance / 3.75) ** 2, 3.75 / variance
    ratio = (
        variance * _polynomial(_SMALL_I1, small) / _polynomial(_SMALL_I0, small)
        if variance < 3.75
        else _polynomial(_LARGE_I1, large) / _polynomial(_LARGE_I0, large)
    )
    centre = len(taps) // 2
    taps[centre - 1] = taps[centre + 1] = ratio * taps[centre]
    total = math.fsum(taps)
    return tuple(tap / total for tap in taps)


def _taps(variance: float, error: float, radius: int) -> Taps:
    return _with_itks_rounding(_core.gaussian_taps(variance, error, radius), variance) if variance > 0 else (1.0,)


def discrete(
    name: str, grid: Grid, sigmas: Iterable[float], maximum_error: Any, maximum_width: Any = None
) -> list[Taps]:
    """The discrete Gaussian of each axis. As in ITK, the maximum width is in truth a radius."""
    error = check.positive("maximum_error", maximum_error)
    if not 1e-15 < error < 1:
        raise ValueError(f"maximum_error must be between 1e-15 and 1, not {maximum_error}.")
    limit = (
        _WIDEST_RADIUS
        if maximum_width is None
        else check.whole("maximum_kernel_width", maximum_width, 1, _WIDEST_RADIUS)
    )
    kernels = []
    for sigma, spacing in zip(sigmas, grid.spacing, strict=True):
        if sigma / spacing > _core.MAXIMUM_RECURSIVE_SIGMA:
            raise ValueError(
                f"{name} is {sigma / spacing:g} pixels, and the most is {_core.MAXIMUM_RECURSIVE_SIGMA:g}."
            )
        kernels.append(_taps(sigma * sigma / (spacing * spacing), error, limit))
    return kernels


def limited(grid: Grid, sigmas: Sequence[float], maximum_error: Any, maximum_width: Any) -> tuple[list[Taps], str]:
    """The kernels, and a warning if the maximum width cuts one short."""
    kernels = discrete("sigma", grid, sigmas, maximum_error, maximum_width)
    needed = max(radii(discrete("sigma", grid, sigmas, maximum_error)))
    warning = f"maximum_kernel_width={maximum_width} cuts the Gaussian short: maximum_error asks for {needed}."
    return kernels, warning if needed > max(radii(kernels)) else ""


def sigmas_along_axes(layout: Layout, name: str, sigma: Any) -> tuple[float, ...]:
    """A sigma for each axis. It is 0 along an axis of one pixel, where smoothing changes nothing."""
    sigmas = layout.per_axis(name, sigma, check.not_negative)
    return tuple(each if length > 1 else 0.0 for each, length in zip(sigmas, layout.size, strict=True))


def differences(order: int, spacing: float, length: int, smoothing: Taps = (1.0,), unit: float = 1) -> Taps:
    """The central difference of an order along an axis of `length` pixels, per `unit`, after a smoothing."""
    if order > 0 and length == 1:
        return (0.0,)
    taps, rate = np.array(smoothing), unit / spacing
    with np.errstate(all="ignore"):
        for step in [(-0.5, 0.0, 0.5)] * (order % 2) + [(1.0, -2.0, 1.0)] * (order // 2):
            taps = np.convolve(taps, step)
        taps *= np.float64(rate) ** order
    if not np.isfinite(taps).all():
        raise ValueError(f"A derivative of order {order} overflows at this spacing: use a smaller unit of length.")
    # Exactly odd or even, so that a constant cancels.
    return tuple(((taps + (-1) ** order * taps[::-1]) / 2).tolist())


def radii(kernels: Iterable[Sequence[float]], extra: int = 0) -> tuple[int, ...]:
    return tuple(len(taps) // 2 + extra for taps in kernels)

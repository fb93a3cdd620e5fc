# SPDX-License-Identifier: Apache-2.0
"""Filters that mark pixels. Their results are bytes of 0 and 1."""

import math
from functools import partial

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._differences import plan_laplacian
from ._layout import Layout
from ._plan import Plan, stencil
from ._types import Image, Options, PerAxis, Unpack


def _smoothing(layout: Layout, sigma: PerAxis, maximum_error: float) -> list[_kernels.Taps]:
    sigmas = _kernels.sigmas_along_axes(layout, "sigma", sigma)
    return _kernels.discrete("sigma", layout.grid, sigmas, maximum_error)


def plan_canny(layout: Layout, sigma: PerAxis, lower: float | None, upper: float | None, maximum_error: float) -> Plan:
    taps, grid = _smoothing(layout, sigma, maximum_error), layout.unrotated().in_finest_pixels()
    low = None if lower is None else check.not_negative("lower", lower)
    high = check.not_negative("upper", upper) if upper is not None else 2.0 if low is None else 2 * low
    low = high / 2 if low is None else low
    if high < low:
        raise ValueError(f"lower is {low:g}, which is above upper, {high:g}.")
    chosen = lower is None and upper is None
    on_cpu = partial(_cpu.canny, grid, taps, low, high, chosen)
    return Plan(_core.canny(grid.native(), taps, low, high, chosen), on_cpu, None, dtype="mask", waits=chosen)


def canny(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    lower: float | None = None,
    upper: float | None = None,
    maximum_error: float = 0.01,
    **options: Unpack[Options],
) -> Image:
    """Canny's edges: they start where the smoothed gradient is above `upper`, and go on above `lower`.

    The thresholds are the rise over one pixel of the finest axis, whichever way an edge lies. One that is left out is
    half or twice the other. With neither, `upper` is twice the root mean square of that rise, and the call waits for
    the device. The smoothing is `discrete_gaussian`.

    >>> step = np.zeros((9, 12))
    >>> step[:, 6], step[:, 7:] = 50, 100
    >>> icf.canny(step)[4].nonzero()[0].tolist()
    [6]
    """
    return apply(plan_canny, image, options, sigma, lower, upper, maximum_error)


def plan_zero_crossing(layout: Layout) -> Plan:
    return stencil(_core.zero_crossing(layout.dimension), layout, 1)._replace(dtype="mask")


def zero_crossing(image: Image, **options: Unpack[Options]) -> Image:
    """Of two face neighbours whose signs differ, the one nearer to zero.

    >>> icf.zero_crossing(np.array([[-3.0, -1.0, 2.0, 4.0]])).tolist()
    [[0, 1, 0, 0]]
    """
    return apply(plan_zero_crossing, image, options)


def plan_zero_crossing_edges(layout: Layout, sigma: PerAxis, maximum_error: float) -> Plan:
    taps = _smoothing(layout, sigma, maximum_error)
    if layout.is_sheared():
        smoothing = Plan(_core.separable(taps, True), partial(_cpu.separable, taps), _kernels.radii(taps))
        return smoothing.then(plan_laplacian(layout, False)).then(plan_zero_crossing(layout))
    grid = layout.spaced()
    on_cpu = partial(_cpu.zero_crossing_edges, grid, taps)
    return Plan(_core.zero_crossing_edges(grid.native(), taps), on_cpu, _kernels.radii(taps, 2), dtype="mask")


def zero_crossing_edges(
    image: Image, sigma: PerAxis = 1.0, *, maximum_error: float = 0.01, **options: Unpack[Options]
) -> Image:
    """The `zero_crossing` of the `laplacian` of the `discrete_gaussian`.

    >>> y, x = np.indices((9, 15))
    >>> int(icf.zero_crossing_edges(np.tanh((x - 7.2) / 3))[4, 7])
    1
    """
    return apply(plan_zero_crossing_edges, image, options, sigma, maximum_error)


def plan_local_extrema(layout: Layout, minima: bool, face_connected: bool, threshold: float | None) -> Plan:
    lowest = check.flag("minima", minima)
    limit = (math.inf if lowest else -math.inf) if threshold is None else check.number("threshold", threshold)
    operator = _core.local_extrema(layout.dimension, lowest, not check.flag("face_connected", face_connected), limit)
    return Plan(operator, partial(_cpu.operate, operator.on_host, layout.dimension, dtype="uint8"), 1, dtype="mask")


def local_extrema(
    image: Image,
    *,
    minima: bool = False,
    face_connected: bool = False,
    threshold: float | None = None,
    **options: Unpack[Options],
) -> Image:
    """The pixels that are strictly above all their neighbours and `threshold`, or with `minima` below.

    `face_connected` compares with face neighbours only. Neighbours outside the image, or NaN, are ignored.

    >>> icf.local_extrema(np.array([[0, 5, 0, 2, 0, 7, 7]]), threshold=3).tolist()
    [[0, 1, 0, 0, 0, 0, 0]]
    """
    return apply(plan_local_extrema, image, options, minima, face_connected, threshold)

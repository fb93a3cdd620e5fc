# SPDX-License-Identifier: Apache-2.0
"""Filters that mark pixels. Their results are bytes of 0 and 1."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import _checks as check
from . import _core, _cpu, _kernels, _tables
from ._apply import apply
from ._differences import plan_laplacian
from ._layout import Layout
from ._plan import Look, Plan, stencil
from ._types import Array, Image, Options, PerAxis, Unpack


def _smoothing(layout: Layout, sigma: PerAxis, maximum_error: float) -> list[_kernels.Taps]:
    sigmas = _kernels.sigmas_along_axes(layout, "sigma", sigma)
    return _kernels.discrete("sigma", layout.grid, sigmas, maximum_error)


def _edges(plan: Plan) -> Plan:
    return plan._replace(dtype="mask", look=Look.EDGES)


def plan_canny(layout: Layout, sigma: PerAxis, lower: float | None, upper: float | None, maximum_error: float) -> Plan:
    taps, grid = _smoothing(layout, sigma, maximum_error), layout.unrotated().in_finest_pixels()
    low = None if lower is None else check.not_negative("lower", lower)
    high = check.not_negative("upper", upper) if upper is not None else 2.0 if low is None else 2 * low
    low = high / 2 if low is None else low
    check.ordered("lower", low, "upper", high)
    chosen = lower is None and upper is None
    on_cpu = partial(_cpu.canny, grid, taps, low, high, chosen)

    def thresholds(strength: float, _: Callable[[], Array]) -> str:
        unit = strength if chosen else 1
        return f"Canny's thresholds: --lower {low * unit:g} --upper {high * unit:g}"

    plan = _edges(Plan(_core.canny(grid.native(), taps, low, high, chosen), on_cpu, None))
    return plan._replace(waits=chosen, finds_number=chosen, note=thresholds if None in (lower, upper) else None)


def canny(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    lower: float | None = None,
    upper: float | None = None,
    maximum_error: float = 0.01,
    **options: Unpack[Options],
) -> Image:
    """Canny's edges, as 0 and 1.

    The thresholds are the rise over one pixel of the finest axis, whichever way an edge lies. One that is left out is
    half or twice the other. With neither, `upper` is twice the root mean square of that rise, and the call waits for
    the device. The smoothing is `discrete_gaussian`.

    Args:
        sigma: That of the Gaussian, in the units of the spacing.
        lower: An edge goes on where the smoothed gradient is above this.
        upper: An edge starts where it is above this.
        maximum_error: The share of the Gaussian that its kernel may leave out.

    >>> step = np.zeros((9, 12))
    >>> step[:, 6], step[:, 7:] = 50, 100
    >>> icf.canny(step)[4].nonzero()[0].tolist()
    [6]
    """
    return apply(plan_canny, image, options, sigma, lower, upper, maximum_error)


def plan_zero_crossing(layout: Layout) -> Plan:
    return _edges(stencil(_core.zero_crossing(layout.dimension), layout, 1))


def zero_crossing(image: Image, **options: Unpack[Options]) -> Image:
    """Where the sign changes, as 0 and 1.

    Of two face neighbours whose signs differ, it marks the one nearer to zero.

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
    return _edges(Plan(_core.zero_crossing_edges(grid.native(), taps), on_cpu, _kernels.radii(taps, 2)))


def zero_crossing_edges(
    image: Image, sigma: PerAxis = 1.0, *, maximum_error: float = 0.01, **options: Unpack[Options]
) -> Image:
    """The zero crossings of the smoothed Laplacian, as 0 and 1.

    It is the `zero_crossing` of the `laplacian` of the `discrete_gaussian`.

    Args:
        sigma: That of the Gaussian, in the units of the spacing.
        maximum_error: The share of the Gaussian that its kernel may leave out.

    >>> y, x = np.indices((9, 15))
    >>> int(icf.zero_crossing_edges(np.tanh((x - 7.2) / 3))[4, 7])
    1
    """
    return apply(plan_zero_crossing_edges, image, options, sigma, maximum_error)


def _marked_points(layout: Layout, values: Array, marks: Array) -> Array:
    marked = np.nonzero(marks.reshape(-1, *layout.size[::-1]))
    columns = _tables.places(layout, np.stack(marked[:0:-1])) | {"value": values[marks != 0]}
    return _tables.of_columns(layout.batch, marked[0], columns)


def plan_local_extrema(
    layout: Layout, minima: bool, face_connected: bool, threshold: float | None, return_table: bool
) -> Plan:
    lowest = check.flag("minima", minima)
    limit = (math.inf if lowest else -math.inf) if threshold is None else check.number("threshold", threshold)
    operator = _core.local_extrema(layout.dimension, lowest, not check.flag("face_connected", face_connected), limit)
    return Plan(
        operator,
        partial(_cpu.operate, operator.on_host, layout.dimension, dtype="uint8"),
        1,
        dtype="mask",
        table=partial(_marked_points, layout) if check.flag("return_table", return_table) else None,
        note=lambda _, marks: f"Local {'minima' if lowest else 'maxima'}: {np.count_nonzero(marks())}",
        look=Look.POINTS,
    )


def local_extrema(
    image: Image,
    *,
    minima: bool = False,
    face_connected: bool = False,
    threshold: float | None = None,
    return_table: bool = False,
    **options: Unpack[Options],
) -> Image | Any:
    """The pixels that are strictly above all their neighbours, as 0 and 1.

    Neighbours outside the image, or NaN, are ignored.

    Args:
        minima: Find those below their neighbours instead.
        face_connected: Compare with face neighbours only.
        threshold: Maxima must be above this, and minima below.
        return_table: Also give a table of their indices (i, j, k), positions (x, y, z) and values.

    >>> icf.local_extrema(np.array([[0, 5, 0, 2, 0, 7, 7]]), threshold=3).tolist()
    [[0, 1, 0, 0, 0, 0, 0]]
    """
    return apply(plan_local_extrema, image, options, minima, face_connected, threshold, return_table)

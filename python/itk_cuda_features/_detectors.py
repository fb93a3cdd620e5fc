# SPDX-License-Identifier: Apache-2.0
"""Filters that mark pixels. Their results are bytes of 0 and 1."""

import math
from functools import partial

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._layout import Layout
from ._plan import Plan
from ._types import Image, Options, PerAxis, Unpack


def canny(
    image: Image,
    sigma: PerAxis = 1.0,
    *,
    lower: float | None = None,
    upper: float | None = None,
    maximum_error: float = 0.01,
    **options: Unpack[Options],
) -> Image:
    """Canny's edges: they start where the smoothed gradient, per pixel, is above `upper`, and go on above `lower`.

    A threshold that is left out is half or twice the other. With neither, `upper` is twice the root mean square of
    that gradient, and the call waits for the device. The smoothing is `discrete_gaussian`.

    >>> step = np.zeros((9, 12))
    >>> step[:, 6], step[:, 7:] = 50, 100
    >>> icf.canny(step)[4].nonzero()[0].tolist()
    [6]
    """

    def plan(layout: Layout) -> Plan:
        taps = _kernels.discrete(
            "sigma", layout.grid, layout.per_axis("sigma", sigma, check.not_negative), maximum_error
        )
        low = None if lower is None else check.not_negative("lower", lower)
        high = check.not_negative("upper", upper) if upper is not None else 2.0 if low is None else 2 * low
        low = high / 2 if low is None else low
        if high < low:
            raise ValueError(f"lower is {low:g}, which is above upper, {high:g}.")
        chosen = lower is None and upper is None
        on_cpu = partial(_cpu.canny, taps, low, high, chosen)
        return Plan(_core.canny(taps, low, high, chosen), on_cpu, None, dtype="mask", waits=chosen)

    return apply(plan, image, options)


def zero_crossing(image: Image, **options: Unpack[Options]) -> Image:
    """Of two face neighbours whose signs differ, the one nearer to zero.

    >>> icf.zero_crossing(np.array([[-3.0, -1.0, 2.0, 4.0]])).tolist()
    [[0, 1, 0, 0]]
    """

    def plan(layout: Layout) -> Plan:
        on_cpu = partial(_cpu.simple, "ZeroCrossing", layout.grid)
        return Plan(_core.zero_crossing(layout.dimension), on_cpu, 1, dtype="mask")

    return apply(plan, image, options)


def zero_crossing_edges(
    image: Image, sigma: PerAxis = 1.0, *, maximum_error: float = 0.01, **options: Unpack[Options]
) -> Image:
    """The `zero_crossing` of the `laplacian` of the `discrete_gaussian`.

    >>> y, x = np.indices((9, 15))
    >>> int(icf.zero_crossing_edges(np.tanh((x - 7.2) / 3))[4, 7])
    1
    """

    def plan(layout: Layout) -> Plan:
        taps = _kernels.discrete(
            "sigma", layout.grid, layout.per_axis("sigma", sigma, check.not_negative), maximum_error
        )
        on_cpu = partial(_cpu.zero_crossing_edges, layout.grid, taps)
        return Plan(
            _core.zero_crossing_edges(layout.grid.native(), taps), on_cpu, _kernels.radii(taps, 2), dtype="mask"
        )

    return apply(plan, image, options)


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

    def plan(layout: Layout) -> Plan:
        lowest = check.flag("minima", minima)
        limit = (math.inf if lowest else -math.inf) if threshold is None else check.number("threshold", threshold)
        parameters = layout.dimension, lowest, not check.flag("face_connected", face_connected), limit
        on_cpu = partial(_cpu.operate, _core.host_local_extrema(*parameters), layout.dimension, dtype="uint8")
        return Plan(_core.local_extrema(*parameters), on_cpu, 1, dtype="mask")

    return apply(plan, image, options)

# SPDX-License-Identifier: Apache-2.0
"""Histogram matching."""

from functools import partial

import numpy as np

from . import _checks as check
from . import _core, _cpu
from ._apply import apply_to_all
from ._layout import Layout, Pixels
from ._plan import Plan
from ._types import KERNEL_TYPE, Array, Image, Options, Unpack, is_real


def quantiles(array: Array, points: int, separates_background: bool) -> Array:
    """The pixels that the core's QuantileMatchingParameters describe. They are NaN if no pixel is finite."""
    values = np.sort(array[np.isfinite(array)])
    count, background = len(values), 0
    if count == 0:
        return np.full(points + separates_background, np.nan)
    if separates_background:
        low, high = values[[count // 1000, 999 * count // 1000]].astype(np.float64)
        background = int(np.searchsorted(values, values.dtype.type(low + (high - low) / 4), "right"))
    ranks = background + (1 + 2 * np.arange(points)) * (count - background) // (2 * points)
    if separates_background:
        ranks = np.insert(ranks, 0, background // 2)
    return np.asarray(values[np.minimum(ranks, count - 1)], np.float64)


def are_spread(found: Array) -> bool:
    return bool(found[0] < found[-1])


def mapped(array: Array, own: Array, wanted: Array) -> Array:
    """Takes the array's `own` quantiles to the `wanted` ones, on the CPU."""
    knots, first, lengths = np.unique(own, return_index=True, return_counts=True)
    targets = wanted[first + (lengths - 1) // 2]
    outer = (wanted[-1] - wanted[0]) / (own[-1] - own[0])
    slopes = np.concatenate([[outer], np.diff(targets) / np.diff(knots), [outer]])

    def along_lines(values: Array) -> Array:
        part = np.searchsorted(knots, values, "right")
        start = np.maximum(part - 1, 0)
        return np.asarray(targets[start] + (values - knots[start]) * slopes[part])

    return _cpu.pointwise(along_lines, array)


def _on_cpu(
    points: int, separates_background: bool, refusal: str, integers: str | None, reference: Array, image: Array
) -> Array:
    own, wanted = (quantiles(each, points, separates_background) for each in (image, reference))
    if not (are_spread(own) and are_spread(wanted)):
        raise ValueError(f"{'reference' if are_spread(own) else 'image'} {refusal}")
    result = mapped(image, own, wanted)
    return result if integers is None else np.rint(result).clip(np.iinfo(integers).min, np.iinfo(integers).max)


def plan_match_histogram(reference: Layout, image: Layout, points: int, separate_background: bool) -> Plan:
    count = check.whole("points", points, 2, _core.MOST_QUANTILES)
    separates = check.flag("separate_background", separate_background)
    refusal = "is constant, or nearly all of it is, or it has no finite value. So it has no histogram to match."
    if not separates:
        refusal += " For a few objects on a plain background, use separate_background."
    rounds = not (is_real(image.dtype) or is_real(reference.dtype))
    written = KERNEL_TYPE[reference.dtype]
    return Plan(
        _core.match_histogram(count, separates, refusal),
        partial(_on_cpu, count, separates, refusal, written if rounds and not is_real(written) else None),
        None,
        dtype="input" if rounds else "real",
        like=1,
        look=None,
        interpolates=rounds,
        waits=True,
    )


def match_histogram(
    image: Image, reference: Image, *, points: int = 100, separate_background: bool = False, **options: Unpack[Options]
) -> Image:
    """An image with the distribution of values that another one has.

    Straight lines take each quantile of `image` to that of `reference`, and go on beyond the outermost ones. So
    outliers keep their distance, and disturb no other pixel. NaN and infinity are left out, and stay as they are. The
    two may differ in size. If both hold integers, the result is rounded to the type of `reference`.

    Args:
        points: The number of quantiles. With few, the map is smoother.
        separate_background: For images with unequal amounts of dark background. Only the median of the lowest quarter
            of each one's range is matched, and the quantiles are those of the rest.

    >>> icf.match_histogram(np.array([[3, 1, 2, 9]]), np.array([[10, 20], [30, 40]])).tolist()
    [[30, 10, 20, 40]]
    """
    # The first input has the result's type.
    given = [("reference", reference, Pixels.SCALARS), ("image", image, Pixels.SCALARS)]
    return apply_to_all(plan_match_histogram, given, options, (points, separate_background))

# SPDX-License-Identifier: Apache-2.0
"""Otsu's threshold."""

import math
from typing import Any

import numpy as np

from . import _checks as check
from . import _core, _cpu_labels
from ._apply import apply_to_all
from ._layout import Layout, Pixels, require_one_grid
from ._plan import Look, Plan, Role
from ._types import Array, Image, Options, Unpack


def _threshold_of(values: Array) -> float:
    """The one that the core's OtsuParameters describe. The values are finite."""
    if values.size == 0:
        return math.nan
    least, greatest = float(values.min()), float(values.max())
    if least == greatest:
        return least
    is_real = values.dtype.kind == "f"
    width = math.ulp(max(-least, greatest)) * (2**29 if values.itemsize == 4 else 1) if is_real else 1.0
    most_bins = _core.OTSU_BINS_OF_REALS if is_real else _core.OTSU_BINS_OF_INTEGERS
    while math.ceil(greatest / width) - (first := math.ceil(least / width)) >= most_bins:
        width *= 2
    counts = np.bincount((np.ceil(np.divide(values, width, dtype=np.float64)) - first).astype(np.intp))
    below, sums = counts.cumsum().astype(np.float64), (counts * np.arange(len(counts))).cumsum().astype(np.float64)
    n0, n1, s0, s1 = below[:-1], below[-1] - below[:-1], sums[:-1], sums[-1] - sums[:-1]
    return (first + int(np.argmax((s0 * n1 - s1 * n0) ** 2 / (n0 * n1)))) * width if n0.size else greatest


def _on_cpu(image: Array, mask: Array | None = None) -> tuple[Array, float]:
    inside = True if mask is None else _cpu_labels.inside(mask)
    threshold = _threshold_of(image[np.isfinite(image) & inside])
    return (image > np.float64(threshold)) & inside, threshold


def plan_otsu_threshold(image: Layout, return_threshold: bool, mask: Layout | None = None) -> Plan:
    if mask:
        require_one_grid("mask", image, mask, "the image")
    return Plan(
        _core.otsu_threshold(),
        _on_cpu,
        None,
        dtype="mask",
        roles=(Role.AS_IT_IS, Role.STORED),
        finds_number=True,
        waits=check.flag("return_threshold", return_threshold),
        table_of_found=(lambda found: found[()]) if return_threshold else None,
        note=lambda threshold, _: f"Otsu's threshold: {threshold:.9g}",
        look=Look.MASK,
    )


def otsu_threshold(
    image: Image, *, mask: Image | None = None, return_threshold: bool = False, **options: Unpack[Options]
) -> Image | Any:
    """Marks the pixels above Otsu's threshold, as 0 and 1.

    That is the value which splits the finite pixels into two classes with the least variance within them. It is exact
    for integers that span up to 65536 values. Other pixels are counted in 4096 bins or more. An image of one value has
    that for its threshold, and so no marks.

    Args:
        mask: An image on the same grid. Only the pixels where it is not 0 or NaN are counted and marked.
        return_threshold: Also give the threshold, or an array of them for a batch. It is NaN if no pixel counts. The
            call then waits for the device.

    >>> marks, threshold = icf.otsu_threshold(np.uint8([[10, 12, 11, 80, 95]]), return_threshold=True)
    >>> marks.tolist(), float(threshold)
    ([[0, 0, 0, 1, 1]], 12.0)
    """
    given, optional = [("image", image, Pixels.SCALARS)], [("mask", mask, Pixels.LABELS)]
    return apply_to_all(plan_otsu_threshold, given, options, (return_threshold,), optional)

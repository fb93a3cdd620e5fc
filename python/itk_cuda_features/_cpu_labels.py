# SPDX-License-Identifier: Apache-2.0
"""The sizes, statistics and overlaps of labels on the CPU. The rows are those that Masks.cxx gives on the GPU."""

import numpy as np

from . import _core, _cpu, _progress
from ._types import Array

#: The axes are listed from x on, and there are always three.
MEASURED = np.dtype(
    [
        ("label", "i8"),
        ("pixels", "i8"),
        ("first", "i4", 3),
        ("last", "i4", 3),
        ("index_sums", "i8", 3),
        ("minimum", "f8"),
        ("maximum", "f8"),
        ("sum", "f8"),
        ("squared_deviations", "f8"),
    ]
)
#: The pixels are those in the first image, the second and both. The distances are Hausdorff's, its percentile and the
#: mean.
COMPARED = np.dtype([("label", "i8"), ("pixels", "i8", 3), ("distances", "f8", 3)])


def inside(mask: Array) -> Array:
    return np.asarray((mask > 0) | (mask < 0))


def renumbered(labels: Array, least: int, sorts: bool) -> Array:
    """Keeps the labels of at least that many pixels. They count from 1 on, before and after."""
    sizes = np.bincount(labels.ravel())[1:]
    order = np.argsort(-sizes, kind="stable") if sorts else np.arange(len(sizes))
    kept = order[sizes[order] >= least]
    numbers = np.zeros(len(sizes) + 1, labels.dtype)
    numbers[kept + 1] = np.arange(1, len(kept) + 1)
    return np.asarray(numbers[labels])


def measured(labels: Array, intensities: Array | None = None) -> Array:
    """A row for each label but 0."""
    places = np.flatnonzero(labels)
    places = places[np.argsort(labels.ravel()[places], kind="stable")]
    values, starts, pixels = np.unique(labels.ravel()[places], return_index=True, return_counts=True)
    rows = np.zeros(len(values), MEASURED)
    rows["label"], rows["pixels"] = values, pixels
    for axis, index in enumerate(np.unravel_index(places, labels.shape)[::-1]):
        for name, function in ("first", np.minimum), ("last", np.maximum), ("index_sums", np.add):
            rows[name][:, axis] = function.reduceat(index, starts)
    if intensities is not None:
        reals = intensities.ravel()[places].astype(np.float64)
        for name, function in ("minimum", np.minimum), ("maximum", np.maximum), ("sum", np.add):
            rows[name] = function.reduceat(reals, starts)
        rows["squared_deviations"] = np.add.reduceat(np.square(reals - (rows["sum"] / pixels).repeat(pixels)), starts)
    return rows


def compared(surfaces: _core.HostOperator, first: Array, second: Array) -> Array:
    """A row for each label of either image but 0."""
    ours, theirs = ({row["label"]: row for row in measured(labels)} for labels in (first, second))
    rows = np.zeros(len(ours | theirs), COMPARED)
    for i, label in enumerate(_progress.steps([*ours | theirs])):
        if label not in ours or label not in theirs:
            rows[i] = label, [*(each[label]["pixels"] if label in each else 0 for each in (ours, theirs)), 0], np.inf
            continue
        low = np.minimum(ours[label]["first"], theirs[label]["first"])
        high = np.maximum(ours[label]["last"], theirs[label]["last"]) + 1
        box = tuple(map(slice, low, high))[: first.ndim][::-1]
        one, other = (each[box] == label.astype(each.dtype) for each in (first, second))
        distances = _cpu.operate(surfaces, one.ndim, one, other, dtype="float64", size=(3, 1, 1)[: one.ndim])
        rows[i] = label, [np.count_nonzero(each) for each in (one, other, one & other)], distances.ravel()
    return rows

# SPDX-License-Identifier: Apache-2.0
"""N4 on the CPU: SimpleITK's filter, on the samples and the mask that the kernels would choose."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _core
from ._cpu import execute, image_of
from ._types import Array

# These two are those of the core's FindOtsuThreshold.
_OTSU_BINS = 1024
_UNCLIPPED_SHARE = 0.99


def _above_otsus_threshold(logarithms: Array, pixels: int) -> Array:
    """There are that many pixels in all, and those with no logarithm are taken for zeros."""
    step = np.ptp(logarithms) / (_OTSU_BINS - 1)
    positions = (logarithms - logarithms.min()) / step
    lower = np.minimum(positions.astype(int), _OTSU_BINS - 2)
    counts = np.bincount(lower, 1 + lower - positions, _OTSU_BINS) + np.bincount(
        lower + 1, positions - lower, _OTSU_BINS
    )
    top = int(np.searchsorted(counts.cumsum(), _UNCLIPPED_SHARE * logarithms.size))
    intensities = counts * np.exp(np.minimum(np.arange(_OTSU_BINS) - top, 0) * step)
    dark = np.cumsum([pixels - logarithms.size, *counts[:top]])
    gaps = intensities.sum() * dark - np.cumsum([0, *intensities[:top]]) * pixels
    variances = np.where(dark > 0, gaps**2 / (dark * (pixels - dark)), 0)
    return np.asarray(positions >= variances.argmax() - 0.5)


def _check_range(logarithms: Array) -> None:
    _core.check_n4_range(float(logarithms.min(initial=math.inf)), float(logarithms.max(initial=-math.inf)))


def _brightest_start(values: Array, counts: Array) -> tuple[int, ...]:
    """The axes to flip so that a bright pixel comes first. ITK 5.4 goes wrong if the first is the darkest."""
    flips = [axes for n in range(values.ndim + 1) for axes in itertools.combinations(range(values.ndim), n)]
    return max(flips, key=lambda axes: np.flip(values, axes).flat[np.flip(counts, axes).argmax()])


class N4(NamedTuple):
    iterations: Sequence[int]
    control_points: Sequence[int]
    samples: Sequence[int]
    fwhm: float

    def run(self, image: Array, mask: Array | None = None) -> tuple[Array, Array]:
        """Gives the corrected image and the field."""
        pairs = zip(image.shape, self.samples[::-1], strict=True)
        chosen = np.ix_(*((2 * np.arange(m) * (n - 1) + m - 1) // max(2 * (m - 1), 1) for n, m in pairs))
        logarithms = np.log(image[chosen], dtype=np.float64).astype(np.float32)
        counts = np.isfinite(logarithms) & (mask is None or np.abs(mask[chosen], dtype=np.float64) > 0)
        _check_range(logarithms[counts])
        if mask is None:
            counts[counts.copy()] = _above_otsus_threshold(logarithms[counts], counts.size)
            _check_range(logarithms[counts])
        # ITK's floats hold the ratios to the median, whatever the unit.
        ratios = np.exp(np.where(counts, logarithms - np.median(logarithms[counts]), 0).clip(-87, 88))
        field = np.exp(self._log_field(ratios.squeeze(), counts.squeeze(), image.shape)).reshape(image.shape)
        return image / field, field

    def _log_field(self, values: Array, counts: Array, shape: tuple[int, ...]) -> Array:
        """It has the pixels of `shape`, and a mean of 0 over the samples that count."""
        import SimpleITK

        size = [length for length in shape[::-1] if length > 1]
        points = [each for each, length in zip(self.control_points, shape[::-1], strict=True) if length > 1]
        axes = _brightest_start(values, counts)
        process = SimpleITK.N4BiasFieldCorrectionImageFilter()
        execute(
            process,
            *(image_of(np.flip(each, axes)) for each in (values, counts.astype(np.uint8))),
            MaximumNumberOfIterations=self.iterations,
            NumberOfControlPoints=points,
            BiasFieldFullWidthAtHalfMaximum=self.fwhm,
            ConvergenceThreshold=0,
        )

        def over(pixels: Sequence[int]) -> Array:
            # This stretches the spline from the first pixel to the last, as the samples are.
            field = process.GetLogBiasFieldAsImage(SimpleITK.Image(pixels, SimpleITK.sitkUInt8))
            return np.flip(np.asarray(SimpleITK.GetArrayFromImage(field)), axes)

        mean = float(over(values.shape[::-1])[counts].mean(dtype=np.float64))
        return np.asarray(over(size) - mean)

# SPDX-License-Identifier: Apache-2.0
"""Denoising and sharpening in one step."""

import math
from collections.abc import Sequence
from functools import partial

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._gaussians import plan_smooth
from ._layout import Layout
from ._plan import Plan
from ._types import Image, Options, PerAxis, Unpack, WholePerAxis

_MOST_RADIUS = 1024
_MOST_NEIGHBORS = 2**21
_SIGMAS_OF_A_BILATERAL = 2.5
# In pixels. A Gaussian this narrow leaves its axis alone.
_NEGLIGIBLE_SIGMA = 1e-3


def _check_box(name: str, radii: Sequence[int]) -> None:
    """Each pixel takes as many steps as its box has pixels."""
    if max(radii) > _MOST_RADIUS:
        raise ValueError(f"{name} gives a radius of {max(radii)} pixels, and the most is {_MOST_RADIUS}.")
    if (count := math.prod(2 * radius + 1 for radius in radii)) > _MOST_NEIGHBORS:
        raise ValueError(
            f"{name} gives each pixel a neighbourhood of {count} pixels, and the most is {_MOST_NEIGHBORS}."
        )


def plan_median(layout: Layout, radius: WholePerAxis) -> Plan:
    radii = layout.per_axis("radius", radius, check.whole)
    # Along an axis of one pixel a radius changes nothing, but the small cubes are the fastest boxes.
    if max(radii) > 2:
        radii = tuple(each if length > 1 else 0 for each, length in zip(radii, layout.size, strict=True))
    _check_box("radius", radii)
    return Plan(_core.median(radii), partial(_cpu.median, radii), radii, dtype="input")


def median(image: Image, radius: WholePerAxis = 1, **options: Unpack[Options]) -> Image:
    """The median of a box, in the input's type.

    A box holds at most 2^21 pixels. The median of one with NaN in it is NaN.

    Args:
        radius: In pixels. The time grows slowly up to about 5, and then steeply.

    >>> icf.median(np.array([[1, 1, 9, 1, 2, 2]], np.uint8), radius=(0, 1)).tolist()
    [[1, 1, 1, 2, 2, 2]]
    """
    return apply(plan_median, image, options, radius)


def plan_bilateral(layout: Layout, domain_sigma: PerAxis, range_sigma: float) -> Plan:
    sigmas = _kernels.sigmas_along_axes(layout, "domain_sigma", domain_sigma)
    pairs = list(zip(sigmas, layout.grid.spacing, strict=True))
    radii = tuple(math.ceil(_SIGMAS_OF_A_BILATERAL * sigma / step) for sigma, step in pairs)
    _check_box("domain_sigma", radii)
    in_pixels = [max(sigma / step, _NEGLIGIBLE_SIGMA) for sigma, step in pairs]
    parameters = in_pixels, check.positive("range_sigma", range_sigma), radii
    return Plan(_core.bilateral(*parameters), partial(_cpu.bilateral, *parameters), radii)


def bilateral(
    image: Image, *, domain_sigma: PerAxis = 4.0, range_sigma: float = 50.0, **options: Unpack[Options]
) -> Image:
    """A Gaussian over neighbours of similar value.

    The neighbours are those within 2.5 sigma along each axis, and there may be at most 2^21 of them.

    Args:
        domain_sigma: The Gaussian's width in space, in the units of the spacing.
        range_sigma: Its width in value, in the units of the pixels.

    >>> step = np.array([[0.0, 0.0, 100.0, 100.0]])
    >>> icf.bilateral(step, domain_sigma=1, range_sigma=10).round(3).tolist()
    [[0.0, 0.0, 100.0, 100.0]]
    """
    return apply(plan_bilateral, image, options, domain_sigma, range_sigma)


def plan_unsharp_mask(layout: Layout, sigma: PerAxis, amount: float, threshold: float) -> Plan:
    grid, sigmas = layout.spaced(), _kernels.sigmas_along_axes(layout, "sigma", sigma)
    halo = _kernels.check_recursive("sigma", layout, sigmas)
    parameters = sigmas, check.number("amount", amount), check.not_negative("threshold", threshold)
    if not any(sigmas):
        # An image has no detail over itself.
        return plan_smooth(layout, 0, False, False)
    return Plan(_core.unsharp_mask(grid.native(), *parameters), partial(_cpu.unsharp_mask, grid, *parameters), halo)


def unsharp_mask(
    image: Image, sigma: PerAxis = 1.0, *, amount: float = 0.5, threshold: float = 0.0, **options: Unpack[Options]
) -> Image:
    """Adds the detail that a Gaussian would take away.

    Args:
        sigma: In the units of the spacing. A sigma of 0 leaves its axis alone.
        amount: The factor for that detail.
        threshold: Only what the detail has beyond this is added.

    >>> step = np.zeros((4, 20))
    >>> step[:, 10:] = 1
    >>> round(float(icf.unsharp_mask(step, amount=1).max()), 1)
    1.3
    """
    return apply(plan_unsharp_mask, image, options, sigma, amount, threshold)


def plan_laplacian_sharpening(layout: Layout, ignore_spacing: bool) -> Plan:
    grid = layout.unrotated(ignore_spacing).in_finest_pixels()
    return Plan(_core.laplacian_sharpening(grid.native()), partial(_cpu.laplacian_sharpening, grid), None)


def laplacian_sharpening(image: Image, *, ignore_spacing: bool = False, **options: Unpack[Options]) -> Image:
    """Subtracts the Laplacian.

    The Laplacian is scaled to the image's range, and the result is clamped to that range.

    Args:
        ignore_spacing: Measure lengths in pixels.

    >>> ramp = np.array([[0.0, 0.0, 1.0, 3.0, 4.0, 4.0]])
    >>> icf.laplacian_sharpening(ramp).round(3).tolist()
    [[0.0, 0.0, 0.0, 4.0, 4.0, 4.0]]
    """
    return apply(plan_laplacian_sharpening, image, options, ignore_spacing)

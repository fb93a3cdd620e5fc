# SPDX-License-Identifier: Apache-2.0
"""Denoising and sharpening in one step."""

import math
from functools import partial

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._layout import Layout
from ._plan import Plan
from ._types import Image, Options, PerAxis, Unpack, WholePerAxis

_MOST_RADIUS = 1024
_SIGMAS_OF_A_BILATERAL = 2.5


def _sigmas(layout: Layout, name: str, sigma: PerAxis) -> tuple[float, ...]:
    """These filters take no sigma of 0, but one this small leaves its axis alone too."""
    sigmas = layout.per_axis(name, sigma, check.not_negative)
    return tuple([value or spacing / 1000 for value, spacing in zip(sigmas, layout.grid.spacing, strict=True)])


def median(image: Image, radius: WholePerAxis = 1, **options: Unpack[Options]) -> Image:
    """The median of a box, in the input's type. A `radius` of 1 or 2 along all axes is much faster than others.

    >>> icf.median(np.array([[1, 1, 9, 1, 2, 2]], np.uint8), radius=(0, 1)).tolist()
    [[1, 1, 1, 2, 2, 2]]
    """

    def plan(layout: Layout) -> Plan:
        radii = layout.per_axis("radius", radius, partial(check.whole, most=_MOST_RADIUS))
        return Plan(
            _core.median(radii), partial(_cpu.simple, "Median", layout.grid, Radius=radii), radii, dtype="input"
        )

    return apply(plan, image, options)


def bilateral(
    image: Image, *, domain_sigma: PerAxis = 4.0, range_sigma: float = 50.0, **options: Unpack[Options]
) -> Image:
    """A Gaussian of `domain_sigma`, in the units of the spacing, over neighbours within about `range_sigma` in value.

    >>> step = np.array([[0.0, 0.0, 100.0, 100.0]])
    >>> icf.bilateral(step, domain_sigma=1, range_sigma=10).round(3).tolist()
    [[0.0, 0.0, 100.0, 100.0]]
    """

    def plan(layout: Layout) -> Plan:
        sigmas = _sigmas(layout, "domain_sigma", domain_sigma)
        width, tolerance = sigmas[0], check.positive("range_sigma", range_sigma)
        # SimpleITK takes one sigma, so the others become a stretch of the spacing.
        spacing = tuple([step * (width / sigma) for step, sigma in zip(layout.grid.spacing, sigmas, strict=True)])
        grid = layout.grid._replace(spacing=spacing)
        radii = tuple([math.ceil(_SIGMAS_OF_A_BILATERAL * width / step) for step in spacing])
        if max(radii) > _MOST_RADIUS:
            raise ValueError(f"domain_sigma gives a radius of {max(radii)} pixels, and the most is {_MOST_RADIUS}.")
        on_cpu = partial(_cpu.simple, "Bilateral", grid, DomainSigma=width, RangeSigma=tolerance)
        return Plan(_core.bilateral(grid.native(), width, tolerance), on_cpu, radii)

    return apply(plan, image, options)


def unsharp_mask(
    image: Image, sigma: PerAxis = 1.0, *, amount: float = 0.5, threshold: float = 0.0, **options: Unpack[Options]
) -> Image:
    """Adds `amount` times what the image has beyond `threshold` over its `smooth` self.

    >>> step = np.zeros((4, 20))
    >>> step[:, 10:] = 1
    >>> round(float(icf.unsharp_mask(step, amount=1).max()), 1)
    1.3
    """

    def plan(layout: Layout) -> Plan:
        sigmas = _sigmas(layout, "sigma", sigma)
        halo = _kernels.check_recursive("sigma", layout, sigmas)
        gain, least = check.number("amount", amount), check.not_negative("threshold", threshold)
        on_cpu = partial(
            _cpu.simple, "UnsharpMask", layout.grid, Sigmas=sigmas, Amount=gain, Threshold=least, Clamp=False
        )
        return Plan(_core.unsharp_mask(layout.grid.native(), sigmas, gain, least), on_cpu, halo)

    return apply(plan, image, options)


def laplacian_sharpening(image: Image, *, ignore_spacing: bool = False, **options: Unpack[Options]) -> Image:
    """Subtracts the Laplacian, scaled to the image's range, and clamps to that range.

    >>> ramp = np.array([[0.0, 0.0, 1.0, 3.0, 4.0, 4.0]])
    >>> icf.laplacian_sharpening(ramp).round(3).tolist()
    [[0.0, 0.0, 0.0, 4.0, 4.0, 4.0]]
    """

    def plan(layout: Layout) -> Plan:
        grid = layout.spaced(ignore_spacing)
        return Plan(_core.laplacian_sharpening(grid.native()), partial(_cpu.laplacian_sharpening, grid), None)

    return apply(plan, image, options)

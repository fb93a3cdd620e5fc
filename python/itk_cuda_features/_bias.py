# SPDX-License-Identifier: Apache-2.0
"""The correction of a smooth, multiplicative shading."""

import math
from functools import partial
from typing import Any

import numpy as np

from . import _checks as check
from . import _core, _cpu_bias
from ._apply import apply_to_all
from ._layout import Layout, Pixels, require_one_grid
from ._plan import Plan, Role
from ._types import Image, Options, Unpack, WholePerAxis

_SPLINE_ORDER = 3
#: A head of 1 mm keeps about every fourth pixel, which is the usual choice.
_USUAL_SAMPLES = 2**17
_MOST_SPANS = 256


def _usual_samples(layout: Layout, spans: list[int]) -> list[int]:
    """Samples that lie equally far apart in space, but at least two to a span and at most one to a pixel."""
    spacing = layout.spaced().spacing
    step = min(spacing)
    least = [min(length, 2 * count + 1) for length, count in zip(layout.size, spans, strict=True)]
    while True:
        wanted = np.ceil(np.multiply(layout.size, np.minimum(np.divide(spacing, step), 1)))
        samples: list[int] = np.maximum(wanted, least).astype(int).tolist()
        if math.prod(samples) <= _USUAL_SAMPLES or samples == least:
            return samples
        step *= 1.02


def plan_n4(
    image: Layout,
    levels: int,
    iterations: int,
    control_points: WholePerAxis,
    shrink: WholePerAxis | None,
    fwhm: float,
    keep_type: bool,
    return_field: bool,
    mask: Layout | None = None,
) -> Plan:
    count = check.whole("levels", levels, 1, 9)
    steps = [check.whole("iterations", iterations, 1)] * count
    points = image.per_axis("control_points", control_points, partial(check.whole, least=_SPLINE_ORDER + 1))
    spans = [(each - _SPLINE_ORDER) << (count - 1) for each in points]
    if max(spans) > _MOST_SPANS:
        raise check.RangeError(f"levels and control_points give {max(spans)} spans, and the most is {_MOST_SPANS}.")
    if shrink is None:
        samples = _usual_samples(image, spans)
    else:
        factors = image.per_axis("shrink", shrink, partial(check.whole, least=1))
        samples = [max(math.ceil(n / factor), min(n, 2)) for n, factor in zip(image.size, factors, strict=True)]
    settings = steps, points, samples, check.positive("fwhm", fwhm)
    if len(image.extended) < 2:
        raise ValueError(f"image needs two axes of more than one pixel, but its shape is {image.shape(0)}.")
    if mask:
        require_one_grid("mask", image, mask, "the image")
    return Plan(
        _core.n4(*settings, bool(mask)),
        _cpu_bias.N4(*settings).run,
        None,
        dtype="rounded" if check.flag("keep_type", keep_type) else "real",
        roles=(Role.VALUES, Role.AS_IT_IS),
        further=("float32",) if check.flag("return_field", return_field) else (),
        look=None,
        waits=True,
    )


def n4(
    image: Image,
    *,
    mask: Image | None = None,
    levels: int = 4,
    iterations: int = 50,
    control_points: WholePerAxis = 4,
    shrink: WholePerAxis | None = None,
    fwhm: float = 0.15,
    keep_type: bool = False,
    return_field: bool = False,
    **options: Unpack[Options],
) -> Image | Any:
    """Removes a smooth shading, such as an MRI's bias field.

    N4 fits a field to the positive, finite pixels in the mask, and every pixel is divided by that field. Its geometric
    mean over those pixels is 1, so the image keeps its brightness. The call waits for the device.

    Args:
        mask: An image on the same grid, which is not zero or NaN where the field is to be fitted. By default that is
            above Otsu's threshold.
        levels: Each level doubles the spans of the field's spline. Fewer give a smoother field.
        iterations: The number of steps at each level.
        control_points: Those of the first level. The default of 4 is one span.
        shrink: The field is fitted to one pixel in this many. By default a large image keeps about 130,000 pixels,
            which are evenly spread in space.
        fwhm: The full width at half maximum of the field's logarithms, by which each step sharpens the histogram.
        keep_type: Round and saturate to the input's type.
        return_field: Also give the field that the image is divided by.

    >>> y, x = np.indices((40, 40))
    >>> shaded = np.where((x + y) % 2, 100, 200) * np.exp((x - 19.5) / 200)
    >>> shaded[0, [0, 38]].round().tolist()
    [181.0, 219.0]
    >>> icf.n4(shaded, mask=shaded > 0, levels=3)[0, [0, 38]].round().tolist()
    [200.0, 200.0]
    """
    parameters = levels, iterations, control_points, shrink, fwhm, keep_type, return_field
    given, optional = [("image", image, Pixels.SCALARS)], [("mask", mask, Pixels.SCALARS)]
    return apply_to_all(plan_n4, given, options, parameters, optional)

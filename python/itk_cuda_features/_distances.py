# SPDX-License-Identifier: Apache-2.0
"""Exact Euclidean distances."""

from . import _checks as check
from . import _core
from ._apply import apply
from ._layout import Layout, Pixels
from ._plan import Plan, of_masks
from ._types import Image, Options, Unpack

#: These count as the core's targets do.
_TO_CONTOUR, _TO_MASK, _TO_BACKGROUND = range(3)


def plan_distance_map(layout: Layout, inside: bool, signed: bool) -> Plan:
    if check.flag("inside", inside) & check.flag("signed", signed):
        raise check.RangeError("inside excludes signed, which measures on both sides.")
    layout.require_right_angles("image")
    target = _TO_CONTOUR if signed else _TO_BACKGROUND if inside else _TO_MASK
    return of_masks(_core.distance_map(layout.spaced().spacing, target), None, "real")


def distance_map(image: Image, *, inside: bool = False, signed: bool = False, **options: Unpack[Options]) -> Image:
    """The distance from each pixel to a mask.

    All but 0 and NaN is in the mask, and has 0. Distances are exact, between the centres of pixels, and in the units of
    the spacing. They are infinite if there is nothing to measure to. The result is float32.

    Args:
        inside: Measure from the pixels of the mask to the nearest that is not in it, as SciPy does.
        signed: Measure to the mask's fully connected `contour`, and count the distances within it as negative.

    >>> mask = np.array([[0, 0, 1, 1, 1, 0]])
    >>> icf.distance_map(mask, spacing=0.5).tolist()
    [[1.0, 0.5, 0.0, 0.0, 0.0, 0.5]]
    >>> icf.distance_map(mask, inside=True).tolist()
    [[0.0, 0.0, 1.0, 2.0, 1.0, 0.0]]
    """
    return apply(plan_distance_map, image, options, inside, signed, takes=Pixels.LABELS)

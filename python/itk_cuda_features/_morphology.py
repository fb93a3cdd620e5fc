# SPDX-License-Identifier: Apache-2.0
"""Growing and shrinking masks or bright regions, and their outlines."""

import itertools
import math

import numpy as np

from . import _checks as check
from . import _core
from ._apply import apply
from ._layout import Layout, Pixels
from ._plan import Look, Plan, of_masks
from ._types import Array, Image, Options, PerAxis, Unpack

#: These count as the core's operations do.
_DILATE, _ERODE, _OPEN, _CLOSE = range(4)
_STEPS = {_DILATE: [_DILATE], _ERODE: [_ERODE], _OPEN: [_ERODE, _DILATE], _CLOSE: [_DILATE, _ERODE]}
#: A radius of whole pixels reaches the last of them, even where a header has rounded the spacing up.
_SLACK = 1 + 1e-6
_MOST_OFFSETS = 2**24
_TOO_SMALL = "radius is less than the spacing, so it reaches no other pixel."


def _element(layout: Layout, radii: tuple[float, ...], is_box: bool) -> Array:
    """Whether each offset around the middle of the array lies within the radii."""
    axes = [axis for axis in layout.extended if radii[axis] > 0]
    in_pixels = np.divide(radii, layout.grid.spacing)[axes] * _SLACK
    direction = np.array(layout.grid.direction)[:, axes]
    cosines = direction.T @ direction if layout.is_sheared() and not is_box else np.eye(len(axes))
    reach = np.zeros(layout.dimension)
    reach[axes] = np.floor(in_pixels * np.sqrt(np.diag(np.linalg.inv(cosines))))
    if (count := math.prod(2 * reach + 1)) > _MOST_OFFSETS:
        raise ValueError(
            f"radius spans {count:.3g} pixels, and the most is {_MOST_OFFSETS}. A threshold of the distance map goes "
            "any distance."
        )
    offsets = np.meshgrid(*(np.arange(-n, n + 1) for n in reach[::-1]), indexing="ij", sparse=True)[::-1]
    squares = np.zeros(np.broadcast_shapes(*(each.shape for each in offsets)))
    if not is_box:
        steps = [offsets[axis] / radius for axis, radius in zip(axes, in_pixels, strict=True)]
        for i, j in itertools.product(range(len(axes)), repeat=2):
            squares += cosines[i, j] * steps[i] * steps[j]
    return squares <= 1


def _morphology(operation: int, layout: Layout, radius: PerAxis, box: bool, grey: bool) -> Plan:
    radii = layout.per_axis("radius", radius, check.not_negative)
    element = _element(layout, radii, check.flag("box", box))
    reach, flags, steps = tuple(n // 2 for n in element.shape[::-1]), element.tobytes(), _STEPS[operation]
    if check.flag("grey", grey):
        first, *others = (of_masks(_core.grey_morphology(step, reach, flags), reach, "input") for step in steps)
        plan = first.then(*others) if others else first
    else:
        plan = of_masks(_core.binary_morphology(operation, reach, flags), tuple(len(steps) * n for n in reach))
    return plan._replace(warning=_TOO_SMALL if any(radii) and element.sum() == 1 < math.prod(layout.size) else "")


def plan_dilate(layout: Layout, radius: PerAxis, box: bool, grey: bool) -> Plan:
    return _morphology(_DILATE, layout, radius, box, grey)


def dilate(
    image: Image, radius: PerAxis = 1.0, *, box: bool = False, grey: bool = False, **options: Unpack[Options]
) -> Image:
    """Grows a mask by a distance.

    All but 0 and NaN is inside the mask. The result is 1 within `radius` of such a pixel, and else 0.

    Args:
        radius: In the units of the spacing. One for each axis gives an ellipsoid.
        box: Go that far along each axis of the grid, and not in a ball.
        grey: Give the greatest value within `radius` instead, in the input's type.

    >>> icf.dilate(np.array([[0, 0, 0, 7, 0, 0, 0]]), 1, spacing=0.5).tolist()
    [[0, 1, 1, 1, 1, 1, 0]]
    >>> icf.dilate(np.array([[3, 1, 1, 1, 7]]), grey=True).tolist()
    [[3, 3, 1, 7, 7]]
    """
    return apply(plan_dilate, image, options, radius, box, grey, takes=Pixels.LABELS)


def plan_erode(layout: Layout, radius: PerAxis, box: bool, grey: bool) -> Plan:
    return _morphology(_ERODE, layout, radius, box, grey)


def erode(
    image: Image, radius: PerAxis = 1.0, *, box: bool = False, grey: bool = False, **options: Unpack[Options]
) -> Image:
    """Shrinks a mask by a distance.

    The result is 0 within `radius` of a pixel that is 0 or NaN, and else 1. The image's border takes nothing away.

    Args:
        radius: In the units of the spacing. One for each axis gives an ellipsoid.
        box: Go that far along each axis of the grid, and not in a ball.
        grey: Give the least value within `radius` instead, in the input's type.

    >>> icf.erode(np.array([[7, 7, 7, 0, 7, 0]])).tolist()
    [[1, 1, 0, 0, 0, 0]]
    """
    return apply(plan_erode, image, options, radius, box, grey, takes=Pixels.LABELS)


def plan_opening(layout: Layout, radius: PerAxis, box: bool, grey: bool) -> Plan:
    return _morphology(_OPEN, layout, radius, box, grey)


def opening(
    image: Image, radius: PerAxis = 1.0, *, box: bool = False, grey: bool = False, **options: Unpack[Options]
) -> Image:
    """Removes the parts of a mask that a ball does not fit into.

    It is `erode` and then `dilate`, and gives 0 and 1.

    Args:
        radius: In the units of the spacing. One for each axis gives an ellipsoid.
        box: Go that far along each axis of the grid, and not in a ball.
        grey: Remove the small bright details of an image instead, and keep its type.

    >>> icf.opening(np.array([[0, 1, 1, 1, 0, 1, 1, 0]])).tolist()
    [[0, 1, 1, 1, 0, 0, 0, 0]]
    """
    return apply(plan_opening, image, options, radius, box, grey, takes=Pixels.LABELS)


def plan_closing(layout: Layout, radius: PerAxis, box: bool, grey: bool) -> Plan:
    return _morphology(_CLOSE, layout, radius, box, grey)


def closing(
    image: Image, radius: PerAxis = 1.0, *, box: bool = False, grey: bool = False, **options: Unpack[Options]
) -> Image:
    """Fills the gaps of a mask that a ball does not fit into.

    It is `dilate` and then `erode`, and gives 0 and 1. Beyond the image there is room for the ball, so a mask does not
    grow towards the border.

    Args:
        radius: In the units of the spacing. One for each axis gives an ellipsoid.
        box: Go that far along each axis of the grid, and not in a ball.
        grey: Remove the small dark details of an image instead, also at its border, and keep its type.

    >>> icf.closing(np.array([[0, 1, 0, 0, 1, 0, 0, 0, 1]])).tolist()
    [[0, 1, 1, 1, 1, 0, 0, 0, 1]]
    """
    return apply(plan_closing, image, options, radius, box, grey, takes=Pixels.LABELS)


def plan_contour(layout: Layout, fully_connected: bool, keep_labels: bool) -> Plan:
    operator = _core.contour(check.flag("fully_connected", fully_connected), check.flag("keep_labels", keep_labels))
    plan = of_masks(operator, 1, "input" if keep_labels else "mask")
    return plan._replace(look=Look.LABELS if keep_labels else Look.MASK)


def contour(
    image: Image, *, fully_connected: bool = False, keep_labels: bool = False, **options: Unpack[Options]
) -> Image:
    """The pixels of a mask that touch one outside it, as 0 and 1.

    All but 0 and NaN is inside the mask. The image's border does not count.

    Args:
        fully_connected: Pixels touch at edges and corners too, and not only at faces. That gives a thicker contour.
        keep_labels: Give the contour of each label instead, with that label's value and type.

    >>> labels = np.array([[0, 4, 4, 4, 9, 9]])
    >>> icf.contour(labels).tolist(), icf.contour(labels, keep_labels=True).tolist()
    ([[0, 1, 0, 0, 0, 0]], [[0, 4, 0, 4, 9, 0]])
    """
    return apply(plan_contour, image, options, fully_connected, keep_labels, takes=Pixels.LABELS)

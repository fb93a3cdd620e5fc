# SPDX-License-Identifier: Apache-2.0
"""Connected parts of a mask, of its background, and of an image's plateaus."""

import math
from typing import Any

import numpy as np

from . import _checks as check
from . import _core, _cpu_labels, _tables
from ._apply import apply, apply_to_all
from ._layout import Layout, Pixels, require_one_grid
from ._plan import Look, Plan, of_masks
from ._types import Array, Image, Options, Table, Unpack

#: At most every second pixel is a component, so int32 numbers those of this many.
_MOST_PIXELS = 2 * (2**31 - 1)
#: A volume of whole pixels is reached by that many, even where a header has rounded the spacing down.
_SLACK = 1 - 1e-6


def plan_fill_holes(layout: Layout, fully_connected: bool) -> Plan:
    size = layout.in_plane().size if layout.is_slice else layout.size
    plan = of_masks(_core.fill_holes(len(size), check.flag("fully_connected", fully_connected)), None)
    return plan._replace(size=size, cpu=lambda mask: plan.cpu(mask.reshape(size[::-1])).reshape(mask.shape))


def fill_holes(image: Image, *, fully_connected: bool = False, **options: Unpack[Options]) -> Image:
    """Adds to a mask all that it encloses, and gives 0 and 1.

    All but 0 and NaN is inside the mask. A hole is a part of the rest that does not reach the image's border.

    Args:
        fully_connected: A hole leaks through edges and corners too, and not only through faces.

    >>> icf.fill_holes(np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])).tolist()
    [[0, 1, 0], [1, 1, 1], [0, 1, 0]]
    """
    return apply(plan_fill_holes, image, options, fully_connected, takes=Pixels.LABELS)


def plan_label(image: Layout, fully_connected: bool, min_volume: float, sort: bool, mask: Layout | None = None) -> Plan:
    if (pixels := math.prod(image.size)) > _MOST_PIXELS:
        raise ValueError(f"image has {pixels} pixels, and int32 is sure to number the parts of only {_MOST_PIXELS}.")
    if mask:
        require_one_grid("mask", image, mask, "the image")
    least = math.ceil(min(check.not_negative("min_volume", min_volume) / image.pixel_volume * _SLACK, pixels + 1))
    operator = _core.label(check.flag("fully_connected", fully_connected), least, check.flag("sort", sort))
    plan, chooses = of_masks(operator, None, "labels"), least > 1 or sort

    def on_cpu(*masks: Array) -> tuple[Array, int]:
        labels = _cpu_labels.renumbered(plan.cpu(*masks), least, sort) if chooses else plan.cpu(*masks)
        return labels, labels.max()

    return plan._replace(cpu=on_cpu, finds_number=True, waits=chooses, note=lambda count, _: f"Labels: {count:.0f}")


def label(
    image: Image,
    *,
    mask: Image | None = None,
    fully_connected: bool = False,
    min_volume: float = 0.0,
    sort: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Numbers the connected parts of a mask from 1 on, as int32.

    All but 0 and NaN is inside, so touching labels become one. The numbers follow the order of the pixels in memory.
    With `min_volume` or `sort`, the call waits for the device.

    Args:
        mask: A second one on the same grid. Only the pixels that are inside both count.
        fully_connected: Pixels touch at edges and corners too, and not only at faces.
        min_volume: Smaller parts become 0. It is in the units of the spacing cubed, or squared in 2D.
        sort: Number the largest part first.

    >>> parts = np.array([[1, 0, 1, 1, 0, 1, 1, 1]])
    >>> icf.label(parts).tolist()
    [[1, 0, 2, 2, 0, 3, 3, 3]]
    >>> icf.label(parts, min_volume=2, sort=True).tolist()
    [[0, 0, 2, 2, 0, 1, 1, 1]]
    """
    given, optional = [("image", image, Pixels.LABELS)], [("mask", mask, Pixels.LABELS)]
    return apply_to_all(plan_label, given, options, (fully_connected, min_volume, sort), optional)


def plan_regional_extrema(layout: Layout, minima: bool, face_connected: bool, return_table: bool) -> Plan:
    is_full = not check.flag("face_connected", face_connected)
    numbered = of_masks(_core.label(is_full, 0, False), None, "labels").cpu

    def table(values: Array, marks: Array) -> Table:
        pairs = zip(*(each.reshape(-1, *layout.size[::-1]) for each in (marks, values)), strict=True)
        found = [_cpu_labels.measured(numbered(own), item).tobytes() for own, item in pairs]
        items, rows = _tables.joined(found, _cpu_labels.MEASURED)
        columns = _tables.places(layout, rows["index_sums"].T[: layout.dimension] / rows["pixels"])
        return _tables.of_columns(layout.batch, items, columns | {"value": rows["maximum"], "pixels": rows["pixels"]})

    return of_masks(_core.regional_extrema(check.flag("minima", minima), is_full), None)._replace(
        table=table if check.flag("return_table", return_table) else None,
        note=lambda _, marks: f"Regional {'minima' if minima else 'maxima'}: {np.max(numbered(marks()))}",
        look=Look.POINTS,
    )


def regional_extrema(
    image: Image,
    *,
    minima: bool = False,
    face_connected: bool = False,
    return_table: bool = False,
    **options: Unpack[Options],
) -> Image | Any:
    """The plateaus that are above all their neighbours, as 0 and 1.

    A single pixel is a plateau too. So this finds what `local_extrema` does, and also the peaks that are flat or
    saturated. An image of one value has none, and a plateau that touches NaN is none. To leave out the low ones,
    `clamp` the image first.

    Args:
        minima: Find those below their neighbours instead.
        face_connected: Only face neighbours are joined and compared.
        return_table: Also give a table with a row for each plateau: its centre as an index (i, j, k) and a position
            (x, y, z), its value and its pixels.

    >>> marks, table = icf.regional_extrema(np.array([[0, 5, 0, 2, 2, 7, 7, 0]]), return_table=True)
    >>> marks.tolist(), table["j"].tolist()
    ([[0, 1, 0, 0, 0, 1, 1, 0]], [1.0, 5.5])
    """
    return apply(plan_regional_extrema, image, options, minima, face_connected, return_table, takes=Pixels.LABELS)

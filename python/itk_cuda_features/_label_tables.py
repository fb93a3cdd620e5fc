# SPDX-License-Identifier: Apache-2.0
"""Tables with a row for each label. 0 is the background, and has none."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from . import _checks as check
from . import _core, _cpu_labels, _tables
from ._apply import apply_to_all
from ._layout import Layout, Pixels, require_one_grid
from ._plan import Look, Plan, Role
from ._types import Array, Image, Options, Table, Unpack


def _in_order(found: Sequence[bytes], row: np.dtype[Any], *images: Layout) -> tuple[Array, Array, Array]:
    """The item, the label and the rest of each row but those of the background."""
    items, rows = _tables.joined(found, row)
    labels = rows["label"].astype("uint64" if any(each.dtype == "uint64" for each in images) else "int64")
    order = np.lexsort((labels, items))
    order = order[labels[order] != 0]
    return items[order], labels[order], rows[order]


def plan_label_statistics(image: Layout, intensity: Layout | None = None) -> Plan:
    if intensity:
        require_one_grid("intensity", image, intensity, "the labels")

    def table(found: Sequence[bytes]) -> Table:
        items, labels, rows = _in_order(found, _cpu_labels.MEASURED, image)
        pixels = rows["pixels"]
        columns = {"label": labels, "pixels": pixels, "volume": pixels * image.pixel_volume}
        columns |= _tables.places(image, rows["index_sums"].T[: image.dimension] / pixels)
        for field, end in ("first", "min"), ("last", "max"):
            indices = _tables.indices(image, rows[field].T[: image.dimension])
            columns |= {f"{axis}_{end}": index for axis, index in indices.items()}
        if intensity:
            columns |= {"mean": rows["sum"] / pixels, "std": np.sqrt(rows["squared_deviations"] / pixels)}
            columns |= {name: rows[name] for name in ("minimum", "maximum", "sum")}
        return _tables.of_columns(image.batch, items, columns)

    roles = Role.LABELS, Role.STORED
    return Plan(
        _core.label_statistics(), _cpu_labels.measured, None, roles=roles, table_of_rows=table, look=Look.LABELS
    )


def label_statistics(image: Image, *, intensity: Image | None = None, **options: Unpack[Options]) -> Table:
    """A table of the size and the place of each label.

    Every value but 0 has a row, and reals must be whole numbers. The columns are its label, pixels and volume, its
    centroid as an index (i, j, k) and a position (x, y, z), and its bounds from i_min to k_max. The volume is in the
    units of the spacing cubed, or squared in 2D. The call waits for the device.

    Args:
        intensity: An image on the same grid. It adds the columns mean, std, minimum, maximum and sum.

    >>> table = icf.label_statistics(np.array([[4, 4, 0, 9]]), intensity=np.array([[1, 2, 3, 4]]), spacing=0.5)
    >>> table[["label", "volume", "mean"]].tolist()
    [(4, 0.5, 1.5), (9, 0.25, 4.0)]
    """
    given, optional = [("image", image, Pixels.LABELS)], [("intensity", intensity, Pixels.LABELS)]
    return cast(Table, apply_to_all(plan_label_statistics, given, options, (), optional))


def plan_compare_labels(image: Layout, reference: Layout, as_masks: bool) -> Plan:
    require_one_grid("reference", image, reference, "the image")
    image.require_right_angles("image")
    seen = image.in_plane() if image.is_slice else image
    operator = _core.compare_labels(seen.spaced().spacing, check.flag("as_masks", as_masks))

    def on_cpu(*arrays: Array) -> Array:
        first, second = ((_cpu_labels.inside(a) if as_masks else a).reshape(seen.size[::-1]) for a in arrays)
        return _cpu_labels.compared(operator.on_host, first, second)

    def table(found: Sequence[bytes]) -> Table:
        items, labels, rows = _in_order(found, _cpu_labels.COMPARED, image, reference)
        ours, theirs, both = rows["pixels"].T
        columns = {"label": labels, "dice": 2 * both / (ours + theirs)}
        columns |= zip(("hausdorff", "hausdorff_95", "mean_distance"), rows["distances"].T, strict=True)
        columns |= {"volume": ours * image.pixel_volume, "reference_volume": theirs * image.pixel_volume}
        return _tables.of_columns(image.batch, items, columns)

    roles = (Role.STORED if as_masks else Role.LABELS,)
    return Plan(operator, on_cpu, None, roles=roles, table_of_rows=table, look=Look.LABELS, size=seen.size)


def compare_labels(image: Image, reference: Image, *, as_masks: bool = False, **options: Unpack[Options]) -> Table:
    """A table of how well each label agrees with a reference.

    Every value of either image but 0 has a row, and reals must be whole numbers. The columns are its label, dice,
    hausdorff, hausdorff_95, mean_distance, volume and reference_volume. The distances lead from the pixels of each
    surface to the other, in the units of the spacing. They are infinite for a label that one image lacks. The call
    waits for the device.

    Args:
        as_masks: Take all but 0 and NaN for the label 1, so that a mask of 255 agrees with a mask of 1.

    >>> table = icf.compare_labels(np.array([[1, 1, 1, 0, 2]]), np.array([[1, 0, 0, 0, 0]]))
    >>> table[["label", "dice", "hausdorff"]].tolist()
    [(1, 0.5, 2.0), (2, 0.0, inf)]
    """
    given = [("image", image, Pixels.LABELS), ("reference", reference, Pixels.LABELS)]
    return cast(Table, apply_to_all(plan_compare_labels, given, options, (as_masks,)))

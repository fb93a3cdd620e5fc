# SPDX-License-Identifier: Apache-2.0
"""The tables that functions give, and the columns that several of them have."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._layout import Layout
from ._types import Array, Table


def of_columns(batch: Sequence[int], items: Array, columns: Mapping[str, Array]) -> Table:
    """`items` tells which item of the batch each row belongs to. It is the first column, if there is a batch."""
    named = {"item": items, **columns} if batch else columns
    return np.rec.fromarrays(list(named.values()), dtype=[(name, each.dtype) for name, each in named.items()])


def indices(layout: Layout, index: Array) -> dict[str, Array]:
    """The rows of `index` are the axes from x on. The columns i, j and k have them in the caller's order."""
    return dict(zip("ijk", index[::-1] if layout.is_array else index, strict=False))


def places(layout: Layout, index: Array) -> dict[str, Array]:
    """The `indices`, and then the position as x, y and z."""
    position = layout.grid.steps() @ index + np.reshape(layout.grid.origin, (-1, 1))
    return indices(layout, index) | dict(zip("xyz", position, strict=False))


def joined(found: Sequence[bytes], row: np.dtype[Any]) -> tuple[Array, Array]:
    """The rows of all items as one array, and before that the item of each."""
    items = np.repeat(np.arange(len(found)), [len(rows) // row.itemsize for rows in found])
    return items, np.frombuffer(b"".join(found), row)

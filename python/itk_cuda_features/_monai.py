# SPDX-License-Identifier: Apache-2.0
"""MONAI's MetaTensor: an array whose affine gives the spacing, the angles and the place of its last axes."""

from typing import Any, NamedTuple

import numpy as np

from . import _checks as check
from ._layout import Grid, Layout, Matrix, Pixels, are_at_right_angles, as_matrix, upright


class Placement(NamedTuple):
    #: The number of axes in space.
    dimension: int
    #: The distinct affines of the items of a batch.
    affines: tuple[Matrix, ...]


def placement_of(tensor: Any, shape: tuple[int, ...], takes: Pixels) -> Placement:
    affine = tensor.affine.numpy()
    affines = tuple(dict.fromkeys(map(as_matrix, affine.reshape(-1, *affine.shape[-2:]))))
    loaded = np.shape(tensor.meta.get("spatial_shape", ()))[-1:] == (2,)
    axes = shape[tensor.is_batch : -1 if takes in (Pixels.FIELD, Pixels.VECTORS) else None]
    # MONAI puts channels first, and gives 2D images an affine for 3D too.
    is_flat = affine.shape[-1] == 3 or loaded or len(axes) < 3 or (len(axes) == 3 and axes[0] == 1)
    return Placement(2 if is_flat else 3, affines)


def _filtered_columns(placement: Placement, layout: Layout) -> slice:
    end = max(placement.dimension, layout.dimension)
    return slice(end - layout.dimension, end)


def placed(name: str, layout: Layout, placement: Placement, takes_spacing: bool) -> Layout:
    """Vectors stay in the order of the array's axes, which are made upright where the affine is sheared."""
    affines = np.array(placement.affines)
    if layout.dimension >= affines.shape[-1]:
        raise ValueError(f"{name} has the affine of a 2D image, so ndim must be 2.")
    columns = affines[:, :-1, _filtered_columns(placement, layout)]
    lengths = np.linalg.norm(columns, axis=1)
    steps = check.per_axis(f"The spacing of {name}", lengths[0], layout.dimension, check.positive)
    if takes_spacing and not np.allclose(lengths, steps, rtol=1e-5, atol=0):
        raise ValueError(f"The items of {name} differ in their spacing. Filter them one by one, or pass spacing.")
    basis, direction = upright(columns[0] / steps)
    grid = Grid(
        steps[::-1] if takes_spacing else layout.grid.spacing,
        layout.grid.direction if are_at_right_angles(direction) else as_matrix(direction[:, ::-1]),
        tuple((affines[0, :-1, -1] @ basis).tolist()),
    )
    return layout._replace(grid=grid, basis=as_matrix(basis))


def like(model: Any, result: Any, placement: Placement, layout: Layout, grid: Grid) -> Any:
    """`result` with the metadata of `model`, whose `layout` that is, and with an affine that puts it on `grid`."""
    wrapped = type(model)(result).copy_meta_from(model)
    affine = model.affine.clone()
    columns = affine.numpy()[..., :-1, _filtered_columns(placement, layout)]
    stretch = layout.grid.spacing[::-1] / np.linalg.norm(columns, axis=-2, keepdims=True)
    if not np.allclose(stretch, 1, rtol=1e-5, atol=0):
        columns *= stretch
    if grid != layout.grid:
        own, new = (each.steps()[:, ::-1] for each in (layout.grid, grid))
        affine.numpy()[..., :-1, -1] += columns @ np.linalg.solve(own, np.subtract(grid.origin, layout.grid.origin))
        columns[...] = columns @ np.linalg.solve(own, new)
    wrapped.meta["affine"] = affine
    return wrapped

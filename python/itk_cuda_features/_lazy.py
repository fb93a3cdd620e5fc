# SPDX-License-Identifier: Apache-2.0
"""Dask arrays: each chunk is filtered with a halo of the filter's reach, which is then trimmed."""

from collections.abc import Callable, Sequence
from typing import Any

import dask.array as da

from ._call import Call
from ._layout import Layout


def _halos(name: str, array: Any, layout: Layout, reach: int | tuple[int, ...] | None) -> dict[int, int]:
    """By the array's axes, for those that are cut."""
    axes = {len(layout.batch) + layout.dimension - 1 - axis: axis for axis in range(layout.dimension)}
    cut = [axis for axis in axes if array.numblocks[axis] > 1]
    if reach is None:
        if cut:
            raise ValueError(
                f"{name} needs the whole image, so no halo would make its chunks "
                f"right. Rechunk the axes {sorted(cut)} to -1, or compute the array first."
            )
        return {}
    return {axis: reach if isinstance(reach, int) else reach[axes[axis]] for axis in cut}


def apply_lazily(name: str, of_chunks: Callable[..., Any], inputs: Sequence[Any], call: Call) -> Any:
    plan, layout, dtype = call.plan, call.layout, call.returned
    model = inputs[plan.like]
    batch = len(layout.batch)
    pixel_axes = batch + layout.dimension
    arrays = []
    for i, (array, own) in enumerate(zip(inputs, call.layouts, strict=True)):
        array = array if isinstance(array, da.Array) else da.from_array(array, -1)
        halos = _halos(name, array, own, plan.reach)
        whole = [axis for axis, halo in halos.items() if halo >= array.shape[axis]] + list(
            range(len(own.batch) + own.dimension, array.ndim)
        )
        depth = {axis: 0 if axis in whole else halos.get(axis, 0) for axis in range(array.ndim)}
        items = () if i in call.shared else model.chunks[:batch]
        array = array.rechunk(dict(enumerate(items)) | dict.fromkeys(whole, -1))
        # The steps of map_overlap, which cannot be told the length of a new axis of components. With no padding, the
        # filter applies its own boundary condition at the faces of the volume.
        arrays.append(da.overlap.overlap(array, depth, boundary="none"))

    components = ((plan.components,),) if plan.components else ()
    # Blockwise hands over whole each axis whose index the result lacks.
    indices = [f"axis {axis}" for axis in range(pixel_axes)]
    indexed = []
    for i, array in enumerate(arrays):
        shared = indices if i == plan.like else [] if i in call.shared else indices[:batch]
        indexed += [array, (*shared, *(f"axis {axis} of {i}" for axis in range(len(shared), array.ndim)))]
    resized = dict(zip(indices[batch:], layout.size[::-1], strict=True)) if plan.onto else None
    filtered = da.blockwise(
        of_chunks,
        (*indices, "components") if components else tuple(indices),
        *indexed,
        new_axes={"components": plan.components} if components else None,
        adjust_chunks=resized,
        concatenate=True,
        dtype=dtype,
        meta=da.utils.meta_from_array(model, pixel_axes + len(components), dtype),
        token=name,
    )
    if resized:
        return filtered
    trimmed = da.overlap.trim_internal(filtered, {axis: depth[axis] for axis in range(pixel_axes)}, boundary="none")
    # Chunks that were thinner than the halo have been merged, and Zarr needs regular ones.
    return trimmed.rechunk(model.chunks[:pixel_axes] + components)

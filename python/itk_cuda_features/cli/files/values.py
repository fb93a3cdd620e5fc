# SPDX-License-Identifier: Apache-2.0
"""What is done to an input's values once they are read. Arrays on the host are changed in place, and Dask's lazily."""

from pathlib import Path
from typing import Any

import numpy as np

from ..._types import Array
from ..messages import quoted, warn
from .arrays import in_pieces

_ADVICE = "One is enough to spoil a Gaussian or a diffusion everywhere; see --replace-non-finite."


def is_grey(colours: Any) -> bool:
    """Whether red, green and blue agree in every pixel. Alpha is ignored."""
    if colours.shape[-1] < 3:
        return True
    return bool((colours[..., 0] == colours[..., 1]).all() and (colours[..., 0] == colours[..., 2]).all())


def _count_non_finite(values: Array, replacement: float | None) -> int:
    is_finite = np.isfinite(values)
    count = values.size - int(np.count_nonzero(is_finite))
    if count and replacement is not None:
        values[~is_finite] = replacement
    return count


def with_non_finite_reported(path: Path, pixels: Any, replacement: float | None) -> Any:
    remedy = f". {_ADVICE}" if replacement is None else f", now {replacement:g}."

    def check_block(block: Array) -> Array:
        block = block if replacement is None else block.copy()
        # To count them would take another pass over a volume beyond memory.
        if _count_non_finite(block, replacement):
            warn(f"{quoted(path)} holds values that are NaN or infinite{remedy}")
        return block

    if not isinstance(pixels, np.ndarray):
        return pixels.map_blocks(check_block, meta=np.empty((0,) * pixels.ndim, pixels.dtype))
    flat = pixels.reshape(-1)
    if count := sum(in_pieces(flat, lambda piece: _count_non_finite(flat[piece], replacement))):
        values = "1 value that is" if count == 1 else f"{count} values that are"
        warn(f"{quoted(path)} holds {values} NaN or infinite{remedy}")
    return pixels


def for_tensors(frame: Array) -> Array:
    """The matrix that takes the upper triangle of a symmetric tensor T to that of frame T frame'."""
    rows, columns = np.triu_indices(len(frame))
    products = np.einsum("ik,jl->ijkl", frame, frame)[rows, columns]
    return np.asarray(products[:, rows, columns] + (rows != columns) * products[:, columns, rows])


def _times(matrix: Array, vectors: Array) -> Array:
    """Leaves out the zeros of the matrix, so that a NaN stays in its own component where it can."""
    result = np.zeros(vectors.shape)
    with np.errstate(invalid="ignore"):
        for row, column in zip(*np.nonzero(matrix), strict=True):
            result[..., row] += matrix[row, column] * vectors[..., column]
    return result.astype(vectors.dtype)


def turned(pixels: Any, matrix: Array) -> Any:
    if not isinstance(pixels, np.ndarray):
        return pixels.rechunk({pixels.ndim - 1: -1}).map_blocks(lambda block: _times(matrix, block), dtype=pixels.dtype)
    vectors = pixels.reshape(-1, len(matrix))
    in_pieces(vectors, lambda piece: np.copyto(vectors[piece], _times(matrix, vectors[piece])))
    return pixels

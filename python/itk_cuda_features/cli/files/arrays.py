# SPDX-License-Identifier: Apache-2.0
"""Passes over whole arrays, in pieces that fit a cache and on all cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from ..._types import Array

T = TypeVar("T")

_PIECE_BYTES = 1 << 21


def cores() -> int:
    return len(os.sched_getaffinity(0))


def in_pieces(array: Array, work: Callable[[slice], T]) -> list[T]:
    """Calls `work` with ranges that cover the first axis."""
    length = max(1, _PIECE_BYTES * len(array) // array.nbytes)
    pieces = [slice(start, start + length) for start in range(0, len(array), length)]
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(work, pieces))


def contiguous(array: Array, dtype: DTypeLike) -> Array:
    """The array itself if it is in C order, writable and of that type, and otherwise a copy that is."""
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.writeable:
        return array
    copy = np.empty(array.shape, dtype)
    source, target = np.atleast_1d(array.squeeze(), copy.squeeze())
    in_pieces(target, lambda piece: np.copyto(target[piece], source[piece], casting="unsafe"))
    return copy


def real_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The smaller of float and double that holds every value of a type."""
    return np.promote_types(dtype, np.float32)


def scaled(stored: Array, slope: float, intercept: float) -> Array:
    """Computes in double, and rounds once. Reals are scaled in place."""
    source = stored.reshape(-1)
    target = source if stored.dtype.kind == "f" else np.empty(source.shape, real_type(stored.dtype))

    def scale(piece: slice) -> None:
        target[piece] = source[piece].astype(np.float64) * slope + intercept

    in_pieces(target, scale)
    return target.reshape(stored.shape)

# SPDX-License-Identifier: Apache-2.0
"""Gives a result the type that the run asks for."""

from typing import Any

import numpy as np

from .._types import Array
from .files.arrays import in_pieces


class Conversion:
    """Rounds and saturates to integers, and counts the values that do not fit."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._dtype = dtype
        # Appending is safe from several threads, and adding is not.
        self._misfits: list[int] = []

    @property
    def misfits(self) -> int:
        return sum(self._misfits)

    def of(self, values: Array) -> Array:
        if self._dtype.kind == "f":
            with np.errstate(over="ignore"):
                return values.astype(self._dtype)
        limits = np.iinfo(self._dtype)
        # A float holds every integer of 16 bits, but not the limits of wider ones.
        rounded = np.rint(values, dtype=np.result_type(values, np.float32 if limits.bits <= 16 else np.float64))
        fitted = rounded.clip(limits.min, limits.max)
        if misfits := np.count_nonzero(fitted != rounded):
            self._misfits.append(int(misfits))
            fitted[np.isnan(fitted)] = 0
        return np.asarray(fitted.astype(self._dtype))

    def fill(self, target: Array, values: Array) -> None:
        """Works in small parts on all cores. Both arrays are contiguous."""
        flat_target, flat_values = target.reshape(-1), values.reshape(-1)
        in_pieces(flat_values, lambda piece: np.copyto(flat_target[piece], self.of(flat_values[piece])))

# SPDX-License-Identifier: Apache-2.0
"""How the program calls a function: it passes each image as an `Operand`, and gets an `Outcome` back."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ._backends import NUMPY, Backend
from ._dlpack import DLPACK, Imported
from ._layout import Pixels
from ._plan import Look
from ._raster import Raster
from ._types import Array


class Operand(NamedTuple):
    #: Gives the image once the function has said what it takes, since a file can be read in several ways.
    raster_for: Callable[[Pixels], Raster]

    @staticmethod
    def of(raster: Raster) -> "Operand":
        return Operand(lambda _: raster)


class Outcome(NamedTuple):
    #: For a function that gives only a table, this is its first input.
    raster: Raster
    #: The images and the table that the function's `return_` keywords asked for, in that order.
    further: tuple[Raster | Array, ...]
    #: None where the result looks as its input does.
    look: Look | None
    #: Whether the filter rounded to its input's integers, which it would not do for reals.
    is_rounded: bool
    #: Whether a pixel's result depends only on its neighbours, so that chunks can be filtered.
    is_local: bool
    on_gpu: bool
    #: A line that tells what the filter found, or "".
    note: str


class HostOrDevice(Backend):
    """NumPy arrays beside the package's own device arrays, so that a chain moves only its first and last image."""

    def _of(self, array: Any) -> Backend:
        return DLPACK if isinstance(array, Imported) else NUMPY

    def device(self, array: Any) -> int | None:
        return self._of(array).device(array)

    def dtype(self, array: Any) -> str:
        return self._of(array).dtype(array)

    def address(self, array: Any) -> int:
        return self._of(array).address(array)

    def is_compact(self, array: Any) -> bool:
        return self._of(array).is_compact(array)

    def compacted(self, array: Any, dtype: str) -> Any:
        return NUMPY.compacted(self.to_numpy(array), dtype)

    def assign(self, target: Any, array: Any) -> None:
        self._of(target).assign(target, array)

    def are_equal(self, one: Any, other: Any) -> bool:
        return NUMPY.are_equal(self.to_numpy(one), self.to_numpy(other))

    def to_numpy(self, array: Any) -> Array:
        return self._of(array).to_numpy(array)


HOST_OR_DEVICE = HostOrDevice()

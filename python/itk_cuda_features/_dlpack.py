# SPDX-License-Identifier: Apache-2.0
"""Device arrays of any other library, which lends neither an allocator nor a stream."""

from typing import Any

import numpy as np

from . import _core
from ._backends import NUMPY, Backend
from ._types import Array

CUDA = 2
DEFAULT_STREAM = 1
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_CODES = {"i": 0, "u": 1, "f": 2, "b": 6}


class Imported:
    """Holds an array's memory, with all that was queued on it before ordered ahead of the default stream."""

    def __init__(self, array: Any) -> None:
        self.original = array
        self.view = _core.DeviceArray(array.__dlpack__(stream=DEFAULT_STREAM))
        self.shape = tuple(self.view.shape)


def new_array(shape: tuple[int, ...], dtype: str, device: int, pooled: bool) -> Imported:
    """A `pooled` array counts against the memory limit, and must not leave the package."""
    described = np.dtype(dtype)
    return Imported(_core.new_device_array(shape, _CODES[described.kind], 8 * described.itemsize, device, pooled))


class DLPack(Backend):
    """Whatever the kernels cannot read as it is goes through NumPy."""

    name = "DLPack"

    def device(self, array: Imported) -> int:
        return array.view.device

    def dtype(self, array: Imported) -> str:
        kind = _KINDS.get(array.view.code, "unknown")
        return kind if kind == "bool" else f"{kind}{array.view.bits}"

    def address(self, array: Imported) -> int:
        return array.view.address

    def is_compact(self, array: Imported) -> bool:
        expected = 1
        for length, stride in zip(array.shape[::-1], array.view.strides[::-1], strict=True):
            if length > 1 and stride != expected:
                return False
            expected *= length
        return True

    def compacted(self, array: Imported, dtype: str) -> Imported:
        return self.from_numpy(self.to_numpy(array).astype(dtype), array.view.device)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int | None) -> Imported:
        assert device is not None
        return new_array(shape, dtype, device, False)

    def converted(self, array: Imported, dtype: str) -> Imported:
        # NumPy has no bfloat16.
        result = NUMPY.converted(self.to_numpy(array), "float32" if dtype == "bfloat16" else dtype)
        return self.from_numpy(result, array.view.device)

    def assign(self, target: Imported, array: Array) -> None:
        """Only the package's own arrays are filled, and those are compact."""
        target.view.transfer(0, np.ascontiguousarray(array).reshape(-1).view(np.uint8), True)

    def are_equal(self, one: Imported, other: Imported) -> bool:
        return NUMPY.are_equal(self.to_numpy(one), self.to_numpy(other))

    def to_numpy(self, array: Imported) -> Array:
        dtype, itemsize = self.dtype(array), array.view.bits // 8
        strides = [stride * itemsize for stride in array.view.strides]
        spans = [max(length - 1, 0) * stride for length, stride in zip(array.shape, strides, strict=True)]
        first = sum(min(span, 0) for span in spans)
        memory = np.empty(0 if 0 in array.shape else sum(map(abs, spans)) + itemsize, np.uint8)
        array.view.transfer(first, memory, False)
        if dtype == "bfloat16":
            return (np.ndarray(array.shape, np.uint16, memory, -first, strides).astype(np.uint32) << 16).view("f4")
        return np.ndarray(array.shape, dtype, memory, -first, strides)

    def from_numpy(self, array: Array, device: int | None) -> Imported:
        result = self.empty(array.shape, array.dtype.name, device)
        self.assign(result, array)
        return result


DLPACK = DLPack()

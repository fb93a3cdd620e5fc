# SPDX-License-Identifier: Apache-2.0
"""What the filters need of the library that owns an array's memory. None is imported before the caller has done so."""

import functools
import math
import sys
from typing import Any

import numpy as np

from . import _core
from ._types import Array, is_real


@functools.cache
def _name_of(dtype: Any) -> str:
    """NumPy takes microseconds to spell a name."""
    return str(getattr(dtype, "name", dtype)).removeprefix("torch.")


def _limits(name: str) -> tuple[float, float]:
    """The reals nearest to the ends of an integer type that it still holds."""
    if name == "bool":
        return 0, 1
    limits = np.iinfo(name)
    return limits.min, limits.max if limits.bits < 64 else math.nextafter(limits.max, 0)


class Backend:
    """NumPy's arrays. The other backends override what differs."""

    name = "NumPy"

    def device(self, array: Any) -> int | None:
        return None

    def stream(self, device: int) -> int | None:
        """The caller's current stream, if the library has such a thing."""
        return None

    def dtype(self, array: Any) -> str:
        return _name_of(array.dtype)

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def is_compact(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative)

    def compacted(self, array: Any, dtype: str) -> Any:
        result = self.empty(array.shape, dtype, None)
        np.copyto(result, array, casting="unsafe")
        return result

    def empty(self, shape: tuple[int, ...], dtype: str, device: int | None) -> Any:
        return _core.new_host_bytes(math.prod(shape) * np.dtype(dtype).itemsize).view(dtype).reshape(shape)

    def converted(self, array: Any, dtype: str) -> Any:
        """Rounds and saturates where the type is an integer. It may change `array`."""
        if is_real(self.dtype(array)) and not is_real(dtype):
            # Through NumPy's protocols, which CuPy serves too.
            np.clip(np.nan_to_num(np.rint(array, out=array), copy=False), *_limits(dtype), out=array)
        return array.astype(dtype, copy=False)

    def assign(self, target: Any, array: Any) -> None:
        target[...] = array

    def are_equal(self, one: Any, other: Any) -> bool:
        return bool((one == other).all())

    def mark_changed(self, target: Any) -> None:
        """Tells the library that the kernels write to an array, which it cannot see."""

    def to_numpy(self, array: Any) -> Array:
        return np.asarray(array)

    def from_numpy(self, array: Array, device: int | None) -> Any:
        return array


class Torch(Backend):
    name = "PyTorch"

    def __init__(self) -> None:
        self.torch = sys.modules["torch"]
        # A device that is made once spares each call the parsing.
        self._device_of = functools.cache(lambda index: self.torch.device("cuda", index))

    def device(self, array: Any) -> int | None:
        return int(array.get_device()) if array.is_cuda else None

    def stream(self, device: int) -> int:
        # As in the code that torch.compile writes: torch.cuda.current_stream takes longer than a small kernel.
        return int(self.torch._C._cuda_getCurrentRawStream(device))

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def is_compact(self, array: Any) -> bool:
        return bool(array.is_contiguous() and not array.is_neg())

    def compacted(self, array: Any, dtype: str) -> Any:
        return self.empty(array.shape, dtype, self.device(array)).copy_(array)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int | None) -> Any:
        if device is None:
            return self.torch.from_numpy(super().empty(shape, dtype, None))
        return self.torch.empty(*shape, dtype=getattr(self.torch, dtype), device=self._device_of(device))

    def converted(self, array: Any, dtype: str) -> Any:
        if array.is_floating_point() and not is_real(dtype):
            array.round_().nan_to_num_().clamp_(*map(float, _limits(dtype)))
        return array.to(getattr(self.torch, dtype))

    def assign(self, target: Any, array: Any) -> None:
        target.copy_(array)

    def mark_changed(self, target: Any) -> None:
        self.torch.autograd.graph.increment_version(target)

    def to_numpy(self, array: Any) -> Array:
        return np.asarray(array.cpu().numpy())

    def from_numpy(self, array: Array, device: int | None) -> Any:
        return self.torch.from_numpy(array).to("cpu" if device is None else device)


#: The CuPy arrays that graphs write to, by their ids.
_captured: dict[int, tuple[_core.Capture, Any]] = {}


def release_captured() -> None:
    """Lets go of the arrays whose graphs are gone."""
    for key, (capture, _) in _captured.copy().items():
        if capture.is_gone:
            _captured.pop(key, None)


class CuPy(Backend):
    name = "CuPy"

    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def device(self, array: Any) -> int:
        return int(array.data.device_id)

    def stream(self, device: int) -> int:
        with self.cupy.cuda.Device(device):
            return int(self.cupy.cuda.get_current_stream().ptr)

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def is_compact(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    def compacted(self, array: Any, dtype: str) -> Any:
        with array.device:
            return self._kept_while_captured(array.astype(dtype, order="C"))

    def empty(self, shape: tuple[int, ...], dtype: str, device: int | None) -> Any:
        with self.cupy.cuda.Device(device):
            return self._kept_while_captured(self.cupy.ndarray(shape, dtype))

    def converted(self, array: Any, dtype: str) -> Any:
        with array.device:
            return self._kept_while_captured(super().converted(array, dtype))

    def _kept_while_captured(self, array: Any) -> Any:
        """A graph writes to the array at each replay, but CuPy's pool would lend it again as soon as it is freed."""
        stream = self.cupy.cuda.get_current_stream()
        if stream.is_capturing():
            release_captured()
            _captured[id(array)] = _core.capture_on(self.device(array), stream.ptr), array
        return array

    def assign(self, target: Any, array: Any) -> None:
        with target.device:
            target[...] = array

    def are_equal(self, one: Any, other: Any) -> bool:
        with one.device:
            return super().are_equal(one, other)

    def to_numpy(self, array: Any) -> Array:
        return np.asarray(array.get())

    def from_numpy(self, array: Array, device: int | None) -> Any:
        with self.cupy.cuda.Device(device):
            return self.cupy.asarray(array)


NUMPY = Backend()

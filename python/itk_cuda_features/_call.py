# SPDX-License-Identifier: Apache-2.0
"""Runs a plan over arrays of one backend: queued on the caller's stream, through transfers, or on the CPU."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core, _progress
from ._backends import Backend
from ._dlpack import DEFAULT_STREAM
from ._layout import Layout, Pixels
from ._plan import Plan, Role
from ._raster import Unread
from ._types import KERNEL_TYPE, REAL_TYPE, SCALAR_TYPE, STORED_TYPE, Array, is_real

_WIDENED = ("int64", "float64"), ("uint64", "float64")


class Computed(NamedTuple):
    result: Any
    #: An array for each of the plan's further images.
    further: Sequence[Any] = ()
    #: The number that the plan finds, for each item of the batch.
    found: Array | None = None
    on_gpu: bool = False


def _type_to_read(role: Role, dtype: str) -> str:
    if role is Role.LABELS and is_real(dtype):
        return KERNEL_TYPE[dtype].replace("float", "int")
    if role in (Role.STORED, Role.LABELS):
        return STORED_TYPE[dtype]
    return REAL_TYPE[KERNEL_TYPE[dtype]] if role is Role.REALS else KERNEL_TYPE[dtype]


def _places(backend: Backend, arrays: Sequence[Any]) -> tuple[list[int], list[bool]]:
    """Their addresses, and whether each is on a device."""
    return [backend.address(each) for each in arrays], [backend.device(each) is not None for each in arrays]


def _idle_device(backend: Backend, holder: int | None, device: int) -> int:
    """The device to run on, once the caller's stream has finished the arrays that it holds."""
    if holder is None:
        return device
    stream = backend.stream(holder)
    _core.finish_stream(holder, DEFAULT_STREAM if stream is None else stream)
    return holder


class Call:
    """All that does not depend on the pixels, so that it serves again for inputs of the same layouts."""

    def __init__(self, plan: Plan, layouts: Sequence[Layout]) -> None:
        self.plan, self.layouts = plan, layouts
        #: The result's size and grid.
        self.layout = plan.onto or layouts[plan.like]
        self.shape = self.layout.shape(plan.components)
        self._count = math.prod(self.layout.batch)
        roles = [plan.roles[min(i, len(plan.roles) - 1)] for i in range(len(layouts))]
        self._dtypes = [_type_to_read(role, layout.dtype) for role, layout in zip(roles, layouts, strict=True)]
        #: The numbers of the inputs that hold values.
        self._values = [i for i, role in enumerate(roles) if role is Role.VALUES]
        #: The numbers of the inputs that serve all items of the batch.
        self.shared = [i for i, layout in enumerate(layouts) if layout.batch != self.layout.batch]
        self._real = max((REAL_TYPE[self._dtypes[i]] for i in self._values), default="float32")
        marks = "bool" if self._dtypes[0] == "bool" else "uint8"
        #: The type that the kernels write, and the one that the caller gets.
        self.computed, self.returned = {
            "real": (self._real, self._real),
            "mask": (marks, marks),
            "labels": ("int32", "int32"),
            "input": (self._dtypes[0], layouts[0].dtype),
            "rounded": (self._real, layouts[0].dtype),
        }[plan.dtype]
        #: Whether 64-bit integers are kept or compared as doubles.
        self.may_lose_bits = plan.dtype in ("input", "mask") and (layouts[0].dtype, self._dtypes[0]) in _WIDENED
        size = plan.size or self.layout.size
        volumes = [
            (plan.size or layout.size, layout.components or 1, dtype)
            for layout, dtype in zip(layouts, self._dtypes, strict=True)
        ]
        volumes += [(size, 1, dtype) for dtype in plan.further]
        volumes += [((math.prod(plan.found_shape),), 1, "float64")] * plan.finds_number
        volumes += [] if plan.table_of_rows else [(size, plan.components or 1, self.computed)]
        formats = [(size, n, SCALAR_TYPE[dtype]) for size, n, dtype in volumes]
        self._bound = plan.gpu.over(formats, self._count, self.shared)
        self._bytes = [self._count * math.prod(size) * n * np.dtype(dtype).itemsize for size, n, dtype in volumes]
        for i in self.shared:
            self._bytes[i] //= self._count or 1
        self._scratch_bytes: int | None = None

    def require_host_memory(self) -> None:
        if (needed := self._bytes[-1]) > (memory := _core.host_memory()):
            raise ValueError(
                f"The result would have {' x '.join(map(str, self.layout.size))} pixels and need "
                f"{needed / 2**30:.4g} GiB of memory, and there are {memory / 2**30:.4g} GiB."
            )

    def compact(self, backend: Backend, arrays: Sequence[Any]) -> list[Any]:
        """The inputs as the kernels read them."""
        compact = list(arrays)
        for i, dtype in enumerate(self._dtypes):
            if self.layouts[i].dtype != dtype or not backend.is_compact(compact[i]):
                compact[i] = backend.compacted(compact[i], dtype)
        return compact

    def can_fill(self, backend: Backend, arrays: Sequence[Any], target: Any) -> bool:
        if not backend.dtype(target) == self.computed == self.returned or not backend.is_compact(target):
            return False
        begin = backend.address(target)
        starts = zip(map(backend.address, arrays), self._bytes, strict=False)
        return all(start + size <= begin or begin + self._bytes[-1] <= start for start, size in starts)

    def unread(self) -> Computed:
        """The shapes and types that a run would give."""
        further = [Unread(self.layout.shape(0), np.dtype(dtype)) for dtype in self.plan.further]
        return Computed(Unread(self.shape, np.dtype(self.returned)), further)

    def on_gpu(self, backend: Backend, arrays: Sequence[Any], output: Any, holder: int | None, device: int) -> Computed:
        """`holder` is the device that the library keeps the arrays on, if any, and `device` the one for host arrays."""
        if output is None:
            output = backend.empty(self.shape, self.computed, holder)
        further = [backend.empty(self.layout.shape(0), dtype, holder) for dtype in self.plan.further]
        found = np.empty(self.layout.batch + self.plan.found_shape) if self.plan.finds_number else None
        if self._count > 0:
            stream = None if holder is None else backend.stream(holder)
            volumes = [*arrays, *further, output]
            if holder is None or stream is None or self.plan.waits:
                self._run(backend, volumes, found, _idle_device(backend, holder, device))
            else:
                self._launch(backend, volumes, holder, stream)
                found = None
        return Computed(output, further, found, True)

    def _run(self, backend: Backend, volumes: Sequence[Any], found: Array | None, device: int) -> None:
        addresses, on_device = _places(backend, volumes)
        if found is not None:
            addresses.insert(-1, found.ctypes.data)
            on_device.insert(-1, False)
        self._bound.run(addresses, on_device, device, _progress.current())

    def _launch(self, backend: Backend, volumes: Sequence[Any], device: int, stream: int) -> None:
        addresses = [*map(backend.address, volumes)]
        if self.plan.finds_number:
            addresses.insert(-1, 0)
        if self._scratch_bytes is None:
            self._scratch_bytes = self._bound.scratch_bytes(addresses, device)
        size = self._scratch_bytes
        # Freed at once: the allocator then lends it only to later work on the same stream.
        scratch = backend.empty((size,), "uint8", device) if size else None
        self._bound.launch(addresses, device, stream, backend.address(scratch) if size else 0, size)

    def _items(self, backend: Backend, arrays: Sequence[Any]) -> Iterator[tuple[tuple[int, ...], list[Array]]]:
        """The index of each item of the batch, with its inputs as the CPU gets them."""
        on_host = [backend.to_numpy(array) for array in arrays]
        for i in self.shared:
            one = on_host[i].reshape(on_host[i].shape[len(self.layouts[i].batch) :])
            on_host[i] = np.broadcast_to(one, self.layout.batch + one.shape)
        for item in _progress.steps([*np.ndindex(self.layout.batch)]):
            items = [array[item] for array in on_host]
            for i in self._values:
                items[i] = items[i].astype(self._real, copy=False)
            yield item, items

    def on_cpu(self, backend: Backend, arrays: Sequence[Any], holder: int | None) -> Computed:
        images = [np.empty(self.shape, self.computed), *(np.empty(self.layout.shape(0), t) for t in self.plan.further)]
        found = np.empty(self.layout.batch + self.plan.found_shape) if self.plan.finds_number else None
        outputs = images if found is None else [*images, found]
        for item, items in self._items(backend, arrays):
            # NaN and infinity are results like any other, of which the GPU does not warn either.
            with np.errstate(all="ignore"):
                if self.plan.pixels is Pixels.CHANNELS and self.layout.components and self._values:
                    for channel in _progress.steps(range(self.layout.components)):
                        images[0][..., channel] = self.plan.cpu(items[0][..., channel])
                    continue
                values = self.plan.cpu(*items)
                for output, value in zip(outputs, values if isinstance(values, tuple) else [values], strict=False):
                    output[item] = value
        result, *further = (backend.from_numpy(image, holder) for image in images)
        return Computed(result, further, found)


class Measurement(Call):
    """The call of a plan that gives no image. Its results are the rows of each item."""

    def compact(self, backend: Backend, arrays: Sequence[Any]) -> list[Any]:
        with np.errstate(invalid="ignore"):
            compact = super().compact(backend, arrays)
        for given, read, layout, dtype in zip(arrays, compact, self.layouts, self._dtypes, strict=True):
            if is_real(layout.dtype) and not is_real(dtype) and not backend.are_equal(given, read):
                raise ValueError(f"Labels must be whole numbers that {dtype} holds, and some of these reals are not.")
        return compact

    def unread(self) -> Computed:
        return Computed([])

    def on_gpu(self, backend: Backend, arrays: Sequence[Any], output: Any, holder: int | None, device: int) -> Computed:
        addresses, on_device = _places(backend, arrays)
        rows = self._bound.run(addresses, on_device, _idle_device(backend, holder, device), _progress.current())
        return Computed(rows, on_gpu=True)

    def on_cpu(self, backend: Backend, arrays: Sequence[Any], holder: int | None) -> Computed:
        with np.errstate(all="ignore"):
            return Computed([self.plan.cpu(*items).tobytes() for _, items in self._items(backend, arrays)])

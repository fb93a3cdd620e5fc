# SPDX-License-Identifier: Apache-2.0
"""Runs a plan over arrays of one backend: queued on the caller's stream, through transfers, or on the CPU."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._backends import Backend
from ._dlpack import DEFAULT_STREAM
from ._layout import Layout, Pixels
from ._plan import Plan
from ._types import KERNEL_TYPE, REAL_TYPE, SCALAR_TYPE


class Call:
    """All that does not depend on the pixels, so that it serves again for inputs of the same layouts."""

    def __init__(self, plan: Plan, layouts: Sequence[Layout]) -> None:
        self.plan, self.layouts, self.layout = plan, layouts, layouts[plan.like]
        self.shape = self.layout.shape(plan.components)
        self._count = math.prod(self.layout.batch)
        self._dtypes = [KERNEL_TYPE[layout.dtype] for layout in layouts]
        self._real = max(REAL_TYPE[dtype] for dtype in self._dtypes)
        #: The type that the kernels write, and the one that the caller gets.
        self.computed, self.returned = {
            "real": (self._real, self._real),
            "mask": ("uint8", "uint8"),
            "input": (self._dtypes[0], layouts[0].dtype),
            "rounded": (self._real, layouts[0].dtype),
        }[plan.dtype]
        volumes = [
            (plan.size or layout.size, layout.components or 1, dtype)
            for layout, dtype in zip(layouts, self._dtypes, strict=True)
        ]
        volumes.append((plan.size or self.layout.size, plan.components or 1, self.computed))
        self._batch = plan.gpu.over([(size, n, SCALAR_TYPE[dtype]) for size, n, dtype in volumes], self._count)
        self._bytes = [self._count * math.prod(size) * n * np.dtype(dtype).itemsize for size, n, dtype in volumes]
        self._scratch_bytes: int | None = None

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

    def on_gpu(self, backend: Backend, arrays: Sequence[Any], output: Any, holder: int | None, device: int) -> Any:
        """`holder` is the device that the arrays are on, if any, and `device` the one for host arrays."""
        if output is None:
            output = backend.empty(self.shape, self.computed, holder)
        if self._count == 0:
            return output
        addresses = [*map(backend.address, arrays), backend.address(output)]
        if holder is None:
            self._batch.run(addresses, device, False)
        elif (stream := backend.stream(holder)) is None or self.plan.waits:
            _core.finish_stream(holder, DEFAULT_STREAM if stream is None else stream)
            self._batch.run(addresses, holder, True)
        else:
            if self._scratch_bytes is None:
                self._scratch_bytes = self._batch.scratch_bytes(addresses, holder)
            size = self._scratch_bytes
            # Freed at once: the allocator then lends it only to later work on the same stream.
            scratch = backend.empty((size,), "uint8", holder) if size else None
            self._batch.launch(addresses, holder, stream, backend.address(scratch) if size else 0, size)
        return output

    def on_cpu(self, backend: Backend, arrays: Sequence[Any], holder: int | None) -> Any:
        on_host = [backend.to_numpy(array) for array in arrays]
        result = np.empty(self.shape, self.computed)
        for item in np.ndindex(self.layout.batch):
            items = [array[item].astype(self._real, copy=False) for array in on_host]
            # NaN and infinity are results like any other, of which the GPU does not warn either.
            with np.errstate(all="ignore"):
                if self.plan.pixels is Pixels.CHANNELS and self.layout.components:
                    for channel in range(self.layout.components):
                        result[..., channel] = self.plan.cpu(items[0][..., channel])
                else:
                    result[item] = self.plan.cpu(*items)
        return backend.from_numpy(result, holder)

# SPDX-License-Identifier: Apache-2.0
"""The one way from a filter's arguments to its result, whatever the library and wherever the pixels are."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _checks as check
from . import _core, _inputs
from ._backends import Backend
from ._dlpack import DEFAULT_STREAM
from ._inputs import Input
from ._layout import Layout, Pixels
from ._plan import Plan
from ._settings import report_fallback
from ._types import KERNEL_TYPE, REAL_TYPE, SCALAR_TYPE, Argument, Image, Options, is_real

#: Makes the plan from the layout of each input.
Planner = Callable[..., Plan]
#: The parameter's name, the argument, and what it must hold.
Given = tuple[str, Image, Pixels]

_BYTES = {name: np.dtype(name).itemsize for name in SCALAR_TYPE}


def apply(planner: Planner, image: Image, options: Options, takes: Pixels = Pixels.SCALARS) -> Image:
    return apply_to_all(planner, [("field" if takes is Pixels.FIELD else "image", image, takes)], options)


def apply_to_all(planner: Planner, given: Sequence[Given[Image]], options: Options) -> Image:
    result: Image = _apply(planner, given, options)
    return result


def _apply(planner: Planner, given: Sequence[Given[Any]], options: Options) -> Any:
    for keyword in options:
        if keyword not in Options.__optional_keys__:
            raise TypeError(f"{planner.__qualname__.partition('.')[0]}() has no keyword {keyword!r}.")
    ndim = options.get("ndim")
    ndim = None if ndim is None else check.whole("ndim", ndim, 2, 3)
    inputs = [_inputs.recognise(name, value) for name, value, _ in given]
    layouts = [
        each.layout(takes, options.get("spacing"), ndim) for each, (_, _, takes) in zip(inputs, given, strict=True)
    ]
    if len(inputs) > 1:
        _check_alike(inputs, layouts)
    plan = planner(*layouts)
    model, layout = inputs[plan.like], layouts[plan.like]
    computed, returned = _result_types(plan, [each.dtype for each in inputs])

    out = options.get("out")
    target = None if out is None else _checked_out(out, model, layout.shape(plan.components), returned)
    if isinstance(model, _inputs.DaskArray):
        from ._lazy import apply_lazily

        return apply_lazily(planner, given, options, layouts, plan, returned)
    if target is None and (made := model.new_result(layout, plan.pixels, plan.components, returned)):
        out, target = made

    backend = model.backend
    call = _Call(plan, backend, [each.array for each in inputs], layouts, computed)
    direct = target is not None and computed == returned and call.can_fill(target)
    result = call.run(target if direct else None, options)
    if computed != returned:
        result = backend.converted(result, returned)
    if target is None:
        return model.wrapped(result, layout)
    if result is not target:
        backend.assign(target, result)
    return out


def _place_of(given: Input) -> str:
    if given.grid is not None:
        return "an image"
    if isinstance(given, _inputs.DaskArray):
        return "a Dask array"
    device = given.backend.device(given.array)
    return f"a {given.backend.name} array on {'the host' if device is None else f'device {device}'}"


def _check_alike(inputs: Sequence[Input], layouts: Sequence[Layout]) -> None:
    (first, second), (one, other) = inputs, layouts
    if _place_of(first) != _place_of(second):
        raise TypeError(f"{first.name} is {_place_of(first)}, but {second.name} is {_place_of(second)}.")
    if (one.dimension, one.batch) != (other.dimension, other.batch):
        raise ValueError(
            f"{first.name} and {second.name} need the same dimension and batch, but their shapes are "
            f"{one.shape(one.components)} and {other.shape(other.components)}."
        )


def _result_types(plan: Plan, dtypes: Sequence[str]) -> tuple[str, str]:
    """The type that the kernels write, and the one that the caller gets."""
    if plan.dtype == "mask":
        return "uint8", "uint8"
    if plan.dtype == "input":
        return KERNEL_TYPE[dtypes[0]], dtypes[0]
    real = max([REAL_TYPE[KERNEL_TYPE[dtype]] for dtype in dtypes])
    return real, dtypes[0] if plan.dtype == "rounded" else real


def _checked_out(out: Any, model: Input, shape: tuple[int, ...], dtype: str) -> Any:
    if not model.accepts_out:
        raise TypeError(f"out is for NumPy, PyTorch and CuPy arrays, but {model.name} is {type(model.given).__name__}.")
    target = _inputs.recognise("out", out)
    if _place_of(target) != _place_of(model) or not target.accepts_out:
        raise TypeError(f"out must be {_place_of(model)}, like {model.name}, not {type(out).__name__}.")
    if target.array is not out and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array that can be filled in place, not {type(out).__name__}.")
    if tuple(out.shape) != shape:
        raise ValueError(f"out must have the shape {shape}, not {tuple(out.shape)}.")
    held = target.dtype
    if not (held == dtype or is_real(held) or (dtype == "uint8" and held != "bool")):
        raise TypeError(f"out holds {held}, which cannot take a result of {dtype}.")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only.")
    return target.array


class _Call:
    """A plan over arrays of one backend, made compact and of the kernels' types."""

    def __init__(
        self, plan: Plan, backend: Backend, arrays: Sequence[Any], layouts: Sequence[Layout], dtype: str
    ) -> None:
        self.plan, self.backend, self.dtype = plan, backend, dtype
        self.layout = layouts[plan.like]
        self.count = math.prod(self.layout.batch)
        self.device = backend.device(arrays[0])
        self.arrays = []
        self.arguments: list[Argument] = []
        for array, layout in zip(arrays, layouts, strict=True):
            wanted = KERNEL_TYPE[layout.dtype]
            compact = (
                array if layout.dtype == wanted and backend.is_compact(array) else backend.compacted(array, wanted)
            )
            self.arrays.append(compact)
            self.arguments.append((backend.address(compact), layout.size, layout.components or 1, SCALAR_TYPE[wanted]))

    def can_fill(self, target: Any) -> bool:
        if self.backend.dtype(target) != self.dtype or not self.backend.is_compact(target):
            return False
        begin, end = self._span(self._argument_for(target))
        return all(last <= begin or end <= first for first, last in map(self._span, self.arguments))

    def run(self, target: Any, options: Options) -> Any:
        device = options.get("device")
        device = _core.CURRENT_DEVICE if device is None else check.whole("device", device)
        if self.device is not None and device not in (_core.CURRENT_DEVICE, self.device):
            raise ValueError(f"device is {device}, but the array is on device {self.device}.")
        # A bad value in the environment is an error with or without a GPU.
        _core.get_memory_limit()
        if not check.flag("cpu", options.get("cpu", False)):
            try:
                return self._on_gpu(target, device)
            except _core.UnavailableError as error:
                report_fallback(error)
        return self._on_cpu()

    def _argument_for(self, output: Any) -> Argument:
        return self.backend.address(output), self.layout.size, self.plan.components or 1, SCALAR_TYPE[self.dtype]

    def _span(self, argument: Argument) -> tuple[int, int]:
        address, size, components, dtype = argument
        return address, address + self.count * math.prod(size) * components * _BYTES[_core.SCALAR_TYPES[dtype]]

    def _on_gpu(self, output: Any, device: int) -> Any:
        backend, gpu = self.backend, self.plan.gpu
        if output is None:
            output = backend.empty(self.layout.shape(self.plan.components), self.dtype, self.device)
        arguments = [*self.arguments, self._argument_for(output)]
        if self.device is None:
            gpu.run(arguments, self.count, device, False)
        elif (stream := backend.stream(self.device)) is None or self.plan.waits:
            _core.finish_stream(self.device, DEFAULT_STREAM if stream is None else stream)
            gpu.run(arguments, self.count, self.device, True)
        else:
            gpu.launch(arguments, self.count, self.device, stream, self._scratch)
        return output

    def _scratch(self, size: int) -> int:
        # Given back with this object. The allocator then lends it only to later work on the same stream.
        self.scratch = self.backend.empty((size,), "uint8", self.device)
        return self.backend.address(self.scratch)

    def _on_cpu(self) -> Any:
        arrays = [self.backend.to_numpy(array) for array in self.arrays]
        real = max(REAL_TYPE[array.dtype.name] for array in arrays)
        result = np.empty(self.layout.shape(self.plan.components), self.dtype)
        for item in np.ndindex(self.layout.batch):
            items = [array[item].astype(real, copy=False) for array in arrays]
            if self.plan.pixels is Pixels.CHANNELS and self.layout.components:
                for channel in range(self.layout.components):
                    result[..., channel] = self.plan.cpu(items[0][..., channel])
            else:
                result[item] = self.plan.cpu(*items)
        return self.backend.from_numpy(result, self.device)

# SPDX-License-Identifier: Apache-2.0
"""The one way from a filter's arguments to its result, whatever the library and wherever the pixels are."""

import copy
import functools
import math
import pickle
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _checks as check
from . import _core, _inputs, _progress
from ._backends import NUMPY
from ._call import Call, Computed, Measurement
from ._dlpack import Imported
from ._inputs import Constant, Input
from ._layout import Grid, Layout, Pixels
from ._operand import Operand, Outcome
from ._plan import Plan
from ._raster import Raster, Unread
from ._settings import report_fallback
from ._types import Array, Image, Options, is_real

#: Makes the plan from the layouts of the inputs, the filter's parameters, and the layouts of any optional inputs. That
#: of the function `x` is `plan_x`.
Planner = Callable[..., Plan]
#: The parameter's name, the argument, and what it must hold.
Given = tuple[str, Image, Pixels]

_MOST_REMEMBERED = 256
_remembered: dict[Hashable, Call] = {}


def apply(planner: Planner, image: Image, options: Options, *parameters: Any, takes: Pixels = Pixels.SCALARS) -> Image:
    return apply_to_all(planner, [("field" if takes is Pixels.FIELD else "image", image, takes)], options, parameters)


def _name_of(planner: Planner) -> str:
    return planner.__name__.removeprefix("plan_")


def apply_to_all(
    planner: Planner,
    given: Sequence[Given[Image]],
    options: Options,
    parameters: Sequence[Any],
    optional: Sequence[Given[Any]] = (),
) -> Image:
    """The `optional` inputs follow the others. Those that are None are left out."""
    for keyword in options:
        if keyword not in Options.__optional_keys__:
            raise TypeError(f"{_name_of(planner)}() has no keyword {keyword!r}.")
    inputs = [_inputs.recognise(*each) for each in given]
    inputs += [_inputs.recognise(*each) for each in optional if each[1] is not None]
    for other in inputs[1:]:
        if not isinstance(other, Constant) and _place_of(first := inputs[0]) != _place_of(other):
            raise TypeError(f"{first.name} is {_place_of(first)}, but {other.name} is {_place_of(other)}.")
    call = _prepared(planner, parameters, inputs, len(given), options.get("spacing"), options.get("ndim"))
    plan = call.plan
    model = inputs[plan.like]
    if plan.warning and not isinstance(model.array, Unread):
        check.warn(plan.warning)
    if plan.onto and model.holder() is None and not model.is_lazy and options.get("out") is None:
        call.require_host_memory()

    out: Any = options.get("out")
    target = None if out is None else _checked_out(out, model, call)
    if isinstance(model.array, Unread):
        computed = call.unread()
    elif model.is_lazy:
        computed = Computed(_lazily(planner, parameters, inputs, len(given), options, call))
    else:
        if target is not None:
            model.backend.mark_changed(target)
        elif not plan.table_of_rows and (
            made := model.new_result(call.layout, plan.pixels, plan.components, call.returned)
        ):
            out, target = made
        computed = _run_reporting(call, inputs, target, options)
    answer: Image = _answer(call, inputs, computed, out, target)
    return answer


def _answer(call: Call, inputs: Sequence[Input], computed: Computed, out: Any, target: Any) -> Any:
    """Makes what was computed one of the caller's kind. `target` holds the pixels of `out`, if there is one."""
    plan, model = call.plan, inputs[call.plan.like]
    is_operand = isinstance(model, _inputs.OperandInput)
    if plan.table_of_rows:
        table = plan.table_of_rows(computed.result)
        return Outcome(model.raster, (table,), plan.look, False, False, computed.on_gpu, "") if is_operand else table
    backend, has_pixels = model.backend, not (model.is_lazy or isinstance(model.array, Unread))
    further = [model.wrapped(image, call) for image in computed.further]
    if plan.gives_table and not has_pixels:
        further.append(np.empty(0))
    elif plan.table_of_found and computed.found is not None:
        further.append(plan.table_of_found(computed.found))
    elif plan.table:
        further.append(plan.table(backend.to_numpy(inputs[0].array), backend.to_numpy(computed.result)))
    if target is not None and computed.result is not target:
        backend.assign(target, computed.result)
    if not is_operand:
        result = model.wrapped(computed.result, call) if target is None else out
        return (result, *further) if further else result
    found = math.nan if computed.found is None or plan.found_shape else float(computed.found)
    note = plan.note(found, lambda: backend.to_numpy(computed.result)) if plan.note and has_pixels else ""
    raster = model.wrapped(computed.result if target is None else target, call)
    is_rounded = plan.interpolates and not is_real(call.returned)
    return Outcome(raster, tuple(further), plan.look, is_rounded, plan.reach is not None, computed.on_gpu, note)


class _Meaning(NamedTuple):
    """What a chunk stands for."""

    name: str
    takes: Pixels
    grid: Grid | None
    is_constant: bool

    def given(self, chunk: Any) -> Given[Any]:
        if self.grid is not None:
            raster = Raster(chunk, self.grid)
            chunk = raster if self.is_constant else Operand.of(raster)
        return self.name, chunk, self.takes


def _lazily(
    planner: Planner, parameters: Sequence[Any], inputs: Sequence[Input], required: int, options: Options, call: Call
) -> Any:
    from ._lazy import apply_lazily

    if call.plan.further or call.plan.gives_table:
        raise ValueError(f"{_name_of(planner)} needs the whole image for this result. Compute the Dask array first.")
    if options.get("progress"):
        raise TypeError("progress does not apply to a lazy result. Dask's diagnostics show how far that is.")
    # A chunk's shape must not make it pass for tensors.
    meanings = [
        _Meaning(each.name, each.takes if layout.components else Pixels.SCALARS, each.grid, isinstance(each, Constant))
        for each, layout in zip(inputs, call.layouts, strict=True)
    ]
    # The caller may change a list or an array among the parameters before the chunks are computed.
    of_chunks = functools.partial(_filter_chunks, planner, meanings, required, *copy.deepcopy((options, parameters)))
    return apply_lazily(_name_of(planner), of_chunks, [each.array for each in inputs], call)


def _filter_chunks(
    planner: Planner,
    meanings: Sequence[_Meaning],
    required: int,
    options: Options,
    parameters: Sequence[Any],
    *chunks: Any,
) -> Any:
    given = [meaning.given(chunk) for meaning, chunk in zip(meanings, chunks, strict=True)]
    result = apply_to_all(planner, given[:required], options, parameters, given[required:])
    return result.raster.pixels if isinstance(result, Outcome) else result


def _prepared(
    planner: Planner, parameters: Sequence[Any], inputs: Sequence[Input], required: int, spacing: Any, ndim: Any
) -> Call:
    """Checking and planning take longer than filtering a small volume, so a repeated call skips them."""
    try:
        # Pickled, since a parameter may be a list or an array that changes before the next call.
        values = pickle.dumps((spacing, ndim, parameters))
    except (pickle.PicklingError, TypeError, AttributeError):
        return _prepare(planner, parameters, inputs, required, spacing, ndim)
    key = (planner, values, *[(each.array.shape, each.dtype, each.geometry(), each.takes) for each in inputs])
    call = _remembered.get(key)
    if call is None:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        call = _remembered[key] = _prepare(planner, parameters, inputs, required, spacing, ndim)
    return call


def _prepare(
    planner: Planner, parameters: Sequence[Any], inputs: Sequence[Input], required: int, spacing: Any, ndim: Any
) -> Call:
    # A bad value in the environment is an error with or without a GPU.
    _core.get_memory_limit()
    _core.get_require_gpu()
    dimension = None if ndim is None else check.whole("ndim", ndim, 2, 3)
    layouts = [each.layout(None if each.is_transform and each.has_place else spacing, dimension) for each in inputs]
    for other, layout in zip(inputs[1:], layouts[1:], strict=True):
        _check_alike(inputs[0], other, layouts[0], layout)
    plan = planner(*layouts[:required], *parameters, *layouts[required:])
    return (Measurement if plan.table_of_rows else Call)(plan, layouts)


def _run_reporting(call: Call, inputs: Sequence[Input], target: Any, options: Options) -> Computed:
    progress = options.get("progress")
    if progress is None or not (callable(progress) or check.flag("progress", progress)):
        return _run(call, inputs, target, options)
    with _progress.reported_to(progress if callable(progress) else _progress.Bar("Filtering")):
        return _run(call, inputs, target, options)


def _run(call: Call, inputs: Sequence[Input], target: Any, options: Options) -> Computed:
    """The result is `target` if the kernels can fill that."""
    backend, holder = inputs[0].backend, inputs[0].holder()
    device = options.get("device")
    device = _core.CURRENT_DEVICE if device is None else check.whole("device", device)
    if holder is not None and device not in (_core.CURRENT_DEVICE, holder):
        raise ValueError(f"device is {device}, but the array is on device {holder}.")
    arrays = [backend.from_numpy(each.array, holder) if isinstance(each, Constant) else each.array for each in inputs]
    arrays = call.compact(backend, arrays)
    if holder is None and call.may_lose_bits:
        _check_exact(inputs[0].name, backend.to_numpy(arrays[0]))
    computed = None
    if "cpu" not in options or not check.flag("cpu", options["cpu"]):
        output = target if target is not None and call.can_fill(backend, arrays, target) else None
        try:
            computed = call.on_gpu(backend, arrays, output, holder, device)
        except _core.UnavailableError as error:
            # A chain first tries again with its own images on the host, which may leave enough room.
            if holder is None and any(isinstance(each, Imported) for each in (*arrays, target)):
                raise
            report_fallback(error)
    if computed is None:
        computed = call.on_cpu(backend, arrays, holder)
    if call.computed == call.returned:
        return computed
    return computed._replace(result=backend.converted(computed.result, call.returned))


def _check_exact(name: str, doubles: Array) -> None:
    """Labels may be that large. On a device, looking would mean waiting."""
    if max(doubles.max(initial=0), -doubles.min(initial=0)) >= 2**53:
        raise ValueError(f"{name} holds integers of 2^53 or more, which this filter would change: it works in doubles.")


def _place_of(given: Input) -> str:
    if given.grid is not None:
        return "an image"
    if given.is_lazy:
        return "a Dask array"
    device = given.backend.device(given.array)
    return f"a {given.backend.name} array on {'the host' if device is None else f'device {device}'}"


def _check_alike(first: Input, second: Input, one: Layout, other: Layout) -> None:
    if second.is_transform and math.prod(other.batch) == 1:
        return
    if (one.dimension, one.batch) != (other.dimension, other.batch):
        raise ValueError(
            f"{first.name} and {second.name} need the same dimension and batch, but their shapes are "
            f"{one.shape(one.components)} and {other.shape(other.components)}."
        )


def _checked_out(out: Any, model: Input, call: Call) -> Any:
    shape, dtype = call.shape, call.returned
    if call.plan.table_of_rows:
        raise TypeError("out does not apply, since the result is a table.")
    if not model.accepts_out:
        raise TypeError(f"out is for NumPy, PyTorch and CuPy arrays, but {model.name} is {type(model.given).__name__}.")
    target = _inputs.recognise("out", out, model.takes)
    if _place_of(target) != _place_of(model) or not target.accepts_out:
        raise TypeError(f"out must be {_place_of(model)}, like {model.name}, not {type(out).__name__}.")
    if target.backend is NUMPY and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array that can be filled in place, not {type(out).__name__}.")
    if tuple(target.array.shape) != shape:
        raise ValueError(f"out must have the shape {shape}, not {tuple(target.array.shape)}.")
    held = target.dtype
    # Any integer holds a mask, and any wider one a byte.
    holds_bytes = held != "bool" and (held != "int8" or call.plan.dtype == "mask")
    if not (dtype in (held, "bool") or is_real(held) or (dtype == "uint8" and holds_bytes)):
        raise TypeError(f"out holds {held}, which cannot take a result of {dtype}.")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only.")
    return target.array

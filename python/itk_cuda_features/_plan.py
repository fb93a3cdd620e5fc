# SPDX-License-Identifier: Apache-2.0
"""What a filter's function hands to the shared machinery."""

import enum
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _core, _cpu
from ._layout import Layout, Pixels
from ._types import Array

Reach = int | tuple[int, ...]


class Look(enum.Enum):
    """How a figure shows a result best."""

    SLICES = enum.auto()
    #: Thin, bright structures, which a slice would mostly miss.
    PROJECTION = enum.auto()
    EDGES = enum.auto()
    POINTS = enum.auto()
    #: Values on both sides of 1.
    RATIO = enum.auto()
    REGISTRATION = enum.auto()
    MASK = enum.auto()
    LABELS = enum.auto()


class Role(enum.Enum):
    """How a plan reads one of its inputs."""

    #: It has a say in the result's real type, and the CPU gets it in that.
    VALUES = enum.auto()
    #: The CPU gets it in the kernels' type. So it is with the roles below.
    AS_IT_IS = enum.auto()
    #: The kernels get reals.
    REALS = enum.auto()
    #: The kernels get booleans and 64-bit integers as they are.
    STORED = enum.auto()
    #: The same, and reals must be whole numbers, which they get as integers.
    LABELS = enum.auto()


class Plan(NamedTuple):
    gpu: _core.Filter
    #: Takes one item of each input as a NumPy array, and gives the result. Where the plan has further images or
    #: finds a number, it gives a tuple of the result and those.
    cpu: Callable[..., Any]
    #: How far a result depends on its neighbours, in pixels, from x on. None is the whole image.
    reach: Reach | None
    pixels: Pixels = Pixels.SCALARS
    #: 0 for scalars.
    components: int = 0
    #: A "mask" is bytes, or booleans where the kernels read those. "input" is computed in the input's type, and
    #: "rounded" is converted to it.
    dtype: Literal["real", "mask", "labels", "input", "rounded"] = "real"
    #: The input whose library and header the result has, and also its grid unless `onto` gives a new one.
    like: int = 0
    onto: Layout | None = None
    #: That of each input. The last one serves for all further inputs.
    roles: tuple[Role, ...] = (Role.VALUES,)
    #: The types of further images of scalars, on the result's grid.
    further: tuple[str, ...] = ()
    #: Makes a table, as a structured array, from the first input and the result on the host.
    table: Callable[[Array, Array], Array] | None = None
    #: Whether the filter also gives a double for each item, on the host. Work that is only queued leaves it out.
    finds_number: bool = False
    #: The shape of that double, if it is an array of them.
    found_shape: tuple[int, ...] = ()
    #: Makes a table from those doubles, with the axes of the batch before their own.
    table_of_found: Callable[[Array], Array] | None = None
    #: For a plan that gives no image: makes its table from the rows that `gpu` or `cpu` gives for each item, as bytes.
    table_of_rows: Callable[[Sequence[bytes]], Array] | None = None
    #: Tells the program's user what was found. It gets that number, and a function that fetches the result.
    note: Callable[[float, Callable[[], Array]], str] | None = None
    #: None where the result looks as its input does.
    look: Look | None = Look.SLICES
    #: Whether vectors and tensors follow the axes of the grid, and not those of space.
    in_grid_axes: bool = False
    #: Whether values of the "input" type are interpolated, and so rounded where they are integers.
    interpolates: bool = False
    #: Whether the algorithm reads a value back from the device, so that it cannot just be queued.
    waits: bool = False
    #: A warning that each call gives, or "".
    warning: str = ""
    #: The size that the kernels see, if they leave out an axis of one pixel.
    size: tuple[int, ...] | None = None

    @property
    def gives_table(self) -> bool:
        return bool(self.table or self.table_of_found or self.table_of_rows)

    def then(self, second: "Plan") -> "Plan":
        """`second` over this one's result. Neither may need the whole image."""
        assert self.reach is not None and second.reach is not None
        reach = np.add(self.reach, second.reach).tolist()
        return second._replace(
            gpu=_core.chain(self.gpu, None if self.dtype == "input" else self.components or 1, second.gpu),
            cpu=lambda array: second.cpu(self.cpu(array)),
            reach=reach if isinstance(reach, int) else tuple(reach),
        )


def stencil(
    operator: _core.Filter, layout: Layout, reach: Reach, pixels: Pixels = Pixels.SCALARS, components: int = 0
) -> Plan:
    """The plan of a single operator, which the CPU runs too."""
    on_cpu = partial(_cpu.operate, operator.on_host, layout.dimension, components=components)
    return Plan(operator, on_cpu, reach, pixels, components)


def of_masks(
    operator: _core.Filter, reach: Reach | None, dtype: Literal["mask", "labels", "input", "real"] = "mask"
) -> Plan:
    """The plan of an algorithm on masks or labels, whose steps the CPU runs too."""
    written = {"mask": "uint8", "labels": "int32", "input": None, "real": "float32"}[dtype]
    look = {"mask": Look.MASK, "labels": Look.LABELS, "input": None, "real": Look.SLICES}[dtype]

    def on_cpu(*arrays: Array) -> Array:
        return _cpu.operate(operator.on_host, arrays[0].ndim, *arrays, dtype=written)

    return Plan(operator, on_cpu, reach, dtype=dtype, roles=(Role.STORED,), look=look)


def length() -> Plan:
    return Plan(_core.length(), _cpu.length, 0)


def negation(components: int) -> Plan:
    return Plan(_core.shift_scale(0, -1), np.negative, 0, components=components)

# SPDX-License-Identifier: Apache-2.0
"""The numbers that a run reports: times, the difference between two results, and tables."""

import itertools
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .._raster import Raster
from .._types import Array
from .files import grids

_VALUES_OF_A_PART = 2**18


class Stopwatch:
    def __init__(self) -> None:
        self._start = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._start


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.1f} ms"


def difference(actual: Array, expected: Array) -> str:
    largest = worst = 0.0
    differing = not_finite = 0
    parts = -(-expected.size // _VALUES_OF_A_PART)
    for one, other in zip(*(np.array_split(each.reshape(-1), parts) for each in (actual, expected)), strict=True):
        finite, differs = np.isfinite(one) & np.isfinite(other), (one != other) & ~(np.isnan(one) & np.isnan(other))
        reference = other[finite].astype(np.float64)
        largest = max(largest, np.abs(reference).max(initial=0))
        worst = max(worst, np.abs(one[finite] - reference).max(initial=0))
        differing += int(differs.sum())
        not_finite += int((differs & ~finite).sum())
    error = worst / largest if largest else np.inf if worst else 0
    return (
        f"Error: {error:.2g} (the largest difference over the largest value on the CPU); "
        f"{differing} of {expected.size} values differ"
        f"{f', {not_finite} of them where one side is not finite' if not_finite else ''}."
    )


def _columns_of(table: Array, result: Raster) -> dict[str, Array]:
    """The points of a volume of one slice get their third index back, and their place in space."""
    columns = {name: table[name] for name in table.dtype.names or ()}
    grid = grids.put_in_place(result).placed
    if len(grid.spacing) == result.dimension or "i" not in columns:
        return columns
    index = np.stack([columns["i"], columns["j"], np.zeros_like(columns["i"])])
    position = grid.steps() @ index + np.reshape(grid.origin, (3, 1))
    placed = dict(zip("ijkxyz", [*index, *position], strict=True))
    before = {name: columns[name] for name in itertools.takewhile("i".__ne__, columns)}
    return before | placed | {name: column for name, column in columns.items() if name not in placed}


def _format_of(name: str, column: Array) -> str:
    """A value gets the digits that give it back. The last digits of a position or a volume are rounding."""
    if column.dtype.kind != "f":
        return "%d"
    return (
        "%.9g"
        if column.itemsize == 4
        else "%.15g"
        if name in ("x", "y", "z", "volume", "reference_volume")
        else "%.17g"
    )


def write_table(path: Path, tables: Sequence[Array], result: Raster) -> None:
    """Writes the tables of all volumes of `result` as one CSV file."""
    with path.open("w") as file:
        for volume, table in enumerate(tables):
            columns = _columns_of(table, result)
            if result.is_series:
                columns = {"item" if "volume" in columns else "volume": np.full(len(table), volume)} | columns
            if volume == 0:
                print(*columns, sep=",", file=file)
            line = ",".join(_format_of(*each) for each in columns.items()) + "\n"
            file.writelines(line % row for row in zip(*(each.tolist() for each in columns.values()), strict=True))

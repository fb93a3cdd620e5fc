# SPDX-License-Identifier: Apache-2.0
"""The kinds of value that options take. The functions check the ranges of their own."""

import dataclasses
import math
import re
from pathlib import Path
from typing import Any

import click

from .._transforms import Reference, Transforms


class Numbers(click.ParamType[Any]):
    """One number or, with `per_axis`, several with commas between them. They are decimal, so 010 is ten."""

    def __init__(self, whole: bool = False, per_axis: bool = False, least: float = -math.inf) -> None:
        self._whole, self._per_axis, self._least = whole, per_axis, least
        self.name = "N|X,Y,Z" if per_axis else "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value
        try:
            numbers = tuple(map(self._number, value.split(",") if self._per_axis else [value]))
        except ValueError:
            kind = "whole number" if self._whole else "positive number" if self._least > 0 else "finite number"
            start = f" from {self._least}" if self._whole and self._least >= 0 else ""
            self.fail(f'"{value}" is not a {kind}{start}.', param, ctx)
        return numbers if len(numbers) > 1 else numbers[0]

    def _number(self, text: str) -> float:
        number = float(text)
        if not math.isfinite(number) or number < self._least or (self._whole and not number.is_integer()):
            raise ValueError
        return int(number) if self._whole else number


class _Path(click.ParamType[Any]):
    name = "PATH"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        # An unset variable of a script would otherwise mean the current folder.
        if value == "":
            self.fail("an empty text is not a name.", param, ctx)
        return Path(value)


PATH = _Path()


@dataclasses.dataclass(frozen=True)
class ReferenceFile:
    path: Path


@dataclasses.dataclass(frozen=True)
class TransformFile:
    path: Path
    is_inverted: bool
    #: Its steps as they were last read, which serve the next task too if that has the same space.
    read: dict[Any, Any] = dataclasses.field(default_factory=dict)


def _transform_file(text: str) -> TransformFile:
    of_ants = re.fullmatch(r"\[\s*(.*?)\s*,\s*([01])\s*\]", text)
    name, flag = of_ants.groups() if of_ants else (text, "0")
    return TransformFile(PATH.convert(name, None, None), flag == "1")


#: The settings of an option that names files, by the annotation of its keyword.
FILE_OPTIONS: dict[Any, dict[str, Any]] = {
    Reference: {"type": lambda text: ReferenceFile(PATH.convert(text, None, None)), "metavar": "PATH"},
    Transforms: {"type": _transform_file, "metavar": "PATH|[PATH,1]", "multiple": True},
}

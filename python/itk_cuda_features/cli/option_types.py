# SPDX-License-Identifier: Apache-2.0
"""The kinds of value that options take. The functions check the ranges of their own."""

import dataclasses
import enum
import math
import re
from pathlib import Path
from typing import Any

import click

from .._transforms import Reference, Step, Transforms
from .._types import Image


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

#: Every chain has its first file under this name.
INPUT = "@input"


def is_name(word: str) -> bool:
    """Whether a word that stands for an image is the name of an earlier result, and no file."""
    return bool(re.fullmatch(r"@[\w-]+", word))


class _PathOrName(click.ParamType[Any]):
    name = "PATH"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path | str:
        return str(value) if is_name(value) else PATH.convert(value, param, ctx)


PATH_OR_NAME = _PathOrName()


class Use(enum.Enum):
    """What a function does with a file that an option names."""

    IMAGE = enum.auto()
    REFERENCE = enum.auto()
    TRANSFORM = enum.auto()


@dataclasses.dataclass(frozen=True)
class OptionFile:
    path: Path
    use: Use
    is_inverted: bool = False
    #: The name of the earlier result that stands in for a file, if any.
    name: str | None = None
    #: The steps of one of ITK's transform files, once it has been read. They serve the later tasks too.
    steps: list[Step] = dataclasses.field(default_factory=list, compare=False)


class _OptionFile(click.ParamType[Any]):
    def __init__(self, use: Use) -> None:
        self._use, self.name = use, "PATH|[PATH,1]" if use is Use.TRANSFORM else "PATH"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> OptionFile:
        of_ants = self._use is Use.TRANSFORM and re.fullmatch(r"\[\s*(.*?)\s*(?:,\s*([01])\s*)?\]", value)
        name, flag = of_ants.groups() if of_ants else (value, None)
        return OptionFile(PATH.convert(name, param, ctx), self._use, flag == "1", name if is_name(name) else None)


#: The type of an option that names files to read, by the annotation of its keyword.
FILE_OPTIONS: dict[Any, click.ParamType[Any]] = {
    Image | None: _OptionFile(Use.IMAGE),
    Reference: _OptionFile(Use.REFERENCE),
    Transforms: _OptionFile(Use.TRANSFORM),
}

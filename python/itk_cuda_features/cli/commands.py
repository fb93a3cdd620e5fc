# SPDX-License-Identifier: Apache-2.0
"""Derives a command from each of the package's filters: its options from the signature, its help from the docstring."""

import ast
import inspect
import re
import typing
from collections.abc import Callable
from typing import Any, Literal

import click

import itk_cuda_features

from .._operand import Outcome
from .._transforms import Transforms
from .._types import Image, Table
from .option_types import FILE_OPTIONS, PATH, Numbers

_FURTHER = "return_"
#: The run has an option for the one, and prints the other.
_LEFT_TO_THE_RUN = "keep_type", "return_threshold"


def option_for(keyword: str) -> str:
    """`return_x` becomes `--x`, which names the file for that result."""
    return "--csv" if keyword == "return_table" else f"--{keyword.removeprefix(_FURTHER).replace('_', '-')}"


def is_further(keyword: str) -> bool:
    return keyword.startswith(_FURTHER)


def _type_of(annotation: Any) -> click.ParamType[Any]:
    if typing.get_origin(annotation) is Literal:
        return click.Choice(typing.get_args(annotation))
    first, *others = typing.get_args(annotation) or [annotation]
    return Numbers(whole=first is int, per_axis=any(each is not type(None) for each in others))


class Command:
    def __init__(self, function: Callable[..., Outcome]) -> None:
        self.function, self.name = function, function.__name__.replace("_", "-")
        *parameters, _ = inspect.signature(function).parameters.values()
        #: The names of the images that it takes, in the order of their files.
        self.operands = [each.name for each in parameters if each.annotation is Image]
        self.keywords = {each.name: each for each in parameters if each.name not in (*self.operands, *_LEFT_TO_THE_RUN)}
        #: Whether its result is a table, and no image.
        self.gives_table = function.__annotations__.get("return") is Table
        prose, _, self._example = (inspect.getdoc(function) or "").partition(">>>")
        self._prose, _, arguments = prose.partition("Args:")
        self._helps = dict(re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE))

    @property
    def summary(self) -> str:
        return self._prose.partition("\n")[0]

    @property
    def description(self) -> str:
        return self._in_prose(self._prose)

    def _in_prose(self, text: str) -> str:
        def spelled(match: re.Match[str]) -> str:
            name = match[1]
            if name in self.keywords:
                return option_for(name)
            return name.upper() if name in self.operands else name.replace("_", "-")

        return re.sub(r"`(\w+)`", spelled, text)

    def in_options(self, message: str) -> str:
        """A message of the function, with the options in place of its keywords."""
        for name in self.keywords:
            option = option_for(name)
            message = re.sub(rf"\b{name}='?([\w.]*\w)'?", rf"{option} \1", message)
            # A plain word such as "axis" is a keyword only where it starts the message.
            is_plain = name in ("axis", "order", "measure")
            # After "the" it is a plain word too, as in "the mask is empty".
            message = re.sub(rf"^{name}\b" if is_plain else rf"(?<![\w-])(?<!the ){name}(?![\w-])", option, message)
        return message

    def options(self) -> list[click.Parameter]:
        return [self._option(each) for each in self.keywords.values()]

    def _option(self, parameter: inspect.Parameter) -> click.Option:
        name, default, option = parameter.name, parameter.default, option_for(parameter.name)
        text = self._in_prose(" ".join(self._helps.get(name, "").split()))
        if is_further(name):
            return click.Option([option, name], type=PATH, help=text.replace("Also give", "Also write"))
        if parameter.annotation in FILE_OPTIONS:
            kind, repeats = FILE_OPTIONS[parameter.annotation], parameter.annotation is Transforms
            return click.Option([option, name], type=kind, multiple=repeats, help=text)
        if parameter.annotation is bool:
            switches = f"{option}/--no-{option[2:]}" if default else option
            return click.Option([switches, name], is_flag=True, default=default, show_default=default, help=text)
        needs: dict[str, Any] = {"required": True} if default is parameter.empty else {"default": default}
        return click.Option([option, name], type=_type_of(parameter.annotation), show_default=True, help=text, **needs)

    def required_in_example(self) -> dict[str, float]:
        """The values that the docstring's example gives to the keywords with no default, or with None."""
        given = dict(re.findall(r"(\w+)=(-?[\d.]+)", self._example))
        unset = [name for name, each in self.keywords.items() if each.default in (each.empty, None)]
        return {name: ast.literal_eval(given[name]) for name in unset if name in given}


def every_command() -> dict[str, Command]:
    """A filter is a public function that takes the keywords of `Options`."""
    public = (getattr(itk_cuda_features, name) for name in itk_cuda_features.__all__)
    filters = [each for each in public if inspect.isfunction(each) and "options" in each.__annotations__]
    return {command.name: command for command in map(Command, filters)}

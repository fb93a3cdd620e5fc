# SPDX-License-Identifier: Apache-2.0
"""Checks of parameters. Each returns a plain Python value, or raises an error that names the parameter."""

import math
import operator
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


class RangeError(ValueError):
    """A parameter has a value that it can never have."""


def number(name: str, value: Any) -> float:
    try:
        if isinstance(value, (str, bytes, bool)):
            raise TypeError
        result = float(value)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number, not {value!r}.") from None
    if not math.isfinite(result):
        raise RangeError(f"{name} must be finite, not {result}.")
    return result


def positive(name: str, value: Any) -> float:
    result = number(name, value)
    if result <= 0:
        raise RangeError(f"{name} must be positive, not {value}.")
    return result


def not_negative(name: str, value: Any) -> float:
    result = number(name, value)
    if result < 0:
        raise RangeError(f"{name} must be zero or positive, not {value}.")
    return result


def not_zero(name: str, value: Any) -> float:
    result = number(name, value)
    if result == 0:
        raise RangeError(f"{name} must not be zero.")
    return result


def ordered(low_name: str, low: float, high_name: str, high: float) -> None:
    if high < low:
        raise ValueError(f"{low_name} is {low:g}, which is above {high_name}, {high:g}.")


def whole(name: str, value: Any, least: int = 0, most: int = 2**31 - 1) -> int:
    try:
        if isinstance(value, bool):
            raise TypeError
        result = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}.") from None
    if not least <= result <= most:
        raise RangeError(f"{name} must be from {least} to {most}, not {result}.")
    return result


def pixel(name: str, value: Any, dtype: str) -> float:
    """A value that pixels of the type can hold. Reals hold NaN too."""
    if "float" in dtype:
        return float(value) if isinstance(value, (float, np.floating)) else number(name, value)
    result = number(name, value)
    least, most = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if not (result.is_integer() and least <= result <= most):
        raise RangeError(f"{name} must be a value that {dtype} holds, not {value}.")
    return result


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def choice(name: str, value: Any, choices: Sequence[str]) -> int:
    if not isinstance(value, str) or value not in choices:
        raise RangeError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return choices.index(value)


def is_single(value: Any) -> bool:
    return isinstance(value, str) or not hasattr(value, "__len__") or getattr(value, "ndim", 1) == 0


def per_axis(name: str, value: Any, count: int, check: Callable[[str, Any], T]) -> tuple[T, ...]:
    """One value for all the axes, or one for each."""
    if is_single(value):
        return (check(name, value),) * count
    if len(value) != count:
        raise RangeError(f"{name} takes one value, or one for each of the {count} filtered axes, not {len(value)}.")
    return tuple([check(name, each) for each in value])


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    """Points at the caller's line, however deep in the package the cause is found."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)

# SPDX-License-Identifier: Apache-2.0
"""Tells a caller how far a filter is. Each loop divides the span of the step that it runs in."""

import contextlib
import contextvars
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")
#: Gets the share of the work that is done, from 0 to 1.
Listener = Callable[[float], None]


class _Span(NamedTuple):
    listener: Listener
    start: float
    width: float

    def report(self, share: float) -> None:
        self.listener(self.start + self.width * min(share, 1))


_span: contextvars.ContextVar[_Span | None] = contextvars.ContextVar("span", default=None)


def current() -> Listener | None:
    """The listener for the shares of the step that is running, if anyone listens."""
    span = _span.get()
    return span.report if span else None


@contextlib.contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    """The listener hears only shares that rise, and 1 only when the work is done."""
    highest = 0.0

    def rising(share: float) -> None:
        nonlocal highest
        if highest < share < 1:
            highest = share
            listener(share)

    token = _span.set(_Span(rising, 0, 1))
    try:
        yield
    finally:
        _span.reset(token)
    listener(1)


def steps(items: Sequence[T]) -> Iterator[T]:
    """Gives each item an equal part of the current span."""
    whole = _span.get()
    if whole is None:
        yield from items
        return
    width = whole.width / max(len(items), 1)
    for i, item in enumerate(items):
        _span.set(whole._replace(start=whole.start + i * width, width=width))
        yield item
        whole.report((i + 1) / len(items))
    _span.set(whole)


class Bar:
    """A line on the standard error stream, which appears once the work has taken a while and goes when it is done."""

    WIDTH = 30
    SECONDS_BEFORE_SHOWN = 0.5

    def __init__(self, label: str) -> None:
        self._label, self._start, self._shown = label, time.monotonic(), ""

    def __call__(self, share: float) -> None:
        if share >= 1:
            self.clear()
        elif time.monotonic() - self._start >= self.SECONDS_BEFORE_SHOWN:
            line = f"{self._label} [{'#' * int(share * self.WIDTH):{self.WIDTH}}] {int(100 * share)}%"
            if line != self._shown:
                self._shown = line
                print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)
            self._shown = ""

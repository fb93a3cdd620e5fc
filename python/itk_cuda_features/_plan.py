# SPDX-License-Identifier: Apache-2.0
"""What a filter's function hands to the shared machinery."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from . import _core
from ._layout import Pixels
from ._types import Array


class Plan(NamedTuple):
    gpu: _core.Filter
    #: Takes one item of each input as a real NumPy array.
    cpu: Callable[..., Array]
    #: How far a result depends on its neighbours, in pixels, from x on. None is the whole image.
    reach: int | tuple[int, ...] | None
    pixels: Pixels = Pixels.SCALARS
    #: 0 for scalars.
    components: int = 0
    #: A "mask" is bytes. "input" is computed in the input's type, and "rounded" is converted to it.
    dtype: Literal["real", "mask", "input", "rounded"] = "real"
    #: Which input the result shares its grid with.
    like: int = 0
    #: Whether the algorithm reads a value back from the device, so that it cannot just be queued.
    waits: bool = False
    #: Given at each call.
    warning: str = ""

    def then(self, second: "Plan") -> "Plan":
        """`second` over this one's result. One of the two must be pointwise."""
        return second._replace(
            gpu=_core.chain(self.gpu, self.components or 1, second.gpu),
            cpu=lambda array: second.cpu(self.cpu(array)),
            reach=self.reach or second.reach,
        )


def length() -> Plan:
    return Plan(_core.length(), lambda vectors: np.sqrt(np.square(vectors).sum(axis=-1)), 0)


def negation(components: int) -> Plan:
    return Plan(_core.negation(), np.negative, 0, components=components)

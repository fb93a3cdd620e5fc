# SPDX-License-Identifier: Apache-2.0
"""What a filter's function hands to the shared machinery."""

from collections.abc import Callable
from typing import Literal, NamedTuple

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

# SPDX-License-Identifier: Apache-2.0
"""Calls a function on images with no pixels, to learn what it takes and which values it refuses on any image."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .._checks import RangeError
from .._layout import IDENTITY, Grid, Pixels
from .._operand import Operand
from .._raster import Raster, Unread
from .commands import Command

VECTOR_KINDS = (Pixels.FIELD, Pixels.VECTORS)
_LENGTH = 16


class Probe(NamedTuple):
    #: What each operand must hold.
    takes: list[Pixels]
    refusal: RangeError | None


def probe(command: Command, keywords: Mapping[str, Any], dimension: int) -> Probe:
    taken = []

    def raster_for(takes: Pixels) -> Raster:
        taken.append(takes)
        shape = (_LENGTH,) * dimension + ((dimension,) if takes in VECTOR_KINDS else ())
        grid = Grid((1.0,) * dimension, IDENTITY[dimension], (0.0,) * dimension)
        return Raster(Unread(shape, np.dtype(np.float32)), grid)

    try:
        command.function(*[Operand(raster_for)] * len(command.operands), **keywords)
    except RangeError as refusal:
        return Probe(taken, refusal)
    except ValueError:
        # Whether this holds too for the real input shows when that is opened.
        pass
    return Probe(taken, None)

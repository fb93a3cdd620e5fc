# SPDX-License-Identifier: Apache-2.0
"""The spacing and the time step that a microscopy format gives."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from . import units

_SECONDS = units.SECONDS | {"day": 86400.0, "hour": 3600.0, "minute": 60.0, "second": 1.0, "millisecond": 1e-3}
_SECONDS |= {"microsecond": 1e-6, "d": 86400.0, "h": 3600.0, "hr": 3600.0, "\N{MICRO SIGN}s": 1e-6}


def _name(unit: object) -> str:
    """ImageJ writes a letter beyond ASCII as an escape."""
    return re.sub(r"\\u([0-9A-Fa-f]{4})", lambda escape: chr(int(escape[1], 16)), str(unit)).strip()


def millimetres_in(unit: object) -> float | None:
    return units.length_named(_name(unit))


def positive(number: object) -> float | None:
    """The size of a number from a header, or None if it is 0, infinite or no number."""
    return float(abs(number)) if isinstance(number, int | float) and 0 < abs(number) < math.inf else None


def in_seconds(number: object, unit: object) -> float | None:
    name = _name(unit).lower()
    return (positive(number) or 0) * (_SECONDS.get(name) or _SECONDS.get(name.removesuffix("s"), 0)) or None


class Calibration(NamedTuple):
    #: From x on, in `unit`. It is None along an axis for which the file gives none.
    spacing: tuple[float | None, ...]
    #: In millimetres.
    unit: float | None
    time_step: float | None = None

    @classmethod
    def of(cls, steps: Sequence[object], names: Sequence[object], time_step: float | None = None) -> "Calibration":
        """Converts all steps to the unit of x. A step with no unit says nothing beside one that has a unit."""
        lengths = [millimetres_in(name) for name in names]
        unit = lengths[0] if positive(steps[0]) else None
        scales = [(own or 0) / unit if unit else float(own is None) for own in lengths]
        spacing = tuple((positive(step) or 0) * scale or None for step, scale in zip(steps, scales, strict=True))
        return cls(spacing, unit, time_step)

    @property
    def working_unit(self) -> float | None:
        """Options are in millimetres, except that a microscope's smaller unit stays, since its users think in that."""
        return None if self.unit is None else min(self.unit, 1.0)

    def steps(self, dimension: int) -> tuple[float, ...]:
        return tuple(step or 1.0 for step in self.spacing[:dimension])

    def unspaced(self, dimension: int) -> list[int]:
        return [axis for axis in range(dimension) if self.spacing[axis] is None]

# SPDX-License-Identifier: Apache-2.0
"""When each frame was taken: the order of the frames at one position, and the time between volumes."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from pydicom.valuerep import DT

from .frames import Frame

Key = Callable[[Frame], Any]


def _numbers(*keywords: str) -> Key:
    return lambda frame: None if (numbers := frame.tags.numbers(*keywords)) is None else tuple(numbers)


def _seconds(*keywords: str, per_second: float = 1000) -> Key:
    return lambda frame: None if (time := frame.tags.number(*keywords)) is None else time / per_second


def _acquired(frame: Frame) -> float | None:
    """The seconds of the scanner's clock."""
    text = frame.tags.get("FrameAcquisitionDateTime", "AcquisitionDateTime")
    if text is None and (time := frame.tags.get("AcquisitionTime")):
        text = f"{frame.tags.get('AcquisitionDate') or 20000101}{time}"
    try:
        moment = DT(str(text).replace(":", "").strip()) if text else None
    except ValueError:
        # Anonymizers leave words in dates.
        return None
    return (
        None if moment is None else datetime.datetime.combine(moment, moment.time(), datetime.timezone.utc).timestamp()
    )


def _in_film(frame: Frame) -> float | None:
    if (intervals := frame.tags.numbers("FrameTimeVector")) is not None:
        return float(intervals[: frame.number + 1].sum()) / 1000
    interval = frame.tags.number("FrameTime")
    return None if interval is None else frame.number * interval / 1000


def _kind(frame: Frame) -> str:
    """Such as magnitude or phase."""
    return str(frame.tags.get("FrameType", "ImageType"))


#: Every slice of a volume has the same value of these.
LABELS = {
    "temporal position": _numbers("TemporalPositionIndex", "TemporalPositionIdentifier"),
    "echo": _numbers("EchoNumbers"),
}
_ECHO_TIME = _numbers("EffectiveEchoTime", "EchoTime")
_CLOCKS = (
    _seconds("TemporalPositionTimeOffset", per_second=1),
    _seconds("FrameReferenceTime"),
    _seconds("NominalCardiacTriggerDelayTime", "TriggerTime"),
    _in_film,
    _acquired,
)
_ORDER = (
    *LABELS.values(),
    _ECHO_TIME,
    _numbers("DimensionIndexValues"),
    *_CLOCKS,
    _numbers("AcquisitionNumber"),
    _kind,
    _numbers("InstanceNumber"),
)


def moments(frames: Sequence[Frame]) -> list[tuple[Any, ...]]:
    """For frames at one position, keys that sort them. A tag counts only if all the frames have it."""
    columns = [[key(frame) for frame in frames] for key in _ORDER]
    known = [column for column in columns if None not in column]
    return list(zip(*known, [frame.number for frame in frames], strict=True))


def time_step(frames: Sequence[Frame]) -> float | None:
    """The seconds between the sorted frames at one position, if they differ in time alone and are evenly apart."""
    if any(key(frame) != key(frames[0]) for key in (LABELS["echo"], _ECHO_TIME) for frame in frames):
        return None
    for clock in _CLOCKS:
        times: list[Any] = [clock(frame) for frame in frames]
        if None not in times and len(set(times)) > 1:
            step = float(times[-1] - times[0]) / (len(times) - 1)
            is_even = step > 0 and np.allclose(np.diff(times), step, rtol=0.01, atol=0)
            return round(step, 6) if is_even else None
    return (frames[0].tags.number("TemporalResolution") or 0) / 1000 or None

# SPDX-License-Identifier: Apache-2.0
"""Sorts frames into volumes on a regular grid, or says why they form none."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...._layout import Grid, as_matrix
from ...._types import Array
from ...messages import Failure, quoted, warn
from . import timing
from .frames import Frame
from .regridding import Regridding

#: How far a pixel may lie from its place on the grid, in steps.
TOLERANCE = 0.01
#: The relative error of directions and spacings, which files round to a few digits.
ROUNDING = 2e-4

_REMEDY = "--even-slices resamples the slices by their own positions."


class Arrangement(NamedTuple):
    #: For each slice, its frame in each volume.
    slices: list[list[Frame]]
    grid: Grid
    unspaced: list[int]
    #: The way onto `grid`, if the slices do not lie on it.
    regridding: Regridding | None = None


class _Fit(NamedTuple):
    start: Array
    step: Array
    #: A tilted gantry's step is not along the normal.
    is_tilted: bool


def _named(frame: Frame) -> str:
    is_multiframe = (frame.tags.number("NumberOfFrames") or 1) > 1
    return f"frame {frame.number + 1} of " * is_multiframe + quoted(frame.path.name)


def _agree(one: Array | None, other: Array | None, tolerance: float) -> bool:
    if one is None or other is None:
        return one is other
    return bool(np.abs(one - other).max() <= tolerance * np.abs(one).max())


def _require_alike(frames: Sequence[Frame], path: Path) -> None:
    first = frames[0]
    tolerance = max(TOLERANCE / max(first.shape), ROUNDING)
    for frame in frames:
        if not _agree(first.axes, frame.axes, tolerance):
            cause = "are not parallel, as with a localizer"
        elif frame.shape != first.shape or frame.tags.get("SamplesPerPixel") != first.tags.get("SamplesPerPixel"):
            cause = "differ in size or in their number of channels"
        elif not _agree(first.spacing, frame.spacing, tolerance):
            cause = "differ in their pixel spacing"
        elif (frame.position is None) != (first.position is None):
            cause = "do not both have a position"
        else:
            continue
        raise Failure(f"The slices of {quoted(path)} form no volume: {_named(first)} and {_named(frame)} {cause}.")


def _by_position(frames: Sequence[Frame], normal: Array, pixel: float) -> list[list[Frame]]:
    heights = np.array([frame.position for frame in frames]) @ normal
    order = np.argsort(heights, kind="stable")
    gaps = np.diff(heights[order])
    same_place = np.clip(2 * TOLERANCE * gaps.max(initial=0), TOLERANCE * pixel, pixel / 10)
    return [[frames[index] for index in group] for group in np.split(order, np.flatnonzero(gaps > same_place) + 1)]


def _in_time(frames: list[Frame], path: Path) -> list[Frame]:
    """Sorts the frames that share a position."""
    if len(frames) == 1:
        return frames
    by_moment: dict[object, Frame] = {}
    by_identity: dict[object, Frame] = {}
    moments = timing.moments(frames)
    for frame, moment in zip(frames, moments, strict=True):
        identity = frame.tags.get("SOPInstanceUID") or frame.path, frame.number
        for twin in (by_moment.setdefault(moment, frame), by_identity.setdefault(identity, frame)):
            if twin is not frame:
                raise Failure(
                    f"{quoted(path)} holds copies, or a time series with no order: {_named(twin)} and "
                    f"{_named(frame)} lie at one position, and nothing tells which came first."
                )
    return [by_moment[moment] for moment in sorted(moments)]


def _require_whole_volumes(slices: list[list[Frame]], path: Path) -> None:
    start = f"{quoted(path)} holds copies, or an incomplete time series"
    fewest, most = min(slices, key=len), max(slices, key=len)
    if len(fewest) != len(most):
        raise Failure(
            f"{start}: {len(most)} slices lie at the position of {_named(most[0])}, and {len(fewest)} at that of "
            f"{_named(fewest[0])}."
        )
    for name, label in timing.LABELS.items():
        for volume in zip(*slices, strict=True):
            if odd := next((frame for frame in volume if label(frame) != label(volume[0])), None):
                raise Failure(f"{start}: {_named(volume[0])} and {_named(odd)} differ in their {name}.")


def _misfits(positions: Array, start: Array, step: Array) -> Array:
    return np.asarray(np.linalg.norm(positions - (start + np.outer(range(len(positions)), step))[:, None], axis=-1))


def _fit(positions: Array, normal: Array) -> _Fit | None:
    """None if the slices lie on no regular grid."""
    firsts, indices = positions[:, 0], np.arange(len(positions))
    mean = (firsts[-1] - firsts[0]) / indices[-1]
    # The ends give the file's own numbers. A line through all positions is for those that were rounded coarsely.
    fitted_step, fitted_start = np.polyfit(indices, firsts, 1)
    for start, step in ((firsts[0], mean), (fitted_start, fitted_step)):
        if _misfits(positions, start, step).max() <= TOLERANCE * np.linalg.norm(step):
            upright = normal * (step @ normal)
            is_tilted = np.linalg.norm(step - upright) > max(TOLERANCE / indices[-1], ROUNDING) * np.linalg.norm(step)
            return _Fit(start, step if is_tilted else upright, bool(is_tilted))
    return None


def _unevenness(slices: list[list[Frame]], positions: Array, normal: Array, path: Path) -> Failure:
    distances = np.diff(positions[:, 0], axis=0) @ normal
    usual = np.sort(distances)[(len(distances) - 1) // 2]
    worst = int(np.argmax(np.abs(distances - usual)))
    if np.abs(np.cumsum(distances - distances.mean())).max() > TOLERANCE * usual / 2:
        return Failure(
            f"The slices of {quoted(path)} are unevenly spaced, or one is missing: {_named(slices[worst + 1][0])} lies "
            f"{distances[worst]:.6g} mm from the one before, and most lie {usual:.6g} mm apart. {_REMEDY}"
        )
    step, start = np.polyfit(np.arange(len(positions)), positions[:, 0], 1)
    misfits = _misfits(positions, start, step)
    index, volume = np.unravel_index(np.argmax(misfits), misfits.shape)
    return Failure(
        f"The slices of {quoted(path)} are unevenly shifted: {_named(slices[index][volume])} lies "
        f"{misfits.max():.3g} mm from its place on a regular grid. {_REMEDY}"
    )


def _regridded(slices: list[list[Frame]], positions: Array, axes: Array, path: Path) -> Arrangement:
    regridding = Regridding(positions, axes, slices[0][0].shape, TOLERANCE)
    least, most = regridding.distances.min(), regridding.distances.max()
    warn(
        f"The {len(slices)} slices of {quoted(path)}, which lie {least:.4g} to {most:.4g} mm apart, are interpolated "
        f"onto {regridding.shape[0]} that lie {regridding.grid.spacing[2]:.4g} mm apart."
    )
    return Arrangement(slices, regridding.grid, [0, 1] * (slices[0][0].spacing is None), regridding)


def _are_slices(frames: Sequence[Frame]) -> bool:
    """Whether frames that have no positions are a stack, and not a film or separate pictures."""
    first = frames[0]
    return first.path == frames[-1].path and first.tags.get("FrameTime", "FrameTimeVector", "AngularViewVector") is None


def _is_at(frame: Frame, position: Array, pixel: float) -> bool:
    return frame.position is None or bool(np.linalg.norm(frame.position - position) <= TOLERANCE * pixel)


def arrange(frames: Sequence[Frame], path: Path, even_slices: bool) -> Arrangement:
    _require_alike(frames, path)
    first = frames[0]
    x, y = np.eye(3)[:2] if first.axes is None else first.axes
    normal = np.cross(x, y)
    if not np.linalg.norm(normal) > 0.5:
        raise Failure(f"The rows and the columns of {_named(first)} run the same way, so it has no orientation.")
    normal /= np.linalg.norm(normal)
    in_plane = np.ones(2) if first.spacing is None else first.spacing

    if first.position is not None:
        slices = _by_position(frames, normal, in_plane.min())
    elif _are_slices(frames):
        slices = [[frame] for frame in frames]
    else:
        slices = [list(frames)]
        if first.path != frames[-1].path:
            warn(f"The pictures of {quoted(path)} have no positions, so they are a series of 2D images, not a volume.")
    slices = [_in_time(each, path) for each in slices]
    _require_whole_volumes(slices, path)

    origin, along = np.zeros(3) if first.position is None else first.position, normal
    distance = abs(first.tags.number("SpacingBetweenSlices") or 0)
    if len(slices) == 1:
        distance = distance or abs(first.tags.number("SliceThickness") or 0)
        if shifted := next((frame for frame in frames if not _is_at(frame, origin, in_plane.min())), None):
            raise Failure(f"In {quoted(path)}, {_named(first)} and {_named(shifted)} are shifted within one plane.")
    elif first.position is not None:
        positions = np.array([[frame.position for frame in frames] for frames in slices])
        fit = _fit(positions, normal)
        if even_slices and (fit is None or fit.is_tilted):
            return _regridded(slices, positions, np.column_stack([x * in_plane[0], y * in_plane[1], normal]), path)
        if fit is None:
            raise _unevenness(slices, positions, normal, path)
        origin, step = fit.start, fit.step
        distance = float(np.linalg.norm(step))
        along = step / distance

    spacing = (*in_plane.tolist(), distance or 1.0)
    grid = Grid(spacing, as_matrix(np.column_stack([x, y, along]) + 0.0), tuple(origin.tolist()))
    return Arrangement(slices, grid, [0, 1] * (first.spacing is None) + [2] * (not distance))

# SPDX-License-Identifier: Apache-2.0
"""What each row of a figure shows, and in which colours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._layout import Pixels
from ..._plan import Look
from ..._raster import Raster
from ..._types import Array
from ..files import units
from . import views
from .views import View

RED, GREEN, BLUE, MAGENTA = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1)


class Channel(NamedTuple):
    name: str
    colour: tuple[int, int, int]


class Row(NamedTuple):
    title: str
    views: list[View]
    #: For each view, its values with the channels last.
    planes: list[Array]
    #: The values at the two ends of the colour bar.
    window: tuple[float, float]
    #: The name of a colour map for one channel, or the colours that several channels add up from.
    colours: str | Sequence[Channel] = "gray"
    #: For each view, the columns and rows of the pixels to mark.
    marks: Sequence[Array] = ()
    are_points: bool = False
    #: Whether the window's numbers mean something to the reader.
    has_scale: bool = True
    #: For each view, the labels to paint over it in colours. 0 is none.
    labels: Sequence[Array] = ()
    #: How much of the image they hide.
    opacity: float = 0.5


def _finite(planes: Sequence[Array]) -> Array:
    values = np.concatenate([plane[np.isfinite(plane)] for plane in planes])
    return values if values.size else np.zeros(1)


def _window(planes: Sequence[Array]) -> tuple[float, float]:
    """A few outliers must not darken the rest, nor may sparse structures vanish."""
    values = _finite(planes)
    low, high = np.quantile(values, [0.005, 0.995])
    if not low < high:
        low, high = values.min(), values.max()
    return float(low), float(high if high > low else low + max(1, abs(low)))


def _around(centre: float, planes: Sequence[Array]) -> tuple[float, float]:
    # Rounding errors must not look like a signal.
    reach = max(_window([np.abs(plane - centre) for plane in planes])[1], 1e-3 * centre)
    return centre - reach, centre + reach


def _is_signed(row: Row) -> bool:
    """Whether the values lie around 0, as those of a derivative do."""
    low, high = row.window
    return min(-low, high) > 0.2 * max(-low, high) and abs(float(np.median(_finite(row.planes)))) < 0.05 * (high - low)


def _channels(raster: Raster) -> dict[int, str]:
    """The components that are shown, with their names. A tensor shows its diagonal."""
    count = raster.components
    if raster.kind is Pixels.TENSORS:
        return {0: "xx", 3: "yy", 5: "zz"} if count == 6 else {0: "xx", 2: "yy"}
    if raster.kind is Pixels.COLOURS:
        return dict(enumerate("RGB")) if count >= 3 else {0: ""}
    is_spatial = raster.kind in (Pixels.FIELD, Pixels.GRADIENTS)
    return dict(enumerate(("xyz" if is_spatial else "012")[: count or 1]))


def _plain(raster: Raster, title: str, slices: Sequence[int], is_projected: bool = False) -> Row:
    seen, volume, channels = views.views_of(raster), views.volume_of(raster), _channels(raster)
    if is_projected and len(channels) == 1 and len(seen) > 1:
        planes, title = [views.projection(volume, view) for view in seen], f"{title} (maximum projections)"
    else:
        planes = [views.plane(volume, view, slices[view.across]) for view in seen]
    planes = [plane[..., list(channels)] for plane in planes]
    if len(channels) == 1:
        return Row(title, seen, planes, _window(planes))
    planes = [np.abs(plane) for plane in planes]
    names = [name if raster.kind is Pixels.COLOURS else f"|{name}|" for name in channels.values()]
    colours = [Channel(name, colour) for name, colour in zip(names, (RED, GREEN, BLUE), strict=False)]
    return Row(title, seen, planes, (0, _window(planes)[1]), colours)


def _fullest_slices(points: Raster) -> list[int]:
    volume, chosen = views.volume_of(points), views.middle(points)
    for axis in range(3):
        counts = np.asarray((volume != 0).sum(tuple(other for other in range(4) if other != 2 - axis)))
        chosen[axis] = chosen[axis] if counts[chosen[axis]] == counts.max() else int(counts.argmax())
    return chosen


def _overlay(fixed: Row, title: str, moving: list[Array], window: tuple[float, float], name: str) -> Row:
    """Grey where the two images agree."""
    # Two windows that differ a little would tint everything. Images with unlike intensities need one each.
    if np.allclose(window, fixed.window, rtol=0, atol=0.25 * np.ptp(fixed.window)):
        window = fixed.window
    planes = [
        np.stack(
            [(plane - low) / (high - low) for plane, (low, high) in ((one[..., 0], fixed.window), (two, window))], -1
        )
        for one, two in zip(fixed.planes, moving, strict=True)
    ]
    return Row(title, fixed.views, planes, (0, 1), [Channel("fixed", GREEN), Channel(name, MAGENTA)], has_scale=False)


def _registration(fixed: Raster, moving: Raster, result: Raster, titles: tuple[str, str]) -> list[Row]:
    slices = views.middle(fixed)
    base = _plain(fixed, "", slices)
    points = [views.positions(fixed, view, slices[view.across]) for view in base.views]
    before = [views.sampled(moving, each) for each in points]
    window = _window(before)
    rows = [_overlay(base, f"{titles[0]} (before)", before, window, "moving")]
    if not result.components:
        after = [views.sampled(result, each) for each in points]
        return [*rows, _overlay(base, f"{titles[1]} (after)", after, _window(after), "warped")]

    components = [result._replace(pixels=result.pixels[..., axis]) for axis in range(result.components)]
    shifts = [np.stack([views.sampled(component, each) for component in components], -1) for each in points]
    if result.in_grid_axes:
        shifts = [shift @ np.transpose(result.placed.direction) for shift in shifts]
    after = [views.sampled(moving, each + shift) for each, shift in zip(points, shifts, strict=True)]
    lengths = [np.linalg.norm(shift, axis=-1, keepdims=True) for shift in shifts]
    unit = units.name_of_length(result.unit)
    return [
        *rows,
        _overlay(base, f"{titles[1]} (after)", after, window, "warped"),
        Row(
            "Length of the displacement" + (f", {unit}" if unit else ""),
            base.views,
            lengths,
            (0, _window(lengths)[1]),
            "viridis",
        ),
    ]


def _labelled(source: Raster, result: Raster, look: Look, titles: tuple[str, str]) -> list[Row]:
    """The input is shown on the result's grid, which a chain may have changed."""
    slices, volume = _fullest_slices(result), views.volume_of(result)
    seen = views.views_of(result)
    planes = [views.sampled(source, views.positions(result, view, slices[view.across]))[..., None] for view in seen]
    first = Row(titles[0], seen, planes, _window(planes))
    labels = [views.plane(volume, view, slices[view.across])[..., 0] for view in seen]
    rows = [first, first._replace(title=titles[1], labels=labels)]
    if look is Look.LABELS and len(seen) > 1:
        nearest = [views.nearest(volume, view) for view in seen]
        dark = [np.zeros_like(plane) for plane in planes]
        rows.append(Row("The labels of all slices", seen, dark, (0, 1), labels=nearest, opacity=1))
    return rows


def rows_of(source: Raster, result: Raster, look: Look, titles: tuple[str, str], other: Raster | None) -> list[Row]:
    if look is Look.REGISTRATION and other is not None:
        return _registration(source, other, result, titles)
    if look in (Look.MASK, Look.LABELS) and not result.components:
        return _labelled(source, result, look, titles)
    shares_grid = source.size == result.size
    slices = _fullest_slices(result) if look is Look.POINTS else views.middle(result)
    first = _plain(source, titles[0], slices if shares_grid else views.middle(source), look is Look.PROJECTION)
    if shares_grid and look in (Look.EDGES, Look.POINTS):
        marks = [views.marks(views.volume_of(result), view, slices[view.across]) for view in first.views]
        return [first, first._replace(title=titles[1], marks=marks, are_points=look is Look.POINTS)]

    second = _plain(result, titles[1], slices, look is Look.PROJECTION)
    if look is Look.RATIO and not result.components:
        second = second._replace(window=_around(1, second.planes), colours="RdBu_r")
    elif not result.components and _is_signed(second) and not _is_signed(first):
        second = second._replace(window=_around(0, second.planes), colours="RdBu_r")
    return [first, second]

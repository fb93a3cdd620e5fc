# SPDX-License-Identifier: Apache-2.0
"""Lays rows out on a page with matplotlib. Sizes are in the pixels of the picture."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, patheffects
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from ..._types import Array
from ..messages import as_text
from .rows import Channel, Row

_DPI = 100
_LEAST_HEIGHT, _MOST_HEIGHT, _MOST_WIDTH, _LEAST_ROW_WIDTH = 400, 1600, 4000, 300
_MARGIN, _GAP, _TITLE, _BAR, _BAR_LABELS = 14, 4, 32, 24, 86
_TITLE_LETTER = 10
_MARK = (1, 60 / 255, 30 / 255)
#: Grey is left out, which would not stand out from the image.
_LABEL_COLOURS = colormaps["tab10"]([3, 2, 0, 1, 4, 9, 8, 6, 5])[:, :3]
_ON_IMAGE: dict[str, Any] = {
    "color": "white",
    "path_effects": [patheffects.withStroke(linewidth=2, foreground="black")],
}


def _axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    whole_width, whole_height = figure.bbox.size
    return figure.add_axes(
        (left / whole_width, 1 - (top + height) / whole_height, width / whole_width, height / whole_height)
    )


def _mixed(levels: Array, channels: Sequence[Channel]) -> Array:
    return np.asarray(np.clip(np.nan_to_num(levels), 0, 1) @ np.array([channel.colour for channel in channels], float))


def _draw_view(axes: Axes, row: Row, index: int) -> None:
    view, plane, (low, high) = row.views[index], row.planes[index], row.window
    (a, c), (b, d) = view.steps
    to_page = Affine2D().translate(*(0.5 - np.divide(view.size, 2))) + Affine2D.from_values(a, b, c, d, 0, 0)
    place: dict[str, Any] = {
        "extent": (-0.5, view.size[0] - 0.5, view.size[1] - 0.5, -0.5),
        "origin": "upper",
        "aspect": "auto",
    }
    place |= {"transform": to_page + axes.transData}
    levels = (plane - low) / (high - low)
    if isinstance(row.colours, str):
        axes.imshow(levels[..., 0], cmap=row.colours, vmin=0, vmax=1, interpolation="bilinear", **place)
    else:
        axes.imshow(_mixed(levels, row.colours), interpolation="bilinear", **place)

    if row.labels:
        labels = np.nan_to_num(row.labels[index])
        colours = _LABEL_COLOURS[((labels - 1) % len(_LABEL_COLOURS)).astype(int)]
        axes.imshow(np.dstack([colours, row.opacity * (labels != 0)]), interpolation="auto", **place)
    if row.marks and row.are_points:
        points = to_page.transform(row.marks[index])
        axes.scatter(points[:, 0], points[:, 1], s=22, color=_MARK, linewidths=0)
    elif row.marks:
        overlay = np.zeros((*plane.shape[:2], 4))
        overlay[tuple((row.marks[index] // view.stride).T[::-1])] = (*_MARK, 1)
        axes.imshow(overlay, interpolation="auto", **place)
    sides = ((0, 0.5, 8, 0), (1, 0.5, -8, 0), (0.5, 1, 0, -9), (0.5, 0, 0, 8))
    for letter, (x, y, right, up) in zip(view.letters, sides, strict=False):
        axes.annotate(
            letter, (x, y), (right, up), "axes fraction", "offset points", ha="center", va="center", **_ON_IMAGE
        )


def _draw_ruler(axes: Axes, width: float, unit: str) -> None:
    """A bar of a round length, of up to a quarter of the view."""
    power = 10.0 ** math.floor(math.log10(width / 4))
    length = max(factor * power for factor in (1, 2, 5) if factor == 1 or factor * power <= width / 4)
    axes.add_patch(Rectangle((0.04, 0.025), length / width, 0.01, transform=axes.transAxes, fc="white", ec="black"))
    axes.text(0.04, 0.045, f"{length:g} {unit}", transform=axes.transAxes, fontsize=9, va="bottom", **_ON_IMAGE)


def _draw_bar(figure: Figure, axes: Axes, row: Row) -> None:
    if row.opacity == 1:
        axes.set_axis_off()
    elif isinstance(row.colours, str):
        figure.colorbar(ScalarMappable(Normalize(*row.window), row.colours), cax=axes)
    else:
        count = len(row.colours)
        ramps = _mixed(np.linspace(0, 1, 256)[:, None, None] * np.eye(count), row.colours)
        axes.imshow(ramps, extent=(0, count, *row.window), origin="lower", aspect="auto", interpolation="nearest")
        axes.set_xticks([])
        axes.yaxis.tick_right()
        for index, channel in enumerate(row.colours):
            place = (0, -0.045 * (index + 1))
            axes.annotate(
                f"\N{BLACK SQUARE} {channel.name}",
                place,
                xycoords="axes fraction",
                va="center",
                color=np.multiply(channel.colour, 0.7),
            )
    if row.has_scale:
        axes.ticklabel_format(axis="y", useOffset=False, scilimits=(-3, 6))
    else:
        axes.set_yticks([])


def _shortened(title: str, width: int) -> str:
    most = width // _TITLE_LETTER
    return title if len(title) <= most else f"{title[: most // 2]}\N{HORIZONTAL ELLIPSIS}{title[-(most // 2) + 1 :]}"


def page_of(rows: Sequence[Row], unit: str | None) -> Figure:
    """All views have one scale. The rows of a volume stand above each other, and those of a 2D image side by side."""
    extents = [np.array([view.extent for view in row.views]) for row in rows]
    tallest, widest = max(each[:, 1].max() for each in extents), max(each[:, 0].sum() for each in extents)
    finest = min(np.linalg.norm(view.steps, axis=0).min() for view in rows[-1].views)
    scale = min(np.clip(tallest / finest, _LEAST_HEIGHT, _MOST_HEIGHT) / tallest, _MOST_WIDTH / widest)
    height = max(_LEAST_HEIGHT, round(scale * tallest))
    least = _LEAST_ROW_WIDTH // len(rows[0].views)
    widths = [[max(least, round(scale * width)) for width in each[:, 0]] for each in extents]
    views_width = max(sum(each) + _GAP * (len(each) - 1) for each in widths)
    cell = views_width + _MARGIN + _BAR + _BAR_LABELS, _TITLE + height + _MARGIN
    across, down = (len(rows), 1) if len(rows[0].views) == 1 else (1, len(rows))

    figure = Figure(((_MARGIN + across * cell[0]) / _DPI, down * cell[1] / _DPI), _DPI, facecolor="white")
    for number, row in enumerate(rows):
        start, top = _MARGIN + number % across * cell[0], _TITLE + number // across * cell[1]
        left = start
        for index, width in enumerate(widths[number]):
            axes = _axes(figure, left, top, width, height)
            _draw_view(axes, row, index)
            right, bottom = width / scale / 2, height / scale / 2
            axes.set(xlim=(-right, right), ylim=(bottom, -bottom), xticks=[], yticks=[], facecolor="black")
            if index == 0:
                axes.set_title(_shortened(as_text(row.title), views_width), loc="left", parse_math=False, usetex=False)
                if unit:
                    _draw_ruler(axes, width / scale, unit)
            left += width + _GAP
        legend = 0 if isinstance(row.colours, str) else 0.14
        _draw_bar(figure, _axes(figure, start + views_width + _MARGIN, top, _BAR, height * (1 - legend)), row)
    return figure

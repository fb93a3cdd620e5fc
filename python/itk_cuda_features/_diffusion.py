# SPDX-License-Identifier: Apache-2.0
"""Smoothing that keeps edges, by iteration. Images stay on the device from the first step to the last."""

import enum
import math
from functools import partial
from typing import Any

from . import _checks as check
from . import _core, _cpu
from ._apply import apply
from ._layout import Grid, Layout, Pixels
from ._plan import Plan
from ._types import Image, Options, Unpack


class _Kind(enum.IntEnum):
    """In the core's order."""

    GRADIENT = 0
    CURVATURE = 1
    VECTOR = 2


def _rates(layout: Layout, grid: Grid) -> list[float]:
    """The least spacing over that of each axis along which pixels vary. A line or a point counts as a square."""
    rates = [min(grid.spacing) / grid.spacing[axis] for axis in layout.extended]
    return rates if len(rates) > 1 else [1.0, 1.0]


def _time_step(given: float | None, default: float, limit: float) -> float:
    step = default if given is None else check.positive("time_step", given)
    if step > limit and not math.isclose(step, limit):
        raise ValueError(f"time_step is {step:g}, but at this spacing the filter is stable only up to {limit:g}.")
    return step


def _anisotropic(
    kind: _Kind, layout: Layout, iterations: int, conductance: float, time_step: float | None, ignore_spacing: bool
) -> Plan:
    grid = layout.spaced(ignore_spacing)
    least, rates = min(grid.spacing), _rates(layout, grid)
    # In one step a lone pixel may fall to its neighbours' value, and no further.
    fall = 2 * sum(rate**2 for rate in rates)
    if kind is _Kind.CURVATURE:
        fall = 2 * sum(rates) * math.sqrt(fall)
    step = _time_step(time_step, min(least, 1) / 2 ** (len(rates) + 1), least / fall)
    parameters = check.whole("iterations", iterations), step, check.positive("conductance", conductance)
    on_gpu, on_cpu = _core.diffusion(kind, grid.native(), *parameters), partial(_cpu.diffusion, kind, grid, *parameters)
    # The conductance is relative to the whole image's average gradient.
    return Plan(on_gpu, on_cpu, None, Pixels.VECTORS, layout.components)


def plan_gradient_diffusion(layout: Layout, *parameters: Any) -> Plan:
    return _anisotropic(_Kind.GRADIENT, layout, *parameters)


def gradient_diffusion(
    image: Image,
    iterations: int = 5,
    *,
    conductance: float = 1.0,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Perona and Malik's smoothing, which keeps edges.

    Args:
        iterations: The number of steps.
        conductance: Smoothing slows where the gradient is above this many times its average.
        time_step: By default 1/8 in 2D and 1/16 in 3D, times the smallest spacing where that is under 1. An unstable
            step is refused.
        ignore_spacing: Measure lengths in pixels.

    >>> noise = np.random.default_rng(0).normal(size=(32, 32))
    >>> bool(icf.gradient_diffusion(noise, 10, conductance=3).std() < 0.6 * noise.std())
    True
    """
    return apply(plan_gradient_diffusion, image, options, iterations, conductance, time_step, ignore_spacing)


def plan_curvature_diffusion(layout: Layout, *parameters: Any) -> Plan:
    return _anisotropic(_Kind.CURVATURE, layout, *parameters)


def curvature_diffusion(
    image: Image,
    iterations: int = 5,
    *,
    conductance: float = 1.0,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Whitaker's modified curvature diffusion, which keeps finer detail.

    Args:
        iterations: The number of steps.
        conductance: Smoothing slows where the gradient is above this many times its average.
        time_step: By default 1/8 in 2D and 1/16 in 3D, times the smallest spacing where that is under 1. An unstable
            step is refused.
        ignore_spacing: Measure lengths in pixels.

    >>> noise = np.random.default_rng(0).normal(size=(32, 32))
    >>> bool(icf.curvature_diffusion(noise, 10).std() < 0.6 * noise.std())
    True
    """
    return apply(plan_curvature_diffusion, image, options, iterations, conductance, time_step, ignore_spacing)


def plan_vector_diffusion(layout: Layout, *parameters: Any) -> Plan:
    return _anisotropic(_Kind.VECTOR, layout, *parameters)


def vector_diffusion(
    image: Image,
    iterations: int = 5,
    *,
    conductance: float = 1.0,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Gradient diffusion of colours or vectors, whose components share their edges.

    Args:
        iterations: The number of steps.
        conductance: Smoothing slows where the gradient is above this many times its average.
        time_step: By default 1/8 in 2D and 1/16 in 3D, times the smallest spacing where that is under 1. An unstable
            step is refused.
        ignore_spacing: Measure lengths in pixels.

    >>> colours = np.random.default_rng(0).normal(size=(32, 32, 3))
    >>> bool(icf.vector_diffusion(colours, 10).std() < 0.6 * colours.std())
    True
    """
    parameters = iterations, conductance, time_step, ignore_spacing
    return apply(plan_vector_diffusion, image, options, *parameters, takes=Pixels.VECTORS)


def plan_curvature_flow(layout: Layout, iterations: int, time_step: float | None, ignore_spacing: bool) -> Plan:
    grid, count = layout.spaced(ignore_spacing), check.whole("iterations", iterations)
    area, rates = min(grid.spacing) ** 2, _rates(layout, grid)
    # The flow diffuses along all axes but the gradient's, which at worst is the coarsest.
    limit = area / (2 * sum(rate**2 for rate in sorted(rates)[1:]))
    flow = _core.curvature_flow(grid.native(), count, _time_step(time_step, min(0.05, area / 2 ** len(rates)), limit))
    return Plan(flow, partial(_cpu.iterate, flow.on_host, layout.dimension, count), count)


def curvature_flow(
    image: Image,
    iterations: int = 5,
    *,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Smoothing that moves each level set by its curvature.

    It leaves straight edges alone.

    Args:
        iterations: The number of steps.
        time_step: By default 0.05, or less where the spacing would make that unstable. An unstable step is refused.
        ignore_spacing: Measure lengths in pixels.

    >>> edge = np.zeros((8, 8))
    >>> edge[:, 4:] = 1
    >>> bool((icf.curvature_flow(edge, 10) == edge).all())
    True
    """
    return apply(plan_curvature_flow, image, options, iterations, time_step, ignore_spacing)


def plan_gradient_vector_flow(layout: Layout, iterations: int, noise_level: float, ignore_spacing: bool) -> Plan:
    count, noise = check.whole("iterations", iterations), check.positive("noise_level", noise_level)
    grid = layout.spaced(ignore_spacing).in_finest_pixels()
    weights = [step**-2 if length > 1 else 0 for step, length in zip(grid.spacing, layout.size, strict=True)]
    flow = _core.gradient_vector_flow(weights, count, noise, 1 / (2 ** len(_rates(layout, grid)) * noise))
    on_cpu = partial(_cpu.iterate, flow.on_host, layout.dimension, count)
    return Plan(flow, on_cpu, count, Pixels.VECTORS, layout.dimension)


def gradient_vector_flow(
    field: Image,
    iterations: int = 2,
    *,
    noise_level: float = 200.0,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Spreads a gradient into the flat regions around it, for snakes.

    No vector gets longer than the longest given.

    Args:
        iterations: The number of steps.
        noise_level: Vectors well above its root keep their values, and those well below it are smoothed.
        ignore_spacing: Measure lengths in pixels.

    >>> field = np.zeros((9, 9, 2))
    >>> field[4, 4] = 1
    >>> bool(icf.gradient_vector_flow(field)[4, 6, 0] > 0)
    True
    """
    return apply(plan_gradient_vector_flow, field, options, iterations, noise_level, ignore_spacing, takes=Pixels.FIELD)

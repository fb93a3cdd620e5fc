# SPDX-License-Identifier: Apache-2.0
"""Smoothing that keeps edges, by iteration. Images stay on the device from the first step to the last."""

from collections.abc import Callable
from functools import partial

from . import _checks as check
from . import _core, _cpu
from ._apply import apply
from ._layout import Layout, Pixels
from ._plan import Plan
from ._types import Array, Image, Options, Unpack


def _anisotropic(
    make: Callable[[_core.Grid, int, float, float], _core.Filter],
    on_cpu: Callable[..., Array],
    layout: Layout,
    iterations: int,
    conductance: float,
    time_step: float | None,
    ignore_spacing: bool,
) -> Plan:
    grid = layout.spaced(ignore_spacing)
    stable = min(grid.spacing) / 2 ** (layout.dimension + 1)
    step = min(stable, 0.5 ** (layout.dimension + 1)) if time_step is None else check.positive("time_step", time_step)
    warning = f"time_step is {step:g}, and the diffusion is stable only up to {stable:g}." if step > stable else ""
    parameters = check.whole("iterations", iterations), step, check.positive("conductance", conductance)
    on_gpu, on_cpu = make(grid.native(), *parameters), partial(on_cpu, grid, *parameters)
    # The conductance is relative to the whole image's average gradient.
    return Plan(on_gpu, on_cpu, None, Pixels.VECTORS, layout.components, warning=warning)


def gradient_diffusion(
    image: Image,
    iterations: int = 5,
    *,
    conductance: float = 1.0,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Perona and Malik's diffusion, which slows where the gradient is above `conductance` times its average.

    The default `time_step` is ITK's, 1/8 in 2D and 1/16 in 3D, times the smallest spacing where that is under 1.

    >>> noise = np.random.default_rng(0).normal(size=(32, 32))
    >>> bool(icf.gradient_diffusion(noise, 10, conductance=3).std() < 0.6 * noise.std())
    True
    """

    def plan(layout: Layout) -> Plan:
        on_cpu = partial(_cpu.diffusion, "Gradient")
        return _anisotropic(
            _core.gradient_diffusion, on_cpu, layout, iterations, conductance, time_step, ignore_spacing
        )

    return apply(plan, image, options)


def curvature_diffusion(
    image: Image,
    iterations: int = 5,
    *,
    conductance: float = 1.0,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Whitaker's modified curvature diffusion, which keeps finer detail. The keywords are as in `gradient_diffusion`.

    >>> noise = np.random.default_rng(0).normal(size=(32, 32))
    >>> bool(icf.curvature_diffusion(noise, 10).std() < 0.6 * noise.std())
    True
    """

    def plan(layout: Layout) -> Plan:
        on_cpu = partial(_cpu.diffusion, "Curvature")
        return _anisotropic(
            _core.curvature_diffusion, on_cpu, layout, iterations, conductance, time_step, ignore_spacing
        )

    return apply(plan, image, options)


def vector_diffusion(
    image: Image,
    iterations: int = 5,
    *,
    conductance: float = 1.0,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """`gradient_diffusion` of colours or vectors, whose last axis holds the components. They share their edges.

    >>> colours = np.random.default_rng(0).normal(size=(32, 32, 3))
    >>> bool(icf.vector_diffusion(colours, 10).std() < 0.6 * colours.std())
    True
    """

    def plan(layout: Layout) -> Plan:
        on_cpu = _cpu.vector_diffusion
        return _anisotropic(_core.vector_diffusion, on_cpu, layout, iterations, conductance, time_step, ignore_spacing)

    return apply(plan, image, options, Pixels.VECTORS)


def curvature_flow(
    image: Image,
    iterations: int = 5,
    *,
    time_step: float | None = None,
    ignore_spacing: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Moves each level set by its curvature, which leaves straight edges alone.

    The default `time_step` is 0.05, or less where the spacing would make that unstable.

    >>> edge = np.zeros((8, 8))
    >>> edge[:, 4:] = 1
    >>> bool((icf.curvature_flow(edge, 10) == edge).all())
    True
    """

    def plan(layout: Layout) -> Plan:
        grid, count = layout.spaced(ignore_spacing), check.whole("iterations", iterations)
        stable = min(grid.spacing) ** 2 / 2**layout.dimension
        step = min(0.05, stable) if time_step is None else check.positive("time_step", time_step)
        on_cpu = partial(_cpu.simple, "CurvatureFlow", grid, NumberOfIterations=count, TimeStep=step)
        return Plan(_core.curvature_flow(grid.native(), count, step), on_cpu, count)

    return apply(plan, image, options)


def gradient_vector_flow(
    field: Image, iterations: int = 2, *, noise_level: float = 200.0, **options: Unpack[Options]
) -> Image:
    """Spreads a gradient into the flat regions around it, for snakes.

    As in ITK the spacing plays no part, and vectors longer than about the root of `noise_level` make it diverge.

    >>> field = np.zeros((9, 9, 2))
    >>> field[4, 4] = 1
    >>> bool(icf.gradient_vector_flow(field)[4, 6, 0] > 0)
    True
    """

    def plan(layout: Layout) -> Plan:
        count, noise = check.whole("iterations", iterations), check.positive("noise_level", noise_level)
        on_gpu = _core.gradient_vector_flow(layout.dimension, count, noise)
        return Plan(on_gpu, partial(_cpu.gradient_vector_flow, count, noise), count, Pixels.VECTORS, layout.dimension)

    return apply(plan, field, options, Pixels.FIELD)

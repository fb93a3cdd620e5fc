# SPDX-License-Identifier: Apache-2.0
"""What follows from the eigenvalues of the Hessian."""

import math
from functools import partial
from typing import Literal

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._gaussians import plan_hessian
from ._layout import Layout, Pixels
from ._plan import Plan, negation
from ._types import Image, Options, Unpack


def _takes(sigma: float | None) -> Pixels:
    return Pixels.SCALARS_OR_TENSORS if sigma is None else Pixels.SCALARS


def _of_tensors(layout: Layout, plan: Plan, sigma: float | None, normalize: bool, approximate: bool) -> Plan:
    """Puts the Hessian before `plan` unless the input holds tensors already."""
    if layout.components:
        if normalize or approximate:
            raise ValueError("normalize and approximate are for the Hessian of scalars, but image holds tensors.")
        return plan
    return plan_hessian(layout, 1.0 if sigma is None else sigma, normalize, approximate).then(plan)


def _measuring(layout: Layout, measure: _core.Measure) -> Plan:
    on_cpu = partial(_cpu.operate, _core.host_measure(layout.dimension, measure), layout.dimension)
    return Plan(_core.measure(layout.dimension, measure), on_cpu, 0)


def _objectness(
    layout: Layout, object_dimension: int, alpha: float, beta: float, gamma: float, dark: bool, unscaled: bool
) -> _core.Measure:
    return _core.Measure.objectness(
        check.whole("object_dimension", object_dimension, 0, layout.dimension - 1),
        check.not_negative("alpha", alpha),
        check.not_negative("beta", beta),
        check.not_negative("gamma", gamma),
        not check.flag("dark", dark),
        not check.flag("unscaled", unscaled),
    )


def _vesselness(layout: Layout, alpha1: float, alpha2: float) -> _core.Measure:
    if layout.dimension != 3:
        raise ValueError("vesselness needs a volume, and image is 2D. objectness finds lines in 2D too.")
    return _core.Measure.vesselness(check.positive("alpha1", alpha1), check.positive("alpha2", alpha2))


def _for_dark(layout: Layout, plan: Plan, dark: bool) -> Plan:
    """Sato's measure knows only bright lines."""
    return negation(layout.components).then(plan) if check.flag("dark", dark) else plan


def eigenvalues(
    image: Image,
    sigma: float | None = None,
    *,
    by_magnitude: bool = False,
    normalize: bool = False,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The ascending eigenvalues of tensors, or of the `hessian` of scalars at `sigma`, which is 1 unless given.

    With no sigma, an array holds tensors if it has a last axis of 3 behind two others, or of 6 behind three.

    >>> icf.eigenvalues(np.tile([2.0, 1.0, 2.0], (4, 4, 1)))[0, 0].round(6).tolist()
    [1.0, 3.0]
    """

    def plan(layout: Layout) -> Plan:
        dimension, ordering = layout.dimension, check.flag("by_magnitude", by_magnitude)
        on_cpu = partial(_cpu.operate, _core.host_eigenvalues(dimension, ordering), dimension, components=dimension)
        own = Plan(_core.eigenvalues(dimension, ordering), on_cpu, 0, Pixels.FIELD, dimension)
        return _of_tensors(layout, own, sigma, normalize, approximate)

    return apply(plan, image, options, _takes(sigma))


def objectness(
    image: Image,
    sigma: float | None = None,
    *,
    object_dimension: int = 1,
    alpha: float = 0.5,
    beta: float = 0.5,
    gamma: float = 5.0,
    dark: bool = False,
    unscaled: bool = False,
    normalize: bool = False,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Frangi's measure of bright blobs, vessels or plates: an `object_dimension` of 0, 1 or 2.

    `alpha` weighs the ratio that tells lines from plates, `beta` that which tells lines from blobs, and `gamma` the
    Hessian's norm, against noise. `dark` finds dark objects, and `unscaled` leaves out the factor of the largest
    eigenvalue. The input is as for `eigenvalues`.

    >>> line = np.zeros((21, 21))
    >>> line[10] = 100
    >>> int(icf.objectness(line, sigma=1.5)[:, 10].argmax())
    10
    """

    def plan(layout: Layout) -> Plan:
        measure = _objectness(layout, object_dimension, alpha, beta, gamma, dark, unscaled)
        return _of_tensors(layout, _measuring(layout, measure), sigma, normalize, approximate)

    return apply(plan, image, options, _takes(sigma))


def vesselness(
    image: Image,
    sigma: float | None = None,
    *,
    alpha1: float = 0.5,
    alpha2: float = 2.0,
    dark: bool = False,
    normalize: bool = False,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """Sato's measure of lines in a volume: bright ones, unless `dark`.

    `alpha1` weighs the third eigenvalue where it is negative, and `alpha2` where it is positive. The input is as for
    `eigenvalues`.

    >>> line = np.zeros((21, 21, 21))
    >>> line[:, 10, 10] = 100
    >>> int(icf.vesselness(line, sigma=1.5)[10, 10].argmax())
    10
    """

    def plan(layout: Layout) -> Plan:
        measure = _vesselness(layout, alpha1, alpha2)
        return _for_dark(layout, _of_tensors(layout, _measuring(layout, measure), sigma, normalize, approximate), dark)

    return apply(plan, image, options, _takes(sigma))


def multiscale(
    image: Image,
    *,
    sigma_min: float = 1.0,
    sigma_max: float = 4.0,
    steps: int = 5,
    measure: Literal["objectness", "vesselness"] = "objectness",
    object_dimension: int = 1,
    alpha: float = 0.5,
    beta: float = 0.5,
    gamma: float = 5.0,
    dark: bool = False,
    unscaled: bool = False,
    alpha1: float = 0.5,
    alpha2: float = 2.0,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The largest `objectness` or `vesselness` over `steps` scales, which are spaced logarithmically and normalised.

    The keywords of the other measure must keep their defaults.

    >>> tube = np.zeros((21, 21, 21), np.float32)
    >>> tube[:, 9:12, 9:12] = 100
    >>> int(icf.multiscale(tube, sigma_min=1, sigma_max=2, steps=3)[10, 10].argmax())
    10
    """
    frangi = dict(object_dimension=object_dimension, alpha=alpha, beta=beta, gamma=gamma, unscaled=unscaled)
    is_sato = check.choice("measure", measure, ("objectness", "vesselness"))
    for name, value in (frangi if is_sato else dict(alpha1=alpha1, alpha2=alpha2)).items():
        if value != (multiscale.__kwdefaults__ or {})[name]:
            raise ValueError(f"{name} does not apply to measure={measure!r}.")

    def plan(layout: Layout) -> Plan:
        least, most = check.positive("sigma_min", sigma_min), check.positive("sigma_max", sigma_max)
        count = check.whole("steps", steps, 1, 1000)
        if most < least:
            raise ValueError(f"sigma_min is {least:g}, which is above sigma_max, {most:g}.")
        halo = _kernels.check_recursive("sigma_max", layout, most)
        sigmas = [min(least * math.pow(most / least, i / max(count - 1, 1)), most) for i in range(count)]
        chosen = (
            _vesselness(layout, alpha1, alpha2)
            if is_sato
            else _objectness(layout, object_dimension, alpha, beta, gamma, dark, unscaled)
        )
        own = Plan(
            _core.multiscale(layout.grid.native(), sigmas, chosen, check.flag("approximate", approximate)),
            partial(_cpu.multiscale, layout.grid, sigmas, _core.host_measure(layout.dimension, chosen)),
            halo,
        )
        return _for_dark(layout, own, dark) if is_sato else own

    return apply(plan, image, options)

# SPDX-License-Identifier: Apache-2.0
"""What follows from the eigenvalues of the Hessian."""

import math
from functools import partial
from typing import Any, Literal

from . import _checks as check
from . import _core, _cpu, _kernels
from ._apply import apply
from ._gaussians import checked_scale, hessian_in
from ._layout import Layout, Pixels
from ._plan import Look, Plan, negation, stencil
from ._types import Array, Image, Options, Unpack


def _takes(sigma: float | None) -> Pixels:
    return Pixels.SCALARS_OR_TENSORS if sigma is None else Pixels.SCALARS


def _or_default(sigma: float | None) -> float:
    return 1.0 if sigma is None else sigma


def _of_tensors(layout: Layout, plan: Plan, sigma: float | None, normalize: bool, approximate: bool) -> Plan:
    """Puts the Hessian before `plan` unless the input holds tensors already."""
    if layout.components:
        if normalize or approximate:
            raise ValueError("normalize and approximate are for the Hessian of scalars, but image holds tensors.")
        return plan
    return hessian_in(layout.unrotated(), layout, _or_default(sigma), normalize, approximate).then(plan)


def _measuring(layout: Layout, measure: _core.Measure) -> Plan:
    return stencil(_core.measure(layout.dimension, measure), layout, 0)


def _is_slice(layout: Layout) -> bool:
    """A line in a single slice would pass for a plate in 3D, so such a volume is measured in its plane."""
    return layout.is_slice and not layout.components


def _of_slice(layout: Layout, plan: Plan) -> Plan:
    """A plan for the plane of a volume of one slice, as one for the volume."""
    size = layout.in_plane().size
    assert isinstance(plan.reach, tuple)
    halos = dict(zip(layout.extended, plan.reach, strict=True))

    def on_cpu(array: Array) -> tuple[Array, ...]:
        images = plan.cpu(array.reshape(size[::-1]))
        return tuple(each.reshape(array.shape) for each in (images if isinstance(images, tuple) else [images]))

    return plan._replace(
        cpu=on_cpu,
        reach=tuple(halos.get(axis, 0) for axis in range(layout.dimension)),
        size=size,
    )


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
    if layout.dimension != 3 or _is_slice(layout):
        raise ValueError("vesselness needs a volume, and image is 2D or one slice. objectness finds lines there too.")
    return _core.Measure.vesselness(check.positive("alpha1", alpha1), check.positive("alpha2", alpha2))


def _of_objects(plan: Plan, object_dimension: int) -> Plan:
    """A projection would show only the outermost of several plates."""
    return plan._replace(look=Look.PROJECTION if object_dimension < 2 else Look.SLICES)


def _for_dark(layout: Layout, plan: Plan, dark: bool) -> Plan:
    """Sato's measure knows only bright lines."""
    return _of_objects(negation(layout.components).then(plan) if check.flag("dark", dark) else plan, 1)


def plan_eigenvalues(
    layout: Layout, by_magnitude: bool, sigma: float | None, normalize: bool, approximate: bool
) -> Plan:
    operator = _core.eigenvalues(layout.dimension, check.flag("by_magnitude", by_magnitude))
    plan = stencil(operator, layout, 0, Pixels.VECTORS, layout.dimension)
    plan = _of_tensors(layout, plan, sigma, normalize, approximate)
    if layout.components:
        return plan
    # The GPU solves each Hessian before it leaves the chip.
    scale, _ = checked_scale(layout, _or_default(sigma), normalize, approximate)
    return plan._replace(gpu=_core.hessian_eigenvalues(layout.unrotated().native(), *scale, bool(by_magnitude)))


def eigenvalues(
    image: Image,
    sigma: float | None = None,
    *,
    by_magnitude: bool = False,
    normalize: bool = False,
    approximate: bool = False,
    **options: Unpack[Options],
) -> Image:
    """The ascending eigenvalues of tensors, or of the Hessian.

    With no sigma, an array holds tensors if it has a last axis of 3 behind two others, or of 6 behind three.

    Args:
        sigma: The scale of the Hessian of a scalar image, which is 1 unless given. Tensors take none.
        by_magnitude: Order them by magnitude instead of value.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.

    >>> icf.eigenvalues(np.tile([2.0, 1.0, 2.0], (4, 4, 1)))[0, 0].round(6).tolist()
    [1.0, 3.0]
    """
    return apply(plan_eigenvalues, image, options, by_magnitude, sigma, normalize, approximate, takes=_takes(sigma))


def plan_objectness(layout: Layout, of_measure: tuple[Any, ...], *of_hessian: Any) -> Plan:
    if _is_slice(layout):
        return _of_slice(layout, plan_objectness(layout.in_plane(), of_measure, *of_hessian))
    plan = _of_tensors(layout, _measuring(layout, _objectness(layout, *of_measure)), *of_hessian)
    return _of_objects(plan, of_measure[0])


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
    """Frangi's measure of blobs, vessels or plates.

    The input is as for `eigenvalues`.

    Args:
        sigma: The scale of the Hessian of a scalar image, which is 1 unless given. Tensors take none.
        object_dimension: 0 for blobs, 1 for vessels and 2 for plates.
        alpha: The weight of the ratio that tells lines from plates.
        beta: The weight of the ratio that tells lines from blobs.
        gamma: The weight of the Hessian's norm, against noise.
        dark: Find dark objects on a bright background.
        unscaled: Leave out the factor of the largest eigenvalue.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.

    >>> line = np.zeros((21, 21))
    >>> line[10] = 100
    >>> int(icf.objectness(line, sigma=1.5)[:, 10].argmax())
    10
    """
    of_measure = object_dimension, alpha, beta, gamma, dark, unscaled
    return apply(plan_objectness, image, options, of_measure, sigma, normalize, approximate, takes=_takes(sigma))


def plan_vesselness(layout: Layout, alpha1: float, alpha2: float, dark: bool, *of_hessian: Any) -> Plan:
    measuring = _measuring(layout, _vesselness(layout, alpha1, alpha2))
    return _for_dark(layout, _of_tensors(layout, measuring, *of_hessian), dark)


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
    """Sato's measure of lines in a volume.

    The input is as for `eigenvalues`.

    Args:
        sigma: The scale of the Hessian of a scalar image, which is 1 unless given. Tensors take none.
        alpha1: Sato's weight of the third eigenvalue where it is negative.
        alpha2: Sato's weight of the third eigenvalue where it is positive.
        dark: Find dark objects on a bright background.
        normalize: Multiply by sigma for each order of the derivative, which makes scales comparable.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.

    >>> line = np.zeros((21, 21, 21))
    >>> line[:, 10, 10] = 100
    >>> int(icf.vesselness(line, sigma=1.5)[10, 10].argmax())
    10
    """
    parameters = alpha1, alpha2, dark, sigma, normalize, approximate
    return apply(plan_vesselness, image, options, *parameters, takes=_takes(sigma))


def _over_scales(
    layout: Layout,
    measure: _core.Measure,
    sigma_min: float,
    sigma_max: float,
    steps: int,
    approximate: bool,
    return_scales: bool,
) -> Plan:
    least, most = check.positive("sigma_min", sigma_min), check.positive("sigma_max", sigma_max)
    count = check.whole("steps", steps, 1, 1000)
    check.ordered("sigma_min", least, "sigma_max", most)
    grid, halo = layout.unrotated(), _kernels.check_recursive("sigma_max", layout, most)
    sigmas = [min(least * math.pow(most / least, i / max(count - 1, 1)), most) for i in range(count)]
    return Plan(
        _core.multiscale(grid.native(), sigmas, measure, check.flag("approximate", approximate)),
        partial(_cpu.multiscale, grid, sigmas, _core.measure(layout.dimension, measure).on_host),
        halo,
        further=("float32",) if check.flag("return_scales", return_scales) else (),
    )


def plan_multiscale(
    layout: Layout, measure: str, frangi: dict[str, Any], sato: dict[str, Any], dark: bool, *of_scales: Any
) -> Plan:
    is_sato = check.choice("measure", measure, ("objectness", "vesselness"))
    for name, value in (frangi if is_sato else sato).items():
        if value != (multiscale.__kwdefaults__ or {})[name]:
            raise ValueError(f"{name} does not apply to measure={measure!r}.")
    if is_sato:
        return _for_dark(layout, _over_scales(layout, _vesselness(layout, **sato), *of_scales), dark)
    if _is_slice(layout):
        return _of_slice(layout, plan_multiscale(layout.in_plane(), measure, frangi, sato, dark, *of_scales))
    plan = _over_scales(layout, _objectness(layout, dark=dark, **frangi), *of_scales)
    return _of_objects(plan, frangi["object_dimension"])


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
    return_scales: bool = False,
    **options: Unpack[Options],
) -> Image | Any:
    """The largest objectness or vesselness over scales.

    The scales are spaced logarithmically and normalised. `alpha1` and `alpha2` are for Sato's measure, and the other
    weights for Frangi's. Those of the measure that is not chosen must keep their defaults.

    Args:
        sigma_min: The first scale, in the units of the spacing.
        sigma_max: The last scale.
        steps: The number of scales.
        measure: Frangi's or Sato's.
        object_dimension: 0 for blobs, 1 for vessels and 2 for plates.
        alpha: The weight of the ratio that tells lines from plates.
        beta: The weight of the ratio that tells lines from blobs.
        gamma: The weight of the Hessian's norm, against noise.
        dark: Find dark objects on a bright background.
        unscaled: Leave out the factor of the largest eigenvalue.
        alpha1: Sato's weight of the third eigenvalue where it is negative.
        alpha2: Sato's weight of the third eigenvalue where it is positive.
        approximate: Filter doubles and 32-bit integers in float, which is faster and good to 1e-3.
        return_scales: Also give the sigma at which each pixel's measure is largest, or 0 where no scale has any.

    >>> tube = np.zeros((21, 21, 21), np.float32)
    >>> tube[:, 9:12, 9:12] = 100
    >>> int(icf.multiscale(tube, sigma_min=1, sigma_max=2, steps=3)[10, 10].argmax())
    10
    """
    frangi = dict(object_dimension=object_dimension, alpha=alpha, beta=beta, gamma=gamma, unscaled=unscaled)
    sato = dict(alpha1=alpha1, alpha2=alpha2)
    of_scales = sigma_min, sigma_max, steps, approximate, return_scales
    return apply(plan_multiscale, image, options, measure, frangi, sato, dark, *of_scales)

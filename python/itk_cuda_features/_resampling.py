# SPDX-License-Identifier: Apache-2.0
"""Images on other grids. A new grid fills the same box in space as the image's own, unless a reference gives it."""

import functools
from collections.abc import Sequence
from typing import Any

from . import _checks as check
from . import _inputs, _transforms
from ._apply import apply, apply_to_all
from ._layout import Layout, Pixels, in_one_space
from ._plan import Plan
from ._sampling import Interpolation, Sampling, plan_sampling
from ._transforms import Field, Reference, Step, Transforms
from ._types import Image, Options, PerAxis, Unpack, WholePerAxis

_LONGEST_AXIS = 2**31 - 1
_at_least_one = functools.partial(check.whole, least=1, most=_LONGEST_AXIS)


def _of_size(image: Layout, size: Sequence[int], spacing: Sequence[float] | None = None) -> Layout:
    return image._replace(size=tuple(size), grid=image.grid.centred(image.size, size, spacing))


def _of_spacing(image: Layout, spacing: Sequence[float]) -> Layout:
    lengths = [n * old / new for n, old, new in zip(image.size, image.grid.spacing, spacing, strict=True)]
    if max(lengths) > _LONGEST_AXIS:
        raise ValueError(f"new_spacing would give {max(lengths):.3g} pixels along an axis, which no memory holds.")
    # Halves go up, even where a header has rounded the spacing down.
    return _of_size(image, [max(int(length * (1 + 1e-7) + 0.5), 1) for length in lengths], spacing)


def _of_reference(image: Layout, reference: Layout, is_transformed: bool) -> Layout:
    _transforms.require_placed_alike("reference", image, reference)
    if reference.is_array and not reference.basis and not is_transformed:
        raise ValueError("reference is an array with no place in space, which would only crop. Give its shape as size.")
    return image._replace(size=reference.size, grid=in_one_space(image, reference)[1])


def plan_resample(
    image: Layout,
    new_spacing: PerAxis | None,
    size: WholePerAxis | None,
    reference: Layout | None,
    steps: Sequence[Step] | None,
    sampling: Sampling,
    *fields: Layout,
) -> Plan:
    grids = {"new_spacing": new_spacing, "size": size, "reference": reference}
    if len(given := [name for name, value in grids.items() if value is not None]) > 1:
        raise check.RangeError(f"{given[0]} excludes {given[1]}, since each gives the result's grid.")
    if not given and steps is None:
        raise ValueError("Give new_spacing, size, reference or transform. A plain spacing only describes the input.")
    if (reference or steps) and not all(each.has_one_place for each in (image, reference or image, *fields)):
        raise ValueError("The items of a batch differ in their affines. Resample them one by one.")
    onto = image
    if new_spacing is not None:
        onto = _of_spacing(image, image.per_axis("new_spacing", new_spacing, check.positive))
    elif size is not None:
        onto = _of_size(image, image.per_axis("size", size, _at_least_one))
    elif reference is not None:
        onto = _of_reference(image, reference, steps is not None)
    return plan_sampling(image, onto, _transforms.route_of(image, steps or [], fields), sampling)


def _takes(vectors: bool) -> Pixels:
    return Pixels.VECTORS if check.flag("vectors", vectors) else Pixels.ANY


def _layout_of(reference: Any, options: Options) -> Layout:
    ndim = options.get("ndim")
    given = _inputs.recognise("reference", reference, Pixels.ANY)
    spacing = None if given.has_place else options.get("spacing")
    return given.layout(spacing, None if ndim is None else check.whole("ndim", ndim, 2, 3))


def resample(
    image: Image,
    *,
    new_spacing: PerAxis | None = None,
    size: WholePerAxis | None = None,
    reference: Reference = None,
    transform: Transforms = None,
    interpolation: Interpolation = "linear",
    padding: float = 0.0,
    extrapolate: bool = False,
    antialias: bool = True,
    vectors: bool = False,
    **options: Unpack[Options],
) -> Image:
    """An image on another grid, or through a transform.

    The grid is given by one of `new_spacing`, `size` and `reference`, and is else the image's own. The result has the
    image's type, and integers are rounded. Components are resampled one by one, and are not turned.

    Args:
        new_spacing: That of the result. The middle stays where it is, and the extent to the nearest pixel.
        size: The number of pixels of the result. They have the image's extent.
        reference: An image whose grid the result takes.
        transform: As in ITK, it takes a point of the result to its place in the image. A point goes through several
            in the order in which they are given, as in antsApplyTransforms. On the command line, [PATH,1] is the
            inverse of a linear one.
        interpolation: Nearest, label and label-gaussian keep labels, and the last two give them smoother outlines.
        padding: The value outside the image.
        extrapolate: Repeat the image's edge there instead.
        antialias: Smooth first where the result is coarser than the image. Labels are never smoothed.
        vectors: Take the last axis of an array, or the volumes of a file, for components.

    >>> icf.resample(np.array([[0, 40]], np.uint8), new_spacing=0.5).tolist()
    [[0, 10, 30, 40], [0, 10, 30, 40]]
    >>> icf.resample(np.array([[1.0, 2.0, 3.0]]), transform=[[1, 0, 0], [0, 1, 1.25]], padding=-1).tolist()
    [[2.25, 3.0, -1.0]]
    """
    onto = None if reference is None else _layout_of(reference, options)
    steps = None if transform is None else _transforms.steps_of(transform)
    fields = [("transform", step.vectors, Pixels.FIELD) for step in steps or [] if isinstance(step, Field)]
    # The vectors are inputs, so that a plan does not depend on them.
    steps = steps and [step._replace(vectors=None) if isinstance(step, Field) else step for step in steps]
    parameters = new_spacing, size, onto, steps, Sampling(interpolation, padding, extrapolate, antialias)
    return apply_to_all(plan_resample, [("image", image, _takes(vectors))], options, parameters, fields)


def plan_shrink(image: Layout, factor: WholePerAxis, interpolation: str, antialias: bool) -> Plan:
    factors = image.per_axis("factor", factor, _at_least_one)
    size = [max(length // by, 1) for length, by in zip(image.size, factors, strict=True)]
    return plan_sampling(image, _of_size(image, size), [], Sampling(interpolation, antialias=antialias))


def shrink(
    image: Image,
    factor: WholePerAxis = 2,
    *,
    interpolation: Interpolation = "linear",
    antialias: bool = True,
    vectors: bool = False,
    **options: Unpack[Options],
) -> Image:
    """A smaller copy of an image, with the same extent.

    It is what `resample` gives for that size. Where the factor leaves pixels over, the spacing grows a little more, so
    that none is cut off. The result has the image's type, and integers are rounded.

    Args:
        factor: The number of pixels along an axis is divided by this, and rounded down.
        interpolation: Nearest, label and label-gaussian keep labels.
        antialias: Smooth first. Labels are never smoothed.
        vectors: Take the last axis of an array, or the volumes of a file, for components.

    >>> stripes = np.tile(np.uint8([0, 200]), (4, 6))
    >>> icf.shrink(stripes, factor=3)[:, 1:3].tolist()
    [[100, 100]]
    """
    return apply(plan_shrink, image, options, factor, interpolation, antialias, takes=_takes(vectors))

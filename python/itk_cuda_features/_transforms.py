# SPDX-License-Identifier: Apache-2.0
"""From the matrices, fields and transforms that a caller gives to the steps that the core takes a point through."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from . import _core, _inputs
from ._layout import REVERSAL, Grid, Layout, Pixels
from ._raster import Raster
from ._types import Array

#: An array or an image of which only the grid counts.
Reference: TypeAlias = Annotated[Any, "a reference"]
#: A matrix, a field, a transform of SimpleITK, or a sequence of those.
Transforms: TypeAlias = Annotated[Any, "transforms"]

_HIGHEST_SPLINE_ORDER = 3
#: SimpleITK shows a kind that it does not know as a composite that holds itself.
_DEEPEST_COMPOSITE = 16
_WORST_CONDITION = 1e12


class Linear(NamedTuple):
    #: The offset may follow as a column, and the row of a homogeneous matrix may follow that.
    matrix: Array
    #: Whether it maps ITK's space, and not that of the image's library.
    is_itks: bool = False


class Field(NamedTuple):
    #: An array or an image, or a raster in ITK's space.
    vectors: Any
    #: With 0 the vectors are displacements, and else the control points of a B-spline.
    spline_order: int = 0
    is_itks: bool = False


Step: TypeAlias = Linear | Field


class PlacedField(NamedTuple):
    grid: Grid
    spline_order: int = 0


#: Homogeneous matrices and fields, in the order in which a point of the result goes through them.
Route: TypeAlias = Sequence[Array | PlacedField]


def _steps_of_simpleitk(transform: Any, depth: int = 0) -> list[Step]:
    if transform.IsLinear():
        zero = [0.0] * transform.GetDimension()
        columns = [transform.TransformVector(axis, zero) for axis in np.eye(len(zero)).tolist()]
        return [Linear(np.column_stack([*columns, transform.TransformPoint(zero)]), True)]
    sitk, transform = sys.modules["SimpleITK"], transform.Downcast()
    if isinstance(transform, sitk.CompositeTransform) and depth < _DEEPEST_COMPOSITE:
        parts = map(transform.GetNthTransform, reversed(range(transform.GetNumberOfTransforms())))
        return [step for part in parts for step in _steps_of_simpleitk(part, depth + 1)]
    if isinstance(transform, sitk.DisplacementFieldTransform):
        image = transform.GetDisplacementField()
        return [Field(Raster(sitk.GetArrayFromImage(image), _inputs.grid_of_simpleitk(image)), 0, True)]
    if isinstance(transform, sitk.BSplineTransform):
        if not 1 <= (order := transform.GetOrder()) <= _HIGHEST_SPLINE_ORDER:
            raise ValueError(f"transform is a B-spline of order {order}, and 1 to {_HIGHEST_SPLINE_ORDER} are taken.")
        images = transform.GetCoefficientImages()
        vectors = np.stack([sitk.GetArrayFromImage(image) for image in images], axis=-1)
        return [Field(Raster(vectors, _inputs.grid_of_simpleitk(images[0])), order, True)]
    raise TypeError("transform holds a kind that is not linear, a B-spline or a displacement field.")


def _is_matrix(items: Sequence[Any]) -> bool:
    """Whether a list holds rows of numbers, or bare numbers, and not transforms."""
    first = items[0] if items else None
    if isinstance(first, Linear | Field):
        return False
    is_row = isinstance(first, list | tuple) and len(first) > 0 and np.isscalar(first[0])
    return is_row or isinstance(first, int | float) or getattr(first, "ndim", 2) < 2


def steps_of(transform: Any) -> list[Step]:
    """In the order in which a point of the result goes through them."""
    if isinstance(transform, Linear | Field):
        return [transform]
    if _inputs.is_from(type(transform), "SimpleITK", "Transform"):
        return _steps_of_simpleitk(transform)
    if isinstance(transform, list | tuple) and not _is_matrix(transform):
        return [step for each in transform for step in steps_of(each)]
    if not _inputs.is_recognised(transform):
        kind = type(transform).__name__
        raise TypeError(f"transform must be a matrix, a field, one of SimpleITK's or a list of those, not {kind}.")
    given = _inputs.recognise("transform", transform, Pixels.FIELD)
    if given.grid is None and len(given.array.shape) <= 2:
        return [Linear(given.backend.to_numpy(given.array).astype(np.float64))]
    return [Field(transform)]


def homogeneous(matrix: Array, dimension: int) -> Array:
    """Completes a step's matrix, which must be one that can be inverted."""
    if matrix.shape not in [(dimension, dimension), (dimension, dimension + 1), (dimension + 1, dimension + 1)]:
        raise ValueError(
            f"transform has a matrix of the shape {matrix.shape}, but the image is {dimension}D and needs "
            f"{(dimension, dimension + 1)} or {(dimension + 1, dimension + 1)}."
        )
    if not np.isfinite(matrix).all():
        raise ValueError("transform has a matrix that holds NaN or infinity.")
    whole = np.eye(dimension + 1)
    last = whole[-1].copy()
    whole[: len(matrix), : matrix.shape[1]] = matrix
    # An inverse that was computed in floats has such errors.
    if not np.allclose(whole[-1], last, rtol=0, atol=1e-6):
        raise ValueError(f"transform has a matrix whose last row is {whole[-1].tolist()}, and not {last.tolist()}.")
    whole[-1] = last
    gains = np.linalg.svd(whole[:-1, :-1], compute_uv=False)
    if not gains[-1] > gains[0] / _WORST_CONDITION:
        raise ValueError("transform has a singular matrix, which would flatten the image.")
    return whole


def _checked(step: Linear, dimension: int) -> Array:
    if step.is_itks and len(step.matrix) != dimension:
        raise ValueError(f"transform is {len(step.matrix)}D, but the image is {dimension}D.")
    return homogeneous(step.matrix, dimension)


def inverse_of(step: Linear) -> Linear:
    """That of one of ITK's transforms."""
    return step._replace(matrix=np.linalg.inv(_checked(step, len(step.matrix)))[:-1])


def require_placed_alike(name: str, image: Layout, other: Layout) -> None:
    if image.is_array != other.is_array:
        kinds = ("an array", "an image") if other.is_array else ("an image", "an array")
        raise TypeError(f"{name} is {kinds[0]}, but image is {kinds[1]}.")
    if other.basis and not image.basis:
        raise TypeError(f"{name} has a place in space, but image has none.")
    if other.dimension != image.dimension:
        raise ValueError(f"{name} is {other.dimension}D, but the image is {image.dimension}D.")


def _into_space(image: Layout, is_itks: bool) -> Array:
    """The matrix that takes a point in the axes of `image` to ITK's space, or to that of the image's library."""
    dimension = image.dimension
    if image.basis is None:
        return np.array(REVERSAL[dimension]) if is_itks and image.is_array else np.eye(dimension)
    basis = np.array(image.basis)
    if not np.allclose(basis[dimension:], 0, atol=1e-6):
        raise ValueError("transform is 2D, and applies only to slices that are axial.")
    signs = [-1.0, -1.0, 1.0] if is_itks and image.is_in_ras else [1.0] * 3
    return np.asarray(np.diag(signs[:dimension]) @ basis[:dimension])


def _placed(image: Layout, step: Field, field: Layout) -> tuple[PlacedField, Array]:
    """The field, and the matrix that takes a point in the axes of `image` to those of its vectors."""
    require_placed_alike("transform", image, field._replace(is_array=image.is_array) if step.is_itks else field)
    if step.is_itks:
        return PlacedField(field.grid, step.spline_order), _into_space(image, True)
    if image.basis and field.basis:
        return PlacedField(field.grid), np.transpose(field.basis) @ image.basis
    # An array with no place of its own lies where the image does.
    return PlacedField(image.grid if image.basis else field.grid), np.eye(image.dimension)


def route_of(image: Layout, steps: Sequence[Step], fields: Sequence[Layout]) -> Route:
    """`fields` are the layouts of those steps. Matrices that follow each other are merged."""
    if len(fields) > _core.MOST_FIELDS:
        raise ValueError(f"transform has {len(fields)} fields and B-splines, and the most is {_core.MOST_FIELDS}.")
    dimension, layouts = image.dimension, iter(fields)
    route: list[Array | PlacedField] = []
    pending = np.eye(dimension + 1)
    for step in steps:
        if isinstance(step, Linear):
            there = homogeneous(_into_space(image, step.is_itks), dimension)
            pending = there.T @ _checked(step, dimension) @ there @ pending
        else:
            field, change = _placed(image, step, next(layouts))
            there = homogeneous(change, dimension)
            route += [there @ pending, field]
            pending = there.T
    route.append(pending)
    return [each for each in route if isinstance(each, PlacedField) or not np.array_equal(each, np.eye(dimension + 1))]

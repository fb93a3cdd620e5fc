# SPDX-License-Identifier: Apache-2.0
"""What a filter knows of an input: its size, pixels and place in space, with the axes listed from x on as in ITK."""

import enum
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _checks as check
from . import _core
from ._types import Array

T = TypeVar("T")
Matrix = tuple[tuple[float, ...], ...]

IDENTITY: dict[int, Matrix] = {n: tuple(map(tuple, np.eye(n).tolist())) for n in (2, 3)}
# An array is an image whose first physical axis runs along its slowest index. Its vectors then come out in its order.
REVERSAL: dict[int, Matrix] = {n: rows[::-1] for n, rows in IDENTITY.items()}


class Pixels(str, enum.Enum):
    """What a filter takes or gives. The value says it in words."""

    SCALARS = "scalar pixels"
    #: Scalars, of which a file's 64-bit integers are not to become doubles.
    LABELS = "one value in each pixel"
    CHANNELS = "scalars, or an image's components one by one"
    ANY = "any pixels"
    COLOURS = "colours"
    VECTORS = "vectors"
    FIELD = "vectors with a component for each axis"
    GRADIENTS = "covariant vectors"
    TENSORS = "symmetric tensors"
    SCALARS_OR_TENSORS = "scalars, or symmetric tensors of 3 components in 2D and 6 in 3D"


class Grid(NamedTuple):
    spacing: tuple[float, ...]
    direction: Matrix
    origin: tuple[float, ...]

    def native(self) -> _core.Grid:
        return _core.Grid(*self)

    def steps(self) -> Array:
        """The columns lead from a pixel to the next along each axis."""
        # Adding 0 turns -0 into 0.
        return np.asarray(np.multiply(self.direction, self.spacing) + 0.0)

    def in_finest_pixels(self) -> "Grid":
        """The same grid with its least spacing as the unit of length."""
        return self._replace(spacing=tuple(step / min(self.spacing) for step in self.spacing))

    def centred(self, size: Sequence[int], new_size: Sequence[int], spacing: Sequence[float] | None = None) -> "Grid":
        """A grid of `new_size` pixels with the same axes and middle, and by default the same extent."""
        grid = self._replace(spacing=tuple(spacing or (np.divide(size, new_size) * self.spacing).tolist()))
        shift = self.steps() @ np.subtract(size, 1) - grid.steps() @ np.subtract(new_size, 1)
        return grid._replace(origin=tuple((grid.origin + shift / 2).tolist()))


def as_matrix(array: Array) -> Matrix:
    return tuple(map(tuple, array.tolist()))


def upright(columns: Array) -> tuple[Array, Array]:
    """Axes at right angles, of which the first follows the first column; and the columns in those axes."""
    basis, components = np.linalg.qr(columns)
    signs = np.where(np.diag(components) < 0, -1.0, 1.0)
    return basis * signs, components * signs[:, None]


def are_at_right_angles(columns: Array) -> bool:
    # Files round a rotation to a few digits.
    return np.allclose(columns.T @ columns, np.eye(columns.shape[1]), rtol=0, atol=1e-4)


def tensor_length(dimension: int) -> int:
    return dimension * (dimension + 1) // 2


class Layout(NamedTuple):
    batch: tuple[int, ...]
    size: tuple[int, ...]
    #: 0 for scalars, which have no axis of components.
    components: int
    dtype: str
    grid: Grid
    is_array: bool
    #: For an array with a place in the world: the axes that its vectors have there, as columns.
    basis: Matrix | None = None
    #: Whether that world is RAS, and not ITK's.
    is_in_ras: bool = False
    #: Whether the grid holds for all items of the batch, and not just for the first.
    has_one_place: bool = True

    @property
    def dimension(self) -> int:
        return len(self.size)

    def shape(self, components: int) -> tuple[int, ...]:
        return self.batch + self.size[::-1] + ((components,) if components else ())

    def per_axis(self, name: str, value: Any, test: Callable[[str, Any], T]) -> tuple[T, ...]:
        values = check.per_axis(name, value, len(self.size), test)
        return values[::-1] if self.is_array else values

    def axis(self, value: Any) -> int:
        """From the caller's numbering to ITK's, and back."""
        count = len(self.size)
        axis = check.whole("axis", value, -count, count - 1) % count
        return count - 1 - axis if self.is_array else axis

    @property
    def extended(self) -> list[int]:
        """The axes of more than one pixel. Nothing varies along the others."""
        return [axis for axis, length in enumerate(self.size) if length > 1]

    @property
    def is_slice(self) -> bool:
        return self.dimension == 3 and len(self.extended) == 2

    @property
    def pixel_volume(self) -> float:
        """It is an area in 2D."""
        direction = np.array(self.grid.direction)
        return math.prod(self.grid.spacing) * (1 if are_at_right_angles(direction) else abs(np.linalg.det(direction)))

    def is_sheared(self, ignore_direction: Any = False) -> bool:
        if check.flag("ignore_direction", ignore_direction):
            return False
        return not are_at_right_angles(np.array(self.grid.direction)[:, self.extended])

    def spaced(self, ignore_spacing: Any = False) -> Grid:
        """The grid, with an axis of one pixel as fine as the finest other, so that a slice's thickness has no say."""
        if check.flag("ignore_spacing", ignore_spacing):
            return self.grid._replace(spacing=(1.0,) * self.dimension)
        steps = self.grid.spacing
        least = min((steps[axis] for axis in self.extended), default=1.0)
        return self.grid._replace(spacing=tuple(least if n == 1 else h for n, h in zip(self.size, steps, strict=True)))

    def oriented(self, ignore_direction: Any = False, ignore_spacing: Any = False) -> Grid:
        """A grid whose direction takes derivatives along its axes to physical ones, even where those are sheared."""
        grid = self.spaced(ignore_spacing)
        if check.flag("ignore_direction", ignore_direction):
            return grid._replace(direction=(REVERSAL if self.is_array else IDENTITY)[self.dimension])
        direction = np.array(grid.direction)
        if are_at_right_angles(direction):
            return grid._replace(direction=as_matrix(np.linalg.inv(direction).T))
        # The gradient of a single slice lies in its plane, wherever the next slice would be.
        frame = np.zeros_like(direction)
        frame[:, self.extended] = np.linalg.pinv(direction[:, self.extended]).T
        return grid._replace(direction=as_matrix(frame))

    def unrotated(self, ignore_spacing: Any = False) -> Grid:
        """`oriented`, for a result that no rotation changes: the direction is the identity unless it is sheared."""
        if self.is_sheared():
            return self.oriented(False, ignore_spacing)
        return self.spaced(ignore_spacing)._replace(direction=IDENTITY[self.dimension])

    def require_right_angles(self, name: str) -> None:
        if self.is_sheared():
            raise ValueError(f"{name} has sheared axes, and distances need right angles. Resample it onto such a grid.")

    def in_plane(self) -> "Layout":
        """A volume of one slice as a 2D image."""
        axes = self.extended
        direction = upright(np.array(self.grid.direction)[:, axes])[1]
        grid = Grid(tuple(self.grid.spacing[axis] for axis in axes), as_matrix(direction), (0.0, 0.0))
        return self._replace(size=tuple(self.size[axis] for axis in axes), grid=grid)


def in_one_space(model: Layout, other: Layout) -> tuple[Grid, Grid]:
    """The grids of two inputs, in the axes that the vectors of `model` have."""
    if model.basis is None or other.basis is None:
        # An array with no place of its own lies where the other does.
        placed = model.grid if model.basis else other.grid if other.basis else None
        return placed or model.grid, placed or other.grid
    change = np.transpose(model.basis) @ other.basis
    origin = tuple((change @ other.grid.origin).tolist())
    return model.grid, Grid(other.grid.spacing, as_matrix(change @ other.grid.direction), origin)


def require_one_grid(name: str, model: Layout, other: Layout, model_name: str) -> None:
    """Their pixels must coincide, but for the few digits to which files round a grid."""
    ours, theirs = (np.column_stack([grid.steps() * model.size, grid.origin]) for grid in in_one_space(model, other))
    if other.size != model.size:
        found, wanted = (" x ".join(map(str, each.size[:: -1 if each.is_array else 1])) for each in (other, model))
        fault = f"{found} pixels and not {wanted}"
    elif np.abs(ours - theirs).max() > 0.1 * min(model.spaced().spacing):
        fault = "another spacing, direction or origin"
    else:
        return
    raise ValueError(f"{name} must lie on the grid of {model_name}, but has {fault}. resample brings it there.")


def _array_components(name: str, shape: tuple[int, ...], takes: Pixels, ndim: int | None) -> int:
    if takes is Pixels.SCALARS_OR_TENSORS:
        dimension = ndim or len(shape) - 1
        return shape[-1] if len(shape) > dimension >= 2 and shape[-1] == tensor_length(dimension) else 0
    if takes in (Pixels.SCALARS, Pixels.LABELS, Pixels.CHANNELS, Pixels.ANY):
        return 0
    if len(shape) < 3 or shape[-1] == 0:
        raise ValueError(f"{name} needs two or three axes and then one of components, but its shape is {shape}.")
    return shape[-1]


def of_array(name: str, shape: tuple[int, ...], dtype: str, takes: Pixels, spacing: Any, ndim: int | None) -> Layout:
    components = _array_components(name, shape, takes, ndim)
    axes = shape[:-1] if components else shape
    dimension = ndim or len(axes)
    if dimension > 3:
        raise ValueError(
            f"{name} has the shape {shape}, and filters work in 2D or 3D. Pass ndim=2 or ndim=3 to filter that many "
            "trailing axes, with the leading ones as a batch."
        )
    if len(axes) < max(dimension, 2):
        raise ValueError(f"{name} needs {ndim or 'two or three'} axes of pixels, but its shape is {shape}.")
    steps = (1.0,) * dimension if spacing is None else check.per_axis("spacing", spacing, dimension, check.positive)
    grid = Grid(steps[::-1], REVERSAL[dimension], (0.0,) * dimension)
    return _checked(name, Layout(axes[:-dimension], axes[: -dimension - 1 : -1], components, dtype, grid, True), takes)


def of_image(
    name: str, shape: tuple[int, ...], dtype: str, grid: Grid, takes: Pixels, spacing: Any, ndim: int | None
) -> Layout:
    dimension = len(grid.spacing)
    if dimension not in (2, 3) or ndim not in (None, dimension):
        raise ValueError(
            f"{name} is a {dimension}D image, and images are filtered whole, in 2D or 3D. For a batch, pass its array "
            "with ndim=2 or ndim=3."
        )
    steps = check.per_axis("spacing", grid.spacing if spacing is None else spacing, dimension, check.positive)
    components = shape[-1] if len(shape) > dimension else 0
    layout = Layout((), shape[dimension - 1 :: -1], components, dtype, grid._replace(spacing=steps), False)
    return _checked(name, layout, takes)


def _checked(name: str, layout: Layout, takes: Pixels) -> Layout:
    if 0 in layout.size:
        raise ValueError(f"{name} has no pixels: its shape is {layout.shape(layout.components)}.")
    components = layout.components
    if takes in (Pixels.SCALARS, Pixels.LABELS):
        suits = components == 0
    elif takes is Pixels.FIELD:
        suits = components == layout.dimension
    elif takes is Pixels.SCALARS_OR_TENSORS:
        suits = components in (0, tensor_length(layout.dimension))
    else:
        suits = components > 0 or takes in (Pixels.CHANNELS, Pixels.ANY)
    if not suits:
        raise ValueError(
            f"{name} must hold {takes.value}, but it is {layout.dimension}D with {components or 'no'} components: "
            f"its shape is {layout.shape(components)}."
        )
    return layout

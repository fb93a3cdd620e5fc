# SPDX-License-Identifier: Apache-2.0
"""The step from what a file holds to what a filter gets: the unit, the channel, and the axes of vectors."""

import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np

from ..._layout import Pixels, tensor_length
from ..._raster import Raster, Unread
from ..._types import Array
from ..messages import Failure, described, described_pixels, quoted, warn
from . import arrays, formats, grids, units, values
from .model import Header, unreadable


@dataclasses.dataclass(frozen=True)
class Choices:
    """The options of a run that concern its inputs."""

    channel: int | None = None
    series: int | None = None
    spacing: tuple[float, ...] | None = None
    #: One of lps, ras, grid and pixels.
    components: str | None = None
    replace_non_finite: float | None = None
    even_slices: bool = False
    #: Whether `spacing` is only for a file that lacks one.
    keeps_own_spacing: bool = False


def _lengths_text(lengths: tuple[float, ...], unit: float | None) -> str:
    if unit and not units.name_of_length(unit):
        lengths, unit = tuple(length * unit for length in lengths), 1.0
    return f"{' x '.join(f'{length:.4g}' for length in lengths)} {units.name_of_length(unit) or ''}".rstrip()


def _with_pixels(raster: Raster, shape: tuple[int, ...], **changes: Any) -> Raster:
    return raster._replace(pixels=raster.pixels._replace(shape=shape), **changes)


class Input:
    """A file or a folder, as a filter is to get it. Only the headers are read at first.

    Lengths are converted to `unit`, if both it and the file's own are known.
    """

    def __init__(self, path: Path, choices: Choices, takes: Pixels, unit: float | None = None) -> None:
        self._file = formats.open_image(path, choices.series, choices.even_slices)
        if choices.keeps_own_spacing and not self._file.unspaced:
            choices = dataclasses.replace(choices, spacing=None)
        self.path, self._choices, self._takes = path, choices, takes
        stored = self._file.raster._replace(header=self._file.raster.header or Header())
        #: Whether --channel applies. An input that it does not apply to, such as a mask, serves for every channel.
        self.has_channels = takes is not Pixels.FIELD and bool(stored.components or stored.is_series)
        self._channel = choices.channel if self.has_channels else None

        wanted = unit or self._file.working_unit
        scale = stored.unit / wanted if stored.unit and wanted else 1.0
        raster = self._with_spacing(self._in_unit(stored, scale, wanted))
        self._require_a_grid(raster)
        #: The spacing with its unit, for the report of a run.
        self.spacing_text = self._describe_spacing(raster)

        raster = self._with_components(raster)
        # A slice with the components of a volume stays a volume.
        in_space = 6 if self._takes_tensors(raster) else 3 if takes is Pixels.FIELD else None
        if raster.size[2:] == (1,) and raster.components != in_space:
            raster = grids.flattened(raster)
        #: Whether the filter gets vectors in space, which is what --components is about.
        self.has_vectors = (
            takes in (Pixels.VECTORS, Pixels.FIELD, Pixels.ANY)
            and raster.kind not in (Pixels.COLOURS, Pixels.TENSORS)
            and raster.dimension <= raster.components <= stored.dimension
        )
        self._matrix = self._change_of_axes(raster, scale)
        #: What `read` will give, with `Unread` pixels.
        self.raster = raster._replace(pixels=Unread(raster.pixels.shape, self._type_for_filters(stored.pixels.dtype)))
        #: Whether `read` gives a Dask array.
        self.is_lazy = formats.is_zarr(path)

    @property
    def peak_bytes(self) -> int:
        """The most that reading holds at one time. Scaling, reordering and ITK's readers each take one copy."""
        return 0 if self.is_lazy else int(self._file.raster.pixels.nbytes + self.raster.pixels.nbytes)

    def _takes_tensors(self, raster: Raster) -> bool:
        return self._takes is Pixels.SCALARS_OR_TENSORS or (self._takes is Pixels.ANY and raster.kind is Pixels.TENSORS)

    def _in_unit(self, raster: Raster, scale: float, unit: float | None) -> Raster:
        if scale == 1:
            return raster
        grid = grids.rescaled(raster.placed, scale)
        spacing = tuple(1.0 if axis in self._file.unspaced else step for axis, step in enumerate(grid.spacing))
        return raster._replace(grid=grid._replace(spacing=spacing), unit=unit)

    def _unspaced(self, raster: Raster) -> list[int]:
        axes = [axis for axis in self._file.unspaced if axis < grids.spanned_axes(raster)]
        return [] if self._choices.spacing else axes

    def _with_spacing(self, raster: Raster) -> Raster:
        grid, given = raster.placed, self._choices.spacing
        if given:
            if len(given) not in (raster.dimension, grids.spanned_axes(raster)):
                size = " x ".join(map(str, raster.size))
                raise Failure(f"--spacing takes a value for each axis, and {quoted(self.path)} is {size}.")
            # The millimetres of a picture are mostly a printer's, and say nothing of the numbers that a user gives.
            keeps_unit = raster.header.is_anatomical or (raster.unit or 1) < 1
            spacing = (*map(float, given), *grid.spacing[len(given) :])
            return raster._replace(grid=grid._replace(spacing=spacing), unit=raster.unit if keeps_unit else None)
        if not (unspaced := self._unspaced(raster)):
            return raster
        known = tuple(grid.spacing[axis] for axis in range(grids.spanned_axes(raster)) if axis not in unspaced)
        pixel = known[0] if known and known[0] > 0 else 1.0
        if not math.isclose(pixel, 1, abs_tol=1e-5):
            lacks = "distance between its slices" if unspaced == [2] else "spacing along its other axes"
            warn(
                f"{quoted(self.path)} has pixels of {_lengths_text(known, raster.unit)}, but no {lacks}. "
                "Lengths are counted in pixels unless --spacing gives one for each axis."
            )
        return self._in_unit(raster, 1 / pixel, None)._replace(unit=None)

    def _require_a_grid(self, raster: Raster) -> None:
        grid = raster.placed
        for axis, step in enumerate(grid.spacing):
            if not 0 < step < math.inf:
                raise Failure(
                    f"The spacing of {quoted(self.path)} along axis {axis} is not a positive number. "
                    "Give one with --spacing."
                )
        if not np.isfinite(grid.direction).all() or abs(np.linalg.det(grid.direction)) < 1e-6:
            raise unreadable(self.path, "the directions of its axes do not span a space")
        if not np.isfinite(grid.origin).all():
            raise unreadable(self.path, "its origin is not a finite number")

    def _describe_spacing(self, raster: Raster) -> str:
        axes = grids.spanned_axes(raster) if 2 in self._file.unspaced else raster.dimension
        text, unspaced = _lengths_text(raster.placed.spacing[:axes], raster.unit), self._unspaced(raster)
        if not unspaced:
            return f"{text} apart"
        return f"{text} apart (the file gives no {'distance between slices' if unspaced == [2] else 'spacing'})"

    def _with_components(self, raster: Raster) -> Raster:
        """Takes a series for components where the filter or --channel asks for some, and then chooses among them."""
        takes, is_real = self._takes, raster.pixels.dtype.kind == "f"
        takes_vectors = takes in (Pixels.VECTORS, Pixels.FIELD)
        takes_tensors = takes is Pixels.SCALARS_OR_TENSORS and is_real
        is_tensor_list = takes_tensors and self._file.series_is_list and raster.volumes == 6
        if (
            raster.is_series
            and not raster.components
            and (self._channel is not None or takes_vectors or is_tensor_list)
        ):
            raster = _with_pixels(
                raster, (*raster.pixels.shape[1:], raster.volumes), kind=Pixels.VECTORS, is_series=False
            )
        dimensions = (raster.dimension, grids.spanned_axes(raster))

        if self._channel is not None and not 0 <= self._channel < (raster.components or 1):
            raise self.lacks_the_channel()
        if takes is Pixels.FIELD:
            if raster.kind is Pixels.COLOURS or raster.components not in dimensions:
                raise Failure(
                    f"A field has one component for each axis, but {quoted(self.path)} holds "
                    f"{described(self._file.raster)}."
                )
            return raster._replace(kind=Pixels.FIELD)
        if takes_vectors and (self._channel is not None or not raster.components):
            content = described(self._file.raster) if self._channel is None else "scalars in each channel"
            raise Failure(f"{quoted(self.path)} holds {content}, and this filter takes vectors.")
        if not raster.components or takes_vectors or (takes is Pixels.ANY and self._channel is None):
            return raster
        if self._channel is None and raster.kind is not Pixels.COLOURS:
            if takes_tensors and raster.kind is not Pixels.GRADIENTS:
                if raster.components in map(tensor_length, dimensions):
                    return raster._replace(kind=Pixels.TENSORS)
            if raster.kind is Pixels.TENSORS:
                raise self._not_scalar(
                    "tensors", "--sigma does not apply to tensors, and --channel chooses one element."
                )
            raise self._not_scalar(described_pixels(raster))
        # Colours pass for now, since palettes and RGB files often hold only greys.
        return _with_pixels(raster, raster.pixels.shape[:-1], kind=Pixels.SCALARS)

    def lacks_the_channel(self) -> Failure:
        return Failure(f"--channel counts from 0, and {quoted(self.path)} holds {described(self._file.raster)}.")

    def _not_scalar(self, content: str, advice: str = "Choose one component with --channel.") -> Failure:
        return Failure(f"{quoted(self.path)} holds {content}, and this filter takes scalars. {advice}")

    def _change_of_axes(self, raster: Raster, scale: float) -> Array | None:
        """The matrix that takes the components of a pixel to ITK's axes and the filter's unit, if they need one."""
        is_tensor = self._takes_tensors(raster) and raster.components == tensor_length(raster.dimension)
        if not (self.has_vectors or is_tensor):
            return None
        named, place = self._choices.components if self.has_vectors else None, raster.header.place
        count = raster.dimension if is_tensor else raster.components
        grid = place if count > raster.dimension else raster.placed
        # The two components of a slice that is not axial can only lie along its own axes.
        is_in_plane = count == 2 and place is not None and not grids.is_axial(place)
        own = np.eye(3) if self._file.frame is None or is_in_plane else self._file.frame
        frames = {None: own, "lps": np.eye(3), "ras": grids.FROM_RAS, "grid": np.array(grid.direction)}
        matrix = grid.steps() if named == "pixels" else frames[named][:count, :count]
        if self._takes is Pixels.FIELD:
            is_unnamed = named is None and not self._file.raster.components and not self._file.series_is_list
            if is_unnamed and np.array_equal(matrix, np.eye(count)):
                warn(
                    f"{quoted(self.path)} does not say in which axes its vectors are. They are taken to be ITK's "
                    "(LPS); --components chooses others."
                )
            matrix = matrix * (1 if named == "pixels" else scale)
        if np.array_equal(matrix, np.eye(count)):
            return None
        return values.for_tensors(matrix) if is_tensor else matrix

    def _type_for_filters(self, stored: np.dtype[Any]) -> np.dtype[Any]:
        if stored.kind == "c":
            raise unreadable(self.path, "no filter takes complex numbers")
        if stored.kind not in "biuf" or stored.itemsize > 8:
            raise unreadable(self.path, f"no filter takes its type of pixel, {stored.name}")
        is_too_wide = stored.itemsize == 8 and self._takes is not Pixels.LABELS
        if self._matrix is not None or stored.kind == "f" or is_too_wide:
            return arrays.real_type(stored)
        return np.dtype(np.uint8) if stored.kind == "b" else stored.newbyteorder("=")

    def read(self) -> Raster:
        """The pixels are in C order and in the machine's byte order."""
        with formats.reading(self.path):
            pixels = self._file.read()
        stored, (shape, dtype) = self._file.raster, self.raster.pixels
        if stored.is_series and not self.raster.is_series:
            pixels = np.moveaxis(pixels, 0, -1)
        if math.prod(shape) < pixels.size:
            if self._channel is None and not values.is_grey(pixels):
                raise self._not_scalar("colours")
            pixels = pixels[..., self._channel or 0]
        pixels = pixels.reshape(shape)
        pixels = pixels.astype(dtype) if self.is_lazy else arrays.contiguous(pixels, dtype)
        if stored.pixels.dtype.kind == "f":
            pixels = values.with_non_finite_reported(self.path, pixels, self._choices.replace_non_finite)
        if self._matrix is not None:
            pixels = values.turned(pixels, self._matrix)
        return self.raster._replace(pixels=pixels)

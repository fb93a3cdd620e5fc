# SPDX-License-Identifier: Apache-2.0
"""Recognises what the caller gave, and makes the result one of its kind."""

import ctypes
import functools
import math
import sys
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from . import _dlpack, _layout, _monai
from ._backends import NUMPY, Backend, CuPy, Torch
from ._call import Call
from ._layout import Grid, Layout, Pixels
from ._operand import HOST_OR_DEVICE, Operand
from ._raster import Raster
from ._types import KERNEL_TYPE

_LARGE_IMAGE_BYTES = 8 << 20


class Input:
    """A NumPy array, or whatever NumPy makes one of."""

    backend: Backend = NUMPY
    accepts_out = True
    is_lazy = False

    def __init__(self, name: str, given: Any, takes: Pixels) -> None:
        self.name, self.given, self.takes = name, given, takes
        self.raster = self.unwrapped()
        self.array, self.grid = self.raster.pixels, self.raster.grid
        self.dtype = self.backend.dtype(self.array)
        if self.dtype not in KERNEL_TYPE:
            raise TypeError(f"{name} must hold real numbers, integers or booleans, not {self.dtype}.")

    def unwrapped(self) -> Raster:
        return Raster(np.asarray(self.given))

    def holder(self) -> int | None:
        """The device on which the input's library wants the result, if any."""
        return self.backend.device(self.array)

    @property
    def has_place(self) -> bool:
        return self.grid is not None

    @property
    def is_transform(self) -> bool:
        """The field of a transform may serve a whole batch, and keeps a spacing of its own."""
        return self.name == "transform"

    def geometry(self) -> Hashable:
        """All that the layout depends on, beyond the shape and the type."""
        return self.grid

    def layout(self, spacing: Any, ndim: int | None) -> Layout:
        shape = tuple(self.array.shape)
        if self.grid is None:
            return _layout.of_array(self.name, shape, self.dtype, self.takes, spacing, ndim)
        return _layout.of_image(self.name, shape, self.dtype, self.grid, self.takes, spacing, ndim)

    def new_result(self, layout: Layout, pixels: Pixels, components: int, dtype: str) -> tuple[Any, Any] | None:
        """A result and a NumPy view to fill it through, for a library that could take an array only by copying it."""
        return None

    def wrapped(self, result: Any, call: Call) -> Any:
        return result


class Constant(Input):
    """A raster on the host that came with a parameter. Its pixels are taken to wherever the image is."""

    def unwrapped(self) -> Raster:
        raster: Raster = self.given
        return raster


class _Tensor(Input):
    def unwrapped(self) -> Raster:
        tensor = self.given
        self.backend = _backend(Torch)
        if tensor.requires_grad:
            raise ValueError(
                f"{self.name} requires a gradient, which these filters do not compute. Pass {self.name}.detach() to "
                "go on without one."
            )
        if tensor.layout is not sys.modules["torch"].strided or not (tensor.is_cuda or tensor.is_cpu):
            raise TypeError(
                f"{self.name} must be dense, on the CPU or a CUDA device: not {tensor.layout} on {tensor.device}."
            )
        if not _has_storage(tensor):
            raise TypeError(f"{self.name} is a {type(tensor).__name__} with no storage, so it has no pixels to filter.")
        return Raster(tensor)


def _has_storage(tensor: Any) -> bool:
    """Fake, wrapped and transformed tensors name a device, but hold nothing there."""
    try:
        if type(tensor) is not sys.modules["torch"].Tensor and tensor.untyped_storage().device != tensor.device:
            return False
        return bool(tensor.data_ptr() or not tensor.numel())
    except RuntimeError:
        return False


class _MetaTensor(_Tensor):
    has_place = True

    def unwrapped(self) -> Raster:
        return Raster(super().unwrapped().pixels.as_tensor())

    def geometry(self) -> Hashable:
        return _monai.placement_of(self.given, self.array.shape, self.takes), self._is_in_ras()

    def _is_in_ras(self) -> bool:
        return "LPS" not in str(self.given.meta.get("space"))

    def layout(self, spacing: Any, ndim: int | None) -> Layout:
        placement = _monai.placement_of(self.given, self.array.shape, self.takes)
        plain = super().layout(spacing, ndim or placement.dimension)
        layout = _monai.placed(self.name, plain, placement, spacing is None)
        return layout._replace(is_in_ras=self._is_in_ras(), has_one_place=len(placement.affines) == 1)

    def wrapped(self, result: Any, call: Call) -> Any:
        placement = _monai.placement_of(self.given, self.array.shape, self.takes)
        return _monai.like(self.given, result, placement, call.layouts[call.plan.like], call.layout.grid)


class _CuPyArray(Input):
    def unwrapped(self) -> Raster:
        self.backend = _backend(CuPy)
        return Raster(self.given)


class _DLPackArray(Input):
    """It may be immutable, as JAX's are."""

    accepts_out = False

    def unwrapped(self) -> Raster:
        if self.given.__dlpack_device__()[0] != _dlpack.CUDA:
            return Raster(np.from_dlpack(self.given))
        self.backend = _dlpack.DLPACK
        return Raster(_dlpack.Imported(self.given))

    def wrapped(self, result: Any, call: Call) -> Any:
        exported = result if self.backend is NUMPY else result.original
        has_namespace = hasattr(self.given, "__array_namespace__")
        return self.given.__array_namespace__().from_dlpack(exported) if has_namespace else exported


def grid_of_simpleitk(image: Any) -> Grid:
    direction = np.reshape(image.GetDirection(), (image.GetDimension(), -1))
    return Grid(image.GetSpacing(), _layout.as_matrix(direction), image.GetOrigin())


class _Image(Input):
    """Its library could take an array only by copying it, so the result is written into a new image."""

    accepts_out = False

    def wrapped(self, result: Any, call: Call) -> Any:
        """Only a further image comes here, since the result is made by `new_result`."""
        made = self.new_result(call.layout, Pixels.SCALARS, 0, result.dtype.name)
        assert made is not None
        image, view = made
        view[...] = result
        return image


class _SimpleITKImage(_Image):
    def unwrapped(self) -> Raster:
        return Raster(sys.modules["SimpleITK"].GetArrayViewFromImage(self.given), grid_of_simpleitk(self.given))

    def new_result(self, layout: Layout, pixels: Pixels, components: int, dtype: str) -> tuple[Any, Any]:
        sitk, grid = sys.modules["SimpleITK"], layout.grid
        shape = layout.shape(components)
        kind = sitk.GetImageFromArray(np.zeros([1] * len(shape), dtype), isVector=components > 0).GetPixelID()
        count = math.prod(shape) * np.dtype(dtype).itemsize
        # A new image clears its pages on one thread, which takes far longer than our filter. A filter of SimpleITK's
        # touches them on all threads.
        if count >= _LARGE_IMAGE_BYTES and not components and shape == self.array.shape and self._holds_scalars():
            image = sitk.Clamp(self.given, kind)
        else:
            image = sitk.Image(layout.size, kind, components)
        image.SetSpacing(grid.spacing)
        image.SetDirection(sum(grid.direction, ()))
        image.SetOrigin(grid.origin)
        # SimpleITK's views are read-only since images share their pixels, which this one does not yet.
        memory = (ctypes.c_char * count).from_address(sitk.GetArrayViewFromImage(image).ctypes.data)
        return image, np.frombuffer(memoryview(memory), dtype).reshape(shape)

    def _holds_scalars(self) -> bool:
        return "vector" not in self.given.GetPixelIDTypeAsString()


class _ITKImage(_Image):
    def unwrapped(self) -> Raster:
        itk, image = sys.modules["itk"], self.given
        # A reader's output has neither pixels nor a geometry until this is done.
        if (source := image.GetSource()) is not None:
            source.UpdateLargestPossibleRegion()
        array = itk.array_view_from_image(image)
        if array is None:
            raise ValueError(f"{self.name} has no pixels.")
        direction = _layout.as_matrix(itk.array_from_matrix(image.GetDirection()))
        first = image.TransformIndexToPhysicalPoint(image.GetBufferedRegion().GetIndex())
        return Raster(np.asarray(array), Grid(tuple(image.GetSpacing()), direction, tuple(first)))

    def new_result(self, layout: Layout, pixels: Pixels, components: int, dtype: str) -> tuple[Any, Any]:
        itk = sys.modules["itk"]
        image = self._type_for(layout.dimension, pixels, components, dtype).New()
        own, grid = self.raster.placed, layout.grid
        # On the input's own grid, the result keeps the index at which its region starts.
        stays = (layout.size, grid.direction, grid.origin) == (self.raster.size, own.direction, own.origin)
        image.SetRegions(self.given.GetBufferedRegion() if stays else layout.size)
        image.SetSpacing(grid.spacing)
        image.SetDirection(self.given.GetDirection() if stays else itk.matrix_from_array(np.array(grid.direction)))
        image.SetOrigin(self.given.GetOrigin() if stays else grid.origin)
        image.SetNumberOfComponentsPerPixel(components or 1)
        image.Allocate()
        return image, np.asarray(itk.array_view_from_image(image)).reshape(layout.shape(components))

    def _type_for(self, dimension: int, pixels: Pixels, components: int, dtype: str) -> Any:
        """The one that ITK's own filter gives, or else the nearest that this build of ITK wraps."""
        itk = sys.modules["itk"]
        if pixels in (Pixels.CHANNELS, Pixels.VECTORS, Pixels.SCALARS) and self.array.dtype == dtype:
            if self.array.shape[dimension:] == ((components,) if components else ()):
                return type(self.given)
        real = itk.F if dtype == "float32" else itk.D
        if components == 0:
            return itk.Image[{"uint8": itk.UC, "int32": itk.SI}.get(dtype, real), dimension]
        if pixels is Pixels.TENSORS:
            # ITK's measures are wrapped for tensors of doubles alone.
            return itk.Image[itk.SymmetricSecondRankTensor[itk.D, dimension], dimension]
        pixel = (itk.CovariantVector if pixels is Pixels.GRADIENTS else itk.Vector).get((real, components))
        return itk.Image.get((pixel, dimension)) or itk.VectorImage[real, dimension]


class _DaskArray(Input):
    accepts_out = False
    is_lazy = True

    def unwrapped(self) -> Raster:
        if any(np.isnan(self.given.shape)):
            raise ValueError(f"{self.name} has chunks of unknown size. Call its compute_chunk_sizes() first.")
        return Raster(self.given)


class OperandInput(Input):
    """The program's images. Their pixels may be anywhere, and a result is on the host unless `out` is not."""

    backend = HOST_OR_DEVICE

    def unwrapped(self) -> Raster:
        raster: Raster = self.given.raster_for(self.takes)
        self.is_lazy = is_from(type(raster.pixels), "dask.array", "Array")
        return raster

    def holder(self) -> None:
        return None

    def wrapped(self, result: Any, call: Call) -> Raster:
        plan, own = call.plan, self.raster
        if len(result.shape) == call.layout.dimension:
            kind, in_grid_axes = Pixels.SCALARS, False
        elif plan.pixels in (Pixels.CHANNELS, Pixels.VECTORS) and plan.components == own.components:
            if own.in_grid_axes and call.layout.grid.direction != own.placed.direction:
                raise ValueError(f"{self.name} has components along the axes of its grid, and the result has others.")
            kind, in_grid_axes = own.kind, own.in_grid_axes
        else:
            kind, in_grid_axes = plan.pixels, plan.in_grid_axes
        return own._replace(pixels=result, grid=call.layout.grid, kind=kind, in_grid_axes=in_grid_axes)


@functools.cache
def _backend(kind: Callable[[], Backend]) -> Backend:
    return kind()


def is_from(kind: type, module: str, name: str) -> bool:
    base = getattr(sys.modules.get(module), name, None)
    return isinstance(base, type) and issubclass(kind, base)


@functools.lru_cache(maxsize=256)
def _input_for(kind: type) -> type[Input] | None:
    if is_from(kind, "numpy.ma", "MaskedArray"):
        return None
    if kind is Operand:
        return OperandInput
    if kind is Raster:
        return Constant
    if issubclass(kind, (np.ndarray, list, tuple)):
        return Input
    for module, name, found in (
        ("monai.data.meta_tensor", "MetaTensor", _MetaTensor),
        ("torch", "Tensor", _Tensor),
        ("cupy", "ndarray", _CuPyArray),
        ("dask.array", "Array", _DaskArray),
        ("SimpleITK", "Image", _SimpleITKImage),
    ):
        if is_from(kind, module, name):
            return found
    # Asking itk for a class would load its libraries.
    if any(base.__name__.startswith("itkImageBase") for base in kind.__mro__):
        return _ITKImage
    if hasattr(kind, "__dlpack__"):
        return _DLPackArray
    return Input if hasattr(kind, "__array__") else None


def is_recognised(given: Any) -> bool:
    kind: type = type(given)
    return _input_for(kind) is not None


def recognise(name: str, given: Any, takes: Pixels) -> Input:
    kind: type = type(given)
    found = _input_for(kind)
    if found is None:
        array = "an array without a mask" if is_from(kind, "numpy.ma", "MaskedArray") else "an array"
        raise TypeError(f"{name} must be {array}, or an ITK or SimpleITK image, not {kind.__name__}.")
    return found(name, given, takes)

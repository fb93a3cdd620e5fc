# SPDX-License-Identifier: Apache-2.0
"""Recognises what the caller gave, and makes the result one of its kind."""

import functools
import sys
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from . import _dlpack, _layout, _monai
from ._backends import NUMPY, Backend, CuPy, Torch
from ._layout import Grid, Layout, Pixels
from ._types import KERNEL_TYPE


class Input:
    """A NumPy array, or whatever NumPy makes one of."""

    backend: Backend = NUMPY
    accepts_out = True
    #: Of an image.
    grid: Grid | None = None

    def __init__(self, name: str, given: Any, takes: Pixels) -> None:
        self.name, self.given, self.takes = name, given, takes
        self.array = self.unwrapped()
        self.dtype = self.backend.dtype(self.array)
        if self.dtype not in KERNEL_TYPE:
            raise TypeError(f"{name} must hold real numbers, integers or booleans, not {self.dtype}.")

    def unwrapped(self) -> Any:
        return np.asarray(self.given)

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

    def wrapped(self, result: Any, layout: Layout) -> Any:
        return result


class _Tensor(Input):
    def unwrapped(self) -> Any:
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
        return tensor


def _has_storage(tensor: Any) -> bool:
    """Fake, wrapped and transformed tensors name a device, but hold nothing there."""
    try:
        if type(tensor) is not sys.modules["torch"].Tensor and tensor.untyped_storage().device != tensor.device:
            return False
        return bool(tensor.data_ptr() or not tensor.numel())
    except RuntimeError:
        return False


class _MetaTensor(_Tensor):
    def unwrapped(self) -> Any:
        return super().unwrapped().as_tensor()

    def geometry(self) -> Hashable:
        return _monai.placement_of(self.given, self.array.shape, self.takes)

    def layout(self, spacing: Any, ndim: int | None) -> Layout:
        placement = _monai.placement_of(self.given, self.array.shape, self.takes)
        plain = super().layout(spacing, ndim or placement.dimension)
        return _monai.placed(self.name, plain, placement, spacing is None)

    def wrapped(self, result: Any, layout: Layout) -> Any:
        return _monai.like(self.given, result, _monai.placement_of(self.given, self.array.shape, self.takes), layout)


class _CuPyArray(Input):
    def unwrapped(self) -> Any:
        self.backend = _backend(CuPy)
        return self.given


class _DLPackArray(Input):
    """It may be immutable, as JAX's are."""

    accepts_out = False

    def unwrapped(self) -> Any:
        if self.given.__dlpack_device__()[0] != _dlpack.CUDA:
            return np.from_dlpack(self.given)
        self.backend = _dlpack.DLPACK
        return _dlpack.Imported(self.given)

    def wrapped(self, result: Any, layout: Layout) -> Any:
        exported = result if self.backend is NUMPY else result.original
        has_namespace = hasattr(self.given, "__array_namespace__")
        return self.given.__array_namespace__().from_dlpack(exported) if has_namespace else exported


class _SimpleITKImage(Input):
    accepts_out = False

    def unwrapped(self) -> Any:
        image = self.given
        direction = np.reshape(image.GetDirection(), (image.GetDimension(), -1))
        self.grid = Grid(image.GetSpacing(), _layout.as_matrix(direction), image.GetOrigin())
        return sys.modules["SimpleITK"].GetArrayViewFromImage(image)

    def wrapped(self, result: Any, layout: Layout) -> Any:
        image = sys.modules["SimpleITK"].GetImageFromArray(result, isVector=result.ndim > layout.dimension)
        image.SetSpacing(layout.grid.spacing)
        image.SetDirection(self.given.GetDirection())
        image.SetOrigin(self.given.GetOrigin())
        return image


class _ITKImage(Input):
    accepts_out = False

    def unwrapped(self) -> Any:
        itk, image = sys.modules["itk"], self.given
        # A reader's output has neither pixels nor a geometry until this is done.
        if (source := image.GetSource()) is not None:
            source.UpdateLargestPossibleRegion()
        array = itk.array_view_from_image(image)
        if array is None:
            raise ValueError(f"{self.name} has no pixels.")
        direction = _layout.as_matrix(itk.array_from_matrix(image.GetDirection()))
        first = image.TransformIndexToPhysicalPoint(image.GetBufferedRegion().GetIndex())
        self.grid = Grid(tuple(image.GetSpacing()), direction, tuple(first))
        return np.asarray(array)

    def new_result(self, layout: Layout, pixels: Pixels, components: int, dtype: str) -> tuple[Any, Any]:
        itk = sys.modules["itk"]
        image = self._type_for(layout.dimension, pixels, components, dtype).New()
        image.SetRegions(self.given.GetBufferedRegion())
        image.SetSpacing(layout.grid.spacing)
        image.SetDirection(self.given.GetDirection())
        image.SetOrigin(self.given.GetOrigin())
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
            return itk.Image[itk.UC if dtype == "uint8" else real, dimension]
        if pixels is Pixels.TENSORS:
            # ITK's measures are wrapped for tensors of doubles alone.
            return itk.Image[itk.SymmetricSecondRankTensor[itk.D, dimension], dimension]
        pixel = (itk.CovariantVector if pixels is Pixels.GRADIENTS else itk.Vector).get((real, components))
        return itk.Image.get((pixel, dimension)) or itk.VectorImage[real, dimension]


class DaskArray(Input):
    accepts_out = False

    def unwrapped(self) -> Any:
        if any(np.isnan(self.given.shape)):
            raise ValueError(f"{self.name} has chunks of unknown size. Call its compute_chunk_sizes() first.")
        return self.given


@functools.cache
def _backend(kind: Callable[[], Backend]) -> Backend:
    return kind()


def _is_from(kind: type, module: str, name: str) -> bool:
    base = getattr(sys.modules.get(module), name, None)
    return isinstance(base, type) and issubclass(kind, base)


@functools.lru_cache(maxsize=256)
def _input_for(kind: type) -> type[Input] | None:
    if _is_from(kind, "numpy.ma", "MaskedArray"):
        return None
    if issubclass(kind, (np.ndarray, list, tuple)):
        return Input
    for module, name, found in (
        ("monai.data.meta_tensor", "MetaTensor", _MetaTensor),
        ("torch", "Tensor", _Tensor),
        ("cupy", "ndarray", _CuPyArray),
        ("dask.array", "Array", DaskArray),
        ("SimpleITK", "Image", _SimpleITKImage),
    ):
        if _is_from(kind, module, name):
            return found
    # Asking itk for a class would load its libraries.
    if any(base.__name__.startswith("itkImageBase") for base in kind.__mro__):
        return _ITKImage
    if hasattr(kind, "__dlpack__"):
        return _DLPackArray
    return Input if hasattr(kind, "__array__") else None


def recognise(name: str, given: Any, takes: Pixels) -> Input:
    kind: type = type(given)
    found = _input_for(kind)
    if found is None:
        raise TypeError(f"{name} must be an array without a mask, or an ITK or SimpleITK image, not {kind.__name__}.")
    return found(name, given, takes)

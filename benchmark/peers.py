# SPDX-License-Identifier: Apache-2.0
"""The package's filters, each with its row in the C++ benchmark and the same job in other libraries."""

import importlib
import importlib.util
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import cupy
import numpy as np
import torch
from cupyx.scipy import ndimage

import itk_cuda_features as icf

Call = Callable[[Any], Any]
SPACING = (1.3, 0.8, 0.7)
SCALES = [1, 1.41, 2, 2.83, 4]
#: A turn by 0.3 about z and then by 0.15 about x, in the order of an array's axes, as in the C++ benchmark.
TURN = np.array([[0.98877, 0.14276, 0.04416], [-0.14944, 0.94461, 0.29220], [0.0, -0.29552, 0.95534]])
ORDERS = {"nearest": 0, "linear": 1, "cubic": 3}


def turn_of(shape: tuple[int, ...]) -> Any:
    """The matrix that turns a volume of that shape about its middle."""
    middle = (np.array(shape) - 1) / 2
    return np.column_stack([TURN, middle - TURN @ middle])


def turned(interpolation: Any, volume: Any) -> Any:
    return icf.resample(volume, transform=turn_of(volume.shape), interpolation=interpolation)


class Job(NamedTuple):
    ours: Call
    #: Its row in the C++ benchmark, less the size.
    launcher: str | None = None
    #: The input has a component for each axis, or is one large slice.
    is_field: bool = False
    is_2d: bool = False


JOBS = {
    "gradient": Job(partial(icf.gradient, spacing=SPACING), "gradient"),
    "magnitude": Job(partial(icf.gradient_magnitude, spacing=SPACING), "magnitude"),
    "Laplacian": Job(partial(icf.laplacian, spacing=SPACING), "Laplacian"),
    "derivative": Job(partial(icf.derivative, axis=2), "derivative along x"),
    "Sobel": Job(icf.sobel, "Sobel"),
    "extrema": Job(icf.local_extrema, "extrema"),
    "Jacobian": Job(icf.jacobian_determinant, "Jacobian", is_field=True),
    "discrete Gaussian": Job(partial(icf.discrete_gaussian, sigma=2), "discrete Gaussian, variance 4,"),
    "Gaussian along one axis": Job(partial(icf.recursive_gaussian, sigma=2)),
    "smoothing": Job(partial(icf.smooth, sigma=2), "smoothing, sigma 2,"),
    "smoothing, sigma 8": Job(partial(icf.smooth, sigma=8), "smoothing, sigma 8,"),
    "Gaussian gradient": Job(partial(icf.gaussian_gradient, sigma=2), "Gaussian gradient, sigma 2,"),
    "Gaussian magnitude": Job(partial(icf.gaussian_gradient_magnitude, sigma=2), "Gaussian magnitude, sigma 2,"),
    "Gaussian Laplacian": Job(partial(icf.gaussian_laplacian, sigma=2), "Gaussian Laplacian, sigma 2,"),
    "Hessian": Job(partial(icf.hessian, sigma=2), "Hessian, sigma 2,"),
    "structure tensor": Job(icf.structure_tensor),
    "eigenvalues": Job(partial(icf.eigenvalues, sigma=2)),
    "objectness, 5 scales": Job(icf.multiscale, "objectness, 5 scales,"),
    "vesselness, 5 scales": Job(partial(icf.multiscale, measure="vesselness")),
    "median": Job(icf.median, "median, radius 1,"),
    "bilateral, 2D": Job(partial(icf.bilateral, domain_sigma=1), is_2d=True),
    "unsharp mask": Job(partial(icf.unsharp_mask, spacing=SPACING), "unsharp mask"),
    "Laplacian sharpening": Job(icf.laplacian_sharpening, "Laplacian sharpening"),
    "gradient diffusion, an iteration": Job(
        partial(icf.gradient_diffusion, iterations=1), "gradient diffusion, an iteration,"
    ),
    "curvature diffusion, an iteration": Job(
        partial(icf.curvature_diffusion, iterations=1), "curvature diffusion, an iteration,"
    ),
    "curvature flow, an iteration": Job(partial(icf.curvature_flow, iterations=1), "curvature flow, an iteration,"),
    "zero-crossing edges": Job(partial(icf.zero_crossing_edges, sigma=2**0.5, spacing=SPACING)),
    "Canny, 2D": Job(partial(icf.canny, sigma=2**0.5, lower=80, upper=140), is_2d=True),
    "warp": Job(lambda field: icf.warp(first_component(field), field), is_field=True),
    "Demons, 5 iterations": Job(lambda volume: icf.demons(volume, volume, 5, match_intensities=False)),
    **{f"resample turned, {name}": Job(partial(turned, name), f"resample turned, {name}") for name in ORDERS},
}


class MaskJob(NamedTuple):
    ours: Call
    #: In milliseconds at 512^3.
    target: float
    #: Whether the input is the head itself, and not its mask.
    is_grey: bool = False
    #: The side of the volume for the other libraries, where they would take too long at 512^3.
    length_for_others: int = 512


# ITK's ball of r pixels, which these are, has a radius of r + 0.5.
MASK_JOBS = {
    "brain, binary dilation, ball of 2": MaskJob(partial(icf.dilate, radius=2.5), 0.5),
    "brain, binary dilation, ball of 12": MaskJob(partial(icf.dilate, radius=12.5), 4, length_for_others=256),
    "brain, grey dilation, ball of 2": MaskJob(partial(icf.dilate, radius=2.5, grey=True), 3, is_grey=True),
    "brain, components": MaskJob(icf.label, 2),
    "brain, fill holes": MaskJob(icf.fill_holes, 3),
    "brain, exact distance": MaskJob(partial(icf.distance_map, inside=True), 4),
}


def ball(radius: int) -> Any:
    offsets = np.indices((2 * radius + 1,) * 3) - radius
    return cupy.asarray(np.square(offsets).sum(axis=0) <= (radius + 0.5) ** 2)


def first_component(field: Any) -> Any:
    """An image of the field's size that costs no copy."""
    return field.reshape(3, *field.shape[:3])[0]


def neighbours(volume: Any) -> list[tuple[Any, Any]]:
    """For each axis, the volumes of the previous and the next voxels, with the edge repeated as in ITK."""
    padded = torch.nn.functional.pad(volume[None], (1,) * 6, mode="replicate")[0]

    def shifted(axis: int, step: int) -> Any:
        starts = [1 + step * (other == axis) for other in range(3)]
        return padded[tuple(slice(start, start + volume.shape[i]) for i, start in enumerate(starts))]

    return [(shifted(axis, -1), shifted(axis, 1)) for axis in range(3)]


def compiled() -> dict[str, Call]:
    def gradient(volume: Any) -> Any:
        return torch.stack([(after - before) / 2 for before, after in neighbours(volume)], dim=-1)

    def magnitude(volume: Any) -> Any:
        return torch.sqrt(sum(((after - before) / 2) ** 2 for before, after in neighbours(volume)))

    def laplacian(volume: Any) -> Any:
        return sum(before + after for before, after in neighbours(volume)) - 6 * volume

    return {
        "gradient": torch.compile(gradient),
        "magnitude": torch.compile(magnitude),
        "Laplacian": torch.compile(laplacian),
    }


def with_cupy() -> dict[str, Call]:
    def edged(function: Callable[..., Any], **keywords: Any) -> Call:
        return partial(function, mode="nearest", **keywords)

    def affine(order: int, array: Any) -> Any:
        return ndimage.affine_transform(array, cupy.asarray(turn_of(array.shape)), order=order)

    return {
        **{f"resample turned, {name}": partial(affine, order) for name, order in ORDERS.items()},
        "gradient": cupy.gradient,
        "Laplacian": edged(ndimage.laplace),
        "derivative": edged(ndimage.correlate1d, weights=cupy.array([-0.5, 0, 0.5]), axis=2),
        "Sobel": edged(ndimage.generic_gradient_magnitude, derivative=ndimage.sobel),
        "extrema": lambda array: ndimage.maximum_filter(array, 3) == array,
        "discrete Gaussian": edged(ndimage.gaussian_filter, sigma=2, truncate=2.5),
        "Gaussian along one axis": edged(ndimage.gaussian_filter1d, sigma=2, axis=0),
        "smoothing": edged(ndimage.gaussian_filter, sigma=2),
        "smoothing, sigma 8": edged(ndimage.gaussian_filter, sigma=8),
        "Gaussian magnitude": edged(ndimage.gaussian_gradient_magnitude, sigma=2),
        "Gaussian Laplacian": edged(ndimage.gaussian_laplace, sigma=2),
        "median": edged(ndimage.median_filter, size=3),
        "brain, binary dilation, ball of 2": partial(ndimage.binary_dilation, structure=ball(2)),
        "brain, binary dilation, ball of 12": partial(ndimage.binary_dilation, structure=ball(12)),
        "brain, grey dilation, ball of 2": edged(ndimage.grey_dilation, footprint=ball(2)),
        "brain, components": ndimage.label,
        "brain, fill holes": ndimage.binary_fill_holes,
        "brain, exact distance": partial(ndimage.distance_transform_edt, float64_distances=False),
        # It takes positions, components first. Making them of the displacements is left out.
        "warp": lambda field: ndimage.map_coordinates(
            first_component(field), field.reshape(3, *field.shape[:3]), order=1
        ),
    }


def with_skimage(package: str) -> dict[str, Call]:
    """cuCIM has scikit-image's functions under its own name."""
    feature, filters = (importlib.import_module(f"{package}.{name}") for name in ("feature", "filters"))
    hessian = partial(feature.hessian_matrix, sigma=2, mode="nearest", use_gaussian_derivatives=True)
    jobs: dict[str, Call] = {
        "Laplacian": filters.laplace,
        "Sobel": filters.sobel,
        "smoothing": partial(filters.gaussian, sigma=2),
        "Hessian": hessian,
        "structure tensor": partial(feature.structure_tensor, sigma=2),
        "eigenvalues": lambda array: feature.hessian_matrix_eigvals(hessian(array)),
        "objectness, 5 scales": partial(filters.frangi, sigmas=SCALES, gamma=5, mode="nearest"),
        "vesselness, 5 scales": partial(filters.sato, sigmas=SCALES, mode="nearest"),
        "median": filters.median,
        "unsharp mask": partial(filters.unsharp_mask, preserve_range=True),
        "Canny, 2D": partial(feature.canny, sigma=2**0.5, low_threshold=640, high_threshold=1120),
    }
    if package == "skimage":
        restoration = importlib.import_module("skimage.restoration")
        jobs["bilateral, 2D"] = partial(restoration.denoise_bilateral, win_size=7, sigma_color=50)
    else:
        measure, morphology = (importlib.import_module(f"{package}.{name}") for name in ("measure", "morphology"))
        distances = importlib.import_module("cucim.core.operations.morphology")
        jobs |= {
            "brain, binary dilation, ball of 2": partial(morphology.binary_dilation, footprint=ball(2)),
            "brain, binary dilation, ball of 12": partial(morphology.binary_dilation, footprint=ball(12)),
            "brain, grey dilation, ball of 2": partial(morphology.dilation, footprint=ball(2)),
            "brain, components": partial(measure.label, connectivity=1),
            "brain, exact distance": distances.distance_transform_edt,
        }
    return jobs


def with_simpleitk() -> dict[str, Call]:
    import SimpleITK as sitk

    def register(image: Any) -> Any:
        demons = sitk.DemonsRegistrationFilter()
        demons.SetNumberOfIterations(5)
        demons.SetMaximumRMSError(0)
        return demons.Execute(image, image)

    def affine(interpolator: int, image: Any) -> Any:
        matrix = turn_of(image.GetSize()[::-1])[::-1]
        transform = sitk.AffineTransform(matrix[:, 2::-1].ravel().tolist(), matrix[:, 3].tolist())
        return sitk.Resample(image, transform, interpolator)

    interpolators = sitk.sitkNearestNeighbor, sitk.sitkLinear, sitk.sitkBSpline
    return {
        **{f"resample turned, {name}": partial(affine, how) for name, how in zip(ORDERS, interpolators, strict=True)},
        "gradient": sitk.Gradient,
        "magnitude": sitk.GradientMagnitude,
        "Laplacian": sitk.Laplacian,
        "derivative": sitk.Derivative,
        "Sobel": sitk.SobelEdgeDetection,
        "Jacobian": sitk.DisplacementFieldJacobianDeterminant,
        "discrete Gaussian": partial(sitk.DiscreteGaussian, variance=4.0),
        "Gaussian along one axis": partial(sitk.RecursiveGaussian, sigma=2, direction=2),
        "smoothing": partial(sitk.SmoothingRecursiveGaussian, sigma=2),
        "Gaussian gradient": partial(sitk.GradientRecursiveGaussian, sigma=2),
        "Gaussian magnitude": partial(sitk.GradientMagnitudeRecursiveGaussian, sigma=2),
        "Gaussian Laplacian": partial(sitk.LaplacianRecursiveGaussian, sigma=2),
        "median": sitk.Median,
        "bilateral, 2D": partial(sitk.Bilateral, domainSigma=1),
        "unsharp mask": sitk.UnsharpMask,
        "Laplacian sharpening": sitk.LaplacianSharpening,
        "gradient diffusion, an iteration": partial(
            sitk.GradientAnisotropicDiffusion, timeStep=0.06, numberOfIterations=1
        ),
        "curvature diffusion, an iteration": partial(sitk.CurvatureAnisotropicDiffusion, numberOfIterations=1),
        "curvature flow, an iteration": partial(sitk.CurvatureFlow, numberOfIterations=1),
        "zero-crossing edges": partial(sitk.ZeroCrossingBasedEdgeDetection, variance=2, maximumError=0.01),
        "Canny, 2D": partial(sitk.CannyEdgeDetection, lowerThreshold=80, upperThreshold=140, variance=[2, 2]),
        "Demons, 5 iterations": register,
    }


class Peer(NamedTuple):
    name: str
    jobs: dict[str, Call]
    #: Makes the peer's own kind of input from ours, which is not timed.
    convert: Call


def on_the_device() -> Iterator[Peer]:
    yield Peer("torch.compile", compiled(), lambda tensor: tensor)
    yield Peer("CuPy", with_cupy(), cupy.from_dlpack)
    if importlib.util.find_spec("cucim"):
        yield Peer("cuCIM", with_skimage("cucim.skimage"), cupy.from_dlpack)


def on_the_host() -> Iterator[Peer]:
    import SimpleITK as sitk

    yield Peer("SimpleITK", with_simpleitk(), sitk.GetImageFromArray)
    if importlib.util.find_spec("skimage"):
        yield Peer("scikit-image", with_skimage("skimage"), np.asarray)

# SPDX-License-Identifier: Apache-2.0
"""Every wrapped instantiation against ITK's own."""

from pathlib import Path

import itk
import numpy as np
import pytest

DIFFERENCES, GAUSSIANS, MEASURES = 1e-6, 1e-5, 1e-4

# The name without "Cuda", the tolerance, and parameters that are not the defaults.
FILTERS = {
    "GradientImageFilter": (DIFFERENCES, {}),
    "GradientMagnitudeImageFilter": (DIFFERENCES, {"use_image_spacing": False}),
    "LaplacianImageFilter": (DIFFERENCES, {}),
    "DerivativeImageFilter": (DIFFERENCES, {"order": 2, "direction": 1}),
    "SobelEdgeDetectionImageFilter": (DIFFERENCES, {}),
    "DisplacementFieldJacobianDeterminantFilter": (DIFFERENCES, {}),
    "VectorGradientMagnitudeImageFilter": (DIFFERENCES, {"use_principle_components": False}),
    "RecursiveGaussianImageFilter": (GAUSSIANS, {"sigma": 2.0, "direction": 1}),
    "SmoothingRecursiveGaussianImageFilter": (GAUSSIANS, {"sigma": 2.0}),
    "GradientRecursiveGaussianImageFilter": (GAUSSIANS, {"sigma": 2.0}),
    "GradientMagnitudeRecursiveGaussianImageFilter": (GAUSSIANS, {"sigma": 1.5}),
    "LaplacianRecursiveGaussianImageFilter": (GAUSSIANS, {"sigma": 1.5}),
    "HessianRecursiveGaussianImageFilter": (GAUSSIANS, {"sigma": 2.0, "normalize_across_scale": True}),
    "DiscreteGaussianImageFilter": (GAUSSIANS, {"variance": 2.0}),
    "SymmetricEigenAnalysisImageFilter": (DIFFERENCES, {}),
    "HessianToObjectnessMeasureImageFilter": (MEASURES, {"gamma": 20.0}),
    "Hessian3DToVesselnessMeasureImageFilter": (MEASURES, {"alpha1": 0.7}),
    "MultiScaleHessianBasedMeasureImageFilter": (MEASURES, {"sigma_minimum": 1.0, "number_of_sigma_steps": 2}),
    "CannyEdgeDetectionImageFilter": (0, {"variance": 2.0, "lower_threshold": 0.5, "upper_threshold": 1.5}),
}


def noise(image_type):
    """An anisotropic image whose first two axes are swapped."""
    dimension = image_type.GetImageDimension()
    image = image_type.New()
    image.SetRegions([29, 23, 19][:dimension])
    image.Allocate()
    image.SetSpacing([0.7, 1.1, 1.6][:dimension])
    image.SetDirection(itk.matrix_from_array(np.eye(dimension)[[1, 0, 2][:dimension]]))
    pixels = itk.array_view_from_image(image)
    pixels[...] = np.random.default_rng(1).uniform(0, 100, pixels.shape)
    return image


def input_for(name, key):
    if name.startswith(("HessianTo", "Hessian3D", "SymmetricEigen")):
        dimension = 3 if name.startswith("Hessian3D") else key[0].GetImageDimension()
        return itk.hessian_recursive_gaussian_image_filter(noise(itk.Image[itk.F, dimension]))
    return noise(key[0])


def values_of(image):
    """Pixel by pixel, since ITK has no NumPy view of every image that it wraps."""
    if image.GetNumberOfComponentsPerPixel() == 1:
        return itk.array_from_image(image)
    size = list(image.GetBufferedRegion().GetSize())
    components = range(image.GetNumberOfComponentsPerPixel())
    return np.array([[image.GetPixel(index).GetElement(c) for c in components] for index in np.ndindex(*size)])


def assert_close(actual, expected, tolerance):
    assert actual.shape == expected.shape and actual.dtype == expected.dtype
    assert expected.any()
    difference = np.abs(actual.astype(np.float64) - expected)
    if np.issubdtype(expected.dtype, np.integer):
        # Truncation may differ where the real value is nearly whole.
        assert difference.max() <= 1 and difference.mean() < 0.01
    else:
        assert difference.max() <= tolerance * np.abs(expected).max()


@pytest.mark.parametrize("name", FILTERS)
def test_gives_itks_result(name, on_gpu):
    tolerance, parameters = FILTERS[name]
    template = getattr(itk, "Cuda" + name)
    assert template.keys()
    for key in template.keys():
        image = input_for(name, key)
        if name.startswith("SymmetricEigen"):
            parameters = {"dimension": image.GetImageDimension()}
        reference = getattr(itk, name)[key].New(image, **parameters)
        tested = template[key].New(image, GPUEnabled=on_gpu, **parameters)
        for instance in (reference, tested):
            if name.startswith("MultiScale"):
                instance.SetHessianToMeasureFilter(itk.HessianToObjectnessMeasureImageFilter[key[1:]].New())
            instance.Update()
        assert tested.GetRanOnGPU() == on_gpu
        assert tested.GetNumberOfIndexedOutputs() == reference.GetNumberOfIndexedOutputs()
        actual, expected = values_of(tested.GetOutput()), values_of(reference.GetOutput())
        if name.startswith("LaplacianRecursive") and np.issubdtype(expected.dtype, np.unsignedinteger):
            # A negative result is undefined in an unsigned type.
            defined = values_of(itk.laplacian_recursive_gaussian_image_filter(image.astype(itk.F), **parameters)) >= 0
            actual, expected = actual[defined], expected[defined]
        assert_close(actual, expected, tolerance)


def test_local_extrema(on_gpu):
    for input_type, output_type in itk.CudaLocalExtremaImageFilter.keys():
        image = noise(input_type)
        peaks = [(5, 3, 2)[: image.GetImageDimension()], (1, 9, 7)[: image.GetImageDimension()]]
        for peak in peaks:
            image.SetPixel(peak, 120)
        extrema = itk.CudaLocalExtremaImageFilter[input_type, output_type].New(image, threshold=110, GPUEnabled=on_gpu)
        extrema.Update()
        assert extrema.GetRanOnGPU() == on_gpu
        assert extrema.GetIndices() == peaks
        assert [tuple(index[::-1]) for index in np.argwhere(itk.array_view_from_image(extrema.GetOutput()))] == peaks


@pytest.mark.host
def test_every_filter_is_tested_and_has_a_function():
    headers = (Path(__file__).parents[2] / "include").glob("itkCuda*Filter.h")
    names = {header.stem.removeprefix("itkCuda") for header in headers if not header.stem.startswith("itkCudaFeatures")}
    assert names == {*FILTERS, "LocalExtremaImageFilter", "StencilImageFilter"}
    for name in names - {"StencilImageFilter"}:
        function = getattr(itk, itk.support.helpers.camel_to_snake_case("Cuda" + name))
        assert function.process_object is getattr(itk, "Cuda" + name)

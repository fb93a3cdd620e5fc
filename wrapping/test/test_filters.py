# SPDX-License-Identifier: Apache-2.0
"""Every wrapped instantiation against ITK's own."""

from pathlib import Path

import itk
import numpy as np
import pytest
from images import assert_close, labels, noise, values_of
from pairs import assert_same_output, updated_pairs
from test_masks import MASK_FILTERS
from test_registration import DEMONS, METRICS

EXACT, DIFFERENCES, GAUSSIANS, ITERATIONS, CURVATURE, MEASURES, N4 = 0, 1e-6, 1e-5, 1e-5, 5e-5, 1e-4, 2e-3
STEPS = {"number_of_iterations": 3, "time_step": 0.03}
DIFFUSION = STEPS | {"conductance_parameter": 2.0}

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
    "CannyEdgeDetectionImageFilter": (EXACT, {"variance": 2.0, "lower_threshold": 0.5, "upper_threshold": 1.5}),
    "DiscreteGaussianDerivativeImageFilter": (GAUSSIANS, {"variance": 2.0, "order": 1}),
    "DifferenceOfGaussiansGradientImageFilter": (DIFFERENCES, {"width": 3}),
    "ZeroCrossingImageFilter": (EXACT, {"foreground_value": 9}),
    "ZeroCrossingBasedEdgeDetectionImageFilter": (EXACT, {"variance": 2.0}),
    "LaplacianSharpeningImageFilter": (GAUSSIANS, {"use_image_spacing": False}),
    "UnsharpMaskImageFilter": (GAUSSIANS, {"sigma": 1.5, "amount": 0.8}),
    "GradientAnisotropicDiffusionImageFilter": (ITERATIONS, DIFFUSION),
    "CurvatureAnisotropicDiffusionImageFilter": (CURVATURE, DIFFUSION),
    "VectorGradientAnisotropicDiffusionImageFilter": (ITERATIONS, DIFFUSION),
    "CurvatureFlowImageFilter": (ITERATIONS, STEPS),
    "GradientVectorFlowImageFilter": (ITERATIONS, {"iteration_num": 3, "time_step": 1e-5, "noise_level": 2000.0}),
    "MedianImageFilter": (EXACT, {"radius": 2}),
    "BilateralImageFilter": (GAUSSIANS, {"domain_sigma": 1.0, "range_sigma": 30.0}),
    "ClampImageFilter": (EXACT, {"bounds": (20, 70)}),
    "BinaryThresholdImageFilter": (EXACT, {"lower_threshold": 20, "upper_threshold": 70, "inside_value": 9}),
    "SigmoidImageFilter": (DIFFERENCES, {"alpha": 15.0, "beta": 40.0, "output_minimum": 5, "output_maximum": 120}),
    "RescaleIntensityImageFilter": (DIFFERENCES, {"output_minimum": 5, "output_maximum": 120}),
    "IntensityWindowingImageFilter": (
        DIFFERENCES,
        {"window_minimum": 20, "window_maximum": 70, "output_minimum": 5, "output_maximum": 122},
    ),
    "ShiftScaleImageFilter": (DIFFERENCES, {"shift": 3.0, "scale": 0.75}),
    "VectorMagnitudeImageFilter": (DIFFERENCES, {}),
    "ShrinkImageFilter": (EXACT, {"shrink_factors": 2}),
    "BinShrinkImageFilter": (EXACT, {"shrink_factors": 3}),
    "ExpandImageFilter": (DIFFERENCES, {"expand_factors": 2}),
}
WITH_OWN_TESTS = {
    "CastImageFilter",
    "HausdorffDistanceImageFilter",
    "HistogramMatchingImageFilter",
    "LabelStatisticsImageFilter",
    "LocalExtremaImageFilter",
    "MinimumMaximumImageFilter",
    "N4BiasFieldCorrectionImageFilter",
    "OtsuThresholdImageFilter",
    "RelabelComponentImageFilter",
    "ResampleImageFilter",
    "StatisticsImageFilter",
    "StructureTensorImageFilter",
    "SyNImageRegistrationMethod",
    "TransformToDisplacementFieldFilter",
    "WarpImageFilter",
    *DEMONS,
    *MASK_FILTERS,
    *METRICS,
}
NOT_WRAPPED = {
    "BSplineControlPointImageFilter",
    "ExponentialDisplacementFieldImageFilter",
    "FastSymmetricForcesDemonsRegistrationFilter",
    "StencilImageFilter",
}


def input_for(name, key):
    if name.startswith(("HessianTo", "Hessian3D", "SymmetricEigen")):
        dimension = 3 if name.startswith("Hessian3D") else key[0].GetImageDimension()
        return itk.hessian_recursive_gaussian_image_filter(noise(itk.Image[itk.F, dimension]))
    image = noise(key[0])
    if name == "ZeroCrossingImageFilter":
        itk.array_view_from_image(image)[...] -= 50
    return image


def parameters_for(name, image):
    parameters = FILTERS[name][1]
    if name.startswith("SymmetricEigen"):
        return parameters | {"dimension": image.GetImageDimension()}
    if name.startswith("DiscreteGaussianDerivative") and np.issubdtype(image.dtype, np.unsignedinteger):
        # A negative result is undefined in an unsigned type.
        return parameters | {"order": 0}
    return parameters


@pytest.mark.parametrize("name", FILTERS)
def test_gives_itks_result(name, on_gpu):
    template = getattr(itk, "Cuda" + name)
    assert template.keys()
    for key in template.keys():
        image = input_for(name, key)
        parameters = parameters_for(name, image)
        reference = getattr(itk, name)[key].New(image, **parameters)
        tested = template[key].New(image, GPUEnabled=on_gpu, **parameters)
        for instance in (reference, tested):
            if name.startswith("MultiScale"):
                instance.SetHessianToMeasureFilter(itk.HessianToObjectnessMeasureImageFilter[key[1:]].New())
            instance.Update()
        assert tested.GetRanOnGPU() == on_gpu
        assert isinstance(tested, type(reference)) or name.startswith("Canny")
        assert tested.GetNumberOfIndexedOutputs() == reference.GetNumberOfIndexedOutputs()
        actual, expected = values_of(tested.GetOutput()), values_of(reference.GetOutput())
        if name.startswith("LaplacianRecursive") and np.issubdtype(expected.dtype, np.unsignedinteger):
            # A negative result is undefined in an unsigned type.
            defined = values_of(itk.laplacian_recursive_gaussian_image_filter(image.astype(itk.F), **parameters)) >= 0
            actual, expected = actual[defined], expected[defined]
        assert_close(actual, expected, FILTERS[name][0])


def test_cast(on_gpu):
    assert itk.CudaCastImageFilter.keys()
    for key in itk.CudaCastImageFilter.keys():
        of_any_length = [itk.template(image_type)[0] is itk.VectorImage for image_type in key]
        length = 3 if of_any_length[1] else key[1].New().GetNumberOfComponentsPerPixel()
        image = noise(key[0], length if of_any_length[0] else None)
        # Into a VectorImage, ITK gets the first pixel of each work unit wrong, and TBB's units differ between runs.
        reference = itk.CastImageFilter[key].New(image, number_of_work_units=1)
        tested = itk.CudaCastImageFilter[key].New(image, number_of_work_units=1, GPUEnabled=on_gpu)
        reference.Update()
        tested.Update()
        assert tested.GetRanOnGPU() == on_gpu
        actual, expected = values_of(tested.GetOutput()), values_of(reference.GetOutput())
        if of_any_length == [False, True]:
            first = (0,) * image.GetImageDimension()
            expected[first] = values_of(image)[first]
        assert_close(actual, expected, EXACT)


def test_structure_tensor(on_gpu):
    assert itk.CudaStructureTensorImageFilter.keys()
    for key in itk.CudaStructureTensorImageFilter.keys():
        image = noise(key[0])
        tested = itk.CudaStructureTensorImageFilter[key].New(
            image, gradient_sigma=1.5, integration_sigma=2.5, use_image_direction=False, GPUEnabled=on_gpu
        )
        tested.Update()
        assert tested.GetRanOnGPU() == on_gpu

        dimension = image.GetImageDimension()
        gradient_type = itk.Image[itk.CovariantVector[itk.F, dimension], dimension]
        gradient = values_of(
            itk.gradient_recursive_gaussian_image_filter(
                image, sigma=1.5, use_image_direction=False, ttype=(key[0], gradient_type)
            )
        )
        components = []
        for row, column in zip(*np.triu_indices(dimension), strict=True):
            product = itk.image_from_array(gradient[..., row] * gradient[..., column])
            product.SetSpacing(image.GetSpacing())
            components.append(values_of(itk.smoothing_recursive_gaussian_image_filter(product, sigma=2.5)))
        actual = values_of(tested.GetOutput())
        assert_close(actual, np.stack(components, axis=-1).astype(actual.dtype), GAUSSIANS)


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


def test_histogram_matching(on_gpu):
    def parameters(image_type, _):
        reference = noise(image_type)
        itk.array_view_from_image(reference)[...] **= 2
        return {"source_image": noise(image_type), "reference_image": reference, "number_of_match_points": 7}

    for tested, reference in updated_pairs("HistogramMatchingImageFilter", on_gpu, parameters):
        assert_same_output(tested, reference, EXACT)


def test_n4(on_gpu):
    def parameters(image_type, mask_type, _):
        image = labels(image_type)
        pixels = itk.array_view_from_image(image)
        pixels[...] = (50 + 30 * pixels) * (0.8 + np.indices(pixels.shape).sum(axis=0) / 200)
        return {
            "input": image,
            "mask_image": labels(mask_type),
            "number_of_fitting_levels": 2,
            "maximum_number_of_iterations": [2, 1],
            "convergence_threshold": 0,
        }

    for tested, reference in updated_pairs("N4BiasFieldCorrectionImageFilter", on_gpu, parameters):
        assert_same_output(tested, reference, N4)
        assert np.abs(values_of(tested.GetOutput()) - values_of(tested.GetInput()).astype(float)).max() > 1
        assert tested.GetCurrentLevel() == reference.GetCurrentLevel()
        measurement = reference.GetCurrentConvergenceMeasurement()
        assert tested.GetCurrentConvergenceMeasurement() == pytest.approx(measurement, rel=2e-2)


@pytest.mark.host
def test_every_class_is_tested_and_every_filter_has_a_function():
    headers = (Path(__file__).parents[2] / "include").glob("itkCuda*.h")
    names = {header.stem.removeprefix("itkCuda") for header in headers if "Features" not in header.stem}
    assert names == {*FILTERS, *WITH_OWN_TESTS, *NOT_WRAPPED}
    for name in names - NOT_WRAPPED - {*METRICS}:
        function = getattr(itk, itk.support.helpers.camel_to_snake_case("Cuda" + name))
        assert function.process_object is getattr(itk, "Cuda" + name)

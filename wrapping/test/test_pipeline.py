# SPDX-License-Identifier: Apache-2.0
"""The filters as Python's users call them."""

import gc
import subprocess
import sys

import itk
import numpy as np
import pytest


def test_function_takes_an_array(on_gpu):
    z, y, x = np.mgrid[:5, :6, :7]
    gradient = itk.cuda_gradient_image_filter((x + 2 * y + 3 * z).astype(np.float32), GPUEnabled=on_gpu)
    assert isinstance(gradient, np.ndarray)
    assert (gradient[1:-1, 1:-1, 1:-1] == [1, 2, 3]).all()


@pytest.mark.host
def test_follows_one_of_itks_filters_in_a_new_process():
    """The first filter of a process chooses the threader, which the module's own ITKCommon must have too."""
    code = """
import itk, numpy
smoothed = itk.median_image_filter(numpy.full((8, 8), 3, numpy.float32))
assert (itk.cuda_shift_scale_image_filter(smoothed, scale=2.0, GPUEnabled=False) == 6).all()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_gaussian_gradient_of_a_volume_has_three_components(volume, on_gpu):
    gradient = itk.cuda_gradient_recursive_gaussian_image_filter(volume, GPUEnabled=on_gpu)
    assert gradient.GetNumberOfComponentsPerPixel() == 3


def test_canny_returns_one_image_and_keeps_the_strength(volume, on_gpu):
    canny = itk.CudaCannyEdgeDetectionImageFilter.New(volume, variance=2.0, GPUEnabled=on_gpu)
    canny.Update()
    strength = itk.array_from_image(canny.GetNonMaximumSuppressionImage())
    edges = itk.cuda_canny_edge_detection_image_filter(volume, variance=2.0, GPUEnabled=on_gpu)
    assert strength.any()
    assert np.array_equal(itk.array_from_image(edges) == 1, strength > 0)


def test_chain_with_a_released_image(volume, on_gpu):
    smoother = itk.CudaSmoothingRecursiveGaussianImageFilter.New(volume, sigma=2.0, GPUEnabled=on_gpu)
    smoother.ReleaseDataFlagOn()
    magnitude = itk.CudaGradientMagnitudeImageFilter.New(smoother, GPUEnabled=on_gpu)
    magnitude.Update()
    assert smoother.GetRanOnGPU() == magnitude.GetRanOnGPU() == on_gpu
    expected = itk.gradient_magnitude_image_filter(itk.smoothing_recursive_gaussian_image_filter(volume, sigma=2.0))
    np.testing.assert_allclose(itk.array_from_image(magnitude.GetOutput()), itk.array_from_image(expected), atol=1e-4)


def test_filter_owns_its_boundary_condition(on_gpu):
    image = itk.image_from_array(np.tile(np.float32([0, 1, 4, 9]), (3, 1)))
    gradient = itk.CudaGradientImageFilter.New(image, GPUEnabled=on_gpu)
    gradient.OverrideBoundaryCondition(itk.PeriodicBoundaryCondition[type(image)]())
    gc.collect()
    gradient.Update()
    assert list(itk.array_from_image(gradient.GetOutput())[1, :, 0]) == [-4, 2, 4, -2]


def test_errors_are_exceptions(volume, on_gpu):
    with pytest.raises(RuntimeError, match="not an axis"):
        itk.cuda_derivative_image_filter(volume, direction=3, GPUEnabled=on_gpu)


@pytest.mark.host
@pytest.mark.parametrize(
    ("name", "flag"),
    [
        ("CudaMedianImageFilter", "GPUEnabled"),
        ("CudaSmoothingRecursiveGaussianImageFilter", "Approximate"),
        ("CudaCurvatureFlowImageFilter", "ObserversReadOutput"),
        ("CudaGradientAnisotropicDiffusionImageFilter", "OnlyInChains"),
    ],
)
def test_settings_of_the_base_classes(volume, name, flag):
    instance = getattr(itk, name).New(volume, device=1, **{flag: True})
    assert instance.GetDevice() == 1
    for switch in ("Off", "On"):
        getattr(instance, flag + switch)()
        assert getattr(instance, "Get" + flag)() == (switch == "On")


def test_intensity_filters_report_what_they_measured(volume, on_gpu):
    pixels = itk.array_from_image(volume)
    rescale = itk.CudaRescaleIntensityImageFilter[type(volume), itk.Image[itk.UC, 3]].New(volume, GPUEnabled=on_gpu)
    shift = itk.CudaShiftScaleImageFilter.New(rescale, shift=100.0, GPUEnabled=on_gpu)
    shift.Update()
    assert rescale.GetRanOnGPU() == shift.GetRanOnGPU() == on_gpu
    assert (rescale.GetInputMinimum(), rescale.GetInputMaximum()) == (pixels.min(), pixels.max())
    assert shift.GetOverflowCount() == np.count_nonzero(itk.array_from_image(rescale.GetOutput()) > 155) > 0


def test_structure_tensor_feeds_the_eigenanalysis(volume, on_gpu):
    tensor = itk.CudaStructureTensorImageFilter.New(volume, GPUEnabled=on_gpu)
    eigenvalues = itk.CudaSymmetricEigenAnalysisImageFilter.New(tensor, dimension=3, GPUEnabled=on_gpu)
    eigenvalues.Update()
    assert tensor.GetRanOnGPU() == eigenvalues.GetRanOnGPU() == on_gpu
    trace = tensor.GetOutput().GetPixel((9, 8, 7)).GetTrace()
    assert trace > 0
    assert sum(eigenvalues.GetOutput().GetPixel((9, 8, 7)).GetElement(c) for c in range(3)) == pytest.approx(trace)

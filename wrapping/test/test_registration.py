# SPDX-License-Identifier: Apache-2.0
"""Every wrapped instantiation of the Demons filters, the warp, the metrics and SyN against ITK's own."""

import itk
import numpy as np
import pytest
from images import noise, values_of
from pairs import assert_same_output, updated_pairs

DEMONS = ["DemonsRegistrationFilter", "DiffeomorphicDemonsRegistrationFilter"]
METRICS = [
    f"{kind}ImageToImageMetricv4"
    for kind in ("ANTSNeighborhoodCorrelation", "Correlation", "MattesMutualInformation", "MeanSquares")
]


def waves(image_type, shift):
    """A smooth pattern, moved by `shift` pixels along each axis."""
    image = noise(image_type)
    pixels = itk.array_view_from_image(image)
    if np.issubdtype(pixels.dtype, np.integer):
        # Unless the spacing is exact in binary, ITK's rounding lowers a tenth of the integers in a warp by zero.
        image.SetSpacing([0.5, 1, 2][: pixels.ndim])
    pixels[...] = 60 + 50 * np.sin((np.indices(pixels.shape) + shift) / 3).prod(axis=0)
    return image


def demons(template, key, **parameters):
    fixed, moving = waves(key[0], 0), waves(key[1], 0.8)
    return template[key].New(fixed_image=fixed, moving_image=moving, number_of_iterations=3, **parameters)


@pytest.mark.parametrize("name", DEMONS)
def test_demons_gives_itks_field(name, on_gpu):
    template = getattr(itk, "Cuda" + name)
    assert template.keys()
    for key in template.keys():
        reference = demons(getattr(itk, name), key, standard_deviations=1.5)
        tested = demons(template, key, standard_deviations=1.5, GPUEnabled=on_gpu)
        reference.Update()
        tested.Update()
        assert tested.GetRanOnGPU() == on_gpu
        actual, expected = values_of(tested.GetOutput()), values_of(reference.GetOutput())
        assert np.abs(expected).max() > 0.3
        error = (actual - expected) / min(reference.GetOutput().GetSpacing())
        # In pixels. Where the warped image is truncated, ITK differs that much from itself at another origin.
        truncates = name.startswith("Diffeomorphic") and np.issubdtype(tested.GetMovingImage().dtype, np.integer)
        assert np.abs(error).max() <= (5e-2 if truncates else 1e-2)
        assert np.sqrt(np.mean(error**2)) <= (1.2e-3 if truncates else 1e-4)
        assert tested.GetMetric() == pytest.approx(reference.GetMetric(), rel=1e-3)


@pytest.mark.parametrize("name", DEMONS)
def test_observer_reads_each_iterations_metric(name, on_gpu):
    key = itk.Image[itk.F, 2], itk.Image[itk.F, 2], itk.Image[itk.Vector[itk.F, 2], 2]

    def metrics_of(registration):
        metrics = []
        registration.AddObserver(itk.IterationEvent(), lambda: metrics.append(registration.GetMetric()))
        registration.Update()
        return metrics

    tested = demons(getattr(itk, "Cuda" + name), key, observers_read_output=False, GPUEnabled=on_gpu)
    metrics = metrics_of(tested)
    assert tested.GetRanOnGPU() == on_gpu
    assert len(metrics) == 3 and metrics[-1] < metrics[0]
    assert metrics == pytest.approx(metrics_of(demons(getattr(itk, name), key)), rel=1e-3)


def test_warp_gives_itks_image(on_gpu):
    def parameters(image_type, _, field_type):
        image, field = noise(image_type), noise(field_type)
        vectors = itk.array_view_from_image(field)
        vectors[...] = (vectors - 50) / 20
        return {
            "input": image,
            "displacement_field": field,
            "output_parameters_from_image": image,
            "edge_padding_value": 7,
        }

    for tested, reference in updated_pairs("WarpImageFilter", on_gpu, parameters):
        assert_same_output(tested, reference, 1e-5)


@pytest.mark.parametrize("name", METRICS)
def test_metric_gives_itks_value_and_derivative(name, on_gpu):
    def evaluate(metric, key):
        transform = itk.TranslationTransform[itk.D, key[0].GetImageDimension()].New()
        transform.Translate([0.2, -0.3, 0.1][: key[0].GetImageDimension()])
        metric.SetFixedImage(waves(key[0], 0))
        metric.SetMovingImage(waves(key[1], 0.8))
        metric.SetMovingTransform(transform)
        metric.Initialize()
        derivative = itk.Array[itk.D]()
        metric.GetDerivative(derivative)
        return metric.GetValue(), np.array([derivative.GetElement(i) for i in range(derivative.GetSize())])

    template = getattr(itk, "Cuda" + name)
    assert template.keys()
    for key in template.keys():
        tested = template[key].New(GPUEnabled=on_gpu)
        value, derivative = evaluate(tested, key)
        expected_value, expected_derivative = evaluate(getattr(itk, name)[key].New(), key)
        assert tested.GetRanOnGPU() == on_gpu
        assert value == pytest.approx(expected_value, rel=1e-5)
        assert np.linalg.norm(derivative - expected_derivative) < 1e-4 * np.linalg.norm(expected_derivative)


def test_syn_gives_itks_field(on_gpu):
    def parameters(fixed_type, moving_type):
        return {
            "fixed_image": waves(fixed_type, 0),
            "moving_image": waves(moving_type, 0.8),
            "metric": itk.MeanSquaresImageToImageMetricv4[fixed_type, moving_type].New(),
            "number_of_levels": 1,
            # New() spreads a list over the setter's arguments.
            "smoothing_sigmas_per_level": [[0]],
            "number_of_iterations_per_level": [[3]],
        }

    for pair in updated_pairs("SyNImageRegistrationMethod", on_gpu, parameters):
        fields = [method.GetModifiableTransform().GetDisplacementField() for method in pair]
        actual, expected = map(values_of, fields)
        assert np.abs(expected).max() > 0.3
        error = (actual - expected) / min(fields[1].GetSpacing())
        assert np.abs(error).max() <= 1e-2 and np.sqrt(np.mean(error**2)) <= 1e-4

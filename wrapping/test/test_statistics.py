# SPDX-License-Identifier: Apache-2.0
"""Every wrapped instantiation of the threshold, the statistics and the tables of labels against ITK's own."""

import pytest
from images import labels, noise
from pairs import assert_same_output, updated_pairs


def results(instance, names, *arguments):
    return [getattr(instance, "Get" + name)(*arguments) for name in names.split()]


def test_otsu(on_gpu):
    def parameters(image_type, mask_type):
        return {"input": noise(image_type), "mask_image": labels(mask_type), "mask_value": 1, "inside_value": 9}

    for tested, reference in updated_pairs("OtsuThresholdImageFilter", on_gpu, parameters):
        assert_same_output(tested, reference)
        assert tested.GetThreshold() == reference.GetThreshold() > 0


@pytest.mark.parametrize(
    ("name", "getters"),
    [("MinimumMaximumImageFilter", "Minimum Maximum"), ("StatisticsImageFilter", "Minimum Maximum Sum Mean Variance")],
)
def test_whole_image(name, getters, on_gpu):
    for tested, reference in updated_pairs(name, on_gpu, lambda image_type: {"input": noise(image_type)}):
        assert results(tested, getters) == pytest.approx(results(reference, getters), rel=1e-12)
        assert tested.GetMaximum() >= 99


def test_relabel(on_gpu):
    def parameters(image_type, _):
        image = noise(image_type)
        return {"input": image, "minimum_object_size": image.GetBufferedRegion().GetNumberOfPixels() // 100}

    getters = "NumberOfObjects OriginalNumberOfObjects SizeOfObjectsInPixels SizeOfObjectsInPhysicalUnits"
    for tested, reference in updated_pairs("RelabelComponentImageFilter", on_gpu, parameters):
        assert_same_output(tested, reference)
        assert results(tested, getters) == results(reference, getters)
        assert 0 < len(tested.GetSizeOfObjectsInPixels()) < tested.GetOriginalNumberOfObjects()


def test_label_statistics(on_gpu):
    def parameters(image_type, label_type):
        return {
            "input": noise(image_type),
            "label_input": labels(label_type),
            "histogram_parameters": (50, 0, 100),
            "number_of_stream_divisions": 2,
        }

    exact, rounded = "Count Minimum Maximum Median BoundingBox Region", "Sum Mean Variance Sigma"
    for tested, reference in updated_pairs("LabelStatisticsImageFilter", on_gpu, parameters):
        assert list(tested.GetValidLabelValues()) == sorted(reference.GetValidLabelValues()) == [0, 1, 2]
        for label in range(3):
            assert results(tested, exact, label) == results(reference, exact, label)
            assert results(tested, rounded, label) == pytest.approx(results(reference, rounded, label), rel=1e-12)
            assert tested.GetHistogram(label).GetTotalFrequency() == tested.GetCount(label)

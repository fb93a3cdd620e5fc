# SPDX-License-Identifier: Apache-2.0
"""Every wrapped instantiation of the filters of masks against ITK's own, which they equal."""

import itk
import pytest
from images import labels
from pairs import assert_same_output, updated_pairs

# The name without "Cuda", and parameters that are not the defaults.
MASK_FILTERS = {
    "BinaryDilateImageFilter": {"foreground_value": 1},
    "BinaryErodeImageFilter": {"foreground_value": 1, "background_value": 9},
    "BinaryMorphologicalClosingImageFilter": {"foreground_value": 1},
    "BinaryMorphologicalOpeningImageFilter": {"foreground_value": 1},
    "GrayscaleDilateImageFilter": {},
    "GrayscaleErodeImageFilter": {},
    "MorphologicalGradientImageFilter": {},
    "BinaryContourImageFilter": {"foreground_value": 1, "background_value": 9},
    "LabelContourImageFilter": {"fully_connected": True},
    "BinaryFillholeImageFilter": {"foreground_value": 1},
    "ConnectedComponentImageFilter": {"fully_connected": True},
    "ConnectedThresholdImageFilter": {"lower": 1, "upper": 2, "replace_value": 9},
    "RegionalMaximaImageFilter": {"foreground_value": 9, "background_value": 1},
    "RegionalMinimaImageFilter": {"foreground_value": 9, "background_value": 1},
    "SignedMaurerDistanceMapImageFilter": {"inside_is_positive": True},
}


@pytest.mark.parametrize("name", MASK_FILTERS)
def test_gives_itks_result(name, on_gpu):
    def parameters(image_type, _=None, kernel_type=None):
        given = MASK_FILTERS[name] | {"input": labels(image_type)}
        if kernel_type:
            given["kernel"] = kernel_type.Ball(1)
        if name.startswith("ConnectedThreshold"):
            given["seed"] = [4] * image_type.GetImageDimension()
        return given

    for tested, reference in updated_pairs(name, on_gpu, parameters):
        assert isinstance(tested, type(reference))
        assert_same_output(tested, reference)
        if name.startswith("ConnectedComponent"):
            assert tested.GetObjectCount() == reference.GetObjectCount() > 1


def test_hausdorff_distance(on_gpu):
    def parameters(first_type, second_type):
        return {"input1": labels(first_type), "input2": labels(second_type, shift=2)}

    for tested, reference in updated_pairs("HausdorffDistanceImageFilter", on_gpu, parameters):
        assert tested.GetHausdorffDistance() == reference.GetHausdorffDistance() > 0
        assert tested.GetAverageHausdorffDistance() == pytest.approx(reference.GetAverageHausdorffDistance(), rel=1e-13)


def test_components_are_wide_until_relabelled(on_gpu):
    mask = labels(itk.Image[itk.UC, 3])
    components = itk.CudaConnectedComponentImageFilter.New(mask, GPUEnabled=on_gpu)
    relabelling = itk.CudaRelabelComponentImageFilter.New(components, GPUEnabled=on_gpu)
    relabelling.Update()
    assert components.GetRanOnGPU() == relabelling.GetRanOnGPU() == on_gpu
    assert isinstance(components.GetOutput(), itk.Image[itk.UL, 3])
    assert itk.array_view_from_image(relabelling.GetOutput()).max() == components.GetObjectCount() > 1

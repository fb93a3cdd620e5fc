# SPDX-License-Identifier: Apache-2.0
"""Every wrapped instantiation of the filters that take a transform, against ITK's own."""

import itk
import pytest
from images import noise
from pairs import assert_same_output, updated_pairs


def turn(dimension, precision=itk.D):
    transform = itk.AffineTransform[precision, dimension].New()
    transform.Rotate(0, 1, 0.2)
    transform.Translate([1.3, -0.6, 0.9][:dimension])
    return transform


def test_resample(on_gpu):
    def parameters(image_type, _):
        image = noise(image_type, 2 if itk.template(image_type)[0] is itk.VectorImage else None)
        return {"input": image, "output_parameters_from_image": image, "transform": turn(image.GetImageDimension())}

    for tested, reference in updated_pairs("ResampleImageFilter", on_gpu, parameters):
        assert_same_output(tested, reference, 1e-6)


@pytest.mark.parametrize(("interpolator", "tolerance"), [("NearestNeighbor", 0), ("BSpline", 1e-5)])
def test_resample_knows_interpolators_from_itks_libraries(interpolator, tolerance, volume, on_gpu):
    parameters = {"output_parameters_from_image": volume, "transform": turn(3)}
    template = getattr(itk, interpolator + "InterpolateImageFunction")
    reference = itk.ResampleImageFilter.New(volume, interpolator=template.New(volume), **parameters)
    tested = itk.CudaResampleImageFilter.New(volume, interpolator=template.New(volume), GPUEnabled=on_gpu, **parameters)
    reference.Update()
    tested.Update()
    assert tested.GetRanOnGPU() == on_gpu
    assert_same_output(tested, reference, tolerance)


def test_transform_to_displacement_field(on_gpu):
    def parameters(field_type, precision):
        transform = turn(field_type.GetImageDimension(), precision)
        return {"transform": transform, "reference_image": noise(field_type), "use_reference_image": True}

    for tested, reference in updated_pairs("TransformToDisplacementFieldFilter", on_gpu, parameters):
        assert_same_output(tested, reference, 1e-5)

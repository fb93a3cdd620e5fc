# SPDX-License-Identifier: Apache-2.0
import itk
import numpy as np


def test_overrides_until_unregistered(volume, on_gpu):
    expected = itk.array_from_image(itk.gradient_magnitude_image_filter(volume))
    itk.CudaImageFeaturesFactory.RegisterOneFactory()
    try:
        created = itk.GradientMagnitudeImageFilter.New(volume)
    finally:
        itk.CudaImageFeaturesFactory.UnRegisterOneFactory()
    assert itk.GradientMagnitudeImageFilter.New(volume).GetNameOfClass() == "GradientMagnitudeImageFilter"

    replacement = itk.CudaGradientMagnitudeImageFilter[type(volume), type(volume)].cast(created)
    replacement.SetGPUEnabled(on_gpu)
    created.Update()
    assert replacement.GetRanOnGPU() == on_gpu
    np.testing.assert_allclose(itk.array_from_image(created.GetOutput()), expected, atol=1e-4)

# SPDX-License-Identifier: Apache-2.0
"""The manual's samples. The host variant leaves the choice of the path to the filters."""

import itk
import numpy as np


def test_samples_of_the_manual(volume, on_gpu):
    image = volume

    gradient = itk.cuda_gradient_image_filter(image)

    smoother = itk.CudaSmoothingRecursiveGaussianImageFilter.New(image, sigma=2.0)
    smoother.ReleaseDataFlagOn()  # the smoothed image stays on the GPU
    peaks = itk.CudaLocalExtremaImageFilter.New(smoother, threshold=50.0)
    peaks.Update()
    print(peaks.GetIndices(), peaks.GetRanOnGPU())

    expected = itk.gradient_image_filter(image)
    np.testing.assert_allclose(itk.array_from_image(gradient), itk.array_from_image(expected), atol=1e-4)
    assert peaks.GetIndices()
    assert peaks.GetRanOnGPU() or not on_gpu

# SPDX-License-Identifier: Apache-2.0
import itk
import numpy as np
import pytest


@pytest.fixture(
    params=[pytest.param(False, marks=pytest.mark.host, id="host"), pytest.param(True, marks=pytest.mark.gpu, id="gpu")]
)
def on_gpu(request):
    """Runs a test on each path. Under ITK_CUDA_FEATURES_REQUIRE_GPU=1 the probe throws instead of skipping."""
    if request.param:
        probe = itk.CudaLaplacianImageFilter.New(itk.image_from_array(np.zeros((4, 4), np.float32)))
        probe.Update()
        if not probe.GetRanOnGPU():
            pytest.skip("There is no GPU.")
    return request.param


@pytest.fixture
def volume():
    image = itk.image_from_array(np.random.default_rng(1).uniform(0, 100, (19, 23, 29)).astype(np.float32))
    image.SetSpacing([0.7, 1.1, 1.6])
    return image

# SPDX-License-Identifier: Apache-2.0
"""The manual's samples, and the Zarr example. The host variants hide the GPU or leave the choice to the filters."""

import os
import subprocess
import sys
from pathlib import Path

import itk
import numpy as np
import pytest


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


def test_zarr_example_equals_the_whole_volume(tmp_path, on_gpu):
    zarr = pytest.importorskip("zarr")
    pytest.importorskip("dask.distributed")
    pixels = np.random.default_rng(2).integers(0, 4000, (21, 50, 70), dtype=np.uint16)
    # The last chunks along z and y are thinner than the halo.
    zarr.open_array(tmp_path / "in.zarr", mode="w", shape=pixels.shape, chunks=(10, 24, 32), dtype=pixels.dtype)[:] = (
        pixels
    )

    script = Path(__file__).parents[2] / "examples" / "SmoothZarr" / "smooth_zarr.py"
    options = ["--spacing", "2", "0.7", "0.5", "--sigma", "2"]
    path = {"ITK_CUDA_FEATURES_REQUIRE_GPU": str(int(on_gpu))} | ({} if on_gpu else {"CUDA_VISIBLE_DEVICES": ""})
    subprocess.run(
        [sys.executable, script, "in.zarr", "out.zarr", *options], cwd=tmp_path, env=os.environ | path, check=True
    )

    image = itk.image_from_array(pixels.astype(np.float32))
    image.SetSpacing([0.5, 0.7, 2])
    whole = itk.cuda_discrete_gaussian_image_filter(image, variance=4.0, GPUEnabled=on_gpu)
    assert np.array_equal(zarr.open_array(tmp_path / "out.zarr")[:], itk.array_from_image(whole))

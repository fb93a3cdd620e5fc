# SPDX-License-Identifier: Apache-2.0
"""Lazy results equal the whole volume's."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from cases import ROOT, SPACING, assert_close, every_case, scene

import itk_cuda_features as icf

da = pytest.importorskip("dask.array")
RECURSIVE = (
    "smooth",
    "recursive",
    "gaussian",
    "hessian",
    "structure",
    "eigen",
    "objectness",
    "vessel",
    "multi",
    "unsharp",
)


@every_case
def test_chunks_leave_no_seam(case, where):
    # Long enough for the recursive Gaussians' halos, and with a last chunk that is thinner than any.
    shape, chunks = ((150, 161), (60, 80)) if 2 in case.dimensions else ((8, 20, 161), (4, 20, 80))
    arrays = case.inputs(shape)
    lazy = [da.from_array(array, chunks + (2,) * (array.ndim - len(shape))) for array in arrays]
    options = {"spacing": SPACING[len(shape)], **where}
    if case.needs_whole_image:
        with pytest.raises(ValueError, match=f"{case.name} needs the whole image"):
            case(*lazy, **options)
        lazy = [array.rechunk(-1) for array in lazy]
    result, expected = case(*lazy, **options), case(*arrays, **options)
    assert isinstance(result, da.Array)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert result.chunks[: len(shape)] == lazy[0].chunks[: len(shape)] or not case.keeps_grid
    result = pickle.loads(pickle.dumps(result))
    assert_close(result.compute(), expected, case.tolerance if case.name.startswith(RECURSIVE) else 0)


def test_halo_keeps_the_tolerance_beside_a_step(where):
    array = scene((8, 400))
    array[:, 250:] += 1e4
    result = icf.gaussian_laplacian(da.from_array(array, (8, 200)), 4, **where)
    assert_close(result.compute(), icf.gaussian_laplacian(array, 4, **where), 1e-5)


def test_batches_of_whole_images(where):
    fixed, moving = (np.stack([scene(shape, seed) for seed in range(3)]) for shape in ((20, 24), (22, 26)))
    result = icf.demons(da.from_array(fixed, (1, -1, -1)), da.from_array(moving, (2, -1, -1)), ndim=2, **where)
    assert_close(result.compute(), icf.demons(fixed, moving, ndim=2, **where), 0)


def test_result_keeps_the_parameters_of_its_call(where):
    array, spacing, sigma = scene((30, 40)), np.ones(2), [1, 2]
    result = icf.discrete_gaussian(da.from_array(array, 20), sigma, spacing=spacing, **where)
    spacing *= 2
    sigma.reverse()
    assert_close(result.compute(), icf.discrete_gaussian(array, (1, 2), **where), 0)


def test_nothing_runs_until_it_is_computed():
    def fail(chunk):
        raise AssertionError("computed")

    array = da.zeros((40, 40), chunks=20).map_blocks(fail, meta=np.empty((0, 0)))
    assert icf.gradient(array).shape == (40, 40, 2)
    with pytest.raises(ValueError, match="sigma"):
        icf.smooth(array, -1)


def test_zarr_to_zarr_on_a_cluster(tmp_path, where):
    zarr = pytest.importorskip("zarr")
    pytest.importorskip("dask.distributed")
    pixels = (scene((21, 50, 70)) * 30).astype(np.uint16)
    zarr.open_array(tmp_path / "in.zarr", mode="w", shape=pixels.shape, chunks=(10, 24, 32), dtype=pixels.dtype)[:] = (
        pixels
    )

    script = ROOT / "examples" / "SmoothZarr" / "smooth_zarr.py"
    options = ["--spacing", "2", "0.7", "0.5", "--sigma", "2"]
    path = (
        {"ITK_CUDA_FEATURES_REQUIRE_GPU": "0", "CUDA_VISIBLE_DEVICES": ""}
        if where
        else {"ITK_CUDA_FEATURES_REQUIRE_GPU": "1"}
    )
    subprocess.run(
        [sys.executable, script, "in.zarr", "out.zarr", *options], cwd=tmp_path, env=os.environ | path, check=True
    )

    whole = icf.discrete_gaussian(pixels.astype(np.float32), 2, spacing=(2, 0.7, 0.5), **where)
    assert_close(zarr.open_array(tmp_path / "out.zarr")[:], whole, 0)

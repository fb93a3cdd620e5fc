# SPDX-License-Identifier: Apache-2.0
"""MONAI's MetaTensor. The tests are skipped where it is not installed."""

import numpy as np
import pytest
from cases import DIRECTIONS, SHAPE, SPACING, assert_close, scene

import itk_cuda_features as icf

monai = pytest.importorskip("monai.data")
torch = pytest.importorskip("torch")
VOLUME = scene(SHAPE[3])


def meta(array, direction=DIRECTIONS["oblique"], spacing=SPACING[3], origin=(5, -3, 11), **more):
    affine = np.eye(4)
    affine[:3] = np.column_stack([direction * spacing, origin])
    return monai.MetaTensor(torch.from_numpy(array), affine=affine, **more)


@pytest.mark.parametrize("channels", [(), (1,), (2, 1)])
def test_result_is_one_at_the_same_spacing(channels, where):
    tensor = meta(np.tile(VOLUME, (*channels, 1, 1, 1)), meta={"name": "head"}).to("cpu" if where else "cuda")
    result = icf.gaussian_gradient(tensor, **where)
    assert (type(result), result.device, result.meta["name"]) == (monai.MetaTensor, tensor.device, "head")
    assert torch.equal(result.affine, tensor.affine)
    assert_close(result.cpu().numpy()[(0,) * len(channels)], icf.gaussian_gradient(VOLUME, spacing=SPACING[3], **where))


def test_ndim_and_spacing(where):
    assert_close(icf.laplacian(meta(VOLUME[:1]), **where)[0], icf.laplacian(VOLUME[0], spacing=SPACING[3][:2], **where))
    slices = icf.laplacian(VOLUME, ndim=2, spacing=SPACING[3][1:], **where)
    assert_close(icf.laplacian(meta(VOLUME[None]), ndim=2, **where)[0], slices)
    tensor = meta(VOLUME[None])
    result = icf.laplacian(tensor, spacing=(1, 2, 3), **where)
    assert_close(result[0], icf.laplacian(VOLUME, spacing=(1, 2, 3), **where), 0)
    assert_close([result.pixdim, tensor.pixdim], [(1, 2, 3), SPACING[3]])


def test_batch_needs_one_spacing(where):
    alike = monai.list_data_collate([meta(VOLUME[None]), meta(VOLUME[None], origin=(0, 0, 0))])
    assert_close(icf.laplacian(alike, **where)[1, 0], icf.laplacian(VOLUME, spacing=SPACING[3], **where))
    with pytest.raises(ValueError, match="differ in their spacing"):
        icf.laplacian(monai.list_data_collate([meta(VOLUME[None]), meta(VOLUME[None], spacing=1)]), **where)


def test_shear_and_place_count(where):
    positions = np.moveaxis(np.indices(SHAPE[3]), 0, -1) * SPACING[3] @ DIRECTIONS["sheared"].T
    sheared = meta(np.square(positions).sum(-1), DIRECTIONS["sheared"])
    assert float(icf.laplacian(sheared, **where)[9, 9, 9]) == pytest.approx(6)

    # The same voxels, stored the other way round along the first axis.
    flipped = meta(VOLUME[::-1].copy(), np.diag([-1, 1, 1]), origin=((len(VOLUME) - 1) * SPACING[3][0], 0, 0))
    still = meta(np.zeros((*SHAPE[3], 3), "f4"), np.eye(3), origin=(0, 0, 0))
    assert_close(icf.warp(flipped, still, **where), VOLUME)

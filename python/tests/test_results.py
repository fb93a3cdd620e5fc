# SPDX-License-Identifier: Apache-2.0
"""What a function gives beside an image on its input's grid: a further image, a table, a new grid, and progress."""

import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, SHAPE, assert_close, on_grid, scene

import itk_cuda_features as icf
from itk_cuda_features._apply import apply
from itk_cuda_features._plan import length


def blob(sigma, shape):
    centred = np.indices(shape) - np.reshape(shape, (-1,) + (1,) * len(shape)) // 2
    return (1000 * np.exp(-np.square(centred).sum(0) / (2 * sigma**2))).astype(np.float32)


@pytest.mark.parametrize("shape", [(61, 61), (1, 61, 61)])
@pytest.mark.parametrize("sigma", [2, 4])
def test_best_scale_of_a_blob_is_its_own(shape, sigma, where):
    keywords = {"sigma_max": 8, "steps": 4, "object_dimension": 0, **where}
    measure, scales = icf.multiscale(blob(sigma, shape), return_scales=True, **keywords)
    assert_close(measure, icf.multiscale(blob(sigma, shape), **keywords), 0)
    assert (scales.dtype, scales.shape) == (np.float32, shape)
    assert scales.reshape(61, 61)[30, 30] == pytest.approx(sigma)
    assert np.array_equal(scales == 0, measure == 0)


def test_scales_of_dark_lines_in_a_batch_and_beside_nan(where):
    keywords = {"measure": "vesselness", "steps": 3, "return_scales": True, **where}
    volumes = np.stack([scene(SHAPE[3]), np.full(SHAPE[3], np.nan, np.float32)])
    measure, scales = icf.multiscale(-volumes, dark=True, ndim=3, **keywords)
    assert_close([measure[0], scales[0]], icf.multiscale(volumes[0], **keywords), 0)
    assert np.isnan(scales[1]).all()


def test_further_image_is_of_the_inputs_kind(where):
    image = on_grid(scene(SHAPE[3]), (0.7, 1.2, 2), DIRECTIONS["oblique"])
    _, scales = icf.multiscale(image, return_scales=True, **where)
    assert (scales.GetSpacing(), scales.GetDirection()) == (image.GetSpacing(), image.GetDirection())


def test_table_of_extrema(where):
    array = np.zeros((4, 5, 6), np.int16)
    array[1, 2, 3], array[3, 0, 5] = 7, 9
    marks, table = icf.local_extrema(array, return_table=True, spacing=(2, 1, 0.5), **where)
    assert marks.sum() == 2 and table.dtype.names == ("i", "j", "k", "x", "y", "z", "value")
    assert table.tolist() == [(1, 2, 3, 2, 2, 1.5, 7), (3, 0, 5, 6, 0, 2.5, 9)]
    _, table = icf.local_extrema(on_grid(array, (0.5, 1, 2), DIRECTIONS["flipped"]), return_table=True, **where)
    assert table.tolist() == [(3, 2, 1, -2, -1.5, 2, 7), (5, 0, 3, 0, -2.5, 6, 9)]
    _, table = icf.local_extrema(array, return_table=True, threshold=8, ndim=2, **where)
    assert dict(zip(table.dtype.names, table[0], strict=True)) == dict(item=3, i=0, j=5, x=0, y=5, value=9)


def test_lazy_results_are_single():
    lazy = pytest.importorskip("dask.array").zeros((8, 8), chunks=4)
    with pytest.raises(ValueError, match="needs the whole image"):
        icf.local_extrema(lazy, return_table=True)


def plan_odd_columns(layout):
    grid = layout.grid
    origin = tuple(np.add(grid.origin, np.array(grid.direction)[:, 0] * grid.spacing[0]).tolist())
    coarser = grid._replace(spacing=(2 * grid.spacing[0], *grid.spacing[1:]), origin=origin)
    onto = layout._replace(size=(layout.size[0] // 2, *layout.size[1:]), grid=coarser)
    return length()._replace(cpu=lambda array: array[..., 1::2], reach=None, onto=onto)


def test_plan_puts_its_result_on_a_new_grid():
    array = scene(SHAPE[3])
    image = on_grid(array, (0.7, 1.2, 2), DIRECTIONS["oblique"])
    result, expected = apply(plan_odd_columns, image, {"cpu": True}), image[1::2]
    assert_close(sitk.GetArrayFromImage(result), sitk.GetArrayFromImage(expected), 0)
    assert result.TransformIndexToPhysicalPoint((3, 4, 5)) == pytest.approx(
        image.TransformIndexToPhysicalPoint((7, 4, 5))
    )


def test_itk_image_on_a_new_grid():
    itk = pytest.importorskip("itk")
    image = itk.image_from_array(scene(SHAPE[3]))
    image.SetDirection(itk.matrix_from_array(DIRECTIONS["oblique"]))
    result = apply(plan_odd_columns, image, {"cpu": True})
    assert_close(itk.array_from_image(result), scene(SHAPE[3])[..., 1::2], 0)
    assert_close(
        *map(tuple, (result.TransformIndexToPhysicalPoint([3, 4, 5]), image.TransformIndexToPhysicalPoint([7, 4, 5])))
    )


def test_meta_tensor_on_a_new_grid():
    affine = np.eye(4)
    affine[:3] = np.c_[DIRECTIONS["sheared"] @ DIRECTIONS["flipped"] * (2, 1.2, 0.7), (5, 6, 7)]
    tensor = pytest.importorskip("monai.data").MetaTensor(scene(SHAPE[3])[None], affine=affine)
    result = apply(plan_odd_columns, tensor, {"cpu": True})
    assert_close(result.affine.numpy() @ (5, 4, 3, 1), affine @ (5, 4, 7, 1))


def test_progress_rises_to_one(where):
    shares = []
    icf.curvature_flow(scene((40, 128, 128)), 10 if where else 20000, progress=shares.append, **where)
    assert len(shares) > 2 and shares == sorted(set(shares)) and 0 < shares[0] < 0.6 and shares[-1] == 1


def test_progress_can_stop_the_filter(where):
    def stop(share):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        icf.curvature_flow(scene((40, 128, 128)), 2**31 - 1, progress=stop, **where)


def test_progress_bar_goes_when_the_work_is_done(capsys, monkeypatch):
    monkeypatch.setattr(icf._progress.Bar, "SECONDS_BEFORE_SHOWN", 0)
    icf.curvature_flow(scene((9, 9)), 2, progress=True, cpu=True)
    shown = capsys.readouterr().err.split("\r")
    assert shown[1].endswith("] 50%") and shown[-2].isspace() and shown[-1] == ""


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_intensity_maps_at_the_ends_of_their_type(dtype, where):
    close = np.array([[1, np.nextafter(np.array(1, dtype), 2), np.nan]], dtype)
    np.testing.assert_array_equal(icf.rescale(close, **where), [[0, 1, np.nan]])
    assert icf.rescale(np.full((2, 2), 5, dtype), minimum=-3, **where).tolist() == [[-3, -3]] * 2
    ends = np.array([[-np.inf, np.finfo(dtype).max, np.inf]], dtype)
    assert icf.shift_scale(ends, scale=2, **where).tolist() == [[-np.inf, np.inf, np.inf]]
    assert icf.window(ends, lower=0, upper=1, **where).tolist() == [[0, 1, 1]]
    assert icf.sigmoid(ends, **where).tolist() == [[0, 1, 1]]
    assert icf.binary_threshold(ends, lower=0, **where).tolist() == [[0, 255, 255]]

# SPDX-License-Identifier: Apache-2.0
"""match_histogram, against changes of intensity that are known."""

import numpy as np
import pytest
import SimpleITK as sitk
from cases import ROOT, SHAPE, assert_close, scene

import itk_cuda_features as icf

HEAD = sitk.GetArrayFromImage(sitk.ReadImage(ROOT / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz"))


@pytest.mark.parametrize("points", [2, 100, 1000])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_result_has_the_references_quantiles(points, dtype, where):
    rng = np.random.default_rng(0)
    image, reference = rng.normal(size=(20, 30, 40)).astype(dtype), rng.gamma(2, 50, (10, 50, 60)).astype(dtype)
    result = icf.match_histogram(image, reference, points=points, **where)
    assert (result.shape, result.dtype) == (image.shape, dtype)
    assert (np.diff(result.ravel()[np.argsort(image, axis=None)]) >= 0).all()
    # The shares end on whole pixels, and the quantile is the first one after that.
    shares = (np.arange(points) + 0.5) / points + 1e-9
    assert np.array_equal(*(np.quantile(each, shares, method="inverted_cdf") for each in (result, reference)))


@pytest.mark.parametrize("separate", [False, True])
def test_a_linear_change_of_a_scan_is_undone(separate, where):
    brighter = HEAD.astype("int16") * 7 - 1000
    result = icf.match_histogram(brighter, HEAD, separate_background=separate, **where)
    assert result.dtype == HEAD.dtype
    assert np.array_equal(result, HEAD)
    assert_close(icf.match_histogram(1.6 * HEAD.astype("f4"), HEAD, separate_background=separate, **where), HEAD)


def test_a_curved_change_of_a_scan_is_undone(where):
    result = icf.match_histogram(np.sqrt(HEAD, dtype="f4"), HEAD, **where)
    inside = np.quantile(HEAD, 0.99) > HEAD
    assert np.abs(result - HEAD)[inside].mean() < 0.05


def test_the_amount_of_background_can_be_left_out(where):
    wider = np.pad(1.6 * HEAD.astype("f4"), [(0, 0), (0, 0), (0, HEAD.shape[2])])
    tissue = HEAD.mean() < HEAD
    plain, separated = (
        np.abs(icf.match_histogram(wider, HEAD, separate_background=each, **where)[..., : HEAD.shape[2]] - HEAD)[tissue]
        for each in (False, True)
    )
    assert separated.mean() < 2 < 10 < plain.mean()


@pytest.mark.parametrize("separate", [False, True])
def test_outliers_and_nan_disturb_no_other_pixel(separate, where):
    reference = scene(SHAPE[3])
    image, odd = 2 * reference, np.float32([np.nan, np.inf, -np.inf, 1e30, -1e30])
    image[0, 0, :5] = reference[5, 5, :5] = odd
    result = icf.match_histogram(image, reference, separate_background=separate, **where)
    np.testing.assert_allclose(result, image / 2, rtol=5e-3)


def test_integers_are_rounded_and_saturate(where):
    image = (scene(SHAPE[3]) * 9).astype("int16")
    image[0, 0, :2] = 30000, -30000
    reference = scene(SHAPE[3], 1).astype("uint8")
    real = icf.match_histogram(image, reference.astype("f4"), points=7, **where)
    result = icf.match_histogram(image, reference, points=7, **where)
    assert np.array_equal(result, np.rint(real).clip(0, 255))
    assert result[0, 0, :2].tolist() == [255, 0]


@pytest.mark.parametrize("value", [7, np.nan])
def test_a_constant_image_is_refused(value, where):
    varied, flat = scene(SHAPE[2]), np.full((9, 9), value)
    with pytest.raises(ValueError, match=r"^image is constant"):
        icf.match_histogram(flat, varied, **where)
    with pytest.raises(ValueError, match=r"^reference is constant"):
        icf.match_histogram(varied, flat, separate_background=True, **where)


def test_the_refusal_of_a_sparse_image_says_what_to_do(where):
    spots = np.zeros((100, 100))
    spots[50, :20] = np.arange(20)
    with pytest.raises(ValueError, match="use separate_background"):
        icf.match_histogram(3 * spots, spots, **where)
    assert_close(icf.match_histogram(3 * spots, spots, separate_background=True, **where), spots)


@pytest.mark.gpu
@pytest.mark.parametrize("separate", [False, True])
@pytest.mark.parametrize("dtype", ["int16", "uint32", "float32", "float64"])
def test_gpu_gives_the_cpus_bits_also_in_pieces(dtype, separate, gpu):
    image, reference = (HEAD.astype("f4") ** 1.5).astype(dtype), (scene((40, 50, 60)) * 9).astype(dtype)
    expected = icf.match_histogram(image, reference, separate_background=separate, cpu=True)
    for limit in (None, 300_000):
        icf.set_memory_limit(limit)
        assert np.array_equal(icf.match_histogram(image, reference, separate_background=separate), expected)

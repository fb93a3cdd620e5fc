# SPDX-License-Identifier: Apache-2.0
"""n4 against shadings that are known."""

import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, ROOT, assert_close, on_grid

import itk_cuda_features as icf
from itk_cuda_features import _bias, _layout

QUICK = {"levels": 1, "iterations": 30}


def places(shape):
    """Coordinates that run from -1 to 1."""
    return np.meshgrid(*(np.linspace(-1, 1, n) for n in shape), indexing="ij")


def shading(shape):
    *_, y, x = axes = places(shape)
    return np.exp(0.1 * x - 0.08 * y * y + 0.05 * axes[0] * x).astype(np.float32)


def tissues(shape):
    """Two tissues at random in a ball, on a dim background; and that ball."""
    rng = np.random.default_rng(0)
    ball = sum(axis**2 for axis in places(shape)) < 0.9
    values = np.where(ball, rng.choice([100, 160], shape), 4) * rng.uniform(0.99, 1.01, shape)
    return values.astype(np.float32), ball


def left(found, true, where):
    """The share of the true field's variation that the one that was found misses."""
    return np.log(found / true)[where].std() / np.log(true)[where].std()


@pytest.mark.parametrize(
    ("shape", "spacing", "shrink"),
    [((90, 70), 1, None), ((24, 30, 28), 1, None), ((5, 60, 50), (8, 0.5, 0.5), None), ((201, 163), 1, (5, 3))],
)
def test_finds_its_own_mask_and_the_field(shape, spacing, shrink, where):
    (clean, ball), true = tissues(shape), shading(shape)
    result, field = icf.n4(clean * true, spacing=spacing, shrink=shrink, levels=2, return_field=True, **where)
    assert left(field, true, ball) < 0.06
    assert_close(result * field, clean * true)
    assert result[ball].mean() == pytest.approx((clean * true)[ball].mean(), rel=0.005)


def test_shrinking_does_not_move_the_field(where):
    true = shading((150, 170))
    everywhere = true > 0
    field = icf.n4(100 * true, mask=everywhere, shrink=8, return_field=True, **where)[1]
    # A spline that ended at the middles of the first and the last eight pixels would miss a twentieth.
    assert left(field, true, everywhere) < 0.01


@pytest.mark.parametrize(
    ("shape", "spacing", "samples"),
    [
        ((40, 50, 60), 1, [60, 50, 40]),
        ((181, 217, 181), 1, [48, 57, 48]),
        ((20, 512, 512), (6, 0.5, 0.5), [80, 80, 20]),
        ((1, 2000, 1000), (1e-9, 1, 1), [256, 511, 1]),
        ((3, 4000, 4000), 1, [208, 208, 3]),
    ],
)
def test_only_a_large_image_is_shrunk_and_evenly_in_space(shape, spacing, samples):
    layout = _layout.of_array("image", shape, "float32", _layout.Pixels.SCALARS, spacing, None)
    assert _bias._usual_samples(layout, [8] * 3) == pytest.approx(samples, rel=0.03)


def test_known_shading_of_a_real_scan_is_removed_as_simpleitk_removes_it(where):
    head = sitk.GetArrayFromImage(sitk.ReadImage(ROOT / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz"))
    head = head[::3, ::4, ::4].astype(np.float32)
    inside, true = head > 40, shading(head.shape) ** 2

    def ours(array, mask=None):
        return icf.n4(array, mask=mask, levels=3, return_field=True, **where)[1]

    def theirs(array):
        image = sitk.GetImageFromArray(array)
        process = sitk.N4BiasFieldCorrectionImageFilter()
        process.SetMaximumNumberOfIterations([50] * 3)
        process.SetConvergenceThreshold(0)
        process.Execute(image, sitk.OtsuThreshold(image, 0, 1))
        return np.exp(sitk.GetArrayFromImage(process.GetLogBiasFieldAsImage(image)))

    def left_by(find):
        # The scan has a field of its own.
        return left(find(head * true) / find(head), true, inside)

    assert left_by(ours) < 1.1 * left_by(theirs)
    # Otsu's mask moves with the shading, and a given one does not.
    assert left_by(lambda array: ours(array, inside)) < 0.2


@pytest.mark.parametrize("background", [0, -3, np.nan])
def test_background_that_has_been_removed_leaves_all_the_rest(background, where):
    (clean, ball), true = tissues((60, 50)), shading((60, 50))
    image = np.where(ball, clean * true, background)
    result = icf.n4(image, **QUICK, **where)
    assert_close(result[ball], icf.n4(image, mask=ball, **QUICK, **where)[ball], 1e-4)
    assert_close(result[ball], icf.n4(image, mask=np.ones_like(ball), **QUICK, **where)[ball], 1e-4)
    assert np.array_equal(np.sign(result), np.sign(image), equal_nan=True)


def test_outliers_do_not_spoil_the_mask(where):
    (clean, ball), true = tissues((90, 70)), shading((90, 70))
    image = clean * true
    image[45, 30:35] = [3e4, np.inf, np.nan, 1e-30, -1e30]
    assert left(icf.n4(image, levels=2, return_field=True, **where)[1], true, ball) < 0.1


def test_darkest_pixel_may_come_first(where):
    image = tissues((20, 24))[0].clip(100) * shading((20, 24))
    image[0, 0] = 10
    mask = np.ones(image.shape, bool)
    expected = icf.n4(image[::-1], mask=mask, **QUICK, **where)[::-1]
    assert_close(icf.n4(image, mask=mask, **QUICK, **where), expected, 1e-3)


def test_mask_chooses_the_pixels_and_not_the_type(where):
    (clean, ball), true = tissues((60, 50)), shading((60, 50))
    expected = icf.n4(clean * true, mask=ball, **QUICK, **where)
    spoilt = np.where(ball, clean * true, np.float32(500))
    for mask in (7 * ball.astype(np.int64), -0.5 * ball, np.where(ball, 1, np.nan)):
        result = icf.n4(spoilt, mask=mask, **QUICK, **where)
        assert result.dtype == np.float32
        assert_close(result[ball], expected[ball], 1e-4)


def test_integers_are_rounded_and_saturate(where):
    image = (1.55 * tissues((60, 50))[0] * shading((60, 50))).clip(0, 255).astype(np.uint8)
    image[30, 0] = 255
    real, kept = (icf.n4(image, keep_type=keep, **QUICK, **where) for keep in (False, True))
    assert kept.dtype == np.uint8 and real.max() > 256
    assert np.abs(kept - real.clip(0, 255)).max() <= 0.501


def test_images_keep_their_grid_and_a_mask_must_share_it(where):
    clean, ball = tissues((12, 14, 16))
    image, mask = (on_grid(each, (1, 2, 3), DIRECTIONS["oblique"]) for each in (clean, ball.astype(np.uint8)))
    for each in icf.n4(image, mask=mask, levels=1, iterations=1, return_field=True, **where):
        assert (each.GetSpacing(), each.GetDirection()) == (image.GetSpacing(), image.GetDirection())
    mask.SetOrigin((0, 1, 0))
    with pytest.raises(ValueError, match="mask must lie on the grid of the image, but has another spacing"):
        icf.n4(image, mask=mask, **where)


@pytest.mark.parametrize(
    ("image", "keywords", "message"),
    [
        (np.full((9, 9), 5.0), {}, "constant within the mask"),
        (np.eye(9), {}, "constant within the mask"),
        (1 + np.eye(9), {}, "constant within the mask"),
        (-np.eye(9), {}, "the mask is empty"),
        (1 + np.eye(9), {"mask": np.zeros((9, 9))}, "the mask is empty"),
        (1 + np.eye(9), {"mask": np.ones((9, 8))}, "has 9 x 8 pixels and not 9 x 9"),
        (np.ones((1, 9)), {}, "two axes"),
        (np.eye(9), {"levels": 0}, "levels must be"),
        (np.eye(9), {"levels": 9, "control_points": 5}, "512 spans"),
        (np.eye(9), {"control_points": (4, 3)}, "control_points must be"),
        (np.eye(9), {"shrink": 0}, "shrink must be"),
        (np.eye(9), {"fwhm": 0}, "fwhm must be positive"),
    ],
)
def test_errors_name_their_cause(image, keywords, message, where):
    with pytest.raises(ValueError, match=message):
        icf.n4(image, **keywords, **where)


@pytest.mark.gpu
def test_gpu_agrees_with_the_cpu_on_a_real_scan_by_default(gpu):
    head = sitk.ReadImage(ROOT / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz")
    fields = [sitk.GetArrayFromImage(icf.n4(head, return_field=True, cpu=cpu)[1]) for cpu in (False, True)]
    difference = np.log(fields[0] / fields[1])
    assert np.abs(difference).max() <= 2e-3 and np.sqrt(np.mean(difference**2)) <= 3e-4


@pytest.mark.gpu
def test_pixels_stay_on_the_device_and_pieces_change_no_bit(gpu):
    cupy = pytest.importorskip("cupy")
    clean, ball = tissues((90, 100, 110))
    image = clean * shading(clean.shape)
    icf._core.reset_statistics()
    result, field = icf.n4(cupy.asarray(image), mask=cupy.asarray(ball), return_field=True)
    assert sum(icf._core.statistics()[:2]) < 100
    icf.set_memory_limit(image.nbytes)
    in_pieces = icf.n4(image, mask=ball, return_field=True)
    assert np.array_equal(in_pieces[0], result.get()) and np.array_equal(in_pieces[1], field.get())

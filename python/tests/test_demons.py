# SPDX-License-Identifier: Apache-2.0
"""demons, against known warps of a real scan."""

import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, ROOT, SHAPE, STEPS, assert_close, field, on_grid, scene, shifted
from scipy import ndimage

import itk_cuda_features as icf

MOVING = sitk.GetArrayFromImage(
    sitk.ReadImage(ROOT / "test" / "Input" / "BrainProtonDensitySlice.png", sitk.sitkFloat32)
)
VARIANTS = ["classic", "symmetric", "diffeomorphic"]


def warped_by(pixels):
    """The fixed image, the true field, and a function that gives a field's mean error in the head."""
    y, x = np.indices(MOVING.shape)
    true = pixels * np.stack([np.sin(x / 50 + 1), np.cos(y / 60)], axis=-1)
    fixed = ndimage.map_coordinates(MOVING, [y + true[..., 0], x + true[..., 1]], mode="nearest")
    return fixed, true, lambda found: np.linalg.norm(found - true, axis=-1)[fixed > fixed.mean()].mean()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_brighter_copy_is_aligned_as_well_as_an_equal_one(variant, where):
    fixed, _, error = warped_by(1)
    equal, unmatched = (
        error(icf.demons(fixed, moving, 50, variant=variant, match_intensities=False, **where))
        for moving in (MOVING, 1.6 * MOVING)
    )
    matched = error(icf.demons(fixed, 1.6 * MOVING, 50, variant=variant, **where))
    assert unmatched > error(0)
    assert matched < min(1.1 * equal, error(0) / 3)


@pytest.mark.parametrize("variant", VARIANTS)
def test_levels_find_a_large_warp(variant, where):
    fixed, _, error = warped_by(8)
    assert error(icf.demons(fixed, MOVING, 40, variant=variant, **where)) > error(0) / 2
    assert error(icf.demons(fixed, MOVING, 40, levels=4, variant=variant, **where)) < error(0) / 8


@pytest.mark.parametrize("grid", DIRECTIONS)
def test_levels_keep_both_images_in_place(grid, where):
    """Two grids of odd sizes sample one ramp. A level that moved either would find a shift."""

    def sampled(shape, steps, origin):
        points = np.moveaxis(np.indices(shape)[::-1], 0, -1) * steps @ DIRECTIONS[grid].T + origin
        image = on_grid(points @ [1, -2, 3], steps, DIRECTIONS[grid])
        image.SetOrigin(origin)
        return image

    fixed, moving = sampled((45, 63, 81), STEPS, (0, 0, 0)), sampled((97, 71, 59), STEPS[::-1], (-3, 1, -2))
    found = icf.demons(fixed, moving, 1, levels=2, sigma=0, match_intensities=False, **where)
    assert np.abs(sitk.GetArrayFromImage(found)[15:-15, 20:-20, 25:-25]).max() < 1e-3


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_initial_field_goes_on_where_a_call_stopped(variant, where):
    fixed, moving, keywords = scene(SHAPE[3]), shifted(SHAPE[3]), {"variant": variant, **where}
    first = icf.demons(fixed, moving, 2, **keywords)
    assert_close(icf.demons(fixed, moving, 3, initial=first, **keywords), icf.demons(fixed, moving, 5, **keywords), 0)


def test_an_initial_field_passes_through_the_levels(where):
    fixed, true, error = warped_by(20)
    assert error(icf.demons(fixed, MOVING, 0, levels=3, initial=true, **where)) < 0.1
    assert error(icf.demons(fixed, MOVING, levels=2, initial=true + 1.5, **where)) < 1.5


def test_an_initial_field_on_another_grid_is_refused():
    image = on_grid(scene(SHAPE[3]), STEPS, np.eye(3))
    for shape, steps in (SHAPE[3], 1.01 * STEPS), ((5, 6, 7), STEPS):
        with pytest.raises(ValueError, match="initial must lie on the grid"):
            icf.demons(image, image, initial=on_grid(field(shape), steps, np.eye(3)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_history_has_the_metric_of_each_iteration(variant, where):
    fixed, keywords = warped_by(2)[0], {"variant": variant, "match_intensities": False, **where}
    found, history = icf.demons(fixed, MOVING, 5, levels=2, return_history=True, **keywords)
    assert_close(found, icf.demons(fixed, MOVING, 5, levels=2, **keywords), 0)
    assert [(row.level, row.iteration) for row in history] == [*np.ndindex(2, 5)]
    assert (np.diff(history.metric.reshape(2, 5)) < 0).all()

    step, (first,) = icf.demons(fixed, MOVING, 1, sigma=0, return_history=True, **keywords)
    assert first.metric == pytest.approx(np.square(fixed - MOVING, dtype=float).mean(), rel=1e-5)
    if variant != "diffeomorphic":
        assert first.rms_change == pytest.approx(np.sqrt(np.square(step, dtype=float).sum(-1).mean()), rel=1e-5)


def test_history_of_a_batch(where):
    fixed, moving = scene((2, 20, 30)), shifted((2, 20, 30))
    history = icf.demons(fixed, moving, 3, ndim=2, return_history=True, **where)[1]
    second = icf.demons(fixed[1], moving[1], 3, return_history=True, **where)[1]
    assert np.array_equal(history.metric[history["item"] == 1], second.metric)
    assert len(icf.demons(fixed, moving, 0, return_history=True, **where)[1]) == 0


def test_an_outlier_and_nan_do_not_spoil_the_matching(where):
    fixed, moving = warped_by(1)[0], 1.6 * MOVING
    expected = icf.demons(fixed, moving, **where)
    fixed[1, 1], moving[1, 20], moving[5, 40] = 1e30, -1e30, np.nan
    actual = icf.demons(fixed, moving, **where)
    assert np.isnan(actual[5, 40]).all()
    assert np.abs(actual - expected)[40:].mean() < 0.01


@pytest.mark.parametrize("gain", [1, 1.6])
def test_what_one_image_alone_shows_does_not_spoil_the_matching(gain, where):
    fixed, _, error = warped_by(1)
    expected = error(icf.demons(fixed, MOVING, 50, match_intensities=False, **where))
    padded = np.pad(gain * MOVING, [(0, 100), (0, 90)], constant_values=-3024)
    assert error(icf.demons(fixed, padded, 50, **where)) < 1.2 * expected


def test_a_constant_image_is_not_matched(where):
    varied, flat = scene(SHAPE[2]), np.full(SHAPE[2], 50, "f4")
    for pair in (varied, flat), (flat, varied):
        keywords = {"variant": "symmetric", **where}
        assert_close(icf.demons(*pair, **keywords), icf.demons(*pair, match_intensities=False, **keywords), 0)


@pytest.mark.gpu
@pytest.mark.parametrize("variant", VARIANTS)
def test_gpu_gives_the_cpus_field_and_moves_each_image_once(variant, gpu):
    fixed, moving = (scene((31, 45, 50)) * 3).astype("int16"), shifted((40, 37, 41))
    keywords = {"levels": 3, "variant": variant, "initial": field(fixed.shape), "spacing": (2, 1, 0.7)}
    expected, of_cpu = icf.demons(fixed, moving, 3, return_history=True, cpu=True, **keywords)
    icf._core.reset_statistics()
    actual, of_gpu = icf.demons(fixed, moving, 3, return_history=True, **keywords)
    uploaded, downloaded, *_ = icf._core.statistics()
    assert np.sqrt(np.square(actual - expected).mean()) < 1e-3
    assert_close(of_gpu.metric, of_cpu.metric, 1e-3)
    assert uploaded == fixed.nbytes + moving.nbytes + actual.nbytes
    assert downloaded == actual.nbytes + 3 * 8 * len(of_gpu)

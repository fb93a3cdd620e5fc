# SPDX-License-Identifier: Apache-2.0
"""Inputs that could give a plausible wrong number: extreme units, NaN, thick or single slices, and integers."""

import math
import re

import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, SHAPE, SPACING, assert_close, blobs, every_case, field, on_grid, scene, shifted
from scipy import ndimage

import itk_cuda_features as icf

INDEPENDENT_OF_INTENSITY = ("jacobian_determinant", "exponential_field", "demons", "label", "distance_map")


@every_case
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("intensity", [2.0**-73, 2.0**60], ids=["1e-20", "1e20"])
def test_unit_of_intensity_does_not_matter(case, dtype, intensity, where):
    shape = (9, 23, 29)
    expected, actual = (case.in_units(unit, 1, shape, dtype, **where) for unit in (1, intensity))
    power = 0 if expected.dtype == np.uint8 or case.name in INDEPENDENT_OF_INTENSITY else 1
    if case.name == "structure_tensor":
        power = 2
        if dtype == "float32" and intensity < 1:
            pytest.skip("A float does not hold the result.")
    assert_close(actual.astype(np.float64) / intensity**power, expected, case.tolerance)


@pytest.mark.parametrize("variant", ["classic", "symmetric", "diffeomorphic"])
@pytest.mark.parametrize("height", [1e-20, 0.003, 100, 1e20])
def test_demons_finds_a_shift(variant, height, where):
    y, x = np.indices((32, 32))
    fixed, moving = ((height * np.exp(-((x - at) ** 2 + (y - 16) ** 2) / 50)).astype("f4") for at in (16, 17))
    assert icf.demons(fixed, moving, 50, variant=variant, **where)[16, 12] == pytest.approx([0, 1], abs=0.1)


def test_demons_minds_neither_rounding_nor_an_outlier(where):
    fixed, moving = (np.pad(make((40, 40)), [(0, 0), (0, 24)], constant_values=30) for make in (scene, shifted))
    expected = icf.demons(fixed, moving, 5, match_intensities=False, **where)
    fixed[:, 40:] += np.random.default_rng(0).normal(0, 1e-5, (40, 24)).astype("f4")
    fixed[0, 0] = 1e30
    actual = icf.demons(fixed, moving, 5, match_intensities=False, **where)
    assert not actual[:, 56:].any()
    assert_close(actual[20:], expected[20:], 1e-3)


@every_case
def test_nan_gives_nan_or_changes_nothing(case, where):
    if case.name == "canny" and not case.keywords:
        pytest.skip("Without thresholds, canny refuses NaN.")
    if case.name == "match_histogram" or "levels" in case.keywords:
        pytest.skip("Quantiles leave NaN out, which test_matching.py covers.")
    if blobs in case.makers:
        pytest.skip("NaN is outside a mask, which test_masks.py covers.")
    inputs = case.inputs((21, 23, 29))
    clean = case(*inputs, **where)
    for i in range(len(inputs)):
        spoilt = [each.copy() for each in inputs]
        spoilt[i][4, 11, 14] = np.nan
        actual = case(*spoilt, **where)
        if actual.dtype == np.uint8:
            if case.name == "local_extrema":
                # The manual says that it ignores such a neighbour.
                clean = case(np.nan_to_num(spoilt[i], nan=-np.inf), **where)
            assert actual.any() and not (actual > clean).any()
        else:
            known = ~np.isnan(actual)
            assert not known.all()
            assert np.abs(actual - clean)[known].max(initial=0) <= case.tolerance * np.abs(clean).max()


@pytest.mark.parametrize("function", [icf.eigenvalues, icf.objectness, icf.vesselness])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_one_unknown_element_makes_a_tensor_unknown(function, dtype, where):
    tensors = np.where(np.eye(6), np.nan, [-3, 0, 0, -2, 0, 1]).astype(dtype).reshape(1, 2, 3, 6)
    assert np.isnan(function(tensors, **where)).all()


@pytest.mark.parametrize("radius", [1, 2, 3, (0, 2, 1), (0, 0, 1), (1, 5, 0), (0, 0, 130)])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_median_is_nan_exactly_beside_nan(radius, dtype, where):
    array, size = scene(SHAPE[3]).astype(dtype), 2 * np.broadcast_to(radius, 3) + 1
    array[3, 4, 5], array[3, 4, 6], array[:, :9, 20:] = np.inf, -np.inf, np.inf
    expected = ndimage.median_filter(array, size, mode="nearest")
    array[0, 0, 0] = array[12, 15, 9] = np.nan
    expected[ndimage.maximum_filter(np.isnan(array), size)] = np.nan
    np.testing.assert_array_equal(icf.median(array, radius, **where), expected)


@pytest.mark.parametrize(
    ("function", "keyword"),
    [
        (icf.smooth, "sigma"),
        (icf.discrete_gaussian, "sigma"),
        (icf.unsharp_mask, "sigma"),
        (icf.bilateral, "domain_sigma"),
    ],
)
def test_sigma_of_zero_keeps_a_few_slices_apart(function, keyword, where):
    array = scene((2, 23, 29))
    array[1, 5, 5] = np.nan
    assert_close(function(array, **{keyword: (0, 1, 1)}, **where)[0], function(array[0], **{keyword: 1}, **where), 1e-5)


@pytest.mark.parametrize("function", [icf.smooth, icf.gaussian_gradient, icf.hessian, icf.multiscale, icf.unsharp_mask])
@pytest.mark.parametrize("shape", [(2, 23, 29), (19, 3, 29), (19, 23, 2)])
def test_short_axes_go_on_with_their_last_pixel(function, shape, where):
    array = scene(shape)
    assert_close(function(array, **where), function(np.pad(array, 2, "edge"), **where)[2:-2, 2:-2, 2:-2], 1e-4)


@every_case
@pytest.mark.parametrize("axis", [0, 2])
def test_one_slice_is_filtered_in_its_plane(case, axis, where):
    if 2 not in case.dimensions:
        with pytest.raises(ValueError, match="needs a volume"):
            case(scene((1, 9, 9)), **where)
        return
    planes = case.inputs(SHAPE[2])
    volumes = [
        np.expand_dims(np.insert(p, axis, 0, -1) if make is field else p, axis)
        for p, make in zip(planes, case.makers, strict=True)
    ]
    keywords = case.keywords | ({"axis": [2, 1][axis // 2]} if "axis" in case.keywords else {})
    if case.name == "discrete_gaussian_derivative":
        keywords["axis"] = [1, 0][axis // 2]
    expected = case(*planes, spacing=SPACING[2], **where)
    actual = getattr(icf, case.name)(*volumes, **keywords, spacing=np.insert(SPACING[2], axis, 0.1), **where).squeeze(
        axis
    )
    if case.name == "eigenvalues":
        expected = np.sort(np.insert(expected, 0, 0, -1))
    elif actual.shape != expected.shape:
        across = [axis] if actual.shape[-1] == 3 else np.flatnonzero((np.array(np.triu_indices(3)) == axis).any(0))
        assert not actual[..., across].any()
        actual = np.delete(actual, across, -1)
    assert_close(actual, expected, case.tolerance)


@pytest.mark.parametrize("function", [icf.laplacian, icf.gradient_magnitude, icf.objectness, icf.multiscale])
def test_tilt_of_a_single_slice_does_not_matter(function, where):
    array = scene((1, 37, 53))
    tilted = function(on_grid(array, (0.7, 1.2, 5), DIRECTIONS["sheared"]), **where)
    assert_close(sitk.GetArrayFromImage(tilted)[0], function(array[0], spacing=(1.2, 0.7), **where), 1e-4)


@pytest.mark.parametrize("function", [icf.derivative, icf.recursive_gaussian, icf.discrete_gaussian_derivative])
@pytest.mark.parametrize("order", range(1, 6))
def test_derivative_of_a_power_is_a_factorial(function, order, where):
    x = (np.indices((3, 161))[1] - 80) * 0.4
    assert function(x**order, axis=1, order=order, spacing=0.4, **where)[1, 80] == pytest.approx(math.factorial(order))
    assert not function(scene((1, 9)), axis=0, order=order, spacing=0.7, **where).any()


@pytest.mark.parametrize("function", [icf.recursive_gaussian, icf.discrete_gaussian_derivative])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_normalize_multiplies_by_sigma_to_the_order(function, order, where):
    plain, scaled = (
        function(scene(SHAPE[2]), 2, order=order, normalize=n, spacing=0.7, **where) for n in (False, True)
    )
    assert_close(scaled, 2**order * plain, 1e-5)


def test_mixed_derivative(where):
    z, y, x = (np.indices((21, 21, 21)) - 10) * np.reshape(SPACING[3], (3, 1, 1, 1))
    result = icf.discrete_gaussian_derivative(z * x**2 + y, order=(1, 0, 2), spacing=SPACING[3], **where)
    assert result[10, 10, 10] == pytest.approx(2)


@pytest.mark.parametrize("axis", range(3))
def test_canny_loses_an_edge_at_one_threshold_across_any_axis(axis, where):
    spacing, shape = (2, 0.5, 1), np.roll((60, 6, 6), axis)
    step = 100 * np.tanh((np.indices(shape)[axis] - 29.3) * spacing[axis] / 10)
    # The steepest rise is 5 over a pixel of the finest axis.
    assert [icf.canny(step, upper=upper, spacing=spacing, **where).sum() for upper in (4.7, 5)] == [36, 0]


@pytest.mark.parametrize("shape", [(20, 20), (12, 12, 12)])
@pytest.mark.parametrize("contrast", [1, 1000, 1e20])
def test_vector_flow_never_lengthens_a_gradient(shape, contrast, where):
    gradient = icf.gradient(contrast * (scene(shape) > 60).astype("f4"), **where)
    flow = icf.gradient_vector_flow(gradient, 60, **where)
    assert np.abs(flow).max() <= 1.0001 * np.abs(gradient).max()
    assert np.count_nonzero(flow) > 1.2 * np.count_nonzero(gradient)


@pytest.mark.parametrize("function", [icf.gradient_diffusion, icf.curvature_diffusion, icf.curvature_flow])
@pytest.mark.parametrize("spacing", [(1, 1), (0.01, 0.03), (1, 1, 1), (40, 5, 5)])
def test_every_step_that_is_accepted_is_stable(function, spacing, where):
    noise = np.random.default_rng(0).uniform(-1, 1, (12,) * len(spacing))
    keywords = {"spacing": spacing, **where} | ({} if function is icf.curvature_flow else {"conductance": 1e3})
    with pytest.raises(ValueError, match="stable only up to") as refusal:
        function(noise, time_step=1e4, **keywords)
    limit = float(re.search(r"up to (.*)\.", str(refusal.value))[1])
    for step in (None, 0.9999 * limit):
        assert np.abs(function(noise, 200, time_step=step, **keywords)).max() < 1


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16", "uint32", "int64"])
@pytest.mark.parametrize("shift", [0, 0.01, -0.3])
def test_a_small_shift_leaves_a_mask_as_it_is(dtype, shift, where):
    mask = np.pad(np.ones((6, 8, 10), dtype), 3)
    assert np.array_equal(icf.warp(mask, np.full((*mask.shape, 3), shift / 3), spacing=(2.5, 0.7, 0.7), **where), mask)


@pytest.mark.parametrize("dtype", ["int8", "int32"])
def test_warp_rounds_to_the_nearest_integer(dtype, where):
    array, displacements = (scene(SHAPE[3]) - 60).astype(dtype), field(SHAPE[3])
    real = icf.warp(array.astype(np.float64), displacements, **where)
    assert np.abs(icf.warp(array, displacements, **where) - real).max() <= 0.5001
    assert (icf.warp(array, np.nan * displacements, padding=9, **where) == 9).all()

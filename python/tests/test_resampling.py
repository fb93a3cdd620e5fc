# SPDX-License-Identifier: Apache-2.0
"""resample, shrink and warp's further interpolations, against the truth and against SimpleITK."""

import warnings

import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, ROOT, SHAPE, SLOPES, SPACING, assert_close, colours, field, quadric, ramp, scene
from scipy import ndimage
from transforms import (
    CENTRE,
    KINDS,
    STEPS,
    affine,
    displacements,
    grid_of,
    head,
    labels,
    middle_of,
    pixels,
    placed,
    points_of,
    spline,
    template,
    warping,
)

import itk_cuda_features as icf

VOLUME = scene(SHAPE[3])
BLENDS = ("linear", "cubic", "lanczos", "gaussian")
PICKS = ("nearest", "label", "label-gaussian")
MATRIX = np.array([[1.03, 0.2, 0, -1.3], [-0.15, 0.9, 0.1, 2.1], [0.05, 0, 1.08, -0.4], [0, 0, 0, 1]])


def inner(array, margin):
    return array[(slice(margin, -margin),) * 3]


def sampled(function, shape=(31, 33, 35), direction=DIRECTIONS["oblique"]):
    return placed(function(points_of(placed(np.zeros(shape), STEPS, direction))), STEPS, direction)


@pytest.mark.parametrize("direction", DIRECTIONS.values(), ids=DIRECTIONS)
@pytest.mark.parametrize(
    ("function", "keywords", "size", "spacing"),
    [
        (icf.resample, {"new_spacing": 1}, (25, 40, 62), (1, 1, 1)),
        (icf.resample, {"new_spacing": (0.35, 2.4, 2)}, (70, 17, 31), (0.35, 2.4, 2)),
        (icf.resample, {"size": (14, 66, 20)}, (14, 66, 20), (1.75, 0.6, 3.1)),
        (icf.shrink, {"factor": (2, 3, 1)}, (17, 11, 31), (0.7 * 35 / 17, 3.6, 2)),
    ],
)
def test_a_ramp_stays_where_it_is(function, keywords, size, spacing, direction, where):
    result = function(sampled(ramp, direction=direction), **keywords, **where)
    assert (result.GetSize(), result.GetSpacing()) == (size, pytest.approx(spacing))
    assert (middle_of(result), result.GetDirection()) == (pytest.approx(CENTRE), tuple(direction.ravel()))
    assert_close(inner(pixels(result), 3), inner(ramp(points_of(result)), 3), 1e-12)


def test_an_arrays_values_for_each_axis_are_in_its_order(where):
    array = np.moveaxis(np.indices((8, 10, 12)), 0, -1) * (2, 1, 0.5) @ SLOPES
    result = icf.resample(array, spacing=(2, 1, 0.5), new_spacing=(1, 1, 0.25), **where)
    expected = (np.moveaxis(np.indices((16, 10, 24)), 0, -1) * (1, 1, 0.25) - (0.5, 0, 0.125)) @ SLOPES
    assert_close(inner(result, 1), inner(expected, 1), 1e-12)
    assert_close(icf.resample(array, size=(16, 10, 24), **where), result, 1e-12)
    assert icf.shrink(array, (1, 3, 100), **where).shape == (8, 3, 1)


def test_cubic_gives_a_quadric_exactly(where):
    result = icf.resample(sampled(quadric, (45, 45, 45)), size=60, interpolation="cubic", **where)
    assert_close(inner(pixels(result), 20), inner(quadric(points_of(result)), 20), 1e-8)


def test_higher_orders_follow_a_wave_more_closely(where):
    wave = np.tile(np.sin(np.arange(60.0)), (4, 1))
    errors = [
        np.abs(icf.resample(wave, transform=[[1, 0, 0], [0, 1, 0.4]], interpolation=name, **where) - true)[
            :, 9:-9
        ].max()
        for name, true in dict.fromkeys(("nearest", "linear", "lanczos", "cubic"), np.sin(np.arange(60) + 0.4)).items()
    ]
    assert np.less(errors, [0.4, 0.12, 0.02, 0.004]).all() and errors == sorted(errors, reverse=True)


@pytest.mark.parametrize("interpolation", BLENDS + PICKS)
@pytest.mark.parametrize(("dtype", "value"), [("bool", 1), ("uint8", 255), ("int16", -1001), ("int64", 2**40 + 1)])
def test_a_constant_stays_up_to_the_edges(interpolation, dtype, value, where):
    for size in (3, 4, 5), (13, 7, 20):
        result = icf.resample(np.full((9, 10, 11), value, dtype), size=size, interpolation=interpolation, **where)
        assert (result.dtype, result.shape) == (dtype, size) and (result == value).all()


@pytest.mark.parametrize("interpolation", ["nearest", "linear", "cubic", "lanczos", "label"])
def test_its_own_grid_changes_no_integer_of_a_real_scan(interpolation, where):
    scan = sitk.ReadImage(ROOT / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz")[32:96, 32:96]
    image = placed(pixels(scan))
    assert np.array_equal(
        pixels(icf.resample(image, reference=image, interpolation=interpolation, **where)), pixels(scan)
    )


@pytest.mark.parametrize("interpolation", BLENDS)
@pytest.mark.parametrize("size", [(30, 31, 32), (9, 10, 11)])
def test_integers_are_rounded_once_and_saturate(interpolation, size, where):
    array = np.where(VOLUME > 60, 255, VOLUME - 20).astype(np.uint8)
    real, whole = (icf.resample(a, size=size, interpolation=interpolation, **where) for a in (array / 1.0, array))
    assert np.abs(whole - real.clip(0, 255)).max() <= 0.501


@pytest.mark.parametrize("factor", [2, 3, 5, 20])
def test_a_pattern_too_fine_for_the_result_is_removed(factor, where):
    x = np.arange(60 * factor)
    fine, coarse = np.cos(2 * np.pi * 0.9 / max(factor, 2.2) * x), np.cos(2 * np.pi * x / (30 * factor))
    stripes = np.tile(fine + coarse, (2, 1)).astype(np.float32)
    expected = np.cos(2 * np.pi * (np.arange(60) + 0.5 - 0.5 / factor) / 30)
    smoothed, aliased = (icf.shrink(stripes, (1, factor), antialias=on, **where) for on in (True, False))
    assert np.abs(smoothed - expected)[:, 3:-3].max() < 0.04 < 0.25 < np.abs(aliased - expected)[:, 3:-3].max()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("components", [1, 3, 6, 40])
@pytest.mark.parametrize("factor", [(2, 2, 2), (8, 8, 8), (2, 16, 32)])
def test_smoothing_is_gaussian_at_any_width_of_pixel_and_kernel(dtype, components, factor, where):
    """The wide ones are recursive, which is good to a few thousandths."""
    array = np.random.default_rng(0).uniform(1, 2, (16, 32, 64, components)).astype(dtype)
    smoothed = ndimage.gaussian_filter(array, (*np.sqrt(np.square(factor) - 1) / 2, 0), mode="nearest")
    expected = icf.shrink(smoothed, factor, vectors=True, antialias=False, **where)
    is_narrow = components == 1 and 32 not in factor
    assert_close(icf.shrink(array, factor, vectors=True, **where), expected, 1e-6 if is_narrow else 2e-3)


def test_smoothing_follows_the_reference_and_the_transform(where):
    stripes = placed(np.tile(np.float32([0, 1]), (12, 30, 30)), (1, 1, 1), np.eye(3))
    across = placed(np.zeros((6, 9, 20)), (1, 3, 1), DIRECTIONS["flipped"])
    zoom = sitk.AffineTransform(np.diag([3.0, 1, 1]).ravel().tolist(), (0.5, 0, 0), CENTRE)
    assert np.abs(pixels(icf.resample(stripes, reference=across, **where)) - 0.5).max() < 0.01
    assert np.abs(pixels(icf.resample(stripes, transform=zoom, **where))[..., 24:36] - 0.5).max() < 0.01
    # Nothing is smoothed along an axis that keeps its spacing.
    assert np.allclose(pixels(icf.shrink(stripes, (1, 3, 2), **where)), np.tile([0, 1], 30), atol=1e-6)


@pytest.mark.parametrize("interpolation", PICKS)
@pytest.mark.parametrize("spacing", [0.45, 1.6])
def test_labels_stay_labels_of_their_size(interpolation, spacing, where):
    result = pixels(icf.resample(labels(), new_spacing=spacing, interpolation=interpolation, **where))
    assert set(np.unique(result)) == {0, 3, 90, 200}
    # A wide vote draws a curved outline inwards.
    error = 0.1 if interpolation == "label-gaussian" else 0.04
    assert np.count_nonzero(result) * spacing**3 == pytest.approx(4 / 3 * np.pi * 9**3, rel=error)


@pytest.mark.parametrize("interpolation", ["nearest", "label"])
def test_ties_depend_on_neither_the_grids_rounding_nor_the_labels(interpolation, where):
    array = np.random.default_rng(0).integers(0, 200, (1, 1, 400), np.uint8).repeat(4, 0).repeat(4, 1)
    assert np.array_equal(
        pixels(icf.shrink(placed(array), interpolation=interpolation, **where)), array[1::2, 1::2, 1::2]
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_transform_gives_simpleitks_result(kind, where):
    transform = KINDS[kind]()
    image, reference = head(transform.GetDimension()), template(transform.GetDimension())
    result = icf.resample(image, reference=reference, transform=transform, padding=-5, antialias=False, **where)
    assert np.array_equal(grid_of(result), grid_of(reference))
    assert_close(pixels(result), pixels(sitk.Resample(image, reference, transform, sitk.sitkLinear, -5)), 2e-5)


@pytest.mark.parametrize("kind", ["euler", "composite"])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("nearest", sitk.sitkNearestNeighbor),
        ("label", sitk.sitkLabelLinear),
        ("label-gaussian", sitk.sitkLabelGaussian),
        ("cubic", sitk.sitkBSpline),
        ("gaussian", sitk.sitkGaussian),
    ],
)
def test_interpolations_are_simpleitks(ours, theirs, kind, where):
    image, transform = labels() if ours in PICKS else head(), KINDS[kind]()
    result = icf.resample(
        image, reference=template(), transform=transform, interpolation=ours, antialias=False, **where
    )
    expected = sitk.Resample(image, template(), transform, theirs)
    assert_close(pixels(result), pixels(expected), 0 if ours in PICKS else 2e-5)


def test_a_point_goes_through_a_list_in_its_order(where):
    image, shift = sampled(ramp), np.array([1.0, -2.0, 0.5])
    everywhere = placed(np.tile(shift, (2, 2, 2, 1)), (99, 99, 99))
    points, turn = points_of(template()), np.diag([0.5, 0.4, 0.3, 1]) @ MATRIX

    def turned(p):
        return p @ turn[:3, :3].T + turn[:3, 3]

    for transform, expected in (
        ([everywhere, turn], turned(points + shift)),
        ((turn[:3].tolist(), everywhere), turned(points) + shift),
        ([sitk.TranslationTransform(3, shift), [turn[:3, :3], turn]], turned((points + shift) @ turn[:3, :3].T)),
    ):
        result = icf.resample(image, reference=template(), transform=transform, **where)
        assert_close(inner(pixels(result), 4), inner(ramp(expected), 4), 1e-11)


def test_a_matrix_moves_an_array_as_in_scipy(where):
    result = icf.resample(VOLUME, transform=MATRIX, antialias=False, extrapolate=True, **where)
    inside = ndimage.affine_transform(np.ones(SHAPE[3]), MATRIX, order=1) > 0
    assert_close(result[inside], ndimage.affine_transform(VOLUME, MATRIX, order=1)[inside], 1e-5)
    assert result[~inside].min() >= VOLUME.min()


def test_simpleitks_transform_takes_an_array_for_an_image_at_the_origin(where):
    image, transform = sitk.GetImageFromArray(VOLUME), KINDS["composite"]()
    image.SetSpacing(STEPS)
    result = icf.resample(VOLUME, transform=transform, spacing=STEPS[::-1], antialias=False, **where)
    assert_close(result, pixels(sitk.Resample(image, transform)), 2e-5)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16"])
def test_one_field_or_one_for_each_serves_a_batch(dtype, where):
    images, fields = (np.stack([make(SHAPE[3], seed) for seed in range(3)]) for make in (scene, field))
    fields, options = fields.astype(dtype), {"spacing": SPACING[3], **where}
    each = [icf.warp(image, own, **options) for image, own in zip(images, fields, strict=True)]
    assert_close(icf.resample(images, transform=fields, ndim=3, **options), each, 1e-5)
    for shared in fields[1], fields[1:2]:
        expected = [icf.warp(image, fields[1], **options) for image in images]
        assert_close(icf.resample(images, transform=shared, ndim=3, **options), expected, 1e-5)


def test_a_transform_may_change_between_calls(where):
    matrix, transform = MATRIX.copy(), spline()
    for _ in range(2):
        matrix[0, 3] += 1
        transform.SetParameters([-each for each in transform.GetParameters()])
        theirs = sitk.CompositeTransform([sitk.AffineTransform(matrix[:3, :3].ravel(), matrix[:3, 3]), transform])
        result = icf.resample(head(), transform=[transform, matrix], antialias=False, **where)
        assert_close(pixels(result), pixels(sitk.Resample(head(), theirs)), 2e-5)


@pytest.mark.parametrize("interpolation", ["linear", "cubic", "nearest"])
@pytest.mark.parametrize("size", [(9, 30, 11), (1, 23, 29)])
def test_components_are_resampled_one_by_one(interpolation, size, where):
    array, keywords = colours(SHAPE[3]), {"interpolation": interpolation, **where}
    each = np.stack([icf.resample(array[..., i], size=size, **keywords) for i in range(4)], -1)
    assert_close(icf.resample(array, size=size, vectors=True, **keywords), each, 1e-5)
    assert_close(pixels(icf.resample(placed(array), size=size[::-1], **keywords)), each, 1e-5)


def test_a_coarse_field_serves_as_well_on_a_finer_grid(where):
    coarse = displacements()
    fine = icf.resample(coarse, size=[3 * length for length in coarse.GetSize()], **where)
    point = fine.TransformIndexToPhysicalPoint((14, 15, 12))
    assert np.add(point, fine[14, 15, 12]) == pytest.approx(warping().TransformPoint(point))


def test_itks_images_take_a_reference_of_either_library(where):
    itk = pytest.importorskip("itk")
    image = itk.image_from_array(field(SHAPE[3]), is_vector=True)
    expected = sitk.Resample(sitk.GetImageFromArray(field(SHAPE[3])), template(), affine())
    result = icf.resample(image, reference=template(), transform=affine(), antialias=False, **where)
    assert (type(result), tuple(result.GetOrigin())) == (type(image), template().GetOrigin())
    assert_close(itk.array_from_image(result), pixels(expected), 1e-5)
    assert np.array_equal(grid_of(icf.resample(head(), reference=result, **where)), grid_of(template()))


def meta_tensor(image, **more):
    """As MONAI loads an image: x first, and in RAS."""
    steps = np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing()
    affine = np.diag([-1, -1, 1, 1]) @ np.r_[np.c_[steps, image.GetOrigin()], [[0, 0, 0, 1]]]
    return pytest.importorskip("monai.data").MetaTensor(pixels(image).T[None].copy(), affine=affine, **more)


def test_meta_tensors_are_placed_by_their_affines(where):
    pytest.importorskip("torch")
    tensor, reference = (meta_tensor(each).to("cpu" if where else "cuda") for each in (head(), template()))
    in_ras = np.diag([-1, -1, 1, 1]) @ MATRIX @ np.diag([-1, -1, 1, 1])
    for ours, theirs in (KINDS["composite"](),) * 2, (in_ras, MATRIX):
        result = icf.resample(tensor, reference=reference, transform=ours, **where)
        expected = icf.resample(head(), reference=template(), transform=theirs, **where)
        assert_close(result.cpu().numpy()[0].T, pixels(expected), 2e-5)
        assert_close(result.affine, reference.affine)
    assert_close(icf.shrink(tensor, **where).affine, meta_tensor(icf.shrink(head(), **where)).affine)

    vectors = icf.demons(reference.float() + 50, tensor, 2, **where)
    result = icf.resample(tensor, reference=reference, transform=vectors, antialias=False, **where)
    assert_close(result.cpu().numpy(), icf.warp(tensor, vectors, **where).cpu().numpy(), 1e-4)
    batch = pytest.importorskip("monai.data").list_data_collate(
        [meta_tensor(head()), meta_tensor(placed(VOLUME, (2, 2, 2)))]
    )
    with pytest.raises(ValueError, match="differ in their affines"):
        icf.resample(batch, transform=MATRIX, spacing=1)


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_device_arrays_stay_on_the_device(name, gpu):
    library = pytest.importorskip(name)
    up = library.asarray if name == "cupy" else lambda array: library.from_numpy(array).cuda()
    images, vectors = np.stack([VOLUME, -VOLUME]), field(SHAPE[3])
    for interpolation in BLENDS + PICKS:
        keywords = {"size": (9, 30, 11), "ndim": 3, "interpolation": interpolation}
        expected = icf.resample(images, transform=[vectors, MATRIX, spline()], **keywords)
        icf._core.reset_statistics()
        result = icf.resample(up(images), transform=[up(vectors), up(MATRIX), spline()], **keywords)
        assert result.device == up(vectors).device and sum(icf._core.statistics()[:2]) == 0
        assert_close(result.get() if name == "cupy" else result.cpu(), expected, 0)


@pytest.mark.gpu
@pytest.mark.parametrize("interpolation", ["linear", "cubic", "label"])
def test_arrays_larger_than_the_memory_limit(interpolation, gpu):
    array, keywords = (
        scene((150, 170, 190)),
        {"size": (100, 200, 150), "transform": MATRIX, "interpolation": interpolation},
    )
    whole = icf.resample(array, **keywords)
    icf.release_memory()
    icf.set_memory_limit(array.nbytes // 2)
    assert np.array_equal(icf.resample(array, **keywords), whole)


def test_dask_cuts_a_batch(where):
    da = pytest.importorskip("dask.array")
    images, vectors = np.stack([scene(SHAPE[3], seed) for seed in range(3)]), field(SHAPE[3])
    keywords = {"size": (9, 30, 11), "ndim": 3, **where}
    lazy = icf.resample(
        da.from_array(images, (2, -1, -1, -1)), transform=[da.from_array(vectors), spline()], **keywords
    )
    assert lazy.chunks == ((2, 1), (9,), (30,), (11,))
    assert_close(lazy.compute(), icf.resample(images, transform=[vectors, spline()], **keywords), 0)


@pytest.mark.parametrize("interpolation", ["nearest", "linear"])
def test_nan_stays_in_its_pixel_on_the_same_grid(interpolation, where):
    array = VOLUME.copy()
    array[3, 4, 5:27:3], array[9, 9, 9] = np.nan, np.inf
    result = icf.resample(placed(array), reference=placed(array), interpolation=interpolation, **where)
    np.testing.assert_array_equal(pixels(result), array)


@pytest.mark.parametrize("interpolation", ["linear", "cubic", "label"])
def test_a_field_of_nan_gives_nan_or_the_padding(interpolation, where):
    vectors, keywords = 0 * field(SHAPE[3]), {"interpolation": interpolation, "padding": 9, **where}
    vectors[4, 5, 6], vectors[9, 9, 9] = np.nan, 1e30
    for function in icf.warp, lambda image, by, **more: icf.resample(image, transform=by, **more):
        real, whole = (
            function(VOLUME.astype(dtype), vectors, spacing=SPACING[3], **keywords) for dtype in ("f4", "i8")
        )
        assert np.isnan(real[4, 5, 6]) and real[9, 9, 9] == whole[4, 5, 6] == whole[9, 9, 9] == 9
        assert_close(real[11:], VOLUME[11:], 1e-5)


@pytest.mark.parametrize(("ours", "theirs"), [("label", sitk.sitkLabelLinear), ("cubic", sitk.sitkBSpline)])
def test_warp_has_the_same_interpolations(ours, theirs, where):
    image = labels() if ours == "label" else head()
    result = icf.warp(image, displacements(), interpolation=ours, **where)
    assert np.array_equal(grid_of(result), grid_of(displacements()))
    assert_close(pixels(result), pixels(sitk.Resample(image, displacements(), warping(), theirs)), 1e-5)


ERRORS = [
    (ValueError, "Give new_spacing, size", {"spacing": 2}),
    (ValueError, "new_spacing excludes size", {"new_spacing": 2, "size": 5}),
    (ValueError, "size excludes reference", {"size": 5, "reference": VOLUME}),
    (ValueError, "new_spacing must be positive", {"new_spacing": (1, 0, 1)}),
    (ValueError, "new_spacing must be finite", {"new_spacing": np.nan}),
    (ValueError, "size must be from 1", {"size": (4, 0, 4)}),
    (TypeError, "size must be a whole number", {"size": 2.5}),
    (ValueError, "size takes one value", {"size": (4, 4)}),
    (ValueError, "100000 x 100000 x 100000 pixels and need", {"size": 100_000}),
    (ValueError, "GiB of memory", {"size": 2**31 - 1}),
    (ValueError, "which no memory holds", {"new_spacing": 1e-320}),
    (ValueError, "singular matrix", {"transform": [[1, 2, 3], [2, 4, 6], [0, 0, 1]]}),
    (ValueError, "singular", {"transform": sitk.ScaleTransform(3, (1, 0, 1))}),
    (ValueError, "NaN or infinity", {"transform": MATRIX * np.nan}),
    (ValueError, "last row", {"transform": MATRIX.T}),
    (ValueError, r"shape \(2, 3\)", {"transform": np.eye(2, 3)}),
    (ValueError, r"shape \(3,\)", {"transform": [1, 2, 3]}),
    (ValueError, "transform is 2D, but the image is 3D", {"transform": affine(2)}),
    (ValueError, "transform is 2D", {"transform": spline(2)}),
    (ValueError, "B-spline of order 0", {"transform": sitk.BSplineTransform(3, 0)}),
    (ValueError, "the most is 4", {"transform": [spline()] * 5}),
    (ValueError, "transform must hold vectors", {"transform": VOLUME}),
    (ValueError, "same dimension and batch", {"transform": np.stack([field(SHAPE[3])] * 2), "ndim": 3}),
    (TypeError, "transform must be a matrix.*not str", {"transform": "affine.mat"}),
    (TypeError, "but transform is an image", {"transform": displacements()}),
    (TypeError, "reference is an image, but image is an array", {"reference": template()}),
    (ValueError, "Give its shape as size", {"reference": VOLUME[1:]}),
    (ValueError, "reference is 2D", {"reference": VOLUME[0]}),
    (ValueError, "interpolation must be one of", {"size": 4, "interpolation": "bspline"}),
    (ValueError, "takes scalars, not 29", {"size": 4, "interpolation": "label", "vectors": True}),
    (TypeError, "antialias must be True or False", {"size": 4, "antialias": 1.5}),
]


@pytest.mark.parametrize(("kind", "message", "keywords"), ERRORS, ids=[message for _, message, _ in ERRORS])
def test_errors_name_their_cause(kind, message, keywords):
    with pytest.raises(kind, match=message):
        icf.resample(VOLUME, **keywords)


def test_factors_are_whole_and_positive():
    with pytest.raises(ValueError, match="factor must be from 1"):
        icf.shrink(VOLUME, 0)
    with pytest.raises(TypeError, match="factor must be a whole number"):
        icf.shrink(VOLUME, 1.5)


@pytest.mark.parametrize("shift", [4.6, -4.6])
def test_a_result_that_misses_the_image_gives_a_warning(shift, where):
    with pytest.warns(RuntimeWarning, match="lies outside the image"):
        assert not icf.resample(np.ones((3, 5)), transform=[[1, 0, 0], [0, 1, shift]], **where).any()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert icf.resample(np.ones((3, 5)), transform=[[1, 0, 0], [0, 1, 0.95 * shift]], **where).any()

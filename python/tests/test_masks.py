# SPDX-License-Identifier: Apache-2.0
"""Thresholds, morphology, components and distances, against SciPy and against their definitions."""

from functools import partial

import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, SHAPE, SPACING, blobs, on_grid, scene
from scipy import ndimage
from scipy.spatial import cKDTree

import itk_cuda_features as icf

both_dimensions = pytest.mark.parametrize("dimension", [2, 3])
ON_MASKS = [icf.dilate, icf.erode, icf.opening, icf.closing, icf.contour, icf.fill_holes, icf.label, icf.distance_map]


def noise(shape, share, seed=0):
    return np.random.default_rng(seed).random(shape) < share


def ball(radius, spacing):
    reach = [int(radius / step) for step in spacing]
    offsets = np.moveaxis(np.indices([2 * n + 1 for n in reach]), 0, -1) - reach
    return np.linalg.norm(offsets * spacing, axis=-1) <= radius


def neighbours(dimension, is_full):
    return ndimage.generate_binary_structure(dimension, dimension if is_full else 1)


@both_dimensions
@pytest.mark.parametrize("radius", [1.3, 2.5, 6.1])
@pytest.mark.parametrize("box", [False, True])
def test_binary_morphology(dimension, radius, box, where):
    element = ball(radius, SPACING[dimension]) | box
    sparse, options = noise(SHAPE[dimension], 0.7 / element.sum()), {"spacing": SPACING[dimension], "box": box, **where}

    def erode(mask):
        return ndimage.binary_erosion(mask, element, border_value=1)

    closed = erode(ndimage.binary_dilation(np.pad(sparse, 10), element))[(slice(10, -10),) * dimension]
    for function, mask, expected in (
        (icf.dilate, sparse, ndimage.binary_dilation(sparse, element)),
        (icf.erode, ~sparse, erode(~sparse)),
        (icf.opening, ~sparse, ndimage.binary_dilation(erode(~sparse), element)),
        (icf.closing, sparse, closed),
    ):
        assert 0 < expected.mean() < 1
        np.testing.assert_array_equal(function(mask, radius, **options), expected, strict=True)


@both_dimensions
@pytest.mark.parametrize("dtype", ["uint8", "int16", "int64", "uint64", "float32", "float64"])
def test_grey_morphology(dimension, dtype, where):
    image, element = scene(SHAPE[dimension]).astype(dtype), ball(2.5, SPACING[dimension])
    offset = np.array(2**62 if image.itemsize == 8 and image.dtype.kind != "f" else 0, dtype)

    def dilate(array):
        return ndimage.maximum_filter(array, footprint=element, mode="constant", cval=0)

    def erode(array):
        return ndimage.minimum_filter(array, footprint=element, mode="constant", cval=255)

    for function, expected in (
        (icf.dilate, dilate(image)),
        (icf.erode, erode(image)),
        (icf.opening, dilate(erode(image))),
        (icf.closing, erode(dilate(image))),
    ):
        actual = function(image + offset, 2.5, grey=True, spacing=SPACING[dimension], **where)
        np.testing.assert_array_equal(actual, expected + offset, strict=True)


def test_grey_morphology_is_nan_exactly_beside_nan(where):
    image = scene(SHAPE[3])
    image[4, 5, 6] = np.nan
    assert np.array_equal(np.isnan(icf.erode(image, 2, grey=True, **where)), icf.dilate(np.isnan(image), 2, **where))


@pytest.mark.parametrize("grid", DIRECTIONS)
def test_a_ball_is_round_in_space(grid, where):
    point, spacing = np.pad(np.uint8([[[1]]]), 15), (0.5, 1.1, 0.8)
    offsets = (np.moveaxis(np.indices(point.shape)[::-1], 0, -1) - 15) * spacing @ DIRECTIONS[grid].T
    grown = icf.dilate(on_grid(point, spacing, DIRECTIONS[grid]), 5.123, **where)
    assert np.array_equal(sitk.GetArrayFromImage(grown), np.linalg.norm(offsets, axis=-1) <= 5.123)


def test_radii_of_whole_pixels_and_for_each_axis(where):
    point = np.pad([[[True]]], 6)
    grown = icf.dilate(point, (0, 0.3, 0.5), spacing=float(np.float32(0.1)), **where)
    assert [int(grown.any(axes).sum()) for axes in ((1, 2), (0, 2), (0, 1))] == [1, 7, 11]
    assert np.array_equal(icf.dilate(point, 0, **where), point)
    with pytest.warns(RuntimeWarning, match="reaches no other pixel"):
        icf.dilate(point, 1, spacing=2, **where)


@both_dimensions
@pytest.mark.parametrize("is_full", [False, True])
def test_contours_holes_and_components(dimension, is_full, where):
    structure, options = neighbours(dimension, is_full), {"fully_connected": is_full, **where}
    for share in 0.1, 0.35, 0.6, 0.93:
        mask = noise(SHAPE[dimension], share)
        core = ndimage.binary_erosion(mask, structure, border_value=1)
        assert np.array_equal(icf.contour(mask, **options), mask & ~core)
        assert np.array_equal(icf.fill_holes(mask, **options), ndimage.binary_fill_holes(mask, structure))
        np.testing.assert_array_equal(icf.label(mask, **options), ndimage.label(mask, structure)[0], strict=True)


def test_contours_of_labels_that_no_double_tells_apart(where):
    small = (scene(SHAPE[3]) // 40).astype(np.uint64)
    extremes = (
        each(small, footprint=neighbours(3, False)) for each in (ndimage.minimum_filter, ndimage.maximum_filter)
    )
    labels = np.where(small, small + np.uint64(2**63), small)
    expected = labels * np.not_equal(*extremes)
    np.testing.assert_array_equal(icf.contour(labels, keep_labels=True, **where), expected, strict=True)


@pytest.mark.parametrize("sort", [False, True])
@pytest.mark.parametrize("pixels", [0, 3, 10**9])
def test_label_keeps_the_large_parts_within_a_mask(sort, pixels, where):
    image, mask = noise(SHAPE[3], 0.25), blobs(SHAPE[3])
    labels, count = ndimage.label(image & (mask != 0))
    sizes = np.bincount(labels.ravel())
    kept = [each for each in range(1, count + 1) if sizes[each] >= pixels]
    expected = np.zeros_like(labels)
    for new, old in enumerate(sorted(kept, key=lambda each: -sizes[each] * sort), 1):
        expected[labels == old] = new
    volume = pixels * np.prod(SPACING[3])
    assert np.array_equal(
        icf.label(image, mask=mask, min_volume=volume, sort=sort, spacing=SPACING[3], **where), expected
    )


def test_more_labels_than_16_bits_hold(where):
    board = np.indices((400, 400)).sum(0) % 2 == 0
    labels = icf.label(board, sort=True, **where)
    assert np.array_equal(labels[board], np.arange(80000) + 1)
    assert np.array_equal(icf.label_statistics(labels, **where)["label"], np.arange(80000) + 1)
    with pytest.raises(TypeError, match="out holds uint16"):
        icf.label(board, out=np.empty(board.shape, np.uint16), **where)


@pytest.mark.parametrize("function", ON_MASKS)
@pytest.mark.parametrize(
    ("dtype", "inside"),
    [("u1", 255), ("i1", -1), ("i8", -(2**63)), ("u8", 2**40), ("f2", 0.5), ("f4", -3), ("f8", 1e-300)],
)
def test_all_but_0_and_nan_is_inside(function, dtype, inside, where):
    mask = blobs(SHAPE[3]) != 0
    image = mask * np.array(inside, dtype)
    if image.dtype.kind == "f":
        image[~mask & noise(mask.shape, 0.5)] = np.nan
    assert np.array_equal(function(image, **where), function(mask, **where))
    assert np.array_equal(icf.label(np.ones(mask.shape), mask=image, **where), icf.label(mask, **where))


@pytest.mark.parametrize("value", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (3, 4, 70)])
def test_empty_and_full_masks(shape, value, where):
    mask = np.full(shape, value)
    for function in icf.dilate, icf.erode, icf.opening, icf.closing, icf.fill_holes, icf.label:
        assert (function(mask, **where) == value).all()
    for function in icf.contour, icf.regional_extrema, icf.otsu_threshold:
        assert not function(mask, **where).any()
    assert (icf.label(mask, sort=True, **where) == value).all()
    assert (icf.distance_map(mask, **where) == (0 if value else np.inf)).all()
    assert (icf.distance_map(mask, inside=True, **where) == (np.inf if value else 0)).all()
    assert (icf.distance_map(mask, signed=True, **where) == (-np.inf if value else np.inf)).all()
    assert (
        len(icf.label_statistics(mask, intensity=mask, **where))
        == len(icf.compare_labels(mask, mask, **where))
        == value
    )


@both_dimensions
@pytest.mark.parametrize("share", [0.002, 0.5, 0.998])
def test_distances(dimension, share, where):
    mask, spacing = noise(SHAPE[dimension], share), SPACING[dimension]
    contour = mask & ~ndimage.binary_erosion(mask, neighbours(dimension, True), border_value=1)
    for keywords, target, sign in (
        ({}, mask, 1),
        ({"inside": True}, ~mask, 1),
        ({"signed": True}, contour, 1 - 2 * mask),
    ):
        expected = sign * ndimage.distance_transform_edt(~target, spacing)
        np.testing.assert_allclose(icf.distance_map(mask, spacing=spacing, **keywords, **where), expected, rtol=1e-6)


@both_dimensions
@pytest.mark.parametrize("minima", [False, True])
@pytest.mark.parametrize("is_full", [False, True])
def test_regional_extrema(dimension, minima, is_full, where):
    image, structure = (scene(SHAPE[dimension]) // 12).astype(np.int64), neighbours(dimension, is_full)
    higher = ndimage.maximum_filter(image, footprint=structure) > image
    expected, count = np.zeros(image.shape, bool), 0
    for value in np.unique(image):
        plateaus, _ = ndimage.label(image == value, structure)
        peaks = np.setdiff1d(plateaus, [0, *plateaus[higher]])
        expected, count = expected | np.isin(plateaus, peaks), count + len(peaks)
    given = 2**60 - image if minima else 2**60 + image
    marks, table = icf.regional_extrema(given, minima=minima, face_connected=not is_full, return_table=True, **where)
    assert np.array_equal(marks, expected) and len(table) == count > 0


def test_a_saturated_peak_counts_once(where):
    y, x = np.indices((30, 40))
    peak = np.minimum(400 * np.exp(-((y - 12) ** 2 + (x - 20.5) ** 2) / 500), 255)
    assert not icf.local_extrema(peak, **where).any()
    _, table = icf.regional_extrema(np.stack([0 * peak, peak]), return_table=True, ndim=2, spacing=2, **where)
    top = np.nonzero(peak == 255)
    i, j = np.mean(top, axis=1)
    assert table.dtype.names == ("item", "i", "j", "x", "y", "value", "pixels")
    assert table.tolist() == [pytest.approx((1, i, j, 2 * i, 2 * j, 255, len(top[0])))]


def variance_within(values, threshold):
    return sum(part.var() * part.size for part in (values[values <= threshold], values[values > threshold]))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64", "float32", "float64"])
@pytest.mark.parametrize("is_masked", [False, True])
def test_otsu_leaves_the_least_variance(dtype, is_masked, where):
    image = (scene(SHAPE[2]) - (0 if dtype == "uint8" else 50)).astype(dtype)
    mask = blobs(SHAPE[2]) if is_masked else None
    inside = mask != 0 if is_masked else np.ones(image.shape, bool)
    marks, threshold = icf.otsu_threshold(image, mask=mask, return_threshold=True, **where)
    values = image[inside].astype(np.float64)
    least = min(variance_within(values, each) for each in np.unique(values)[:-1])
    assert variance_within(values, threshold) <= least * (1 + (1e-4 if "float" in dtype else 1e-12))
    assert np.array_equal(marks, (image > threshold) & inside)
    assert threshold == icf.otsu_threshold(image, mask=mask, return_threshold=True, cpu=True)[1]


def test_otsu_counts_only_finite_pixels(where):
    image = np.float32([[[1, 2, 9, np.inf, -np.inf, np.nan]], [[np.nan] * 6], [[5] * 6]])
    marks, thresholds = icf.otsu_threshold(image, return_threshold=True, ndim=2, **where)
    np.testing.assert_array_equal(thresholds, [2, np.nan, 5])
    assert marks.tolist() == [[[0, 0, 1, 1, 0, 0]], [[0] * 6], [[0] * 6]]


def some_labels(shape, seed=0):
    return ndimage.label(blobs(shape, seed))[0] % 4 * 7


@both_dimensions
@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64", "float32"])
def test_label_statistics(dimension, dtype, where):
    labels, spacing = (scene(SHAPE[dimension]) // 30 * 7 - 7).clip(0).astype(int), SPACING[dimension]
    image, values = scene(SHAPE[dimension], 1) + np.float64(1e9), np.unique(labels)[1:]
    table = icf.label_statistics(labels.astype(dtype), intensity=image, spacing=spacing, **where)
    assert table["label"].tolist() == values.tolist() and len(table) > 1
    for row in table:
        index, own = np.argwhere(labels == row["label"]), image[labels == row["label"]]
        expected = {"pixels": len(own), "volume": len(own) * np.prod(spacing), "mean": own.mean(), "sum": own.sum()}
        expected |= {"minimum": own.min(), "maximum": own.max(), "std": own.std()}
        for axis, place, along, step in zip("ijk", "xyz", index.T, spacing, strict=False):
            expected |= {axis: along.mean(), place: step * along.mean()}
            expected |= {f"{axis}_min": along.min(), f"{axis}_max": along.max()}
        assert {name: row[name] for name in table.dtype.names[1:]} == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("grid", DIRECTIONS)
def test_volumes_and_centroids_are_physical(grid, where):
    image = on_grid(np.pad(np.ones((2, 3, 4), np.uint8), (1, 2)), (0.5, 1, 3), DIRECTIONS[grid])
    image.SetOrigin((5, 6, 7))
    (row,) = icf.label_statistics(image, **where)
    assert row["volume"] == pytest.approx(24 * 1.5 * abs(np.linalg.det(DIRECTIONS[grid])))
    assert [row[name] for name in "xyz"] == pytest.approx(image.TransformContinuousIndexToPhysicalPoint((2.5, 2, 1.5)))
    assert [row[f"{name}_max"] for name in "ijk"] == [4, 3, 2]


@pytest.mark.parametrize(
    "values", [np.int64([-(2**63), -1, 2**62, 2**62 + 1]), np.uint64([1, 2**63, 2**64 - 2, 2**64 - 1])]
)
def test_tables_keep_labels_of_64_bits(values, where):
    labels = np.stack([values[::-1], 0 * values])
    table = icf.label_statistics(labels, intensity=np.float32([[1, 2, np.nan, 4], [0] * 4]), **where)
    np.testing.assert_array_equal(table["label"], values, strict=True)
    for name in "mean", "minimum", "maximum":
        np.testing.assert_array_equal(table[name], [4, np.nan, 2, 1])
    compared = icf.compare_labels(labels, labels[::-1], spacing=3, **where)
    assert compared[["label", "dice", "hausdorff"]].tolist() == [(value, 0, 3) for value in values.tolist()]


def surface(mask, spacing):
    return np.argwhere(mask & ~ndimage.binary_erosion(mask)) * spacing


@both_dimensions
def test_compare_labels(dimension, where):
    one, other = ((scene(SHAPE[dimension], seed) // 30 - 1).clip(0).astype(int) for seed in (0, 1))
    spacing = SPACING[dimension]
    one[one == 1], other[0, 0] = 0, 9
    table = icf.compare_labels(one.astype(np.uint8), other.astype(np.float32), spacing=spacing, **where)
    assert table["label"].tolist() == np.union1d(one, other)[1:].tolist() and np.isfinite(table["hausdorff"]).any()
    for label, *row in table.tolist():
        ours, theirs = one == label, other == label
        distances = [np.inf] * 3
        if ours.any() and theirs.any():
            a, b = surface(ours, spacing), surface(theirs, spacing)
            both = cKDTree(b).query(a)[0], cKDTree(a).query(b)[0]
            distances = [max(np.percentile(each, q) for each in both) for q in (100, 95)] + [np.hstack(both).mean()]
        dice = 2 * (ours & theirs).sum() / (ours.sum() + theirs.sum())
        assert row == pytest.approx([dice, *distances, *(each.sum() * np.prod(spacing) for each in (ours, theirs))])


@pytest.mark.parametrize("axis", [None, 0, 1, 2])
def test_two_masks_in_a_plane(axis, where):
    small, large = np.pad(np.full((5, 5), 255, np.uint8), 4), np.pad(np.ones((9, 9), np.float32), 2)
    if axis is not None:
        small, large = np.expand_dims(small, axis), np.expand_dims(large, axis)
    (row,) = icf.compare_labels(small, large, as_masks=True, **where)
    assert (row["label"], row["dice"], row["hausdorff"]) == pytest.approx((1, 50 / 106, 8**0.5))
    assert icf.compare_labels(small, large, **where)["dice"].tolist() == [0, 0]


def test_tables_of_a_batch(where):
    batch = np.stack([some_labels(SHAPE[2], seed) * (seed != 1) for seed in range(3)])
    for function in (
        lambda a, **k: icf.label_statistics(a, intensity=a, **k),
        lambda a, **k: icf.compare_labels(a, a, **k),
    ):
        expected = [(item, *row) for item, labels in enumerate(batch) for row in function(labels, **where).tolist()]
        assert function(batch, ndim=2, **where).tolist() == expected
        assert function(batch[:0], ndim=2, **where).dtype == function(batch, ndim=2, **where).dtype


def test_labels_and_tables_of_itks_images(where):
    itk = pytest.importorskip("itk")
    labels = icf.label(itk.image_from_array(blobs(SHAPE[3])), **where)
    assert type(labels) is itk.Image[itk.SI, 3]
    assert icf.label_statistics(labels, **where)["pixels"].sum() == np.count_nonzero(blobs(SHAPE[3]))


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["torch", "cupy", "jax"])
@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "float32"])
def test_masks_and_tables_on_the_device(name, dtype, gpu, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    library = pytest.importorskip("jax.numpy" if name == "jax" else name)
    one, other = (some_labels(SHAPE[3], seed).astype(dtype) for seed in range(2))
    first, second = (library.asarray(each, **{"device": "cuda"} if name == "torch" else {}) for each in (one, other))
    grown = icf.dilate(first)
    assert str(grown.dtype).endswith("bool" if dtype == "bool" else "uint8")
    assert grown.tolist() == icf.dilate(one).tolist()
    assert icf.label(first, mask=second, sort=True).tolist() == icf.label(one, mask=other, sort=True).tolist()
    assert icf.otsu_threshold(first, return_threshold=True)[1] == icf.otsu_threshold(one, return_threshold=True)[1]
    assert icf.label_statistics(first, intensity=second).tolist() == icf.label_statistics(one, intensity=other).tolist()
    assert icf.compare_labels(first, second).tolist() == icf.compare_labels(one, other, cpu=True).tolist()
    with pytest.raises(ValueError, match="whole numbers"):
        icf.label_statistics(first * 0.3)


@pytest.mark.gpu
def test_masks_larger_than_the_memory_limit(gpu, monkeypatch):
    mask = blobs((150, 170, 190))
    calls = [
        partial(icf.closing, mask, 3),
        partial(icf.opening, mask, 2, grey=True),
        partial(icf.label, mask, sort=True),
    ]
    *in_pieces, (label, labels) = [(call, call()) for call in calls]
    icf.release_memory()
    icf.set_memory_limit(mask.nbytes // 2)
    assert all(np.array_equal(call(), whole) for call, whole in in_pieces)
    icf.set_require_gpu(False)
    monkeypatch.setattr(icf._settings, "_reported", set())
    with pytest.warns(icf.FallbackWarning, match="memory"):
        assert np.array_equal(label(), labels)


MASK = blobs(SHAPE[3])
SHEARED = on_grid(MASK, (1, 1, 1), DIRECTIONS["sheared"])
ERRORS = [
    (ValueError, "radius must be zero or positive", lambda: icf.dilate(MASK, -1)),
    (ValueError, "radius spans 8e.18 pixels", lambda: icf.dilate(MASK, 1e6)),
    (ValueError, "min_volume must be zero or positive", lambda: icf.label(MASK, min_volume=-1)),
    (ValueError, "inside excludes signed", lambda: icf.distance_map(MASK, inside=True, signed=True)),
    (ValueError, "image has sheared axes", lambda: icf.distance_map(SHEARED)),
    (ValueError, "distances need right angles", lambda: icf.compare_labels(SHEARED, SHEARED)),
    (ValueError, "mask must lie on the grid", lambda: icf.label(MASK, mask=MASK[1:])),
    (ValueError, "mask must lie on the grid of the image", lambda: icf.otsu_threshold(MASK, mask=MASK[1:])),
    (ValueError, "intensity must lie on the grid", lambda: icf.label_statistics(MASK, intensity=MASK[1:])),
    (ValueError, "reference must lie on the grid", lambda: icf.compare_labels(MASK, MASK[1:])),
    (ValueError, "whole numbers that int32", lambda: icf.label_statistics(MASK * np.float32(0.3))),
    (ValueError, "whole numbers that int64", lambda: icf.compare_labels(MASK, MASK * np.float64(np.nan))),
    (TypeError, "the result is a table", lambda: icf.label_statistics(MASK, out=MASK)),
    (ValueError, "int32 is sure to number", lambda: icf.label(np.broadcast_to(True, (2048, 2048, 1024)))),
    (
        ValueError,
        "Compute the Dask array",
        lambda: icf.label_statistics(pytest.importorskip("dask.array").asarray(MASK)),
    ),
]


@pytest.mark.parametrize(("kind", "message", "call"), ERRORS, ids=[message for _, message, _ in ERRORS])
def test_errors_name_their_cause(kind, message, call):
    with pytest.raises(kind, match=message):
        call()

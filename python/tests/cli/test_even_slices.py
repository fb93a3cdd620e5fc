# SPDX-License-Identifier: Apache-2.0
"""--even-slices, on DICOM series whose values are a linear function of the position."""

from pathlib import Path

import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from program import load
from test_dicom import image, save
from transforms import pixels, points_of

SHAPE = (14, 12)
PIXEL_SPACING = (0.75, 0.5)
AXIAL = np.eye(3)
OBLIQUE = np.array([[2, 2, 1], [-2, 1, 2], [1, -2, 2]]) / 3


def density(points):
    return 2000 + points @ (11, -17, 23)


def series(offsets, axes=AXIAL, tags=lambda k: {}, volume=0):
    """The rows of `axes` are the directions of a row, a column and the normal, and `offsets` are along those."""
    rows, columns = np.indices(SHAPE)[..., None]
    for k, offset in enumerate(offsets):
        position = np.round(np.array([0, 0, offset] if np.isscalar(offset) else offset) @ axes + (-3, 2, 1), 6)
        values = density(position + columns * PIXEL_SPACING[1] * axes[0] + rows * PIXEL_SPACING[0] * axes[1])
        place = {
            "ImageOrientationPatient": axes[:2].round(8).ravel().tolist(),
            "ImagePositionPatient": position.tolist(),
        }
        dataset = image(
            np.rint(values + 100 * volume).astype("u2"), PixelSpacing=list(PIXEL_SPACING), **place, **tags(k)
        )
        save(dataset, f"scan/{volume}-{99 - k}")


def evened(program):
    done = program.succeeds("median --radius 0 scan out.nii --even-slices")
    assert "are interpolated onto" in done.err
    return sitk.ReadImage("out.nii")


@pytest.mark.parametrize("axes", [AXIAL, OBLIQUE], ids=["axial", "oblique"])
@pytest.mark.parametrize(
    ("heights", "count"),
    [
        ([0, 2.5, 5, 10, 12.5, 20], 9),
        ([0, 1, 2, 3, 6, 9, 12, 15, 18], 19),
        ([0, 2, 4, 6, 6.3, 8.3, 10.3], 6),
        (np.round(0.625 * np.arange(17), 1), 17),
        ([0, 1, 5], 6),
    ],
    ids=["missing", "two distances", "two blocks", "rounded", "three"],
)
def test_uneven_slices_lie_where_they_were_taken(heights, count, axes, program):
    series(heights, axes)
    program.refuses("sobel scan out.nii", cause="--even-slices resamples")
    result = evened(program)
    assert (result.GetSize(), result.GetPixelID()) == ((*SHAPE[::-1], count), sitk.sitkUInt16)
    assert result.GetSpacing() == pytest.approx((*PIXEL_SPACING[::-1], heights[-1] / (count - 1)))
    assert result.GetOrigin() == pytest.approx((-3, 2, 1))
    assert np.abs(pixels(result) - density(points_of(result))).max() <= 1


def test_slices_on_the_grid_are_copied(program):
    series([0, 2.5, 5.01, 7.5, 10])
    whole = program.as_read("scan")
    assert "interpolated" not in program.succeeds("median --radius 0 scan out.nrrd --even-slices").err
    assert np.array_equal(load("out.nrrd"), whole)
    Path("scan/0-96").unlink()
    assert np.array_equal(program.as_read("scan", "--even-slices")[..., [0, 1, 2, 4]], whole[..., [0, 1, 2, 4]])


def test_two_thicknesses_are_one_volume(program):
    series([0, 2.5, 5, 7.5, 11.25, 16.25, 21.25], tags=lambda k: {"SliceThickness": 2.5 if k < 4 else 5})
    program.refuses("sobel scan out.nii", cause="--even-slices joins")
    result = evened(program)
    assert result.GetSize()[2] * result.GetSpacing()[2] > 21.25
    assert np.abs(pixels(result) - density(points_of(result))).max() <= 1


@pytest.mark.parametrize(
    "offsets",
    [
        [(0, -0.4 * z, z) for z in (0, 1, 2, 3, 4, 5)],
        [(0, 0.4 * z, z) for z in (0, 1, 2, 4, 5)],
        [(0, 0, 0), (0, 0, 1), (1.2, -0.9, 2), (0, 0, 3)],
    ],
    ids=["tilted", "tilted with a gap", "one shifted"],
)
def test_shifted_slices_become_upright_and_lose_nothing(offsets, program):
    series(offsets, OBLIQUE)
    result = evened(program)
    assert np.allclose(np.reshape(result.GetDirection(), (3, 3)), OBLIQUE.T, atol=1e-5)
    values, points = pixels(result), points_of(result)
    own = (points - (-3, 2, 1)) @ OBLIQUE.T
    least, most = np.min(offsets, 0)[:2], np.max(offsets, 0)[:2]
    extent = (np.subtract(SHAPE, 1) * PIXEL_SPACING)[::-1]
    in_all = ((most - 1e-3 <= own[..., :2]) & (own[..., :2] <= least + extent + 1e-3)).all(-1)
    assert in_all.mean() > 0.5 and np.abs(values - density(points))[in_all].max() <= 1.01
    assert np.allclose([own[0, 0, 0, :2], own[0, -1, -1, :2]], [least, most + extent], atol=0.375)
    assert np.count_nonzero(values == values.min()) > SHAPE[1]


def test_each_volume_of_a_time_series_is_resampled(program):
    for volume in range(2):
        series([0, 1, 2, 4], tags=lambda k, volume=volume: {"TemporalPositionIdentifier": volume + 1}, volume=volume)
    program.succeeds("median --radius 0 scan out.nrrd --even-slices")
    values = nrrd.read("out.nrrd")[0].astype(int)
    assert values.shape == (*SHAPE[::-1], 5, 2)
    assert (np.diff(values, axis=3) == 100).all() and np.abs(np.diff(values, axis=2) - 23).max() <= 1


def test_slices_that_are_not_parallel_are_still_refused(program):
    series([0, 1, 3])
    series([5], OBLIQUE, volume=1)
    program.refuses("sobel scan out.nii --even-slices", cause="not parallel")

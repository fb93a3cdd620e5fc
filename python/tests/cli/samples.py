# SPDX-License-Identifier: Apache-2.0
"""Files as ITK writes and reads them, for the tests of formats. Arrays are indexed x, y, z, with components last."""

import numpy as np
import SimpleITK as sitk

ROTATION = np.array([[2, -1, 2], [2, 2, -1], [-1, 2, 2]]) / 3


def noise(shape=(20, 16, 12), dtype="i2", high=100):
    return np.random.default_rng(0).uniform(0, high, shape).astype(dtype)


def oblique(values, dimension=None):
    """An image whose spacing, origin and direction are all unlike the defaults."""
    dimension = dimension or values.ndim
    stored = values.transpose(*range(dimension)[::-1], *range(dimension, values.ndim))
    image = sitk.GetImageFromArray(stored, isVector=values.ndim > dimension)
    direction = np.eye(dimension)
    direction[:3, :3] = ROTATION if dimension > 2 else [[0.6, -0.8], [0.8, 0.6]]
    image.SetDirection(direction.ravel())
    image.SetSpacing((0.5, 0.75, 2.5, 1)[:dimension])
    image.SetOrigin((-10, 20, 3, 0)[:dimension])
    return image


def pixels_of(path):
    image = sitk.ReadImage(str(path))
    values, dimension = sitk.GetArrayFromImage(image), image.GetDimension()
    return values.transpose(*range(dimension)[::-1], *range(dimension, values.ndim))


def place_of(image):
    """The steps and the origin of an image or a file, as the columns of one matrix."""
    image = image if isinstance(image, sitk.Image) else sitk.ReadImage(str(image))
    steps = np.reshape(image.GetDirection(), (image.GetDimension(), -1)) * image.GetSpacing()
    return np.column_stack([steps[:3, :3], image.GetOrigin()[:3]])


def assert_overlays(found, expected):
    np.testing.assert_allclose(place_of(found), place_of(expected), rtol=1e-5, atol=1e-6)

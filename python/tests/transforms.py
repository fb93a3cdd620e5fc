# SPDX-License-Identifier: Apache-2.0
"""Images with a place in space, and a transform of each kind that moves them a little."""

import numpy as np
import SimpleITK as sitk
from cases import DIRECTIONS, SHAPE, field, on_grid, scene

STEPS = (0.7, 1.2, 2.0)
CENTRE = (4.0, -3.0, 11.0)
TURNED_IN_PLANE = np.array([[0.8, -0.6], [0.6, 0.8]])


def placed(array, spacing=STEPS, direction=DIRECTIONS["oblique"]):
    """An image whose middle is at CENTRE."""
    image = on_grid(array, spacing, np.asarray(direction, float))
    image.SetOrigin(np.subtract(CENTRE[: len(spacing)], middle_of(image)).tolist())
    return image


def middle_of(image):
    return image.TransformContinuousIndexToPhysicalPoint([(length - 1) / 2 for length in image.GetSize()])


def points_of(image):
    indices = np.moveaxis(np.indices(image.GetSize()[::-1])[::-1], 0, -1)
    direction = np.reshape(image.GetDirection(), (image.GetDimension(), -1))
    return indices * image.GetSpacing() @ direction.T + image.GetOrigin()


def pixels(image):
    return sitk.GetArrayFromImage(image)


def grid_of(image):
    return np.concatenate([image.GetSize(), image.GetSpacing(), image.GetOrigin(), image.GetDirection()])


def head(dimension=3):
    if dimension == 2:
        return placed(scene(SHAPE[2]), STEPS[:2], TURNED_IN_PLANE)
    return placed(scene(SHAPE[3]))


def labels():
    """Nested balls, whose numbers do not lie between those of their neighbours."""
    image = head()
    radius = np.linalg.norm(points_of(image) - CENTRE, axis=-1)
    return placed(np.uint8([200, 3, 90, 0])[np.digitize(radius, [3, 6, 9])])


def template(dimension=3):
    """Another grid, on which some pixels lie outside the head."""
    shape, spacing = (21, 26, 24)[-dimension:], (0.93, 0.81, 1.1)[:dimension]
    return placed(np.zeros(shape, np.uint8), spacing, DIRECTIONS["flipped"][:dimension, :dimension])


def affine(dimension=3):
    matrix = np.array([[1.03, 0.2, 0], [-0.15, 0.9, 0.1], [0.05, 0, 1.08]])[:dimension, :dimension]
    return sitk.AffineTransform(matrix.ravel().tolist(), (1.3, -0.7, 0.4)[:dimension], CENTRE[:dimension])


def displacements(dimension=3):
    """On a grid of its own, which covers only a part of the template."""
    vectors = field((9, 12, 11)[-dimension:]).astype(np.float64)
    return placed(vectors, (1.7, 1.5, 2.1)[:dimension], np.eye(dimension))


def spline(dimension=3, order=3):
    transform = sitk.BSplineTransformInitializer(head(dimension), [3] * dimension, order)
    transform.SetParameters(np.random.default_rng(0).uniform(-2, 2, transform.GetNumberOfParameters()).tolist())
    return transform


def warping(dimension=3):
    return sitk.DisplacementFieldTransform(displacements(dimension))


def scaling():
    transform = sitk.ScaleTransform(3, (0.91, 1.07, 0.83))
    transform.SetCenter(CENTRE)
    return transform


KINDS = {
    "identity": lambda: sitk.Transform(3, sitk.sitkIdentity),
    "translation": lambda: sitk.TranslationTransform(3, (1.31, -2.13, 0.47)),
    "euler": lambda: sitk.Euler3DTransform(CENTRE, 0.1, -0.2, 0.3, (1, 0, -1)),
    "similarity": lambda: sitk.Similarity3DTransform(1.1, (0.6, 0, 0.8), 0.4, (0, 1, 0), CENTRE),
    "scale": scaling,
    "affine": affine,
    "spline": spline,
    "quadratic spline": lambda: spline(order=2),
    "linear spline": lambda: spline(order=1),
    "field": warping,
    "composite": lambda: sitk.CompositeTransform([affine(), sitk.CompositeTransform([spline(), scaling()]), warping()]),
    "euler in 2D": lambda: sitk.Euler2DTransform(CENTRE[:2], 0.3, (1, -1)),
    "composite in 2D": lambda: sitk.CompositeTransform([affine(2), spline(2), warping(2)]),
}

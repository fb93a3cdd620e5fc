# SPDX-License-Identifier: Apache-2.0
"""Inputs of any wrapped type, and the comparison of outputs."""

import itk
import numpy as np


def noise(image_type, components=None):
    """An anisotropic image whose first two axes are swapped. Only a VectorImage needs `components`."""
    dimension = image_type.GetImageDimension()
    image = image_type.New()
    image.SetRegions([29, 23, 19][:dimension])
    if components:
        image.SetNumberOfComponentsPerPixel(components)
    image.Allocate()
    image.SetSpacing([0.7, 1.1, 1.6][:dimension])
    image.SetDirection(itk.matrix_from_array(np.eye(dimension)[[1, 0, 2][:dimension]]))
    pixels = itk.array_view_from_image(image)
    pixels[...] = np.random.default_rng(1).uniform(0, 100, pixels.shape)
    return image


def labels(image_type, shift=0):
    """Blobs of the labels 1 and 2 on 0, moved by `shift` pixels along each axis. Each 2 lies within a 1."""
    image = noise(image_type)
    pixels = itk.array_view_from_image(image)
    pixels[...] = np.digitize(np.sin((np.indices(pixels.shape) + shift) / 2.3).prod(axis=0), [0.15, 0.7])
    return image


def values_of(image):
    """A copy of the pixels, one by one where ITK has no NumPy view of the image."""
    if (type(image),) in itk.PyBuffer.keys():
        return itk.array_from_image(image)
    size = list(image.GetBufferedRegion().GetSize())
    components = range(image.GetNumberOfComponentsPerPixel())
    return np.array([[image.GetPixel(index).GetElement(c) for c in components] for index in np.ndindex(*size)])


def assert_close(actual, expected, tolerance):
    assert actual.shape == expected.shape and actual.dtype == expected.dtype
    assert expected.min() < expected.max()
    difference = np.abs(actual.astype(np.float64) - expected)
    if tolerance and np.issubdtype(expected.dtype, np.integer):
        # Truncation may differ where the real value is nearly whole.
        assert difference.max() <= 1 and difference.mean() < 0.01
    else:
        assert difference.max() <= tolerance * np.abs(expected).max()

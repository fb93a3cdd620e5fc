# SPDX-License-Identifier: Apache-2.0
"""A call of every filter, and the images for it."""

import dataclasses
import inspect
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk

import itk_cuda_features as icf

ROOT = Path(__file__).parents[2]
SPACING = {2: (0.7, 1.2), 3: (2.0, 0.7, 1.2)}
SHAPE = {2: (37, 53), 3: (19, 23, 29)}
DIRECTIONS = {
    "flipped": np.array([[0, -1.0, 0], [-1, 0, 0], [0, 0, 1]]),
    "oblique": np.array([[0.8, -0.36, 0.48], [0.6, 0.48, -0.64], [0, 0.8, 0.6]]),
    "sheared": np.array([[1, 0, 0], [0, 0.8, 0], [0, 0.6, 1.0]]),
}

# The powers of intensity and of length in the keywords that have a unit.
UNITS = {
    **dict.fromkeys(["sigma", "sigma_min", "sigma_max", "gradient_sigma", "integration_sigma", "domain_sigma"], (0, 1)),
    **dict.fromkeys(["lower", "upper", "threshold", "range_sigma", "gamma", "padding"], (1, 0)),
    **dict.fromkeys(["minimum", "maximum", "shift"], (1, 0)),
    "noise_level": (2, 0),
    "time_step": (0, 1),
}
OTHER_UNITS = {
    ("demons", "sigma"): (0, 0),
    ("objectness", "gamma"): (1, -2),
    ("curvature_flow", "time_step"): (0, 2),
    ("sigmoid", "alpha"): (1, 0),
    ("sigmoid", "beta"): (1, 0),
}


def on_grid(array, spacing, direction):
    image = sitk.GetImageFromArray(array, isVector=array.ndim > len(spacing))
    image.SetSpacing(list(spacing))
    image.SetDirection(direction.ravel())
    return image


def scene(shape, seed=0):
    """A ramp, a bright ball and noise."""
    rng = np.random.default_rng(seed)
    axes = np.indices(shape)
    distance = np.sqrt(sum((axis - length / 2 - seed) ** 2 for axis, length in zip(axes, shape, strict=True)))
    ball = 60 / (1 + np.exp(np.minimum(distance - min(shape) / 3, 50)))
    return (20 + axes[-1] / shape[-1] * 15 + ball + rng.uniform(0, 20, shape)).astype(np.float32)


def field(shape, seed=0):
    """Smooth, with vectors of up to about 2 pixels."""
    axes = np.indices(shape)
    waves = [sum(np.sin(axis / (4 + i + 2 * j) + seed) for j, axis in enumerate(axes)) for i in range(len(shape))]
    return (0.6 * np.stack(waves, axis=-1)).astype(np.float32)


def colours(shape, seed=0):
    return np.stack([scene(shape, seed + i) for i in range(4)], axis=-1)


def signed(shape, seed=0):
    return scene(shape, seed) - 45


def shifted(shape, seed=0):
    return scene(shape, seed + 1)


@dataclasses.dataclass(frozen=True)
class Case:
    name: str
    keywords: dict = dataclasses.field(default_factory=dict)
    tolerance: float = 1e-5
    makers: tuple = (scene,)
    needs_whole_image: bool = False
    dimensions: tuple = (2, 3)

    def inputs(self, shape, seed=0):
        return [make(shape, seed) for make in self.makers]

    def __call__(self, *inputs, **options):
        return getattr(icf, self.name)(*inputs, **self.keywords, **options)

    def in_units(self, intensity, length, shape, dtype="float32", **options):
        """The same call on the same scene, with all intensities and all lengths multiplied by these."""
        function = getattr(icf, self.name)
        keywords = {
            name: each.default for name, each in inspect.signature(function).parameters.items() if name in UNITS
        }
        keywords |= ({"time_step": 0.03} if "time_step" in keywords else {}) | self.keywords
        for name in keywords:
            powers = OTHER_UNITS.get((self.name, name), UNITS.get(name))
            if powers and keywords[name] is not None:
                keywords[name] *= intensity ** powers[0] * length ** powers[1]
        displaces = self.name != "gradient_vector_flow"
        factors = [length if make is field and displaces else intensity for make in self.makers]
        inputs = [(each * np.float64(by)).astype(dtype) for each, by in zip(self.inputs(shape), factors, strict=True)]
        return function(*inputs, **keywords, spacing=np.multiply(SPACING[len(shape)], length), **options)


CASES = [
    Case("gradient", tolerance=1e-6),
    Case("gradient_magnitude", tolerance=1e-6),
    Case("laplacian", tolerance=1e-6),
    Case("derivative", {"axis": 1, "order": 3}, 1e-6),
    Case("sobel", tolerance=1e-6),
    Case("difference_of_gaussians_gradient", tolerance=1e-6),
    Case("jacobian_determinant", tolerance=1e-6, makers=(field,)),
    Case("vector_gradient_magnitude", makers=(colours,)),
    Case("smooth", {"sigma": 1.5}),
    Case("discrete_gaussian", {"sigma": 1.5}),
    Case("discrete_gaussian_derivative", {"sigma": 1.5, "normalize": True}),
    Case("recursive_gaussian", {"sigma": 1.5, "axis": 1, "order": 2}),
    Case("gaussian_gradient", {"sigma": 1.5, "normalize": True}),
    Case("gaussian_gradient_magnitude", {"sigma": 1.5}),
    Case("gaussian_laplacian", {"sigma": 1.5}),
    Case("hessian", {"sigma": 1.5}),
    Case("structure_tensor", {"integration_sigma": 1.2}),
    Case("eigenvalues", {"sigma": 1.5}),
    Case("objectness", {"sigma": 1.5, "gamma": 2}, 1e-4),
    Case("vesselness", {"sigma": 1.5}, 1e-4, dimensions=(3,)),
    Case("multiscale", {"sigma_max": 2, "steps": 3}, 1e-4),
    Case("canny", {"lower": 2, "upper": 6}, 0, needs_whole_image=True),
    Case("canny", {}, 0, needs_whole_image=True),
    Case("zero_crossing", tolerance=0, makers=(signed,)),
    Case("zero_crossing_edges", tolerance=0),
    Case("local_extrema", {"threshold": 40}, 0),
    Case("gradient_diffusion", {"conductance": 2}, needs_whole_image=True),
    Case("curvature_diffusion", {"conductance": 2}, 5e-5, needs_whole_image=True),
    Case("vector_diffusion", makers=(colours,), needs_whole_image=True),
    Case("curvature_flow", {"iterations": 3}),
    Case("gradient_vector_flow", {"iterations": 4}, makers=(field,)),
    Case("median", tolerance=0),
    Case("bilateral", {"domain_sigma": 1.1, "range_sigma": 20}),
    Case("unsharp_mask", {"amount": 2}),
    Case("laplacian_sharpening", needs_whole_image=True),
    Case("clamp", {"lower": 35.5, "upper": 90}, 0),
    Case("binary_threshold", {"lower": 35.5, "upper": 90, "inside": 1}, 0),
    Case("sigmoid", {"alpha": -10, "beta": 50, "minimum": -1}, 1e-6),
    Case("rescale", {"minimum": -1, "maximum": 3}, 1e-6, needs_whole_image=True),
    Case("window", {"lower": 35.5, "upper": 90}, 1e-6),
    Case("shift_scale", {"shift": -7, "scale": 0.3}, 1e-6),
    Case("vector_magnitude", tolerance=1e-6, makers=(colours,)),
    # A hundredth of a pixel, in fields of a few.
    *(
        Case("demons", {"iterations": 4, "variant": variant}, 2e-3, (scene, shifted), True)
        for variant in ("classic", "symmetric", "diffeomorphic")
    ),
    Case("warp", {"padding": -7}, makers=(scene, field), needs_whole_image=True),
    Case("exponential_field", makers=(field,), needs_whole_image=True),
    Case("exponential_field", {"squarings": 3, "inverse": True}, makers=(field,), needs_whole_image=True),
]

every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
every_case_and_dimension = pytest.mark.parametrize(
    ("case", "dimension"), [pytest.param(c, d, id=f"{c.name}-{d}D") for c in CASES for d in c.dimensions]
)


def assert_close(actual, expected, tolerance=1e-6):
    """The largest difference, over the largest expected magnitude."""
    actual, expected = np.asarray(actual, np.float64), np.asarray(expected, np.float64)
    assert actual.shape == expected.shape
    assert np.ptp(expected) > 0, "a constant result would prove little"
    assert np.abs(actual - expected).max() <= tolerance * np.abs(expected).max()

# SPDX-License-Identifier: Apache-2.0
"""For every filter, a call with its images, and a polynomial whose result is known."""

import dataclasses
import inspect
from collections.abc import Callable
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
    "new_spacing": (0, 1),
    "radius": (0, 1),
}
OTHER_UNITS = {
    ("demons", "sigma"): (0, 0),
    ("median", "radius"): (0, 0),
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


def blobs(shape, seed=0):
    """A mask of several parts, with specks and holes."""
    specks = np.random.default_rng(seed).random(shape) < 0.02
    return (((field(shape, seed)[..., 0] > 0.1) ^ specks) * 3).astype(np.float32)


@dataclasses.dataclass(frozen=True)
class Case:
    name: str
    keywords: dict = dataclasses.field(default_factory=dict)
    tolerance: float = 1e-5
    makers: tuple = (scene,)
    needs_whole_image: bool = False
    dimensions: tuple = (2, 3)
    keeps_grid: bool = True
    takes_shear: bool = True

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
            if powers and any(powers) and keywords[name] is not None:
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
    Case("n4", {"levels": 2, "iterations": 3}, 2e-3, needs_whole_image=True),
    Case("clamp", {"lower": 35.5, "upper": 90}, 0),
    Case("binary_threshold", {"lower": 35.5, "upper": 90, "inside": 1}, 0),
    Case("sigmoid", {"alpha": -10, "beta": 50, "minimum": -1}, 1e-6),
    Case("rescale", {"minimum": -1, "maximum": 3}, 1e-6, needs_whole_image=True),
    Case("window", {"lower": 35.5, "upper": 90}, 1e-6),
    Case("shift_scale", {"shift": -7, "scale": 0.3}, 1e-6),
    Case("vector_magnitude", tolerance=1e-6, makers=(colours,)),
    Case("match_histogram", {}, 1e-6, (scene, shifted), True),
    # A hundredth of a pixel, in fields of a few.
    *(
        Case("demons", {"iterations": 4, "variant": variant, "match_intensities": False}, 2e-3, (scene, shifted), True)
        for variant in ("classic", "symmetric", "diffeomorphic")
    ),
    Case("demons", {"iterations": 2, "levels": 2}, 2e-3, (scene, shifted), True),
    Case("warp", {"padding": -7}, makers=(scene, field), needs_whole_image=True),
    Case("warp", {"padding": -7, "interpolation": "lanczos"}, makers=(scene, field), needs_whole_image=True),
    Case("resample", {"new_spacing": 0.9}, needs_whole_image=True, keeps_grid=False),
    Case("shrink", {"factor": 3}, needs_whole_image=True, keeps_grid=False),
    Case("exponential_field", makers=(field,), needs_whole_image=True),
    Case("exponential_field", {"squarings": 3, "inverse": True}, makers=(field,), needs_whole_image=True),
    *(Case(name, {"radius": 2.1}, 0, (blobs,)) for name in ("dilate", "erode", "opening", "closing")),
    Case("closing", {"radius": 2.1, "grey": True}, 0),
    Case("contour", {}, 0, (blobs,)),
    Case("fill_holes", {}, 0, (blobs,), True),
    Case("label", {}, 0, (blobs,), True),
    Case("distance_map", {}, 1e-6, (blobs,), True, takes_shear=False),
    Case("regional_extrema", {}, 0, needs_whole_image=True),
    Case("otsu_threshold", {}, 0, needs_whole_image=True),
]
#: The functions that give no image, which test_masks.py covers.
TABLES = ["compare_labels", "label_statistics"]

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


STEPS = np.array([0.8, 1.1, 1.5])
SIZE = 41
SLOPES = np.array([1.0, -2.0, 3.0])
CURVATURES = np.array([[-2, 0.7, 0.5], [0.7, -3, 0.3], [0.5, 0.3, 0.4]])
STRAIN = np.array([[0.1, 0.2, 0], [-0.1, 0.3, 0.1], [0.05, 0, -0.2]])
SHIFT = np.array([0.3, -0.2, 0.4])
UPPER = np.triu_indices(3)
VALUES = np.linalg.eigvalsh(CURVATURES)


def ramp(p):
    return 7 + p @ SLOPES


def quadric(p):
    return ramp(p) + np.einsum("...i,ij,...j", p, CURVATURES / 2, p)


def ball(p):
    """Its level sets are spheres about a point far from the middle."""
    return np.square(p + 60).sum(-1) / 2


def shell(p):
    """A mask of all that is from 6 to 9 away from the middle."""
    return 1.0 * (abs(np.linalg.norm(p, axis=-1) - 7.5) < 1.5)


def dot(p):
    return 1.0 * (np.linalg.norm(p, axis=-1) < 5)


def strained(p):
    return p @ STRAIN.T


def frangi(values):
    a, b, c = np.sort(np.abs(values))
    return c * -np.expm1(-2 * (b / c) ** 2) * np.exp(-2 * a * a / (b * c)) * -np.expm1(-(values @ values) / 50)


def along(direction, axis):
    """The second derivative of the quadric along an axis of the grid."""
    return direction[:, axis] @ CURVATURES @ direction[:, axis]


def summed(direction):
    return sum(along(direction, axis) for axis in range(3))


@dataclasses.dataclass
class Truth:
    """A function of the position for each input, and the result in the middle, given the grid's direction."""

    inputs: tuple
    expected: Callable
    keywords: dict = dataclasses.field(default_factory=dict)
    tolerance: float = 1e-4


LENGTH = np.linalg.norm(SLOPES)
LINEAR = {"iterations": 1, "conductance": 1e6, "time_step": 0.03}
TRUTHS = {
    "gradient": Truth((quadric,), lambda _: SLOPES),
    "gaussian_gradient": Truth((quadric,), lambda _: SLOPES),
    "difference_of_gaussians_gradient": Truth((quadric,), lambda _: SLOPES, {"width": 3}),
    "gradient_magnitude": Truth((quadric,), lambda _: LENGTH),
    "gaussian_gradient_magnitude": Truth((quadric,), lambda _: LENGTH),
    "sobel": Truth((quadric,), lambda _: LENGTH),
    "laplacian": Truth((quadric,), lambda _: np.trace(CURVATURES)),
    "gaussian_laplacian": Truth((quadric,), lambda _: np.trace(CURVATURES)),
    "derivative": Truth((quadric,), lambda d: along(d, 2), {"axis": 2, "order": 2}),
    "discrete_gaussian_derivative": Truth((quadric,), lambda d: SLOPES @ d[:, 0]),
    "recursive_gaussian": Truth((quadric,), lambda d: along(d, 1), {"axis": 1, "order": 2}),
    # Deriche's recursion has a variance that is some per cent off.
    "smooth": Truth((quadric,), lambda d: 7 + summed(d) / 2, tolerance=0.05),
    "discrete_gaussian": Truth((quadric,), lambda d: 7 + summed(d) / 2, {"maximum_error": 1e-7}),
    "hessian": Truth((quadric,), lambda _: CURVATURES[UPPER]),
    "structure_tensor": Truth((ramp,), lambda _: np.outer(SLOPES, SLOPES)[UPPER], {"integration_sigma": 1}),
    "eigenvalues": Truth((quadric,), lambda _: VALUES),
    "objectness": Truth((quadric,), lambda _: frangi(VALUES)),
    "vesselness": Truth((quadric,), lambda _: -VALUES[1] * np.exp(-((VALUES[2] / VALUES[1]) ** 2) / 8)),
    "multiscale": Truth((quadric,), lambda _: frangi(1.2**2 * VALUES), {"sigma_max": 1.2, "steps": 2}),
    "bilateral": Truth((ramp,), lambda _: 7, {"domain_sigma": 0.5, "range_sigma": 3.1}),
    "unsharp_mask": Truth((quadric,), lambda d: 7 - summed(d) / 4, tolerance=0.05),
    "median": Truth((ramp,), lambda _: 7),
    # A harmonic function has no Laplacian to subtract, though it has second derivatives along the axes of a grid.
    "laplacian_sharpening": Truth((lambda p: ramp(p) + p[..., 1] * p[..., 2],), lambda _: 7),
    "gradient_diffusion": Truth((quadric,), lambda d: 7 + 0.03 * STEPS.min() * summed(d), LINEAR),
    "vector_diffusion": Truth(
        (lambda p: np.stack([quadric(p), ramp(p)], -1),), lambda d: [7 + 0.03 * STEPS.min() * summed(d), 7], LINEAR
    ),
    "curvature_diffusion": Truth((lambda p: ball(p) - ball(0 * p),), lambda _: 0.03 * STEPS.min() * 2, LINEAR, 0.02),
    "curvature_flow": Truth((lambda p: ball(p) - ball(0 * p),), lambda _: 0.05 * 2, {"iterations": 1}),
    "gradient_vector_flow": Truth(
        (lambda p: (quadric(p) - 7)[..., None] * SHIFT,),
        lambda d: STEPS.min() ** 2 * summed(d) / 8 * SHIFT,
        {"iterations": 1},
    ),
    "vector_gradient_magnitude": Truth((strained,), lambda _: np.linalg.norm(STRAIN)),
    # These cubics are steepest on a plane close to the middle. Its slope there decides whether canny finds it.
    "canny": Truth(
        (lambda p: 1000 * (p[..., 2] - 0.01) - (p[..., 2] - 0.01) ** 3,), lambda _: 1, {"lower": 780, "upper": 780}
    ),
    "zero_crossing_edges": Truth((lambda p: (p[..., 2] - 0.01) ** 3 + 9 * p[..., 1] * p[..., 2],), lambda _: 1),
    "zero_crossing": Truth((lambda p: ramp(p) - 7.01,), lambda _: 1),
    "local_extrema": Truth((lambda p: -np.square(p).sum(-1),), lambda _: 1),
    "jacobian_determinant": Truth((strained,), lambda _: np.linalg.det(np.eye(3) + STRAIN)),
    # The flow of v = (1, x, 0) from the origin ends at (1, 1/2, 0).
    "exponential_field": Truth(
        (lambda p: np.stack([1 + 0 * p[..., 0], p[..., 0], 0 * p[..., 0]], -1),),
        lambda _: [1, 0.5, 0],
        {"squarings": 14},
    ),
    # Of a shift, a ramp shows only the part along its gradient. Matching its intensities would undo that too.
    "demons": Truth(
        (ramp, lambda p: ramp(p - SHIFT)),
        lambda _: SLOPES * (SHIFT @ SLOPES) / LENGTH**2,
        {"iterations": 6, "match_intensities": False},
        2e-3,
    ),
    # A ball of one tissue comes out at its geometric mean.
    "n4": Truth(
        (lambda p: np.exp(-np.square(p).sum(-1) / 2000) * (np.square(p).sum(-1) < 144),),
        lambda _: np.exp(-0.6 * 144 / 2000),
        {"shrink": 2},
        2e-3,
    ),
    "clamp": Truth((ramp,), lambda _: 7.5, {"lower": 7.5}),
    "binary_threshold": Truth((ramp,), lambda _: 1, {"lower": 6.5, "upper": 7, "inside": 1}),
    "sigmoid": Truth((ramp,), lambda _: 1 / (1 + np.e), {"alpha": -2, "beta": 5}),
    "rescale": Truth((ramp,), lambda _: 3, {"minimum": 2, "maximum": 4}),
    "window": Truth((ramp,), lambda _: 0.25, {"lower": 6, "upper": 10}),
    "shift_scale": Truth((ramp,), lambda _: -4, {"shift": 1, "scale": -0.5}),
    "match_histogram": Truth((ramp, lambda p: 3 * ramp(p) + 1), lambda _: 22),
    "vector_magnitude": Truth((lambda p: p + SLOPES,), lambda _: LENGTH),
    "warp": Truth((ramp, lambda p: 0 * p + SHIFT), lambda _: ramp(SHIFT)),
    "resample": Truth((ramp,), lambda _: 7, {"size": (31, 45, 13)}),
    "dilate": Truth((shell,), lambda _: 1, {"radius": 6.3}),
    "erode": Truth((dot,), lambda _: 1, {"radius": 4.9}),
    "opening": Truth((dot,), lambda _: 1, {"radius": 4.9}),
    "closing": Truth((shell,), lambda _: 1, {"radius": 6.5}),
    "contour": Truth((lambda p: 1.0 * (ramp(p) > 6.99),), lambda _: 1),
    "fill_holes": Truth((shell,), lambda _: 1),
    "label": Truth((lambda p: shell(p) + dot(2 * p),), lambda _: 2),
    "distance_map": Truth((shell,), lambda _: 6, tolerance=0.01),
    "regional_extrema": Truth((lambda p: -np.square(p).sum(-1).clip(4),), lambda _: 1),
    "otsu_threshold": Truth((lambda p: 100 * dot(p) + ramp(p) / 100,), lambda _: 1),
    "shrink": Truth((ramp,), lambda _: 7, {"factor": 3}),
}

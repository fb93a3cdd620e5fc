# SPDX-License-Identifier: Apache-2.0
"""Each row of the manual's table of functions, against polynomials whose results are known."""

import dataclasses
import re
from collections.abc import Callable

import numpy as np
import pytest
import SimpleITK as sitk
from cases import CASES, DIRECTIONS, ROOT, SHAPE, SPACING, assert_close, on_grid

import itk_cuda_features as icf


def rows_of_the_manual():
    table = (ROOT / "docs" / "python.md").read_text().partition("| Functions |")[2].partition("\n\n")[0]
    for line in table.splitlines()[2:]:
        names, _, _, *cells = (cell.strip() for cell in line.strip("|").split("|"))
        for name in re.findall("`(.*?)`", names):
            yield name, dict(zip(("unit", "frame", "border", "type"), cells, strict=True))


ROWS = dict(rows_of_the_manual())
every_row = pytest.mark.parametrize("name", ROWS)

STEPS = np.array([0.8, 1.1, 1.5])
SIZE = 41
MIDDLE = (SIZE // 2,) * 3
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
    # Of a shift, a ramp shows only the part along its gradient.
    "demons": Truth(
        (ramp, lambda p: ramp(p - SHIFT)), lambda _: SLOPES * (SHIFT @ SLOPES) / LENGTH**2, {"iterations": 6}, 2e-3
    ),
    "clamp": Truth((ramp,), lambda _: 7.5, {"lower": 7.5}),
    "binary_threshold": Truth((ramp,), lambda _: 1, {"lower": 6.5, "upper": 7, "inside": 1}),
    "sigmoid": Truth((ramp,), lambda _: 1 / (1 + np.e), {"alpha": -2, "beta": 5}),
    "rescale": Truth((ramp,), lambda _: 3, {"minimum": 2, "maximum": 4}),
    "window": Truth((ramp,), lambda _: 0.25, {"lower": 6, "upper": 10}),
    "shift_scale": Truth((ramp,), lambda _: -4, {"shift": 1, "scale": -0.5}),
    "vector_magnitude": Truth((lambda p: p + SLOPES,), lambda _: LENGTH),
    "warp": Truth((ramp, lambda p: 0 * p + SHIFT), lambda _: ramp(SHIFT)),
}


def test_every_filter_has_a_row_and_a_polynomial():
    assert set(ROWS) == set(TRUTHS) == {case.name for case in CASES}


@pytest.mark.parametrize(
    ("name", "grid"),
    [(name, grid) for name, row in ROWS.items() for grid in DIRECTIONS if grid != "sheared" or row["frame"] != "grid"],
)
def test_value_and_frame(name, grid, where):
    truth, direction = TRUTHS[name], DIRECTIONS[grid]
    positions = (np.moveaxis(np.indices((SIZE,) * 3)[::-1], 0, -1) - SIZE // 2) * STEPS @ direction.T
    images = [on_grid(function(positions), STEPS, direction) for function in truth.inputs]
    result = sitk.GetArrayFromImage(getattr(icf, name)(*images, **truth.keywords, **where))
    expected = np.asarray(truth.expected(direction), float)
    assert np.abs(result[MIDDLE] - expected).max() <= truth.tolerance * np.abs(expected).max()
    if ROWS[name]["type"] == "byte":
        assert result[(slice(14, -14),) * 3].mean() < 0.2


def first_case(name):
    return next(case for case in CASES if case.name == name)


@every_row
def test_unit(name, where):
    """Powers of two change no rounding."""
    case, intensity, length = first_case(name), 4, 0.5
    order = case.keywords.get("order", 1)
    factor = {
        "none": 1,
        "L": length,
        "I": intensity,
        "I/L": intensity / length,
        "I/L²": intensity / length**2,
        "I/Lⁿ": intensity / length**order,
        "I²/L²": (intensity / length) ** 2,
    }[ROWS[name]["unit"]] * (length if case.keywords.get("normalize") else 1)
    expected = case.in_units(1, 1, SHAPE[3], **where)
    assert_close(case.in_units(intensity, length, SHAPE[3], **where) / factor, expected, case.tolerance)


@every_row
def test_border(name, where):
    case, border = first_case(name), ROWS[name]["border"]
    inputs = case.inputs(SHAPE[3])
    result = case(*inputs, spacing=SPACING[3], **where)
    if border == "repeated":
        padded = [np.pad(each, [(3, 3)] * 3 + [(0, 0)] * (each.ndim - 3), "edge") for each in inputs]
        assert_close(case(*padded, spacing=SPACING[3], **where)[3:-3, 3:-3, 3:-3], result, case.tolerance)
    elif border == "at each step":
        # What does not vary along an axis then has the same result up to both ends of it.
        extruded = [np.repeat(each[9:10], 6, axis=0) for each in inputs]
        result = case(*extruded, spacing=SPACING[3], **where)
        assert_close(result, np.repeat(result[3:4], 6, axis=0), case.tolerance)
    elif border == "ignored":
        assert_close(case(np.pad(inputs[0], 1, constant_values=-np.inf), **where)[1:-1, 1:-1, 1:-1], result, 0)
    else:
        assert border == "padded"
        assert (case(inputs[0], inputs[1] + 1000, **where) == case.keywords["padding"]).all()


@every_row
@pytest.mark.parametrize(("dtype", "real"), [("int16", "float32"), ("float32", "float32"), ("int32", "float64")])
def test_type(name, dtype, real, where):
    case = first_case(name)
    result = case(*(each.astype(dtype) for each in case.inputs((5, 6, 7))), **where)
    assert result.dtype == {"real": real, "input": dtype, "byte": "uint8"}[ROWS[name]["type"]]

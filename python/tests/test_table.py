# SPDX-License-Identifier: Apache-2.0
"""Each row of the manual's table of functions, against polynomials whose results are known."""

import re

import numpy as np
import pytest
import SimpleITK as sitk
from cases import CASES, DIRECTIONS, ROOT, SHAPE, SIZE, SPACING, STEPS, TABLES, TRUTHS, assert_close, on_grid

import itk_cuda_features as icf


def rows_of_the_manual():
    table = (ROOT / "docs" / "python.md").read_text("utf-8").partition("| Functions |")[2].partition("\n\n")[0]
    for line in table.splitlines()[2:]:
        names, _, _, *cells = (cell.strip() for cell in line.strip("|").split("|"))
        for name in re.findall("`(.*?)`", names):
            yield name, dict(zip(("unit", "frame", "border", "type"), cells, strict=True))


ROWS = {name: row for name, row in rows_of_the_manual() if row["type"] != "table"}
every_row = pytest.mark.parametrize("name", ROWS)


def test_every_filter_has_a_row_and_a_polynomial():
    assert set(ROWS) == set(TRUTHS) == {case.name for case in CASES}
    assert sorted(dict(rows_of_the_manual()).keys() - ROWS.keys()) == TABLES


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
    middle = tuple(length // 2 for length in result.shape[:3])
    assert np.abs(result[middle] - expected).max() <= truth.tolerance * np.abs(expected).max()
    if ROWS[name]["type"] == "byte" and name not in ("dilate", "closing", "fill_holes", "opening", "otsu_threshold"):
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
    if not case.keeps_grid:
        assert np.allclose(case(0 * inputs[0] + 7, spacing=SPACING[3], **where), 7)
    elif border == "repeated":
        padded = [np.pad(each, [(3, 3)] * 3 + [(0, 0)] * (each.ndim - 3), "edge") for each in inputs]
        assert_close(case(*padded, spacing=SPACING[3], **where)[3:-3, 3:-3, 3:-3], result, case.tolerance)
    elif border == "at each step":
        # What does not vary along an axis then has the same result up to both ends of it.
        extruded = [np.repeat(each[9:10], 6, axis=0) for each in inputs]
        result = case(*extruded, spacing=SPACING[3], **where)
        assert_close(result, np.repeat(result[3:4], 6, axis=0), case.tolerance)
    elif border == "none":
        flipped = case(*(each[::-1] for each in inputs), spacing=SPACING[3], **where)
        assert_close(flipped[::-1], result, case.tolerance)
    elif border in ("ignored", "empty"):
        neutral = 0 if border == "empty" else -np.inf
        padded = np.pad(inputs[0], 1, constant_values=neutral)
        assert_close(case(padded, spacing=SPACING[3], **where)[1:-1, 1:-1, 1:-1], result, 0)
    else:
        assert border == "padded"
        assert (case(inputs[0], inputs[1] + 1000, **where) == case.keywords["padding"]).all()


@every_row
@pytest.mark.parametrize(("dtype", "real"), [("int16", "float32"), ("float32", "float32"), ("int32", "float64")])
def test_type(name, dtype, real, where):
    case = first_case(name)
    result = case(*(each.astype(dtype) for each in case.inputs((5, 6, 7))), **where)
    named = ROWS[name]["type"]
    assert result.dtype == {"real": real, "input": dtype, "byte": "uint8"}.get(named, named.strip("`"))

# SPDX-License-Identifier: Apache-2.0
"""Each command gives its function's result, in the type that the run asks for."""

import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, SHAPE, assert_close, every_case, on_grid, scene
from program import load, points, save

import itk_cuda_features as icf
from itk_cuda_features.cli.commands import option_for

ROW = np.array([[-20], [-10], [30], [80]], np.int16)


@every_case
def test_command_is_its_function(case, either, where):
    images = [on_grid(array, (0.7, 1.2, 2), DIRECTIONS["oblique"]) for array in case.inputs(SHAPE[3])]
    for i, image in enumerate(images):
        sitk.WriteImage(image, f"{i}.nrrd")
    words = [f"{i}.nrrd" for i in range(len(images))]
    for keyword, value in case.keywords.items():
        option = option_for(f"no_{keyword}" if value is False else keyword)
        words += [option] if isinstance(value, bool) else [option, value]
    actual, expected = either.result(case.name.replace("_", "-"), *words), case(*images, **where)
    assert actual.dtype == sitk.GetArrayViewFromImage(expected).dtype
    assert_close(actual.swapaxes(0, 2), sitk.GetArrayViewFromImage(expected), case.tolerance)
    steps = nrrd.read_header("out.nrrd")["space directions"][-3:]
    spacing = (0.7, 1.2, 2) if case.keeps_grid else expected.GetSpacing()
    assert_close(np.transpose(steps), DIRECTIONS["oblique"] * spacing)


def test_values_for_each_axis_count_from_x(either, where):
    array = scene(SHAPE[3])
    save("in.nrrd", array)
    assert_close(either.result("median --radius 2,1,0 in.nrrd"), icf.median(array, (2, 1, 0), **where), 0)
    expected = icf.discrete_gaussian_derivative(array, (1, 2, 3), order=(1, 0, 2), **where)
    assert_close(either.result("discrete-gaussian-derivative --sigma 1,2,3 --order 1,0,2 in.nrrd"), expected, 1e-5)
    save("slice.nrrd", array[..., :1])
    assert_close(
        either.result("smooth --sigma 1,2,9 slice.nrrd")[..., 0], icf.smooth(array[..., 0], (1, 2), **where), 1e-5
    )


def test_measures_read_tensors(either):
    save("in.nrrd", scene(SHAPE[3]), DIRECTIONS["oblique"])
    either.succeeds("hessian in.nrrd --sigma 2 tensors.nrrd")
    for command in "eigenvalues --by-magnitude", "objectness --object-dimension 2 --dark", "vesselness":
        assert_close(either.result(command, "tensors.nrrd"), either.result(command, "--sigma=2", "in.nrrd"), 1e-4)


def test_a_flag_that_is_on_by_default_can_be_turned_off(either):
    save("in.nrrd", points((5, 5)) * (3, 4), np.eye(2))
    flags = "", "--sum-of-squares", "--no-sum-of-squares"
    assert [either.result(f"vector-gradient-magnitude in.nrrd {flag}")[2, 2] for flag in flags] == pytest.approx(
        [5, 5, 7]
    )


@pytest.mark.parametrize(
    ("command", "expected", "dtype"),
    [
        ("clamp --lower -15.5 --upper 50", [-15.5, -10, 30, 50], "float32"),
        ("binary-threshold --lower -10 --upper 30", [0, 255, 255, 0], "uint8"),
        ("binary-threshold --lower -9.5 --inside 1 --outside 7", [7, 7, 1, 1], "uint8"),
        ("sigmoid --alpha -10 --beta 30 --maximum 2", [1.986614, 1.964028, 1, 0.013386], "float32"),
        ("rescale --type double", [0, 0.1, 0.5, 1], "float64"),
        ("rescale --type uint16", [0, 6554, 32768, 65535], "uint16"),
        ("rescale --keep-type --minimum 32667", [32667, 32677, 32717, 32767], "int16"),
        ("window --lower -10 --upper 40 --type uint8", [0, 0, 204, 255], "uint8"),
        ("shift-scale --shift 20 --scale -0.5 --type short", [0, -5, -25, -50], "int16"),
        ("shift-scale --scale 1e8 --type int32", [-2e9, -1e9, 2**31 - 1, 2**31 - 1], "int32"),
        ("zero-crossing --type float", [0, 1, 0, 0], "float32"),
    ],
)
def test_values_and_types(command, expected, dtype, either):
    result = either.result(command, save("row.nrrd", ROW))
    assert result.dtype == dtype
    assert result.ravel().tolist() == pytest.approx(expected, abs=2e-6, rel=1e-12)


def test_values_that_do_not_fit_are_counted(either):
    save("in.nrrd", np.array([[-0.6, -0.4, 254.6, 255.6, np.nan]], np.float32))
    done = either.succeeds("clamp in.nrrd out.nrrd --type uint8")
    assert load("out.nrrd").tolist() == [[0, 0, 255, 255, 0]]
    assert '3 values of "out.nrrd" do not fit uint8' in done.err


def test_canny_prints_thresholds_that_give_the_same_edges(either):
    save("in.nrrd", scene(SHAPE[3]))
    printed = either.succeeds("canny in.nrrd chosen.nrrd").out.partition("Canny's thresholds: ")[2].splitlines()[0]
    assert_close(either.result("canny in.nrrd " + printed), load("chosen.nrrd"), 0)
    assert "--lower 3 --upper 6\n" in either.succeeds("canny in.nrrd out.nrrd --lower 3").out


@pytest.mark.parametrize("variant", ["classic", "symmetric", "diffeomorphic"])
def test_registration_finds_a_shift(variant, either):
    axes = [[0, -1, 0], [1, 0, 0], [0, 0, 1.5]]
    fixed, moving = (100 * np.exp(-np.square(points((24, 20, 16), axes) - (x, 12, 11)).sum(-1) / 32) for x in (-10, -9))
    save("fixed.nrrd", fixed, axes), save("moving.nrrd", moving, axes)
    demons = f"demons fixed.nrrd moving.nrrd --iterations 30 --variant {variant}"
    assert either.result(demons)[12, 14, 7, 0] == pytest.approx(1, abs=0.2)
    either.succeeds(demons, "field.nii")
    warped = either.result("warp moving.nrrd field.nii")
    assert np.std(warped - fixed) < np.std(moving - fixed) / 4
    assert_close(either.result(demons + " + warp moving.nrrd"), warped, 1e-5)


def test_warp_takes_the_fields_grid_and_rounds_only_an_output_of_integers(either):
    save("ramp.nrrd", (10 * points((12, 4, 4))[..., 0]).astype(np.uint8))
    save("field.nrrd", np.tile([0.77, 0, 0], (4, 2, 2, 1)), np.diag([4, 1, 1]))
    warp = "warp ramp.nrrd field.nrrd --padding 200"
    linear = either.result(warp)
    assert (linear.dtype, linear[:, 0, 0].tolist()) == (np.uint8, [8, 48, 88, 200])
    assert either.result(warp + " --interpolation nearest")[1, 0, 0] == 50
    for unrounded in " --type float", " + clamp":
        assert either.result(warp + unrounded)[1, 0, 0] == pytest.approx(47.7)


def test_slices_in_different_planes_are_refused(program):
    save("sagittal.nrrd", scene((9, 8, 1)), [[0, 0, 1], [1, 0, 0], [0, 1, 0]]), save("axial.nrrd", scene((9, 8, 1)))
    program.refuses("demons sagittal.nrrd axial.nrrd out.nrrd", cause="must have the same axes")
    assert not program.result("demons sagittal.nrrd sagittal.nrrd").any()

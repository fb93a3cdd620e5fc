# SPDX-License-Identifier: Apache-2.0
"""Geometry and parameters, against analytic values."""

import re

import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from numpy.testing import assert_allclose, assert_array_equal
from program import load, points, save
from samples import ROTATION, assert_overlays

SHEARED = np.array([[-1, 0, 0], [0, 0.8, 0], [0, -0.6, 2]])
SWAPPED = np.array([[0, -1, 0], [-2, 0, 0], [0, 0, 1]])
# Its Jacobian is 1.1 x 1.2 x 0.9 = 1.188, and another with any component's sign changed.
STRAIN = np.array([[0.1, 0, 0], [0, 0.2, 0.3], [0, 0, -0.1]])
RAS = np.diag([-1, -1, 1])


def ramp(axes):
    return np.float32(points((20, 20, 20), axes) @ [2, 3, 6])


def strain(axes, shape=(20, 20, 20)):
    return np.float32(points(shape, axes) @ STRAIN.T)


def tube(height):
    """Along x, with a sigma of 2 pixels."""
    return np.float32(500 + height * np.exp(-((points((8, 31, 31))[..., 1:] - 15) ** 2).sum(-1) / 8))


def middle(values):
    return values[tuple(length // 2 for length in values.shape[:3])]


def save_nifti(name, values, axes, intent="none"):
    image = nibabel.Nifti1Image(values, nibabel.affines.from_matvec(np.float64(RAS @ axes)))
    image.header.set_intent(intent)
    image.to_filename(name)
    return name


@pytest.mark.parametrize(
    ("command", "expected"),
    {
        "gradient ramp.nrrd": [2, 3, 6],
        "gradient ramp.nrrd --ignore-direction": [-2, -1.2, 6],
        "gradient-magnitude ramp.nrrd": 7,
        "gaussian-gradient ramp.nrrd": [2, 3, 6],
        "gaussian-gradient-magnitude ramp.nrrd": 7,
        "structure-tensor ramp.nrrd --integration-sigma 1": [4, 6, 12, 9, 18, 36],
        "median ramp.nrrd + gradient": [2, 3, 6],
        "jacobian-determinant field.nrrd": 1.188,
        "warp ramp.nrrd field.nrrd + gradient": [2.2, 3.6, 6.3],
    }.items(),
)
def test_derivatives_on_a_sheared_grid(either, command, expected):
    save("ramp.nrrd", ramp(SHEARED), SHEARED)
    save("field.nrrd", strain(SHEARED), SHEARED)
    assert_allclose(middle(either.result(command)), expected, rtol=2e-3)
    assert_allclose(nrrd.read_header("out.nrrd")["space directions"][-3:].T, SHEARED)


def test_a_file_says_that_its_vectors_are_in_the_grids_axes(either):
    either.succeeds("gradient --ignore-direction", save("ramp.nrrd", ramp(SHEARED), SHEARED), "grid.nrrd")
    assert_allclose(middle(either.result("vector-magnitude grid.nrrd")), 7, rtol=1e-5)


def test_a_sheared_nifti(either):
    assert_allclose(middle(either.result("gradient", save_nifti("in.nii", ramp(SHEARED), SHEARED))), [2, 3, 6], 1e-5)
    either.succeeds("median in.nii out.nii")
    assert_array_equal(nibabel.load("out.nii").affine, nibabel.load("in.nii").affine)


def test_fields_in_the_axes_that_their_files_name(either):
    field = strain(SWAPPED, (8, 8, 8))
    in_ras = {"space": "right-anterior-superior"}
    flipped = np.float32(field @ RAS)
    for arguments in (
        save("lps.nrrd", field, SWAPPED),
        save("pixels.nrrd", field @ np.linalg.inv(SWAPPED).T, SWAPPED) + " --components pixels",
        save("grid.nrrd", field @ np.sign(SWAPPED), SWAPPED) + " --components grid",
        save("flipped.nrrd", flipped, SWAPPED) + " --components ras",
        save("ras.nrrd", field, SWAPPED, **in_ras),
        save("frame.nrrd", field[..., [1, 2, 0]], SWAPPED, **in_ras, **{"measurement frame": np.eye(3)[[1, 2, 0]]}),
        save_nifti("displacements.nii", flipped[..., None, :], SWAPPED, 1006),
        save_nifti("forced.nii", field[..., None, :], SWAPPED, 1006) + " --components lps",
        save_nifti("vectors.nii", field[..., None, :], SWAPPED, "vector"),
        save_nifti("fifth.nii", field[..., None, :], SWAPPED),
    ):
        assert either.succeeds(f"jacobian-determinant {arguments} out.nrrd").err == ""
        assert_allclose(middle(load("out.nrrd")), 1.188, rtol=1e-5, err_msg=arguments)


def test_a_field_as_a_series_of_scalars(either):
    save_nifti("fourth.nii", strain(SWAPPED, (8, 8, 8)), SWAPPED)
    assert "--components" in either.succeeds("jacobian-determinant fourth.nii out.nrrd").err
    for name in ("series.nii", "series.mha", "series.nrrd"):
        either.succeeds("clamp fourth.nii", name)
        assert_allclose(middle(either.result("jacobian-determinant", name)), 1.188, rtol=1e-5)


def test_displacements_are_in_the_unit_of_the_spacing(either):
    save("small.nrrd", strain(SWAPPED, (8, 8, 8)), SWAPPED, **{"space units": ["um"] * 3})
    either.succeeds("exponential-field small.nrrd small.nii --squarings 0")
    assert_allclose(middle(either.result("jacobian-determinant small.nii")), 1.188, rtol=1e-5)
    assert_allclose(sitk.ReadImage("out.nrrd").GetSpacing(), [0.002, 0.001, 0.001], rtol=1e-6)
    save("ramp.nrrd", ramp(SWAPPED / 1000), SWAPPED / 1000, **{"space units": ["mm"] * 3})
    assert_allclose(either.result("warp ramp.nrrd small.nrrd + gradient")[3, 3, 3], [2.2, 3.6, 6.3], rtol=1e-3)


def test_tensors_are_turned_out_of_their_measurement_frame(either):
    tensor = np.array([[1.0, 2, 3], [2, 5, 6], [3, 6, 9]])
    measured = np.linalg.inv(SHEARED) @ tensor @ np.linalg.inv(SHEARED).T
    header = {"measurement frame": SHEARED.T, "kinds": ["3D-masked-symmetric-matrix", *["domain"] * 3]}
    save("in.nrrd", np.tile([1, *measured[np.triu_indices(3)]], (4, 4, 4, 1)), np.eye(3), **header)
    assert_allclose(middle(either.result("eigenvalues in.nrrd")), np.linalg.eigvalsh(tensor), atol=1e-6)


@pytest.mark.parametrize(("axes", "expected"), [(SWAPPED, [2, 3]), (ROTATION, ([2, 3, 6] @ ROTATION)[:2])])
def test_the_vectors_of_a_slice_are_in_the_grids_axes_unless_it_is_axial(either, axes, expected):
    save("in.nrrd", ramp(axes)[..., :1], axes, **{"space origin": [1, 2, 3]})
    assert_allclose(middle(either.result("gradient in.nrrd")), expected, rtol=1e-4)
    assert_overlays("out.nrrd", "in.nrrd")
    either.succeeds("gradient in.nrrd grid.nrrd --ignore-direction")
    assert_allclose(middle(either.result("vector-diffusion grid.nrrd --iterations 1")), expected, rtol=1e-4)


@pytest.mark.parametrize("command", ["smooth", "discrete-gaussian", "unsharp-mask"])
def test_keep_type_rounds_and_saturates(either, command):
    save("step.nrrd", np.where(points((64, 8, 8))[..., 0] < 32, 0, 65535).astype("u2"))
    real = either.result(f"{command} step.nrrd --sigma 2")
    kept = either.result(f"{command} step.nrrd --sigma 2 --keep-type")
    assert_array_equal(kept, np.clip(np.rint(real), 0, 65535).astype("u2"), strict=True)
    assert (kept[0, 4, 4], kept[63, 4, 4]) == (0, 65535)


@pytest.mark.parametrize("command", ["discrete-gaussian", "discrete-gaussian-derivative --order 0"])
def test_kernels_are_as_wide_as_their_sigmas(either, command):
    x = 0.05 * (points((201, 5, 1))[..., 0] - 100)
    save("line.nrrd", np.float32(x == 0), np.diag([0.05, 0.05, 1]))
    assert either.succeeds(f"{command} line.nrrd out.nrrd --sigma 1").err == ""
    assert np.sqrt((load("out.nrrd") * x**2)[:, 2].sum()) == pytest.approx(1, abs=0.05)


def test_cannys_kernel_is_as_wide_as_its_sigma(either):
    # The slope of a smoothed step of 1000 is 1000 / (20 sqrt(2 pi)) = 19.9 a pixel, and 22 under ITK's short kernel.
    save("step.nrrd", np.float32(500 + 500 * np.sign(points((201, 5, 1))[..., 0] - 100)), np.diag([0.05, 0.05, 1]))
    assert either.result("canny step.nrrd --upper 19 --lower 19").sum() >= 5
    assert either.result("canny step.nrrd --upper 21 --lower 21").sum() == 0


def blob(variance, slices):
    x, y, z = np.indices((41, 41, slices))
    return np.float32(800 / variance * np.exp(-((x - 20) ** 2 + (y - 20) ** 2) / 2 / variance) * (z == 1))


@pytest.mark.parametrize("command", ["smooth", "discrete-gaussian"])
def test_a_sigma_of_zero_leaves_its_axis_alone(either, command):
    result = either.result(f"{command} --sigma 2,2,0", save("thin.nrrd", blob(4, 3)))
    assert_allclose(result, blob(8, 3), atol=5)
    assert result[20, 20, 0] == 0
    assert_array_equal(either.result(f"{command} thin.nrrd --sigma 0"), blob(4, 3))


@pytest.mark.parametrize("command", ["unsharp-mask --sigma 2,2,0", "bilateral --domain-sigma 1,1,0"])
def test_a_sigma_of_zero_keeps_slices_apart(either, command):
    result = either.result(command, save("thick.nrrd", blob(4, 5)))
    assert result[20, 20, 2] == pytest.approx(0, abs=1e-3)
    assert abs(result[20, 20, 1] - 200) > 10


@pytest.mark.parametrize("height", [150, 3e4])
def test_canny_chooses_its_thresholds(either, height):
    x, y = np.indices((128, 128))
    distance = np.hypot(x - 63.5, y - 63.5) - 40
    save("disc.nrrd", np.float32(height * ((distance < 0) + 0.02 * np.sin(7 * x * y))))
    printed = either.succeeds("canny disc.nrrd edges.nrrd").out
    edges = load("edges.nrrd") > 0
    assert edges[abs(distance) <= 1.5].sum() > 200
    assert not edges[abs(distance) > 1.5].any()

    upper = 2 * np.sqrt(np.mean(either.result("discrete-gaussian disc.nrrd + gradient-magnitude") ** 2.0))
    thresholds = re.search(r"--lower ([\d.]*\d) --upper ([\d.]*\d)", printed).groups()
    assert_allclose(list(map(float, thresholds)), [upper / 2, upper], rtol=1e-4)
    assert "--lower 3 --upper 6" in either.succeeds("canny disc.nrrd edges.nrrd --lower 3").out
    assert "--lower 1.5 --upper 3" in either.succeeds("canny disc.nrrd edges.nrrd --upper 3").out


@pytest.mark.parametrize(
    "command",
    [
        "multiscale dark.nrrd --measure vesselness",
        "vesselness dark.nrrd --sigma 2 --normalize",
        "vesselness tensors.nrrd",
        "hessian dark.nrrd --sigma 2 --normalize + vesselness",
    ],
)
def test_dark_vesselness(either, command):
    either.succeeds("hessian --sigma 2 --normalize", save("dark.nrrd", tube(-300)), "tensors.nrrd")
    # At the tube's own sigma, its scaled Hessian is a quarter of its height.
    assert middle(either.result(f"{command} --dark")) == pytest.approx(75, abs=1)
    assert middle(either.result(command)) == pytest.approx(0, abs=1)


def test_tensors_take_no_sigma(program):
    program.succeeds("hessian", save("in.nrrd", tube(300)), "tensors.nrrd")
    program.refuses("vesselness tensors.nrrd out.nrrd --sigma 2", cause="--sigma does not apply")


def test_counts_are_decimal(program):
    save("tube.nrrd", tube(300))
    for steps in ("8", "10"):
        padded = program.result(f"multiscale tube.nrrd --steps 0{steps}")
        assert_array_equal(padded, program.result(f"multiscale tube.nrrd --steps {steps}"))


@pytest.mark.parametrize(
    ("command", "power"),
    # The power is that of the length that divides the result. An @ is a length of two pixels.
    {
        "gradient": 1,
        "laplacian": 2,
        "smooth --sigma @": 0,
        "discrete-gaussian --sigma @": 0,
        "unsharp-mask --sigma @": 0,
        "recursive-gaussian --sigma @ --axis 1 --order 1 --normalize": 0,
        "gaussian-gradient --sigma @": 1,
        "gaussian-gradient-magnitude --sigma @": 1,
        "gaussian-laplacian --sigma @ --normalize": 0,
        "structure-tensor --gradient-sigma @ --integration-sigma @": 2,
        "hessian --sigma @": 2,
        "vesselness --sigma @": 2,
        "multiscale --sigma-min @ --sigma-max @ --steps 1": 0,
        "smooth --sigma @ + gradient": 1,
    }.items(),
)
def test_a_spacing_in_metres(either, command, power):
    expected = either.result(command.replace("@", "2"), save("pixels.nrrd", tube(300)))
    result = either.result(command.replace("@", "8e-9"), save("metres.nrrd", tube(300), 4e-9 * np.eye(3)))
    assert_allclose(np.float64(result) * 4e-9**power, expected, atol=1e-4 * np.abs(expected).max())
    assert np.nanmax(nrrd.read_header("out.nrrd")["space directions"]) == 4e-9


def test_curvature_flow_with_a_spacing_in_metres(either):
    expected = either.result("curvature-flow --time-step 0.125", save("pixels.nrrd", tube(300)))
    assert_allclose(either.result("curvature-flow", save("metres.nrrd", tube(300), 4e-9 * np.eye(3))), expected, 1e-4)

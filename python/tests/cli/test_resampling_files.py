# SPDX-License-Identifier: Apache-2.0
"""resample and shrink on files: references, the transforms of ITK and ANTs, and the headers of the results."""

from pathlib import Path

import nibabel
import nrrd
import numpy as np
import pytest
import scipy.io
import SimpleITK as sitk
import tifffile
from cases import DIRECTIONS, SHAPE, assert_close, colours, field, scene
from program import load, points, save
from transforms import KINDS, affine, displacements, grid_of, head, labels, pixels, placed, template, warping

import itk_cuda_features as icf

ONTO = "resample head.nrrd --reference template.nrrd --no-antialias"


@pytest.fixture
def images(tmp_path):
    sitk.WriteImage(head(), tmp_path / "head.nrrd")
    sitk.WriteImage(template(), tmp_path / "template.nrrd")


def assert_written(path, expected, tolerance=2e-5):
    written = sitk.ReadImage(path)
    assert np.allclose(grid_of(written), grid_of(expected), atol=1e-5)
    assert_close(pixels(written), pixels(expected), tolerance)


@pytest.mark.parametrize(
    ("kind", "name"),
    [("euler", "t.tfm"), ("affine", "t.mat"), ("spline", "t.txt"), ("field", "t.h5"), ("composite in 2D", "t.h5")],
)
def test_itks_files(kind, name, either):
    transform = KINDS[kind]()
    image, reference = head(transform.GetDimension()), template(transform.GetDimension())
    sitk.WriteImage(image, "head.nrrd"), sitk.WriteImage(reference, "template.nrrd")
    sitk.WriteTransform(transform, name)
    either.succeeds(ONTO, "--transform", name, "out.nrrd")
    assert_written("out.nrrd", sitk.Resample(image, reference, transform))


@pytest.mark.parametrize("kind", ["AffineTransform_float_3_3", "MatrixOffsetTransformBase_double_3_3"])
def test_ants_files_in_ants_order(kind, images, either):
    linear, dtype = affine(), "f4" if "float" in kind else "f8"
    contents = {kind: np.array(linear.GetParameters(), dtype), "fixed": np.array(linear.GetFixedParameters(), dtype)}
    scipy.io.savemat("0GenericAffine.mat", contents, format="4", oned_as="column")
    sitk.WriteImage(sitk.Cast(displacements(), sitk.sitkVectorFloat32), "1Warp.nii.gz")

    either.succeeds(ONTO + " --transform 1Warp.nii.gz --transform 0GenericAffine.mat out.nrrd")
    assert_written("out.nrrd", sitk.Resample(head(), template(), sitk.CompositeTransform([linear, warping()])))
    either.succeeds(ONTO + " --transform [0GenericAffine.mat,1] --transform '[ 1Warp.nii.gz, 0 ]' out.nrrd")
    back = sitk.CompositeTransform([warping(), linear.GetInverse()])
    assert_written("out.nrrd", sitk.Resample(head(), template(), back))


@pytest.mark.parametrize("extension", ["tfm", "mat", "h5"])
def test_the_case_of_an_extension_does_not_matter(extension, images, either):
    sitk.WriteTransform(affine(), f"a.{extension}")
    Path(f"a.{extension}").rename(name := f"A.{extension.upper()}")
    either.succeeds(ONTO, "out.nrrd", "--transform", name)
    assert_written("out.nrrd", sitk.Resample(head(), template(), affine()))


def test_a_composite_of_matrices_is_inverted_as_a_whole(images, either):
    sitk.WriteTransform(sitk.CompositeTransform([affine(), KINDS["euler"]()]), "t.tfm")
    either.succeeds("resample head.nrrd --transform t.tfm --transform [t.tfm,1] out.nrrd")
    assert_written("out.nrrd", head())


def test_a_field_is_read_in_the_axes_that_it_names(either):
    ramp = points((9, 8, 7)) @ (1.0, 10, 100)
    save("ramp.nrrd", ramp)
    shift = np.tile(np.float32([1, 2, 1]), (9, 8, 7, 1))
    in_ras = nibabel.Nifti1Image(shift[:, :, :, None] * np.float32([-1, -1, 1]), np.diag([-1, -1, 1, 1]))
    in_ras.header.set_intent(1006)
    in_ras.to_filename("ras.nii")
    save("unnamed.nrrd", shift * (-1, -1, 1), np.eye(3))
    for transform in "ras.nii", "unnamed.nrrd --components ras":
        assert_close(either.result("resample ramp.nrrd --transform " + transform)[:-1, :-2, :-1], ramp[1:, 2:, 1:])
    # A field that is itself resampled is written in ITK's axes.
    assert np.allclose(either.result("shrink ras.nii"), (1, 2, 1))


@pytest.mark.parametrize("extension", ["nii.gz", "nrrd", "mha", "zarr"])
def test_the_header_has_the_new_grid(extension, images, either, where):
    if extension == "zarr":
        pytest.importorskip("zarr")
    for command, expected in (
        ("resample --new-spacing 1,1.5,0.9", icf.resample(head(), new_spacing=(1, 1.5, 0.9), **where)),
        ("resample --reference template.nrrd", icf.resample(head(), reference=template(), **where)),
        ("shrink --factor 2,3,1", icf.shrink(head(), (2, 3, 1), **where)),
    ):
        either.succeeds(command, "head.nrrd", f"result.{extension}")
        either.succeeds("shrink --factor 1", f"result.{extension}", "out.nrrd")
        assert_written("out.nrrd" if extension == "zarr" else f"result.{extension}", expected)


def test_a_microscopes_unit_stays(either):
    sizes = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2, "axes": "ZYX"}
    tifffile.imwrite("in.ome.tif", scene((6, 20, 24)).astype(np.uint16), metadata=sizes)
    either.succeeds("resample in.ome.tif out.tif --new-spacing 1")
    with tifffile.TiffFile("out.tif") as file:
        assert (file.series[0].shape, file.series[0].dtype) == ((12, 10, 12), np.uint16)
        assert (file.imagej_metadata["unit"], file.imagej_metadata["spacing"]) == ("um", 1)
        assert file.pages[0].get_resolution() == (1, 1)
    save("atlas.nrrd", np.zeros((5, 4, 3)), np.eye(3) * 0.002, **{"space units": ["mm"] * 3})
    assert either.result("resample in.ome.tif --reference atlas.nrrd").all()
    assert np.allclose(nrrd.read_header("out.nrrd")["space directions"], 2 * np.eye(3))


def nifti(name, values, steps, code, description):
    image = nibabel.Nifti1Image(values, None)
    for set_form in image.set_qform, image.set_sform:
        set_form(nibabel.affines.from_matvec(np.diag(steps), (-9, -8, -7)), code)
    image.header["descrip"], image.header["slice_code"] = description, 1
    return image.to_filename(name) or image


def test_nifti_keeps_the_space_of_the_grid_and_the_time_of_the_image(either):
    series = nifti(
        "bold.nii", np.stack([scene((10, 9, 8), seed) for seed in range(3)], -1), (2, 2, 2), "aligned", "bold"
    )
    series.header.set_zooms((2, 2, 2, 1.5)), series.header.set_xyzt_units("mm", "sec")
    series.to_filename("bold.nii")
    atlas = nifti("atlas.nii", np.zeros((14, 12, 10, 2), np.uint8), (1, 1.25, 1.5), "mni", "atlas")
    either.succeeds("resample bold.nii out.nii --reference atlas.nii")
    header = nibabel.load("out.nii").header
    assert (header.get_data_shape(), header.get_zooms()) == ((14, 12, 10, 3), (1, 1.25, 1.5, 1.5))
    assert (header["sform_code"], header["qform_code"], header["descrip"], header["slice_code"]) == (4, 4, b"bold", 0)
    assert np.array_equal(header.get_sform(), atlas.affine)
    either.succeeds("shrink atlas.nii out.nii")
    header = nibabel.load("out.nii").header
    assert (header["sform_code"], header["qform_code"], header["slice_code"]) == (4, 4, 0)
    assert np.allclose(header.get_sform()[:3, 3], (-8.5, -7.375, -6.25))


@pytest.mark.parametrize("command", ["shrink --factor 2,3,1", "resample --new-spacing 1.7"])
@pytest.mark.parametrize(("qform", "sform", "shear"), [(1, 4, 0), (2, 1, 0), (0, 4, 0), (1, 2, 0.3), (0, 2, 0.3)])
@pytest.mark.parametrize("unit", ["mm", "micron"])
def test_each_form_of_nifti_goes_over_to_a_new_grid(command, qform, sform, shear, unit, either):
    scale = 1000 if unit == "micron" else 1
    # Each pixel holds its own indices.
    image = nibabel.Nifti1Image(points((12, 11, 10)).astype(np.float32), None)
    image.set_qform(nibabel.affines.from_matvec(DIRECTIONS["oblique"] * (2, 2, -3) * scale, (5, 6, 7)), qform)
    image.set_sform(
        nibabel.affines.from_matvec(scale * np.array([[2, shear, 0], [0, 2, 0], [0, 0, 3]]), (-90, -99, -72)), sform
    )
    image.header.set_xyzt_units(unit)
    image.to_filename("in.nii")
    either.succeeds(command, "--no-antialias", "in.nii", "out.nii")
    result = nibabel.load("out.nii")
    assert (result.header["qform_code"], result.header["sform_code"]) == (qform, sform)
    assert result.header.get_xyzt_units()[0] == "mm"
    for form in ["get_sform"] + ["get_qform"] * bool(qform):
        found = nibabel.affines.apply_affine(getattr(result, form)(), (2, 1, 3))
        expected = nibabel.affines.apply_affine(getattr(image, form)(), result.dataobj[2, 1, 3]) / scale
        assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("more", ["--type float", "--type int16", "--type int16 --interpolation nearest", "+ clamp"])
def test_padding_needs_to_suit_only_the_type_that_is_written(more, either):
    save("in.nrrd", np.full((4, 4), 7, np.uint8)), save("wide.nrrd", np.zeros((5, 4)))
    command = "resample in.nrrd --reference wide.nrrd --padding -1"
    assert either.result(f"{command} {more}")[3:, 0].tolist() == [7, -1]
    either.refuses(command, "--keep-type", "no.nrrd", cause="--padding must be a value that uint8 holds")


def test_a_field_is_an_input_like_any_other(images, program, monkeypatch):
    save("field.nrrd", np.zeros((60, 60, 60, 3), np.float32), np.eye(3))
    assert 'from "field.nrrd"' in program.succeeds(ONTO, "--transform", "[field.nrrd]", "out.nrrd").out
    monkeypatch.setattr(icf._core, "host_memory", lambda: Path("field.nrrd").stat().st_size)
    program.succeeds(ONTO, "out.nrrd")
    program.refuses(ONTO, "--transform", "field.nrrd", "out.nrrd", cause="GiB of memory")


def test_each_volume_of_a_series_may_have_a_field_of_its_own(either):
    save("ramp.nrrd", points((9, 8, 7))[..., 0])
    shifts = np.tile(np.float32([[1, 0, 0], [2, 0, 0]]), (9, 8, 7, 1, 1))
    nibabel.Nifti1Image(shifts, np.diag([-1, -1, 1, 1])).to_filename("fields.nii")
    either.succeeds("resample ramp.nrrd out.nii --transform fields.nii")
    assert nibabel.load("out.nii").dataobj[3, 3, 3].tolist() == [4, 5]


def test_only_the_header_of_a_reference_is_read(images, either):
    Path("template.nrrd").write_bytes(Path("template.nrrd").read_bytes()[:-999])
    either.succeeds(ONTO, "out.nrrd")
    assert_written("out.nrrd", sitk.Resample(head(), template()))


def test_spacing_leaves_a_reference_its_own(images, either):
    either.succeeds(ONTO, "--spacing", "1,1,1", "out.nrrd")
    assert sitk.ReadImage("out.nrrd").GetSpacing() == pytest.approx(template().GetSpacing())


def test_a_slice_is_a_reference_and_an_image(images, either):
    plane = placed(np.zeros((1, 14, 16), np.float32), (1, 1, 1), DIRECTIONS["oblique"].T)
    sitk.WriteImage(plane, "plane.nrrd")
    either.succeeds("resample head.nrrd slice.nrrd --reference plane.nrrd --no-antialias")
    assert_written("slice.nrrd", expected := sitk.Resample(head(), plane))
    either.succeeds("resample slice.nrrd fine.nrrd --size 32,21,1")
    assert_written("fine.nrrd", fine := icf.resample(expected, size=(32, 21, 1), cpu=True))
    either.refuses("resample slice.nrrd no.nrrd --size 32,21,5", cause="stays one slice")
    either.succeeds("resample slice.nrrd out.nrrd --reference fine.nrrd")
    assert_written("out.nrrd", fine)


def test_colours_and_tensors_keep_their_kind(either, where):
    picture = colours((12, 16))[..., :3].astype(np.uint8)
    sitk.WriteImage(sitk.GetImageFromArray(picture, isVector=True), "in.png")
    either.succeeds("shrink in.png out.png")
    expected = icf.shrink(picture, vectors=True, **where)
    assert_close(pixels(sitk.ReadImage("out.png")), expected, 0)
    assert_close(either.result("shrink in.png --channel 1").T, expected[..., 1], 0)
    either.succeeds("hessian + shrink", save("in.nrrd", scene(SHAPE[3])), "out.nrrd")
    either.succeeds("resample out.nrrd again.nrrd --size 5")
    assert nrrd.read_header("again.nrrd")["kinds"][0] == "3D-symmetric-matrix"


def test_chains_do_not_round_between_filters(either, where):
    array = scene(SHAPE[3]).astype(np.uint8)
    save("in.nrrd", array)
    actual = either.result("shrink in.nrrd + laplacian + resample --reference in.nrrd --interpolation cubic")
    small = icf.laplacian(icf.shrink(array.astype(np.float32), **where), spacing=(19 / 9, 23 / 11, 29 / 14), **where)
    assert_close(actual, icf.resample(small, size=SHAPE[3], interpolation="cubic", **where), 1e-4)


def test_many_images_share_a_transform(images, either):
    sitk.WriteImage(labels(), "labels.nii"), sitk.WriteImage(displacements(), "field.nrrd")
    either.succeeds(
        ONTO + " labels.nii --transform field.nrrd --interpolation label --output-dir out --preview look.png"
    )
    assert_written("out/labels.nii", sitk.Resample(labels(), template(), warping(), sitk.sitkLabelLinear), 0)
    assert load("out/head.nrrd").shape == template().GetSize() and Path("out/head-look.png").exists()


@pytest.mark.parametrize(
    ("options", "cause", "status"),
    [
        ("--spacing 1,1,1", "Give --new-spacing, --size, --reference or --transform", 1),
        ("--size 4 --new-spacing 2", "--new-spacing excludes --size", 2),
        ("--size 4 --reference template.nrrd", "--size excludes --reference", 1),
        ("--size 4,0,4", "--size must be from 1", 2),
        ("--new-spacing 0", "--new-spacing must be positive", 2),
        ("--new-spacing 0.0001", "GiB of memory", 1),
        ("--reference missing.nii", '"missing.nii" does not exist', 1),
        ("--reference flat.nrrd", "both must be 2D, or both 3D", 1),
        ("--transform ''", "not a name", 2),
        ("--transform missing.mat", '"missing.mat" does not exist', 1),
        ("--transform head.nrrd", "A field has one component for each axis", 1),
        ("--transform [field.nrrd,1]", "cannot be inverted", 1),
        ("--transform singular.tfm", "singular matrix", 1),
        ("--transform [singular.tfm,1]", "singular matrix", 1),
        ("--transform flat.tfm", "--transform is 2D, but the image is 3D", 1),
        ("--transform flirt.mat", "a bare matrix", 1),
        ("--transform thin.tfm", "ThinPlateSplineKernelTransform_double_3_3, is not supported", 1),
        ("--transform notes.txt", 'Cannot read "notes.txt"', 1),
        ("--transform cut.mat", '"cut.mat": it is truncated', 1),
        ("--transform cut.tfm", "lacks its Parameters", 1),
        ("--transform cut.h5", '"cut.h5": it is truncated', 1),
    ],
)
def test_refusals(options, cause, status, images, program):
    save("field.nrrd", field((4, 4, 4)), np.eye(3)), save("flat.nrrd", scene((4, 4)))
    sitk.WriteTransform(sitk.ScaleTransform(3, (1, 0, 1)), "singular.tfm"), sitk.WriteTransform(affine(2), "flat.tfm")
    np.savetxt("flirt.mat", np.eye(4)), Path("notes.txt").write_text("The registration went well.\n")
    kind, ones = "Transform: ThinPlateSplineKernelTransform_double_3_3", "1 0 0 0 1 0 0 0 1 0 0 0"
    Path("thin.tfm").write_text(f"#Insight Transform File V1.0\n{kind}\nParameters: {ones}\nFixedParameters: 0 0 0\n")
    for name in "cut.mat", "cut.tfm", "cut.h5":
        sitk.WriteTransform(affine(), name)
        Path(name).write_bytes(Path(name).read_bytes()[: -23 if name == "cut.tfm" else -4])
    program.refuses(f"resample head.nrrd out.nrrd {options}", cause=cause, status=status)


def test_no_result_replaces_a_reference_or_a_field(images, program):
    sitk.WriteImage(displacements(), "field.nrrd")
    for name in "template.nrrd", "field.nrrd":
        program.refuses(ONTO, "--transform", "field.nrrd", name, cause="must be different files")

# SPDX-License-Identifier: Apache-2.0
"""What an output holds, and which files a run may touch."""

import errno
import glob
import gzip
import io
import os
import resource
import signal
import subprocess
import sys
import time
import zlib
from pathlib import Path

import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from numpy.testing import assert_allclose, assert_array_equal
from program import load, save
from samples import assert_overlays, noise, oblique, pixels_of

from itk_cuda_features._layout import Pixels
from itk_cuda_features.cli.files import Choices, Claims, Input, Output, SideFile, result_name, streams
from itk_cuda_features.cli.messages import Failure

VOLUME = oblique(noise())
AFFINE = nibabel.affines.from_matvec(np.diag([0.5, 0.5, 2]), [5, 6, 7])


@pytest.fixture(autouse=True)
def inputs(program):
    sitk.WriteImage(VOLUME, "in.nrrd")
    sitk.WriteImage(sitk.GetImageFromArray(noise((36, 40), "u1")), "slice.png")


@pytest.mark.parametrize("command", ["sobel", "gradient"])
@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz", "a.nrrd", "a.nhdr", "a.mha", "a.mhd"])
def test_formats_keep_vectors_and_geometry(program, command, name):
    expected = program.result(f"{command} in.nrrd")
    program.succeeds(command, "in.nrrd", name)
    assert_array_equal(pixels_of(name), expected, strict=True)
    assert_overlays(name, VOLUME)


def test_tensors_are_in_the_order_of_their_format(program):
    upper = program.result("hessian in.nrrd")
    assert nrrd.read_header("out.nrrd")["kinds"][0] == "3D-symmetric-matrix"
    program.succeeds("hessian in.nrrd out.mha")
    assert_array_equal(pixels_of("out.mha"), upper)
    program.succeeds("hessian in.nrrd out.nii")
    image = nibabel.load("out.nii")
    assert image.header.get_intent()[:2] == ("symmetric matrix", (3,))
    assert_array_equal(image.dataobj[:, :, :, 0], upper[..., [0, 1, 3, 2, 4, 5]])


@pytest.mark.parametrize("source", ["in.nrrd", "slice.png"])
@pytest.mark.parametrize("name", ["h.nii", "h.nrrd", "h.mha"])
def test_hessians_are_read_back_as_tensors(program, source, name):
    program.succeeds("hessian", source, name)
    assert_allclose(program.result("eigenvalues", name), program.result("eigenvalues", source), atol=1e-4)


@pytest.mark.parametrize("name", ["é a.NII.GZ", "é b.NRRD", "é c.MHA", "é d.MHD", "é e.TIFF", "é f.nhdr"])
def test_under_the_very_name_that_was_given(program, name):
    program.succeeds("sobel in.nrrd", name)
    assert name in os.listdir()
    assert_array_equal(program.as_read(name), program.result("sobel in.nrrd"))


def test_pictures_warn_of_the_geometry_that_they_lose(program):
    assert "keeps no origin" in program.succeeds("sobel in.nrrd out.tif").err
    assert program.succeeds("sobel slice.png out.tif").err == ""


def test_destinations_that_cannot_hold_the_result(program):
    save("long.nrrd", noise((40000, 2), "u1"))
    save("sheared.nrrd", noise(), [[1, 0, 0], [0, 0.8, 0], [0, 0.6, 1]])
    Path("folder.mha").mkdir()
    for command, cause in {
        "canny in.nrrd out.png": "PNG does not hold a volume",
        "sobel slice.png out.png": "PNG does not hold float32 pixels. Use --type",
        "gradient in.nrrd out.tif": "TIFF does not hold pixels of 3 float32 components",
        "sobel in.nrrd out.jpg": "its extension",
        "sobel in.nrrd out.nii --compress": "Name it .nii.gz",
        "sobel in.nrrd absent/out.mha": "its folder does not exist",
        "sobel in.nrrd out.mha --preview absent/out.png": "its folder does not exist",
        "sobel long.nrrd out.nii": "over 32767",
        "median sheared.nrrd out.nii": "right angles",
        "sobel in.nrrd folder.mha": "not a regular file",
    }.items():
        program.refuses(command, cause=cause)


def test_never_over_the_input(program):
    program.refuses("sobel in.nrrd ./in.nrrd", cause="different files")
    program.refuses("sobel slice.png out.mha --preview slice.png", cause="different files")
    sitk.WriteImage(VOLUME, "pair.mhd")
    program.refuses("sobel pair.mhd pair.nhdr", cause='would replace "pair.raw"')


def test_never_over_the_inputs_pixels(program):
    meta = "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\nElementDataFile = "
    header = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nencoding: raw\ndata file: "
    readers = {
        "single.mhd": meta + "a1.raw\n",
        "list.mhd": meta + "LIST\na2.raw\na1.raw\n",
        "pattern.mhd": meta + "a%d.raw 1 2 1\n",
        "pattern.nhdr": header + "a%d.raw 1 2 1\n",
    }
    for name, content in (readers | {"a1.raw": "abcd", "a2.raw": "efgh", "a1.nhdr": header + "a1.raw\n"}).items():
        Path(name).write_text(content)
    for name in readers:
        program.refuses("sobel", name, "a1.nhdr", cause="different files")
    Path("inside.nhdr").write_text(header + "in.nrrd\nbyte skip: -1\n")
    program.refuses("sobel inside.nhdr in.nrrd", cause="different files")
    program.refuses("local-extrema single.mhd out.mha --csv a1.raw", cause="different files")
    Path("a1.mhd").write_text(meta + "a1.raw\n")
    program.refuses("sobel in.nrrd a1.nhdr", cause='would replace "a1.raw"')


def test_never_among_the_inputs_slices(program):
    Path("slices").mkdir()
    Path("slice.png").rename("slices/1.png")
    program.refuses("sobel slices out.mha --preview slices/1.png", cause="different files")
    program.refuses("sobel slices slices/out.tif", cause="one of the input's slices")
    program.succeeds("sobel slices slices/out.nrrd")


def test_never_over_a_link_to_the_input(program):
    sitk.WriteImage(VOLUME, "pair.mhd")
    for link, target in {"soft.nrrd": "in.nrrd", "here": ".", "pixels.nrrd": "pair.raw"}.items():
        os.symlink(target, link)
    os.link("in.nrrd", "hard.nrrd")
    for output in ("soft.nrrd", "here/in.nrrd", "hard.nrrd"):
        program.refuses("sobel in.nrrd", output, cause="different files")
    program.refuses("sobel soft.nrrd in.nrrd", cause="different files")
    program.refuses("sobel pair.mhd pixels.nrrd", cause="different files")


def test_a_zarr_folder_is_replaced_whole_and_no_other_folder_is(program):
    program.succeeds("sobel in.nrrd out.zarr")
    Path("out.zarr/stale").touch()
    program.succeeds("median --radius 0 in.nrrd out.zarr")
    assert sorted(os.listdir()) == ["in.nrrd", "out.zarr", "slice.png"]
    assert not Path("out.zarr/stale").exists()
    assert_array_equal(program.as_read("out.zarr"), noise())
    program.refuses("sobel in.nrrd out.zarr --no-clobber", cause="--no-clobber")
    program.refuses("sobel out.zarr out.zarr", cause="different files")
    program.refuses("sobel out.zarr out.zarr/0/new.nrrd", cause="inside an input")
    Path("in.nrrd").rename("out.zarr/in.nrrd")
    program.refuses("sobel out.zarr/in.nrrd out.zarr", cause="different files")
    Path("notes.zarr/thesis").mkdir(parents=True)
    program.refuses("sobel slice.png notes.zarr", cause="not a Zarr folder")


def test_says_what_it_replaces_or_keeps_it(program):
    assert "replacing" not in program.succeeds("sobel in.nrrd out.mhd --no-clobber").out
    assert "replacing" in program.succeeds("sobel in.nrrd out.mhd").out
    program.refuses("sobel in.nrrd out.mhd --no-clobber", cause="--no-clobber")
    program.refuses("sobel in.nrrd new.mha --preview slice.png --no-clobber", cause="--no-clobber")


@pytest.mark.parametrize(("name", "appears"), [("a.nrrd", "a.nrrd"), ("a.mhd", "a.mhd"), ("a.mhd", "a.raw")])
def test_no_clobber_keeps_a_file_that_appears_during_the_run(name, appears):
    output = Output(Path(name), False, Claims(replace=False))
    Path(appears).write_text("another run's")
    with pytest.raises(Failure, match="--no-clobber"):
        output.write(Input(Path("in.nrrd"), Choices(), Pixels.SCALARS).read())
    assert Path(appears).read_text() == "another run's"
    assert sorted(os.listdir()) == [appears, "in.nrrd", "slice.png"]


def test_a_side_file_appears_only_when_it_is_whole():
    table = SideFile(Path("a.csv"), Claims(replace=True))
    with pytest.raises(KeyboardInterrupt), table.staged() as path:
        path.write_text("half")
        raise KeyboardInterrupt
    assert sorted(os.listdir()) == ["in.nrrd", "slice.png"]
    with table.staged() as path:
        path.write_text("whole")
    assert Path("a.csv").read_text() == "whole"


@pytest.mark.parametrize("extension", [".mhd", ".nhdr"])
def test_names_that_a_header_would_misread(program, extension):
    expected = program.result("sobel in.nrrd")
    Path("50% dose").mkdir()
    for stem in ("50% dose/o", "LIST", "a%d", " a", "=b", "c:d", "LOCAL", "e f%s", "g\nh"):
        program.succeeds("sobel in.nrrd", stem + extension)
        assert_array_equal(pixels_of(stem + extension), expected)
        assert_array_equal(program.as_read(stem + extension), expected)


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.nii.gz", None), ("a.nrrd", None), ("a.nhdr", "a.raw.gz"), ("a.mha", None), ("a.mhd", "a.zraw")],
)
def test_compressed_in_many_blocks(program, name, data):
    values = noise((130, 110, 50), high=3).astype("f4")
    program.succeeds("clamp --compress", save("large.nrrd", values), name)
    assert_array_equal(pixels_of(name), values)
    assert_array_equal(program.as_read(name), values)
    assert Path(data or name).stat().st_size < values.nbytes / 2
    if data:
        decompress = zlib.decompress if data.endswith(".zraw") else gzip.decompress
        assert decompress(Path(data).read_bytes()) == values.T.tobytes()


@pytest.mark.parametrize("name", ["a.png", "b.tif", "c.nrrd"])
def test_colours_stay_colours(program, name):
    sitk.WriteImage(sitk.GetImageFromArray(noise((8, 9, 3), "u1"), isVector=True), "colours.png")
    command = "vector-diffusion colours.png --iterations 1 --keep-type"
    program.succeeds(command, name)
    assert_array_equal(pixels_of(name), program.result(command), strict=True)
    program.refuses("sobel", name, "out.mha", cause="holds colours")


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int16", "uint32", "int32"])
def test_types_round_and_saturate(program, dtype):
    save("row.nrrd", np.array([[-1e12], [-0.6], [0.4], [199.6], [1e12]]))
    expected = np.clip([-1e12, -1, 0, 200, 1e12], np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)
    for name in ("out.mha", "out.nii", "out.nrrd"):
        assert "do not fit" in program.succeeds("clamp row.nrrd --type", dtype, name).err
        assert_array_equal(pixels_of(name).ravel(), expected, strict=True)


@pytest.mark.parametrize("unit", ["mm", "micron", "unknown"])
@pytest.mark.parametrize(("qform", "sform"), [(1, 4), (1, 1), (0, 2), (1, 0), (0, 0)])
def test_a_nifti_overlays_its_input_in_nibabel_and_in_itk(program, qform, sform, unit):
    image = nibabel.Nifti1Image(noise(), None)
    image.set_qform(AFFINE, qform)
    image.set_sform(nibabel.affines.from_matvec(np.diag([-0.5, 0.5, 2]), [-90, -126, -72]), sform)
    image.header.set_xyzt_units(unit)
    image.to_filename("in.nii")
    program.succeeds("sobel in.nii out.nii")
    result = nibabel.load("out.nii")
    assert_allclose(result.affine, nibabel.load("in.nii").affine)
    assert (result.header["qform_code"], result.header["sform_code"]) == (qform, sform)
    assert result.header.get_xyzt_units()[0] == unit
    assert_overlays("out.nii", "in.nii")
    program.succeeds("sobel in.nii out.nrrd")
    assert_overlays("out.nrrd", "in.nii")


def test_a_nifti_keeps_the_fields_that_still_hold(program):
    image = nibabel.Nifti1Image(noise((6, 5, 4, 3)), AFFINE)
    kept = {"descrip": b"TE=30", "dim_info": 48, "slice_code": 1, "slice_end": 3, "slice_duration": 500, "toffset": 9}
    for field, value in (kept | {"cal_max": 100, "intent_code": 5}).items():
        image.header[field] = value
    image.header.set_zooms((0.5, 0.5, 2, 2000))
    image.header.set_xyzt_units("mm", "msec")
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"a note"))
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("afni", b"<statistics/>"))
    image.to_filename("in.nii.gz")
    program.succeeds("median --radius 0 in.nii.gz out.nii")
    result = nibabel.load("out.nii")
    assert_array_equal(result.dataobj, image.dataobj)
    assert {field: result.header[field] for field in kept} == kept
    assert (result.header["cal_max"], result.header["intent_code"]) == (0, 0)
    assert (result.header.get_zooms()[3], result.header.get_xyzt_units()) == (2000, ("mm", "msec"))
    assert [extension.content for extension in result.header.extensions] == [b"a note"]

    program.succeeds("median --radius 0 in.nii.gz out.nii --spacing 1,1,3")
    assert_allclose(nibabel.load("out.nii").affine, AFFINE @ np.diag([2, 2, 1.5, 1]))


def test_a_time_step_is_kept_and_never_made_up(program):
    image = nibabel.Nifti1Image(noise((6, 5, 4, 3)), AFFINE)
    image.header.set_zooms((0.5, 0.5, 2, 2500))
    image.header.set_xyzt_units("mm", "msec")
    image.to_filename("timed.nii")
    nrrd.write("untimed.nrrd", noise((6, 5, 4, 3)))
    for command in ("timed.nii a.nrrd", "a.nrrd a.nii", "a.nrrd b.mha", "b.mha b.nii", "untimed.nrrd c.nii"):
        program.succeeds(f"median --radius 0 {command}")
    headers = [nibabel.load(name).header for name in ("a.nii", "b.nii", "c.nii")]
    steps = [(header["pixdim"][4], header.get_xyzt_units()[1]) for header in headers]
    assert steps == [(2.5, "sec"), (2.5, "unknown"), (0, "unknown")]


@pytest.mark.parametrize(("unit", "millimetres"), [("nm", 1e-6), ("um", 1e-3), ("cm", 10), ("m", 1e3)])
def test_a_nifti_keeps_the_true_size_of_any_unit(program, unit, millimetres):
    save("in.nrrd", noise(), np.diag([0.5, 0.5, 2]), **{"space units": [unit] * 3, "space origin": [1, 2, 3]})
    for command in ("in.nrrd a.nii", "in.nrrd b.mha", "b.mha b.nii"):
        program.succeeds(f"sobel {command}")
    for image in map(sitk.ReadImage, ("a.nii", "b.nii")):
        assert_allclose(image.GetSpacing() + image.GetOrigin(), np.multiply([0.5, 0.5, 2, 1, 2, 3], millimetres), 1e-6)


def test_a_diffusion_series_keeps_its_gradients_in_their_axes(program):
    keys = {"modality": "DWMRI", "DWMRI_b-value": "900", "DWMRI_gradient_0000": "0 0 0", "DWMRI_gradient_0001": "1 0 0"}
    frame = {"space": "right-anterior-superior", "measurement frame": np.eye(3)[[1, 2, 0]]}
    save("in.nrrd", noise((6, 5, 4, 2)), np.eye(3), kinds=["list", *["domain"] * 3], site="A", **keys, **frame)
    program.as_read("in.nrrd")
    header = nrrd.read_header("out.nrrd")
    assert {key: header[key] for key in keys} == keys
    assert_array_equal(header["measurement frame"], frame["measurement frame"] * [-1, -1, 1])
    assert "DWMRI" in program.succeeds("median in.nrrd out.nii").err
    program.as_read("in.nrrd", "--channel 1")
    assert nrrd.read_header("out.nrrd").keys() & {"site", *keys} == {"site"}


def test_users_keys_stay_as_they_were(program):
    text = "Größe:=3 µm: \\n".encode() + b"\xff\n"
    Path("in.nrrd").write_bytes(b"NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nencoding: raw\n" + text + b"\nabcd")
    program.as_read("in.nrrd")
    assert text in Path("out.nrrd").read_bytes()
    image = oblique(noise())
    image.SetMetaData("Study", "a = b")
    sitk.WriteImage(image, "in.mha")
    program.succeeds("sobel in.mha out.mha")
    assert sitk.ReadImage("out.mha").GetMetaData("Study") == "a = b"


@pytest.mark.parametrize("name", "a.nii b.nii.gz c.nrrd d.mha f.png g.mhd".split())
def test_a_failed_write_leaves_the_old_output(program, name):
    command = f"smooth slice.png {name} --keep-type"
    program.succeeds(command)
    size = Path(name.replace(".mhd", ".raw")).stat().st_size
    Path(name).write_text("the old output")
    before = {path: path.read_bytes() for path in Path().iterdir()}

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size - 1, size - 1))

    # A limit in this process would also hold for the files in which pytest captures the output.
    process = program.spawn(command, "--cpu", preexec_fn=limit)
    assert process.communicate()[1] == f'itk-cuda-features: Cannot write "{name}": File too large.\n'
    assert process.returncode == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_disk_that_fills_during_compression():
    class Full(io.BytesIO):
        def write(self, block):
            if self.tell() > 1000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(block)

    with pytest.raises(OSError, match="No space"):
        streams.write_blocks(Full(), [bytes(2**20)] * 200, compress=True)


@pytest.mark.parametrize(
    ("number", "name", "begun"),
    [
        (signal.SIGINT, "a.tif", "out/.*"),
        (signal.SIGTERM, "a.zarr", "out/.*/0/c/*"),
        (signal.SIGHUP, "a.tif", "out/.*"),
    ],
)
def test_a_signal_leaves_nothing_half_written(program, number, name, begun):
    values = noise((200, 200, 300), "f4")
    Path("out").mkdir()
    process = program.spawn(
        "clamp --compress --cpu",
        save("large.nrrd", values),
        f"out/{name}",
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    while process.poll() is None and not glob.glob(begun):
        time.sleep(0.001)
    process.send_signal(number)
    process.communicate()
    # On a busy machine, the signal may come too late.
    if os.listdir("out") == [name]:
        assert_array_equal(program.as_read(f"out/{name}"), values)
    else:
        assert (process.returncode, os.listdir("out")) == (-number, [])


def test_a_signal_stops_a_writer_that_would_make_its_file_again(program):
    code = """
import signal, threading, time
from pathlib import Path
from itk_cuda_features.cli import files, main

def write():
    with files.staging.staged([Path("a.tif")], True) as (path,):
        print(flush=True)
        while True:
            path.write_bytes(b"")

signal.signal(signal.SIGTERM, main._end_on_signal)
threading.Thread(target=write).start()
time.sleep(60)
"""
    before = os.listdir()
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
    assert (process.returncode, os.listdir()) == (-signal.SIGTERM, before)


def test_replaces_through_a_link_and_keeps_permissions(program):
    Path("real.nrrd").write_text("the old output")
    Path("real.nrrd").chmod(0o600)
    os.symlink("real.nrrd", "link.nrrd")
    program.succeeds("median --radius 0 in.nrrd link.nrrd")
    assert Path("link.nrrd").is_symlink()
    assert_array_equal(load("real.nrrd"), noise())
    assert Path("real.nrrd").stat().st_mode & 0o777 == 0o600


def test_the_names_of_results_in_a_batch():
    Path("scan.2").mkdir()
    for name, expected in {
        "a.b.NII": ("a.b", ".nii.gz"),
        "a.mhd": ("a", ".mhd"),
        "a.img.gz": ("a", ".nrrd"),
        "a.tiff": ("a", ".nrrd"),
        "a.vtk": ("a", ".nrrd"),
        "a.ome.zarr": ("a", ".ome.zarr"),
        "scan.2": ("scan.2", ".nrrd"),
    }.items():
        assert result_name(Path(name), compress=True) == expected

# SPDX-License-Identifier: Apache-2.0
"""What the program takes a file for, and which files it refuses."""

import bz2
import gzip
import os
import re
import signal
import sys
import zlib
from pathlib import Path

import imagecodecs
import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps
from program import DATA, load, save
from samples import assert_overlays, noise, oblique, place_of

from itk_cuda_features.cli.files import isolation

VOLUME = noise(high=30000)
LPS = np.diag([-1.0, -1, 1, 1])
NRRD = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\n"
META = "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\n"
LOCAL = "ElementDataFile = LOCAL\n"
ABCD = [[97, 99], [98, 100]]


def written(name, *parts):
    Path(name).write_bytes(b"".join(part.encode() if isinstance(part, str) else part for part in parts))
    return name


def with_rows():
    for name, content in {"r1.raw": "ab", "r2.raw": "cd", "all.raw": "abcd", "skip.raw": "x\nyzabcd"}.items():
        written(name, content)
    written("zipped.raw.gz", gzip.compress(b"abcd"))


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("extension", ".nii .nii.gz .hdr .img.gz .nrrd .nhdr .mha .mhd".split())
def test_formats(program, extension, compress):
    sitk.WriteImage(oblique(VOLUME), f"in{extension}", compress)
    assert_array_equal(program.as_read(f"in{extension}"), VOLUME, strict=True)
    assert_overlays("out.nrrd", oblique(VOLUME))


@pytest.mark.parametrize("name", ["in.vtk", "in.gipl", "in.mrc"])
def test_other_formats_of_itk(program, name):
    cube = VOLUME[:8, :8, :8]
    sitk.WriteImage(oblique(cube), name)
    assert_array_equal(program.as_read(name), cube, strict=True)
    assert_overlays("out.nrrd", name)
    program.refuses("sobel", written(name, Path(name).read_bytes()[:-1]), "new.nrrd", cause="1023 of the 1024 bytes")


@pytest.mark.parametrize("extension", [".NII", ".NII.gz", ".NRRD", ".MHA", ".TIF", ".PNG"])
def test_upper_case_spaces_and_accents(program, extension):
    values = noise((5, 4), "u1")
    sitk.WriteImage(sitk.GetImageFromArray(values.T), f"in{extension.lower()}")
    path = Path("tête de l'été", os.fsdecode(b"Gr\xf6\xdfe 100% $(x)") + extension)
    path.parent.mkdir()
    Path(f"in{extension.lower()}").rename(path)
    assert_array_equal(program.as_read(path), values)


def test_compressed_nifti_beside_a_plain_one_of_that_name(program):
    sitk.WriteImage(oblique(VOLUME), "in.nii.gz")
    sitk.WriteImage(oblique(VOLUME // 2), "in.nii")
    assert_array_equal(program.as_read("in.nii.gz"), VOLUME)


@pytest.mark.parametrize("name", ["in.nii.gz", "in.nrrd", "in.mha"])
def test_a_volume_of_a_series_keeps_its_direction(program, name):
    series = np.stack([VOLUME, VOLUME // 2, VOLUME // 3], -1)
    sitk.WriteImage(oblique(series), name)
    assert_array_equal(program.as_read(name, "--channel 1"), VOLUME // 2)
    assert_overlays("out.nrrd", oblique(VOLUME))
    assert_array_equal(program.as_read(name), series)
    sitk.WriteImage(oblique(series[..., :1]), name)
    assert_array_equal(program.as_read(name), VOLUME, strict=True)


def test_pixels_that_float_would_round(program):
    save("in.nrrd", np.int32([[2_000_000_000], [2_000_000_000], [2_000_000_002]]))
    assert program.result("derivative in.nrrd").ravel().tolist() == [0, 1, 1]
    save("wide.nrrd", np.int64([[-1099511627777], [3]]))
    assert_array_equal(program.as_read("wide.nrrd"), np.float64([[-1099511627777], [3]]), strict=True)


def test_grey_palette_and_grey_colours(program):
    palette = DATA / "BrainProtonDensitySlice.png"
    assert_array_equal(program.as_read(palette), np.asarray(Image.open(palette).convert("L")).T)
    Image.fromarray(np.uint8([[[7, 7, 7, 255], [9, 9, 9, 0]]])).save("in.png")
    assert program.as_read("in.png").ravel().tolist() == [7, 9]
    Image.fromarray(np.uint8([[[7, 7, 7, 255], [9, 9, 50, 255]]])).save("in.png")
    program.refuses("gradient in.png new.nrrd", cause="holds colours")
    assert program.as_read("in.png", "--channel 2").ravel().tolist() == [7, 50]
    program.refuses("gradient in.png new.nrrd --channel 4", cause="--channel counts from 0")


def test_grey_png_with_transparency(program):
    pixels = noise((5, 4, 2), "u2", 60000)
    written("alpha.png", imagecodecs.png_encode(pixels.swapaxes(0, 1).copy()))
    assert_array_equal(program.as_read("alpha.png"), pixels[..., 0], strict=True)
    assert_array_equal(program.as_read("alpha.png", "--channel 1"), pixels[..., 1])
    Image.fromarray(np.uint8([[0, 200]])).save("marked.png", transparency=0)
    assert program.as_read("marked.png").tolist() == [[0], [200]]
    program.refuses("sobel", written("cut.png", Path("alpha.png").read_bytes()[:60]), "new.nrrd", cause="truncated")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_read_upright(program, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(noise((8, 12), "u1")).save("in.jpg", exif=exif)
    assert_allclose(program.as_read("in.jpg"), np.asarray(ImageOps.exif_transpose(Image.open("in.jpg"))).T, atol=1)


def test_pixels_of_the_wrong_kind(program):
    save("field.nrrd", noise((4, 4, 4, 3), "f4"), np.eye(3))
    save("in.nrrd", VOLUME)
    program.refuses("gradient field.nrrd out.nrrd", cause="3 float32 components")
    program.refuses("jacobian-determinant in.nrrd out.nrrd", cause="one component for each axis")
    program.refuses("vector-gradient-magnitude in.nrrd out.nrrd", cause="takes vectors")
    save("complex.nrrd", noise((4, 4, 2), "f4"), np.eye(2), kinds=["complex", "domain", "domain"])
    nibabel.Nifti1Image(VOLUME.astype("c8"), LPS).to_filename("complex.nii")
    for name in ("complex.nrrd", "complex.nii"):
        program.refuses("gradient", name, "out.nrrd", cause="complex numbers")


@pytest.mark.parametrize("name", ["a.nrrd", "a.nii", "a.mha"])
def test_one_slice_is_filtered_in_2d_and_keeps_its_place(program, name):
    image = oblique(noise((20, 16, 1)))
    sitk.WriteImage(image, "in.nrrd")
    program.succeeds("sobel in.nrrd", name)
    assert_overlays(name, image)
    assert program.result("hessian", name).shape == (20, 16, 1, 3)


def test_a_folder_of_png_files_in_the_order_of_their_numbers(program):
    Path("stack").mkdir()
    for z in range(12):
        Image.fromarray(VOLUME[..., z].T.astype("u2")).save(f"stack/z{z}.png")
    written("stack/notes.txt", "12 slices")
    written("stack/._z1.png", "macOS")
    assert "the file gives no spacing" in program.succeeds("median --radius 0 stack out.nrrd").out
    assert_array_equal(load("out.nrrd"), VOLUME)
    program.as_read("stack", "--spacing 0.5,0.25,2")
    assert sitk.ReadImage("out.nrrd").GetSpacing() == (0.5, 0.25, 2)
    program.refuses("sobel stack new.nrrd --spacing 1,2", cause="a value for each axis")
    program.refuses("sobel stack new.nrrd --series 1", cause="needs a DICOM folder")


def scaled_nifti(name, stored, slope, intercept, kind=nibabel.Nifti1Image, **header):
    image = kind(stored, LPS, kind.header_class(**header), dtype=stored.dtype)
    image.header.set_slope_inter(slope, intercept)
    image.to_filename(name)
    return name


@pytest.mark.parametrize("endianness", "<>")
@pytest.mark.parametrize("dtype", ["i2", "f4"])
@pytest.mark.parametrize(
    ("name", "kind"),
    [("in.nii", nibabel.Nifti1Image), ("in.img", nibabel.Nifti1Pair), ("in.nii.gz", nibabel.Nifti2Image)],
)
def test_nifti_values_are_scaled(program, name, kind, dtype, endianness):
    stored = noise((5, 4, 3, 1, 3), dtype)
    scaled_nifti(name, stored, 0.25, -3, kind, endianness=endianness)
    assert_array_equal(program.as_read(name, "--channel 2"), np.float32(0.25 * stored[..., 0, 2] - 3), strict=True)


def test_scaled_values_that_float_would_round(program):
    scaled_nifti("in.nii", np.int32([[2_000_000_000], [2_000_000_002]]), 1, -2e9)
    assert program.as_read("in.nii").ravel().tolist() == [0, 2]


def test_nifti_colours(program):
    colours = noise((5, 4, 3, 3), "u1")
    nibabel.Nifti1Image(colours.view([(name, "u1") for name in "RGB"])[..., 0], LPS).to_filename("in.nii")
    assert_array_equal(program.as_read("in.nii", "--channel 1"), colours[..., 1])


def test_a_nifti_2_series_becomes_nifti_1(program):
    image = nibabel.Nifti2Image(noise((5, 4, 3, 2)), LPS)
    image.header.set_xyzt_units("mm", "sec")
    image.to_filename("in.nii")
    program.succeeds("median --radius 0 in.nii out.nii")
    assert_array_equal(nibabel.Nifti1Image.from_filename("out.nii").dataobj, image.dataobj)
    assert nibabel.load("out.nii").header.get_xyzt_units() == ("mm", "sec")


@pytest.mark.parametrize("origin", [(0, 0, 0), (3, 4, 5)])
def test_analyze_has_the_scale_and_origin_of_spm(program, origin):
    header = nibabel.Spm2AnalyzeHeader()
    header.set_data_shape(VOLUME.shape)
    header.set_data_dtype("i2")
    header.set_zooms((1, 2, 3))
    header["scl_slope"], header["origin"][:3] = 0.5, origin
    written("in.hdr", header.binaryblock)
    written("in.img", VOLUME.T.tobytes())
    program.succeeds("median --radius 0 in.hdr out.nii")
    assert_array_equal(nibabel.load("out.nii").get_fdata(), VOLUME / 2)
    assert_allclose(nibabel.load("out.nii").affine, nibabel.load("in.hdr").affine)


@pytest.mark.parametrize("name", ["in.nii", "in.nrrd", "in.mha", "in.tif"])
def test_non_finite_values_are_counted(program, name):
    sitk.WriteImage(sitk.GetImageFromArray(np.float32([[1, np.nan, -np.inf, 4]])), name)
    assert "2 values that are NaN or infinite" in program.succeeds("sobel", name, "out.mha").err
    assert program.as_read(name, "--replace-non-finite -7").ravel().tolist() == [1, -7, -7, 4]


VALID_HEADERS = {
    "spaces.nrrd": (NRRD, "encoding: raw \n\nabcd"),
    "notepad.nhdr": ("\ufeff", NRRD.replace("\n", "\r\n"), "encoding: raw\r\ndata file: all.raw"),
    "spellings.nhdr": (NRRD, "Encoding: RAW\ndatafile: skip.raw\nlineskip: 1\nbyteskip: 2\ncenters: cell cell\n"),
    "end.nhdr": (NRRD, "encoding: raw\ndata file: skip.raw\nbyte skip: -1\n"),
    "vectors.nrrd": (NRRD, "space dimension: 2\nspace directions: (1, 0) ( 0, 1 )\nencoding: raw\n\nabcd"),
    "pairs.nrrd": (NRRD, "type:=scan\nsizes:=large\nencoding: raw\n\nabcd"),
    "bzip2.nrrd": (NRRD, "encoding: bzip2\n\n", bz2.compress(b"abcd")),
    "members.nrrd": (NRRD, "encoding: gz\n\n", gzip.compress(b"ab"), gzip.compress(b"cd")),
    "line_end.nrrd": (NRRD, "encoding: gz\n\n", gzip.compress(b"abcd"), "\r\n"),
    "skipped.nrrd": (NRRD, "encoding: gz\nbyte skip: 2\n\n", gzip.compress(b"yzabcd")),
    "hex.nrrd": (NRRD, "encoding: hex\n\n6162\n6364\n"),
    "separators.nrrd": (NRRD, "encoding: ascii\n\n97,98\n99, 100\n"),
    "list.nhdr": (NRRD, "encoding: raw\ndata file: LIST\nr1.raw\nr2.raw\n"),
    "pattern.nhdr": (NRRD, "encoding: raw\ndata file: r%d.raw 1 2 1\n"),
    "name.mha": (META, f"Name = {'a' * 300}\n", LOCAL, "abcd"),
    "comment.mha": (META, f"Comment = {'a' * 50000}\nObjectSubType = {'a' * 300}\n", LOCAL, "abcd"),
    "notepad.mhd": ("\ufeff", META.replace("\n", "\r\n"), "ElementDataFile = LIST\r\nr1.raw\r\nr2.raw"),
    "pattern.mhd": (META, "ElementDataFile = r%d.raw 1 2\n"),
    "end.mhd": (META, "HeaderSize = -1\nElementDataFile = skip.raw\n"),
    "skipped.mhd": (META, "HeaderSize = 4\nElementDataFile = skip.raw\n"),
    "zipped.mhd": (META, "ElementDataFile = zipped.raw\n"),
    "unsized.mha": (META, "CompressedData = True\n", LOCAL, zlib.compress(b"abcd")),
    "text.mha": (META, "BinaryData = False\n", LOCAL, "97 98 99 100\n"),
    "slope.mha": (META, "ElementToIntensityFunctionOffset = 32\n", LOCAL, "ABCD"),
    "big.mha": (META.replace("UCHAR", "SHORT"), "ElementByteOrderMSB = True\n", LOCAL, "\0a\0b\0c\0d"),
}


@pytest.mark.parametrize("name", VALID_HEADERS)
def test_headers_as_people_and_programs_write_them(program, name):
    with_rows()
    assert program.as_read(written(name, *VALID_HEADERS[name])).tolist() == ABCD
    assert_array_equal(place_of("out.nrrd"), np.eye(2, 3))


AMBIGUOUS_HEADERS = {
    "commas.nrrd": ('"spacings: 1,5 2,5" has commas', NRRD, "spacings: 1,5 2,5\nencoding: raw\n\nabcd"),
    "vectors.nrrd": ("commas", NRRD, "space dimension: 2\nspace directions: (1,5,0) (0,1,5)\nencoding: raw\n\nabcd"),
    "pixels.nrrd": ("commas", NRRD, "encoding: ascii\n\n1,5 2,25\n3,5 4,75\n"),
    "fraction.nrrd": ("1.5, which is no uint8", NRRD, "encoding: ascii\n\n1.5 2 3 4\n"),
    "misspelled.nrrd": ('"spacing" is not a field', NRRD, "spacing: 2 3\nencoding: raw\n\nabcd"),
    "encoding.nrrd": ('"zstd"', NRRD, "encoding: zstd\n\nabcd"),
    "pattern.nhdr": ("names 1 data files, and its size needs 2", NRRD, "encoding: raw\ndata file: r%d.raw 1 1 1\n"),
    "commas.mha": ("has commas", META, "ElementSpacing = 1,5 2,5\n", LOCAL, "abcd"),
    "pixels.mha": ("commas", META, "BinaryData = False\n", LOCAL, "1,5 2,25 3,5 4,75\n"),
    "few.mha": ("needs 2 numbers", META, "ElementSpacing = 3\nOffset = 1 2\n", LOCAL, "abcd"),
    "zero.mha": ("Give one with --spacing", META, "ElementSpacing = 1 0\n", LOCAL, "abcd"),
    "parallel.mha": ("do not span", META, "TransformMatrix = 1 0 1 0\n", LOCAL, "abcd"),
    "list.mhd": ("names 1 data files", META, "ElementDataFile = LIST\nr1.raw\n"),
    "pattern.mhd": ("names 1 data files", META, "ElementDataFile = r%d.raw 1 1 1\n"),
}


@pytest.mark.parametrize("name", AMBIGUOUS_HEADERS)
def test_headers_that_are_ambiguous_or_malformed(program, name):
    with_rows()
    cause, *parts = AMBIGUOUS_HEADERS[name]
    assert "damaged" not in program.refuses("sobel", written(name, *parts), "out.nrrd", cause=cause)


def test_nrrd_axes_in_any_order_and_unit(program):
    written(
        "in.nrrd",
        "NRRD0005\ntype: short\ndimension: 3\nsizes: 3 2 2\nkinds: time space space\nspace: RAS\n",
        'space units: "um" "um" "mm"\nspace directions: none (2,0,0) (0,0,0.003)\nencoding: ascii\n\n',
        "1 2 3 4 5 6 7 8 9 10 11 12\n",
    )
    assert program.as_read("in.nrrd", "--channel 1").T.ravel().tolist() == [2, 5, 8, 11]
    assert_allclose(place_of("out.nrrd") @ [1, 1, 0, 1], [-2, 0, 3])
    assert nrrd.read_header("out.nrrd")["space units"] == ["um"] * 3


def test_nrrd_without_a_space(program):
    program.as_read(written("in.nrrd", NRRD, "spacings: 2 -3\naxis mins: 10 20\nencoding: raw\n\nabcd"))
    assert_allclose(place_of("out.nrrd"), place_of("in.nrrd"))


def test_a_missing_distance_between_slices_is_not_made_up(program):
    nrrd.write("in.nrrd", VOLUME, {"spacings": [0.5, 0.5, np.nan], "units": ["mm", "mm", ""]})
    done = program.succeeds("sobel in.nrrd out.nii")
    assert "0.5 x 0.5 mm, but no distance between its slices" in done.err
    assert "1 x 1 x 1 apart (the file gives no distance between slices)" in done.out
    assert nibabel.load("out.nii").header.get_xyzt_units() == ("unknown", "unknown")


def test_missing_and_foreign_files(program):
    program.refuses("sobel absent.nii out.nrrd", cause='"absent.nii" does not exist')
    program.refuses("sobel", written("notes.txt", "words"), "out.nrrd", cause="no format")
    for extension in ".nii .nii.gz .nrrd .mha .png .jpg".split():
        program.refuses("sobel", written(f"words{extension}", "w" * 1000), "out.nrrd", cause="not a ")
    for header, data in {"a.mhd": "a.raw", "b.nhdr": "b.raw", "c.hdr": "c.img"}.items():
        sitk.WriteImage(oblique(VOLUME), header)
        Path(data).unlink()
        program.refuses("sobel", header, "out.nrrd", cause=data)
    Path("nothing").mkdir()
    program.refuses("sobel nothing out.nrrd", cause="holds no DICOM, TIFF or PNG")


@pytest.mark.parametrize("name", "a.nii a.nii.gz a.nrrd a.mha zipped.nrrd zipped.mha a.png a.jpg a.bmp".split())
def test_truncated_files(program, name):
    is_picture = name.endswith(("png", "jpg", "bmp"))
    sitk.WriteImage(
        sitk.GetImageFromArray(noise((40, 36), "u1")) if is_picture else oblique(VOLUME), name, "zip" in name
    )
    content = Path(name).read_bytes()
    for length in (0, 150, len(content) // 2, len(content) - 1):
        program.refuses("sobel", written(name, content[:length]), "out.nrrd", cause="truncated" if length else "empty")


def test_whole_streams_of_too_few_pixels(program):
    written("in.mha", META, "CompressedData = True\n", LOCAL, zlib.compress(b"abc"))
    written("in.nrrd", NRRD, "encoding: gzip\n\n", gzip.compress(b"abc"))
    written("text.nrrd", NRRD, "encoding: text\n\n1 2 3")
    for name in ("in.mha", "in.nrrd", "text.nrrd"):
        program.refuses("sobel", name, "out.nrrd", cause="3 of the 4")


@pytest.mark.parametrize("name", ["in.nii.gz", "in.nrrd", "in.mha"])
def test_a_wrong_checksum(program, name):
    sitk.WriteImage(oblique(VOLUME), name, True)
    content = bytearray(Path(name).read_bytes())
    content[-4 if name == "in.mha" else -8] ^= 1
    program.refuses("sobel", written(name, bytes(content)), "out.nrrd", cause="damaged")


@pytest.mark.parametrize("size", [90000, 2_000_000_000])
def test_headers_that_claim_more_than_memory_holds(program, size):
    written("in.mha", f"NDims = 3\nDimSize = {size} {size} {size}\nElementType = MET_FLOAT\n", LOCAL, "1234")
    written("in.nrrd", f"NRRD0004\ntype: uchar\ndimension: 3\nsizes: {size} {size} {size}\nencoding: raw\n\n12")
    for name in ("in.mha", "in.nrrd"):
        assert f"{size} x {size} x {size}" in program.refuses("sobel", name, "out.nrrd", cause="of memory")


def test_a_crash_of_itk_fails_one_input_of_a_batch(program, monkeypatch):
    for name in ("a.vtk", "bad.vtk", "c.vtk"):
        sitk.WriteImage(oblique(VOLUME), name)
    call = isolation._Worker.call

    def crashing(worker, name, arguments):
        if arguments[0].endswith("bad.vtk"):
            worker._process.send_signal(signal.SIGKILL)
        return call(worker, name, arguments)

    monkeypatch.setattr(isolation._Worker, "call", crashing)
    done = program.run("sobel a.vtk bad.vtk c.vtk --output-dir out --cpu")
    assert done.status == 1
    assert 'Cannot read "bad.vtk": ITK crashed on it' in done.err
    assert sorted(os.listdir("out")) == ["a.nrrd", "c.nrrd"]


def test_nifti_imports_no_other_formats_library(program):
    sitk.WriteImage(oblique(VOLUME), "in.nii.gz")
    process = program.spawn("sobel in.nii.gz out.nii --cpu", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"(\w+)\.\w+$", process.communicate()[1], re.MULTILINE))
    assert imported & {"nibabel", "nrrd", "pydicom", "tifffile", "zarr", "matplotlib"} == {"nibabel"}


def test_chunks_get_the_channel_the_replacement_and_the_axes_that_whole_arrays_do(program):
    values = noise((6, 5, 4, 3), "f4")
    values[1, 2, 3, 1] = np.nan
    program.succeeds("vector-diffusion --iterations 0", save("in.nrrd", values, np.eye(3)), "in.zarr")
    assert "values that are NaN or infinite" in program.succeeds("vector-magnitude in.zarr out.zarr").err
    for command in ("median --radius 0 --channel 1", "jacobian-determinant --components ras"):
        program.succeeds(f"{command} --replace-non-finite 7 in.zarr out.zarr")
        assert_allclose(program.as_read("out.zarr"), program.result(f"{command} --replace-non-finite 7 in.nrrd"), 1e-5)


def test_a_missing_library_names_its_remedy(program, monkeypatch):
    sitk.WriteImage(oblique(VOLUME), "in.nii")
    monkeypatch.delitem(sys.modules, "itk_cuda_features.cli.files.nifti", raising=False)
    monkeypatch.setitem(sys.modules, "nibabel", None)
    program.refuses("sobel in.nii out.nrrd", cause="nibabel. Run: pip install 'itk-cudaimagefeatures[cli]'")

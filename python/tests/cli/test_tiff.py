# SPDX-License-Identifier: Apache-2.0
"""TIFF files, and folders of pictures. Arrays are indexed z, y, x here, as TIFF stores them."""

from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
import tifffile

from itk_cuda_features._layout import IDENTITY, Grid, Pixels
from itk_cuda_features._raster import Raster
from itk_cuda_features.cli.files import tiff
from itk_cuda_features.cli.files.model import Header
from itk_cuda_features.cli.files.reading import Choices, Input
from itk_cuda_features.cli.messages import Failure

#: A pixel holds 1000 times its page, and its offset in that.
PAGES = (1000 * np.arange(12)[:, None, None] + np.arange(18 * 20).reshape(18, 20)).astype("u2")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(pages=PAGES, description=None, name="in.tif", **options):
    Path(name).parent.mkdir(exist_ok=True)
    options = {"metadata": None, "photometric": "minisblack", "resolutionunit": "none"} | options
    with tifffile.TiffWriter(name, ome=False) as writer:
        for page in pages:
            writer.write(page, description=description, **options)
    return name


def read(path="in.tif", takes=Pixels.SCALARS, **choices):
    return Input(Path(path), Choices(**choices), takes).read()


def refusal(path="in.tif"):
    with pytest.raises(Failure) as failure:
        read(path)
    return str(failure.value)


def ome(attributes, content=""):
    return f"<OME><Image><Pixels {attributes}>{content}</Pixels></Image></OME>"


def ome_stack(slices, more=""):
    return ome(f'DimensionOrder="XYZCT" SizeX="20" SizeY="18" SizeZ="{slices}" SizeC="1" SizeT="1" {more}')


@pytest.mark.parametrize("planes", ["", "<TiffData/>"])
@pytest.mark.parametrize(
    ("attributes", "pages"),
    [
        ('DimensionOrder="XYZCT" SizeC="3" SizeT="1" SizeZ="4"', [4, 5, 6, 7]),
        ('DimensionOrder="XYTZC" SizeC="1" SizeT="4" SizeZ="3"', [1, 5, 9]),
    ],
)
def test_ome_pages_that_are_no_slices(attributes, planes, pages):
    save(description=ome(f'SizeX="20" SizeY="18" {attributes}', planes))
    assert np.array_equal(read(channel=1).pixels, PAGES[pages])


def test_imagej_and_tifffile_pages_that_are_no_slices():
    assert np.array_equal(read(save(description="ImageJ=1.54f\nimages=12\n")).pixels, PAGES)
    save(description="ImageJ=1.54f\nimages=12\nchannels=3\nslices=4\n")
    assert np.array_equal(read(channel=1).pixels, PAGES[1::3])
    assert "--channel" in refusal()
    tifffile.imwrite("in.tif", PAGES.reshape(2, 6, 18, 20))
    assert np.array_equal(read(channel=1).pixels, PAGES[6:])


def test_a_hyperstack_keeps_its_time_step():
    metadata = {"axes": "TZCYX", "finterval": 250, "tunit": "ms"}
    tifffile.imwrite("in.tif", PAGES.reshape(3, 2, 2, 18, 20), imagej=True, metadata=metadata)
    raster = read(channel=1)
    assert np.array_equal(raster.pixels, PAGES[1::2].reshape(3, 2, 18, 20))
    assert raster.header.time_step == 0.25


@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "truncate": True, "metadata": {"axes": "ZYX"}},
        {"volumetric": True, "tile": (4, 16, 16), "metadata": None},
        {"compression": "lzw", "byteorder": ">"},
        {"ome": True, "metadata": {"axes": "ZYX"}, "bigtiff": True},
    ],
)
def test_ways_to_store_a_stack(options):
    tifffile.imwrite("in.tif", PAGES, **options)
    assert np.array_equal(read().pixels, PAGES)


def test_appended_pages_are_a_stack_and_appended_volumes_are_not():
    for page in PAGES:
        tifffile.imwrite("in.tif", page, append=True, compression="zlib" if page.flat[0] else None)
    assert np.array_equal(read().pixels, PAGES)
    for volume in np.split(PAGES, 2):
        tifffile.imwrite("two.tif", volume, append=True)
    assert "several images" in refusal("two.tif")


@pytest.mark.parametrize(
    "description", ["ImageJ=1.54f\nimages=20\n", "ImageJ=1.54f\nimages=20\nslices=20\n", ome_stack(20)]
)
def test_a_description_of_more_pages(description):
    assert "describes 20 pages, but has 12" in refusal(save(description=description))


def test_pages_that_are_not_one_image():
    assert "no stack" in refusal(save([PAGES[0], PAGES[1].astype("f4")]))
    with tifffile.TiffWriter("in.tif", ome=True) as writer:
        writer.write(PAGES[:6])
        writer.write(PAGES[6:])
    assert "2 OME images" in refusal()


def test_smaller_pages_are_left_out(capfd):
    save([PAGES[0], PAGES[0, ::2, ::2], PAGES[0, ::4, ::4]], name="pyramid.tif", tile=(16, 16))
    assert np.array_equal(read("pyramid.tif").pixels, PAGES[0])
    assert "2 smaller pages" in capfd.readouterr().err
    assert np.array_equal(read(save([PAGES[0, :8], PAGES[1], PAGES[2, :8], *PAGES[3:5]])).pixels, PAGES[[1, 3, 4]])


@pytest.mark.parametrize(
    ("orientation", "upright"),
    [(2, np.fliplr), (3, np.flip), (4, np.flipud), (5, np.transpose), (6, lambda a: np.rot90(a, -1)), (8, np.rot90)],
)
def test_the_orientation_is_applied(orientation, upright):
    save(PAGES[:1], extratags=[(274, "H", 1, orientation)], resolution=(10, 5), resolutionunit="centimeter")
    assert np.array_equal(read().pixels, upright(PAGES[0]))
    assert read().grid.spacing == ((1, 2) if orientation < 5 else (2, 1))


def test_values_are_what_the_file_means():
    grey = PAGES[:1].astype("u1")
    assert np.array_equal(read(save(grey, photometric="miniswhite")).pixels, 255 - grey[0])
    assert np.array_equal(read(save(grey > 9)).pixels, grey[0] > 9)
    palette = np.tile(257 * np.arange(255, -1, -1, dtype="u2"), (3, 1))
    assert np.array_equal(read(save(grey, photometric="palette", colormap=palette)).pixels, 255 - grey[0])
    tinted = save(grey, "ImageJ=1.54f\n", photometric="palette", colormap=palette)
    assert np.array_equal(read(tinted).pixels, grey[0])


def test_imagejs_calibration_of_values():
    signed = read(save(description="ImageJ=1.54f\nimages=12\ncf=0\nc0=-32768.0\nc1=1.0\n")).pixels
    assert signed.dtype == "i2"
    assert np.array_equal(signed, PAGES - 32768.0)
    assert np.array_equal(read(save(description="ImageJ=1.54f\ncf=0\nc0=1\nc1=0.5\n")).pixels, PAGES / 2 + 1)
    assert "curve 7" in refusal(save(description="ImageJ=1.54f\ncf=7\nc0=1\n"))


@pytest.mark.parametrize("planes", ["contig", "separate"])
def test_colours(planes):
    colours = PAGES[:6].reshape(2, 3, 18, 20)
    save(colours if planes == "separate" else np.moveaxis(colours, 1, -1), photometric="rgb", planarconfig=planes)
    assert np.array_equal(read(channel=2).pixels, colours[:, 2])
    assert "holds colours" in refusal()


@pytest.mark.parametrize(
    ("description", "pages", "resolution", "spacing", "unit"),
    [
        ("ImageJ=1.54f\nimages=4\nslices=4\nunit=\\u00B5m\nspacing=2.5\n", 4, (2, "none"), (0.5, 0.5, 2.5), 1e-3),
        ("ImageJ=1.54f\nimages=4\nunit=nm\nzunit=micron\nspacing=0.05\n", 4, (0.25, "none"), (4, 4, 50), 1e-6),
        ("ImageJ=1.54f\nimages=4\nunit=cm\nspacing=0.3\n", 4, (20, "centimeter"), (0.5, 0.5, 3), 1),
        ("ImageJ=1.54f\nimages=4\nspacing=3\n", 4, (1, "none"), (1, 1, 3), None),
        (
            ome_stack(4, 'PhysicalSizeX="0.2" PhysicalSizeY="0.3" PhysicalSizeZ="900" PhysicalSizeZUnit="nm"'),
            4,
            (1, "none"),
            (0.2, 0.3, 0.9),
            1e-3,
        ),
        (None, 1, (254, "inch"), (0.1, 0.1), 1),
        (None, 4, (20000, "centimeter"), (1, 1, 1), None),
    ],
)
def test_calibration_is_read_and_written(description, pages, resolution, spacing, unit):
    save(PAGES[:pages], description, resolution=resolution[:1] * 2, resolutionunit=resolution[1])
    tiff.write(Path("out.tif"), read(), compress=False)
    for raster in (read(), read("out.tif")):
        assert (raster.grid.spacing, raster.unit) == (pytest.approx(spacing), unit)


def test_a_stack_with_no_distance_between_its_slices(program):
    save(name="flat.tif", resolution=(20000, 20000), resolutionunit="centimeter")
    assert "0.0005 x 0.0005 mm, but no distance" in program.succeeds("sobel flat.tif out.mha").err
    assert program.succeeds("sobel flat.tif out.mha --spacing 1,1,3").err == ""


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("options", [{"metadata": None}, {"imagej": True, "metadata": {"axes": "ZYX"}}, {"ome": True}])
def test_a_truncated_file(options, compression, capfd):
    tifffile.imwrite("whole.tif", PAGES, compression=compression, **options)
    content = Path("whole.tif").read_bytes()
    for length in (6, 150, len(content) // 3, len(content) // 2, len(content) - 1500):
        Path("in.tif").write_bytes(content[:length])
        assert "truncated" in refusal(), length
    assert capfd.readouterr().err == ""


def test_a_foreign_file():
    Path("in.tif").write_text("words" * 100)
    assert "not a TIFF" in refusal()


def raster_of(pixels, dimension=3, **more):
    grid = Grid((0.5, 0.25, 2.0)[:dimension], IDENTITY[dimension], (0.0,) * dimension)
    return Raster(pixels, grid, **{"unit": 1.0, "header": Header()} | more)


@pytest.mark.parametrize(("width", "unit"), [(3, 1.0), (1, None)])
@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "f4"])
def test_planes_are_written_one_after_the_other(dtype, width, unit):
    pixels = PAGES[:3, :, :width].astype(dtype)
    tiff.write(Path("out.tif"), raster_of(pixels, unit=unit), compress=False)
    with tifffile.TiffFile("out.tif") as file:
        assert (len(file.pages), file.imagej_metadata["images"]) == (3, 3)
        start = file.pages[0].dataoffsets[0]
    assert Path("out.tif").read_bytes()[start : start + pixels.nbytes] == pixels.tobytes()
    assert np.array_equal(sitk.GetArrayFromImage(sitk.ReadImage("out.tif")), pixels)
    assert sitk.ReadImage("out.tif").GetSpacing()[:2] == pytest.approx((0.5, 0.25))


@pytest.mark.parametrize("time_step", [None, 1.5])
@pytest.mark.parametrize(("dimension", "shape"), [(3, (2, 2, 18, 20, 3)), (3, (3, 4, 18, 20)), (2, (6, 18, 20, 2))])
def test_a_series_comes_back(dimension, shape, time_step):
    kind = Pixels.COLOURS if len(shape) > dimension + 1 else Pixels.SCALARS
    raster = raster_of(PAGES.reshape(shape), dimension, kind=kind, is_series=True, header=Header(time_step=time_step))
    tiff.write(Path("out.tif"), raster, compress=True)
    back = read("out.tif", Pixels.VECTORS if raster.components else Pixels.SCALARS)
    assert np.array_equal(back.pixels, raster.pixels)
    assert (back.kind, back.is_series, back.header.time_step) == (kind, True, time_step)


def test_what_tiff_does_not_hold():
    for raster in (raster_of(PAGES.astype("f8")), raster_of(PAGES, 2, kind=Pixels.VECTORS)):
        with pytest.raises(Failure, match="TIFF does not hold"):
            tiff.require_holds(Path("out.tif"), raster)


def test_a_folder_is_in_the_order_of_its_numbers():
    for z, page in enumerate(PAGES):
        save([page], name=f"stack/z{z}.TIF", resolution=(72, 72), resolutionunit="inch")
    Path("stack/notes.txt").write_text("12 slices")
    Path("stack/._z1.tif").write_text("macOS")
    assert np.array_equal(read("stack").pixels, PAGES)
    assert read("stack").grid.spacing == (1, 1, 1)
    assert read("stack", spacing=(0.5, 0.25, 2)).grid.spacing == (0.5, 0.25, 2)
    for pages, cause in ((PAGES[:1], "differ in the spacing"), (PAGES[:1, :5], "differ in size"), (PAGES, "a volume")):
        save(pages, name="stack/z12.tif")
        assert cause in refusal("stack")


def test_a_folder_keeps_the_distance_that_its_slices_give():
    for z in range(3):
        save([PAGES[z]], "ImageJ=1.54f\nunit=um\nspacing=3\n", f"stack/{z}.tif", resolution=(2, 2))
    assert read("stack").grid.spacing == (0.5, 0.5, 3)


def test_a_folder_of_png_or_of_nothing():
    Path("stack").mkdir()
    assert "holds no DICOM, TIFF or PNG" in refusal("stack")
    for z in range(3):
        sitk.WriteImage(sitk.GetImageFromArray(PAGES[z]), f"stack/{z}.png")
    assert np.array_equal(read("stack").pixels, PAGES[:3])


@pytest.mark.parametrize("keeper", [None, "z0_c0.ome.tif", "set.companion.ome"])
def test_an_ome_set(keeper):
    planes = [(z, c, f"z{z}_c{c}.ome.tif") for z, c in np.ndindex(3, 2)]
    where = "".join(
        f'<TiffData FirstZ="{z}" FirstC="{c}" PlaneCount="1"><UUID FileName="{name}">urn:uuid:{z}{c}</UUID></TiffData>'
        for z, c, name in planes
    )
    whole = ome('DimensionOrder="XYCZT" SizeX="20" SizeY="18" SizeZ="3" SizeC="2" SizeT="1"', where)
    for z, c, name in planes:
        text = whole if keeper in (None, name) else f'<OME><BinaryOnly MetadataFile="{keeper}"/></OME>'
        save([PAGES[2 * z + c]], text.replace("<OME>", f'<OME UUID="urn:uuid:{z}{c}">'), f"set/{name}")
    Path("set/set.companion.ome").write_text(whole)
    for path in ("set", "set/z1_c0.ome.tif"):
        assert np.array_equal(read(path, channel=1).pixels, PAGES[1:6:2])
    Path("set/z2_c0.ome.tif").unlink()
    assert "files are missing" in refusal("set")
    assert np.array_equal(read("set/z1_c0.ome.tif").pixels, PAGES[2])

# SPDX-License-Identifier: Apache-2.0
"""DICOM files and folders. Arrays are indexed z, y, x here, as DICOM stores them."""

import gzip
import shutil
from pathlib import Path

import imagecodecs
import nibabel
import nrrd
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from pydicom import uid
from pydicom.encaps import encapsulate

from itk_cuda_features.cli.files import dicom
from itk_cuda_features.cli.messages import Failure

SAMPLES = Path(pydicom.__file__).parent / "data" / "test_files"
SIEMENS = Path(nibabel.__file__).parent / "nicom" / "tests" / "data"
VOLUME = np.random.default_rng(0).integers(0, 4096, (6, 10, 12), np.uint16)
PLANE = {"ImageOrientationPatient": [1, 0, 0, 0, 1, 0], "PixelSpacing": [0.75, 0.5]}


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def item(**elements):
    dataset = pydicom.Dataset()
    dataset.update(elements)
    return dataset


def image(stored=VOLUME[0], bits=12, photometric="MONOCHROME2", **tags):
    dataset = item(**{"SOPClassUID": uid.MRImageStorage, "SeriesInstanceUID": "1.2.3"} | tags)
    dataset.set_pixel_data(np.ascontiguousarray(stored), photometric, bits)
    return dataset


def save(dataset, name="in.dcm"):
    Path(name).parent.mkdir(exist_ok=True)
    dataset.save_as(name, enforce_file_format=True)
    return name


def save_slice(name, z, stored=VOLUME[0], **tags):
    return save(image(stored, **PLANE | {"ImagePositionPatient": [-10, 0, z]} | tags), name)


def scan(tags=lambda k: {}, heights=(0, 2.5, 5, 7.5, 10, 12.5)):
    """A folder whose names run against its positions."""
    for k, z in enumerate(heights):
        save_slice(f"scan/IM{100 - k}", z, VOLUME[k % 6], **{"SeriesDescription": "Head"} | tags(k))
    return "scan"


def volumes(tags, count=3):
    """Volumes of 2 slices, whose values are their numbers."""
    for t, k in np.ndindex(count, 2):
        save_slice(f"scan/{(5 * (2 * t + k) + 3) % 7}", 2 * k, np.full((2, 3), t, "u2"), **tags(t, k))
    return "scan"


def enhanced(frames):
    """Each frame is its pixels, its height, and more of its functional groups."""
    shared = item(
        PixelMeasuresSequence=[item(PixelSpacing=PLANE["PixelSpacing"])],
        PlaneOrientationSequence=[item(ImageOrientationPatient=PLANE["ImageOrientationPatient"])],
    )
    own = [item(PlanePositionSequence=[item(ImagePositionPatient=[0, 0, z])], **more) for _, z, more in frames]
    groups = {"SharedFunctionalGroupsSequence": [shared], "PerFrameFunctionalGroupsSequence": own}
    return save(image(np.stack([frame[0] for frame in frames]), SOPClassUID=uid.EnhancedMRImageStorage, **groups))


def read(path, series=None):
    file = dicom.open_file(Path(path), series)
    pixels = file.read()
    assert (pixels.shape, pixels.dtype) == file.raster.pixels
    return file.raster._replace(pixels=pixels)


def refusal(path, series=None):
    with pytest.raises(Failure) as failure:
        read(path, series)
    return str(failure.value)


def test_a_folder_is_ordered_by_position(program):
    Path(scan(), "README.txt").write_text("A scan")
    shutil.copy(SAMPLES / "rtplan.dcm", "scan")
    assert np.array_equal(program.as_read("scan").T, VOLUME)
    header = nrrd.read_header("out.nrrd")
    assert np.array_equal(header["space directions"], np.diag([0.5, 0.75, 2.5]))
    assert np.array_equal(header["space origin"], [-10, 0, 0])


def test_an_oblique_series_lies_where_itk_puts_it():
    x, y = np.array([2, 2, 1]) / 3, np.array([-2, 1, 2]) / 3
    axes = np.round([*x, *y], 6).tolist()
    scan(
        lambda k: {
            "ImageOrientationPatient": axes,
            "ImagePositionPatient": np.round(5 - 3 * k * np.cross(x, y), 4).tolist(),
        }
    )
    ours, theirs = read("scan"), sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames("scan"))
    assert np.array_equal(ours.pixels, sitk.GetArrayFromImage(theirs))
    for own, other in zip(ours.grid, (theirs.GetSpacing(), theirs.GetDirection(), theirs.GetOrigin()), strict=True):
        assert np.allclose(np.ravel(own), other, atol=1e-4)


def test_several_series_are_listed_and_chosen(program):
    scan()
    save_slice("scan/scout.dcm", 0, SeriesInstanceUID="1.2.4", SeriesDescription="Scout\x1b[2J")
    program.refuses("sobel scan out.nrrd", cause='1 = "Head" (6 files), 2 = "Scout\\x1b[2J" (1 file)')
    program.refuses("sobel scan out.nrrd --series 3", cause="holds 2 DICOM series")
    assert np.array_equal(program.as_read("scan", "--series 1").T, VOLUME)


def test_a_tilted_gantry_gives_a_sheared_direction(program):
    grid = read(scan(lambda k: {"ImagePositionPatient": [-10, round(0.6 * k, 1), round(0.8 * k, 1)]})).grid
    assert np.allclose(np.array(grid.direction)[:, 2] * grid.spacing[2], [0, 0.6, 0.8])
    program.refuses("sobel scan out.nii", cause="right angles")


def test_positions_may_be_rounded():
    grid = read(scan(heights=[round(0.125 + 0.625 * k, 2) for k in range(30)])).grid
    assert grid.spacing[2] == pytest.approx(0.625, rel=1e-3)
    assert grid.direction == ((1, 0, 0), (0, 1, 0), (0, 0, 1))


@pytest.mark.parametrize(
    ("odd", "cause"),
    [
        ({"ImagePositionPatient": [-10, 0, 15]}, 'one is missing: "IM96" lies 5 mm'),
        ({"ImagePositionPatient": [-10, 0, 7.56]}, "unevenly spaced"),
        ({"ImagePositionPatient": [-9, 0, 7.5]}, 'unevenly shifted: "IM97"'),
        ({"ImagePositionPatient": [-10, 0, 5]}, "copies, or a time series"),
        ({"ImagePositionPatient": None}, "do not both have a position"),
        ({"ImageOrientationPatient": [0, 1, 0, 0, 0, -1]}, "not parallel"),
        ({"PixelSpacing": [0.75, 0.51]}, "pixel spacing"),
        ({"EchoNumbers": 2}, "differ in their echo"),
    ],
)
def test_slices_that_form_no_grid(odd, cause):
    message = refusal(scan(lambda k: odd if k == 3 else {}))
    assert cause in message
    assert "damaged" not in message


def test_a_step_that_drifts_is_uneven():
    assert "unevenly spaced" in refusal(scan(heights=np.cumsum([2.5] * 20 + [2.52] * 20).round(2).tolist()))


SHUFFLED = (5, 2, 1, 6, 4, 3)


@pytest.mark.parametrize(
    ("tags", "time_step"),
    [
        (lambda t, k: {"InstanceNumber": 2 * t + k, "RepetitionTime": 500}, None),
        (lambda t, k: {"InstanceNumber": 2 * t + k, "SequenceName": f"ep_b{t}"}, None),
        (lambda t, k: {"TemporalPositionIdentifier": t + 1, "TemporalResolution": 2000}, 2),
        (lambda t, k: {"EchoTime": 10 * (t + 1), "TemporalResolution": 2000}, None),
        (lambda t, k: {"TriggerTime": 40 * t + k}, 0.04),
        (lambda t, k: {"FrameReferenceTime": 1000 * t * t}, None),
        (lambda t, k: {"AcquisitionTime": ("115957", "120000", "120003")[t]}, 3),
    ],
)
def test_volumes_are_grouped_by_their_own_time_or_echo(tags, time_step):
    raster = read(volumes(lambda t, k: {"InstanceNumber": SHUFFLED[2 * t + k]} | tags(t, k)))
    assert raster.pixels[:, :, 0, 0].tolist() == [[0, 0], [1, 1], [2, 2]]
    assert raster.header.time_step == time_step


def test_an_incomplete_time_series():
    volumes(lambda t, k: {"TemporalPositionIdentifier": t + k})
    assert "differ in their temporal position" in refusal("scan")
    Path("scan/0").unlink()
    assert "incomplete time series" in refusal("scan")


def test_enhanced_frames_have_their_own_place_time_and_scale():
    def frame(t, k):
        scale = item(RescaleSlope=0.5 + k, RescaleIntercept=-t)
        content = item(TemporalPositionIndex=t + 1, FrameAcquisitionDateTime=f"2020010112000{2 * t}")
        return (
            VOLUME[3 * t + k],
            2 * k,
            {"PixelValueTransformationSequence": [scale], "FrameContentSequence": [content]},
        )

    raster = read(enhanced([frame(*divmod(number - 1, 3)) for number in SHUFFLED]))
    t, k = np.indices((2, 3, 1, 1))[:2]
    assert np.array_equal(raster.pixels, VOLUME.reshape(2, 3, 10, 12) * (0.5 + k) - t)
    assert (raster.grid.spacing, raster.header.time_step) == ((0.5, 0.75, 2), 2)


def test_a_dose_has_its_scale_and_its_offsets():
    tags = PLANE | {"SOPClassUID": uid.RTDoseStorage, "ImagePositionPatient": [0, 0, 7], "DoseGridScaling": 0.25}
    raster = read(save(image(VOLUME, GridFrameOffsetVector=[-3 * k for k in range(6)], **tags)))
    assert np.array_equal(raster.pixels, VOLUME[::-1] / 4)
    assert (raster.grid.origin, raster.grid.spacing[2]) == ((0, 0, -8), 3)
    assert "unevenly" in refusal(save(image(VOLUME, GridFrameOffsetVector=[0, 1, 2, 4, 6, 8], **tags)))


def test_a_nuclear_medicine_volume_is_placed_by_its_detector():
    detector = item(ImagePositionPatient=[1, 2, 3], ImageOrientationPatient=[1, 0, 0, 0, 1, 0])
    tags = {"ImageType": ["ORIGINAL", "PRIMARY", "RECON TOMO"], "DetectorInformationSequence": [detector]}
    raster = read(save(image(VOLUME, PixelSpacing=[4, 4], SpacingBetweenSlices=-4, **tags)))
    assert np.array_equal(raster.pixels, VOLUME[::-1])
    assert (raster.grid.origin, raster.grid.spacing) == ((1, 2, -17), (4, 4, 4))


def test_frames_with_no_position_are_a_film_or_a_stack_with_no_spacing():
    film = read(save(image(VOLUME, FrameTime=40)))
    assert (film.volumes, film.header.time_step, film.unit) == (6, 0.04, None)
    stack = dicom.open_file(Path(save(image(VOLUME, PixelSpacing=[1, 2], SliceThickness=3))))
    assert (stack.raster.size, stack.unspaced, stack.raster.header.is_anatomical) == ((12, 10, 6), [2], False)


def test_ultrasound_has_a_spacing_only_if_its_regions_agree(capfd):
    def region(step):
        return item(PhysicalUnitsXDirection=3, PhysicalUnitsYDirection=3, PhysicalDeltaX=step, PhysicalDeltaY=0.5)

    assert read(save(image(SequenceOfUltrasoundRegions=[region(0.25)]))).grid.spacing[:2] == (2.5, 5)
    assert read(save(image(SequenceOfUltrasoundRegions=[region(0.25), region(1)]), "two.dcm")).unit is None
    assert "no single spacing" in capfd.readouterr().err


def test_a_mosaic_is_a_volume():
    with gzip.open(SIEMENS / "siemens_dwi_0.dcm.gz") as file:
        dataset = pydicom.dcmread(file)
    # The sample's own pixels are all 0.
    dataset.PixelData = np.random.default_rng(0).integers(0, 4096, (896, 896), np.uint16).tobytes()
    raster = read(save(dataset))
    assert raster.size == (128, 128, 48)
    assert np.array_equal(raster.pixels[9], dataset.pixel_array[128:256, 256:384])
    assert np.allclose(raster.grid.origin, [-115, -135.03, -78.71], atol=0.01)
    dataset.remove_private_tags()
    assert "mosaic" in refusal(save(dataset))


@pytest.mark.parametrize(
    ("tags", "dtype", "expected"),
    [
        ({}, "u2", VOLUME[0]),
        ({"RescaleSlope": 1, "RescaleIntercept": -1024}, "i2", VOLUME[0] - 1024.0),
        ({"RescaleSlope": 1, "RescaleIntercept": -1024, "bits": 16}, "f4", VOLUME[0] - 1024.0),
        ({"RescaleSlope": 0.5, "RescaleIntercept": None}, "f4", VOLUME[0] / 2),
        ({"photometric": "MONOCHROME1"}, "u2", 4095 - VOLUME[0]),
        (
            {"RealWorldValueMappingSequence": [item(RealWorldValueSlope=0.25, RealWorldValueIntercept=1)]},
            "f4",
            VOLUME[0] / 4 + 1,
        ),
    ],
)
def test_values_are_what_the_file_means(tags, dtype, expected):
    pixels = read(save(image(**tags))).pixels
    assert pixels.dtype == dtype
    assert np.array_equal(pixels[0], expected)


def test_slices_with_scales_of_their_own():
    pixels = read(scan(lambda k: {"RescaleSlope": 0.5 if k == 1 else 1, "RescaleIntercept": 0})).pixels
    assert np.array_equal(pixels, VOLUME / np.array([1, 2, 1, 1, 1, 1])[:, None, None])


def test_a_lookup_table_gives_the_values():
    table = item()
    table.add_new("LUTDescriptor", "SS", [4, -2, 16])
    table.add_new("LUTData", "OW", np.array([7, 50000, 9, 3], "<u2").tobytes())
    stored = np.array([[-9, -2, -1], [0, 1, 32767]], "i2")
    assert read(save(image(stored, 16, ModalityLUTSequence=[table]))).pixels.ravel().tolist() == [7, 7, 50000, 9, 3, 3]


def test_pixels_of_floats():
    dataset = image(SOPClassUID=uid.ParametricMapStorage)
    del dataset.PixelData, dataset.BitsStored, dataset.HighBit, dataset.PixelRepresentation
    dataset.update({"BitsAllocated": 32, "FloatPixelData": (VOLUME[0] / 8).astype("<f4").tobytes()})
    assert np.array_equal(read(save(dataset)).pixels[0], VOLUME[0] / 8)


def compressed(syntax, stream, stored=VOLUME[0], bits=12):
    dataset = image(stored, bits)
    dataset.PixelData = encapsulate([stream])
    dataset["PixelData"].VR = "OB"
    dataset.file_meta.TransferSyntaxUID = syntax
    return save(dataset)


def test_lossless_jpeg_of_signed_values():
    signed = VOLUME[0].astype("i2") - 2048
    stream = imagecodecs.jpeg8_encode(signed.view("u2") & 4095, lossless=True, bitspersample=12)
    assert np.array_equal(read(compressed(uid.JPEGLosslessSV1, stream, signed)).pixels[0], signed)


def test_compressed_frames_that_are_short_or_unknown():
    stream = imagecodecs.jpeg8_encode(VOLUME[0], lossless=True, bitspersample=12)
    assert "truncated" in refusal(compressed(uid.JPEGLosslessSV1, stream[:-40]))
    assert "holds 1 of its 6 frames" in refusal(compressed(uid.JPEGLosslessSV1, stream, VOLUME))
    assert "12 x 10 pixels" in refusal(compressed(uid.JPEGLosslessSV1, stream, VOLUME[0].T))
    assert "no decoder" in refusal(compressed(uid.MPEG2MPML, stream))


@pytest.mark.parametrize(
    "name",
    [
        *("MR_small_RLE", "MR_small_bigendian", "MR_small_implicit", "MR_small_jp2klossless"),
        *("MR_small_jpeg_ls_lossless", "J2K_pixelrep_mismatch", "JPGExtended", "image_dfl", "CT_small"),
        *("SC_rgb_jpeg_dcmtk", "SC_rgb_jpeg_gdcm", "SC_jpeg_no_color_transform", "SC_rgb_jls_lossy_line"),
    ],
)
def test_encodings_agree_with_itk(name):
    path = SAMPLES / f"{name}.dcm"
    assert np.array_equal(read(path).pixels, sitk.GetArrayFromImage(sitk.ReadImage(path)))


def test_a_file_with_no_preamble_is_known_by_its_content():
    dataset = image()
    del dataset.file_meta
    dataset.save_as("bare", implicit_vr=True)
    Path("notes").write_text("words")
    assert (dicom.is_dicom(Path("bare")), dicom.is_dicom(Path("notes"))) == (True, False)
    assert np.array_equal(read("bare").pixels[0], VOLUME[0])


@pytest.mark.parametrize(("name", "kind"), [("rtplan", "RT Plan"), ("rtstruct", "RT Structure Set"), ("test-SR", "SR")])
def test_what_is_no_image_is_named(name, kind):
    message = refusal(SAMPLES / f"{name}.dcm")
    assert "no image" in message
    assert kind in message


@pytest.mark.filterwarnings("ignore:Invalid value for VR")
def test_a_truncated_slice_is_never_left_out():
    last = Path(scan(), "IM95").rename("scan/IM95.dcm")
    content = last.read_bytes()
    for length in range(0, len(content), 7):
        last.write_bytes(content[:length])
        assert "truncated" in refusal("scan"), length


def test_too_few_pixels_in_a_whole_file():
    dataset = image()
    dataset.PixelData = dataset.PixelData[:120]
    assert "120 of the 240 bytes" in refusal(save(dataset))


def test_the_terminal_gets_no_remarks_of_the_libraries(program):
    process = program.spawn("median --radius 0 --cpu", SAMPLES / "MR_small_padded.dcm", "out.nrrd")
    assert (process.communicate()[1], process.returncode) == ("", 0)

# SPDX-License-Identifier: Apache-2.0
"""OME-Zarr. Arrays are indexed z, y, x here, as Zarr stores them."""

from pathlib import Path

import dask.array as da
import numpy as np
import pytest
import zarr

from itk_cuda_features._layout import Grid, Pixels
from itk_cuda_features._raster import Raster
from itk_cuda_features.cli.files import ome_zarr
from itk_cuda_features.cli.files.model import Header
from itk_cuda_features.cli.messages import Failure

VOLUME = np.random.default_rng(0).integers(0, 4096, (12, 18, 20), np.uint16)
TYPES = {"t": "time", "c": "channel"}


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(
    pixels=VOLUME, names="zyx", scale=(2, 0.5, 0.25), units=("micrometer",) * 3, version=3, path="in.zarr", **more
):
    axes = [
        {"name": name, "type": TYPES.get(name, "space")} | ({"unit": unit} if unit else {})
        for name, unit in zip(names, units, strict=True)
    ]
    levels = [{"path": "s0", "coordinateTransformations": [{"type": "scale", "scale": scale}]}, {"path": "s1"}]
    attributes = {"multiscales": [{"axes": axes, "datasets": levels} | more]}
    attributes = {"ome": attributes | {"version": "0.5"}} if version == 3 else attributes
    group = zarr.create_group(path, zarr_format=version, attributes=attributes, overwrite=True)
    group.create_array("s0", data=pixels, chunks=tuple(min(length, 8) for length in pixels.shape))
    return Path(path)


def read(path):
    file = ome_zarr.open_file(path)
    pixels = file.read()
    assert isinstance(pixels, da.Array)
    assert (pixels.shape, pixels.dtype) == file.raster.pixels
    return file.raster._replace(pixels=pixels.compute())


@pytest.mark.parametrize("version", [2, 3])
def test_the_first_level_is_read_in_one_unit(version):
    shift = [{"type": "scale", "scale": [1, 1, 2]}, {"type": "translation", "translation": [1000, 2, 3]}]
    units = ("nanometer", "micrometer", "micrometer")
    raster = read(save(scale=(2000, 0.5, 0.25), units=units, version=version, coordinateTransformations=shift))
    assert np.array_equal(raster.pixels, VOLUME)
    assert raster.grid.spacing == pytest.approx((0.5, 0.5, 2))
    assert (raster.grid.origin, raster.unit) == (pytest.approx((3, 2, 1)), 1e-3)


def test_time_and_channels():
    pixels, units = VOLUME.reshape(2, 3, 2, 18, 20), ("millisecond", None, *["millimeter"] * 3)
    raster = read(save(pixels, "tczyx", (500, 1, 1, 1, 1), units))
    assert np.array_equal(raster.pixels, np.moveaxis(pixels, 1, -1))
    assert (raster.is_series, raster.kind, raster.header.time_step) == (True, Pixels.VECTORS, 0.5)
    assert np.array_equal(read(save(VOLUME[None, None], "tczyx", (1,) * 5, units)).pixels, VOLUME)


def test_a_scale_of_1_with_no_unit_is_no_spacing():
    assert ome_zarr.open_file(save(scale=(1, 1, 1), units=[None] * 3)).unspaced == [0, 1, 2]
    assert ome_zarr.open_file(save(scale=(1, 0.5, 0.5), units=[None, "micrometer", "micrometer"])).unspaced == [2]


def test_a_converters_group_of_images():
    zarr.create_group("in.zarr")
    with pytest.raises(Failure, match="not an OME-Zarr image"):
        read(Path("in.zarr"))
    save(path="in.zarr/0")
    assert np.array_equal(read(Path("in.zarr")).pixels, VOLUME)
    save(path="in.zarr/1")
    with pytest.raises(Failure, match="several images"):
        read(Path("in.zarr"))


def test_what_is_not_understood_is_refused():
    with pytest.raises(Failure, match="affine"):
        read(save(coordinateTransformations=[{"type": "affine"}]))
    with pytest.raises(Failure, match="metadata"):
        read(save(scale=(1, 1)))


def test_a_damaged_chunk_leaves_no_output(program):
    (save() / "s0/c/1/1/1").write_bytes(b"words")
    program.refuses("sobel in.zarr out.zarr", cause="damaged")


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("as_array", [np.asarray, lambda pixels: da.from_array(pixels, (1, 2, 100, 7, 3))])
def test_everything_comes_back(as_array, compress):
    pixels = np.random.default_rng(0).random((2, 3, 140, 9, 3), "f4")
    grid = Grid((0.5, 0.25, 2.0), ((0, 1, 0), (-1, 0, 0), (0, 0, 1)), (1.0, 2.0, 3.0))
    raster = Raster(as_array(pixels), grid, Pixels.GRADIENTS, True, unit=1.0, header=Header(True, 1.5))
    ome_zarr.write(Path("out.zarr"), raster, compress)
    back = read(Path("out.zarr"))
    assert np.array_equal(back.pixels, pixels)
    assert back[1:] == raster[1:]
    stored = zarr.open_group("out.zarr")
    assert [axis["name"] for axis in stored.attrs["ome"]["multiscales"][0]["axes"]] == list("tczyx")
    assert bool(stored["0"].compressors) == compress


@pytest.mark.parametrize("command", ["median", "gradient", "discrete-gaussian --sigma 1 + laplacian"])
def test_chunks_give_the_result_of_the_whole(program, monkeypatch, command):
    save()
    whole = program.result(f"{command} in.zarr")
    monkeypatch.setattr(ome_zarr, "_CHUNK_PIXELS", 1)
    program.succeeds(f"{command} in.zarr out.zarr")
    result = read(Path("out.zarr")).pixels
    assert np.allclose(result.swapaxes(0, 2), whole, atol=1e-2)

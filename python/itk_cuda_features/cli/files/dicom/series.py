# SPDX-License-Identifier: Apache-2.0
"""Chooses a series among the files of a folder, and makes one image of its frames."""

import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ...._layout import Pixels
from ...._raster import Raster, Unread
from ...._types import Array
from ...messages import Failure, quoted, warn
from ..arrays import cores
from ..model import Header, ImageFile, unreadable
from ..slices import files_in
from . import is_dicom, timing
from .frames import Frame, NoImage, blaming, frames_of, unparsed
from .grid import arrange
from .regridding import Regridding
from .values import Meaning, meaning_of, stored_frames, values_of

# GDCM tells series apart by these, so that its tools number them alike.
_DETAILS = ("SeriesNumber", "SequenceName", "SliceThickness", "Rows", "Columns")
# Only the decoders run in parallel, so more threads would mostly wait.
_MOST_THREADS = 8


def _details(*ignored: str) -> tuple[str, ...]:
    return tuple(keyword for keyword in _DETAILS if keyword not in ignored)


def _identity(frame: Frame, details: tuple[str, ...]) -> str:
    dataset = frame.tags.dataset
    text = "".join(str(value) for keyword in details if (value := dataset.get(keyword)) is not None)
    return f"{dataset.get('SeriesInstanceUID')}.{re.sub('[^.0-9A-Za-z]', '', text)}"


def _images_in(files: list[Path], path: Path) -> list[list[Frame]]:
    images, others = [], set()
    for file in files:
        try:
            images.append(frames_of(file))
        except NoImage as kind:
            others.add(str(kind))
    if not images:
        hint = ". Subfolders are not searched" if path.is_dir() else ""
        raise unreadable(path, f"it holds no image, only DICOM of another kind: {', '.join(sorted(others))}{hint}")
    return images


def _choose(images: list[list[Frame]], number: int | None, path: Path, even_slices: bool) -> list[Frame]:
    def count(*ignored: str) -> int:
        return len({_identity(frames[0], _details(*ignored)) for frames in images})

    # Each volume of a diffusion series has a sequence name of its own.
    ignored = ("SliceThickness",) * even_slices
    ignored += ("SequenceName",) * (number is None and count(*ignored, "SequenceName") == 1)
    by_identity = defaultdict(list)
    for frames in images:
        by_identity[_identity(frames[0], _details(*ignored))].append(frames)
    found = [by_identity[identity] for identity in sorted(by_identity)]
    if len(found) == 1 if number is None else 1 <= number <= len(found):
        return [frame for frames in found[(number or 1) - 1] for frame in frames]
    listed = ", ".join(
        f"{index} = {quoted(str(files[0][0].tags.get('SeriesDescription') or ''))} "
        f"({len(files)} {'file' if len(files) == 1 else 'files'})"
        for index, files in enumerate(found, 1)
    )
    joins = count(*ignored, "SliceThickness") < len(found)
    advice = " --even-slices joins those that differ only in their thickness." * joins
    raise Failure(f"{quoted(path)} holds {len(found)} DICOM series. Choose with --series: {listed}.{advice}")


def _read(frames: list[Frame], meanings: list[Meaning], pixels: Unread, plane: tuple[int, ...]) -> Array:
    """`frames` are in the order of the result."""
    planes = np.empty((len(frames), *plane), pixels.dtype)
    places: dict[Path, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, frame in enumerate(frames):
        places[frame.path][frame.number].append(index)

    datasets = {frame.path: frame.tags.dataset for frame in frames}

    def read_file(path: Path) -> None:
        with blaming(path, unparsed):
            for number, stored in enumerate(stored_frames(path, datasets[path])):
                for index in places[path][number]:
                    planes[index] = values_of(stored[frames[index].window], frames[index].tags, meanings[index])

    with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as pool:
        list(pool.map(read_file, places))
    return planes.reshape(pixels.shape)


def _regridded(stored: Array, regridding: Regridding, pixels: Unread) -> Array:
    """`stored` has an axis of volumes, even if there is only one."""
    volumes = np.empty((len(stored), *regridding.shape, *stored.shape[4:]), pixels.dtype)
    for index, volume in enumerate(volumes):
        regridding.fill(volume, stored[index], index)
    return volumes.reshape(pixels.shape)


def open_series(path: Path, number: int | None, even_slices: bool) -> ImageFile:
    files = list(filter(is_dicom, files_in(path))) if path.is_dir() else [path]
    images = _images_in(files, path)
    with blaming(path, unparsed):
        slices, grid, unspaced, regridding = arrange(_choose(images, number, path, even_slices), path, even_slices)
        frames = [frame for volume in zip(*slices, strict=True) for frame in volume]
        meanings = [meaning_of(frame.tags) for frame in frames]
        volumes, first = len(slices[0]), frames[0]
        header = Header(first.axes is not None, timing.time_step(slices[0]) if volumes > 1 else None)

    if first.spacing is None:
        warn(
            f"{quoted(path)} gives no single spacing for its pixels. Lengths are in pixels unless --spacing gives one."
        )
    samples = 3 if meanings[0].has_palette else first.tags.dataset.SamplesPerPixel
    plane = first.shape + ((samples,) if samples > 1 else ())
    shape = (
        ((volumes,) if volumes > 1 else ())
        + (regridding.shape if regridding else (len(slices), *first.shape))
        + plane[2:]
    )
    pixels = Unread(shape, np.result_type(*{meaning.dtype for meaning in meanings}))
    kind = Pixels.COLOURS if samples > 1 else Pixels.SCALARS
    raster = Raster(pixels, grid, kind, volumes > 1, unit=None if 0 in unspaced else 1.0, header=header)

    def read() -> Array:
        if regridding is None:
            return _read(frames, meanings, pixels, plane)
        stored = _read(frames, meanings, pixels._replace(shape=(volumes, len(slices), *plane)), plane)
        return _regridded(stored, regridding, pixels)

    return ImageFile(raster, read, files if path.is_dir() else (), unspaced)

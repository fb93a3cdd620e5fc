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
from .values import Meaning, meaning_of, stored_frames, values_of

# GDCM tells series apart by these, so that its tools number them alike.
_DETAILS = ("SeriesNumber", "SequenceName", "SliceThickness", "Rows", "Columns")
# Only the decoders run in parallel, so more threads would mostly wait.
_MOST_THREADS = 8


def _identity(frame: Frame, details: tuple[str, ...]) -> str:
    dataset = frame.tags.dataset
    text = "".join(str(dataset.get(keyword) or "") for keyword in details)
    return f"{dataset.get('SeriesInstanceUID')}.{re.sub('[^.0-9A-Za-z]', '', text)}"


def _images_in(files: list[Path], path: Path) -> list[list[Frame]]:
    images, others = [], set()
    for file in files:
        try:
            images.append(frames_of(file))
        except NoImage as kind:
            others.add(str(kind))
    if not images:
        raise unreadable(path, f"it holds no image, only DICOM of another kind: {', '.join(sorted(others))}")
    return images


def _choose(images: list[list[Frame]], number: int | None, path: Path) -> list[Frame]:
    # Each volume of a diffusion series has a sequence name of its own.
    unnamed = tuple(keyword for keyword in _DETAILS if keyword != "SequenceName")
    is_one = number is None and len({_identity(frames[0], unnamed) for frames in images}) == 1
    by_identity = defaultdict(list)
    for frames in images:
        by_identity[_identity(frames[0], unnamed if is_one else _DETAILS)].append(frames)
    found = [by_identity[identity] for identity in sorted(by_identity)]
    if len(found) == 1 if number is None else 1 <= number <= len(found):
        return [frame for frames in found[(number or 1) - 1] for frame in frames]
    listed = ", ".join(
        f"{index} = {quoted(str(files[0][0].tags.get('SeriesDescription') or ''))} "
        f"({len(files)} {'file' if len(files) == 1 else 'files'})"
        for index, files in enumerate(found, 1)
    )
    raise Failure(f"{quoted(path)} holds {len(found)} DICOM series. Choose with --series: {listed}.")


def _read(frames: list[Frame], meanings: list[Meaning], pixels: Unread, plane: tuple[int, ...]) -> Array:
    """`frames` are in the order of the result."""
    planes = np.empty((len(frames), *plane), pixels.dtype)
    places: dict[Path, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, frame in enumerate(frames):
        places[frame.path][frame.number].append(index)

    def read_file(path: Path) -> None:
        with blaming(path, unparsed):
            for number, stored in enumerate(stored_frames(path)):
                for index in places[path][number]:
                    planes[index] = values_of(stored[frames[index].window], frames[index].tags, meanings[index])

    with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as pool:
        list(pool.map(read_file, places))
    return planes.reshape(pixels.shape)


def open_series(path: Path, number: int | None) -> ImageFile:
    files = list(filter(is_dicom, files_in(path))) if path.is_dir() else [path]
    images = _images_in(files, path)
    with blaming(path, unparsed):
        slices, grid, unspaced = arrange(_choose(images, number, path), path)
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
    shape = ((volumes,) if volumes > 1 else ()) + (len(slices), *plane)
    pixels = Unread(shape, np.result_type(*{meaning.dtype for meaning in meanings}))
    kind = Pixels.COLOURS if samples > 1 else Pixels.SCALARS
    raster = Raster(pixels, grid, kind, volumes > 1, unit=None if 0 in unspaced else 1.0, header=header)
    return ImageFile(raster, lambda: _read(frames, meanings, pixels, plane), files if path.is_dir() else (), unspaced)

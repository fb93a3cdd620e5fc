# SPDX-License-Identifier: Apache-2.0
"""The frames of one DICOM file, classic or enhanced, each with the tags that hold for it."""

import contextlib
import logging
import math
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pydicom
from pydicom import uid
from pydicom.datadict import tag_for_keyword
from pydicom.dataelem import RawDataElement
from pydicom.multival import MultiValue
from pydicom.pixels.utils import get_expected_length

from ...._types import Array
from ...messages import Failure
from ..model import damaged, unreadable
from . import has_signature

# Most scanners break some rule of the standard, and pydicom remarks on each. What matters here is checked here.
warnings.filterwarnings("ignore", module=r"pydicom\.|nibabel\.nicom")
logging.getLogger("pydicom").propagate = False

_PIXEL_KEYWORDS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")
_CENTIMETRES = 3


class NoImage(Failure):
    """A valid file that holds something else, such as a plan or a report."""


class Tags:
    """Finds a tag in a frame's own functional groups, then in the shared ones, and then in its file."""

    def __init__(self, dataset: pydicom.Dataset, *groups: pydicom.Dataset) -> None:
        self.dataset = dataset
        self._holders: dict[int, pydicom.Dataset] = {}
        for group in groups:
            standard = (group[tag] for tag in group.keys() if not tag.is_private)
            for holder in (group, *(each.value[0] for each in standard if each.VR == "SQ" and each.value)):
                self._holders.update(dict.fromkeys(map(int, holder.keys()), holder))

    def get(self, *keywords: str) -> Any:
        """The value of the first of these tags that has one, or None."""
        for keyword in keywords:
            tag = tag_for_keyword(keyword) or 0
            element = self._holders.get(tag, self.dataset).get(tag)
            if element is not None and not element.is_empty:
                return element.value
        return None

    def numbers(self, *keywords: str) -> Array | None:
        value = self.get(*keywords)
        if value is None:
            return None
        return np.array(list(value) if isinstance(value, MultiValue | list) else [value], float)

    def number(self, *keywords: str) -> float | None:
        numbers = self.numbers(*keywords)
        return None if numbers is None else float(numbers[0])


class Frame(NamedTuple):
    path: Path
    #: Counts the frames of its file from 0.
    number: int
    tags: Tags
    #: Its rows and columns within the stored frame. They are all of them, except in a mosaic.
    window: tuple[slice, slice]
    #: The millimetres between its columns and between its rows.
    spacing: Array | None
    #: The directions of x and y, as rows.
    axes: Array | None
    position: Array | None

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.window
        return rows.stop - rows.start, columns.stop - columns.start


def unparsed(path: Path, cause: str) -> Failure:
    return unreadable(path, f"a tag is missing or has a value that makes no sense ({cause})")


@contextlib.contextmanager
def blaming(path: Path, blame: Callable[[Path, str], Failure] = damaged) -> Iterator[None]:
    """pydicom parses a tag when it is first used, and raises errors of many types."""
    try:
        yield
    except (Failure, MemoryError, PermissionError):
        raise
    except Exception as error:
        # A decoder's own words follow the name of its plug-in.
        cause = re.sub(r"(?s)^Unable to decode as .*?plugins:\s*\w+: ", "", str(error))
        raise blame(path, " ".join(cause.split()).rstrip(".")) from error


def load(path: Path, defer_size: int | None = None) -> pydicom.FileDataset:
    dataset = pydicom.dcmread(path, defer_size=defer_size, force=True)
    if not dataset.file_meta.get("TransferSyntaxUID"):
        is_implicit, is_little = dataset.original_encoding
        explicit = uid.ExplicitVRLittleEndian if is_little else uid.ExplicitVRBigEndian
        dataset.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if is_implicit else explicit
    return dataset


def _require_pixels(path: Path, dataset: pydicom.FileDataset) -> None:
    keyword = next((keyword for keyword in _PIXEL_KEYWORDS if keyword in dataset), None)
    if keyword is None:
        kind = dataset.file_meta.get("MediaStorageSOPClassUID") or dataset.get("SOPClassUID")
        name = kind.name if kind else "unnamed"
        if not dataset or "Image Storage" in name or "BitsAllocated" in dataset:
            raise damaged(path, "it ends before its pixels")
        raise NoImage(name.removesuffix(" Storage"))
    if not dataset.get("Rows") or not dataset.get("Columns"):
        raise unreadable(path, "it does not give the size of its image")

    syntax = dataset.file_meta.TransferSyntaxUID
    if not syntax.is_transfer_syntax:
        raise unreadable(path, f"its transfer syntax, {syntax}, is not a standard one")
    element = dataset.get_item(keyword, keep_deferred=True)
    if isinstance(element, RawDataElement) and not syntax.is_encapsulated and not syntax.is_deflated:
        held, needed = min(element.length, path.stat().st_size - element.value_tell), get_expected_length(dataset)
        if held < needed:
            raise damaged(path, f"it holds {held} of the {needed} bytes that its pixels need")


def _spacing(tags: Tags) -> Array | None:
    for keyword in ("PixelSpacing", "ImagerPixelSpacing", "ImagePlanePixelSpacing", "NominalScannedPixelSpacing"):
        spacing = tags.numbers(keyword)
        if spacing is not None and len(spacing) == 2 and (spacing > 0).all():
            return spacing[::-1]
    # An ultrasound picture has one spacing only if all its regions that show tissue agree.
    spacings = {
        (abs(region.PhysicalDeltaX) * 10, abs(region.PhysicalDeltaY) * 10)
        for region in tags.get("SequenceOfUltrasoundRegions") or ()
        if region.get("PhysicalUnitsXDirection") == region.get("PhysicalUnitsYDirection") == _CENTIMETRES
    }
    spacing = np.array(list(spacings)).ravel()
    return spacing if len(spacing) == 2 and spacing.all() else None


def _plane(tags: Tags) -> tuple[Array | None, Array | None]:
    """The directions of x and y, and the position of the first pixel."""
    if "RECON TOMO" in (tags.get("ImageType") or ()) and (detectors := tags.get("DetectorInformationSequence")):
        tags = Tags(tags.dataset, detectors[0])
    axes, position = tags.numbers("ImageOrientationPatient"), tags.numbers("ImagePositionPatient")
    if axes is None or not axes.any():
        return None, position
    axes = axes.reshape(2, 3)
    return axes / np.linalg.norm(axes, axis=1, keepdims=True), position


def _frame(path: Path, number: int, tags: Tags) -> Frame:
    window = slice(0, tags.dataset.Rows), slice(0, tags.dataset.Columns)
    return Frame(path, number, tags, window, _spacing(tags), *_plane(tags))


def _stacked(first: Frame, count: int) -> list[Frame]:
    """The frames of a file that places only its first, as doses and nuclear medicine do."""
    frames = [first._replace(number=number) for number in range(count)]
    if first.axes is None or first.position is None or first.tags.get("FrameTime", "FrameTimeVector") is not None:
        return frames
    offsets = first.tags.numbers("GridFrameOffsetVector", "SliceLocationVector")
    if offsets is None and (step := first.tags.number("SpacingBetweenSlices")):
        offsets = step * np.arange(count)
    if offsets is None:
        return [frame._replace(position=None) for frame in frames]
    if len(offsets) < count:
        raise damaged(first.path, f"it places {len(offsets)} of its {count} frames")
    positions = first.position + np.outer(offsets[:count] - offsets[0], np.cross(*first.axes))
    return [frame._replace(position=position) for frame, position in zip(frames, positions, strict=True)]


def _tiles(mosaic: Frame) -> list[Frame]:
    """The slices of a Siemens mosaic."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from nibabel.nicom import dicomwrappers

    wrapper: Any = dicomwrappers.wrapper_from_data(mosaic.tags.dataset)  # type: ignore[no-untyped-call]
    distance = mosaic.tags.number("SpacingBetweenSlices", "SliceThickness")
    if not wrapper.is_mosaic or wrapper.image_position is None or not distance:
        raise unreadable(mosaic.path, "it is a mosaic of slices, and lacks the Siemens header that places them")
    rows, columns, count = wrapper.image_shape
    tiles = []
    for index in range(count):
        down, right = divmod(index, math.ceil(math.sqrt(count)))
        window = slice(down * rows, (down + 1) * rows), slice(right * columns, (right + 1) * columns)
        position = wrapper.image_position + index * distance * wrapper.slice_normal
        tiles.append(mosaic._replace(window=window, position=position))
    return tiles


def frames_of(path: Path) -> list[Frame]:
    """Reads no pixels."""
    if not has_signature(path):
        if path.stat().st_size < 132:
            raise damaged(path, "it ends before its header")
        raise unreadable(path, "it is not a DICOM file, whatever its extension says")
    with blaming(path):
        dataset = load(path, defer_size=1024)
    with blaming(path, unparsed):
        _require_pixels(path, dataset)
        count = int(dataset.get("NumberOfFrames") or 1)
        if count > 1 and "TotalPixelMatrixColumns" in dataset:
            raise unreadable(path, "its frames are the tiles of a whole slide. Convert it to OME-TIFF or OME-Zarr")
        shared = dataset.get("SharedFunctionalGroupsSequence") or ()
        if groups := dataset.get("PerFrameFunctionalGroupsSequence"):
            if len(groups) < count:
                raise damaged(path, f"it describes {len(groups)} of its {count} frames")
            return [_frame(path, number, Tags(dataset, *shared, groups[number])) for number in range(count)]
        first = _frame(path, 0, Tags(dataset, *shared))
        if "MOSAIC" in (dataset.get("ImageType") or ()):
            return _tiles(first)
        return _stacked(first, count) if count > 1 else [first]

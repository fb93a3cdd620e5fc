# SPDX-License-Identifier: Apache-2.0
"""Finds the pages of a TIFF that make up its image, and checks that they are all there.

tifffile fills up what is missing, and ignores a description that does not fit. Both are errors here.
"""

import contextlib
import logging
import math
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import tifffile

from ...messages import Failure, quoted, warn
from ..model import damaged, unreadable

_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


class _Complaints(logging.Handler):
    """Keeps tifffile's log from the terminal. Only the log tells that the chain of pages breaks off."""

    of_thread = threading.local()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR and "<tifffile.TiffPages" in record.getMessage():
            self.of_thread.is_cut_off = True


logging.getLogger("tifffile").addHandler(_Complaints())
logging.getLogger("tifffile").propagate = False


class Stack(NamedTuple):
    series: tifffile.TiffPageSeries
    #: The attributes of OME's element Pixels.
    ome: dict[str, str] | None
    #: The files of an OME set.
    files: list[Path]
    is_of_broken_set: bool = False


def _full_pages(file: tifffile.TiffFile, path: Path) -> list[tifffile.TiffPage]:
    """Leaves out masks, thumbnails and the lower levels of a pyramid."""
    file.pages.useframes = False
    every = [page.aspage() for page in file.pages]
    pages = [page for page in every if not page.is_reduced and not page.is_mask] or every
    area = max(page.imagewidth * page.imagelength for page in pages)
    full = [page for page in pages if page.imagewidth * page.imagelength == area]
    if smaller := len(pages) - len(full):
        warn(f"{quoted(path)} has {smaller} smaller pages, such as a pyramid or a thumbnail. They are left out.")
    if len({(page.shape, page.dtype, page.photometric, page.tags.valueof("Orientation")) for page in full}) > 1:
        raise unreadable(path, "its pages differ in their shape or their type of pixel, so they are no stack")
    return full


def _as_slices(pages: list[tifffile.TiffPage]) -> tifffile.TiffPageSeries:
    first = pages[0]
    return tifffile.TiffPageSeries(pages, (len(pages), *first.shape), first.dtype, "I" + first.axes, kind="plain")


def _miscounted(path: Path, described: int, held: int) -> Failure:
    cause = ". It may hold several images; save each as a file of its own"
    if described > held:
        cause = ", so it is truncated, or one part of a set"
    return unreadable(path, f"it describes {described} pages, but has {held}{cause}")


def _planes(series: tifffile.TiffPageSeries) -> int:
    return series.size // series.keyframe.size


def _ome_stack(file: tifffile.TiffFile, path: Path, images: list[ElementTree.Element]) -> Stack:
    attributes = images[0].attrib
    found = [series for series in file.series if series.kind == "ome"]
    if sum(series.keyframe.size >= found[0].keyframe.size for series in found) > 1:
        raise unreadable(path, f"it holds {len(found)} OME images; save each as a file of its own")
    if len(found) > 1:
        warn(f"{quoted(path)} has {len(found) - 1} smaller images, such as a label or an overview. They are left out.")
    if found and len(found[0]) == _planes(found[0]) and all(page is not None for page in found[0]):
        return Stack(found[0], attributes, sorted({Path(page.parent.filehandle.path) for page in found[0] if page}))

    pages = _full_pages(file, path)
    sizes = [int(attributes.get(f"Size{axis}", 1)) for axis in "CZT"]
    described = max(sizes[0] // pages[0].samplesperpixel, 1) * sizes[1] * sizes[2]
    if len(pages) == 1 < described and images[0].find(".//{*}UUID[@FileName]") is not None:
        warn(f"{quoted(path)} is one part of an OME set, of which files are missing. Its own plane is read.")
        return Stack(_as_slices(pages), attributes, [], is_of_broken_set=True)
    if described != len(pages):
        raise _miscounted(path, described, len(pages))
    # The description does not list its planes, so they are the pages in their order.
    axes = attributes.get("DimensionOrder", "XYCZT")[:1:-1]
    lengths = dict(zip("CZT", (described // sizes[1] // sizes[2], *sizes[1:]), strict=True))
    shape = (*(lengths[axis] for axis in axes), *pages[0].shape)
    return Stack(
        tifffile.TiffPageSeries(pages, shape, pages[0].dtype, axes + pages[0].axes, kind="plain"), attributes, []
    )


def _described_series(file: tifffile.TiffFile, path: Path) -> tifffile.TiffPageSeries:
    series = file.series[0]
    imagej: dict[str, Any] = file.imagej_metadata or {}
    if series.kind not in ("generic", "uniform", "shaped", "imagej"):
        return series
    described = max(_planes(series) if series.kind in ("shaped", "imagej") else 1, 1)
    if series.kind != "shaped" and series.keyframe.samplesperpixel == 1:
        described = max(described, imagej.get("images", 1), imagej.get("slices", 1) * imagej.get("frames", 1))
    is_whole = series.kind in ("shaped", "imagej") and described == _planes(series) > 1
    if is_whole and (series.is_truncated or len(file.pages) == described):
        return series
    pages = _full_pages(file, path)
    # Programs that append page by page describe one plane, or describe a block of planes again and again.
    if described == 1 or (series.kind == "shaped" and series.axes.strip("Q") == "YX" and described < len(pages)):
        return series if len(pages) == 1 == len(file.pages) else _as_slices(pages)
    if described != len(pages):
        raise _miscounted(path, described, len(pages))
    return series if is_whole else _as_slices(pages)


def _require_pixels(series: tifffile.TiffPageSeries, path: Path) -> None:
    for page in series.pages[:1] if series.is_truncated else series:
        if page is None:
            raise damaged(path, "a page is missing")
        offsets, counts, model = page.dataoffsets, page.databytecounts, page.keyframe
        assert model is not None
        is_raw = model.compression == 1 and model.bitspersample % 8 == 0 and not model.is_subsampled
        ends = [offset + count for offset, count in zip(offsets, counts, strict=True)]
        if series.is_truncated:
            ends.append(offsets[0] + series.nbytes)
        is_short = len(counts) < math.prod(model.chunked) or not all(counts) or (is_raw and sum(counts) < model.nbytes)
        if is_short or max(ends) > page.parent.filehandle.size:
            raise damaged(path, "a page lacks pixels")


def _open(path: Path, closing: contextlib.ExitStack) -> Stack:
    # Micro-Manager's files are OME too, and only that description has their spacing.
    file = closing.enter_context(tifffile.TiffFile(path, is_mmstack=False))
    if not len(file.pages) or _Complaints.of_thread.is_cut_off:
        raise damaged(path, "its list of pages breaks off")
    if not file.is_ome:
        return Stack(_described_series(file, path), None, [])

    description, keepers = ElementTree.fromstring(file.ome_metadata or ""), []
    if (reference := description.find("{*}BinaryOnly")) is not None:
        keeper = path.with_name(Path(reference.get("MetadataFile") or "missing").name)
        if not keeper.is_file():
            warn(f"{quoted(path)} is one part of an OME set, but its description, {quoted(keeper.name)}, is missing.")
            return Stack(_as_slices(_full_pages(file, path)), None, [], is_of_broken_set=True)
        is_tiff = keeper.suffix.lower() in (".tif", ".tiff")
        text = str(tifffile.tiffcomment(keeper)) if is_tiff else keeper.read_text("utf-8-sig")
        file = closing.enter_context(tifffile.TiffFile(path, omexml=text, is_mmstack=False))
        description, keepers = ElementTree.fromstring(text), [keeper]
    if not (images := description.findall(".//{*}Pixels")):
        return Stack(_as_slices(_full_pages(file, path)), None, [])
    stack = _ome_stack(file, path, images)
    return stack._replace(files=stack.files + keepers)


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Stack]:
    """Also words the errors of whatever is done with the stack."""
    with path.open("rb") as start:
        if start.read(4) not in _SIGNATURES:
            raise unreadable(path, "it is not a TIFF file, whatever its extension says")
    _Complaints.of_thread.is_cut_off = False
    try:
        with contextlib.ExitStack() as closing:
            stack = _open(path, closing)
            _require_pixels(stack.series, path)
            yield stack
    except (Failure, MemoryError, PermissionError):
        raise
    except (NotImplementedError, ElementTree.ParseError) as error:
        raise unreadable(path, f"its encoding or its description is not understood ({error})") from error
    except Exception as error:
        # tifffile and its codecs raise errors of many types.
        raise damaged(path, str(error)) from error

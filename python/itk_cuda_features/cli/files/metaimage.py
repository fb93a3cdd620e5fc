# SPDX-License-Identifier: Apache-2.0
"""MetaImage. SimpleITK reads the header's grid and type, and the pixels are streamed as those of NRRD are.

ITK's MetaIO overruns its buffers on long text, and silently makes up pixels where compressed data, a list of files or
their numbers run short. It is therefore given no text and no pixels.
"""

import dataclasses
import math
import re
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..._layout import Pixels
from ..._raster import Raster
from ..._types import Array
from . import arrays, isolation, itk_formats, streams, text_headers, units
from .model import Destination, ImageFile, damaged, unreadable

_VECTORS = ("DimSize", "ElementSpacing", "ElementSize", "Offset", "Origin", "Position")
_MATRICES = ("TransformMatrix", "Rotation", "Orientation")
_SLOPE, _INTERCEPT = "ElementToIntensityFunctionSlope", "ElementToIntensityFunctionOffset"
_TYPES = {"i1": "CHAR", "i2": "SHORT", "i4": "INT", "i8": "LONG_LONG", "f4": "FLOAT", "f8": "DOUBLE"}
# ITK takes the other keys of a header for the user's own. These describe the pixels, or the program that wrote them.
_OWN_KEYS = re.compile(
    r"Object\w+|NDims|Binary\w+|Compress\w+|Element\w+|HeaderSize|DistanceUnits|AnatomicalOrientation|ITK_\w+|"
    + "|".join(_VECTORS + _MATRICES)
)
_LONGEST_TEXT = 254


class _Text(NamedTuple):
    entries: dict[str, str]
    #: The lines behind "ElementDataFile = LIST".
    listed: list[str]
    end: int

    def says(self, *keys: str, default: str = "False") -> bool:
        return next((self.entries[key] for key in keys if key in self.entries), default)[:1] in ("T", "t", "1")


def _read_text(path: Path) -> _Text:
    entries: dict[str, str] = {}
    with path.open("rb") as file:
        lines = text_headers.lines_of(file)
        for line in lines:
            if entry := re.fullmatch(r"(?s)([^=]*)=(.*)", line) or re.fullmatch(r"([^:]*):(.*)", line):
                entries[entry[1].strip()] = entry[2].strip()
            if (data := entries.get("ElementDataFile")) is not None:
                listed = [name.strip() for name in lines if name.strip()] if data.startswith("LIST") else []
                return _Text(entries, listed, file.tell())
    raise unreadable(path, "it has no line ElementDataFile, so it is truncated or not a MetaImage in ASCII or UTF-8")


def _files(path: Path, text: _Text) -> tuple[list[Path], int]:
    """The data files, and how many the header's size needs. There are none where the pixels follow the header."""
    entry, size = text.entries["ElementDataFile"], [int(float(word)) for word in _words(path, text, "DimSize")]
    if entry.upper() == "LOCAL":
        return [], 0
    if listing := re.fullmatch(r"LIST *(\d*)[dD]?", entry):
        axes = int(listing[1] or 0)
        count = math.prod(size[axes if 0 < axes <= len(size) else -1 :])
        return [path.parent / name for name in text.listed[:count]], count
    if numbered := re.fullmatch(r"(.*%\d*[di].*?)(?: +(-?\d+))?(?: +(-?\d+))?(?: +(-?\d+))?", entry):
        first = int(numbered[2] or 1)
        last = int(numbered[3] or first + size[-1] - 1)
        step = int(numbered[4] or max(1, (last - first) // size[-1]))
        names = text_headers.numbered_names(numbered[1], first, last, step)
        return [path.parent / name for name, _ in zip(names, range(size[-1]), strict=False)], size[-1]
    plain, zipped = path.parent / entry, path.parent / f"{entry}.gz"
    return [zipped if zipped.exists() and not plain.exists() else plain], 1


def data_files(path: Path) -> list[Path]:
    return _files(path, _read_text(path))[0]


def _words(path: Path, text: _Text, key: str) -> list[str]:
    """The numbers of an entry. MetaIO would take missing ones from the next line."""
    if key not in text.entries:
        raise unreadable(path, f"its header lacks {key}")
    line = f"{key} = {text.entries[key]}"
    text_headers.refuse_decimal_commas(path, line)
    words = text.entries[key].replace(",", " ").split()
    axes = int(_words(path, text, "NDims")[0]) if key in _VECTORS + _MATRICES else 1
    count = axes * axes if key in _MATRICES else axes
    is_numeric = all(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word) for word in words[:count])
    if len(words) < count or (len(words) > count and key in _MATRICES) or not is_numeric:
        raise unreadable(path, f'the line "{line}" needs {"a number" if count == 1 else f"{count} numbers"}')
    return words[:count]


def _describe(path: Path, text: _Text) -> dict[str, Any]:
    optional = [key for key in (*_VECTORS[1:], *_MATRICES, "ElementNumberOfChannels") if key in text.entries]
    lines = [f"{key} = {' '.join(_words(path, text, key))}" for key in ("NDims", "DimSize", *optional)]
    if not re.fullmatch(r"MET_U?(CHAR|SHORT|INT|LONG|LONG_LONG|FLOAT|DOUBLE)(_ARRAY)?", _type_named(text)):
        raise unreadable(path, f'no filter takes its type of pixel, "{_type_named(text)}"')
    with tempfile.NamedTemporaryFile("w") as header:
        print(
            *lines, f"ElementType = {_type_named(text)}", "ElementDataFile = LOCAL", sep="\n", file=header, flush=True
        )
        image: dict[str, Any] = isolation.call("describe", header.name, "MetaImageIO")
    return image


def _type_named(text: _Text) -> str:
    return text.entries.get("ElementType", "")


def _read_values(path: Path, text: _Text, files: list[Path], values: Array) -> None:
    skip = int(_words(path, text, "HeaderSize")[0]) if "HeaderSize" in text.entries else 0
    is_text = not text.says("BinaryData", default="True")
    for data_path, part in zip(files or [path], values.reshape(len(files) or 1, -1), strict=True):
        is_gzip = data_path.name == f"{Path(text.entries['ElementDataFile']).name}.gz"
        is_zipped = is_gzip or text.says("CompressedData")
        with data_path.open("rb") as file:
            start = 0 if files else text.end
            # HeaderSize counts from the start of the file. With -1, the pixels are its last bytes.
            file.seek(max(start, skip))
            if skip < 0 and not is_zipped:
                streams.skip(file, skip, part.nbytes)
            if is_text and not is_zipped:
                text_headers.fill(data_path, file.read(), part)
            else:
                with streams.decompressed(data_path, file, "deflate" if is_zipped else None) as stream:
                    streams.fill(data_path, stream, part)
    is_big = text.says("BinaryDataByteOrderMSB", "ElementByteOrderMSB")
    if not is_text and is_big != (sys.byteorder == "big"):
        values.byteswap(inplace=True)


def open_file(path: Path) -> ImageFile:
    text = _read_text(path)
    if text.end == path.stat().st_size and "LOCAL".startswith(text.entries["ElementDataFile"]):
        raise damaged(path, "it ends with its header")
    stored = itk_formats.raster_of(path, _describe(path, text), Pixels.VECTORS)
    files, count = _files(path, text)
    text_headers.require_data_files(path, files, count)
    slope = float(_words(path, text, _SLOPE)[0]) if _SLOPE in text.entries else 1.0
    intercept = float(_words(path, text, _INTERCEPT)[0]) if _INTERCEPT in text.entries else 0.0
    is_scaled = slope != 0 and (slope, intercept) != (1, 0)

    def read() -> Array:
        values = np.empty(*stored.pixels)
        _read_values(path, text, files, values)
        return arrays.scaled(values, slope, intercept) if is_scaled else values

    kept = {key: value for key, value in text.entries.items() if not _OWN_KEYS.fullmatch(key)}
    raster = stored._replace(
        pixels=stored.pixels._replace(dtype=arrays.real_type(stored.pixels.dtype)) if is_scaled else stored.pixels,
        unit=units.length_named(text.entries.get("DistanceUnits", "")),
        header=dataclasses.replace(stored.header, fields={"metaimage": kept}),
    )
    has_spacing = "ElementSpacing" in text.entries or "ElementSize" in text.entries
    return ImageFile(raster, read, files, () if has_spacing else range(raster.dimension))


def _entries_of(raster: Raster) -> dict[str, Any]:
    """A series is a fourth axis, also behind a 2D image."""
    grid, header, dtype = raster.placed, raster.header, raster.pixels.dtype
    axes, own = 4 if raster.is_series else raster.dimension, slice(raster.dimension)
    size, spacing, origin, direction = np.ones(axes, int), np.ones(axes), np.zeros(axes), np.eye(axes)
    size[own], spacing[own], origin[own], direction[own, own] = raster.size, grid.spacing, grid.origin, grid.direction
    if raster.is_series:
        size[3], spacing[3] = raster.volumes, header.time_step or header.bare_step or 1

    def listed(numbers: Array) -> str:
        return " ".join(repr(number).removesuffix(".0") for number in numbers.ravel().tolist())

    return {
        "TransformMatrix": listed(direction.T),
        "Offset": listed(origin),
        "ElementSpacing": listed(spacing),
        "DistanceUnits": units.name_of_length(raster.unit),
        "DimSize": listed(size),
        "ElementNumberOfChannels": raster.components or None,
        "ElementType": f"MET_{'U' * (dtype.kind == 'u')}{_TYPES[dtype.str[1:].replace('u', 'i')]}",
    }


def write(destination: Destination, raster: Raster) -> None:
    blocks = streams.as_zlib(raster.pixels) if destination.compress else [raster.pixels]
    # ITK would crash on a result with longer text.
    kept = raster.header.fields.get("metaimage", {}).items()
    entries = {
        "ObjectType": "Image",
        "NDims": 4 if raster.is_series else raster.dimension,
        "BinaryData": True,
        "BinaryDataByteOrderMSB": sys.byteorder == "big",
        "CompressedData": destination.compress,
        "CompressedDataSize": sum(map(len, blocks)) if destination.compress else None,
        **{key: value for key, value in kept if len(f"{key}{value}".encode(errors="replace")) <= _LONGEST_TEXT},
        **_entries_of(raster),
        "ElementDataFile": destination.data_name or "LOCAL",
    }
    lines = [f"{key} = {value}" for key, value in entries.items() if value not in (None, "")]
    streams.write_header_and_pixels(destination, lines, blocks, compress=False)

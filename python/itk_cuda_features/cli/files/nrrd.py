# SPDX-License-Identifier: Apache-2.0
"""NRRD. pynrrd parses and formats the fields. Its reader of pixels makes two copies and takes no list of files."""

import dataclasses
import io
import itertools
import math
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import nrrd  # type: ignore[import-untyped, unused-ignore]
import numpy as np

from ..._layout import Grid, Pixels
from ..._raster import Raster
from ..._types import Array
from . import grids, streams, text_headers, units
from .model import Destination, Header, ImageFile, damaged, unreadable

_SPACES = {
    "ras": (-1, -1, 1),
    "right-anterior-superior": (-1, -1, 1),
    "las": (1, -1, 1),
    "left-anterior-superior": (1, -1, 1),
    "lps": (1, 1, 1),
    "left-posterior-superior": (1, 1, 1),
}
_CODECS = {"gzip": "deflate", "gz": "deflate", "bzip2": "bzip2", "bz2": "bzip2"}
_TEXT = ("ascii", "text", "txt")
_DOMAINS = ("domain", "space", "time", "none", "???")
_FIELDS = (
    "dimension,type,sizes,encoding,endian,content,number,block size,min,max,old min,old max,sample units,data file,"
    "line skip,byte skip,spacings,thicknesses,axis mins,axis maxs,centerings,labels,units,kinds,space,"
    "space dimension,space units,space origin,space directions,measurement frame"
).split(",")
_SPELLINGS = {"centers": "centerings"} | {name.replace(" ", ""): name for name in _FIELDS}
# These describe the values as they were, or the program that wrote them.
_STALE_KEYS = re.compile(r"Segment\d+_Extent|ITK_.*|NRRD_.*")
_DIFFUSION_KEYS = re.compile(r"DWMRI_.*|modality")


class _Kept(NamedTuple):
    """What a result inherits from a NRRD file."""

    pairs: dict[str, str]
    content: str | None
    #: The axes of the gradients of a diffusion series.
    frame: Array
    volumes: int


class _Text(NamedTuple):
    fields: dict[str, Any]
    pairs: dict[str, str]
    #: Empty where the pixels follow the header, at `end`.
    data_files: list[Path]
    end: int

    def per_axis(self, field: str, default: Any) -> list[Any]:
        values = list(self.fields.get(field, [default] * self.fields["dimension"]))
        if len(values) != self.fields["dimension"]:
            raise ValueError(f'its header has {len(values)} values for "{field}", and {self.fields["dimension"]} axes')
        return values


def _read_text(path: Path) -> _Text:
    fields, pairs, listed = [], {}, []
    with path.open("rb") as file:
        lines = text_headers.lines_of(file)
        magic = next(lines, "")
        if not re.fullmatch(r"NRRD\d+\s*", magic):
            raise unreadable(path, "it is not a NRRD file, whose first line is such as NRRD0004, in ASCII or UTF-8")
        is_complete = False
        for line in lines:
            if is_complete := not line.strip():
                break
            if not line.startswith("#"):
                name, _, value = line.partition(":")
                if value.startswith("="):
                    pairs[name] = value[1:]
                else:
                    fields.append(_as_pynrrd_reads(path, name, value))
            if re.fullmatch(r"data ?file: *LIST( +\d+)? *", line, re.IGNORECASE):
                listed = [name.strip() for name in lines if name.strip()]
        end = file.tell()
    if not is_complete and not any(field.startswith("data file:") for field in fields):
        raise damaged(path, "its header names no data file, and has no empty line at its end")
    parsed = nrrd.read_header([magic, *fields])
    _require_whole_vectors(path, parsed)
    if missing := {"type", "dimension", "sizes", "encoding"} - set(parsed):
        raise unreadable(path, f'its header lacks the field "{min(missing)}"')
    names = listed or _names_in(parsed.get("data file"))
    return _Text(parsed, pairs, [path.parent / name for name in names], end)


def _require_whole_vectors(path: Path, fields: dict[str, Any]) -> None:
    has_time = re.search(r"time$|st$", fields.get("space", ""))
    width = fields.get("space dimension", 4 if has_time else 3 if "space" in fields else None)
    for name in ("space directions", "space origin", "measurement frame"):
        if name in fields and width and fields[name].shape[-1] not in (0, width):
            raise unreadable(path, f'the vectors of its "{name}" need {width} numbers each, with no decimal commas')


def _as_pynrrd_reads(path: Path, name: str, value: str) -> str:
    """NRRD allows any case, other spellings and spaces within vectors, and pynrrd does not."""
    if (known := _SPELLINGS.get(name.lower().replace(" ", ""))) is None:
        raise unreadable(path, f'its header is truncated or malformed: "{name[:40]}" is not a field of NRRD')
    name, value = known, value.strip()
    if name in ("sizes", "spacings", "axis mins", "axis maxs"):
        text_headers.refuse_decimal_commas(path, f"{name}: {value}")
    if name in ("space directions", "space origin", "measurement frame"):
        value = " ".join(re.sub(r"\s", "", vector) for vector in re.findall(r"\(.*?\)|\S+", value))
    if name in ("type", "encoding", "endian", "space", "kinds", "centerings"):
        value = value.lower()
    return f"{name}: {value}"


def _names_in(entry: str | None) -> list[str]:
    if entry and (numbered := re.fullmatch(r"(.*%\d*d\S*) +(-?\d+) +(-?\d+) +(-?\d+)( +\d+)?", entry)):
        return list(text_headers.numbered_names(numbered[1], *map(int, numbered.group(2, 3, 4))))
    return [entry] if entry else []


def data_files(path: Path) -> list[Path]:
    return _read_text(path).data_files


def _files_needed(text: _Text) -> int:
    """Each of several files holds a slice, unless the header gives another number of axes."""
    sizes, entry = text.per_axis("sizes", 0), text.fields["data file"]
    several = re.fullmatch(r"(?:LIST|.*%\d*d\S*(?: +-?\d+){3})(?: +(\d+))?", entry)
    axes = int(several[1] or len(sizes) - 1) if several else len(sizes)
    are_slabs = axes == len(sizes) and text.data_files and sizes[-1] % len(text.data_files) == 0
    return len(text.data_files) if are_slabs else math.prod(sizes[axes:])


def _stored_type(path: Path, fields: dict[str, Any]) -> np.dtype[Any]:
    if fields["encoding"] not in ("raw", "hex", *_CODECS, *_TEXT):
        raise unreadable(path, f'its encoding, "{fields["encoding"]}", is none of raw, gzip, bzip2, ascii and hex')
    if fields["type"] == "block" or fields["type"] not in nrrd.reader._TYPEMAP_NRRD2NUMPY:
        raise unreadable(path, f'no filter takes its type of pixel, "{fields["type"]}"')
    dtype: np.dtype[Any] = nrrd.reader._determine_datatype(fields)
    return dtype


def _read_values(path: Path, text: _Text, dtype: np.dtype[Any]) -> Array:
    fields, files = text.fields, text.data_files or [path]
    values = np.empty(fields["sizes"][::-1], dtype.newbyteorder("="))
    encoding, skip = fields["encoding"], fields.get("byte skip", 0)
    for data_path, part in zip(files, values.reshape(len(files), -1), strict=True):
        with data_path.open("rb") as file:
            file.seek(0 if text.data_files else text.end)
            for _ in itertools.islice(file, fields.get("line skip", 0)):
                pass
            with streams.decompressed(data_path, file, _CODECS.get(encoding)) as stream:
                stream = streams.skip(stream, skip, part.nbytes)
                if encoding in _TEXT:
                    text_headers.fill(data_path, stream.read(), part)
                elif encoding == "hex":
                    streams.fill(data_path, io.BytesIO(bytes.fromhex("".join(stream.read().decode().split()))), part)
                else:
                    streams.fill(data_path, stream, part)
    return values if dtype.isnative else values.byteswap(inplace=True)


class _Axes(NamedTuple):
    """The numbers of the file's axes, by their roles. Any other axis has one pixel."""

    space: list[int]
    series: list[int]
    components: list[int]


def _roles(path: Path, text: _Text) -> _Axes:
    axes = _Axes([], [], [])
    has_direction = [bool(np.isfinite(step).any()) for step in text.per_axis("space directions", np.nan)]
    for axis, (size, kind) in enumerate(zip(text.per_axis("sizes", 0), text.per_axis("kinds", "none"), strict=True)):
        is_domain = kind in _DOMAINS
        is_list = kind == "list" or (kind == "vector" and text.pairs.get("modality") == "DWMRI")
        if kind == "complex":
            raise unreadable(path, "no filter takes complex numbers")
        if len(axes.space) < 3 and is_domain and kind != "time" and has_direction[axis] == any(has_direction):
            axes.space.append(axis)
        elif size == 1:
            continue
        elif (is_domain or is_list) and not axes.series:
            axes.series.append(axis)
        elif not is_domain and not axes.components:
            axes.components.append(axis)
        else:
            raise unreadable(path, "it has more axes than x, y, z, a series and the components of a pixel")
    if len(axes.space) < 2:
        raise unreadable(path, "it is not a 2D or 3D image")
    return axes


def _signs(fields: dict[str, Any]) -> tuple[int, ...] | None:
    """What turns the file's space into ITK's, or None for a space that is not a patient's."""
    return _SPACES.get(re.sub(r"(-time|(?<=s)t)$", "", fields.get("space", "").replace(" ", "-")))


def _in_space(text: _Text, axes: list[int]) -> tuple[Grid, float | None, list[int]]:
    """The grid, its unit and its unspaced axes, for a file with "space directions"."""
    steps = np.array([text.fields["space directions"][axis][:3] for axis in axes]).T
    origin = np.nan_to_num(text.fields.get("space origin", np.zeros(len(steps))))
    if len(steps) < len(axes):
        raise ValueError("it has more axes with a direction than its space has")
    lengths = [units.length_named(name) for name in text.fields.get("space units", [""])][:3]
    factors = np.array([own / lengths[0] if own and lengths[0] else 1.0 for own in lengths])
    factors = factors * (_signs(text.fields) or np.ones(len(steps)))
    steps, origin = steps * factors[:, None], origin[:3] * factors
    if len(steps) == len(axes):
        return grids.grid_of(steps, origin), lengths[0], []
    normal = np.cross(*steps.T)
    return grids.grid_of(np.column_stack([steps, normal / (np.linalg.norm(normal) or 1)]), origin), lengths[0], [2]


def _along_axes(text: _Text, axes: list[int]) -> tuple[Grid, float | None, list[int]]:
    """The same for a file that describes each axis on its own."""
    names = ("sizes", "spacings", "axis mins", "axis maxs")
    sizes, spacing, least, most = (np.array(text.per_axis(name, np.nan))[axes] for name in names)
    is_node = np.array(text.per_axis("centerings", "cell"))[axes] == "node"
    spacing = np.where(np.isnan(spacing), (most - least) / np.maximum(sizes - is_node, 1), spacing)
    lengths = [units.length_named(text.per_axis("units", "")[axis]) for axis in axes]
    factors = np.array([own / lengths[0] if own and lengths[0] else 1.0 for own in lengths])
    steps = np.where(np.isnan(spacing), 1.0, spacing * factors)
    origin = np.nan_to_num(least * factors + np.where(is_node, 0, steps / 2))
    return grids.grid_of(np.diag(steps), origin), lengths[0], np.flatnonzero(np.isnan(spacing)).tolist()


def _with_step(header: Header, text: _Text, axis: int) -> Header:
    step, unit = text.per_axis("spacings", np.nan)[axis], text.per_axis("units", "")[axis]
    if np.size(direction := text.per_axis("space directions", np.nan)[axis]) > 3 and direction[3] > 0:
        step, unit = direction[3], text.fields.get("space units", [""])[-1]
    if not step > 0:
        return header
    if unit in units.SECONDS:
        return dataclasses.replace(header, time_step=float(step) * units.SECONDS[unit])
    return dataclasses.replace(header, bare_step=float(step))


def _kind_named(name: str) -> Pixels:
    if name in ("3-color", "4-color", "rgb-color", "rgba-color"):
        return Pixels.COLOURS
    if name in ("covariant-vector", "3-gradient"):
        return Pixels.GRADIENTS
    return Pixels.TENSORS if name.endswith("symmetric-matrix") else Pixels.VECTORS


def open_file(path: Path) -> ImageFile:
    text = _read_text(path)
    fields, sizes, kinds = text.fields, text.per_axis("sizes", 0), text.per_axis("kinds", "none")
    dtype, axes = _stored_type(path, fields), _roles(path, text)
    if "data file" in fields:
        text_headers.require_data_files(path, text.data_files, _files_needed(text))
    has_directions = np.isfinite(fields.get("space directions", np.nan)).any()
    grid, unit, unspaced = (_in_space if has_directions else _along_axes)(text, axes.space)

    kind = kinds[axes.components[0]] if axes.components else ""
    masks = int("masked" in kind)
    size = [sizes[axis] for axis in axes.space] + [1] * (len(grid.spacing) - len(axes.space))
    volumes, components = (math.prod(sizes[axis] for axis in role) for role in (axes.series, axes.components))
    raster = grids.unread(path, size, volumes, components - masks, dtype, _kind_named(kind), grid)

    frame = np.eye(3)
    if np.isfinite(measured := fields.get("measurement frame", np.nan)).all():
        frame[: len(measured), : len(measured)] = measured[:3, :3].T
    frame = np.diag(_signs(fields) or (1, 1, 1)) @ frame
    header = Header(bool(_signs(fields)), fields={"nrrd": _Kept(text.pairs, fields.get("content"), frame, volumes)})

    def read() -> Array:
        order = axes.series + axes.space[::-1] + axes.components
        values = np.moveaxis(_read_values(path, text, dtype).T, order, range(-len(order), 0))
        return values[..., masks:].reshape(raster.pixels.shape)

    return ImageFile(
        raster._replace(unit=unit, header=_with_step(header, text, axes.series[0]) if axes.series else header),
        read,
        text.data_files,
        unspaced,
        frame,
        series_is_list=bool(axes.series) and kinds[axes.series[0]] == "list",
    )


def _kind_of(raster: Raster) -> str:
    if raster.kind is Pixels.TENSORS:
        return "2D-symmetric-matrix" if raster.components == 3 else "3D-symmetric-matrix"
    if raster.kind is Pixels.COLOURS and raster.components in (3, 4):
        return "RGB-color" if raster.components == 3 else "RGBA-color"
    return "covariant-vector" if raster.kind is Pixels.GRADIENTS else "vector"


def _describe(raster: Raster, compress: bool) -> dict[str, Any]:
    grid, header, dtype = raster.placed, raster.header, raster.pixels.dtype

    def per_axis(components: str, space: list[str], series: str) -> str:
        return " ".join([components] * bool(raster.components) + space + [series] * raster.is_series)

    fields = {
        "type": {"float32": "float", "float64": "double"}.get(dtype.name, dtype.name),
        "dimension": raster.pixels.ndim,
        **({"space": "left-posterior-superior"} if raster.dimension == 3 else {"space dimension": 2}),
        "sizes": nrrd.format_number_list(raster.pixels.shape[::-1]),
        "space directions": per_axis("none", list(map(nrrd.format_vector, grid.steps().T)), "none"),
        # ITK and Slicer read a list, but no axis of time.
        "kinds": per_axis(_kind_of(raster), ["domain"] * raster.dimension, "list"),
        "endian": sys.byteorder,
        "encoding": "gzip" if compress else "raw",
        "space origin": nrrd.format_vector(grid.origin),
    }
    if unit := units.name_of_length(raster.unit):
        fields["space units"] = " ".join([f'"{unit}"'] * raster.dimension)
    if raster.is_series and (step := header.time_step or header.bare_step):
        fields["spacings"] = per_axis("nan", ["nan"] * raster.dimension, nrrd.format_number(step))
        if header.time_step:
            fields["units"] = per_axis('""', ['""'] * raster.dimension, '"s"')
    if raster.in_grid_axes and raster.components:
        # Derivatives along sheared axes are the components of a gradient in the dual ones.
        fields["measurement frame"] = nrrd.format_matrix(np.linalg.inv(grid.direction) + 0.0)
    return fields


def _inherited(raster: Raster, fields: dict[str, Any]) -> list[str]:
    kept: _Kept | None = raster.header.fields.get("nrrd")
    if kept is None:
        return []
    lines = [f"content: {kept.content}"] if kept.content else []
    # pynrrd would refuse a result in which a key has the name of a field.
    pairs = {key: value for key, value in kept.pairs.items() if not (_STALE_KEYS.fullmatch(key) or key in fields)}
    if pairs.get("modality") == "DWMRI":
        if raster.volumes != kept.volumes or raster.components:
            pairs = {key: value for key, value in pairs.items() if not _DIFFUSION_KEYS.fullmatch(key)}
        elif raster.dimension == 3:
            lines.append(f"measurement frame: {nrrd.format_matrix(kept.frame.T + 0.0)}")
    return lines + [f"{key}:={value}" for key, value in pairs.items()]


def write(destination: Destination, raster: Raster) -> None:
    fields = _describe(raster, destination.compress)
    last = f"data file: {destination.data_name}" if destination.data_name else ""
    lines = ["NRRD0005", *(f"{name}: {value}" for name, value in fields.items()), *_inherited(raster, fields), last]
    streams.write_header_and_pixels(destination, lines, [raster.pixels], destination.compress)

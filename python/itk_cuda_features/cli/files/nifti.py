# SPDX-License-Identifier: Apache-2.0
"""NIfTI-1, NIfTI-2 and Analyze, whose headers nibabel reads and writes."""

import contextlib
import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import nibabel
import numpy as np
from nibabel.spatialimages import HeaderDataError

from ..._layout import Grid, Pixels, as_matrix
from ..._raster import Raster
from ..._types import Array
from ..messages import quoted
from . import arrays, grids, streams
from .model import Destination, Header, ImageFile, damaged, not_held, unreadable

# nibabel's headers have no annotations.
_Nifti1: Any = nibabel.Nifti1Header
_Nifti2: Any = nibabel.Nifti2Header
_Analyze: Any = nibabel.Spm2AnalyzeHeader

_LONGEST_AXIS = 32767
_MOST_EXTENSION_BYTES = 1 << 26
_UNIT_CODES = {1: 1e3, 2: 1.0, 3: 1e-3}
_TIME_CODES = {8: 1.0, 16: 1e-3, 24: 1e-6}
_LENGTH_BITS, _TIME_BITS = 0o07, 0o70
_SCANNER = 1
_TENSORS, _DISPLACEMENTS, _VECTORS, _RGB, _RGBA = 1005, 1006, 1007, 2003, 2004
# NIfTI keeps the lower triangle of a tensor, and ITK the upper. This order turns either into the other.
_OTHER_TRIANGLE = [0, 1, 3, 2, 4, 5]
_FIELDS_OF_THE_GRID = (
    "qform_code sform_code quatern_b quatern_c quatern_d qoffset_x qoffset_y qoffset_z srow_x srow_y srow_z"
).split()
_FIELDS_OF_THE_SLICES = "dim_info slice_code slice_start slice_end slice_duration".split()
# The extensions of AFNI and CIFTI describe the values as they were.
_STALE_EXTENSIONS = (4, 32)


class _Kept(NamedTuple):
    """What a result inherits from a NIfTI file, and the grid for which that holds."""

    header: Any
    raster: Raster


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[io.BufferedIOBase]:
    """Plain or compressed. Raw pixels may start like gzip, so there the name decides."""
    with path.open("rb") as file:
        is_gzip = file.peek(2).startswith(streams.GZIP_MAGIC) and path.suffix.lower() != ".img"
        with streams.decompressed(path, file, "deflate" if is_gzip else None) as stream:
            yield stream


def _beside(path: Path, extension: str) -> Path:
    """The other file of a pair. If there are several, it is the one that is compressed as this one is."""
    plain, gz = (path.with_suffix(""), path.suffix) if path.suffix.lower() == ".gz" else (path, "")
    endings = [spelled + end for end in (gz, "", ".gz", ".GZ") for spelled in (extension, extension.upper())]
    files = [plain.with_name(plain.stem + ending) for ending in endings]
    return next((file for file in files if file.exists()), plain.with_suffix(extension))


def _pair(path: Path) -> tuple[Path, Path]:
    """The files of the header and of the pixels."""
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(".img"):
        return _beside(path, ".hdr"), path
    return path, _beside(path, ".img") if name.endswith(".hdr") else path


def data_files(path: Path) -> list[Path]:
    header, pixels = _pair(path)
    return [] if header == pixels else [header, pixels, _beside(path, ".mat")]


def _read_header(path: Path) -> Any:
    with _opened(path) as stream:
        block = stream.read(_Nifti2.sizeof_hdr)
        length = {int.from_bytes(block[:4], order) for order in ("little", "big")} & {348, 540}
        if not length:
            raise unreadable(path, "it is not a NIfTI file, whatever its extension says")
        if len(block) < min(length):
            raise damaged(path, "it is shorter than its header")
        kind = _Nifti2 if 540 in length else _Nifti1
        if not kind.may_contain_header(block):
            return _Analyze(block[: kind.sizeof_hdr], check=False)
        header = kind(block[: kind.sizeof_hdr], check=False)
        if not math.isfinite(header["vox_offset"]):
            raise damaged(path, "the offset of its pixels is no number")
        block += stream.read(min(max(int(header["vox_offset"]) - len(block), 0), _MOST_EXTENSION_BYTES))
    # Many files have other bytes where extensions could be, and the pixels do not depend on them.
    with contextlib.suppress(HeaderDataError, ValueError):
        header = kind.from_fileobj(io.BytesIO(block), check=False)
    return header


def _from_analyze(analyze: Any, path: Path, pixels: Path) -> Any:
    """A NIfTI header with the same meaning, which has SPM's scale and origin where the file does."""
    header = _Nifti1(endianness=analyze.endianness)
    for field in ("dim", "datatype", "pixdim", "vox_offset", "descrip"):
        header[field] = analyze[field]
    header.set_slope_inter(*analyze.get_slope_inter())
    files = {"header": path, "image": pixels, "mat": _beside(path, ".mat")}
    if files["mat"].exists() or analyze["origin"][:3].any():
        kind: Any = nibabel.Spm2AnalyzeImage
        affine = kind.from_file_map(kind.make_file_map({role: str(file) for role, file in files.items()})).affine
        header.set_sform(affine, "aligned")
    return header


def _placed_by(affine: Array, pixdim: Array) -> Grid:
    return grids.grid_of(grids.FROM_RAS @ affine[:3, :3], grids.FROM_RAS @ affine[:3, 3], pixdim)


def _pixdim(header: Any) -> tuple[Array, list[int]]:
    """The steps of the three axes, and the axes that have none and get 1."""
    given = header["pixdim"][1:4].astype(float)
    is_given = np.isfinite(given) & (given != 0)
    return np.where(is_given, given, 1.0), np.flatnonzero(~is_given).tolist()


def _qform(header: Any) -> Array:
    # nibabel is stricter than the standard about these numbers.
    lenient = header.copy()
    lenient["pixdim"][:4] = [-1 if header["pixdim"][0] < 0 else 1, *np.abs(_pixdim(header)[0])]
    lenient.quaternion_threshold = np.float32(1e-3 if sum(header[f"quatern_{x}"] ** 2 for x in "bcd") > 1 else 1e-7)
    return np.asarray(lenient.get_qform())


def _grid(header: Any, raster: Raster) -> tuple[Grid, list[int]]:
    """The grid and its unspaced axes. The choice of form is ITK's, but for a shear, which only the sform holds."""
    pixdim, unspaced = _pixdim(header)
    if header["sform_code"] > 0:
        grid = _placed_by(header.get_sform(), np.abs(pixdim))
        if (
            header["qform_code"] <= 0
            or header["sform_code"] == _SCANNER
            or grids.is_sheared(raster._replace(grid=grid))
        ):
            if raster.size[2] > 1 or grid.spacing[2] > 0:
                return grid, []
            normal = np.cross(*np.array(grid.direction).T[:2])
            return grids.grid_of(np.column_stack([grid.steps()[:, :2], normal]), np.array(grid.origin)), [2]
    if header["qform_code"] <= 0:
        return grids.grid_of(np.diag(pixdim), np.zeros(3)), unspaced
    return _placed_by(_qform(header), np.abs(pixdim)), unspaced


def _is_flat(header: Any, raster: Raster) -> bool:
    """Whether the third axis is only there because components follow it."""
    is_at_zero = raster.placed.origin[2] == 0 and grids.is_axial(raster.placed)
    return raster.size[2] == 1 and header["dim"][0] not in (3, 4) and is_at_zero


def _stored_type(path: Path, header: Any) -> tuple[np.dtype[Any], int]:
    """The type of a value, and the number of colours in a pixel."""
    codes = nibabel.nifti1.data_type_codes
    if int(header["datatype"]) not in codes.value_set() or header.get_data_dtype().itemsize == 0:
        raise unreadable(path, f"no filter takes its type of pixel, which has the code {header['datatype']}")
    dtype = header.get_data_dtype()
    return (np.dtype(np.uint8), len(dtype.names)) if dtype.names else (dtype, 1)


def open_file(path: Path) -> ImageFile:
    header_path, pixels_path = _pair(path)
    if not header_path.exists():
        raise unreadable(path, "it has no .hdr file beside it")
    header = _read_header(header_path)
    is_nifti = isinstance(header, _Nifti1)
    is_single = is_nifti and header["magic"] == header.single_magic
    if is_single and header_path == path:
        pixels_path = path
    if not pixels_path.exists():
        raise unreadable(path, f"its pixels, {quoted(pixels_path)}, are missing")
    if not is_nifti:
        header = _from_analyze(header, header_path, pixels_path)
    offset = max(int(header["vox_offset"]), header.single_vox_offset if pixels_path == header_path else 0)

    axes = int(header["dim"][0])
    *size, volumes, components, sixth, seventh = (int(header["dim"][i]) if i <= axes else 1 for i in range(1, 8))
    dtype, colours = _stored_type(path, header)
    if not 2 <= axes <= 7 or sixth * seventh > 1 or min(colours, components) > 1:
        raise unreadable(path, "it is not a 2D or 3D image, nor a series of them")
    slope, intercept = float(header["scl_slope"]), np.nan_to_num(float(header["scl_inter"]), posinf=0, neginf=0)
    is_scaled = math.isfinite(slope) and slope != 0 and (slope, intercept) != (1, 0) and colours == 1
    intent = int(header["intent_code"])
    kinds = {_TENSORS: Pixels.TENSORS, _RGB: Pixels.COLOURS, _RGBA: Pixels.COLOURS}
    kind = Pixels.COLOURS if colours > 1 else kinds.get(intent, Pixels.VECTORS)

    meant = arrays.real_type(dtype) if is_scaled else dtype
    raster = grids.unread(path, size, volumes, colours * components, meant, kind, grids.grid_of(np.eye(3), np.zeros(3)))
    grid, unspaced = _grid(header, raster)
    raster = raster._replace(grid=grid, unit=_UNIT_CODES.get(header["xyzt_units"] & _LENGTH_BITS))
    if _is_flat(header, raster):
        flat = Grid(grid.spacing[:2], as_matrix(np.array(grid.direction)[:2, :2]), grid.origin[:2])
        raster = grids.flattened(raster)._replace(grid=flat)

    def read() -> Array:
        values = np.empty((components, volumes, *size[::-1], colours), dtype.newbyteorder("="))
        with _opened(pixels_path) as stream:
            streams.fill(pixels_path, streams.skip(stream, offset, values.nbytes), values)
        if not dtype.isnative:
            values.byteswap(inplace=True)
        if kind is Pixels.TENSORS and components == 6:
            values[2], values[3] = values[3], values[2].copy()
        if is_scaled:
            values = arrays.scaled(values, slope, intercept)
        return np.moveaxis(values, 0, -1).reshape(raster.pixels.shape)

    step = float(header["pixdim"][4]) if volumes > 1 and 0 < header["pixdim"][4] < math.inf else None
    seconds = _TIME_CODES.get(header["xyzt_units"] & _TIME_BITS)
    described = Header(
        is_anatomical=bool(header["qform_code"] > 0 or header["sform_code"] > 0),
        time_step=step * seconds if step and seconds else None,
        bare_step=None if seconds else step,
        fields={"nifti": _Kept(header, raster)},
    )
    # ITK, ANTs and this program write their own axes under the intent of plain vectors.
    frame = grids.FROM_RAS if intent == _DISPLACEMENTS else None
    return ImageFile(raster._replace(header=described), read, data_files(path), unspaced, frame, working_unit=1.0)


def _source_of_grid(raster: Raster) -> _Kept | None:
    kept: _Kept | None = (raster.header.reference or raster.header).fields.get("nifti")
    return kept


def _in_unit_of(kept: _Kept, raster: Raster) -> Grid:
    return grids.rescaled(raster.placed, raster.unit / kept.raster.unit if raster.unit and kept.raster.unit else 1)


def _keeps_its_forms(raster: Raster) -> bool:
    """Whether the result lies where a NIfTI input does. With both of its forms, it overlays that in any viewer."""
    kept = _source_of_grid(raster)
    if (
        kept is None
        or kept.raster.size != raster.size
        or (raster.kind is Pixels.FIELD and kept.raster.unit not in (1, None))
    ):
        return False
    ours, theirs, axes = _in_unit_of(kept, raster), kept.raster.placed, grids.spanned_axes(raster)
    near = 1e-6 * min(theirs.spacing[:axes])
    has_the_steps = np.allclose(ours.steps()[:, :axes], theirs.steps()[:, :axes], rtol=0, atol=near)
    return has_the_steps and np.allclose(ours.origin, theirs.origin, rtol=1e-9, atol=near)


def _to_indices_of(kept: _Kept, raster: Raster) -> Array | None:
    """The homogeneous matrix from the result's indices to the input's, if it is a new grid around the same middle."""
    axes, ours, theirs = raster.dimension, _in_unit_of(kept, raster), kept.raster.placed
    if kept.raster.dimension != axes or not min(theirs.spacing) > 0:
        return None
    steps_and_origin = np.column_stack([ours.steps(), np.subtract(ours.origin, theirs.origin)])
    rows = np.linalg.solve(theirs.steps(), steps_and_origin)
    middle = rows @ (*np.subtract(raster.size, 1) / 2, 1)
    if not np.allclose(middle, np.subtract(kept.raster.size, 1) / 2, rtol=0, atol=1e-3):
        return None
    matrix = np.eye(4)
    matrix[:axes, [*range(axes), 3]] = rows
    return matrix


def require_holds(path: Path, raster: Raster) -> None:
    if max(raster.pixels.shape) > _LONGEST_AXIS:
        raise not_held(path, "NIfTI", f"an axis of over {_LONGEST_AXIS} pixels")
    # The format could, but ITK would not read it, unless it has the forms of an input.
    kept = _source_of_grid(raster)
    if grids.is_sheared(raster) and (kept is None or _to_indices_of(kept, raster) is None):
        raise not_held(path, "NIfTI", "axes that are not at right angles")


def _unit_code(raster: Raster) -> int:
    """ITK converts a spacing to millimetres, but no displacement, so a field is written in those."""
    if raster.unit is None:
        return 0
    wanted = 1.0 if raster.kind is Pixels.FIELD else max(raster.unit, 1e-3)
    return next((code for code, unit in _UNIT_CODES.items() if math.isclose(unit, wanted)), 2)


def _carry_forms(header: Any, kept: _Kept, to_indices: Array, scale: float) -> None:
    """Each form of the input goes over to the new grid, so that the result overlays it in any viewer."""
    in_unit, qform, sform = np.diag([scale] * 3 + [1]), kept.header["qform_code"], kept.header["sform_code"]
    if qform > 0:
        # A qform that the reader did not choose may hold anything.
        with contextlib.suppress(ValueError):
            header.set_qform(in_unit @ _qform(kept.header) @ to_indices)
    if sform > 0:
        header.set_sform(in_unit @ kept.header.get_sform() @ to_indices)
    if qform > 0 or sform > 0:
        header["qform_code"], header["sform_code"] = qform, sform


def _set_forms(header: Any, raster: Raster) -> None:
    code, axes = _unit_code(raster), raster.dimension
    grid = grids.rescaled(raster.placed, raster.unit / _UNIT_CODES[code] if raster.unit else 1)
    affine = np.eye(4)
    affine[:axes, :axes], affine[:axes, 3] = grid.steps(), grid.origin
    affine[:3] = grids.FROM_RAS @ affine[:3] + 0.0
    header.set_qform(affine, _SCANNER)
    header.set_sform(affine, _SCANNER)
    header["xyzt_units"] = code
    if (kept := _source_of_grid(raster)) and (to_indices := _to_indices_of(kept, raster)) is not None:
        _carry_forms(header, kept, to_indices, kept.raster.unit / _UNIT_CODES[code] if kept.raster.unit and code else 1)


def _header_of(raster: Raster) -> Any:
    header = _Nifti1()
    header.set_data_dtype(raster.pixels.dtype)
    lengths = [*(*raster.size, 1)[:3], raster.volumes, raster.components or 1, 1, 1]
    header["dim"] = [5 if raster.components else 4 if raster.is_series else raster.dimension, *lengths]
    header.set_slope_inter(1, 0)
    if raster.kind is Pixels.TENSORS:
        header.set_intent(_TENSORS, (2 if raster.components == 3 else 3,))
    elif raster.components:
        header.set_intent(_VECTORS)

    if (source := _source_of_grid(raster)) and _keeps_its_forms(raster):
        for field in _FIELDS_OF_THE_GRID + ([] if raster.header.reference else _FIELDS_OF_THE_SLICES):
            header[field] = source.header[field]
        header["pixdim"][:4] = source.header["pixdim"][:4]
        header["xyzt_units"] = source.header["xyzt_units"] & _LENGTH_BITS
    else:
        _set_forms(header, raster)

    kept: _Kept | None = raster.header.fields.get("nifti")
    if kept:
        header["descrip"] = kept.header["descrip"]
        header.extensions.extend(each for each in kept.header.extensions if each.get_code() not in _STALE_EXTENSIONS)
    if kept and kept.raster.volumes == raster.volumes:
        header["pixdim"][4], header["toffset"] = kept.header["pixdim"][4], kept.header["toffset"]
        header["xyzt_units"] |= int(kept.header["xyzt_units"]) & _TIME_BITS
    elif raster.is_series:
        header["pixdim"][4] = raster.header.time_step or raster.header.bare_step or 0
        header["xyzt_units"] |= 8 if raster.header.time_step else 0
    return header


def _blocks(raster: Raster) -> Iterator[Any]:
    """The header, and then one component after another."""
    header = io.BytesIO()
    _header_of(raster).write_to(header)
    yield header.getvalue()
    if not raster.components:
        yield raster.pixels
    is_tensor = raster.kind is Pixels.TENSORS and raster.components == 6
    for component in _OTHER_TRIANGLE if is_tensor else range(raster.components):
        plane = arrays.contiguous(raster.pixels[..., component], raster.pixels.dtype)
        if raster.kind is Pixels.FIELD and raster.unit not in (1, None):
            plane = arrays.scaled(plane.copy(), raster.unit, 0)
        yield plane


def write(destination: Destination, raster: Raster) -> None:
    with destination.file.open("wb") as file:
        streams.write_blocks(file, _blocks(raster), destination.compress)

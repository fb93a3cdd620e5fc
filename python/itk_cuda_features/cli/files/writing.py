# SPDX-License-Identifier: Apache-2.0
"""The files that a run writes. All that can be known to fail does so before the filter starts."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..._raster import Raster
from ..messages import quoted, warn
from . import formats, grids, staging
from .claims import Claims, writing
from .model import Destination, unwritable


def _name_for_header(name: str) -> str:
    """A header takes % for a pattern, LIST for a list and c: for a drive, and drops spaces at the start."""
    name = "".join(each if each.isprintable() and each not in "%:=\\" else "_" for each in name)
    return f"_{name}" if re.match(r"LIST|[\s~]", name) else name


def _describes(header: Path, data: Path) -> bool:
    return header.exists() and any(file.exists() and file.samefile(data) for file in formats.files_of(header))


class Output:
    """An image to write, in the format that its extension names."""

    def __init__(self, path: Path, compress: bool, claims: Claims) -> None:
        named = formats.format_named(path)
        if named is None or not named.is_written:
            *others, last = (each.extension for each in formats.FORMATS if each.is_written)
            raise unwritable(path, f"its extension is none of {', '.join(others)} and {last}")
        if compress and named.extension == ".nii":
            raise unwritable(path, "--compress does not apply to .nii. Name it .nii.gz")
        self._shown, self._format, self._replace = path, named, claims.replace
        self._compress = compress or named.extension == ".nii.gz"
        #: Whether `write` takes a Dask array piece by piece. Other formats compute it whole.
        self.takes_lazy = named.is_folder
        self._path = claims.claim(path, named.is_folder)
        self._data_name, self._data_path = None, None
        if named.data_extensions:
            self._data_name = _name_for_header(self._path.stem + named.data_extensions[self._compress])
            self._data_path = self._claim_data_file(self._path.with_name(self._data_name), claims)
        self._module = named.module

    def _claim_data_file(self, data: Path, claims: Claims) -> Path:
        # A reader looks for the pixels beside the link, so a header would need two sets of them.
        if not self._shown.parent.samefile(self._path.parent):
            raise unwritable(self._shown, "it is a link into another folder, where its pixels would not be found")
        twin = self._path.with_suffix(".mhd" if self._format.name == "NRRD" else ".nhdr")
        if data.exists() and (not _describes(self._path, data) or _describes(twin, data)):
            raise unwritable(self._shown, f"its pixels would replace {quoted(data.name)}, which is not its own alone")
        return claims.claim(data)

    def require_holds(self, raster: Raster) -> None:
        if hasattr(self._module, "require_holds"):
            self._module.require_holds(self._shown, grids.put_in_place(raster))

    def copies(self, raster: Raster) -> int:
        """The copies of the pixels that writing holds, rounded up."""
        name = self._format.name
        is_reordered = name == "NIfTI" and raster.components > 0
        return int(is_reordered or name == "PNG" or (self._compress and name in ("MetaImage", "TIFF")))

    def write(self, raster: Raster) -> None:
        self.require_holds(raster)
        if not self.takes_lazy:
            raster = raster._replace(pixels=np.ascontiguousarray(raster.pixels))
        raster = grids.put_in_place(raster)
        targets = [self._data_path, self._path] if self._data_path else [self._path]
        with writing(self._shown), staging.staged(targets, self._replace, self._format.is_folder) as (*data, file):
            if self._format.name in ("TIFF", "OME-Zarr"):
                self._module.write(file, raster, self._compress)
            else:
                self._module.write(Destination(file, self._compress, next(iter(data), None), self._data_name), raster)
        self._warn_of_losses(raster)

    def _warn_of_losses(self, raster: Raster) -> None:
        name, grid = self._format.name, raster.placed
        if self._format.is_picture and (any(grid.origin) or not np.allclose(grid.direction, np.eye(raster.dimension))):
            warn(f"{name} keeps no origin or direction.")
        kept = raster.header.fields.get("nrrd")
        if name != "NRRD" and raster.is_series and kept and kept.pairs.get("modality") == "DWMRI":
            warn(f"{name} keeps no DWMRI keys, which hold the gradients of a diffusion series. NRRD does.")


class SideFile:
    """A table or a figure, which is guarded and replaced as an image is."""

    def __init__(self, path: Path, claims: Claims) -> None:
        self._shown, self._replace = path, claims.replace
        self._path = claims.claim(path)

    @contextlib.contextmanager
    def staged(self) -> Iterator[Path]:
        """Yields a hidden path with the same extension, and renames it on success."""
        with writing(self._shown), staging.staged([self._path], self._replace) as (file,):
            yield file

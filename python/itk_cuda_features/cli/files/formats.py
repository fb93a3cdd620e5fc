# SPDX-License-Identifier: Apache-2.0
"""Finds the format of a file or a folder, and imports the module that reads and writes it."""

import contextlib
import importlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..messages import Failure, quoted
from .model import ImageFile, unreadable


class Format(NamedTuple):
    extension: str
    name: str
    module_name: str
    is_written: bool = True
    #: The extensions of a detached header's pixels, plain and compressed.
    data_extensions: tuple[str, str] | None = None

    @property
    def is_picture(self) -> bool:
        """Pictures hold no origin and no direction, and a folder of them is a volume."""
        return self.name in ("TIFF", "PNG")

    @property
    def is_folder(self) -> bool:
        return self is ZARR

    @property
    def module(self) -> Any:
        return _module(self.module_name, self.name)


DICOM = Format(".dcm", "DICOM", "dicom", is_written=False)
ZARR = Format(".zarr", "OME-Zarr", "ome_zarr")
_OTHER = Format("", "this format", "itk_formats", is_written=False)
FORMATS = (
    Format(".nrrd", "NRRD", "nrrd"),
    Format(".nhdr", "NRRD", "nrrd", data_extensions=(".raw", ".raw.gz")),
    Format(".mha", "MetaImage", "metaimage"),
    Format(".mhd", "MetaImage", "metaimage", data_extensions=(".raw", ".zraw")),
    Format(".nii", "NIfTI", "nifti"),
    Format(".nii.gz", "NIfTI", "nifti"),
    *(Format(extension, "NIfTI", "nifti", is_written=False) for extension in (".hdr", ".hdr.gz", ".img", ".img.gz")),
    Format(".tif", "TIFF", "tiff"),
    Format(".tiff", "TIFF", "tiff"),
    Format(".png", "PNG", "pictures"),
    Format(".jpg", "JPEG", "pictures", is_written=False),
    Format(".jpeg", "JPEG", "pictures", is_written=False),
    Format(".bmp", "BMP", "pictures", is_written=False),
    # The sizes at the start of these can look like the tags of DICOM.
    *(Format(extension, "MRC", "itk_formats", is_written=False) for extension in (".mrc", ".rec")),
    ZARR,
    DICOM,
)


def _missing(what: str, error: ModuleNotFoundError) -> Failure:
    return Failure(f"{what} needs the package {error.name}. Run: pip install 'itk-cudaimagefeatures[cli]'")


class _Withheld:
    """Keeps one thread from importing the packages that nibabel tries, which take twice as long as nibabel itself."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def find_spec(self, name: str, *_: Any, **__: Any) -> None:
        if name in ("pydicom", "scipy") and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(name=name)


def _import_nibabel_alone() -> None:
    finder = _Withheld()
    # New lists, since another thread may be going through the old one.
    sys.meta_path = [finder, *sys.meta_path]
    try:
        importlib.import_module("nibabel")
    finally:
        sys.meta_path = [each for each in sys.meta_path if each is not finder]


def _module(name: str, format_name: str) -> Any:
    try:
        if name == "nifti" and "nibabel" not in sys.modules:
            _import_nibabel_alone()
        return importlib.import_module(f"{__package__}.{name}")
    except ModuleNotFoundError as error:
        raise _missing(format_name, error) from error


def format_named(path: Path) -> Format | None:
    return next((each for each in FORMATS if path.name.lower().endswith(each.extension)), None)


def is_zarr(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("zarr.json", ".zgroup", ".zarray"))


def _format_of_file(path: Path) -> Format:
    """DICOM is known by its content, since such files often have no extension or a misleading one, such as .img."""
    with path.open("rb") as file:
        if file.read(132)[128:] == b"DICM":
            return DICOM
    return format_named(path) or (DICOM if DICOM.module.is_dicom(path) else _OTHER)


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever a library raises over a file becomes a failure of that file alone."""
    try:
        yield
    except (Failure, MemoryError):
        raise
    except ModuleNotFoundError as error:
        raise _missing(quoted(path), error) from error
    except OSError as error:
        culprit = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | bytes) else path
        raise unreadable(culprit, error.strerror or str(error).rstrip(".")) from error
    except Exception as error:
        raise unreadable(path, str(error).rstrip(".") or type(error).__name__) from error


def require_file(path: Path) -> None:
    if not path.exists():
        raise Failure(f"{quoted(path)} does not exist.")
    if not path.is_file():
        raise Failure(f"{quoted(path)} is not a regular file.")
    if path.stat().st_size == 0:
        raise Failure(f"{quoted(path)} is empty.")


def _open_file(path: Path, even_slices: bool = False) -> ImageFile:
    with reading(path):
        require_file(path)
        found = _format_of_file(path)
        file: ImageFile = found.module.open_file(path, *((None, even_slices) if found is DICOM else ()))
    return file


def open_image(path: Path, series: int | None, even_slices: bool = False) -> ImageFile:
    """Reads the headers of a file or a folder."""
    with reading(path):
        is_folder = path.is_dir()
        is_store = is_folder and (is_zarr(path) or format_named(path) is ZARR)
        file: ImageFile
        if is_folder and not is_store and DICOM.module.is_dicom(path):
            file = DICOM.module.open_file(path, series, even_slices)
        elif series is not None and path.exists():
            raise Failure(f"--series needs a DICOM folder, and {quoted(path)} is not one.")
        elif is_store:
            file = ZARR.module.open_file(path)
        elif is_folder:
            file = _module("slices", "A folder of slices").open_folder(path, _open_file)
        else:
            file = _open_file(path, even_slices)
    return file


def _files_in(folder: Path) -> list[Path]:
    if is_zarr(folder):
        return [folder]
    files = [file for file in folder.iterdir() if file.is_file()]
    if DICOM.module.is_dicom(folder):
        return [file for file in files if DICOM.module.is_dicom(file)]
    return [folder, *(file for file in files if (named := format_named(file)) and named.is_picture)]


def files_of(path: Path) -> list[Path]:
    """Every file that reading depends on, and the folder itself if a new picture in it would become a slice."""
    try:
        if path.is_dir():
            return _files_in(path)
        if not path.is_file():
            return [path]
        found = _format_of_file(path)
        if found.name == "TIFF":
            return [path, *found.module.open_file(path).data_files]
        return [path, *(found.module.data_files(path) if hasattr(found.module, "data_files") else ())]
    except Exception:
        # Reading it will give the cause. Until then, the likeliest place of its pixels is safe.
        return [path, path.parent / f"{path.stem}.raw"]


def result_name(path: Path, compress: bool) -> tuple[str, str]:
    """The name without its extension, and the extension that its result gets in a batch."""
    path = Path(os.path.abspath(path))
    named = format_named(path)
    if path.is_dir() and named is not ZARR:
        return path.name, ".nrrd"
    if named is None:
        return path.stem, ".nrrd"
    stem, extension = path.name[: -len(named.extension)], named.extension
    if named is ZARR and stem.lower().endswith(".ome"):
        return stem[: -len(".ome")], ".ome.zarr"
    if not named.is_written or named.is_picture:
        return stem, ".nrrd"
    return stem, ".nii.gz" if extension == ".nii" and compress else extension

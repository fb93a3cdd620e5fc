# SPDX-License-Identifier: Apache-2.0
"""Keeps a run from writing over one of its inputs, whatever the names and links, or to one file twice."""

import contextlib
import os
import re
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import formats, staging
from .model import unwritable

_TAKEN = "it exists, and --no-clobber replaces no file"


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


@contextlib.contextmanager
def writing(shown: Path) -> Iterator[None]:
    """Turns the system's errors into failures that name the file as the user did."""
    try:
        yield
    except FileExistsError as error:
        raise unwritable(shown, _TAKEN) from error
    except OSError as error:
        # NumPy gives no cause for a short write, only the counts.
        cause = error.strerror or re.sub(r"\d+ requested and \d+ written", "only a part of it fits", str(error))
        raise unwritable(shown, cause) from error


class Claims:
    """The files that a run reads and writes. With `replace` False, it replaces none."""

    def __init__(self, replace: bool) -> None:
        self.replace = replace
        self._lock = threading.Lock()
        self._inputs: set[tuple[int, int]] = set()
        self._folders_of_inputs: set[Path] = set()
        self._outputs: set[Path] = set()

    def protect(self, paths: Iterable[Path]) -> None:
        with self._lock:
            for path in paths:
                if identity := _identity(path):
                    self._inputs.add(identity)
                    self._folders_of_inputs.update(Path(os.path.realpath(path)).parents)

    def claim(self, shown: Path, is_folder: bool = False) -> Path:
        """Checks that a file can be written, and returns its path with links followed, so that they stay links."""
        path = Path(os.path.realpath(shown))
        with self._lock, writing(shown):
            if cause := self._obstacle(path, is_folder):
                raise unwritable(shown, cause)
            if path.is_file():
                os.close(os.open(path, os.O_WRONLY))
            with staging.hidden_beside(path):
                self._outputs.add(path)
        return path

    def _obstacle(self, path: Path, is_folder: bool) -> str | None:
        if not path.parent.is_dir():
            return "its folder does not exist"
        if os.path.lexists(path) and not is_folder and not path.is_file():
            return "it exists, and is not a regular file"
        if _identity(path) in self._inputs or path in self._outputs or path in self._folders_of_inputs:
            return "the inputs, their pixels and all that is written must be different files"
        if any(_identity(folder) in self._inputs and formats.is_zarr(folder) for folder in path.parents):
            return "it would be inside an input"
        if self._outputs.intersection(path.parents):
            return "it would be inside a folder that this run replaces"
        if (named := formats.format_named(path)) and named.is_picture and _identity(path.parent) in self._inputs:
            return "it would become one of the input's slices"
        if not os.path.lexists(path):
            return None
        if is_folder and not (path.is_dir() and (formats.is_zarr(path) or not any(path.iterdir()))):
            return "it exists, and is not a Zarr folder"
        return None if self.replace else _TAKEN

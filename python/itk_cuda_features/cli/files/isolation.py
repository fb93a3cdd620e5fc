# SPDX-License-Identifier: Apache-2.0
"""Calls SimpleITK in one other process, which starts on first use and again after a failure.

It is a new interpreter, since the fork of a process with threads and CUDA is not safe to run in.
"""

import atexit
import contextlib
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import numpy as np

# ITK only prints these, and makes up the pixels that it could not read.
_SIGNS_OF_DAMAGE = re.compile(r"Premature end of JPEG file|Corrupt JPEG data: premature end[^\n]*")


class LibraryError(Exception):
    """What ITK said of a file, as a clause."""


class LibraryCrash(LibraryError):
    pass


def _cause(error: str, printed: str) -> str:
    """ITK's message without its source file and its object's address. libpng prints a better one."""
    if said := re.search(r"libpng error: ([^\n]*)", printed):
        return f'libpng says "{said[1]}"'
    return " ".join(re.sub(r"(?s).*(ITK ERROR|sitk::ERROR): (\w+ ?\(0x\w+\): )?", "", error).split()).rstrip(".")


class _Worker:
    def __init__(self) -> None:
        self._printed = tempfile.TemporaryFile()
        script = Path(__file__).with_name("itk_worker.py")
        self._process: Any = subprocess.Popen(
            [sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._printed
        )

    def call(self, name: str, arguments: tuple[Any, ...]) -> Any:
        start = self._printed.tell()
        try:
            pickle.dump((name, arguments), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            error, value = pickle.load(self._process.stdout)
            if name == "read" and error is None:
                value = np.empty(*value)
                if self._process.stdout.readinto(value.data.cast("B")) < value.nbytes:
                    raise EOFError
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = self._process.wait()
            how = signal.strsignal(-status) if status < 0 else self._printed_since(start).strip().rpartition("\n")[2]
            raise LibraryCrash(f"ITK crashed on it ({how})") from None
        printed = self._printed_since(start)
        if sign := _SIGNS_OF_DAMAGE.search(printed):
            raise LibraryError(f'its reader says "{sign[0]}"')
        if error is not None:
            raise LibraryError(_cause(error, printed))
        return value

    def _printed_since(self, start: int) -> str:
        return os.pread(self._printed.fileno(), 1 << 16, start).decode(errors="replace")

    def end(self) -> None:
        self._process.kill()
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.close()
        self._process.stdout.close()
        self._process.wait()
        self._printed.close()


_lock = threading.Lock()
_worker: _Worker | None = None


def call(name: str, *arguments: Any) -> Any:
    """Calls a function of `itk_worker`."""
    global _worker
    with _lock:
        _worker = _worker or _Worker()
        try:
            return _worker.call(name, arguments)
        except BaseException:
            # A library that has failed may have spoiled its memory.
            _end_worker()
            raise


@atexit.register
def _end_worker() -> None:
    global _worker
    if _worker:
        _worker.end()
    _worker = None

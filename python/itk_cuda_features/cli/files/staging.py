# SPDX-License-Identifier: Apache-2.0
"""Writes under a hidden name and then renames, so that a file is only ever replaced by a complete one."""

import contextlib
import os
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A signal's handler takes this in the main thread, which may hold it already.
_lock = threading.RLock()
_hidden: set[Path] = set()
_LAST_WRITES_SECONDS = 0.2


def _new_name(beside: Path) -> Path:
    return beside.with_name(f".itk-cuda-features-{os.urandom(8).hex()}{beside.suffix[:16]}")


def _remove_folder(path: Path) -> None:
    """Threads that still write chunks would make the folder again, so a file takes its name while they notice."""
    doomed = []
    while path.is_dir():
        doomed.append(path.rename(_new_name(path)))
        # Any other error, as of a full disk, leaves the name free and ends the loop.
        with contextlib.suppress(OSError):
            path.touch(exist_ok=False)
    time.sleep(_LAST_WRITES_SECONDS)
    for folder in doomed:
        shutil.rmtree(folder, ignore_errors=True)


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        if path.is_dir():
            _remove_folder(path)
        path.unlink()


def _create(path: Path, is_folder: bool) -> None:
    """Fails if there is something of that name."""
    if is_folder:
        path.mkdir()
    else:
        path.touch(exist_ok=False)


@contextlib.contextmanager
def hidden_beside(target: Path, is_folder: bool = False) -> Iterator[Path]:
    """A new empty file or folder, which is removed in the end unless it has been renamed."""
    path = _new_name(target)
    try:
        with _lock:
            _hidden.add(path)
            _create(path, is_folder)
        yield path
    finally:
        with _lock:
            _remove(path)
            _hidden.discard(path)


def _replace_folder(new: Path, target: Path, old: Path) -> None:
    """No rename replaces a folder that has content, so that goes to the hidden folder `old` first."""
    target.rename(old)
    try:
        new.rename(target)
    except OSError:
        old.rename(target)
        raise


def _commit(moves: Sequence[tuple[Path, Path]], replace: bool) -> None:
    with _lock, contextlib.ExitStack() as undo:
        # Creating a name fails if another run has taken it, on any file system. A rename would replace it.
        for new, target in () if replace else moves:
            _create(target, new.is_dir())
            undo.callback(_remove, target)
        for new, target in moves:
            with contextlib.suppress(OSError):
                shutil.copymode(target, new)
            if replace and new.is_dir() and target.is_dir():
                with hidden_beside(target, is_folder=True) as old:
                    _replace_folder(new, target, old)
                    shutil.rmtree(old, ignore_errors=True)
            else:
                new.replace(target)
        undo.pop_all()


@contextlib.contextmanager
def staged(targets: Sequence[Path], replace: bool, is_folder: bool = False) -> Iterator[list[Path]]:
    """Yields a hidden path for each target, and on success renames them in their order."""
    with contextlib.ExitStack() as stack:
        paths = [stack.enter_context(hidden_beside(target, is_folder)) for target in targets]
        yield paths
        # In a thread of its own, a signal's handler cannot come between two renames.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_commit, list(zip(paths, targets, strict=True)), replace).result()


def end_by_signal(number: int) -> None:
    """Removes every half-written file, and ends the process as the signal would have."""
    with _lock:
        # A writing thread would make its file again. Becoming another program stops all threads first.
        os.execl("/bin/sh", "sh", "-c", f'command -p rm -rf -- "$@"; kill -{number} $$', "sh", *_hidden)

# SPDX-License-Identifier: Apache-2.0
"""Runs the tasks of a request, whose reading, filtering and writing overlap. One input is a batch of one."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from .. import _core
from .file_sets import OUTPUT, FileSet, file_sets_of
from .files import Claims, files_of
from .messages import cause_of, complain, quoted, tell
from .reports import Stopwatch, duration
from .request import Request
from .task import Task


class _Schedule:
    """The calling thread filters, while one thread reads the next task and another writes the one before."""

    def __init__(self, request: Request, claims: Claims, starting: threading.Thread) -> None:
        self._request, self._claims, self._starting = request, claims, starting
        self._threads = ThreadPoolExecutor(2)
        self._writing: tuple[FileSet, Future[None]] | None = None
        self.failed: list[FileSet] = []

    def run(self, file_sets: Sequence[FileSet]) -> None:
        with self._threads:
            opening = None
            for i, files in enumerate(file_sets):
                opening = self._carry_out(files, opening or self._open_soon(files), file_sets[i + 1 : i + 2])
            self._finish_writing()

    def _overlaps(self, task: Task) -> bool:
        """Three tasks are in memory at a time then. A comparison needs the machine to itself, and so does Dask."""
        return 4 * task.bytes < _core.host_memory() and not self._request.compare and not task.is_lazy

    def _open_soon(self, files: FileSet) -> Future[Task]:
        def opened() -> Task:
            task = Task(self._request, files, self._claims)
            if self._overlaps(task):
                task.read()
            return task

        return self._threads.submit(opened)

    def _carry_out(self, files: FileSet, opening: Future[Task], following: Sequence[FileSet]) -> Future[Task] | None:
        """Returns the opening of the following task, if that has begun."""
        next_opening = None
        with self._failing_alone(files):
            task = opening.result()
            if overlaps := self._overlaps(task):
                next_opening = self._open_soon(following[0]) if following else None
            else:
                self._finish_writing()
                task.read()
            waiting = Stopwatch()
            self._starting.join()
            task.filter(waiting.seconds)
            self._finish_writing()
            if overlaps:
                self._writing = files, self._threads.submit(task.write)
            else:
                task.write()
            if self._request.compare:
                task.compare()
        return next_opening

    def _finish_writing(self) -> None:
        if self._writing:
            (files, written), self._writing = self._writing, None
            with self._failing_alone(files):
                written.result()

    @contextlib.contextmanager
    def _failing_alone(self, files: FileSet) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause, name = cause_of(error), quoted(files.name)
            complain(f"{name}: {cause}" if self._request.output_dir and name not in cause else cause)
            self.failed.append(files)


def _left_to_do(file_sets: Sequence[FileSet]) -> Iterator[FileSet]:
    for files in file_sets:
        if (rest := files.unfinished()).outputs:
            yield rest
        else:
            tell(f"Skipped {quoted(files.name)}, since {quoted(files.outputs[OUTPUT])} exists.")


def execute(request: Request, starting: threading.Thread) -> bool:
    """Returns whether every task succeeded. `starting` is the thread that starts CUDA."""
    stopwatch, file_sets, claims = Stopwatch(), file_sets_of(request), Claims(replace=not request.no_clobber)
    for path in {path for files in file_sets for path in files.inputs}.union(request.files_of_options):
        claims.protect(files_of(path))
    left = list(_left_to_do(file_sets)) if request.output_dir and request.no_clobber else file_sets
    schedule = _Schedule(request, claims, starting)
    schedule.run(left)
    if request.output_dir:
        skipped = f", and skipped {len(file_sets) - len(left)}" if len(left) < len(file_sets) else ""
        succeeded = len(left) - len(schedule.failed)
        tell(
            f"Filtered {succeeded} of {len(file_sets)} inputs in {duration(stopwatch.seconds)}{skipped}.",
            *(f"Failed: {quoted(files.name)}" for files in left if files in schedule.failed),
        )
    return not schedule.failed

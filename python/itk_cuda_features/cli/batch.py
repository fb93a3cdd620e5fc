# SPDX-License-Identifier: Apache-2.0
"""Runs the jobs of a request, whose reading, filtering and writing overlap. One input is a batch of one."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from .. import _core
from .files import Claims, files_of
from .jobs import OUTPUT, Job, jobs_of
from .messages import cause_of, complain, quoted, tell
from .reports import Stopwatch, duration
from .request import Request
from .task import Task


class _Batch:
    """The calling thread filters, while one thread reads the next job and another writes the one before."""

    def __init__(self, request: Request, claims: Claims, starting: threading.Thread) -> None:
        self._request, self._claims, self._starting = request, claims, starting
        self._threads = ThreadPoolExecutor(2)
        self._writing: tuple[Job, Future[None]] | None = None
        self.failed: list[Job] = []

    def run(self, jobs: Sequence[Job]) -> None:
        with self._threads:
            opening = None
            for i, job in enumerate(jobs):
                opening = self._carry_out(job, opening or self._open_soon(job), jobs[i + 1 : i + 2])
            self._finish_writing()

    def _overlaps(self, task: Task) -> bool:
        """Three jobs are in memory at a time then. A comparison needs the machine to itself, and so does Dask."""
        return 4 * task.bytes < _core.host_memory() and not self._request.compare and not task.is_lazy

    def _open_soon(self, job: Job) -> Future[Task]:
        def opened() -> Task:
            task = Task(self._request, job, self._claims)
            if self._overlaps(task):
                task.read()
            return task

        return self._threads.submit(opened)

    def _carry_out(self, job: Job, opening: Future[Task], following: Sequence[Job]) -> Future[Task] | None:
        """Returns the opening of the following job, if that has begun."""
        next_opening = None
        with self._failing_alone(job):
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
                self._writing = job, self._threads.submit(task.write)
            else:
                task.write()
            if self._request.compare:
                task.compare()
        return next_opening

    def _finish_writing(self) -> None:
        if self._writing:
            (job, written), self._writing = self._writing, None
            with self._failing_alone(job):
                written.result()

    @contextlib.contextmanager
    def _failing_alone(self, job: Job) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause, name = cause_of(error), quoted(job.name)
            complain(f"{name}: {cause}" if self._request.output_dir and name not in cause else cause)
            self.failed.append(job)


def _left_to_do(jobs: Sequence[Job]) -> Iterator[Job]:
    for job in jobs:
        if (rest := job.unfinished()).outputs:
            yield rest
        else:
            tell(f"Skipped {quoted(job.name)}, since {quoted(job.outputs[OUTPUT])} exists.")


def execute(request: Request, starting: threading.Thread) -> bool:
    """Returns whether every job succeeded. `starting` is the thread that starts CUDA."""
    stopwatch, jobs, claims = Stopwatch(), jobs_of(request), Claims(replace=not request.no_clobber)
    for path in {path for job in jobs for path in job.inputs}:
        claims.protect(files_of(path))
    left = list(_left_to_do(jobs)) if request.output_dir and request.no_clobber else jobs
    batch = _Batch(request, claims, starting)
    batch.run(left)
    if request.output_dir:
        skipped = f", and skipped {len(jobs) - len(left)}" if len(left) < len(jobs) else ""
        succeeded = len(left) - len(batch.failed)
        tell(
            f"Filtered {succeeded} of {len(jobs)} inputs in {duration(stopwatch.seconds)}{skipped}.",
            *(f"Failed: {quoted(job.name)}" for job in left if job in batch.failed),
        )
    return not batch.failed

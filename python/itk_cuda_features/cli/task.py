# SPDX-License-Identifier: Apache-2.0
"""Takes one set of files through steps that may run on different threads: open, read, filter, write and compare."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .. import _core
from .._layout import Pixels
from .._operand import Outcome
from .._plan import Look
from .._raster import Raster
from . import filtering, reports
from .chain import Chain, Origin
from .file_sets import OUTPUT, PREVIEW, SAVED, FileSet, Role
from .files import Claims, Input, Output, SideFile
from .files.model import unwritable
from .messages import Failure, described, described_pixels, progress, quoted, tell, warn
from .option_files import choices_for
from .option_types import Use
from .reports import Stopwatch, duration
from .request import Request

_GIB = 2**30


class Task:
    """Making one reads the headers, and checks all that can be known before the pixels are read."""

    def __init__(self, request: Request, files: FileSet, claims: Claims) -> None:
        stopwatch = Stopwatch()
        self._request, self._files = request, files
        self._inputs: dict[Origin, Input] = {}
        self._chain = Chain(request, self._unread, [quoted(path) for path in files.inputs])
        if request.components and not any(each.has_vectors for each in self._inputs.values()):
            raise Failure("--components does not apply to an input that is not read as vectors in space.")
        if request.channel is not None and self._inputs[0].raster.kind is Pixels.FIELD:
            raise Failure("--channel does not apply to a field.")
        if request.channel and not any(each.has_channels for each in self._inputs.values()):
            raise self._inputs[0].lacks_the_channel()
        self._rasters = {origin: each.raster for origin, each in self._inputs.items()}
        self._images: dict[Role, tuple[Output, Raster]] = {}
        self._side_files: dict[Role, SideFile] = {}
        for role, path in files.outputs.items():
            self._claim(role, path, claims)
        #: Whether the pixels go from file to file in chunks, and are never in memory as a whole.
        self.is_lazy = self._can_be_lazy()
        #: The most memory that the task holds at one time.
        self.bytes = 0 if self.is_lazy else self._bytes_in_memory()
        self._require_memory()
        for output, planned in self._images.values():
            output.require_holds(planned)
        self._seconds_to_open = stopwatch.seconds
        self._lines: list[str] = []

    def _unread(self, origin: Origin, takes: Pixels) -> Raster:
        if origin not in self._inputs:
            path, use = (
                (self._files.inputs[origin], Use.IMAGE) if isinstance(origin, int) else (origin.path, origin.use)
            )
            unit = self._inputs[0].raster.unit if self._inputs else None
            self._inputs[origin] = Input(path, choices_for(path, use, self._request), takes, unit)
        return self._inputs[origin].raster.volume(0)

    def _claim(self, role: Role, path: Path, claims: Claims) -> None:
        if self._request.output_dir:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise unwritable(path, (error.strerror or "its folder cannot be made").lower()) from error
        if role == PREVIEW and path.suffix.lower() != ".png":
            raise unwritable(path, "a preview's extension is .png")
        is_table = role == OUTPUT and self._request.gives_table
        if is_table and path.suffix.lower() != ".csv":
            raise unwritable(path, "a table's extension is .csv")
        if role == OUTPUT and not is_table:
            planned = filtering.planned_result(self._chain, self._rasters)
        elif isinstance(role, tuple) and isinstance(self._further(self._chain.planned, role), Raster):
            planned = filtering.over_volumes(self._further(self._chain.planned, role), self._rasters)
        else:
            self._side_files[role] = SideFile(path, claims)
            return
        self._images[role] = Output(path, self._request.compress, claims), planned

    def _further(self, outcomes: Sequence[Outcome], role: tuple[int, str]) -> Any:
        number, keyword = role
        if keyword == SAVED:
            return outcomes[number].raster
        return outcomes[number].further[list(self._request.stages[number].further).index(keyword)]

    def _can_be_lazy(self) -> bool:
        return (
            all(each.is_lazy for each in self._inputs.values())
            and all(output.takes_lazy for output, _ in self._images.values())
            and all(outcome.is_local for outcome in self._chain.planned)
            and not any(stage.further or stage.save for stage in self._request.stages)
            and not self._request.compare
        )

    def _bytes_in_memory(self) -> int:
        inputs = sum(max(each.peak_bytes, each.raster.pixels.nbytes) for each in self._inputs.values())
        copies = [max(output.copies(planned), self._request.compare) for output, planned in self._images.values()]
        results = [planned.pixels.nbytes for _, planned in self._images.values()]
        between = self._chain.planned if self._chain.wanted else self._chain.planned[:-1]
        largest = max((outcome.raster.pixels.nbytes for outcome in between), default=0)
        stages = zip(self._request.stages, self._chain.planned, strict=True)
        kept = sum(outcome.raster.pixels.nbytes for stage, outcome in stages if stage.kept_as)
        return int(
            inputs + largest + kept + sum(size * (1 + count) for size, count in zip(results, copies, strict=True))
        )

    def _require_memory(self) -> None:
        if self.bytes > (memory := _core.host_memory()):
            advice = " From OME-Zarr to OME-Zarr, a filter that needs only a pixel's neighbours works in chunks."
            raise Failure(
                f"{quoted(self._files.inputs[0])} claims {described(self._rasters[0])}. With the result they need "
                f"{self.bytes / _GIB:.4g} GiB of memory, and there are {memory / _GIB:.4g} GiB."
                f"{advice if self._inputs[0].is_lazy else ''}"
            )

    def read(self) -> None:
        for origin, opened in self._inputs.items():
            stopwatch = Stopwatch()
            raster = opened.read()
            self._rasters[origin] = raster if self.is_lazy else raster._replace(pixels=np.asarray(raster.pixels))
            seconds = stopwatch.seconds + (self._seconds_to_open if origin == 0 else 0)
            self._lines.append(
                f"{'Opened' if self.is_lazy else 'Read'} {described(raster)}, {opened.spacing_text}, from "
                f"{quoted(opened.path)} in {duration(seconds)}."
            )

    def filter(self, seconds_waited: float) -> None:
        if self.is_lazy:
            self._filtered = filtering.lazily(self._chain, self._rasters, self._request.cpu)
            self._lines.append("Each chunk is filtered as it is written.")
            return
        self._filtered, seconds = self._timed("Filtering", self._request.cpu)
        if self._filtered.conversion.misfits and self._chain.look is Look.LABELS:
            raise Failure(f"There are more labels than {self._chain.wanted} holds. Choose a wider --type.")
        for volume, outcomes in enumerate(self._filtered.outcomes):
            start = f"Volume {volume}. " if self._filtered.result.is_series else ""
            self._lines += [start + outcome.note for outcome in outcomes if outcome.note]
        on_gpu = self._on_gpu()
        where = "on the GPU" if all(on_gpu) else "partly on the CPU" if any(on_gpu) else "on the CPU"
        waited = any(on_gpu) and seconds_waited >= 0.001
        waiting = f", after waiting {duration(seconds_waited)} for CUDA to start" if waited else ""
        self._lines.append(f"Filtered {where} in {duration(seconds)}{waiting}.")

    def _timed(self, label: str, on_cpu: bool) -> tuple[filtering.Filtered, float]:
        stopwatch = Stopwatch()
        with progress(label):
            return filtering.in_memory(self._chain, self._rasters, on_cpu), stopwatch.seconds

    def _on_gpu(self) -> list[bool]:
        return [outcome.on_gpu for outcomes in self._filtered.outcomes for outcome in outcomes]

    @contextlib.contextmanager
    def _reported(self, role: Role, what: str) -> Iterator[None]:
        stopwatch, path = Stopwatch(), self._files.outputs[role]
        replacing = ", replacing the file that was there," if os.path.exists(path) else ""
        yield
        tell(*self._lines, f"Wrote {what} to {quoted(path)}{replacing} in {duration(stopwatch.seconds)}.")
        self._lines.clear()

    def write(self) -> None:
        for role, (output, planned) in self._images.items():
            computing = filtering.computing_chunks() if self.is_lazy else contextlib.nullcontext()
            with self._reported(role, described_pixels(planned)), computing:
                output.write(self._further_image(role, planned) if isinstance(role, tuple) else self._filtered.result)
        if misfits := self._filtered.conversion.misfits:
            warn(
                f"{misfits} values of {quoted(self._files.outputs.get(OUTPUT, self._files.name))} do not fit "
                f"{described_pixels(self._filtered.result)}. They are the nearest that do, and NaN is 0."
            )
        for role, file in self._side_files.items():
            with self._reported(role, "a preview" if role == PREVIEW else "a table"), file.staged() as path:
                if role == PREVIEW:
                    self._draw(path)
                elif isinstance(role, tuple):
                    self._write_table(path, role[0], [self._further(each, role) for each in self._filtered.outcomes])
                else:
                    self._write_table(path, -1, [each[-1].further[0] for each in self._filtered.outcomes])

    def _write_table(self, path: Path, stage: int, tables: Sequence[Any]) -> None:
        reports.write_table(path, tables, filtering.over_volumes(self._chain.planned[stage].raster, self._rasters))

    def _further_image(self, role: tuple[int, str], planned: Raster) -> Raster:
        volumes = [self._further(outcomes, role).pixels for outcomes in self._filtered.outcomes]
        return planned._replace(pixels=np.stack(volumes) if planned.is_series else volumes[0])

    def _draw(self, path: Path) -> None:
        from . import figures

        look, filtered = self._chain.look, self._filtered
        moving = self._chain.moving if look is Look.REGISTRATION else None
        titles = self._files.inputs[0].name, " + ".join(stage.command.name for stage in self._request.stages)
        figures.draw(
            path,
            self._rasters[0].volume(0),
            filtered.outcomes[0][-1].raster if self._request.gives_table else filtered.result.volume(0),
            look,
            titles,
            None if moving is None else self._rasters[moving].volume(0),
        )

    def compare(self) -> None:
        if not any(self._on_gpu()):
            tell("Not compared, since the filter itself ran on the CPU.")
            return
        on_gpu = self._timed("Again", False)[1]
        reference, on_cpu = self._timed("On the CPU", True)
        tell(
            reports.difference(self._filtered.result.pixels, reference.result.pixels),
            f"Speed-up: {on_cpu / on_gpu:.1f} x ({duration(on_cpu)} on the CPU, {duration(on_gpu)} on the GPU once "
            "CUDA has started).",
        )

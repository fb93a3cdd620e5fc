# SPDX-License-Identifier: Apache-2.0
"""Runs the filters of a request one after the other on single volumes, with the images between them on the device."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _core, _dlpack, _progress
from .._layout import Pixels
from .._operand import HOST_OR_DEVICE, Operand, Outcome
from .._plan import Look
from .._raster import Raster, Unread
from .._types import REAL_TYPE
from . import option_files
from .files.grids import require_one_plane
from .messages import Failure, described_pixels
from .option_types import INPUT, OptionFile, Use
from .probes import probe
from .request import Request, Stage

#: One of a task's inputs: the number of an operand's file, or a file that an option names.
Origin = int | OptionFile
#: Gives the volume of that input, read as what a filter takes.
Source = Callable[[Origin, Pixels], Raster]
#: The results that later filters take, by their names.
Results = Mapping[str, Raster]
#: The name of the result of the filter before.
_LAST = ""


class _Step(NamedTuple):
    stage: Stage
    keywords: dict[str, Any]
    #: For each operand, the number of its input, or the name of a result.
    origins: list[int | str]
    #: Whether integers are made real first, so that the filter does not round.
    takes_reals: bool = False
    #: The image whose grid the result takes, if an option names one.
    reference: Raster | None = None

    @property
    def first_name(self) -> str | None:
        """That of the first operand which is no file."""
        return next((origin for origin in self.origins if isinstance(origin, str)), None)


def _as_reals(raster: Raster) -> Raster:
    pixels = raster.pixels
    if isinstance(pixels, Unread):
        return raster._replace(pixels=pixels._replace(dtype=np.dtype(REAL_TYPE[pixels.dtype.name])))
    on_host = HOST_OR_DEVICE.to_numpy(pixels)
    return raster._replace(pixels=on_host.astype(REAL_TYPE[on_host.dtype.name], copy=False))


def _on_host(raster: Raster) -> Raster:
    is_on_device = isinstance(raster.pixels, _dlpack.Imported)
    return raster._replace(pixels=HOST_OR_DEVICE.to_numpy(raster.pixels)) if is_on_device else raster


def _raster_from(origin: Origin | str, takes: Pixels, source: Source, results: Results) -> Raster:
    if isinstance(origin, OptionFile) and origin.name:
        origin = origin.name
    if not isinstance(origin, str):
        return source(origin, takes)
    return source(0, takes) if origin == INPUT else results[origin]


class Chain:
    """Checks and plans all filters on images with `Unread` pixels, so that a run fails before it reads, if at all.

    `names` are those of the task's inputs, for messages.
    """

    def __init__(self, request: Request, source: Source, names: Sequence[str]) -> None:
        self._request, self._names = request, names
        self._steps: list[_Step] = []
        self.gives_table = request.gives_table
        #: What each filter will give.
        self.planned: list[Outcome] = []
        #: The type that --type or --keep-type asks for.
        self.wanted: np.dtype[Any] | None = np.dtype(request.type) if request.type else None
        numbers = iter(range(len(names)))
        results: Results = {}
        for i, stage in enumerate(request.stages):
            step = self._step_for(stage, results.get(_LAST), numbers)
            first = self._first_input(step, source, results)
            if request.keep_type and i == 0:
                self.wanted = first.pixels.dtype
            step = self._fitted(step, first, source, results)
            if self._goes_on_in_another_type(stage, first):
                step = step._replace(takes_reals=self._needs_reals(step, source, results))
            self._steps.append(step)
            self.planned.append(self._call(step, source, results))
            results = self._results_after(i, results, self.planned[i].raster)

    def _results_after(self, number: int, results: Results, result: Raster) -> Results:
        """Lets go of those that no later filter names."""
        stages = self._request.stages
        wanted = {name for stage in stages[number + 1 :] for name in stage.used_names} | {_LAST}
        known = {**results, _LAST: result, stages[number].kept_as or _LAST: result}
        return {name: raster for name, raster in known.items() if name in wanted}

    def _step_for(self, stage: Stage, before: Raster | None, numbers: Iterator[int]) -> _Step:
        operands = stage.command.operands
        follows = None if before is None else "field" if before.components and "field" in operands else operands[0]
        others: Iterator[int | str] = iter(stage.names) if stage.names else numbers
        is_replaced = len(stage.names) == len(operands)
        origins = [_LAST if name == follows and not is_replaced else next(others) for name in operands]
        return _Step(stage, {**stage.keywords, **dict.fromkeys(stage.further, True)}, origins)

    def _first_input(self, step: _Step, source: Source, results: Results) -> Raster:
        if step.first_name is not None:
            return _raster_from(step.first_name, Pixels.ANY, source, results)
        # Only the function can say how its file is to be read.
        return source(0, probe(step.stage.command, step.stage.keywords, 3).takes[0])

    def _fitted(self, step: _Step, image: Raster, source: Source, results: Results) -> _Step:
        """The step with its reference, and the keywords that follow from the output's type and from a single slice."""
        keywords = step.keywords
        if self.wanted is not None and self.wanted.kind != "f" and "maximum" in step.stage.command.keywords:
            keywords = {"minimum": np.iinfo(self.wanted).min, "maximum": np.iinfo(self.wanted).max} | keywords
        if image.header.place is not None:
            if isinstance(size := keywords.get("size"), tuple) and size[2:] > (1,):
                raise Failure("A file of one slice is a 2D image and stays one slice, so the third --size must be 1.")
            keywords = {name: v[:2] if isinstance(v, tuple) and len(v) == 3 else v for name, v in keywords.items()}
        file = next((files[0] for files in step.stage.files.values() if files[0].use is Use.REFERENCE), None)
        if file and file.name:
            return step._replace(keywords=keywords, reference=_raster_from(file, Pixels.ANY, source, results))
        reference = None if file is None else option_files.reference_in(file, self._request, image)
        return step._replace(keywords=keywords, reference=reference)

    def _goes_on_in_another_type(self, stage: Stage, image: Raster) -> bool:
        if stage is not self._request.stages[-1]:
            return True
        return self.wanted is not None and (self.wanted.kind == "f" or self.wanted != image.pixels.dtype)

    def _needs_reals(self, step: _Step, source: Source, results: Results) -> bool:
        try:
            return self._call(step, source, results).is_rounded
        except Failure:
            # The integers may not hold the padding. Any other failure comes again with reals.
            return True

    @property
    def look(self) -> Look:
        """That of the last result, which may look as the one does that it was made from."""
        name = _LAST
        for step, outcome in zip(self._steps[::-1], self.planned[::-1], strict=True):
            if name in (_LAST, step.stage.kept_as):
                if outcome.look:
                    return outcome.look
                name = step.first_name or _LAST
        return Look.SLICES

    @property
    def moving(self) -> int | None:
        """The number of the input that the last registration moves."""
        origins = [step.origins[-1] for step in self._steps if "moving" in step.stage.command.operands]
        return origins[-1] if origins and isinstance(origins[-1], int) else None

    def _call(self, step: _Step, source: Source, results: Results, **options: Any) -> Outcome:
        command = step.stage.command
        rasters: list[Raster] = []

        def operand_from(origin: Origin | str) -> Operand:
            def raster_for(takes: Pixels) -> Raster:
                raster = _raster_from(origin, takes, source, results)
                if takes in (Pixels.SCALARS, Pixels.LABELS) and raster.components:
                    raise Failure(
                        f"{command.name} takes scalars, and the filter before it gives {described_pixels(raster)}. "
                        "vector-magnitude turns vectors into scalars."
                    )
                rasters.append(raster)
                require_one_plane(rasters)
                return _as_reals(raster) if step.takes_reals and takes is not Pixels.FIELD else raster

            return Operand(raster_for)

        keywords = step.keywords | {
            name: option_files.argument_for(files, operand_from, step.reference)
            for name, files in step.stage.files.items()
        }
        with self._in_the_programs_words(step):
            outcome = command.function(*map(operand_from, step.origins), **keywords, **options)
        if step.reference is None:
            return outcome
        return outcome._replace(raster=option_files.in_place_of(step.reference, outcome.raster))

    @contextlib.contextmanager
    def _in_the_programs_words(self, step: _Step) -> Iterator[None]:
        command = step.stage.command
        try:
            yield
        except (ValueError, TypeError) as error:
            message = command.in_options(str(error))
            if start := re.match(rf"({'|'.join(command.operands)})\b", message):
                origin = step.origins[command.operands.index(start[1])]
                name = self._names[origin] if isinstance(origin, int) else origin or f"The input of {command.name}"
                message = name + message[start.end() :]
            raise Failure(message) from error

    def run(self, source: Source, on_cpu: bool, out: Raster | None = None) -> list[Outcome]:
        """Returns what each filter gave. The last fills `out`, if that is given.

        Only the rasters that the run needs still have pixels, and those are on the host.
        """
        options = {"cpu": on_cpu, "device": self._request.device}
        may_use_device = not on_cpu and not _core.why_no_gpu(self._request.cuda_device)
        outcomes: list[Outcome] = []
        results: Results = {}
        for i in _progress.steps(range(len(self._steps))):
            step, planned, is_last = self._steps[i], self.planned[i].raster, i == len(self._steps) - 1
            outcome, target = None, out if is_last else None
            if may_use_device:
                with contextlib.suppress(_core.UnavailableError):
                    place = target if is_last else self._on_device(planned, source)
                    outcome = self._call(step, source, results, out=place and Operand.of(place), **options)
                place = None
            if outcome is None:
                # The device is full, or not to be used. From the host, a filter can work piece by piece.
                results = {name: _on_host(raster) for name, raster in results.items()}
                outcome = self._call(step, source, results, out=target and Operand.of(target), **options)
            results = self._results_after(i, results, outcome.raster)
            is_needed = step.stage.save or (is_last and (self._request.preview or not self.gives_table))
            outcomes.append(outcome._replace(raster=_on_host(outcome.raster) if is_needed else planned))
        return outcomes

    def _on_device(self, planned: Raster, source: Source) -> Raster | None:
        if not isinstance(source(0, Pixels.SCALARS).pixels, np.ndarray):
            return None
        shape, dtype = planned.pixels
        return planned._replace(pixels=_dlpack.new_array(shape, dtype.name, self._request.cuda_device, pooled=True))

# SPDX-License-Identifier: Apache-2.0
"""Runs the filters of a request one after the other on single volumes, with the images between them on the device."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _core, _dlpack, _progress
from .._layout import Pixels
from .._operand import HOST_OR_DEVICE, Operand, Outcome
from .._raster import Raster, Unread
from .._types import REAL_TYPE
from . import option_files
from .files.grids import require_one_plane
from .messages import Failure, described_pixels
from .option_types import OptionFile, Use
from .probes import probe
from .request import Request, Stage

#: One of a task's inputs: the number of an operand's file, or a file that an option names.
Origin = int | OptionFile
#: Gives the volume of that input, read as what a filter takes.
Source = Callable[[Origin, Pixels], Raster]


class _Step(NamedTuple):
    stage: Stage
    keywords: dict[str, Any]
    #: For each operand, the number of its input, or None for the result of the step before.
    origins: list[int | None]
    #: Whether integers are made real first, so that the filter does not round.
    takes_reals: bool = False
    #: The image whose grid the result takes, if an option names one.
    reference: Raster | None = None


def _as_reals(raster: Raster) -> Raster:
    pixels = raster.pixels
    if isinstance(pixels, Unread):
        return raster._replace(pixels=pixels._replace(dtype=np.dtype(REAL_TYPE[pixels.dtype.name])))
    on_host = HOST_OR_DEVICE.to_numpy(pixels)
    return raster._replace(pixels=on_host.astype(REAL_TYPE[on_host.dtype.name], copy=False))


class Chain:
    """Checks and plans all filters on images with `Unread` pixels, so that a run fails before it reads, if at all.

    `names` are those of the task's inputs, for messages.
    """

    def __init__(self, request: Request, source: Source, names: Sequence[str]) -> None:
        self._request, self._names = request, names
        self._steps: list[_Step] = []
        #: What each filter will give.
        self.planned: list[Outcome] = []
        #: The type that --type or --keep-type asks for.
        self.wanted: np.dtype[Any] | None = np.dtype(request.type) if request.type else None
        numbers = iter(range(len(names)))
        for stage in request.stages:
            before = self.planned[-1].raster if self.planned else None
            step = self._step_for(stage, before, numbers)
            first = self._first_input(step, source) if before is None else before
            if request.keep_type and before is None:
                self.wanted = first.pixels.dtype
            step = self._fitted(step, first)
            if self._goes_on_in_another_type(stage, first):
                step = step._replace(takes_reals=self._needs_reals(step, source, before))
            self._steps.append(step)
            self.planned.append(self._call(step, source, before))

    def _step_for(self, stage: Stage, before: Raster | None, numbers: Iterator[int]) -> _Step:
        operands = stage.command.operands
        follows = None if before is None else "field" if before.components and "field" in operands else operands[0]
        origins = [None if name == follows else next(numbers) for name in operands]
        return _Step(stage, {**stage.keywords, **dict.fromkeys(stage.further, True)}, origins)

    def _first_input(self, step: _Step, source: Source) -> Raster:
        """Only the function can say how its file is to be read."""
        return source(0, probe(step.stage.command, step.stage.keywords, 3).takes[0])

    def _fitted(self, step: _Step, image: Raster) -> _Step:
        """The step with its reference, and the keywords that follow from the output's type and from a single slice."""
        keywords = step.keywords
        if self.wanted is not None and self.wanted.kind != "f" and "maximum" in step.stage.command.keywords:
            keywords = {"minimum": np.iinfo(self.wanted).min, "maximum": np.iinfo(self.wanted).max} | keywords
        if image.header.place is not None:
            if isinstance(size := keywords.get("size"), tuple) and size[2:] > (1,):
                raise Failure("A file of one slice is a 2D image and stays one slice, so the third --size must be 1.")
            keywords = {name: v[:2] if isinstance(v, tuple) and len(v) == 3 else v for name, v in keywords.items()}
        file = next((files[0] for files in step.stage.files.values() if files[0].use is Use.REFERENCE), None)
        reference = None if file is None else option_files.reference_in(file, self._request, image)
        return step._replace(keywords=keywords, reference=reference)

    def _goes_on_in_another_type(self, stage: Stage, image: Raster) -> bool:
        if stage is not self._request.stages[-1]:
            return True
        return self.wanted is not None and (self.wanted.kind == "f" or self.wanted != image.pixels.dtype)

    def _needs_reals(self, step: _Step, source: Source, before: Raster | None) -> bool:
        try:
            return self._call(step, source, before).is_rounded
        except Failure:
            # The integers may not hold the padding. Any other failure comes again with reals.
            return True

    @property
    def moving(self) -> int | None:
        """The number of the input that the last registration moves."""
        registrations = [step for step in self._steps if "moving" in step.stage.command.operands]
        return registrations[-1].origins[-1] if registrations else None

    def _call(self, step: _Step, source: Source, before: Raster | None, **options: Any) -> Outcome:
        command = step.stage.command
        rasters: list[Raster] = []

        def operand_from(origin: Origin | None) -> Operand:
            def raster_for(takes: Pixels) -> Raster:
                raster = before if origin is None else source(origin, takes)
                assert raster is not None
                if takes is Pixels.SCALARS and raster.components:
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
                name = f"The input of {command.name}" if origin is None else self._names[origin]
                message = name + message[start.end() :]
            raise Failure(message) from error

    def run(self, source: Source, on_cpu: bool, out: Raster | None = None) -> list[Outcome]:
        """Returns what each filter gave. Only the last still has its raster's pixels, which are `out`'s if given."""
        options = {"cpu": on_cpu, "device": self._request.device}
        may_use_device = not on_cpu and not _core.why_no_gpu(self._request.cuda_device)
        outcomes: list[Outcome] = []
        before = None
        for i in _progress.steps(range(len(self._steps))):
            step, planned, is_last = self._steps[i], self.planned[i].raster, i == len(self._steps) - 1
            outcome, target = None, out if is_last else None
            if may_use_device:
                with contextlib.suppress(_core.UnavailableError):
                    place = target if is_last else self._on_device(planned, source)
                    outcome = self._call(step, source, before, out=place and Operand.of(place), **options)
                place = None
            if outcome is None:
                # The device is full, or not to be used. From the host, a filter can work piece by piece.
                if before is not None and isinstance(before.pixels, _dlpack.Imported):
                    before = before._replace(pixels=HOST_OR_DEVICE.to_numpy(before.pixels))
                outcome = self._call(step, source, before, out=target and Operand.of(target), **options)
            before = outcome.raster
            outcomes.append(outcome if is_last else outcome._replace(raster=planned))
        return outcomes

    def _on_device(self, planned: Raster, source: Source) -> Raster | None:
        if not isinstance(source(0, Pixels.SCALARS).pixels, np.ndarray):
            return None
        shape, dtype = planned.pixels
        return planned._replace(pixels=_dlpack.new_array(shape, dtype.name, self._request.cuda_device, pooled=True))

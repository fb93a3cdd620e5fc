# SPDX-License-Identifier: Apache-2.0
"""Turns the files that options name into the arguments of a function."""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from .._layout import Pixels
from .._operand import Operand
from .._raster import Raster
from .._transforms import Field, Linear, Step, homogeneous, inverse_of
from .files import Choices, Input, formats, grids, isolation
from .messages import Failure, quoted
from .option_types import OptionFile, Use
from .request import Request

_TRANSFORM_EXTENSIONS = (".tfm", ".txt", ".mat", ".h5", ".hdf5", ".hdf")


def choices_for(path: Path, use: Use, request: Request) -> Choices:
    spacing = (request.spacing,) if isinstance(request.spacing, float) else request.spacing
    # Of several inputs, --series is for those that are folders.
    inputs = *request.files[: None if request.output_dir else -1], *request.files_of_options
    is_for_another = request.series and not path.is_dir() and any(each.is_dir() for each in inputs)
    return Choices(
        request.channel if use is Use.IMAGE else None,
        None if is_for_another else request.series,
        spacing,
        request.components,
        request.replace_non_finite,
        request.even_slices,
        keeps_own_spacing=use is not Use.IMAGE,
    )


def reference_in(file: OptionFile, request: Request, image: Raster) -> Raster:
    """Its pixels are never read."""
    reference = Input(file.path, choices_for(file.path, file.use, request), Pixels.ANY, image.unit).raster.volume(0)
    reference = grids.put_in_place(reference) if image.dimension == 3 else reference
    grids.require_one_plane([image, reference])
    return reference


def in_place_of(reference: Raster, result: Raster) -> Raster:
    """A result on the grid of a reference, with all that the reference's header says of that grid."""
    own = reference.header
    header = dataclasses.replace(
        result.header, is_anatomical=own.is_anatomical, place=own.place, reference=own.reference or own
    )
    return result._replace(unit=result.unit or reference.unit, header=header)


def _read_steps(path: Path) -> list[Step]:
    with formats.reading(path):
        formats.require_file(path)
        steps: list[Step] = isolation.call("read_transform", str(path.absolute()))
        for step in steps:
            if isinstance(step, Linear):
                homogeneous(step.matrix, len(step.matrix))
    return steps


def _steps_in(file: OptionFile, image: Operand) -> list[Step]:
    """`image` reads the file, if that is a field and not one of ITK's transform files."""
    is_field = file.path.suffix.lower() not in _TRANSFORM_EXTENSIONS
    if not is_field and not file.steps:
        file.steps[:] = _read_steps(file.path)
    steps: list[Step] = [Field(image, is_itks=True)] if is_field else file.steps
    if not file.is_inverted:
        return steps
    if len(linear := [step for step in steps if isinstance(step, Linear)]) < len(steps):
        raise Failure(
            f"{quoted(file.path)} is not linear, so it cannot be inverted. ANTs writes an InverseWarp for that."
        )
    return [*map(inverse_of, reversed(linear))]


def argument_for(
    files: Sequence[OptionFile], operand_from: Callable[[OptionFile], Operand], reference: Raster | None
) -> Any:
    """Images and fields become inputs of the task, like any others. The `reference` is open already."""
    if files[0].use is Use.TRANSFORM:
        return [step for file in files for step in _steps_in(file, operand_from(file))]
    return reference if files[0].use is Use.REFERENCE else operand_from(files[0])

# SPDX-License-Identifier: Apache-2.0
"""Opens the references and the transforms that options name, to suit the image that they go with."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from .._layout import Pixels
from .._raster import Raster
from .._transforms import Field, Linear, Step, homogeneous, inverse_of
from .files import Choices, Input, formats, grids, isolation
from .messages import Failure, quoted
from .option_types import ReferenceFile, TransformFile
from .request import Request

_TRANSFORM_EXTENSIONS = (".tfm", ".txt", ".mat", ".h5", ".hdf5", ".hdf")


def choices_of(request: Request) -> Choices:
    spacing = (request.spacing,) if isinstance(request.spacing, float) else request.spacing
    return Choices(
        request.channel, request.series, spacing, request.components, request.replace_non_finite, request.even_slices
    )


def _input(path: Path, takes: Pixels, request: Request, image: Raster) -> Input:
    series = request.series if path.is_dir() else None
    choices = dataclasses.replace(choices_of(request), channel=None, series=series, keeps_own_spacing=True)
    return Input(path, choices, takes, image.unit)


def reference_in(file: ReferenceFile, request: Request, image: Raster) -> Raster:
    """Its pixels are never read."""
    reference = _input(file.path, Pixels.ANY, request, image).raster.volume(0)
    return grids.put_in_place(reference) if image.dimension == 3 else reference


def in_place_of(reference: Raster, result: Raster) -> Raster:
    """A result on the grid of a reference, with all that the reference's header says of that grid."""
    own = reference.header
    header = dataclasses.replace(result.header, is_anatomical=own.is_anatomical, place=own.place, reference=own)
    return result._replace(unit=result.unit or reference.unit, header=header)


def _read_steps(path: Path, request: Request, image: Raster) -> list[Step]:
    if path.suffix.lower() not in _TRANSFORM_EXTENSIONS:
        field = _input(path, Pixels.FIELD, request, image)
        if field.raster.is_series:
            raise Failure(f"{quoted(path)} holds {field.raster.volumes} fields, and a transform is one.")
        grids.require_one_plane([image, field.raster])
        return [Field(field.read_whole(), is_itks=True)]
    with formats.reading(path):
        formats.require_file(path)
        steps: list[Step] = isolation.call("read_transform", str(path.absolute()))
        for step in steps:
            if isinstance(step, Linear):
                homogeneous(step.matrix, len(step.matrix))
    return steps


def steps_in(files: Sequence[TransformFile], request: Request, image: Raster) -> list[Step]:
    steps: list[Step] = []
    for file in files:
        if (space := (image.unit, image.dimension, image.header.place)) not in file.read:
            file.read.clear()
            file.read[space] = _read_steps(file.path, request, image)
        own = file.read[space]
        if file.is_inverted and not all(isinstance(step, Linear) for step in own):
            raise Failure(
                f"{quoted(file.path)} is not linear, so it cannot be inverted. ANTs writes an InverseWarp for that."
            )
        steps += map(inverse_of, reversed(own)) if file.is_inverted else own
    return steps

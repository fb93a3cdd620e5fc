# SPDX-License-Identifier: Apache-2.0
"""Names the files of each task. A run has one task, or with --output-dir one for each of its many inputs."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .files import result_name
from .messages import Failure, quoted
from .request import Request

#: A file that a task writes: one of these two, or the number of a stage with the keyword of its further result.
Role = str | tuple[int, str]
OUTPUT, PREVIEW = "output", "preview"
#: This stands in for the keyword where the stage's own result is written.
SAVED = "saved"


class FileSet(NamedTuple):
    #: The input that tells it from the other tasks.
    name: Path
    inputs: Sequence[Path]
    outputs: Mapping[Role, Path]

    def unfinished(self) -> "FileSet":
        """The same set with only the outputs that do not exist yet."""
        return self._replace(outputs={role: path for role, path in self.outputs.items() if not os.path.lexists(path)})


def _side_files(request: Request) -> dict[Role, Path]:
    files: dict[Role, Path] = {
        (number, keyword): path
        for number, stage in enumerate(request.stages)
        for keyword, path in (*stage.further.items(), (SAVED, stage.save))
        if path
    }
    return files | ({PREVIEW: request.preview} if request.preview else {})


def _outputs_in(folder: Path, input: Path, request: Request) -> dict[Role, Path]:
    stem, extension = result_name(input, request.compress)
    if request.extension or request.gives_table:
        extension = f".{str(request.extension or 'csv').removeprefix('.')}"
    outputs: dict[Role, Path] = {OUTPUT: folder / f"{stem}{extension}"}
    for role, path in _side_files(request).items():
        if len(path.parts) > 1:
            raise Failure(
                f"With --output-dir, {quoted(path)} is added to each result's name, so it can have no folder."
            )
        outputs[role] = folder / f"{stem}-{path}"
    return outputs


def file_sets_of(request: Request) -> list[FileSet]:
    files = request.files
    if request.output_dir is None:
        return [FileSet(files[0], files[:-1], {OUTPUT: files[-1], **_side_files(request)})]
    # One fixed image serves many moving ones. Otherwise the many come first.
    operands = request.stages[0].command.operands
    first = operands.index("moving") if "moving" in operands else 0
    end = first + len(files) - request.inputs_of_a_task + 1
    # The results keep as many of the inputs' folders as tell them apart.
    absolute = [Path(os.path.abspath(path)) for path in files[first:end]]
    root = os.path.commonpath([path.parent for path in absolute])
    return [
        FileSet(
            given,
            [*files[:first], given, *files[end:]],
            _outputs_in(request.output_dir / path.parent.relative_to(root), path, request),
        )
        for given, path in zip(files[first:end], absolute, strict=True)
    ]

# SPDX-License-Identifier: Apache-2.0
"""What a command line asks for."""

import contextlib
import dataclasses
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .. import _core
from .._dlpack import DEFAULT_STREAM
from .commands import Command
from .option_types import OptionFile


class Stage(NamedTuple):
    """One filter of a chain."""

    command: Command
    #: The values of the options that are given, under the function's names.
    keywords: Mapping[str, Any]
    #: The files for further results, under the keywords that ask for them, in the order of the signature.
    further: Mapping[str, Path]
    #: The files to read that options name, under the function's names.
    files: Mapping[str, Sequence[OptionFile]]
    #: The earlier results that it takes in place of files. One for each operand replaces the last result too.
    names: Sequence[str] = ()
    #: The name under which later filters can take its result, and a file to write that to.
    kept_as: str | None = None
    save: Path | None = None

    @property
    def used_names(self) -> list[str]:
        return [*self.names, *(file.name for files in self.files.values() for file in files if file.name)]


@dataclasses.dataclass(frozen=True)
class Request:
    """The fields after `files` are the options of the whole run."""

    stages: Sequence[Stage]
    files: Sequence[Path]
    cpu: bool = False
    compare: bool = False
    device: int | None = None
    channel: int | None = None
    series: int | None = None
    spacing: float | tuple[float, ...] | None = None
    components: str | None = None
    replace_non_finite: float | None = None
    even_slices: bool = False
    type: str | None = None
    keep_type: bool = False
    compress: bool = False
    no_clobber: bool = False
    preview: Path | None = None
    output_dir: Path | None = None
    extension: Path | None = None

    @property
    def inputs_of_a_task(self) -> int:
        """Each filter but the first gets one of its images from the filter before it."""
        return 1 + sum(len(stage.command.operands) - 1 for stage in self.stages if not stage.names)

    @property
    def files_of_options(self) -> list[Path]:
        named = (file for stage in self.stages for files in stage.files.values() for file in files)
        return [file.path for file in named if not file.name]

    @property
    def gives_table(self) -> bool:
        return self.stages[-1].command.gives_table

    @property
    def cuda_device(self) -> int:
        return _core.CURRENT_DEVICE if self.device is None else self.device

    def in_options(self, message: str) -> str:
        for stage in self.stages:
            # Only these messages are the functions' own. Others may hold a file's name.
            if message.startswith(tuple(stage.command.keywords)):
                return stage.command.in_options(message)
        return message

    def start_cuda(self) -> threading.Thread:
        """Starts CUDA on another thread, while this one goes on to read."""

        def start() -> None:
            # The first filter meets the same trouble, and knows what to do about it.
            with contextlib.suppress(_core.Error):
                if not self.cpu:
                    _core.finish_stream(self.cuda_device, DEFAULT_STREAM)

        thread = threading.Thread(target=start)
        thread.start()
        return thread

# SPDX-License-Identifier: Apache-2.0
"""The program's start and end: signals, warnings and the status."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NoReturn

from .messages import cause_of, complain, forget_warnings, warn

FAILURE, USAGE = 1, 2


def _end_on_signal(number: int, _: object) -> None:
    # Without that module, nothing has been written yet.
    if end_by_signal := getattr(sys.modules.get(f"{__package__}.files.staging"), "end_by_signal", None):
        end_by_signal(number)
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)


def run(words: Sequence[str]) -> int:
    """Runs a command line, and returns its status."""
    if find_spec("click") is None:
        complain("The program needs more libraries: pip install 'itk-cudaimagefeatures[cli]'.")
        return FAILURE
    import click

    from .parsing import parse

    forget_warnings()
    try:
        request = parse(words)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(request.in_options(str(message)))
            starting = request.start_cuda()
            # These imports take a while, in which CUDA starts.
            from .batch import execute

            return 0 if execute(request, starting) else FAILURE
    except click.exceptions.Exit as answered:
        return answered.exit_code
    except click.UsageError as error:
        complain(error.format_message())
        return USAGE
    except Exception as error:
        complain(cause_of(error))
        return FAILURE


def main() -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # What nohup or a shell's background job ignores stays ignored.
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _end_on_signal)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    # Every file is closed and every line flushed. Unloading the libraries would take as long as many a filter.
    os._exit(status)

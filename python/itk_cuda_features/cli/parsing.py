# SPDX-License-Identifier: Apache-2.0
"""From the words of a command line to a request. A word that cannot be right for any input is a usage error."""

import itertools
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click
from click import Choice, Option, UsageError

from . import usage
from .commands import Command, every_command, is_further, option_for
from .messages import quoted, tell
from .option_types import FILE_OPTIONS, INPUT, PATH, PATH_OR_NAME, Numbers, is_name
from .probes import probe
from .request import Request, Stage

_HELP = ("-h", "--help")
_TYPES = {name: name for name in ("uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64")}
_TYPES |= {"short": "int16", "float": "float32", "double": "float64"}
_INDEX = Numbers(whole=True, least=0)

CHAIN_OPTIONS = [
    Option(
        ["--as", "kept_as"],
        metavar="NAME",
        help=f"Keep the result for later filters, which take @NAME in place of a file. {INPUT} is the first file.",
    ),
    Option(["--save"], type=PATH, help="Write the result to a file, as well as handing it on."),
]
RUN_OPTIONS = [
    Option(["--cpu"], is_flag=True, help="Run the CPU's code."),
    Option(["--compare"], is_flag=True, help="Report the error and the speed-up against the CPU's code."),
    Option(["--device"], type=_INDEX, help="The CUDA device, from 0."),
    Option(["--channel"], type=_INDEX, help="Filter one component, or one volume of a series, from 0."),
    Option(["--series"], type=Numbers(whole=True, least=1), help="Choose a series of a DICOM folder, from 1."),
    Option(
        ["--even-slices"],
        is_flag=True,
        help="Resample DICOM slices that are uneven or tilted onto an even, upright grid, by their own positions.",
    ),
    Option(
        ["--spacing"],
        type=Numbers(per_axis=True, least=sys.float_info.min),
        metavar="X,Y[,Z]",
        help="Replace the spacing of the inputs.",
    ),
    Option(["--components"], type=Choice(["lps", "ras", "grid", "pixels"]), help="The axes of the input's vectors."),
    Option(["--replace-non-finite"], type=Numbers(), help="Read NaN and infinity as this value."),
    Option(
        ["--type"],
        type=Choice(list(_TYPES)),
        metavar="TYPE",
        help="The output's type: uint8, int8, uint16, int16, uint32, int32, float or double. Integers are rounded and "
        "saturate, and their whole range is the default of a filter's --minimum and --maximum.",
    ),
    Option(["--keep-type"], is_flag=True, help="Write the input's type, in the same way."),
    Option(["--compress"], is_flag=True, help="Compress NRRD, MetaImage, TIFF or OME-Zarr."),
    Option(["--no-clobber"], is_flag=True, help="Replace no file that exists."),
    Option(["--preview"], type=PATH, help="Also write a PNG figure of the input and the result."),
    Option(["--output-dir"], type=PATH, help="Take every file for an input, and write the results into this folder."),
    Option(["--extension"], type=PATH, metavar="TEXT", help="That of the results in that folder, such as .nii.gz."),
]


def _answer(text: str) -> NoReturn:
    tell(*text.splitlines())
    raise click.exceptions.Exit(0)


def _given(command: Command, words: Sequence[str]) -> dict[str, Any]:
    """The options that the words give, and their files."""
    files = click.Argument(["files"], nargs=-1, type=PATH_OR_NAME)
    parameters = [files, *command.options(), *CHAIN_OPTIONS, *RUN_OPTIONS]
    context = click.Command(command.name, params=parameters, add_help_option=False).make_context(None, list(words))
    is_given = click.core.ParameterSource.COMMANDLINE
    return {name: value for name, value in context.params.items() if context.get_parameter_source(name) is is_given}


def _stage_of(command: Command, given: Mapping[str, Any]) -> Stage:
    own = [name for name in command.keywords if name in given]
    named = {name: given[name] for name in own if command.keywords[name].annotation in FILE_OPTIONS}
    files = {name: value if isinstance(value, tuple) else (value,) for name, value in named.items()}
    keywords = {name: given[name] for name in own if not is_further(name) and name not in files}
    if (refusal := probe(command, keywords, 3).refusal) and probe(command, keywords, 2).refusal:
        raise UsageError(command.in_options(str(refusal)))
    return Stage(command, keywords, {name: given[name] for name in own if is_further(name)}, files)


def _check_chain(stages: Sequence[Stage]) -> None:
    known = {INPUT}
    for stage in stages:
        name, is_last = stage.command.name, stage is stages[-1]
        if stage.command.gives_table and not is_last:
            raise UsageError(f"{name} gives a table, so it must be the last filter.")
        if unknown := next((each for each in stage.used_names if each not in known), None):
            raise UsageError(f"No filter before {name} has --as {unknown[1:]}. A file of that name is ./{unknown}.")
        if stage.names and stage is stages[0]:
            raise UsageError(f"The first filter takes files, not {stage.names[0]}.")
        if len(stage.names) > len(stage.command.operands):
            raise UsageError(f"{stage.names[-1]} is one image too many for {name}.")
        if is_last and (stage.kept_as or stage.save):
            raise UsageError("--as and --save are for a filter that another one follows.")
        if stage.kept_as:
            if stage.kept_as in known or not is_name(stage.kept_as):
                raise UsageError(f"--as takes a new name of letters and digits, not {quoted(stage.kept_as[1:])}.")
            known.add(stage.kept_as)


def _check(request: Request) -> None:
    _check_chain(request.stages)
    for option in "type", "keep_type", "compare", "extension":
        if request.gives_table and getattr(request, option):
            raise UsageError(f"{option_for(option)} does not apply to a table.")
    for one, other in ("compare", "cpu"), ("device", "cpu"), ("type", "keep_type"):
        if getattr(request, other) and getattr(request, one) is not None and getattr(request, one) is not False:
            raise UsageError(f"{option_for(one)} excludes {option_for(other)}.")
    is_batch, needed, given = request.output_dir is not None, request.inputs_of_a_task, len(request.files)
    if request.extension and not is_batch:
        raise UsageError("--extension does not apply without --output-dir.")
    if given == 0 or (is_batch and given < needed):
        raise UsageError(f"An input is required; this run reads {needed}.")
    if not is_batch and given <= needed:
        raise UsageError(f"An output is required, after {needed} input{'s' * (needed > 1)}.")
    if not is_batch and given > needed + 1:
        extra = quoted(request.files[needed + 1])
        raise UsageError(f"{extra} is one file too many. Several inputs need --output-dir.")


def parse(words: Sequence[str]) -> Request:
    """Raises click's Exit if the words only ask for help, which it has then printed."""
    commands = every_command()
    if not words:
        print(usage.of_program(commands.values()), file=sys.stderr)
        raise click.exceptions.Exit(UsageError.exit_code)
    if words[0] in _HELP:
        _answer(usage.of_program(commands.values()))
    if words[0] in ("--info", "--version"):
        _answer("\n".join(usage.info()) if words[0] == "--info" else usage.VERSION)

    parts = [list(group) for is_plus, group in itertools.groupby(words, "+".__eq__) if not is_plus]
    if len(parts) != words.count("+") + 1:
        raise UsageError("A + goes between two filters.")
    stages: list[Stage] = []
    files: list[Path] = []
    of_run: dict[str, Any] = {}
    for name, *rest in parts:
        if name not in commands:
            place = "The argument after +" if stages else "The first argument"
            raise UsageError(f"{place} must be a filter, not {quoted(name)}. --help lists them.")
        if any(word in _HELP for word in itertools.takewhile("--".__ne__, rest)):
            _answer(usage.of_command(commands[name], CHAIN_OPTIONS, RUN_OPTIONS))
        given = _given(commands[name], rest)
        images, kept_as, save = given.pop("files", ()), given.pop("kept_as", None), given.pop("save", None)
        files += [each for each in images if isinstance(each, Path)]
        names = [each for each in images if isinstance(each, str)]
        kept_as = None if kept_as is None else f"@{kept_as.removeprefix('@')}"
        stages.append(_stage_of(commands[name], given)._replace(names=names, kept_as=kept_as, save=save))
        for option in given.keys() - commands[name].keywords.keys():
            if of_run.setdefault(option, given[option]) != given[option]:
                raise UsageError(f"{option_for(option)} is for the whole run, and is given twice.")
    if "type" in of_run:
        of_run["type"] = _TYPES[of_run["type"]]
    request = Request(stages, files, **of_run)
    _check(request)
    return request

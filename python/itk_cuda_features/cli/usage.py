# SPDX-License-Identifier: Apache-2.0
"""What --help and --info print."""

import itertools
from collections.abc import Iterable, Sequence

import click

from .. import _core
from .commands import Command, option_for
from .messages import PROGRAM
from .probes import VECTOR_KINDS, probe

VERSION = f"{PROGRAM} {_core.VERSION}"

_INTRODUCTION = f"""ITK's derivatives, smoothing, vesselness, edges, registration and measurements on a GPU.

Usage:
  {PROGRAM} <filter> <input> <output> [options]
  {PROGRAM} <filter> <input> [options] + <filter> [options] ... <output>
  {PROGRAM} <filter> <inputs>... --output-dir <folder> [options]
"""
_EXAMPLES = f"""
Examples:
  {PROGRAM} gradient head.nii.gz gradient.nrrd --preview gradient.png
  {PROGRAM} smooth ct-folder smooth.nii.gz --sigma 2 --compare
  {PROGRAM} curvature-flow stack.tif --spacing 0.5,0.5,2 + multiscale --sigma-max 3 vessels.nrrd
  {PROGRAM} otsu-threshold head.nii.gz + label + label-statistics --intensity @input parts.csv
  {PROGRAM} median head.nii.gz later.nii.gz --output-dir denoised
  {PROGRAM} canny --help"""
_INPUTS = "An input is an image file, a folder of slices or an OME-Zarr folder."
_OUTPUT = "The output's extension names its format: NIfTI, NRRD, MetaImage, TIFF, PNG or OME-Zarr."
_TABLE = "The output is a .csv file."
_WIDTH = 110


def of_program(commands: Iterable[Command]) -> str:
    page = click.HelpFormatter(width=_WIDTH)
    page.write(_INTRODUCTION)
    with page.section("Options"):
        info_text = "Show the GPU and its driver, or why there is none."
        page.write_dl([("--info", info_text), ("--version", "Show the version."), ("-h, --help", "Show this help.")])
    with page.section("Filters"):
        page.write_dl([(command.name, command.summary) for command in commands], col_max=35)
    return page.getvalue() + _EXAMPLES


def _example(command: Command) -> str:
    keywords, scalars = command.required_in_example(), iter(["head.nii.gz", "later.nii.gz"])
    inputs = ["field.nrrd" if takes in VECTOR_KINDS else next(scalars) for takes in probe(command, keywords, 3).takes]
    options = [f"{option_for(name)} {value:g}" for name, value in keywords.items()]
    extension = "csv" if command.gives_table else "nii.gz"
    return " ".join([PROGRAM, command.name, *inputs, f"{command.name}.{extension}", *options])


def of_command(
    command: Command, chain_options: Sequence[click.Parameter], run_options: Sequence[click.Parameter]
) -> str:
    page, context = click.HelpFormatter(width=_WIDTH), click.Context(click.Command(command.name))
    page.write_usage(f"{PROGRAM} {command.name}", f"{' '.join(command.operands).upper()} OUTPUT [options]")
    page.write_paragraph()
    page.write_text(f"{command.description}\n\n{_INPUTS} {_TABLE if command.gives_table else _OUTPUT}")
    for title, options in (
        ("Options", command.options()),
        ("Options in a chain", [] if command.gives_table else chain_options),
        ("Options of the whole run", run_options),
    ):
        if records := [record for each in options if (record := each.get_help_record(context))]:
            with page.section(title):
                page.write_dl(records)
    return f"{page.getvalue()}\nExample:\n  {_example(command)}"


def info() -> list[str]:
    if reason := _core.why_no_gpu(_core.CURRENT_DEVICE):
        return [VERSION, f"No GPU: {reason}. The filters run on the CPU."]
    lines = [VERSION]
    for device in itertools.count():
        try:
            reason, name = _core.why_no_gpu(device), _core.describe_gpu(device)
        except _core.Error:
            break
        lines.append(f"GPU {device}: {name}{f'. It is not used, because {reason}' if reason else ''}")
    return lines

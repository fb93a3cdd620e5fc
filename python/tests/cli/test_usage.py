# SPDX-License-Identifier: Apache-2.0
"""The help, its examples and the manual's, bad arguments, and what the program says."""

import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk
from cases import CASES, ROOT, TABLES, field, on_grid, scene
from program import COMMAND, load, save

import itk_cuda_features as icf
from itk_cuda_features.cli.commands import Command, every_command

SHAPE = (12, 16, 20)
NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": "", "ITK_CUDA_FEATURES_REQUIRE_GPU": "0"}


@pytest.fixture
def files(program):
    """The files that the examples name."""
    volume = on_grid(scene(SHAPE).astype(np.int16), (0.7, 1.2, 2), np.eye(3))
    for name in "head.nii.gz", "later.nii.gz", "template.nii.gz", "labels.nii.gz", "stack.tif":
        sitk.WriteImage(volume, name)
    for name in "field.nrrd", "1Warp.nii.gz", "1InverseWarp.nii.gz":
        sitk.WriteImage(on_grid(field(SHAPE), (0.7, 1.2, 2), np.eye(3)), name)
    sitk.WriteTransform(sitk.AffineTransform(3), "0GenericAffine.mat")
    sitk.WriteImage(sitk.Cast(volume[:, :, 0], sitk.sitkUInt8), "slice.png")
    Path("ct-folder").mkdir()
    writer = sitk.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    for k in range(SHAPE[0]):
        plane = volume[:, :, k]
        tags = {"0008|0060": "CT", "0020|000d": "1.2.3", "0020|000e": "1.2.4", "0020|0013": str(k)}
        for tag, value in (tags | {"0020|0032": f"0\\0\\{2 * k}", "0020|0037": "1\\0\\0\\0\\1\\0"}).items():
            plane.SetMetaData(tag, value)
        writer.SetFileName(f"ct-folder/{k}.dcm")
        writer.Execute(plane)


def run_examples(program, text):
    lines = re.findall(r"^ *itk-cuda-features ([^<\n][^#\n]*)", text, re.MULTILINE)
    for line in lines:
        done = program.run(line)
        assert done.status == 0, f"{line}: {done.err}"
    return len(lines)


def test_every_filter_is_a_command():
    assert set(every_command()) == {name.replace("_", "-") for name in [case.name for case in CASES] + TABLES}


def test_examples_of_the_programs_help_run(program, files):
    done = program.run("--help")
    assert run_examples(program, done.out) == 6
    assert all(f"\n  {name} " in done.out for name in every_command())


@pytest.mark.parametrize("name", every_command())
def test_help_explains_each_option_and_has_an_example_that_runs(name, program, files):
    assert all(option.help for option in every_command()[name].options())
    assert run_examples(program, program.run(f"{name} --help").out) == 1


@pytest.mark.parametrize(
    "page", ["README.md", "docs/command-line.md", "docs/resampling-functions.md", "docs/measuring.md"]
)
def test_samples_of_the_manual_run(page, program, files):
    assert (
        run_examples(program, "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))) > 0
    )


def test_options_follow_the_signature():
    def blur(image: icf._types.Image, width: icf._types.PerAxis = 2.0, *, round_off: bool = True, **options):
        """Blurs `image`, unless `width` is 0.

        Args:
            width: How far it goes, as in
                `discrete_gaussian`.
            round_off: Round.
        """

    command = Command(blur)
    width, rounding = command.options()
    assert (command.operands, command.description.strip()) == (["image"], "Blurs IMAGE, unless --width is 0.")
    assert (width.opts, width.default, width.help) == (["--width"], 2, "How far it goes, as in discrete-gaussian.")
    assert width.type.convert("1,010,-2e1", None, None) == (1, 10, -20)
    assert (rounding.opts, rounding.secondary_opts) == (["--round-off"], ["--no-round-off"])


@pytest.mark.parametrize(
    ("command", "cause"),
    {
        "gradiant head.nii.gz o.mha": 'must be a filter, not "gradiant"',
        "gradient head.nii.gz": "An output is required",
        "gradient head.nii.gz o.mha --sigma 2": "--sigma",
        "gradient head.nii.gz o.mha --use-direction": "--use-direction",
        "gradient head.nii.gz o.mha --compare": "--compare excludes --cpu",
        "gradient head.nii.gz o.mha --device 0": "--device excludes --cpu",
        "gradient head.nii.gz o.mha --spacing 1,0,1": '"1,0,1" is not a positive number',
        "gradient head.nii.gz --output-dir ''": "not a name",
        "gradient head.nii.gz o.mha --extension .nii": "does not apply without --output-dir",
        "hessian head.nii.gz o.mha --sigma 0": "--sigma must be positive",
        "hessian head.nii.gz o.mha --sigma 1,5": '"1,5" is not a finite number',
        "hessian head.nii.gz o.mha --sigma inf": "not a finite number",
        "smooth head.nii.gz o.mha --sigma nan": "not a finite number",
        "smooth head.nii.gz o.mha --sigma 1,2,3,4": "--sigma takes one value, or one for each",
        "multiscale head.nii.gz o.mha --steps 2.5": "whole number",
        "derivative head.nii.gz o.mha --axis 3": "--axis must be from",
        "demons head.nii.gz o.mha": "after 2 inputs",
        "sobel head.nii.gz o.nii --type half": "'half' is not one of 'uint8'",
        "sobel head.nii.gz o.nii --type int8 --keep-type": "excludes",
        "sobel head.nii.gz --type int8 + sobel o.nii --type uint8": "given twice",
        "sobel head.nii.gz later.nii.gz o.nii": "need --output-dir",
        "sobel head.nii.gz + o.nii": "after + must be a filter",
        "sobel head.nii.gz + + sobel o.nii": "A + goes between two filters",
        "window head.nii.gz o.nii --lower 3": "Missing option '--upper'",
    }.items(),
)
def test_words_that_suit_no_input(command, cause, program):
    program.refuses(command, cause=cause, status=2)


@pytest.mark.parametrize(
    ("command", "cause"),
    {
        "gradient head.nii.gz o.mha --spacing 1,2": "a value for each axis",
        "gradient head.nii.gz o.mha --spacing 1": "a value for each axis",
        "gradient head.nii.gz o.mha --series 1": "DICOM folder",
        "gradient head.nii.gz o.mha --preview look.jpg": ".png",
        "smooth head.nii.gz o.mha --sigma 1e9": "at most 4096",
        "smooth head.nii.gz o.mha --sigma 1,5": "one for each of the 3",
        "bilateral head.nii.gz o.mha --domain-sigma 100": "--domain-sigma gives each pixel a neighbourhood",
        "multiscale head.nii.gz o.mha --alpha1 1": "--alpha1 does not apply to --measure objectness.",
        "multiscale head.nii.gz o.mha --measure vesselness --gamma 1": "--gamma does not apply",
        "multiscale head.nii.gz o.mha --sigma-min 5": "--sigma-min is 5, which is above --sigma-max, 4.",
        "demons head.nii.gz later.nii.gz o.mha --maximum-step 1": "--maximum-step does not apply",
        "demons head.nii.gz slice.png o.mha": "both must be 2D, or both 3D",
        "sobel head.nii.gz o.nii --compress": "Name it .nii.gz",
        "sobel head.nii.gz o.nii --components ras": "--components does not apply",
        "jacobian-determinant field.nrrd o.nii --channel 0": "--channel does not apply",
        "vector-magnitude head.nii.gz o.nii": "this filter takes vectors",
        "sobel head.nii.gz + vector-magnitude o.nii": "The input of vector-magnitude must hold vectors",
        "gradient head.nii.gz + sobel o.nii": "sobel takes scalars",
        "derivative slice.png o.mha --axis 2": "--axis must be from -2 to 1",
        "vesselness slice.png o.mha": "needs a volume",
        "objectness slice.png o.mha --object-dimension 2": "--object-dimension must be from 0 to 1",
        "canny head.nii.gz o.mha --lower 5 --upper 2": "above --upper",
        "curvature-flow head.nii.gz o.mha --time-step 3": "--time-step is 3",
    }.items(),
)
def test_words_that_do_not_suit_the_input(command, cause, program, files):
    program.refuses(command, cause=cause)


def test_no_words_give_the_help_as_an_error(program):
    done = program.run("")
    assert (done.status, done.out) == (2, "") and "Filters:" in done.err
    assert program.run("--version").out == f"itk-cuda-features {icf.__version__}\n"


def test_a_functions_warning_names_the_option(program, files):
    done = program.succeeds("discrete-gaussian head.nii.gz o.mha --sigma 3 --maximum-kernel-width 2")
    assert re.fullmatch(r".*warning: --maximum-kernel-width 2 cuts .* --maximum-error asks for \d+\.\n", done.err)


def test_help_imports_no_library_of_files():
    shown = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "smooth", "-h"], capture_output=True)
    imported = set(re.findall(r"\| +(\w+)\n", shown.stderr.decode()))
    assert "numpy" in imported
    assert not imported & {"SimpleITK", "dask", "matplotlib", "nibabel", "nrrd", "pydicom", "tifffile", "zarr"}


def test_progress_shows_on_a_terminal_only(program):
    save("in.nrrd", scene((40, 40, 40)))
    command = "curvature-flow in.nrrd o.nrrd --cpu --iterations"
    assert program.run(command, 10).err == ""
    terminal, of_program = pty.openpty()
    with program.spawn(command, 10**6, stderr=of_program) as process:
        shown = os.read(terminal, 100)
        process.terminate()
    os.close(terminal), os.close(of_program)
    assert re.match(rb"\rFiltering \[ {30}\] 0%", shown)


def test_a_closed_pipe_loses_no_result(program):
    save("in.nrrd", scene((9, 8, 7)))
    process = program.spawn("median in.nrrd + sobel o.nrrd --cpu --preview look.png")
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (0, "")
    assert load("o.nrrd").any() and Path("look.png").exists()


def test_without_a_gpu_it_says_why_and_runs_on_the_cpu(program):
    save("in.nrrd", scene((9, 8, 7)))
    reason = re.search("No GPU: (.*)\\. The", program.spawn("--info", env=NO_GPU).communicate()[0])[1]
    command = "gradient in.nrrd + vector-magnitude o.nrrd --compare"
    out, err = program.spawn(command, env=NO_GPU).communicate()
    assert err.count(reason) == 1 and "Filtered on the CPU" in out and "Not compared" in out
    process = program.spawn(command, env=NO_GPU | {"ITK_CUDA_FEATURES_REQUIRE_GPU": "1"})
    assert reason in process.communicate()[1] and process.returncode == 1


@pytest.mark.gpu
def test_info_and_comparison(program, gpu):
    assert f"GPU 0: {icf.info(0).gpu}" in program.run("--info").out
    save("in.nrrd", scene(SHAPE))
    report = re.search(r"Error: (\S+) .*\nSpeed-up: [0-9.]+ x", program.run("hessian in.nrrd gpu.nrrd --compare").out)
    on_cpu = program.result("hessian in.nrrd")
    error = np.abs(load("gpu.nrrd") - on_cpu).max() / np.abs(on_cpu).max()
    assert 0 < error == pytest.approx(float(report[1]), rel=0.06)
    for command in "gradient in.nrrd", "median in.nrrd + sobel":
        absent = program.run(f"{command} o.nrrd --device 99")
        assert absent.status == 1 and "no CUDA device 99" in absent.err

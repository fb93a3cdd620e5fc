# SPDX-License-Identifier: Apache-2.0
"""The mask and the field of n4, and --channel beside inputs that have no channels."""

import nibabel
import numpy as np
import pytest
from cases import assert_close, scene
from program import load, save

N4 = "n4 --levels 1 --iterations 2"
SIZE = 12, 10, 8


@pytest.fixture
def images(tmp_path):
    volumes = [1 + np.abs(scene(SIZE, seed)) for seed in range(2)]
    nibabel.Nifti1Image(np.stack(volumes, -1), np.diag([-1, -1, 1, 1])).to_filename(tmp_path / "series.nii")
    save(tmp_path / "first.nrrd", volumes[0]), save(tmp_path / "second.nrrd", volumes[1])
    save(tmp_path / "mask.nrrd", (volumes[0] > np.median(volumes[0])).astype(np.uint8))


@pytest.mark.parametrize(
    "command", [N4 + " --mask mask.nrrd {}", "match-histogram {} first.nrrd", "demons first.nrrd {}"]
)
def test_an_input_without_channels_serves_for_any(command, images, either):
    expected = either.result(command.format("second.nrrd"))
    assert_close(either.result(command.format("series.nii --channel 1")), expected, 0)
    for image in "series.nii", "second.nrrd":
        either.refuses(command.format(image), "--channel=2", "no.nrrd", cause="--channel counts from 0")


def test_one_mask_serves_a_batch_and_is_never_replaced(images, either):
    either.succeeds(N4, "first.nrrd", "second.nrrd", "--mask=mask.nrrd", "--field=field.nrrd", "--output-dir=out")
    assert_close(load("out/second.nrrd"), either.result(N4, "second.nrrd", "--mask=mask.nrrd"), 0)
    assert_close(load("out/second.nrrd") * load("out/second-field.nrrd"), load("second.nrrd"), 1e-6)
    either.refuses(N4, "first.nrrd", "--mask=mask.nrrd", "--field=mask.nrrd", "no.nrrd", cause="different files")


def test_errors_speak_of_the_files_axes_and_of_no_option_that_was_not_given(images, either):
    either.refuses(f"shrink first.nrrd + {N4} --mask mask.nrrd no.nrrd", cause="12 x 10 x 8 pixels and not 6 x 5 x 4")
    either.refuses(N4, save("dark.nrrd", np.zeros(SIZE)), "no.nrrd", cause="the mask is empty")

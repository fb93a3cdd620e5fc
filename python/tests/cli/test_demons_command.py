# SPDX-License-Identifier: Apache-2.0
"""The further files of demons, and the words of match-histogram."""

import numpy as np
from cases import SHAPE, assert_close, scene, shifted
from program import load, save

DEMONS = "demons fixed.nrrd moving.nrrd"


def save_images():
    save("fixed.nrrd", scene(SHAPE[3])), save("moving.nrrd", shifted(SHAPE[3]))


def test_history_is_a_csv_file(either):
    save_images()
    either.succeeds(DEMONS, "--levels=2", "--iterations=3", "--history=history.csv", "field.nrrd")
    history = np.genfromtxt("history.csv", delimiter=",", names=True)
    assert history.dtype.names == ("level", "iteration", "metric", "rms_change")
    assert history["level"].tolist() == [0, 0, 0, 1, 1, 1]
    assert 0 < history["metric"][2] < history["metric"][0]


def test_an_initial_field_is_read_in_a_chain_and_in_a_batch(either):
    save_images()
    either.succeeds(DEMONS, "--iterations=2", "first.nii")
    expected = either.result(DEMONS, "--iterations=5")
    assert_close(either.result(DEMONS, "--iterations=3", "--initial=first.nii"), expected)
    either.succeeds(DEMONS, "--iterations=3", "--initial=first.nii", "--output-dir=fields")
    assert_close(load("fields/moving.nrrd"), expected)
    chained = "clamp fixed.nrrd + demons moving.nrrd --iterations 3 --initial first.nii + warp moving.nrrd"
    assert_close(either.result(chained), either.result("warp moving.nrrd fields/moving.nrrd"), 1e-5)


def test_an_initial_field_that_does_not_suit_is_refused(program):
    save_images()
    save("small.nrrd", np.zeros((4, 4, 4, 3)), np.eye(3))
    program.refuses(DEMONS, "--initial=small.nrrd", "out.nrrd", cause="--initial must lie on the grid")
    program.refuses(DEMONS, "--initial=moving.nrrd", "out.nrrd", cause="moving.nrrd")
    program.refuses(DEMONS, "--initial=missing.nrrd", "out.nrrd", cause="missing.nrrd")


def test_match_histogram_keeps_the_images_grid_and_names_a_constant_file(either):
    save("image.nrrd", scene(SHAPE[3]).astype("u1")), save("flat.nrrd", np.ones((5, 5, 5)))
    save("reference.nrrd", (-9 * scene((9, 8, 7))).astype("i2"))
    result = either.result("match-histogram image.nrrd reference.nrrd")
    assert (result.shape, result.dtype) == (SHAPE[3], np.int16)
    either.refuses("match-histogram image.nrrd flat.nrrd no.nrrd", cause='"flat.nrrd" is constant')
    either.refuses("match-histogram flat.nrrd image.nrrd no.nrrd", cause="use --separate-background")


def test_a_preview_shows_the_moving_image_whatever_other_files_come_before_it(either, monkeypatch):
    save_images(), save("other.nrrd", scene((9, 8, 7)))
    drawn = []
    monkeypatch.setattr("itk_cuda_features.cli.figures.draw", lambda *arguments: drawn.append(arguments[-1]))
    either.succeeds("match-histogram fixed.nrrd other.nrrd + demons moving.nrrd out.nrrd --preview look.png")
    assert_close(drawn[0].pixels.T, load("moving.nrrd"), 0)

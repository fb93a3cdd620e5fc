# SPDX-License-Identifier: Apache-2.0
"""Results with names, tables as outputs, labels in files, and the lung study."""

import os
import subprocess
from pathlib import Path

import nibabel
import numpy as np
import pytest
from cases import ROOT, SHAPE, assert_close, blobs, scene
from PIL import Image
from program import load, points, save

import itk_cuda_features as icf


def table_in(path):
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


@pytest.mark.parametrize(
    ("chain", "steps"),
    [
        (
            "smooth in.nrrd --as a + otsu-threshold + erode --as b + sobel @a + otsu-threshold --mask @b",
            [
                "smooth in.nrrd a.nrrd + clamp",
                "otsu-threshold a.nrrd + erode b.nrrd",
                "sobel a.nrrd + otsu-threshold --mask b.nrrd",
            ],
        ),
        (
            "shrink in.nrrd + otsu-threshold + resample --reference @input --interpolation nearest",
            ["shrink in.nrrd + otsu-threshold a.nrrd", "resample a.nrrd --reference in.nrrd --interpolation nearest"],
        ),
        (
            "smooth in.nrrd --as a + demons @input --as b + resample @a --transform @b",
            ["smooth in.nrrd a.nrrd", "demons a.nrrd in.nrrd b.nrrd", "resample a.nrrd --transform b.nrrd"],
        ),
        (
            "sobel in.nrrd --as a + median --as b + match-histogram @a @b",
            ["sobel in.nrrd a.nrrd", "median a.nrrd b.nrrd", "match-histogram a.nrrd b.nrrd"],
        ),
    ],
)
def test_a_name_serves_as_a_file_does(chain, steps, either):
    save("in.nrrd", scene(SHAPE[3]))
    for step in steps[:-1]:
        either.succeeds(step)
    assert_close(either.result(chain), either.result(steps[-1]), 1e-5)


@pytest.mark.gpu
@pytest.mark.parametrize("limit", [4, 12, 20])
def test_named_results_leave_a_device_that_is_full(limit, program, gpu):
    save("in.nrrd", scene((128, 128, 128)))
    command = "median in.nrrd --as a + otsu-threshold --as b + laplacian @a + otsu-threshold --mask @b"
    assert program.run(command, "whole.nrrd").status == 0
    icf.release_memory()
    icf.set_memory_limit(limit << 20)
    assert "Filtered on the GPU" in program.run(command, "cut.nrrd").out
    assert_close(load("cut.nrrd"), load("whole.nrrd"), 0)


def test_results_within_a_chain_are_saved_for_each_input(either):
    for seed, name in enumerate("ab"):
        save(f"{name}.nrrd", scene(SHAPE[3], seed))
    chain = "otsu-threshold a.nrrd b.nrrd + label --save parts.nrrd + label-statistics --intensity @input"
    done = either.succeeds(chain, "--output-dir=out")
    assert "Otsu's threshold: " in done.out and f"Labels: {load('out/b-parts.nrrd').max()}\n" in done.out
    parts, table = load("out/b-parts.nrrd"), table_in("out/b.csv")
    assert np.array_equal(parts, either.result("otsu-threshold b.nrrd + label"))
    assert table["mean"] == pytest.approx([load("b.nrrd")[parts == each].mean() for each in table["label"]])


def test_tables_as_text(either):
    labels = np.zeros((4, 3, 1), np.int64)
    labels[:2, 1], labels[3, 2] = 2**60 + 1, -5
    save("slice.nrrd", labels, [[0, 0, 1], [2, 0, 0], [0, 0.1, 0]], **{"space origin": [10, 20, 30]})
    either.succeeds("label-statistics slice.nrrd out.csv")
    assert Path("out.csv").read_text().splitlines() == [
        "label,pixels,volume,i,j,k,x,y,z,i_min,j_min,i_max,j_max",
        "-5,1,0.2,3,2,0,10,26,30.2,3,2,3,2",
        "1152921504606846977,2,0.4,0.5,1,0,10,21,30.1,0,1,1,1",
    ]
    series = np.zeros((4, 4, 4, 2), np.float32)
    series[0, 0, 0, 0] = series[3, 0, 0, 1] = 1
    nibabel.Nifti1Image(series, np.eye(4)).to_filename("series.nii")
    nibabel.Nifti1Image(series[..., 0], np.eye(4)).to_filename("first.nii")
    either.succeeds("compare-labels series.nii first.nii out.csv")
    assert Path("out.csv").read_text().splitlines() == [
        "item,label,dice,hausdorff,hausdorff_95,mean_distance,volume,reference_volume",
        "0,1,1,0,0,0,1,1",
        "1,1,0,3,3,3,1,1",
    ]


@pytest.mark.parametrize("name", ["a.nii.gz", "b.mha", "c.nrrd", "d.zarr"])
def test_labels_of_64_bits_pass_through_files(name, either):
    save("in.nrrd", labels := (blobs(SHAPE[3]) != 0) * np.int64(2**60 + 1))
    either.succeeds("dilate in.nrrd --grey --radius 0", name)
    np.testing.assert_array_equal(either.result("erode --grey --radius 0", name), labels, strict=True)


def test_other_filters_take_labels_of_64_bits_within_a_chain(either):
    save("in.nrrd", labels := (blobs(SHAPE[3]) != 0) * np.int64(2**40))
    assert np.array_equal(either.result("dilate in.nrrd --grey --radius 0 + median --radius 0 + clamp"), labels)


@pytest.mark.parametrize(("last", "is_painted"), [("clamp", True), ("clamp @input", False), ("sobel + clamp @a", True)])
def test_a_figure_paints_only_what_is_still_a_mask(last, is_painted, program):
    save("in.nrrd", scene(SHAPE[3]))
    program.succeeds(f"otsu-threshold in.nrrd --as a + {last} out.nrrd --preview look.png")
    assert (np.ptp(np.asarray(Image.open("look.png"))[..., :3], axis=-1) > 50).any() == is_painted


def test_more_labels_than_the_type_holds(either):
    save("board.nrrd", np.indices((30, 30)).sum(0).astype(np.uint8) % 2)
    for option in "--type=uint8", "--keep-type":
        either.refuses("label board.nrrd out.nrrd", option, cause="more labels than uint8 holds")
    assert either.result("label board.nrrd --type uint16").max() == 450


@pytest.mark.parametrize(
    ("command", "cause", "status"),
    [
        ("label in.nrrd --mask @lungs o.nrrd", "No filter before label has --as lungs", 2),
        ("erode in.nrrd + label --as a --mask @a + erode o.nrrd", "No filter before label", 2),
        ("erode in.nrrd --as a + erode --as a + erode o.nrrd", "takes a new name", 2),
        ("erode in.nrrd --as a.nrrd + erode o.nrrd", "takes a new name", 2),
        ("erode @input o.nrrd", "The first filter takes files", 2),
        ("erode in.nrrd --as a + erode @a @input o.nrrd", "one image too many", 2),
        ("erode in.nrrd --save a.nrrd o.nrrd", "that another one follows", 2),
        ("label-statistics in.nrrd + erode o.nrrd", "must be the last filter", 2),
        ("label-statistics in.nrrd o.csv --type uint8", "--type does not apply to a table", 2),
        ("label-statistics in.nrrd o.nrrd", "a table's extension is .csv", 1),
        ("label-statistics in.nrrd o.csv", "whole numbers", 1),
        ("erode in.nrrd --save in.nrrd + erode o.nrrd", "different files", 1),
        ("erode in.nrrd --as a + shrink + label --mask @a o.nrrd", "--mask must lie on the grid", 1),
        ("gradient in.nrrd + label o.nrrd", "label takes scalars", 1),
    ],
)
def test_refusals(command, cause, status, program):
    save("in.nrrd", scene((9, 8, 7)))
    program.refuses(command, cause=cause, status=status)


#: The middle and the length of each, in millimetres. They run along z, and have a radius of 2.
VESSELS = [((45, 55, 60), 60), ((62, 70, 65), 30)]


def chest():
    """A body in air, with a lung. Neither its rib nor the speck in its lung is a vessel."""
    spacing = np.array([1.25, 1.25, 2])
    p = points((88, 104, 62), np.diag(spacing))

    def within(middle, radii):
        return np.square((p - middle) / radii).sum(-1) < 1

    def rod(middle, length):
        return (2.5 - np.linalg.norm((p - middle)[..., :2], axis=-1)).clip(0, 1) * (
            abs(p - middle)[..., 2] < length / 2
        )

    ct = np.where(within((55, 65, 60), (52, 62, np.inf)), 40.0, -1000)
    ct[within((55, 65, 60), (36, 45, 52))] = -850
    ct[within((60, 45, 60), 1.6)] = 40
    ct += 890 * sum(rod(*each) for each in [*VESSELS, ((55, 12, 60), 80)])
    return save("ct.nrrd", (ct + np.random.default_rng(0).normal(0, 15, ct.shape)).astype(np.int16), np.diag(spacing))


def test_lung_study(either, tmp_path):
    # The script hands its words to a stand-in, so that the program runs in this process and its transfers are counted.
    stand_in = tmp_path / "itk-cuda-features"
    stand_in.write_text('#!/bin/sh\necho "$@"\n')
    stand_in.chmod(0o755)
    script, path = ROOT / "examples" / "LungStudy" / "lung_study.sh", f"{tmp_path}:{os.environ['PATH']}"
    words = subprocess.check_output(["sh", script, chest()], env={"PATH": path}, text=True)
    icf._core.reset_statistics()
    either.succeeds(words.replace("--save vessels.nii.gz", "").replace("--preview vessels.png", ""))
    if either.on_gpu:
        uploaded, downloaded = icf._core.statistics()[:2]
        assert 0 <= uploaded - 4 * load("ct.nrrd").size < 10_000 and downloaded < 10_000
    table = table_in("vessels.csv")
    assert len(table) == len(VESSELS)
    for row, (middle, length) in zip(table, VESSELS, strict=True):
        assert [row[axis] for axis in "xyz"] == pytest.approx(middle, abs=1)
        assert row["volume"] == pytest.approx(np.pi * 2**2 * length, rel=0.25)
        assert row["maximum"] == pytest.approx(40, abs=80)

    either.succeeds(words)
    assert np.bincount(np.asarray(nibabel.load("vessels.nii.gz").dataobj).ravel())[1:].tolist() == [*table["pixels"]]
    picture = np.asarray(Image.open("vessels.png"))[..., :3]
    assert all((picture == colour).all(-1).sum() > 1000 for colour in ((214, 39, 40), (44, 160, 44)))

# SPDX-License-Identifier: Apache-2.0
"""Chains, batches, series and further results."""

import shutil
from pathlib import Path

import nibabel
import numpy as np
import pytest
from cases import SHAPE, assert_close, scene
from program import load, save

import itk_cuda_features as icf


def save_nifti(path, values, time_step=1):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image = nibabel.Nifti1Image(values, np.diag([1, 1.5, 2, 1]))
    image.header.set_xyzt_units("mm", "sec")
    image.header["pixdim"][4] = time_step
    image.to_filename(path)


@pytest.mark.parametrize(
    ("dimension", "steps"),
    [
        (3, ["median", "curvature-flow --iterations 2", "multiscale --steps 2", "rescale --type uint8"]),
        (3, ["gradient + smooth", "gradient-vector-flow --noise-level 1e4", "vector-diffusion", "vector-magnitude"]),
        (3, ["structure-tensor", "eigenvalues", "vector-gradient-magnitude"]),
        (3, ["smooth", "local-extrema", "smooth --sigma 2,0,1"]),
        (2, ["sigmoid --alpha 20 --beta 50 --maximum 100", "gradient-diffusion", "canny", "sobel"]),
    ],
)
def test_a_chain_gives_what_its_steps_give_through_files(dimension, steps, either):
    save("0.nrrd", scene(SHAPE[dimension]).astype(np.int16))
    for i, step in enumerate(steps):
        either.succeeds(step, f"{i}.nrrd", f"{i + 1}.nrrd")
    result, expected = either.result(" + ".join(steps), "0.nrrd"), load(f"{len(steps)}.nrrd")
    assert result.dtype == expected.dtype
    assert_close(result, expected, 1e-5)


@pytest.mark.gpu
def test_a_chain_moves_only_its_first_and_last_image(program, gpu):
    save("in.nrrd", array := scene((40, 50, 60)))
    icf._core.reset_statistics()
    assert program.run("clamp in.nrrd + median + gradient + vector-magnitude + smooth + sigmoid out.nrrd").status == 0
    assert icf._core.statistics()[:2] == (array.nbytes, array.nbytes)


@pytest.mark.gpu
@pytest.mark.parametrize("limit", [3, 10, 14, 24])
def test_a_chain_that_the_device_cannot_hold_stays_on_the_gpu(limit, program, gpu):
    save("in.nrrd", scene((128, 128, 128)))
    command = "median in.nrrd + gradient + vector-magnitude + laplacian"
    assert program.run(command, "whole.nrrd").status == 0
    icf.release_memory()
    icf.set_memory_limit(limit << 20)
    assert "Filtered on the GPU" in program.run(command, "cut.nrrd").out
    assert_close(load("cut.nrrd"), load("whole.nrrd"), 0)


def test_a_batch_goes_on_past_a_bad_file_and_resumes(either):
    for seed, subject in enumerate("abcd"):
        save_nifti(f"study/{subject}/t1.nii.gz", scene((9, 8, 7), seed))
    Path("study/b/t1.nii.gz").write_bytes(Path("study/b/t1.nii.gz").read_bytes()[:400])
    save("study/d/ct.nrrd", scene((9, 8, 7)))
    inputs = "study/a/t1.nii.gz study/b/t1.nii.gz study/absent.nii study/c/t1.nii.gz study/d/ct.nrrd"
    command = f"median {inputs} + sobel --output-dir out --preview look.png {'' if either.on_gpu else '--cpu'}"
    done = either.run(command)
    assert done.status == 1 and "Filtered 3 of 5 inputs" in done.out
    assert done.out.endswith('Failed: "study/b/t1.nii.gz"\nFailed: "study/absent.nii"\n')
    assert "truncated" in done.err and ("on the CPU" in done.out) != either.on_gpu
    for name in "a/t1.nii.gz", "c/t1.nii.gz", "d/ct.nrrd":
        assert_close(either.as_read(f"out/{name}"), either.result(f"median study/{name} + sobel"), 0)
    assert Path("out/a/t1-look.png").exists() and not Path("out/b/t1.nii.gz").exists()

    for name in "b/t1.nii.gz", "absent.nii":
        save_nifti(f"study/{name}", scene((9, 8, 7)))
    for name in "a", "c":
        Path(f"out/{name}/t1.nii.gz").write_text("kept")
    Path("out/c/t1-look.png").unlink()
    done = either.run(command, "--no-clobber")
    assert done.status == 0 and "Filtered 3 of 5 inputs" in done.out and "skipped 2" in done.out
    assert [Path(f"out/{name}/t1.nii.gz").read_text() for name in "ac"] == ["kept", "kept"]
    assert Path("out/c/t1-look.png").exists()


def test_a_batch_writes_over_no_input_and_no_result(program):
    save_nifti("in.nii", scene((9, 8, 7))), save("in.nrrd", scene((9, 8, 7), 1))
    before = Path("in.nrrd").read_bytes()
    assert program.run("sobel in.nii in.nrrd --output-dir . --extension nrrd --cpu").status == 1
    assert Path("in.nrrd").read_bytes() == before
    assert program.run("sobel in.nii in.nrrd --output-dir out --extension .nii --cpu").status == 1
    assert_close(program.as_read("out/in.nii"), program.result("sobel in.nii"))
    program.refuses("sobel in.nii --output-dir out --preview a/b.png", cause="can have no folder")


def test_one_fixed_image_or_field_serves_a_batch(either):
    for seed, name in enumerate(["fixed", "a", "b"]):
        save(f"{name}.nrrd", scene((9, 8, 7), seed))
    either.succeeds("demons fixed.nrrd a.nrrd b.nrrd --output-dir fields")
    assert_close(load("fields/b.nrrd"), either.result("demons fixed.nrrd b.nrrd"), 0)
    shutil.copy("fields/a.nrrd", "field.nrrd")
    either.succeeds("warp a.nrrd b.nrrd field.nrrd --output-dir warped")
    assert_close(load("warped/b.nrrd"), either.result("warp b.nrrd field.nrrd"), 0)


@pytest.mark.parametrize("name", ["a.nii.gz", "b.mha", "c.nrrd", "d.tif"])
def test_a_series_is_filtered_volume_by_volume(name, either):
    save_nifti("series.nii.gz", np.stack([scene((9, 8, 7), seed) for seed in range(3)], -1), 0.75)
    second = either.result("median series.nii.gz --channel 1 + smooth --type int16")
    either.succeeds("median series.nii.gz + smooth --type int16", name)
    assert_close(either.as_read(name, "--channel 1"), second, 0)
    either.succeeds("clamp", name, "again.nii")
    again = nibabel.load("again.nii")
    assert again.header.get_zooms() == pytest.approx((1, 1.5, 2, 0.75))
    assert_close(again.get_fdata()[..., 1], second, 0)


@pytest.mark.parametrize("name", ["a.nii", "b.mha", "c.nrrd"])
def test_a_series_of_vectors(name, either):
    save_nifti("series.nii.gz", np.stack([scene((9, 8, 7), seed) for seed in range(3)], -1))
    either.succeeds("gradient series.nii.gz", name)
    either.succeeds("clamp", name, "y.nii", "--channel", 1)
    assert_close(either.as_read("y.nii", "--channel 2"), either.result("gradient series.nii.gz --channel 2")[..., 1])


def test_a_single_volume_serves_a_series(either):
    volumes = np.stack([scene((9, 8, 7), seed) for seed in range(3)], -1)
    (
        save_nifti("series.nii", volumes, 0.75),
        save_nifti("first.nii", volumes[..., 0]),
        save_nifti("two.nii", volumes[..., :2]),
    )
    either.succeeds("demons first.nii series.nii + warp series.nii still.nii")
    still = nibabel.load("still.nii")
    assert still.header.get_zooms()[3] == 0.75
    assert_close(still.get_fdata()[..., 0], volumes[..., 0])
    either.refuses("demons two.nii series.nii out.nii", cause="series of 2 and 3 volumes")


def test_extrema_as_a_table(either):
    peaks = np.zeros((9, 9, 9), np.float32)
    peaks[1, 2, 3], peaks[7, 6, 8] = 5.25, 9
    axes, origin = [[0, -1, 0], [2, 0, 0], [0, 0, 0.5]], {"space origin": [10, 20, 30]}
    save("peaks.nrrd", peaks, axes, **origin)
    assert "Local maxima: 2\n" in either.succeeds("local-extrema peaks.nrrd out.mha --csv peaks.csv").out
    assert Path("peaks.csv").read_text() == "i,j,k,x,y,z,value\n1,2,3,8,22,31.5,5.25\n7,6,8,4,34,34,9\n"
    either.succeeds(
        "shift-scale peaks.nrrd --scale -2 + local-extrema --minima --threshold -11 --csv peaks.csv + sobel o.mha"
    )
    assert Path("peaks.csv").read_text() == "i,j,k,x,y,z,value\n7,6,8,4,34,34,-18\n"
    either.succeeds("local-extrema peaks.nrrd out.mha --csv peaks.csv --threshold 10")
    assert Path("peaks.csv").read_text() == "i,j,k,x,y,z,value\n"
    save("slice.nrrd", peaks[..., 3:4], [[0, 0, 1], [2, 0, 0], [0, 3, 0]], **origin)
    either.succeeds("local-extrema slice.nrrd out.mha --csv peaks.csv")
    assert Path("peaks.csv").read_text() == "i,j,k,x,y,z,value\n1,2,0,10,22,36,5.25\n"
    save_nifti("series.nii", np.stack([peaks * (peaks < 9), peaks * (peaks == 9)], -1))
    assert "Volume 1. Local maxima: 1\n" in either.succeeds("local-extrema series.nii o.nii --csv peaks.csv").out
    assert Path("peaks.csv").read_text() == "volume,i,j,k,x,y,z,value\n0,1,2,3,-1,-3,6,5.25\n1,7,6,8,-7,-9,16,9\n"


def test_a_further_image_gets_a_file_of_its_own(either, where):
    save("in.nrrd", array := scene(SHAPE[3]))
    either.succeeds("multiscale in.nrrd --steps 2 --scales scales.nrrd + rescale --type uint8 --output-dir out")
    expected = icf.multiscale(array, steps=2, return_scales=True, **where)[1]
    assert np.mean(load("out/in-scales.nrrd") == expected) > 0.999

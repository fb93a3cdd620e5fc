# SPDX-License-Identifier: Apache-2.0
"""Times whole runs of the ANTs on the path, without and with the plug-in, compares their files, and prints a table."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import nibabel
import numpy as np
from numpy.typing import NDArray

HEAD = Path(__file__).parents[1] / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz"
TURN = """#Insight Transform File V1.0
Transform: Euler3DTransform_double_3_3
Parameters: 0.15 0 0.3 2.3 -1.6 1.2
FixedParameters: -90 -108 90 0
"""


class Run(NamedTuple):
    command: str
    # So many times faster. A run that should stay on the CPU may be 15% slower.
    target: float = 1 / 1.15
    # The largest difference between the files, over the largest value.
    tolerance: float = 0


RUNS = [
    Run("N4BiasFieldCorrection -d 3 -i head.nii -x mask.nii -s 2 -c [50x50x50x50,0] -o out.nii", 12, 2e-3),
    Run("ImageMath 3 out.nii PeronaMalik head.nii 20 2", 8, 1e-5),
    Run("ImageMath 3 out.nii MC mask.nii 10", 3),
    Run("ResampleImage 3 head.nii out.nii 0.5x0.5x0.5 0 4", 2, 1e-5),
    Run("antsApplyTransforms -d 3 -i labels.nii -r head.nii -t turn.txt -n GenericLabel -o out.nii", 3),
    Run("SmoothImage 3 head.nii 2 out.nii"),
    Run("ImageMath 3 out.nii Grad head.nii 1"),
    Run("ImageMath 3 out.nii m head.nii mask.nii"),
]
# A command is run until it has taken so many seconds, or so many times.
SECONDS, MOST_RUNS = 2.5, 7


def read(path: Path) -> NDArray[np.float32]:
    return np.asarray(nibabel.Nifti1Image.from_filename(path).dataobj, np.float32)


def write_inputs(folder: Path) -> None:
    """Writes a head of 181x217x181 voxels of 1 mm, its mask, about as many labels as an atlas has, and a transform."""
    subprocess.run(["ResampleImage", "3", HEAD, "head.nii", "181x217x181", "1", "0"], cwd=folder, check=True)
    head = read(folder / "head.nii").round().astype(np.int16)
    mask = head > 40
    x, y, z = np.ix_(*(np.arange(length) * 4 // length for length in head.shape))
    labels = mask * (1 + (head > 90) + 2 * x + 8 * y + 32 * z)
    for name, voxels in {"head": head, "mask": mask, "labels": labels}.items():
        nibabel.save(nibabel.Nifti1Image(voxels.astype(np.int16), np.eye(4)), folder / f"{name}.nii")  # type: ignore[no-untyped-call]
    (folder / "turn.txt").write_text(TURN)


def measure(command: str, folder: Path, plugin: str) -> tuple[float, NDArray[np.float32]]:
    """Returns the median of the seconds, and the result."""
    environment = {**os.environ, "ITK_AUTOLOAD_PATH": plugin}
    times: list[float] = []
    while sum(times) < SECONDS and len(times) < MOST_RUNS:
        (folder / "out.nii").unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(command.split(), cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times), read(folder / "out.nii")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path, help="the plug-in's folder, such as build/plugin")
    parser.add_argument("--only", default="", help="run only the commands that hold this text")
    arguments = parser.parse_args()
    all_agree = True
    print("| Command | ANTs alone, s | With the plug-in, s | Gain (target) | Error (tolerance) |")
    print("|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder)
        for command, target, tolerance in (run for run in RUNS if arguments.only in run.command):
            alone, expected = measure(command, folder, "")
            helped, actual = measure(command, folder, str(arguments.plugin.resolve(strict=True)))
            error = np.abs(actual - expected).max() / np.abs(expected).max()
            agrees = bool(error <= tolerance)
            all_agree &= agrees
            gain = f"{alone / helped:.2f} x ({target:.2g}{'' if alone / helped >= target else ', missed'})"
            difference = f"{error:.1g} ({tolerance:g}{'' if agrees else ', missed'})"
            print(f"| `{command}` | {alone:.2f} | {helped:.2f} | {gain} | {difference} |", flush=True)
    sys.exit(0 if all_agree else "Some files differ by more than their tolerance.")


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Times whole runs of itk-cuda-features, with the start of Python and of CUDA, and prints a Markdown table."""

import argparse
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import SimpleITK as sitk

HEAD = Path(__file__).parents[1] / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz"
OUTPUTS = {
    "`.nrrd`": ["out.nrrd"],
    "`.nii.gz`": ["out.nii.gz"],
    "`.nrrd`, compressed": ["out.nrrd", "--compress"],
    "`.mha`, compressed": ["out.mha", "--compress"],
}

# The targets: seconds for a plain output, the factor for a compressed one, and seconds for the help.
RUNS = [("gradient", (181, 217, 181), 0.94), ("multiscale", (301, 370, 316), 1.40)]
TIMES_THE_PLAIN_FILE = 1.5
SECONDS_FOR_HELP = 0.2


def write_head(path: Path, size: tuple[int, ...]) -> None:
    """The noise makes it compress as a scan of that size would."""
    head = sitk.ReadImage(HEAD)
    spacing = np.multiply(head.GetSpacing(), head.GetSize()) / size
    finer = sitk.Resample(head, size, sitk.Transform(), sitk.sitkLinear, head.GetOrigin(), spacing, head.GetDirection())
    sitk.WriteImage(sitk.AdditiveGaussianNoise(finer, 5, 0, 1), path)


def seconds(command: list[str], folder: Path) -> float:
    """The median of five runs, after one that fills the system's caches."""
    times = []
    for _ in range(6):
        for old in folder.glob("out.*"):
            old.unlink()
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default=shutil.which("itk-cuda-features"))
    program = parser.parse_args().program
    print(f"| Run | {' | '.join(OUTPUTS)} |\n|---|{'---:|' * len(OUTPUTS)}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for command, size, target in RUNS:
            write_head(folder / "in.nii.gz", size)
            plain, *others = (seconds([program, command, "in.nii.gz", *output], folder) for output in OUTPUTS.values())
            cells = [f"{plain:.2f} ({target:.2f})", *(f"{t:.2f} ({TIMES_THE_PLAIN_FILE * plain:.2f})" for t in others)]
            print(f"| `{command}`, {'x'.join(map(str, size))} | {' | '.join(cells)} |", flush=True)
        print(f"\n`--help` takes {seconds([program, '--help'], folder):.2f} s ({SECONDS_FOR_HELP}).")


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Times the antsRegistration on the path, without and with the plug-in, on a head under a known transform."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import nibabel
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]

HEAD = Path(__file__).parents[1] / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz"
MILLIMETRES = np.array([181, 217, 181])
TARGET_SECONDS = 8
PAIR = "fixed.nii.gz,moving.nii.gz"
LEVELS = "-f 8x4x2x1 -s 3x2x1x0vox"


def command(last_linear: int, metric: str, last_syn: int) -> str:
    linear = f"-m MI[{PAIR},1,32,Regular,0.25] -c [1000x500x250x{last_linear},1e-6,10] {LEVELS}"
    return (
        "antsRegistration -d 3 --random-seed 1 -z 1 -o [out,warped.nii.gz,unwarped.nii.gz] -n Linear -u 0"
        f" -w [0.005,0.995] -r [{PAIR},1] -t Rigid[0.1] {linear} -t Affine[0.1] {linear}"
        f" -t SyN[0.2,3,0] -m {metric} -c [100x70x50x{last_syn},1e-6,10] {LEVELS}"
    )


# These have the stages of ANTs' two scripts.
COMMANDS = {
    "antsRegistrationSyNQuick.sh": command(0, f"MI[{PAIR},1,32]", 0),
    "antsRegistrationSyN.sh": command(100, f"CC[{PAIR},1,2]", 20),
}


class Pair:
    """The bundled head, and a copy with another contrast, other noise, and a known affine transform and warp."""

    def __init__(self, voxel: float) -> None:
        self.voxel = voxel
        scan = np.asarray(nibabel.Nifti1Image.from_filename(HEAD).dataobj, np.float32)
        shape = np.round(MILLIMETRES / voxel).astype(int)
        self.head = ndimage.zoom(ndimage.gaussian_filter(scan, 0.3 * (voxel - 1)), shape / scan.shape, order=1)
        self.indices = np.indices(self.head.shape, np.float32)
        x, y, z = np.ix_(*(np.arange(length) * 4 // length for length in shape))
        self.labels = (self.head > 40) * (1 + (self.head > 80) + 2 * x + 8 * y + 32 * z)

    def to_fixed(self, indices: Array) -> Array:
        x, y, z = (indices[axis] * self.voxel - MILLIMETRES[axis] / 2 for axis in range(3))
        moves = [4 + 0.08 * y + 3 * np.sin(z / 18), -3 - 0.06 * x + 3 * np.cos(x / 20), 0.04 * z + 3 * np.sin(y / 22)]
        return np.asarray(indices + np.array(moves) / self.voxel)

    def write(self, folder: Path) -> None:
        noise = np.random.default_rng(1).rayleigh(1.5, (2, *self.head.shape))
        moving = 16 * np.sqrt(ndimage.map_coordinates(self.head, self.to_fixed(self.indices), order=1))
        for name, voxels in {"fixed": self.head + noise[0], "moving": moving + noise[1]}.items():
            image = nibabel.Nifti1Image(voxels.round().astype(np.int16), np.diag([self.voxel] * 3 + [1]))  # type: ignore[no-untyped-call]
            nibabel.save(image, folder / f"{name}.nii.gz")

    def read_field(self, path: Path) -> Array:
        """Returns displacements in voxels. ITK's first two axes run against NIfTI's."""
        vectors = np.asarray(nibabel.Nifti1Image.from_filename(path).dataobj, np.float32)[:, :, :, 0]
        return np.moveaxis(vectors * np.array([-1, -1, 1], np.float32) / self.voxel, -1, 0)


class Outcome(NamedTuple):
    seconds: float
    whole: Array
    carried: Array
    least_jacobian: float
    # The root of the mean square of what the inverse leaves of the field, in voxels.
    residual: float


def register(words: str, pair: Pair, folder: Path, plugin: str) -> Outcome:
    environment = {**os.environ, "ITK_AUTOLOAD_PATH": plugin}
    start = time.perf_counter()
    subprocess.run(words.split(), cwd=folder, env=environment, check=True)
    seconds = time.perf_counter() - start
    compose = "antsApplyTransforms -d 3 -r fixed.nii.gz -t out1Warp.nii.gz -t out0GenericAffine.mat -o [whole.nii,1]"
    subprocess.run(compose.split(), cwd=folder, check=True)
    names = ("whole.nii", "out1Warp.nii.gz", "out1InverseWarp.nii.gz")
    whole, warp, inverse = (pair.read_field(folder / name) for name in names)
    warped = pair.indices + warp
    x, y, z = (np.array(np.gradient(part)) for part in warped)
    left = warp + np.array([ndimage.map_coordinates(part, warped, order=1) for part in inverse])
    carried = ndimage.map_coordinates(pair.labels, pair.to_fixed(pair.indices + whole), order=0)
    return Outcome(seconds, whole, carried, float((x * np.cross(y, z, axis=0)).sum(axis=0).min()), rms(left))


def rms(vectors: Array) -> float:
    return float(np.sqrt(np.square(vectors).sum(axis=0).mean()))


def mean_dice(first: Array, second: Array) -> float:
    """Leaves out the labels of under 1/1000 of the head, whose Dice a few voxels decide."""
    bins = int(max(first.max(), second.max())) + 1
    sizes = (np.bincount(first.ravel(), minlength=bins) + np.bincount(second.ravel(), minlength=bins))[1:]
    common = np.bincount(first[first == second], minlength=bins)[1:]
    large = sizes > sizes.sum() / 1000
    return float((2 * common[large] / sizes[large]).mean())


def agree(pair: Pair, ours: Outcome, alone: Outcome) -> bool:
    distance = rms((ours.whole - alone.whole)[:, pair.labels > 0])
    between = mean_dice(ours.carried, alone.carried)
    print(f"  Between the two: {distance:.2g} voxels RMS in the head (0.1), Dice {between:.4f} (0.97)")
    loss = mean_dice(alone.carried, pair.labels) - mean_dice(ours.carried, pair.labels)
    return distance <= 0.1 and between >= 0.97 and abs(loss) <= 0.005 and ours.residual <= 1.1 * alone.residual


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path, help="the plug-in's folder, such as build/plugin")
    parser.add_argument("--voxel", type=float, default=1, help="in mm; the target of 8 s is for 1")
    parser.add_argument("--plugin-only", action="store_true", help="leave out ANTs alone, which takes minutes")
    arguments = parser.parse_args()
    plugins = {"With the plug-in": str(arguments.plugin.resolve(strict=True))}
    plugins |= {} if arguments.plugin_only else {"ANTs alone": ""}
    pair = Pair(arguments.voxel)
    is_right = True
    with tempfile.TemporaryDirectory() as name:
        pair.write(Path(name))
        for script, words in COMMANDS.items():
            print(f"The stages of {script}, on {'x'.join(map(str, pair.head.shape))} voxels:")
            outcomes = []
            for title, plugin in plugins.items():
                outcomes.append(found := register(words, pair, Path(name), plugin))
                verdict = f" ({TARGET_SECONDS}{', missed' * (found.seconds > TARGET_SECONDS)})" if plugin else ""
                print(
                    f"  {title}: {found.seconds:.2f} s{verdict}, true Dice {mean_dice(found.carried, pair.labels):.4f},"
                    f" least Jacobian {found.least_jacobian:.3f}, inverse to {found.residual:.2g} voxels RMS",
                    flush=True,
                )
            is_right &= outcomes[0].least_jacobian > 0 and (arguments.plugin_only or agree(pair, *outcomes))
    sys.exit(0 if is_right else "A result is outside its tolerance.")


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Runs itk-cuda-features, and reads and writes the NRRD files that most tests use. Arrays are indexed x, y, z."""

import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import nrrd
import numpy as np

DATA = Path(__file__).parents[3] / "test" / "Input"
HEAD = DATA / "KmeansTest_T1UCharRaw.nii.gz"
COMMAND = [sys.executable, "-m", "itk_cuda_features"]


class Finished(NamedTuple):
    status: int
    out: str
    err: str


def _words(command, more):
    return [*shlex.split(command), *map(str, more)]


def _contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


class Program:
    """Each method takes a command line, and then further words that are not split."""

    def __init__(self, capture, on_gpu):
        self.capture, self.on_gpu = capture, on_gpu

    def run(self, command, *more):
        """Runs in this process, which spares each test the imports."""
        from itk_cuda_features.cli.main import run

        self.capture.readouterr()
        status = run(_words(command, more))
        return Finished(status, *self.capture.readouterr())

    def spawn(self, command, *more, **popen):
        """Runs as a process, for what concerns signals, crashes, limits and imports."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(COMMAND + _words(command, more), **streams | popen)

    def succeeds(self, command, *more):
        done = self.run(command, *more, *() if self.on_gpu else ["--cpu"])
        assert done.status == 0, done.err
        assert "Filtered on the CPU" not in done.out or not self.on_gpu
        return done

    def refuses(self, command, *more, cause, status=1):
        """Expects one line that contains `cause`, and the folder as it was."""
        before = _contents()
        done = self.run(command, *more, *() if self.on_gpu else ["--cpu"])
        errors = [line for line in done.err.splitlines() if "warning:" not in line]
        assert (done.status, len(errors)) == (status, 1), done.err
        assert cause in errors[0]
        assert _contents() == before
        return errors[0]

    def result(self, command, *more):
        """Writes out.nrrd, and returns its pixels."""
        self.succeeds(command, *more, "out.nrrd")
        return load("out.nrrd")

    def as_read(self, path, options=""):
        """The pixels that the program takes a file for: a median of radius 0 copies them."""
        return self.result(f"median --radius 0 {options}", path)


def load(path):
    """The pixels of a NRRD file, with any components last."""
    values, header = nrrd.read(str(path))
    return values if header["kinds"][0] in ("domain", "space") else np.moveaxis(values, 0, -1)


def points(shape, axes=None):
    """The position of every pixel. The columns of `axes` are the steps of the grid."""
    index = np.stack(np.indices(shape, float), -1)
    return index if axes is None else index @ np.transpose(axes)


def save(path, values, axes=None, **header):
    """Writes a NRRD file. Where `values` has an axis more than `axes`, the last holds components."""
    axes = np.eye(values.ndim) if axes is None else np.asarray(axes, float)
    header = ({"space": "left-posterior-superior"} if len(axes) == 3 else {"space dimension": 2}) | header
    steps, kinds = axes.T, ["domain"] * len(axes)
    if values.ndim > len(axes):
        values, steps, kinds = np.moveaxis(values, -1, 0), np.vstack([steps[0] * np.nan, steps]), ["vector", *kinds]
    nrrd.write(str(path), values, {"space directions": steps, "kinds": kinds, "encoding": "raw"} | header)
    return path

# SPDX-License-Identifier: Apache-2.0
"""Smooths a Zarr array that may be larger than any one machine, chunk by chunk on a Dask cluster."""

from __future__ import annotations

import argparse
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
from dask.distributed import Client
from numpy.typing import NDArray

# ITK's default of 32 would cut wide Gaussians short.
MAXIMUM_KERNEL_WIDTH = 1024


def make_filter(block: NDArray[np.float32], spacing: Sequence[float], sigma: float) -> Any:
    # Imported here, since Dask pickles a function with its globals, and the itk module cannot be pickled.
    import itk

    image = itk.image_from_array(block)
    # NumPy orders the axes z, y, x, and ITK the other way.
    image.SetSpacing(list(reversed(spacing)))
    return itk.CudaDiscreteGaussianImageFilter.New(image, Variance=sigma**2, MaximumKernelWidth=MAXIMUM_KERNEL_WIDTH)


def smooth_block(block: NDArray[np.float32], spacing: Sequence[float], sigma: float) -> NDArray[np.float32]:
    smoother = make_filter(block, spacing, sigma)
    smoother.Update()
    return np.array(smoother.GetOutput())


def halo_of(spacing: Sequence[float], sigma: float) -> tuple[int, ...]:
    """The radius of ITK's own kernel along each axis. With that much overlap, no seam shows."""
    smoother = make_filter(np.zeros([2] * len(spacing), np.float32), spacing, sigma)
    return tuple(smoother.GetKernelRadius(axis) for axis in reversed(range(len(spacing))))


def smooth(volume: da.Array, spacing: Sequence[float], sigma: float) -> da.Array:
    if volume.ndim not in (2, 3) or len(spacing) != volume.ndim:
        raise ValueError(f"The array must be 2D or 3D with a spacing for each axis, but its shape is {volume.shape}.")
    # Along an axis that is shorter than the halo, each chunk gets the whole axis.
    depth = tuple(min(halo, length) for halo, length in zip(halo_of(spacing, sigma), volume.shape))
    # Without padding, the filter applies its own boundary condition at the faces of the volume.
    smoothed = volume.astype(np.float32).map_overlap(
        smooth_block, depth=depth, boundary="none", meta=np.empty(0, np.float32), spacing=spacing, sigma=sigma
    )
    # map_overlap merges chunks that are thinner than the halo, and Zarr needs regular ones.
    return smoothed.rechunk(volume.chunksize)


def positive(text: str) -> float:
    value = float(text)
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path, help="a 2D or 3D Zarr array")
    parser.add_argument("output", type=Path, help="the Zarr array to create")
    parser.add_argument("--spacing", type=positive, nargs="+", required=True, help="in the array's order: z y x")
    parser.add_argument("--sigma", type=positive, required=True, help="in the units of the spacing")
    parser.add_argument("--scheduler", help="the address of a Dask cluster; by default a local one is started")
    arguments = parser.parse_args()
    if not arguments.input.exists():
        parser.error(f"{arguments.input} does not exist")
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists already")
    try:
        smoothed = smooth(da.from_zarr(arguments.input), arguments.spacing, arguments.sigma)
    except ValueError as error:
        parser.error(str(error))
    # Processes of one thread each: ITK's filters hold the interpreter's lock, and start threads of their own.
    with (
        Client(arguments.scheduler)
        if arguments.scheduler
        else Client(n_workers=2, threads_per_worker=1, dashboard_address=None)
    ):
        smoothed.to_zarr(arguments.output)


if __name__ == "__main__":
    main()

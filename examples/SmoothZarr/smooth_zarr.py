# SPDX-License-Identifier: Apache-2.0
"""Smooths a Zarr array that may be larger than any one machine, chunk by chunk on a Dask cluster."""

import argparse
from pathlib import Path

import dask.array as da
import numpy as np
from dask.distributed import Client

import itk_cuda_features as icf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path, help="a 2D or 3D Zarr array")
    parser.add_argument("output", type=Path, help="the Zarr array to create")
    parser.add_argument("--spacing", type=float, nargs="+", required=True, help="in the array's order: z y x")
    parser.add_argument("--sigma", type=float, required=True, help="in the units of the spacing")
    parser.add_argument("--scheduler", help="the address of a Dask cluster; by default a local one is started")
    arguments = parser.parse_args()
    if not arguments.input.exists():
        parser.error(f"{arguments.input} does not exist")
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists already")
    try:
        volume = da.from_zarr(arguments.input).astype(np.float32)
        smoothed = icf.discrete_gaussian(volume, arguments.sigma, spacing=arguments.spacing)
    except ValueError as error:
        parser.error(str(error))
    # Each process holds a CUDA context, and each call starts threads of its own.
    with (
        Client(arguments.scheduler)
        if arguments.scheduler
        else Client(n_workers=2, threads_per_worker=1, dashboard_address=None)
    ):
        smoothed.to_zarr(arguments.output)


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Prints a Markdown table of the times that PyTorch, CuPy and cuCIM take for the benchmark's jobs on the device.

Needs PyTorch and CuPy. cuCIM's rows are left out where it is not installed.
"""

import importlib.util
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cupy
import torch
from cupyx.scipy import ndimage

Job = tuple[str, Callable[[], object]]
REPEATS = 5


def median_milliseconds(job: Callable[[], object]) -> float:
    """Both libraries queue on the default stream, so one pair of events times either."""
    job()
    times = []
    for _ in range(REPEATS):
        start, stop = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        job()
        stop.record()
        stop.synchronize()
        times.append(float(cupy.cuda.get_elapsed_time(start, stop)))
    return statistics.median(times)


def neighbours(volume: Any) -> list[tuple[Any, Any]]:
    """For each axis, the volumes of the previous and the next voxels, with the edge repeated as in ITK."""
    padded = torch.nn.functional.pad(volume[None], (1,) * 6, mode="replicate")[0]

    def shifted(axis: int, step: int) -> Any:
        starts = [1 + step * (other == axis) for other in range(3)]
        return padded[tuple(slice(start, start + volume.shape[i]) for i, start in enumerate(starts))]

    return [(shifted(axis, -1), shifted(axis, 1)) for axis in range(3)]


def gradient(volume: Any) -> Any:
    return torch.stack([(after - before) / 2 for before, after in neighbours(volume)], dim=-1)


def magnitude(volume: Any) -> Any:
    return torch.sqrt(sum(((after - before) / 2) ** 2 for before, after in neighbours(volume)))


def laplacian(volume: Any) -> Any:
    return sum(before + after for before, after in neighbours(volume)) - 6 * volume


def jobs() -> Iterator[Job]:
    tensor = torch.rand(512, 512, 512, device="cuda")
    for function in (gradient, magnitude, laplacian):
        yield f"{function.__name__}, torch.compile", partial(torch.compile(function), tensor)

    array = cupy.from_dlpack(tensor)
    for sigma in (2, 8):
        yield f"smoothing, sigma {sigma}, CuPy", partial(ndimage.gaussian_filter, array, sigma, mode="nearest")
        yield (
            f"Gaussian magnitude, sigma {sigma}, CuPy",
            partial(ndimage.gaussian_gradient_magnitude, array, sigma, mode="nearest"),
        )
    for radius in (1, 2):
        yield f"median, radius {radius}, CuPy", partial(ndimage.median_filter, array, 2 * radius + 1, mode="nearest")

    if importlib.util.find_spec("cucim"):
        from cucim.skimage import feature, filters

        yield (
            "Hessian, sigma 2, cuCIM",
            partial(feature.hessian_matrix, array, 2, mode="nearest", use_gaussian_derivatives=True),
        )
        scales = [1, 1.41, 2, 2.83, 4]
        yield "objectness, 5 scales, cuCIM", partial(filters.frangi, array, sigmas=scales, gamma=5, mode="nearest")


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, CuPy {cupy.__version__}\n")
    print("| Job, 512^3 | ms |\n|---|---:|")
    for name, job in jobs():
        print(f"| {name} | {median_milliseconds(job):.3g} |", flush=True)


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: Apache-2.0
"""Times the Python package beside the C++ benchmark and other libraries, and prints Markdown tables.

Needs PyTorch and CuPy. The rows of cuCIM and scikit-image are left out where those are not installed.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import cupy
import peers
import torch
from peers import JOBS, MASK_JOBS, Job, MaskJob, Peer

import itk_cuda_features as icf

# The targets.
TIMES_THE_LAUNCHER = 1.05
MICROSECONDS_AT_64 = 50
TIMES_THE_FILTER = 1.15
TIMES_THE_ARRAY = 3

HEAD = Path(__file__).parents[1] / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz"

# Far above our second call from host memory, which pins its output once.
SLOW = 1000

# The C++ filters from host memory, with the sizes at which they are timed.
FILTERS = {
    "gradient": [("gradient", 256), ("gradient", 512)],
    "magnitude": [("magnitude", 512)],
    "Laplacian": [("Laplacian", 512)],
    "derivative": [("derivative", 512)],
    "Sobel": [("Sobel", 512)],
    "Jacobian": [("Jacobian", 512)],
    "objectness, 5 scales": [("objectness, 5 scales,", 256)],
}


def times_in_cpp(program: Path, jobs: dict[str, Job]) -> dict[str, float]:
    names = [f"device/{job.launcher} 512^3" for job in jobs.values() if job.launcher]
    names += [f"host/{name} {length}^3" for job in jobs for name, length in FILTERS.get(job, [])]
    pattern = "^(" + "|".join(name.replace("^", ".") for name in names) + ")/"
    with tempfile.NamedTemporaryFile("r") as report:
        command = [str(program), f"--benchmark_filter={pattern}", f"--benchmark_out={report.name}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        rows = [row for row in json.load(report)["benchmarks"] if row.get("aggregate_name") == "median"]
    return {re.sub("/iterations.*", "", row["name"]): row["real_time"] for row in rows}


def milliseconds(call: Callable[[], object], in_a_row: int = 1) -> float:
    """As in C++: the wall-clock median of one call in a row of several, with the wait for the last.

    Two rounds warm up and seven count, but of calls that take over SLOW milliseconds only the second does.
    """
    times: list[float] = []
    while len(times) < 9 and not (len(times) == 2 and times[1] > SLOW):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(in_a_row):
            call()
        torch.cuda.synchronize()
        times.append(1000 * (time.perf_counter() - start) / in_a_row)
    return statistics.median(times[2:] or times[1:])


def as_a_graph(call: Callable[[], object]) -> Callable[[], object]:
    """The kernels alone, with none of the host's work."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        call()
    replay: Callable[[], object] = graph.replay
    return replay


def noise(job: Job, length: int) -> Any:
    shape = (round(length**1.5 / 64) * 64,) * 2 if job.is_2d else (length,) * 3
    return torch.rand(*shape, 3, device="cuda") if job.is_field else torch.rand(shape, device="cuda") * 4096


def rounded(value: float) -> str:
    return f"{value:.3g}" if value < 1000 else f"{value:.0f}"


def judged(value: float, limit: float) -> str:
    return rounded(value) + ("" if value <= limit else ", MISSED")


def beside(name: str, ours: float, data: Any, others: Iterable[Peer], in_a_row: int) -> str:
    cells = []
    for peer in others:
        if name in peer.jobs:
            theirs = milliseconds(partial(peer.jobs[name], peer.convert(data)), in_a_row)
            cells.append(f"{peer.name} {rounded(theirs)}" + ("" if ours < theirs else ", MISSED"))
    return "; ".join(cells)


def print_device(jobs: dict[str, Job], cpp: dict[str, float], others: list[Peer]) -> None:
    targets = f"x launcher ({TIMES_THE_LAUNCHER}) | 64^3, µs ({MICROSECONDS_AT_64})"
    print(f"| On the device | 512^3, ms | {targets} | As a graph, µs | Others, ms |")
    print("|---|---:|---:|---:|---:|---|")
    for name, job in jobs.items():
        call = partial(job.ours, noise(job, 64))
        small = judged(1000 * milliseconds(call, 200), MICROSECONDS_AT_64)
        replayed = 1000 * milliseconds(as_a_graph(call), 200)
        tensor = noise(job, 512)
        ours = milliseconds(partial(job.ours, tensor), 4)
        ratio = judged(ours / cpp[f"device/{job.launcher} 512^3"], TIMES_THE_LAUNCHER) if job.launcher else ""
        torch.cuda.empty_cache()
        cells = beside(name, ours, tensor, others, 4 if ours < 1 else 1)
        print(f"| {name} | {ours:.3g} | {ratio} | {small} | {replayed:.3g} | {cells} |")
        cupy.get_default_memory_pool().free_all_blocks()


def head(job: MaskJob, length: int) -> Any:
    """An MRI in floats, or its mask in booleans."""
    import SimpleITK as sitk

    scan = torch.from_numpy(sitk.GetArrayFromImage(sitk.ReadImage(HEAD))).cuda().float()
    volume = icf.resample(scan, size=length)
    return volume if job.is_grey else icf.otsu_threshold(volume).bool()


def print_masks(jobs: dict[str, MaskJob], others: list[Peer]) -> None:
    print("\n| On the device | 512^3, ms | Target | 64^3, µs | Others, ms |\n|---|---:|---:|---:|---|")
    for name, job in jobs.items():
        small = 1000 * milliseconds(partial(job.ours, head(job, 64)), 200)
        ours = milliseconds(partial(job.ours, head(job, 512)), 4)
        tensor = head(job, job.length_for_others)
        torch.cuda.empty_cache()
        if job.length_for_others == 512:
            cells = beside(name, ours, tensor, others, 1)
        else:
            alike = milliseconds(partial(job.ours, tensor), 4)
            cells = f"At {job.length_for_others}^3: ours {rounded(alike)}; {beside(name, alike, tensor, others, 1)}"
        print(f"| {name} | {judged(ours, job.target)} | {job.target} | {rounded(small)} | {cells} |")
        cupy.get_default_memory_pool().free_all_blocks()


def print_host(jobs: dict[str, Job], cpp: dict[str, float], others: list[Peer]) -> None:
    print(f"\n| NumPy to NumPy | ms | x the C++ filter ({TIMES_THE_FILTER}) |\n|---|---:|---:|")
    for name, job in jobs.items():
        for row, length in FILTERS.get(name, []):
            ours = milliseconds(partial(job.ours, noise(job, length).cpu().numpy().copy()))
            print(
                f"| {name} {length}^3 | {ours:.3g} | {judged(ours / cpp[f'host/{row} {length}^3'], TIMES_THE_FILTER)} |"
            )
    print("\n| NumPy to NumPy, 128^3 | ms | Others on the CPU, ms |\n|---|---:|---|")
    for name, job in jobs.items():
        array = noise(job, 128).cpu().numpy().copy()
        ours = milliseconds(partial(job.ours, array))
        if cells := beside(name, ours, array, others, 1):
            print(f"| {name} | {ours:.3g} | {cells} |")


def print_images() -> None:
    import SimpleITK as sitk

    print(f"\n| 256^3 | Array, ms | SimpleITK image, ms | x the array ({TIMES_THE_ARRAY}) |\n|---|---:|---:|---:|")
    array = torch.rand(256, 256, 256).numpy()
    functions: dict[str, Callable[[Any], Any]] = {"smooth": icf.smooth, "median": icf.median, "gradient": icf.gradient}
    for name, function in functions.items():
        of_array, of_image = (milliseconds(partial(function, each)) for each in (array, sitk.GetImageFromArray(array)))
        print(f"| {name} | {of_array:.3g} | {of_image:.3g} | {judged(of_image / of_array, TIMES_THE_ARRAY)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the C++ benchmark, build/benchmark/CudaImageFeaturesBenchmark")
    parser.add_argument("--alone", action="store_true", help="leave the other libraries out")
    parser.add_argument("--only", default="", help="time only the jobs whose names contain this")
    arguments = parser.parse_args()
    jobs = {name: job for name, job in JOBS.items() if arguments.only in name}
    mask_jobs = {name: job for name, job in MASK_JOBS.items() if arguments.only in name}
    cpp = times_in_cpp(arguments.program, jobs) if jobs else {}
    icf.set_require_gpu(True)
    print(f"{icf.info().gpu}; PyTorch {torch.__version__}, CuPy {cupy.__version__}\n")
    others = [] if arguments.alone else list(peers.on_the_device())
    if jobs:
        print_device(jobs, cpp, others)
        print_host(jobs, cpp, [] if arguments.alone else list(peers.on_the_host()))
    if not arguments.only:
        print_images()
    if mask_jobs:
        print_masks(mask_jobs, others)


if __name__ == "__main__":
    main()

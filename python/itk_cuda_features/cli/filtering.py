# SPDX-License-Identifier: Apache-2.0
"""Takes a chain over whole inputs: volume by volume through a series, and into the type that the run asks for."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from .. import _progress
from .._backends import NUMPY
from .._operand import Outcome
from .._raster import Raster, Unread
from .chain import Chain, Origin
from .conversion import Conversion
from .files.arrays import cores
from .messages import Failure, progress

#: The side of a chunk, by the dimension. Smaller chunks would be mostly halo.
_CHUNK_LENGTH = {2: 4096, 3: 256}
_MOST_CHUNKS_AT_A_TIME = 8


class Filtered(NamedTuple):
    #: Where the result is a table, this is the image that was measured, with `Unread` pixels.
    result: Raster
    #: What each filter gave, for each volume.
    outcomes: list[list[Outcome]]
    conversion: Conversion


def over_volumes(volume: Raster, inputs: Mapping[Origin, Raster]) -> Raster:
    """The `Unread` raster that a result for one volume has when the inputs may be series."""
    series = [each for each in inputs.values() if each.is_series]
    if not series:
        return volume
    if len(counts := sorted({each.volumes for each in series})) > 1:
        raise Failure(
            f"The inputs are series of {counts[0]} and {counts[1]} volumes. They need as many, or one needs a single "
            "volume."
        )
    header = dataclasses.replace(volume.header, time_step=series[0].header.time_step)
    pixels = Unread((counts[0], *volume.pixels.shape), volume.pixels.dtype)
    return volume._replace(pixels=pixels, is_series=True, header=header)


def planned_result(chain: Chain, inputs: Mapping[Origin, Raster]) -> Raster:
    volume = chain.planned[-1].raster
    dtype = volume.pixels.dtype if chain.wanted is None else chain.wanted
    return over_volumes(volume._replace(pixels=Unread(volume.pixels.shape, dtype)), inputs)


def in_memory(chain: Chain, inputs: Mapping[Origin, Raster], on_cpu: bool) -> Filtered:
    planned = planned_result(chain, inputs)
    shape, dtype = planned.pixels

    def run(index: int, target: Raster | None = None) -> list[Outcome]:
        return chain.run(lambda i, _: inputs[i].volume(index), on_cpu, target)

    if chain.gives_table:
        return Filtered(planned, [run(index) for index in _progress.steps(range(planned.volumes))], Conversion(dtype))
    result, conversion = planned._replace(pixels=NUMPY.empty(shape, dtype.name, None)), Conversion(dtype)
    converts = dtype != chain.planned[-1].raster.pixels.dtype

    def filter_volume(index: int) -> list[Outcome]:
        target = result.volume(index)
        *earlier, last = run(index, None if converts else target)
        if converts:
            conversion.fill(target.pixels, last.raster.pixels)
        return [*earlier, last._replace(raster=target)]

    return Filtered(result, [filter_volume(index) for index in _progress.steps(range(result.volumes))], conversion)


def _in_large_chunks(volume: Raster) -> Raster:
    length, stored = _CHUNK_LENGTH[volume.dimension], volume.pixels.chunksize[: volume.dimension]
    lengths = [math.ceil(length / each) * each if each <= 2 * length else length for each in stored]
    return volume._replace(pixels=volume.pixels.rechunk(dict(enumerate(lengths))))


def lazily(chain: Chain, inputs: Mapping[Origin, Raster], on_cpu: bool) -> Filtered:
    """The inputs and the result are Dask arrays, so nothing is computed before the result is written."""
    planned = planned_result(chain, inputs)

    def filter_volume(index: int) -> Any:
        volumes = {origin: _in_large_chunks(each.volume(index)) for origin, each in inputs.items()}
        return chain.run(lambda i, _: volumes[i], on_cpu)[-1].raster.pixels

    volumes = [filter_volume(index) for index in range(planned.volumes)]
    pixels: Any = np.stack(volumes) if planned.is_series else volumes[0]
    conversion = Conversion(planned.pixels.dtype)
    if pixels.dtype != planned.pixels.dtype:
        pixels = pixels.map_blocks(conversion.of, meta=np.empty((0,) * pixels.ndim, planned.pixels.dtype))
    return Filtered(planned._replace(pixels=pixels), [], conversion)


@contextlib.contextmanager
def computing_chunks() -> Iterator[None]:
    """Shows how far Dask is, and keeps few chunks in memory at a time."""
    import dask
    from dask.callbacks import Callback

    with progress("Filtering"):
        report = _progress.current() or (lambda _: None)

        def count(key: Any, result: Any, graph: Any, state: Any, worker: Any) -> None:
            done = len(state["finished"])
            report(done / (done + sum(len(state[kind]) for kind in ("ready", "waiting", "running"))))

        with Callback(posttask=count), dask.config.set(num_workers=min(cores(), _MOST_CHUNKS_AT_A_TIME)):
            yield

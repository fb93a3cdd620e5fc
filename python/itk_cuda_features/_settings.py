# SPDX-License-Identifier: Apache-2.0
"""The process's settings, and what it found."""

import dataclasses

from . import _checks as check
from . import _core
from ._backends import release_captured


class FallbackWarning(RuntimeWarning):
    """A filter ran on the CPU, since the GPU could not take it."""


@dataclasses.dataclass(frozen=True)
class Info:
    """What `info` found."""

    version: str
    #: The name, memory and driver of the GPU, or None without a usable one.
    gpu: str | None
    why_no_gpu: str | None
    require_gpu: bool
    #: In bytes.
    memory_limit: int | None

    def __str__(self) -> str:
        return "\n".join(
            [
                f"itk_cuda_features {self.version}",
                f"GPU: {self.gpu or f'none, since {self.why_no_gpu}'}",
                f"Without a GPU: {'an error' if self.require_gpu else 'the same result on the CPU'}",
                f"Memory limit: {'none' if self.memory_limit is None else f'{self.memory_limit / 2**20:g} MiB'}",
            ]
        )


def info(device: int | None = None) -> Info:
    """Tell which GPU the filters would use, or why there is none. This starts CUDA.

    >>> print(icf.info())  # doctest: +ELLIPSIS
    itk_cuda_features ...
    GPU: ...
    """
    number = _core.CURRENT_DEVICE if device is None else check.whole("device", device)
    reason = _core.why_no_gpu(number)
    limit = _core.get_memory_limit()
    return Info(
        _core.VERSION,
        None if reason else _core.describe_gpu(number),
        reason or None,
        _core.get_require_gpu(),
        None if limit == _core.NO_MEMORY_LIMIT else limit,
    )


def set_require_gpu(require: bool) -> None:
    """Make filters raise `Error` where they would fall back to the CPU.

    Until it is set, the value comes from ITK_CUDA_FEATURES_REQUIRE_GPU.

    >>> icf.set_require_gpu(True)
    >>> icf.info().require_gpu
    True
    """
    _core.set_require_gpu(check.flag("require", require))


def set_memory_limit(size: int | None) -> None:
    """Cap the device memory that the package holds, in bytes. None lifts the cap.

    Host arrays are cut into pieces that fit. What PyTorch's or CuPy's allocator lends does not count. Until it is set,
    the value comes from ITK_CUDA_FEATURES_MEMORY_LIMIT, which is in MiB.

    >>> icf.set_memory_limit(2**30)
    >>> icf.info().memory_limit
    1073741824
    """
    most = _core.NO_MEMORY_LIMIT
    _core.set_memory_limit(most if size is None else check.whole("size", size, most=most))


def release_memory() -> None:
    """Free the device and host memory that is kept for reuse. Results keep their pixels.

    >>> result = icf.laplacian(np.ones((8, 8)))
    >>> icf.release_memory()
    >>> float(result.sum())
    0.0
    """
    release_captured()
    _core.release_memory()


_reported: set[str] = set()


def report_fallback(cause: _core.UnavailableError) -> None:
    reason = str(cause).rstrip(".")
    if _core.get_require_gpu():
        raise _core.Error(f"A GPU is required (ITK_CUDA_FEATURES_REQUIRE_GPU), but: {reason}.") from None
    # The figures in a reason change from call to call.
    topic = "".join(character for character in reason if not character.isdigit())
    if topic not in _reported:
        check.warn(f"itk_cuda_features runs on the CPU: {reason}.", FallbackWarning)
        _reported.add(topic)

# SPDX-License-Identifier: Apache-2.0
"""The pixel types, by NumPy's names, and the types of the public signatures."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack

#: An array or an image. The result is of the same library.
Image = TypeVar("Image")
Array: TypeAlias = NDArray[Any]
#: A NumPy record array, which pandas.DataFrame takes.
Table: TypeAlias = np.recarray[Any, np.dtype[Any]]
#: The size, components and type of a volume, for the extension.
Format: TypeAlias = tuple[Sequence[int], int, int]
PerAxis: TypeAlias = float | Sequence[float] | Array
WholePerAxis: TypeAlias = int | Sequence[int] | Array


class Options(TypedDict, total=False):
    """The keywords that every filter takes.

    Attributes:
        spacing: The distance between pixels: one value, or one for each filtered axis. It replaces an image's own.
        ndim: 2 or 3. That many trailing axes of an array are filtered, and the leading ones are a batch.
        out: An array of the input's library and device, and of the result's shape, to fill and return.
        device: The CUDA device for host data. Device arrays are filtered where they are.
        cpu: True runs the CPU's code, with no warning.
        progress: True shows a bar during long work. A function is called with the share that is done, up to 1.
    """

    spacing: PerAxis | None
    ndim: int | None
    out: Any
    device: int | None
    cpu: bool
    progress: bool | Callable[[float], None] | None


SCALAR_TYPE = {name: index for index, name in enumerate(_core.SCALAR_TYPES)}
SCALAR_TYPE["bool"] = SCALAR_TYPE["uint8"]

#: The kernels' type for each that is accepted.
KERNEL_TYPE = {name: name for name in SCALAR_TYPE} | {
    "bool": "uint8",
    "bfloat16": "float32",
    "float16": "float32",
    "int64": "float64",
    "uint64": "float64",
    "float128": "float64",
}

#: The same for the kernels of masks and labels, which take more.
STORED_TYPE = KERNEL_TYPE | {name: name for name in SCALAR_TYPE}

#: The type in which each of the kernels' types is filtered.
REAL_TYPE = {name: "float64" if name.endswith(("int32", "64")) else "float32" for name in SCALAR_TYPE}


def is_real(name: str) -> bool:
    return "float" in name

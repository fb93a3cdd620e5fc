# SPDX-License-Identifier: Apache-2.0
"""Reads and writes the program's files. A format's library is imported only when that format is met."""

from .claims import Claims
from .formats import files_of, result_name
from .reading import Choices, Input
from .writing import Output, SideFile

__all__ = ["Choices", "Claims", "Input", "Output", "SideFile", "files_of", "result_name"]

# SPDX-License-Identifier: Apache-2.0
"""TIFF files: plain ones, ImageJ's and OME's."""

from .reading import open_file
from .writing import require_holds, write

__all__ = ["open_file", "require_holds", "write"]

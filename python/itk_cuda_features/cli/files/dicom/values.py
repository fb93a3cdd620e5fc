# SPDX-License-Identifier: Apache-2.0
"""From the numbers that a frame stores to the values that it means."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydicom import uid
from pydicom.pixels.processing import apply_color_lut, apply_modality_lut
from pydicom.pixels.utils import iter_pixels, pixel_dtype

from ...._types import Array
from ..model import damaged, unreadable
from .frames import Tags, blaming, load


class Meaning(NamedTuple):
    #: The least type that holds every value that the frame could have.
    dtype: np.dtype[Any]
    slope: float = 1
    intercept: float = 0
    has_table: bool = False
    has_palette: bool = False


def _rescale(tags: Tags) -> tuple[float, float]:
    rescale = tags.number("RescaleSlope") or 1, tags.number("RescaleIntercept") or 0
    if dose := tags.number("DoseGridScaling"):
        return dose, 0
    # Parametric maps give their scale as a mapping to the real world. Of several, none is the one that is meant.
    mappings = tags.get("RealWorldValueMappingSequence") or []
    if rescale == (1, 0) and len(mappings) == 1 and "RealWorldValueSlope" in mappings[0]:
        return mappings[0].RealWorldValueSlope, mappings[0].RealWorldValueIntercept
    return rescale


def meaning_of(tags: Tags) -> Meaning:
    dataset = tags.dataset
    stored = pixel_dtype(dataset, as_float="PixelData" not in dataset).newbyteorder("=")
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        bits = dataset.RedPaletteColorLookupTableDescriptor[2]
        return Meaning(np.dtype("u2" if bits > 8 else "u1"), has_palette=True)
    if dataset.SamplesPerPixel > 1:
        return Meaning(stored)

    tables = tags.get("ModalityLUTSequence")
    slope, intercept = (1, 0) if tables else _rescale(tags)
    if stored.kind == "f":
        return Meaning(stored, slope, intercept)
    bits = tables[0].LUTDescriptor[2] if tables else dataset.get("BitsStored") or dataset.BitsAllocated
    stored = np.dtype("u2") if tables else stored
    low = -(2 ** (bits - 1)) if stored.kind == "i" else 0
    high = low + 2**bits - 1
    if dataset.PhotometricInterpretation == "MONOCHROME1":
        # The least number is white, so the range is turned over.
        slope, intercept = -slope, intercept + slope * (low + high)

    least, most = sorted((slope * low + intercept, slope * high + intercept))
    whole = [stored, np.dtype("i2"), np.dtype("u2")] if slope % 1 == intercept % 1 == 0 else []
    fitting = (dtype for dtype in whole if np.iinfo(dtype).min <= least and most <= np.iinfo(dtype).max)
    real = np.dtype("f4" if bits <= 16 and (not whole or max(-least, most) <= 2**24) else "f8")
    return Meaning(next(fitting, real), slope, intercept, has_table=bool(tables))


def values_of(stored: Array, tags: Tags, meaning: Meaning) -> Array:
    if meaning.has_palette:
        return apply_color_lut(stored, tags.dataset)[..., :3]
    if meaning.has_table:
        # pydicom subtracts the table's start in the pixels' own type, which could overflow.
        stored = apply_modality_lut(stored.astype(np.int64), tags.dataset)
    if (meaning.slope, meaning.intercept) == (1, 0):
        return stored
    values: Array = np.multiply(stored, meaning.slope, dtype=np.float64)
    values += meaning.intercept
    return values


def stored_frames(path: Path) -> Iterator[Array]:
    """Decodes the frames of a file one by one. Colours come as red, green and blue."""
    with blaming(path):
        dataset = load(path)
        syntax, plugin = dataset.file_meta.TransferSyntaxUID, ""
        if syntax.is_encapsulated and syntax != uid.RLELossless:
            from . import jpeg

            if not jpeg.is_available(syntax):
                raise unreadable(path, f"there is no decoder for its compression, {syntax.name}")
            plugin = jpeg.PLUGIN
        count = int(dataset.get("NumberOfFrames") or 1)
        frames = iter_pixels(dataset, decoding_plugin=plugin, allow_excess_frames=False)
        for number in range(count):
            if (frame := next(frames, None)) is None:
                raise damaged(path, f"it holds {number} of its {count} frames")
            yield frame

# SPDX-License-Identifier: Apache-2.0
"""The process in which ITK's readers run, so that their crashes and their chatter stay out of the program.

It is run as a script, and imports the package only for a transform. It answers pickled calls until its input ends.
"""

import os
import pickle
import re
import struct
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO

import SimpleITK as sitk

_NO_TRANSFORM = "it is truncated, or is no transform of ITK or ANTs"


def _reader(path: str, file: BinaryIO, image_io: str) -> Any:
    reader = sitk.ImageFileReader()
    reader.SetImageIO(image_io)
    # ITK takes only names in UTF-8, and needs one only to find the format.
    reader.SetFileName(f"/dev/fd/{file.fileno()}" if image_io else path)
    return reader


def describe(path: str, image_io: str) -> dict[str, Any] | None:
    if not image_io and not sitk.ImageFileReader.GetImageIOFromFileName(path):
        return None
    with open(path, "rb") as file:
        reader = _reader(path, file, image_io)
        reader.ReadImageInformation()
    return {
        "size": reader.GetSize(),
        "spacing": reader.GetSpacing(),
        "origin": reader.GetOrigin(),
        "direction": reader.GetDirection(),
        "components": reader.GetNumberOfComponents(),
        "dtype": sitk.GetArrayFromImage(sitk.Image([1, 1], reader.GetPixelID())).dtype,
    }


def read(path: str, image_io: str) -> Any:
    with open(path, "rb") as file:
        return _reader(path, file, image_io).Execute()


def _require_whole_text(text: bytes) -> None:
    """ITK's reader takes a transform that lacks a line for the identity."""
    if re.fullmatch(rb"[-+.,\deE\s]+", text):
        raise ValueError("it is a bare matrix, such as FSL's, which names no space. Convert it to a transform of ITK")
    names = (rb"Transform\s*:(?!\s*Composite)", rb"Parameters\s*:", rb"FixedParameters\s*:")
    if len({len(re.findall(rb"(?m)^\s*" + name, text)) for name in names}) > 1:
        raise ValueError("one of its transforms lacks its Parameters or its FixedParameters")


def _require_whole_matlab(content: bytes) -> None:
    """ITK's reader makes up the last numbers. Each vector has five integers, a name and its doubles or floats."""
    end = 0
    while end + 20 <= len(content):
        kind, rows, columns, _, name = struct.unpack_from("=5I", content, end)
        end += 20 + name + rows * columns * (4 if kind % 100 == 10 else 8)
    if end != len(content):
        raise ValueError(_NO_TRANSFORM)


def read_transform(path: str) -> Any:
    """Gives its steps, since SimpleITK cannot pickle every kind."""
    sys.path.append(str(Path(__file__).parents[3]))
    from itk_cuda_features._transforms import steps_of

    extension = Path(path).suffix.lower()
    with open(path, "rb") as file:
        if b"\0" not in file.peek(1):
            _require_whole_text(file.read())
        elif extension == ".mat":
            _require_whole_matlab(file.read())
    try:
        # ITK knows only extensions in lower case.
        with tempfile.TemporaryDirectory() as folder:
            (link := Path(folder, f"transform{extension}")).symlink_to(path)
            return steps_of(sitk.ReadTransform(link))
    except RuntimeError as error:
        if unknown := re.search(r'Could not create an instance of "(\w+)"', str(error)):
            raise ValueError(f"its kind of transform, {unknown[1]}, is not supported") from error
        if re.search("Could not create Transform IO|failed to read file|Tags must be", str(error)):
            raise ValueError(_NO_TRANSFORM) from error
        raise


def encode_png(pixels: Any, spacing: tuple[float, ...]) -> bytes:
    """Through a pipe, since ITK does not notice when the end of a file cannot be written."""
    image = sitk.GetImageFromArray(pixels, isVector=pixels.ndim == 3)
    image.SetSpacing(spacing)
    source, sink = os.pipe()
    with open(source, "rb") as pipe, ThreadPoolExecutor(1) as thread:
        content = thread.submit(pipe.read)
        with open(sink, "wb"):
            sitk.WriteImage(image, f"/dev/fd/{sink}", useCompression=True, imageIO="PNGImageIO")
        return content.result()


def serve() -> None:
    """An answer is an error's text or None, and a value. An image's value is its shape, and its bytes follow."""
    requests, answers = open(0, "rb"), open(os.dup(1), "wb")
    os.dup2(2, 1)
    calls: dict[str, Any] = {each.__name__: each for each in (describe, read, read_transform, encode_png)}
    while requests.peek(1):
        name, arguments = pickle.load(requests)
        try:
            error, value = None, calls[name](*arguments)
        except Exception as raised:
            error, value = str(raised), None
        if isinstance(value, sitk.Image):
            pixels = sitk.GetArrayViewFromImage(value)
            pickle.dump((None, (pixels.shape, pixels.dtype)), answers)
            answers.write(pixels.data)
        else:
            pickle.dump((error, value), answers)
        answers.flush()
        value = pixels = arguments = None


if __name__ == "__main__":
    serve()

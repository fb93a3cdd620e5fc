# SPDX-License-Identifier: Apache-2.0
"""The process in which ITK's readers run, so that their crashes and their chatter stay out of the program.

It is run as a script, and imports nothing of the package. It answers pickled calls until its input ends.
"""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

import SimpleITK as sitk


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
    calls: dict[str, Any] = {"describe": describe, "read": read, "encode_png": encode_png}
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

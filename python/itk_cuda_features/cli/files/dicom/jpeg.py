# SPDX-License-Identifier: Apache-2.0
"""A plug-in that lets pydicom decode all kinds of JPEG with imagecodecs.

Of pydicom's own plug-ins, only one under the GPL reads both lossless and 12-bit JPEG.
"""

from typing import Any

import imagecodecs
from pydicom import uid
from pydicom.pixels.decoders.base import DecodeRunner, get_decoder

PLUGIN = "imagecodecs"

_JPEG_2000 = (uid.JPEG2000Lossless, uid.JPEG2000, uid.HTJ2KLossless, uid.HTJ2KLosslessRPCL, uid.HTJ2K)
_SYNTAXES = (*uid.JPEGTransferSyntaxes, *uid.JPEGLSTransferSyntaxes, *_JPEG_2000)
_END_MARKER = b"\xff\xd9"
_ADOBE_MARKER = b"\xff\xee\x00\x0eAdobe"


def is_available(syntax: str) -> bool:
    return syntax in _SYNTAXES


def _classic(stream: bytes, runner: DecodeRunner) -> Any:
    if runner.samples_per_pixel == 1:
        return imagecodecs.jpeg8_decode(stream)
    if (adobe := stream.find(_ADOBE_MARKER)) >= 0:
        runner.set_option("photometric_interpretation", "YBR_FULL" if stream[adobe + 15] else "RGB")
    # With the same space on both sides nothing is converted, which is left to pydicom.
    return imagecodecs.jpeg8_decode(stream, colorspace="RGB", outcolorspace="RGB")


def decode(stream: bytes, runner: DecodeRunner) -> bytearray:
    # libjpeg would fill up a stream that is cut short.
    if stream.rfind(_END_MARKER) < len(stream) // 2:
        raise ValueError("a compressed frame lacks its end")
    if runner.transfer_syntax in _JPEG_2000:
        frame = imagecodecs.jpeg2k_decode(stream)
    elif runner.transfer_syntax in uid.JPEGLSTransferSyntaxes:
        frame = imagecodecs.jpegls_decode(stream)
    else:
        frame = _classic(stream, runner)
    if frame.ndim == 3 and frame.shape[1:] == (runner.rows, runner.columns) != frame.shape[:2]:
        frame = frame.transpose(1, 2, 0)
    if frame.shape[:2] != (runner.rows, runner.columns):
        raise ValueError(f"a compressed frame has {frame.shape[1]} x {frame.shape[0]} pixels, unlike its header")
    runner.set_option("planar_configuration", 0)
    runner.set_option("bits_allocated", 8 * frame.itemsize)
    return bytearray(frame.tobytes())


for _syntax in _SYNTAXES:
    get_decoder(_syntax).add_plugin(PLUGIN, (__name__, decode.__name__))

"""Images and samplers, as native code takes them."""

import struct
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from irpasses.runtime.arguments.images import Image, Sampler
from irpasses.runtime.backend import ArrayUse
from irpasses.targets.native.interface import ADDRESSING, CHANNEL_TYPES, FILTERING, NORMALIZED, ImageWords


def encode_images(values: list[Any], arrays: Sequence[ArrayUse]) -> list[Any]:
    """`values` with images and samplers encoded. `values` keeps the pixels alive.

    On OpenCL an image is a copy, so a kernel may write the array that it reads as one. That array is copied here too.
    """
    written = [(values[array.position] + array.start, array.size) for array in arrays if array.is_written]
    written += (_span(value) for value in values if isinstance(value, Image) and value.is_written)
    for position, value in enumerate(values):
        if isinstance(value, Image) and not value.is_written:
            start, size = _span(value)
            if any(-length < other - start < size for other, length in written):
                values[position] = replace(value, pixels=value.pixels.copy())
    return list(map(_encoded, values))


def _span(image: Image) -> tuple[int, int]:
    return image.pixels.ctypes.data, image.pixels.nbytes


def _encoded(value: Any) -> Any:
    if isinstance(value, Sampler):
        return ADDRESSING[value.addressing] | FILTERING[value.filtering] | NORMALIZED * bool(value.normalized)
    if isinstance(value, Image):
        height, width, channels = (*value.pixels.shape, 1)[:3]
        words = ImageWords(value.pixels.ctypes.data, width, height, channels, CHANNEL_TYPES[value.channel_type])
        return struct.pack(f"{len(words)}Q", *words)
    return value

"""Arguments for images and samplers."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyopencl as cl

from irpasses.runtime.errors import refusal, wrong_kind
from irpasses.runtime.memory import Binder
from irpasses.runtime.signature import Slot
from irpasses.runtime.transfers import Launch

_ORDERS = {1: "R", 2: "RG", 4: "RGBA"}
# By the type that the kernel reads. As in OpenCL, whole numbers that are read as floats come scaled to [0, 1].
_CHANNELS = {
    "float": {"float32": "FLOAT", "float16": "HALF_FLOAT", "uint8": "UNORM_INT8", "uint16": "UNORM_INT16"},
    "int": {f"int{bits}": f"SIGNED_INT{bits}" for bits in (8, 16, 32)},
    "uint": {f"uint{bits}": f"UNSIGNED_INT{bits}" for bits in (8, 16, 32)},
}


@dataclass(frozen=True)
class Sampler:
    """How an image is read; the words are SYCL's."""

    addressing: Literal["none", "clamp", "clamp_to_edge", "repeat", "mirrored_repeat"] = "clamp_to_edge"
    filtering: Literal["nearest", "linear"] = "nearest"
    normalized: bool = False


@dataclass(frozen=True)
class Image:
    """A C-contiguous array of (height, width) or (height, width, channels), and OpenCL's names for its format."""

    pixels: np.ndarray[Any, Any]
    channel_order: str
    channel_type: str


def sampler_binder(path: str) -> Binder:
    def bind(value: Any, launch: Launch) -> None:
        if isinstance(value, Sampler):
            addressing = getattr(cl.addressing_mode, value.addressing.upper(), None)
            filtering = getattr(cl.filter_mode, value.filtering.upper(), None)
            if addressing is None or filtering is None or ("repeat" in value.addressing and not value.normalized):
                raise refusal(path, f"is {value}", "name modes that SYCL has; repeating needs normalized=True")
            value = cl.Sampler(launch.queue.context, value.normalized, addressing, filtering)
        if not isinstance(value, cl.Sampler):
            raise wrong_kind(path, value, "an irpasses.Sampler or a pyopencl.Sampler")
        launch.values.append(value)

    return bind


def image_binder(slot: Slot, path: str, dimensions: int) -> Binder:
    def bind(value: Any, launch: Launch) -> None:
        if isinstance(value, np.ndarray) and slot.type in _CHANNELS:
            value = _image_of(value, _CHANNELS[slot.type], path, launch.queue.context)
        if not isinstance(value, cl.Image):
            raise wrong_kind(path, value, "a NumPy array or a pyopencl.Image" if slot.type else "a pyopencl.Image")
        launch.values.append(value)
        launch.values += (value.width, value.height)[:dimensions]

    return bind


def _image_of(array: np.ndarray[Any, Any], channels: dict[str, str], path: str, context: cl.Context) -> cl.Image:
    order = _ORDERS.get(array.shape[2] if array.ndim == 3 else int(array.ndim == 2))
    if not order or not array.flags.c_contiguous:
        remedy = "pass a C-contiguous array of (height, width), or of (height, width, channels) with 1, 2 or 4 channels"
        raise refusal(path, f"has the shape {array.shape} and the strides {array.strides}", remedy)
    if str(array.dtype) not in channels:
        raise refusal(path, f"has the dtype {array.dtype}", f"pass one of {', '.join(channels)}")
    layout = cl.ImageFormat(getattr(cl.channel_order, order), getattr(cl.channel_type, channels[str(array.dtype)]))
    try:
        flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
        return cl.create_image(context, flags, layout, shape=array.shape[1::-1], hostbuf=array)
    except cl.Error as error:
        remedy = "use 4 channels, and a size that the device takes"
        raise refusal(path, f"is an image that the device cannot hold: {error}", remedy) from None

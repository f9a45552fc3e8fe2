"""Arguments for images and samplers."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from irpasses.runtime.arguments.arrays import HOST, Location, Readers, Reading, is_instance
from irpasses.runtime.arguments.binding import Binding, Leaf
from irpasses.runtime.errors import refusal, wrong_kind
from irpasses.runtime.signature import Slot

_ORDERS = {1: "R", 2: "RG", 4: "RGBA"}
# By the type that the kernel reads. As in OpenCL, whole numbers that are read as floats come scaled to [0, 1].
_CHANNELS = {
    "float": {"float32": "FLOAT", "float16": "HALF_FLOAT", "uint8": "UNORM_INT8", "uint16": "UNORM_INT16"},
    "int": {f"int{bits}": f"SIGNED_INT{bits}" for bits in (8, 16, 32)},
    "uint": {f"uint{bits}": f"UNSIGNED_INT{bits}" for bits in (8, 16, 32)},
}
Addressing = Literal["none", "clamp", "clamp_to_edge", "repeat", "mirrored_repeat"]
Filtering = Literal["nearest", "linear"]


@dataclass(frozen=True)
class Sampler:
    """How an image is read; the words are SYCL's."""

    addressing: Addressing = "clamp_to_edge"
    filtering: Filtering = "nearest"
    normalized: bool = False


@dataclass(frozen=True)
class Image:
    """A C-contiguous array of (height, width) or (height, width, channels), and OpenCL's names for its format."""

    pixels: np.ndarray[Any, Any]
    channel_order: str
    channel_type: str
    is_written: bool = False


def sampler_leaf(path: str) -> Leaf:
    def read(value: Any) -> Reading:
        if is_instance(value, "pyopencl", "Sampler"):
            return Location("opencl", value.context), value, None
        if not isinstance(value, Sampler):
            raise wrong_kind(path, value, "an irpasses.Sampler or a pyopencl.Sampler")
        has_modes = value.addressing in get_args(Addressing) and value.filtering in get_args(Filtering)
        if not has_modes or ("repeat" in value.addressing and not value.normalized):
            raise refusal(path, f"is {value}", "name modes that SYCL has; repeating needs normalized=True")
        return None, value, None

    def bind(location: Location | None, binding: Binding) -> None:
        if location:
            binding.locations.setdefault(location, path)
        binding.add()

    return Leaf(path, Readers.of_any_type(read), bind)


def image_leaf(slot: Slot, path: str, dimensions: int) -> Leaf:
    def read(value: Any) -> Reading:
        if isinstance(value, np.ndarray) and slot.type in _CHANNELS:
            image = _image_of(value, slot, path)
            return (HOST, value.shape[1::-1]), image, None
        if not is_instance(value, "pyopencl", "Image"):
            raise wrong_kind(path, value, "a NumPy array or a pyopencl.Image" if slot.type else "a pyopencl.Image")
        return (Location("opencl", value.context), (value.width, value.height)), value, None

    def bind(key: tuple[Location, tuple[int, ...]], binding: Binding) -> None:
        location, extents = key
        binding.locations.setdefault(location, path)
        binding.add(*extents[:dimensions])

    return Leaf(path, Readers.of_any_type(read), bind)


def _image_of(array: np.ndarray[Any, Any], slot: Slot, path: str) -> Image:
    channels = _CHANNELS[slot.type]
    order = _ORDERS.get(array.shape[2] if array.ndim == 3 else int(array.ndim == 2))
    if not order or not array.flags.c_contiguous or not array.size:
        remedy = "pass a C-contiguous array of (height, width), or of (height, width, channels) with 1, 2 or 4 channels"
        raise refusal(path, f"has the shape {array.shape} and the strides {array.strides}", remedy)
    if str(array.dtype) not in channels:
        raise refusal(path, f"has the dtype {array.dtype}", f"pass one of {', '.join(channels)}")
    if not (slot.is_const or array.flags.writeable):
        raise refusal(path, "is read-only, but the kernel may write to it", "pass a writable array")
    return Image(array, order, channels[str(array.dtype)], not slot.is_const)

"""Reads the address and the layout of any library's array, with no copy. It imports none of those libraries."""

import ctypes
import math
import sys
from collections.abc import Callable, Hashable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from irpasses.errors import LoweringError
from irpasses.runtime.arguments import dlpack
from irpasses.runtime.arguments.numbers import BFLOAT16
from irpasses.runtime.backend import Library
from irpasses.runtime.errors import ArgumentError, refusal, wrong_kind

Reading = tuple[Any, Any, Any]
"""Of an argument: a key for all that its checks depend on, its value for the launch, and the object that owns it.

An array's key is a function that makes its `Layout`, and that function's arguments: a repeated call only compares them.
"""
Reader = Callable[[Any], Reading]

LARGEST_ALIGNMENT = 128
"""That of `double16`."""


class Location(NamedTuple):
    """The memory that holds an argument."""

    kind: str
    device: Hashable = None
    """The index of a CUDA device, or an OpenCL context."""
    queue: Any = None

    def __str__(self) -> str:
        return {"host": "the host", "cuda": f"CUDA device {self.device}"}.get(self.kind, "an OpenCL device")


HOST = Location("host")


class Layout(NamedTuple):
    library: Library
    location: Location
    dtype: np.dtype[Any] | None
    """None for a buffer, whose shape counts bytes."""
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None = None
    """In bytes. None stands for those of a C-contiguous array."""
    is_writable: bool = True
    misalignment: int = 0
    """The address modulo `LARGEST_ALIGNMENT`, for memory that is not the host's."""
    needs_gradients: bool = False

    @property
    def item_size(self) -> int:
        return 1 if self.dtype is None else self.dtype.itemsize

    @property
    def byte_strides(self) -> tuple[int, ...]:
        return self.strides or row_major(self.shape, self.item_size)

    def is_contiguous(self, first_dimension: int = 0) -> bool:
        steps = zip(self.shape, self.byte_strides, row_major(self.shape, self.item_size), strict=True)
        return 0 in self.shape or all(extent == 1 or own == dense for extent, own, dense in [*steps][first_dimension:])

    def byte_range(self) -> tuple[int, int]:
        """Its first byte, counted from its address, and how many bytes it spans."""
        reaches = [(extent - 1) * stride for extent, stride in zip(self.shape, self.byte_strides, strict=True)]
        return sum(min(reach, 0) for reach in reaches), sum(map(abs, reaches)) + self.item_size


def row_major(shape: tuple[int, ...], item_size: int = 1) -> tuple[int, ...]:
    return tuple(item_size * math.prod(shape[dimension + 1 :]) for dimension in range(len(shape)))


def is_instance(value: object, library: str, name: str) -> bool:
    """A library that is not loaded has made no objects."""
    return isinstance(value, getattr(sys.modules.get(library), name, ()))


def is_from_pyopencl(kind: type) -> bool:
    return any(base.__module__.partition(".")[0] == "pyopencl" for base in kind.__mro__)


class Readers(dict[type, Reader]):
    """The reader for each type of argument. A subscript is quicker than a cached call."""

    def __init__(self, make: Callable[[type], Reader]) -> None:
        self._make = make

    def __missing__(self, kind: type) -> Reader:
        return self.setdefault(kind, self._make(kind))

    @classmethod
    def of_any_type(cls, read: Reader) -> "Readers":
        return cls(lambda kind: read)

    def read(self, value: Any) -> Reading:
        return self[type(value)](value)


def array_reader(path: str, kind: type) -> Reader:
    """None has the key None. The commonest arrays are read in one call, since a second shows in a small launch."""
    if kind is type(None):
        return lambda value: (None, 0, None)
    if issubclass(kind, np.ndarray):
        return _read_numpy
    if issubclass(kind, getattr(sys.modules.get("torch"), "Tensor", ())):
        return _torch_reader(path)
    if kind is getattr(sys.modules.get("cupy"), "ndarray", None):
        return _read_cupy
    if is_from_pyopencl(kind):
        reader: Reader | None = import_module("irpasses.runtime.backends.opencl.arrays").reader_of(kind)
        if reader:
            return reader
    return partial(_read_any, path)


def _read_any(path: str, value: Any) -> Reading:
    try:
        reading = _read_by_protocol(value)
    except LoweringError as error:  # only CUDA can say which GPU holds some arrays
        raise refusal(path, f"is on a GPU, but {error.cause}", error.remedy) from None
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise _not_shared(path, error) from None
    if reading is None:
        raise wrong_kind(path, value, "a NumPy, pyopencl, PyTorch, CuPy or JAX array, or another buffer")
    return reading


def _not_shared(path: str, reason: object) -> ArgumentError:
    remedy = "pass a dense array of plain numbers, on the host or a GPU"
    return refusal(path, f"does not share its memory: {reason}", remedy)


# In NumPy's ABI the address of the data follows the object's header. `array.ctypes.data` takes ten times as long.
_DATA_OFFSET = object.__basicsize__
_word_at = ctypes.c_size_t.from_address


def _read_numpy(array: np.ndarray[Any, Any]) -> Reading:
    key = _numpy_layout, array.dtype, array.shape, array.strides, array.flags.writeable
    return key, _word_at(id(array) + _DATA_OFFSET).value, array


def _numpy_layout(dtype: np.dtype[Any], shape: tuple[int, ...], strides: tuple[int, ...], is_writable: bool) -> Layout:
    return Layout("numpy", HOST, _own_dtype(dtype), shape, strides, is_writable)


def _own_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return BFLOAT16 if dtype.type.__name__ == "bfloat16" else dtype


def _torch_reader(path: str) -> Reader:
    def read(tensor: Any) -> Reading:
        dtype = tensor.dtype
        if (dtype.is_complex and tensor.is_conj()) or tensor.is_neg():
            raise _not_shared(path, "its memory holds other values until resolve_conj() and resolve_neg() are called")
        try:
            address, shape, strides = tensor.data_ptr(), tensor.shape, tensor.stride()
        except RuntimeError as error:
            raise _not_shared(path, error) from None
        misalignment = address % LARGEST_ALIGNMENT if address else None
        key = _torch_layout, tensor.device, dtype, shape, strides, tensor.requires_grad, misalignment
        return key, address, tensor

    return read


def _torch_layout(
    device: Any, dtype: Any, shape: Any, strides: tuple[int, ...], needs_gradients: bool, misalignment: int | None
) -> Layout:
    name = str(dtype).removeprefix("torch.")
    if device.type not in ("cpu", "cuda") or (misalignment is None and 0 not in shape):
        raise BufferError(f"it has no memory that a kernel can reach on the device '{device}'")
    own = BFLOAT16 if name == "bfloat16" else np.dtype(name if name in np.sctypeDict else f"V{dtype.itemsize}")
    location = HOST if device.type == "cpu" else Location("cuda", device.index)
    in_bytes = tuple(stride * own.itemsize for stride in strides)
    return Layout("torch", location, own, tuple(shape), in_bytes, True, misalignment or 0, needs_gradients)


def _read_cupy(array: Any) -> Reading:
    memory = array.data
    address = memory.ptr
    return (
        (_cupy_layout, memory.device_id, array.dtype, array.shape, array.strides, address % LARGEST_ALIGNMENT),
        address,
        array,
    )


def _cupy_layout(
    device: int, dtype: np.dtype[Any], shape: tuple[int, ...], strides: tuple[int, ...], misalignment: int
) -> Layout:
    return Layout("cupy", Location("cuda", device), _own_dtype(dtype), shape, strides, True, misalignment)


def _read_by_protocol(value: Any) -> Reading | None:
    """DLPack comes last: it is the slowest, and before its version 1 it could not say that an array is read-only."""
    if isinstance(value, np.generic):
        return None
    interface = getattr(value, "__cuda_array_interface__", None)
    if interface is not None:
        # JAX's interface names no stream, although the array may still be being computed.
        if ("stream" in interface and "V" not in interface["typestr"]) or not hasattr(value, "__dlpack__"):
            return _read_cuda_array(value, interface)
        return _read_dlpack(value, is_read_only=interface["data"][1])
    try:
        view = np.asarray(memoryview(value))
    except (BufferError, TypeError, ValueError):
        return _read_dlpack(value) if hasattr(value, "__dlpack__") else None
    return _read_numpy(view.view("S1") if isinstance(value, bytes | bytearray) else view)


def _read_cuda_array(value: Any, interface: dict[str, Any]) -> Reading:
    if interface.get("mask") is not None:
        raise BufferError("it is masked")
    address, is_read_only = interface["data"]
    if hasattr(value, "__dlpack_device__"):
        index = value.__dlpack_device__()[1]
    else:
        index = import_module("irpasses.runtime.backends.cuda.backend").device_of(address) if address else 0
    described = interface.get("descr") if "V" in interface["typestr"] else None
    dtype = np.lib.format.descr_to_dtype(described) if described else np.dtype(interface["typestr"])
    shape, strides = tuple(interface["shape"]), tuple(interface.get("strides") or ())
    key = Layout, "cuda_array_interface", Location("cuda", index), dtype, shape, strides, not is_read_only
    return (*key, address % LARGEST_ALIGNMENT), address, value


def _read_dlpack(value: Any, is_read_only: bool = False) -> Reading:
    tensor = dlpack.export(value)
    location = HOST if tensor.cuda_device is None else Location("cuda", tensor.cuda_device)
    is_writable = tensor.is_writable and not is_read_only
    key = Layout, "dlpack", location, tensor.dtype, tensor.shape, tensor.strides, is_writable
    return (*key, tensor.address % LARGEST_ALIGNMENT), tensor.address, tensor.capsule

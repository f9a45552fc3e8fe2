"""Reads a DLPack capsule. `numpy.from_dlpack` would refuse CUDA memory and bfloat16."""

import ctypes
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_size_t, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple

import numpy as np

from irpasses.runtime.arguments.numbers import BFLOAT16

_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED = 1, 2, 3, 13
_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
_BFLOAT = 4
_READ_ONLY_OR_COPIED = 0b11
_LEGACY_DEFAULT_STREAM = 1
_IMMUTABLE = ("jax", "jaxlib", "tensorflow")
"""Libraries whose arrays never change, which a capsule without a version cannot tell."""


class Tensor(NamedTuple):
    capsule: object
    """It is never marked as consumed, so it releases the array when it goes."""
    address: int
    cuda_device: int | None
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    is_writable: bool


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_size_t), ("device_type", c_int32), ("device_id", c_int32), ("ndim", c_int32), ("code", c_uint8),
        ("bits", c_uint8), ("lanes", c_uint16), ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )  # fmt: skip


class _DLManagedTensorVersioned(ctypes.Structure):
    _fields_ = (
        ("major", c_uint32), ("minor", c_uint32), ("manager_ctx", c_void_p), ("deleter", c_void_p), ("flags", c_uint64),
        ("dl_tensor", _DLTensor),
    )  # fmt: skip


_capsule_name = ctypes.PYFUNCTYPE(c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


def export(array: Any) -> Tensor:
    """An array in CUDA memory is made ready for the legacy default stream."""
    device_type, index = array.__dlpack_device__()
    if device_type not in (_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED):
        raise BufferError(f"DLPack's device type {device_type} is neither the host nor CUDA")
    is_on_cuda = device_type in (_CUDA, _CUDA_MANAGED)
    stream = {"stream": _LEGACY_DEFAULT_STREAM} if is_on_cuda else {}
    try:
        capsule = array.__dlpack__(max_version=(1, 0), **stream)
    except TypeError:
        capsule = array.__dlpack__(**stream)
    name = _capsule_name(capsule)
    if name == b"dltensor_versioned":
        managed = _DLManagedTensorVersioned.from_address(_capsule_pointer(capsule, name))
        if managed.major != 1:
            raise BufferError(f"it comes in version {managed.major} of DLPack")
        tensor, is_writable = managed.dl_tensor, not managed.flags & _READ_ONLY_OR_COPIED
    else:
        tensor = _DLTensor.from_address(_capsule_pointer(capsule, b"dltensor"))
        is_writable = type(array).__module__.partition(".")[0] not in _IMMUTABLE
    dtype, shape = _dtype(tensor), tuple(tensor.shape[: tensor.ndim])
    strides = tuple(stride * dtype.itemsize for stride in tensor.strides[: tensor.ndim]) if tensor.strides else ()
    address = tensor.data + tensor.byte_offset
    return Tensor(capsule, address, index if is_on_cuda else None, dtype, shape, strides, is_writable)


def _dtype(tensor: _DLTensor) -> np.dtype[Any]:
    if (tensor.code, tensor.bits, tensor.lanes) == (_BFLOAT, 16, 1):
        return BFLOAT16
    if tensor.code not in _KINDS or tensor.lanes != 1 or tensor.bits % 8:
        raise BufferError(f"NumPy has no dtype for DLPack's type {tensor.code} of {tensor.bits} bits")
    return np.dtype(f"{_KINDS[tensor.code]}{tensor.bits // 8}")

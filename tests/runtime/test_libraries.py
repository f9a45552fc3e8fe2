"""Arrays of other libraries, through the standard protocols."""

import array
import ctypes
import mmap

import numpy as np
import pytest

import irpasses
from irpasses import ArgumentError

ONE = {"groups": 1, "group_size": 1}
TWO = {"groups": 1, "group_size": 2}


class Exported:
    """Speaks only DLPack."""

    def __init__(self, values):
        self.values = values

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)


class ExportedWithoutVersion(Exported):
    def __dlpack__(self, stream=None):
        return self.values.__dlpack__()


class OnGpu:
    def __init__(self, index):
        self.index = index
        self.__cuda_array_interface__ = {"data": (1 << 40, False), "shape": (2,), "typestr": "<f4", "version": 3}

    def __dlpack_device__(self):
        return 2, self.index


@pytest.mark.parametrize(
    "share", [Exported, ExportedWithoutVersion, memoryview, lambda values: (ctypes.c_float * 2).from_buffer(values)]
)
def test_a_protocol_reads_and_writes_in_place(layouts, share):
    numbers = np.arange(6, dtype=np.float32)
    layouts.scale(share(numbers[1:3]), share(numbers[3:5]), **TWO)
    assert list(numbers) == [0, 1, 2, 2, 4, 5]


def test_buffers_of_the_standard_library(native_layouts):
    out, mapped = array.array("i", [0]), mmap.mmap(-1, 1)
    mapped[0] = 67
    for text, expected in (b"A", 65), (bytearray(b"B"), 66), (mapped, 67):
        native_layouts.first_byte(text, out, **ONE)
        assert out[0] == expected


def test_dlpack_tells_strides(native_layouts):
    numbers, out = np.arange(6, dtype=np.int32).reshape(3, 2), np.zeros((2, 3), np.int32)
    native_layouts.copy(Exported(numbers.T), out, groups=(1, 1), group_size=(2, 3))
    assert (out == numbers.T).all()


@pytest.mark.parametrize("share", [Exported, memoryview])
def test_what_is_read_only_is_not_written(native_layouts, share):
    fixed, out = np.frombuffer(bytes(np.float32([1, 2])), np.float32), np.zeros(2, np.float32)
    native_layouts.scale(share(fixed), out, **TWO)
    assert list(out) == [2, 4]
    with pytest.raises(ArgumentError, match="'out' is read-only"):
        native_layouts.scale(out, share(fixed), **TWO)


def test_an_array_that_became_read_only_between_calls(native_layouts):
    out = np.zeros(2, np.float32)
    native_layouts.scale(out.copy(), out, **TWO)
    out.flags.writeable = False
    with pytest.raises(ArgumentError, match="'out' is read-only"):
        native_layouts.scale(out.copy(), out, **TWO)


@pytest.mark.parametrize(("y", "place"), [(np.zeros(2, np.float32), "the host"), (OnGpu(1), "CUDA device 1")])
def test_arrays_on_two_devices(unplaced, y, place):
    with pytest.raises(ArgumentError, match=f"'x' is on CUDA device 0, but 'y' is on {place}"):
        unplaced.saxpy(1, OnGpu(0), y, **TWO)


def test_a_gpu_array_for_the_native_back_end(native_layouts):
    with pytest.raises(ArgumentError, match="'in' is on CUDA device 0, but the program was built for 'native'"):
        native_layouts.scale(OnGpu(0), OnGpu(0), **TWO)


@pytest.mark.torch
def test_torch_tensors(native_layouts):
    import torch

    numbers = torch.arange(6, dtype=torch.int32).reshape(3, 2)
    out = torch.zeros(3, 3, dtype=torch.int32)
    native_layouts.copy(numbers.T, out[1:], groups=(1, 1), group_size=(2, 3))
    assert out.tolist() == [[0, 0, 0], [0, 2, 4], [1, 3, 5]]


@pytest.mark.torch
def test_torch_tensors_that_are_refused(native_layouts):
    import torch

    weights, out = torch.nn.Parameter(torch.ones(2)), torch.zeros(2)
    native_layouts.scale(weights, out, **TWO)
    assert out.tolist() == [2, 2]
    for tensor, message in (
        (weights, "requires gradients"),
        (torch.zeros(2, dtype=torch.bfloat16), "has the dtype bfloat16"),
        (torch.zeros(2, device="meta"), "on the device 'meta'"),
        (torch.zeros(2).to_sparse(), "does not share its memory"),
        (torch.zeros(1, dtype=torch.complex64).conj().imag, "resolve_neg"),
    ):
        with pytest.raises(ArgumentError, match=f"'out'.*{message}"):
            native_layouts.scale(out, tensor, **TWO)


@pytest.mark.torch
def test_bfloat16(backend):
    import torch

    source = """#include <sycl_lower.hpp>
        using sycl::ext::oneapi::bfloat16;
        SYCL_LOWER_KERNEL void k(bfloat16 value, const bfloat16 *in, bfloat16 *out) { out[0] = value, out[1] = *in; }"""
    kernel, (three, out) = irpasses.build(source, backend=backend).k, torch.full((2, 2), 3, dtype=torch.bfloat16)
    for value in 1 + 2**-8, 1 + 3 * 2**-8, -0.1, 1e-40, 3.38e38, float("inf"):
        kernel(value, Exported(three), out, **ONE)
        assert out.tolist() == [torch.tensor(value, dtype=torch.bfloat16).item(), 3]
    with pytest.raises(ArgumentError, match="'in' has the dtype float16"):
        kernel(0, three.half(), out, **ONE)

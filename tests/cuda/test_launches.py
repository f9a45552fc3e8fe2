"""What the back end asks of the driver. A stand-in records that, and uses host memory for the device's."""

import ctypes
import struct
import weakref
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from cuda.bindings import driver

from irpasses import KernelError, LaunchError
from irpasses.runtime.arguments.arrays import array_reader
from irpasses.runtime.arguments.spans import host_bytes
from irpasses.runtime.backend import ArrayUse, Grid
from irpasses.runtime.backends.cuda.context import Context
from irpasses.runtime.backends.cuda.events import Timeline
from irpasses.runtime.backends.cuda.executable import CudaExecutable
from irpasses.runtime.signature import Slot

OK = driver.CUresult.CUDA_SUCCESS
OUR_CONTEXT, CALLERS_CONTEXT = 10, 20
ONE_GROUP = Grid((1,), (32,), 0)
POINTERS = [Slot("x", "global", "float"), Slot("y", "global", "float")]
_IGNORED = """cuDeviceGet cuKernelGetFunction cuFuncGetAttribute cuFuncSetAttribute
    cuCtxSynchronize cuStreamSynchronize cuEventSynchronize cuMemFreeAsync
    cuStreamIsCapturing cuThreadExchangeStreamCaptureMode"""


def _in_c(answer, *parameters):
    return ctypes.CFUNCTYPE(ctypes.c_int, *parameters)(lambda *arguments: int(answer(*arguments)[0]))


class Gpu:
    """`log` has what was put into streams. A launch calls `kernel` with its parameters, read as `formats` says."""

    def __init__(self, monkeypatch):
        self.log, self.memory, self.formats, self.kernel = [], [], "", lambda *values: None
        self.status, self.is_busy, self.contexts, events = OK, True, [CALLERS_CONTEXT], count()
        answers = dict.fromkeys(_IGNORED.split(), lambda *arguments: (OK, 0)) | {
            "cuDevicePrimaryCtxRetain": lambda device: (OK, OUR_CONTEXT),
            "cuGetProcAddress": lambda name, *_: (OK, ctypes.cast(self.functions[name], ctypes.c_void_p).value, OK),
            "cuCtxPushCurrent": lambda context: (OK, self.contexts.append(context)),
            "cuCtxPopCurrent": lambda: (OK, self.contexts.pop()),
            "cuGetErrorString": lambda status: (OK, b"it failed"),
            "cuEventCreate": lambda flags: (OK, next(events)),
            "cuEventQuery": lambda event: (driver.CUresult.CUDA_ERROR_NOT_READY if self.is_busy else OK,),
            "cuEventRecord": lambda event, stream: self._note("record", int(stream), event),
            "cuStreamWaitEvent": lambda stream, event, flags: self._note("wait", int(stream), event),
            **dict.fromkeys(["cuMemHostAlloc", "cuMemAllocAsync"], self._allocate),
            **dict.fromkeys(["cuMemcpyHtoDAsync", "cuMemcpyDtoHAsync"], lambda *a: (OK, ctypes.memmove(*a[:3]))),
        }
        word, number = ctypes.c_size_t, ctypes.c_uint
        self.functions = {
            b"cuCtxGetCurrent": _in_c(lambda at: (OK, at.__setitem__(0, self.contexts[-1])), ctypes.POINTER(word)),
            b"cuCtxSetCurrent": _in_c(lambda context: (OK, self.contexts.__setitem__(-1, context)), word),
            b"cuEventRecord": _in_c(answers["cuEventRecord"], word, word),
            b"cuLaunchKernel": _in_c(self._launch, word, *[number] * 7, word, word, word),
        }
        for name, answer in answers.items():
            monkeypatch.setattr(driver, name, answer)
        self.timeline = Timeline(Context(0))
        self.log.clear()

    def prepare(self, slots, grid=ONE_GROUP, arrays=(), variable_bytes=0):
        return CudaExecutable(SimpleNamespace(handle=0), slots, variable_bytes, self.timeline, 1000).prepare(
            grid, arrays
        )

    def _note(self, *entry):
        self.log.append(entry)
        return (OK,)

    def _allocate(self, size, _):
        self.memory.append(np.full(size + 256, 0xAA, np.uint8))
        return OK, -(-self.memory[-1].ctypes.data // 256) * 256

    def _launch(self, function, *arguments):
        if self.contexts[-1] != OUR_CONTEXT:
            return (driver.CUresult.CUDA_ERROR_INVALID_CONTEXT,)
        *sizes, stream, parameters, _ = arguments
        formats = [struct.Struct(f"<{format_}") for format_ in self.formats.split()]
        addresses = (ctypes.c_void_p * len(formats)).from_address(parameters)
        values = [f.unpack(ctypes.string_at(at, f.size))[0] for f, at in zip(formats, addresses, strict=True)]
        self.kernel(*values)
        self._note("launch", int(stream), sizes, values)
        return (self.status,)

    def launches(self):
        return [entry[2:] for entry in self.log if entry[0] == "launch"]


class OnStream:
    def __init__(self, stream):
        self.__cuda_array_interface__ = {"stream": stream}


@pytest.fixture
def gpu(monkeypatch):
    gpu = Gpu(monkeypatch)
    yield gpu
    assert gpu.contexts == [CALLERS_CONTEXT]


def on_device(*libraries):
    return [ArrayUse("xy"[n], n, 0, 4, True, False, library) for n, library in enumerate(libraries)]


def test_each_parameter_has_its_own_width(gpu):
    slots = [Slot("", "number", name) for name in ("bool", "short", "float", "long", "half", "float3")]
    values = [1, -2, 0.5, -(2**40), b"ab", bytes(range(16)), b"abcde", 2**47]
    gpu.formats = "B h f q 2s 16s 5s Q I"
    launch = gpu.prepare([*slots, Slot("", "struct", size=5), POINTERS[0]], Grid((4, 5), (8, 2), 0))
    launch(values.copy(), [], (), None)
    assert gpu.launches() == [([4, 5, 1, 8, 2, 1, 0], [*values, 2])]


def test_a_launch_leaves_our_context_current_if_it_was(gpu):
    launch = gpu.prepare([])
    with gpu.timeline.context:
        launch([], [], (), None)
        assert gpu.contexts == [CALLERS_CONTEXT, OUR_CONTEXT] and len(gpu.launches()) == 1


def test_local_arguments_are_aligned_within_the_limit(gpu):
    gpu.formats, launch = "I I I", gpu.prepare([Slot("", "local")] * 3)
    launch([3, 129, 616], [], (), None)
    assert gpu.launches() == [([1, 1, 1, 32, 1, 1, 1000], [0, 1, 3])]
    with pytest.raises(LaunchError, match="needs 1001 bytes"):
        launch([3, 129, 617], [], (), None)
    gpu.prepare([Slot("", "local")] * 3, variable_bytes=200)([3, 0, 1], [], (), None)
    assert gpu.launches()[-1] == ([1, 1, 1, 32, 1, 1, 385], [2, 3, 3])


def test_a_launch_beyond_one_grid_is_split(gpu):
    gpu.formats = "I I I I I"
    gpu.prepare([], Grid((70_000, 70_000, 3), (1, 1, 1), 0))([], [], (), None)
    assert [(sizes[:3], hidden) for sizes, hidden in gpu.launches()] == [
        ([70_000, 65_535, 3], [3, 0, 0, 70_000, 3]),
        ([70_000, 4_465, 3], [3, 65_535, 0, 70_000, 3]),
    ]
    assert [entry[0] for entry in gpu.log] == ["record", "launch", "launch", "record"]
    with pytest.raises(LaunchError, match="2147483648 groups"):
        gpu.prepare([], Grid((2**31,), (1,), 0))


def test_a_launch_is_ordered_with_the_stream_of_each_array(gpu):
    launch = gpu.prepare(POINTERS, arrays=on_device("cuda_array_interface", "cuda_array_interface"))
    event = launch([0, 0], [OnStream(70), OnStream(80)], (), None)
    assert [entry[:2] for entry in gpu.log] == [
        ("record", 80), ("wait", 70), ("record", 70), ("launch", 70), ("record", 70), ("wait", 80),
    ]  # fmt: skip
    assert gpu.log[0][2] == gpu.log[1][2] and gpu.log[4][2] == gpu.log[5][2] == event.marks[1]
    gpu.log.clear()
    launch([0, 0], [OnStream(None), OnStream(1)], [event], None)
    assert gpu.log[0] == ("wait", 1, event.marks[1]) and {entry[1] for entry in gpu.log} == {1}


def test_an_exported_array_lives_until_its_launch_is_over(gpu):
    launch, owner = gpu.prepare(POINTERS, arrays=on_device("dlpack")), OnStream(None)
    launch([0, 0], [owner], (), None)
    owner = weakref.ref(owner)
    launch([0, 0], [None], (), None)
    assert owner()
    gpu.is_busy = False
    launch([0, 0], [None], (), None)
    assert not owner()


def test_an_interface_without_a_stream_yields_to_dlpack_but_stays_read_only():
    class Pending:
        __cuda_array_interface__ = property(lambda self: {"data": (0, True), "typestr": "<f8", "version": 2})
        __dlpack__, __dlpack_device__ = (data := np.ones(2)).__dlpack__, data.__dlpack_device__

    (make_layout, *arguments), _, _ = array_reader("x", Pending)(Pending())
    assert (layout := make_layout(*arguments)).library == "dlpack" and not layout.is_writable


def test_host_arrays_that_overlap_share_a_copy_and_only_results_come_back(gpu):
    def kernel(x, y):
        assert (x % 256, y - x) == (data.ctypes.data % 256, 4) and x != data.ctypes.data
        host_bytes(x, 10)[:] += 100

    data, gpu.formats, gpu.kernel = np.arange(12, dtype=np.uint8), "Q Q", kernel
    arrays = [ArrayUse("x", 0, 0, 8, False, True, "numpy"), ArrayUse("y", 1, 0, 6, True, True, "numpy")]
    gpu.prepare(POINTERS, arrays=arrays)([data.ctypes.data, data.ctypes.data + 4], [data, data], (), None)
    assert data.tolist() == [0, 1, 2, 3, 104, 105, 106, 107, 108, 109, 10, 11]


def test_a_report_is_raised_once_by_the_wait_or_by_the_next_call(gpu):
    def fail(*hidden):
        ctypes.memmove(hidden[-1], report := b"\1\0\0\0k.cpp:3: assertion `n` failed", len(report))

    gpu.formats, gpu.kernel, launch = "I I I I I I Q", fail, gpu.prepare([])
    event = launch([], [], (), None)
    with pytest.raises(KernelError, match=r"k\.cpp:3: assertion `n` failed"):
        event.wait()
    event.wait()
    launch([], [], (), None)
    with pytest.raises(KernelError):
        launch([], [], (), None)


@pytest.mark.parametrize(("status", "kind"), [("ILLEGAL_ADDRESS", KernelError), ("OUT_OF_MEMORY", LaunchError)])
def test_the_drivers_errors_are_ours(gpu, status, kind):
    gpu.status = getattr(driver.CUresult, f"CUDA_ERROR_{status}")
    with pytest.raises(kind, match=status):
        gpu.prepare([])([], [], (), None)

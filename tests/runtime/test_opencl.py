"""pyopencl's arrays, buffers, events and queues, and the drivers behind them."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools
import pytest
from numpy.testing import assert_array_equal

import irpasses
from irpasses.runtime import cache
from irpasses.runtime.backends.opencl import backend, driver, host_arrays

pytestmark = pytest.mark.opencl
ONE = {"groups": 1, "group_size": 1}
TWO = {"groups": 1, "group_size": 2}
COMPLETE = cl.command_execution_status.COMPLETE
STORE = "#include <sycl_lower.hpp>\nSYCL_LOWER_KERNEL void store(int *out) { *out = 7; }\n"


def floats(*values):
    return np.array(values, np.float32)


def has_ended(event, queue):
    queue.flush()
    time.sleep(0.05)
    return event.command_execution_status == COMPLETE


def stored(program):
    out = np.zeros(1, np.int32)
    program.store(out, **ONE)
    return out[0]


def test_device_arrays_buffers_and_events(unplaced):
    queue = unplaced.queue
    x, y = pyopencl.array.to_device(queue, floats(1, 2)), pyopencl.array.zeros(queue, 2, np.float32)
    gate = cl.UserEvent(unplaced.context)
    first = unplaced.saxpy(1, x, y, wait_for=gate, **TWO)
    assert first.command_execution_status != COMPLETE and first in y.events
    gate.set_status(COMPLETE)
    second = unplaced.saxpy(10, x.data, y.data, wait_for=[first], **TWO)
    assert_array_equal(y.get(), [11, 22])
    assert second.profile.end >= second.profile.start > 0


def test_what_takes_a_call_to_opencl(monkeypatch):
    monkeypatch.delenv("PYOPENCL_CTX", raising=False)
    program, out = irpasses.build(STORE), np.zeros(1, np.int32)
    native = irpasses.build(STORE, backend="native").store(out, **ONE)
    event = program.store(out, queue=program.queue, wait_for=native, **ONE)
    assert isinstance(event, cl.Event) and not isinstance(native, cl.Event)
    assert isinstance(program.store(out, wait_for=event, **ONE), cl.Event)
    assert isinstance(program.store(out, queue=program.queue, groups=0), cl.Event)
    assert irpasses.build(STORE, form="cl").backend == irpasses.build(STORE, program.queue).backend == "opencl"
    with pytest.raises(irpasses.LaunchError, match="queue is not one of this program's back end"):
        irpasses.build(STORE, backend="native").store(out, queue=program.queue, **ONE)


def test_an_array_of_the_callers_own_context(unplaced):
    context = cl.Context([unplaced.queue.device])
    out = pyopencl.array.zeros(cl.CommandQueue(context), 1, np.int32)
    irpasses.build(STORE).store(out, **ONE)
    assert out.get() == 7
    with pytest.raises(irpasses.ArgumentError, match="'out' belongs to another context"):
        irpasses.build(STORE, unplaced.queue).store(out, **ONE)


@pytest.mark.parametrize("gated", [0, 1])
def test_a_repeated_call_waits_for_an_array_s_new_event(unplaced, gated):
    arrays = [pyopencl.array.to_device(unplaced.queue, floats(1)) for _ in range(2)]
    for _ in range(2):
        unplaced.saxpy(1, *arrays, **ONE).wait()
    gate = cl.UserEvent(unplaced.context)
    arrays[gated].add_event(gate)
    ended_early = has_ended(unplaced.saxpy(1, *arrays, **ONE), unplaced.queue)
    gate.set_status(COMPLETE)
    assert not ended_early and arrays[1].get() == 4


@pytest.mark.parametrize("writer", ["launch", "pyopencl"])
def test_a_write_waits_for_all_earlier_reads_but_a_read_does_not(unplaced, writer):
    queue = cl.CommandQueue(unplaced.context, properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    x, late, early = (pyopencl.array.to_device(queue, floats(value)) for value in (1, 0, 0))
    gate = cl.UserEvent(unplaced.context)
    unplaced.saxpy(1, x, late, queue=queue, wait_for=gate, **ONE)
    unplaced.saxpy(1, x, early, queue=queue, **ONE).wait()
    write = unplaced.saxpy(5, early, x, queue=queue, **ONE) if writer == "launch" else x.fill(6).events[-1]
    ended_early = has_ended(write, queue)
    gate.set_status(COMPLETE)
    assert not ended_early and (late.get(), x.get()) == (1, 6)


def test_slices_pools_and_sub_buffers(unplaced):
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(unplaced.queue))
    data = pyopencl.array.to_device(unplaced.queue, floats(1, 2, 3, 4, 5), allocator=pool)
    unplaced.saxpy(10, data[1:3], data[3:], **TWO)
    assert_array_equal(data.get(), [1, 2, 3, 24, 35])
    whole, out = pyopencl.array.zeros(unplaced.queue, 64, np.int32), np.zeros(1, np.int32)
    unplaced.write_then_read(whole.data.get_sub_region(0, 4), whole, out, **ONE)
    assert out == 42


def test_reads_through_many_views_leave_few_events(unplaced):
    x, y = (pyopencl.array.to_device(unplaced.queue, floats(1, 2)) for _ in range(2))
    for _ in range(50):
        unplaced.saxpy(1, x[:1], y, **ONE)
    assert len(x.events) < 10 and y.get()[0] == 51


def test_a_vector_that_a_slice_cuts(unplaced):
    particles = np.zeros(1, unplaced.weigh.dtypes["in"])
    with pytest.raises(irpasses.ArgumentError, match="'out' does not start at a multiple of 16 bytes"):
        unplaced.weigh(particles, pyopencl.array.zeros(unplaced.queue, 5, np.float32)[1:], **ONE)


@pytest.mark.parametrize("takes_pointers", [True, False])
def test_a_cpu_device_works_in_the_callers_array(takes_pointers, monkeypatch):
    if not takes_pointers:
        monkeypatch.setattr(host_arrays, "_takes_host_pointers", lambda device: False)
    source = """#include <sycl_lower.hpp>
        SYCL_LOWER_KERNEL void where(sycl::nd_item<1> it, size_t *out) { out[it.get_global_id(0)] = size_t(out); }"""
    program, out = irpasses.build(source, backend="opencl"), np.zeros(2, np.uint64)
    program.where(out[1:], **ONE)
    assert (out[1] == out[1:].ctypes.data) == bool(program.device.host_unified_memory)


def test_copies_of_views_that_overlap_alias(monkeypatch):
    monkeypatch.setattr(host_arrays, "_takes_host_pointers", lambda device: False)
    source = "#include <sycl_lower.hpp>\nSYCL_LOWER_KERNEL void k(int *a, const int *b) { *a = 5, a[1] = b[1] + 1; }"
    data = np.zeros(4, np.int32)
    irpasses.build(source, backend="opencl").k(data[1:3], data[:2], **ONE)
    assert_array_equal(data, [0, 5, 6, 0])


def test_a_call_that_does_not_wait_has_read_its_host_arrays(unplaced):
    x, y = floats(1), pyopencl.array.zeros(unplaced.queue, 1, np.float32)
    gate = cl.UserEvent(unplaced.context)
    unplaced.saxpy(1, x, y, wait_for=gate, **ONE)
    x[0] = 100
    gate.set_status(COMPLETE)
    assert y.get() == 1


@pytest.fixture
def compiles(tmp_path, monkeypatch, unplaced):
    """The forms that the driver has been asked to compile, starting with an empty cache."""
    assert unplaced.queue  # choosing the device compiles a program too
    forms, compile_code = [], driver.compile_code
    monkeypatch.setenv("SYCL_LOWER_CACHE", str(tmp_path))
    monkeypatch.setattr(driver, "compile_code", lambda *call: forms.append(call[2]) or compile_code(*call))
    return forms


def test_the_key_has_what_the_driver_reads(unplaced, monkeypatch):
    identities = [backend.OpenCLBackend(unplaced.queue, None).identity]
    monkeypatch.setenv("PYOPENCL_BUILD_OPTIONS", "-cl-fast-relaxed-math")
    identities.append(backend.OpenCLBackend(unplaced.queue, None).identity)
    monkeypatch.setattr(backend.devices, "cpu_identity", lambda: "flags: sse2")
    identities.append(backend.OpenCLBackend(unplaced.queue, None).identity)
    assert len(set(identities)) == 3


def test_a_binary_that_the_driver_rejects_is_built_again(unplaced, compiles, monkeypatch):
    store = cache.store

    def spoil(key, value):
        if hasattr(value, "entries"):
            code = backend._decode(value.code)._replace(binary=b"of another driver")
            value = value._replace(code=backend.msgspec.msgpack.encode(code))
        store(key, value)

    with monkeypatch.context() as patch:
        patch.setattr(cache, "store", spoil)
        assert stored(irpasses.build(STORE, unplaced.queue)) == 7
    assert [stored(irpasses.build(STORE, unplaced.queue)) for _ in range(2)] == [7, 7] and len(compiles) == 2


def test_a_form_that_we_chose_gives_way(unplaced, compiles, monkeypatch):
    monkeypatch.setattr(backend.devices, "forms_of", lambda device: ["ptx", "cl"])
    with pytest.warns(UserWarning, match="the form 'cl' is used"):
        assert stored(irpasses.build(STORE, unplaced.queue)) == 7 and compiles == ["ptx", "cl"]
    with pytest.raises(irpasses.LoweringError, match="could not build the ptx program"):
        stored(irpasses.build(STORE, unplaced.queue, form="ptx"))


def test_a_kernel_that_the_device_cannot_run_leaves_the_others(unplaced, compiles, monkeypatch):
    target = backend.devices.target_of(unplaced.queue.device)
    monkeypatch.setattr(backend.devices, "target_of", lambda device: type(target)(**vars(target) | {"doubles": False}))
    program = irpasses.build(STORE + "SYCL_LOWER_KERNEL void third(double *x) { *x /= 3; }", unplaced.queue)
    with pytest.raises(irpasses.LoweringError, match="does not support double precision"):
        program.third(np.ones(1), **ONE)
    assert stored(program) == 7


def printed(script, environment):
    command = [sys.executable, Path(__file__).with_name("processes.py"), script]
    return subprocess.check_output(command, env=environment, text=True, timeout=100)


def test_first_builds_from_threads_and_a_call_in_a_fork(pocl_env):
    assert printed("threads_then_fork", pocl_env) == "[7, 7, 7, 7]\nLaunchError\n"


def test_a_variable_too_large_for_a_driver_to_count(pocl_env):
    assert "need 1,099,511,627,776 bytes" in printed("huge_group_array", pocl_env)


def test_a_chosen_device_that_cannot_build_takes_the_blame(broken_device_env):
    chosen = broken_device_env | {"PYOPENCL_CTX": "0", "SYCL_LOWER_FORM": "cl"}
    assert "cannot build a trivial program" in printed("failed_store", chosen)


def test_more_private_memory_than_pocl_has_stack_for(pocl_env):
    assert "bytes of private memory" in printed("large_storage", pocl_env)

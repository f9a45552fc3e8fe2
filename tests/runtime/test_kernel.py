"""`Kernel` as `sycl::kernel`."""

import gc

import numpy as np
import pyopencl as cl
import pytest

import irpasses
from irpasses.runtime.backends.opencl.devices import default_device

pytestmark = [pytest.mark.opencl, pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")]
SOURCE = """
__kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fill(__global int *out, int value) {
  __local int tile[8];
  tile[get_local_id(1) * 4 + get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(1) * 4 + get_global_id(0)] = tile[7 - get_local_id(0)];
}"""


@pytest.fixture(scope="module")
def context():
    return cl.Context([default_device()])


@pytest.fixture
def native(context):
    program = cl.Program(context, SOURCE).build("-cl-kernel-arg-info", cache_dir=False)
    yield cl.Kernel(program, "fill")


def test_it_outlives_the_kernel_that_it_wraps(context):
    native = cl.Kernel(cl.Program(context, SOURCE).build(), "fill")
    kernel = irpasses.Kernel(native.int_ptr)
    del native
    gc.collect()
    out = np.zeros(8, np.int32)
    kernel(out, np.int32(7), groups=(1, 1))
    assert (out == 7).all()


def test_the_wrapped_kernel_outlives_it(native):
    before = native.reference_count
    kernel = irpasses.Kernel(native)
    assert native.reference_count == before + 1
    del kernel
    gc.collect()
    assert native.reference_count == before


def test_identity_and_kernel_info(native, context):
    kernel = irpasses.Kernel(native)
    assert (kernel.native, kernel.context, kernel.backend) == (native, context, "opencl")
    assert (kernel.name, kernel.num_args, kernel.parameters) == ("fill", 2, ("out", "value"))
    assert kernel.backend_info(cl.kernel_info.FUNCTION_NAME) == "fill"
    assert kernel == irpasses.Kernel(native) and len({kernel, irpasses.Kernel(native)}) == 1
    assert list(kernel.program) == ["fill"] and kernel.program.fill.num_args == 2


def test_info_for_a_device_or_a_queue(native):
    kernel = irpasses.Kernel(native)
    device, info = kernel.queue.device, cl.kernel_work_group_info
    for on in (None, device, kernel.queue):
        assert kernel.work_group_size(on) == native.get_work_group_info(info.WORK_GROUP_SIZE, device)
        assert kernel.private_mem_size(on) == native.get_work_group_info(info.PRIVATE_MEM_SIZE, device)
        assert kernel.preferred_work_group_size_multiple(on) >= 1
        assert kernel.local_mem_size(on) >= 32
        assert kernel.compile_work_group_size(on) == (1, 2, 4)
    assert kernel.max_num_work_groups((2, 4), local_bytes=1 << 40) == 0
    if device.type == cl.device_type.CPU:
        assert kernel.max_num_work_groups((2, 4)) == device.max_compute_units


def test_what_the_device_cannot_answer(native):
    kernel = irpasses.Kernel(native)
    with pytest.raises(irpasses.UnsupportedQueryError, match="cannot answer 'global_work_size'"):
        kernel.global_work_size()
    try:
        assert kernel.max_sub_group_size((2, 4)) >= 1
    except irpasses.UnsupportedQueryError as error:
        assert "sub_group" in error.cause


def test_a_wrapped_kernel_checks_its_calls(native):
    kernel = irpasses.Kernel(native)
    with pytest.raises(irpasses.ArgumentError, match="'out' has the dtype float32"):
        kernel(np.zeros(8, np.float32), 1, groups=(1, 1))
    with pytest.raises(irpasses.LaunchError, match=r"use \(2, 4\), which the kernel requires"):
        kernel(np.zeros(8, np.int32), 1, groups=(1, 1), group_size=(4, 2))


def test_a_queue_of_another_context(native):
    other = cl.Context([default_device()])
    with pytest.raises(irpasses.LaunchError, match="another context"):
        irpasses.Kernel(native, cl.CommandQueue(other))


def test_a_native_program_opens_opencl_for_its_objects(unplaced):
    kernel = unplaced.saxpy
    assert irpasses.Kernel(kernel.native) == kernel and kernel.native.context == unplaced.context
    assert hash(irpasses.Kernel(kernel.native)) == hash(kernel) and kernel != unplaced.weigh
    assert kernel.work_group_size(on=unplaced.queue) <= unplaced.queue.device.max_work_group_size

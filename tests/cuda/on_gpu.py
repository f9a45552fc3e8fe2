"""What only an NVIDIA GPU can show. It needs torch, CuPy and JAX:  pytest --noconftest tests/cuda/on_gpu.py"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cupy
import jax
import numpy as np
import pytest
import torch
from library_module import COUNT, FORMULAS, LIBDEVICE, differences, inputs, module_calling

import irpasses

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
HERE = Path(__file__).parent
SIZES = {"groups": 16, "group_size": 64}
ITEMS = 1024
BUSY_CYCLES = 400_000_000


@pytest.fixture(scope="module")
def program():
    return irpasses.build(HERE / "kernels.cpp")


def ramp():
    return torch.arange(ITEMS, dtype=torch.float32, device="cuda")


@pytest.mark.parametrize("read_as", [torch.clone, cupy.from_dlpack, lambda x: jax.numpy.asarray(x.cpu().numpy()) + 0])
@pytest.mark.parametrize("written_as", [torch.detach, cupy.from_dlpack])
def test_the_arrays_of_three_libraries_mix(program, read_as, written_as):
    y = ramp()
    event = program.saxpy(read_as(ramp()), written_as(y), 2, **SIZES)
    assert torch.equal(y, 3 * ramp())
    assert 0 < event.profile.end - event.profile.start < 10**9


def test_a_launch_reads_what_jax_is_still_computing(program):
    @jax.jit
    def slowly(x):
        return jax.lax.fori_loop(0, 200, lambda _, m: m @ m, jax.numpy.eye(4096))[0, 0] * x

    for value in 1, 2:  # the first round compiles
        y = torch.zeros_like(ramp())
        program.saxpy(slowly(np.full(ITEMS, value, "f4")), y, 1, **SIZES)
        assert (y == value).all()


def test_a_jax_array_is_not_written(program):
    with pytest.raises(irpasses.ArgumentError, match="'y'"):
        program.saxpy(ramp(), jax.numpy.zeros(ITEMS), 2, **SIZES)


def test_arrays_on_two_devices_are_refused(program):
    with pytest.raises(irpasses.ArgumentError, match=r"'[xy]'"):
        program.saxpy(ramp().cpu(), ramp(), 2, **SIZES)


def test_views_are_not_copied(program):
    whole, out = cupy.arange(600, dtype="f4").reshape(20, 30), cupy.zeros((16, 8), "f4")
    program.copy(whole[9:1:-1, 3:19], out.T, groups=(2, 2), group_size=(4, 8))
    assert (whole[9:1:-1, 3:19] == out.T).all()
    with pytest.raises(irpasses.ArgumentError, match="'x'"):
        program.saxpy(torch.zeros(2 * ITEMS, device="cuda")[::2], ramp(), 2, **SIZES)


@pytest.mark.parametrize("x_is_cupy", [False, True])
@pytest.mark.parametrize("y_is_cupy", [False, True])
def test_a_launch_keeps_its_place_in_busy_streams_and_does_not_wait(program, x_is_cupy, y_is_cupy):
    """Each library has a side stream of its own. Whichever is slow, x is filled before the launch and y read after."""
    tensors = torch.zeros(ITEMS, device="cuda"), torch.zeros(ITEMS, device="cuda")
    x, y = (cupy.from_dlpack(t) if is_cupy else t for t, is_cupy in zip(tensors, (x_is_cupy, y_is_cupy), strict=True))
    of_torch, of_cupy = torch.cuda.Stream(), torch.cuda.Stream()
    for cycles, value in (0, 0), (BUSY_CYCLES, 5):  # the first round compiles
        torch.cuda.synchronize()
        with torch.cuda.stream(producer := of_cupy if x_is_cupy else of_torch):
            torch.cuda._sleep(cycles)
            tensors[0].fill_(value)
        with torch.cuda.stream(of_torch), cupy.cuda.Stream.from_external(of_cupy):
            program.saxpy(x, y, 2, **SIZES)
        assert not (cycles and producer.query())
        with torch.cuda.stream(of_cupy if y_is_cupy else of_torch):
            assert (tensors[1] == 2 * value).all()


def test_a_launch_waits_for_an_event_of_another_stream(program):
    x, y, z = ramp(), torch.zeros_like(ramp()), torch.zeros_like(ramp())
    program.saxpy(x, y, 0, **SIZES).wait()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(BUSY_CYCLES)
        first = program.saxpy(x, y, 1, **SIZES)
    program.saxpy(y, z, 1, wait_for=[first], **SIZES)
    assert torch.equal(z, x)


def test_launches_can_be_captured_in_a_graph(program):
    """Also while the runtime is still timing a kernel's schedule."""
    reduce = irpasses.build(HERE.parents[1] / "examples/reduce.cpp").reduce
    x, y, sums, graph = ramp(), torch.zeros_like(ramp()), torch.zeros(4, device="cuda"), torch.cuda.CUDAGraph()

    def step():
        program.saxpy(x, y, 1, **SIZES)
        return reduce(y, sums, ITEMS, groups=4, group_size=256)

    step()
    with torch.cuda.graph(graph):
        events = [step() for _ in range(5)]
    graph.replay()
    graph.replay()
    step().wait()
    assert torch.equal(sums, 12 * x.reshape(4, -1).sum(1))
    with pytest.raises(irpasses.LaunchError, match="captured"):
        events[0].wait()


def test_threads_launch_at_once(program):
    def add_often(y, a):
        for _ in range(200):
            program.saxpy(x, y, a, **SIZES)

    x, ys = ramp(), torch.zeros(4, ITEMS, device="cuda")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_often, ys, range(4)))
    assert all(torch.equal(y, 200 * a * x) for a, y in enumerate(ys))


@pytest.mark.parametrize("group_size", [320, 1024])
def test_opencl_takes_groups_beyond_what_its_driver_reports(group_size):
    program = irpasses.build(HERE / "kernels.cpp", backend="opencl")
    x, y = np.ones(2 * group_size, "f4"), np.ones(2 * group_size, "f4")
    program.saxpy(x, y, 2, groups=2, group_size=group_size)
    program.positive(y, groups=2, group_size=group_size).wait()
    assert (y == 3).all()


def test_numbers_of_every_kind_arrive(program):
    out, values = torch.zeros(11, dtype=torch.float64, device="cuda"), [True, -3, 60000, -7, -(2**40), 0.5, 1.25, 1e300]
    program.numbers(out, *values, (4, 5, 6), groups=1, group_size=1)
    assert out.tolist() == [*values, 4, 5, 6]


@pytest.mark.parametrize("groups", [(2, 3, 4), (1, 140_000, 1), (70_000, 2, 1)])
def test_more_groups_than_one_grid_holds(program, groups):
    shape = tuple(2 * count for count in groups)
    out = torch.zeros((*shape, 3), dtype=torch.int32, device="cuda")
    program.where(out, groups=groups, group_size=(2, 2, 2))
    ids = np.moveaxis(np.indices(shape), 0, -1)
    np.testing.assert_array_equal(out.cpu(), ids + 3 * (ids // 2) + 7 * np.array(groups))


def test_local_arguments_are_aligned_and_reach_the_devices_limit(program):
    limit = torch.cuda.get_device_properties().shared_memory_per_block_optin
    for length in 3, (limit - 256) // 16:
        before = torch.rand(length, 4, device="cuda")
        program.reverse(3, length, data := before.clone(), groups=1, group_size=64)
        assert torch.equal(data, -before.flip(0))
    with pytest.raises(irpasses.LaunchError, match="local"):
        program.reverse(3, limit // 16, torch.zeros(limit // 16, 4, device="cuda"), groups=1, group_size=64)


def test_group_variables_may_exceed_static_shared_memory(program):
    before = torch.rand(3, 10_000, device="cuda")
    program.rotate(10_000, data := before.clone(), groups=1, group_size=64)
    assert torch.equal(data, before.roll(-1, 0))


def test_a_failed_assertion_is_raised_once_and_the_gpu_works_on(program):
    event = program.positive(ramp() - 500, **SIZES)
    with pytest.raises(irpasses.KernelError, match=r"kernels\.cpp:\d+.*> 0"):
        event.wait()
    program.positive(ramp() + 1, **SIZES).wait()
    program.positive(ramp(), **SIZES)
    torch.cuda.synchronize()
    with pytest.raises(irpasses.KernelError):
        program.positive(ramp() + 1, **SIZES)


def test_a_fault_is_a_kernel_error(program):
    script = """if True:
        import pickle, sys, cupy, irpasses
        scatter = pickle.load(sys.stdin.buffer)
        try:
            scatter(cupy.array([2**42]), cupy.empty(1, "f4"), groups=1, group_size=1).wait()
        except irpasses.KernelError as error:
            print(error, "torch" in sys.modules)
    """
    said = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(program.scatter)).decode()
    assert "CUDA_ERROR_ILLEGAL_ADDRESS" in said and said.endswith("False\n")


def test_a_checked_launch_copies_tensors_and_finds_an_overrun():
    checked, out = irpasses.build(HERE / "kernels.cpp", check=True), torch.zeros(4, device="cuda")
    checked.scatter(torch.tensor([2], device="cuda"), out, groups=1, group_size=1)
    assert out.tolist() == [0, 0, 1, 0]
    with pytest.raises(irpasses.KernelError, match=r"kernels\.cpp:\d+"):
        checked.scatter(torch.tensor([4], device="cuda"), out, groups=1, group_size=1)


def test_tuning_leaves_the_arrays_alone():
    kernel = irpasses.build(HERE.parents[1] / "examples/reduce.cpp").reduce
    x, out = ramp(), cupy.zeros(4, "f4")
    kernel.tune(x, out, ITEMS, groups=4, group_size=256)
    assert not out.any()
    kernel(x, out, ITEMS, groups=4, group_size=256)
    assert out.tolist() == x.reshape(4, -1).sum(1).tolist()


@pytest.mark.parametrize(("real", "dtype"), [("float", np.float32), ("double", np.float64)])
@pytest.mark.parametrize("functions", [FORMULAS, LIBDEVICE], ids=["formulas", "libdevice"])
def test_the_maths_library_agrees_with_the_hosts(functions, real, dtype):
    data, results = inputs(dtype), np.zeros((2, len(functions), 2, COUNT), dtype)
    for backend, out in zip(("cuda", "native"), results, strict=True):
        irpasses.build(module_calling(functions, real), backend=backend).library(data, out, groups=8, group_size=64)
    assert not differences(functions, data, *results)

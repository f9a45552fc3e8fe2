"""What the Python API costs: a build without and with the cache, and a call beside a bare pyopencl call.

Each build runs in a new process, after the imports and the choice of a device.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array

from irpasses import build
from irpasses.runtime.backends.opencl import devices

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
BUILDS, ROUNDS, CALLS = 5, 201, 50


def time_build(name: str) -> float:
    context = cl.Context([devices.default_device()])
    queue, start = cl.CommandQueue(context), perf_counter()
    build(EXAMPLES / f"{name}.cpp", queue, defines={"TILE": 16})[name]
    return 1e3 * (perf_counter() - start)


def report_builds(name: str) -> None:
    times: dict[str, list[float]] = {"uncached": [], "cached": []}
    for _ in range(BUILDS):
        with TemporaryDirectory() as cache:
            for samples in times.values():
                command, environment = [sys.executable, __file__, name], os.environ | {"SYCL_LOWER_CACHE": cache}
                samples.append(json.loads(subprocess.check_output(command, env=environment)))
    for kind, samples in times.items():
        print(f"build {name}.cpp, {kind}: {median(samples):.0f} ms")


def report_calls() -> None:
    program = build(EXAMPLES / "reduce.cpp", device="any")
    queue, flags = program.queue, cl.mem_flags
    kernels: list[Any] = [cl.Kernel(program.native, program.reduce.native.function_name) for _ in range(2)]
    bare, untyped = kernels
    count = np.uint64(256)
    bare.set_scalar_arg_dtypes([None, None, np.uint64])  # pyopencl's fastest way to pass a number
    x, out = np.ones(256, np.float32), np.empty(1, np.float32)
    x_array, out_array = (pyopencl.array.to_device(queue, array) for array in (x, out))
    x_buffer, out_buffer = x_array.data, out_array.data

    def bare_with_copies() -> None:
        copies = [cl.Buffer(program.context, flags.COPY_HOST_PTR, hostbuf=array) for array in (x, out)]
        bare(queue, (256,), (256,), *copies, 256)
        cl.enqueue_copy(queue, out, copies[1])

    pairs = {
        "buffers": (
            lambda: program.reduce(x_buffer, out_buffer, 256, groups=1, group_size=256).wait(),
            lambda: bare(queue, (256,), (256,), x_buffer, out_buffer, 256).wait(),
        ),
        "pyopencl arrays": (
            lambda: program.reduce(x_array, out_array, 256, groups=1, group_size=256).wait(),
            lambda: bare(queue, (256,), (256,), x_array.data, out_array.data, 256).wait(),
        ),
        "pyopencl arrays, against a kernel without declared dtypes": (
            lambda: program.reduce(x_array, out_array, 256, groups=1, group_size=256).wait(),
            lambda: untyped(queue, (256,), (256,), x_array.data, out_array.data, count).wait(),
        ),
        "NumPy arrays": (lambda: program.reduce(x, out, 256, groups=1, group_size=256), bare_with_copies),
    }
    for kind, pair in pairs.items():
        ours, theirs = map(median, zip(*([microseconds(call) for call in pair] for _ in range(ROUNDS)), strict=True))
        print(f"call with {kind}: {ours:.1f} us, bare pyopencl {theirs:.1f} us, ratio {ours / theirs:.2f}")


def microseconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    for _ in range(CALLS):
        call()
    return 1e6 * (perf_counter() - start) / CALLS


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(time_build(sys.argv[1])))
    else:
        print(devices.default_device().name.strip(), "on", devices.default_device().platform.name)
        for example in ("reduce", "matmul"):
            report_builds(example)
        report_calls()

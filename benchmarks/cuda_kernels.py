"""Each kernel's time on an NVIDIA GPU, through CUDA and through OpenCL: python -m benchmarks.cuda_kernels"""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean, median
from typing import Any

import cupy
import numpy as np
import pyopencl.array

import irpasses
from benchmarks.workloads import KERNEL_FOLDER, SETS, WORKLOADS, Array, Workload

LAUNCHES = 30


def microseconds(kernel: irpasses.Kernel, workload: Workload, to_device: Callable[[Array], Any]) -> float:
    *inputs, out = (
        value if isinstance(value, int) else to_device(value)
        for value in (*workload.inputs.values(), np.full_like(workload.expected, -1))
    )
    events = [kernel(*inputs, out, groups=workload.groups, group_size=workload.group_size) for _ in range(LAUNCHES)]
    events[-1].wait()
    if fault := workload.fault_in(out.get()):  # type: ignore[union-attr]
        raise SystemExit(f"{kernel.name}: {fault}")
    return median(event.profile.end - event.profile.start for event in events) / 1e3


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", default=SETS["tuned"])
    parser.add_argument("--elements", type=int, default=1 << 24, help="a power of four (default: %(default)s)")
    arguments, ratios = parser.parse_args(), []
    for name in arguments.kernels:
        program, workload = irpasses.build(KERNEL_FOLDER / f"{name}.cpp"), WORKLOADS[name](arguments.elements)
        cuda = microseconds(program[name], workload, cupy.asarray)
        opencl = microseconds(program[name], workload, partial(pyopencl.array.to_device, program.queue))
        ratios.append(opencl / cuda)
        print(f"{name}: CUDA {cuda:.1f} us, OpenCL {opencl:.1f} us, speed-up {ratios[-1]:.2f}", flush=True)
    print(f"geometric mean: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()

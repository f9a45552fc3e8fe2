"""Compiles a hierarchical kernel, runs it natively and on each OpenCL device that works, and checks the results."""

from pathlib import Path

import numpy as np
import pyopencl as cl

import irpasses

SOURCE = Path(__file__).with_name("reduce.cpp")
GROUPS, GROUP_SIZE = 64, 256

x = np.random.default_rng(0).integers(0, 10, GROUPS * GROUP_SIZE).astype(np.float32)
expected = x.reshape(GROUPS, GROUP_SIZE).sum(axis=1)


def check(label, program):
    sums = np.zeros(GROUPS, np.float32)
    program.reduce(x, sums, x.size, groups=GROUPS, group_size=GROUP_SIZE)
    np.testing.assert_array_equal(sums, expected)
    print(f"{sums[:4]} ...  {label}")


print(f"{expected[:4]} ...  NumPy")
check("native", irpasses.build(SOURCE, backend="native"))

for device, fault in irpasses.opencl_devices().items():
    label = f"OpenCL: {device.name.strip()} ({device.platform.name})"
    if fault:
        print(f"Passed over {label}: {fault}")
    else:
        context = cl.Context([device])
        check(label, irpasses.build(SOURCE, cl.CommandQueue(context)))

print(f"All {GROUPS} sums match.")

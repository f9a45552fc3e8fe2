"""Lowers a hierarchical kernel, runs it and checks the result. It needs no compiler: reduce.ll is reduce.cpp as IR."""

import sys
from pathlib import Path

import numpy as np

import irpasses

GROUPS, GROUP_SIZE = 64, 256

try:
    program = irpasses.build(Path(__file__).with_name("reduce.ll"))
except irpasses.LoweringError as error:  # such as: no OpenCL device
    sys.exit(str(error))

x = np.random.default_rng(0).integers(0, 10, GROUPS * GROUP_SIZE).astype(np.float32)
sums = np.empty(GROUPS, np.float32)
program.reduce(x, sums, x.size, groups=GROUPS, group_size=GROUP_SIZE)

expected = x.reshape(GROUPS, GROUP_SIZE).sum(axis=1)
print(f"device  {program.device.name.strip()} (tuning: {program.tuning})")
print(f"kernel  {sums[:6]} ...")
print(f"NumPy   {expected[:6]} ...")
np.testing.assert_array_equal(sums, expected)
print(f"All {GROUPS} sums match.")

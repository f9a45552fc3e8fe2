"""Calls each benchmark kernel once through `irpasses.build`, at a size and in some tuning modes."""

import sys

import numpy as np

import irpasses
from benchmarks.workloads import KERNEL_FOLDER, SETS, SIZES, WORKLOADS

size, *modes = sys.argv[1:]
for name in SETS["tuned"]:
    workload = WORKLOADS[name](SIZES[size])
    for mode in modes:
        out = np.full_like(workload.expected, -1)
        kernel = irpasses.build(KERNEL_FOLDER / f"{name}.cpp", device=mode)[name]
        kernel(*workload.inputs.values(), out, groups=workload.groups, group_size=workload.group_size)
        print(name, mode, workload.fault_in(out) or "right", flush=True)

"""Calls each benchmark kernel once through `irpasses.build`, in the tuning modes that the arguments name."""

import sys

import numpy as np

import irpasses
from benchmarks.workloads import KERNEL_FOLDER, SIZES, WORKLOADS

for name, make in WORKLOADS.items():
    workload = make(SIZES["tiny"])
    for mode in sys.argv[1:]:
        out = np.full_like(workload.expected, -1)
        kernel = irpasses.build(KERNEL_FOLDER / f"{name}.cpp", device=mode)[name]
        kernel(*workload.inputs.values(), out, groups=workload.groups, group_size=workload.group_size)
        print(name, mode, workload.fault_in(out) or "right", flush=True)

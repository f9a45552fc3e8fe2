"""How the native back end's speed grows with its threads, on a kernel that arithmetic bounds."""

import os
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

import irpasses
from benchmarks.results import TWIN, Batch, Results, Row, measure, timed
from benchmarks.workloads.tuned import nbody

_ELEMENTS = 1 << 25


def run(source: Path, rounds: int, runs: int) -> Results:
    """One thread is the twin. `source` is nbody.cpp, or its IR where there is no compiler."""
    workload, cores = nbody(_ELEMENTS), len(os.sched_getaffinity(0))
    output, batches = np.empty_like(workload.expected), dict[str, Batch]()
    for threads in (1 << power for power in range(cores.bit_length())):
        with patch.dict(os.environ, SYCL_LOWER_THREADS=str(threads)):
            kernel = irpasses.build(source, backend="native").nbody
            values, size = (*workload.inputs.values(), output), workload.group_size
            call = partial(kernel, *values, groups=workload.groups, group_size=size)
            call()
        batches[TWIN if threads == 1 else f"{threads} threads"] = partial(timed, call, output)
    row = Row("nbody", "large")
    measure(row, workload, batches, rounds, runs)
    return Results("Threads", [row])

"""Whole calls from Python with NumPy arrays, against twins whose data stays on an OpenCL device."""

import os
import time
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyopencl as cl

import irpasses
from benchmarks.opencl import TWINS, twins_source
from benchmarks.results import SECONDS_TO_SETTLE, TUNED, TWIN, Batch, Results, Row, measure, timed
from benchmarks.workloads import SIZES, WORKLOADS, Array, Workload, source_of
from irpasses.runtime.cache import FOLDER_VARIABLE


def _ours(name: str, workload: Workload, variant: str) -> Batch:
    kernel = irpasses.build(source_of(name, variant), backend="native")[name]
    output = np.empty_like(workload.expected)
    values = [*workload.inputs.values(), output]
    sizes: dict[str, Any] = {"groups": workload.groups, "group_size": workload.group_size}
    if variant == TUNED:
        kernel.tune(*values, **sizes)
    return partial(timed, lambda: kernel(*values, **sizes), output)


def _twin(queue: cl.CommandQueue, kernel: cl.Kernel, workload: Workload) -> Batch:
    """Timed by the device's events, which leave out the cost of the launch."""
    output = np.empty_like(workload.expected)
    values: list[Any] = [
        np.uint64(value) if isinstance(value, int) else cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, 0, value)
        for value in (*workload.inputs.values(), output)
    ]
    size = workload.group_size[::-1]
    items = tuple(count * each for count, each in zip(workload.groups[::-1], size, strict=True))

    def batch(count: int) -> tuple[list[float], Array]:
        time.sleep(SECONDS_TO_SETTLE)
        events = [kernel(queue, items, size, *values) for _ in range(count)]
        cl.enqueue_copy(queue, output, values[-1])
        return [(event.profile.end - event.profile.start) / 1e6 for event in events], output

    return batch


def run(kernels: Sequence[str], sizes: Sequence[str], variants: Sequence[str], rounds: int, runs: int) -> Results:
    os.environ[FOLDER_VARIABLE] = ""  # or what a search has found would reach the default calls
    device = cl.choose_devices(interactive=False)[0]
    context = cl.Context([device])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
        twins = {index: cl.Program(context, twins_source(index)).build() for index in TWINS.values()}
    results = Results(f"NumPy arrays, against {device.name.strip()} ({device.platform.name.strip()})")
    for size in sizes:
        for name in kernels:
            workload, row = WORKLOADS[name](SIZES[size]), Row(name, size)
            batches = {index: _twin(queue, cl.Kernel(program, name), workload) for index, program in twins.items()}
            batches |= {own: _ours(name, workload, own) for own in variants if source_of(name, own).exists()}
            measure(row, workload, batches, rounds, runs)
            if right := [row.times.pop(index) for index in TWINS.values() if index in row.times]:
                row.times = {TWIN: min(right)} | row.times
            results.rows.append(row)
    return results

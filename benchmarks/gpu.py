"""Calls from Python with data that is on an NVIDIA GPU, against the OpenCL twins and Triton."""

import os
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
import torch

import irpasses
from benchmarks.opencl import TWINS, Arguments, milliseconds, twins_source
from benchmarks.results import TRITON, TWIN, Batch, Results, Row, measure
from benchmarks.workloads import JOINT, SIZES, WORKLOADS, Array, Workload, source_of
from irpasses.runtime.cache import FOLDER_VARIABLE
from irpasses.spmd.entries import TunedEntry

_SETTLING_CALLS = 20
_BUSY_CYCLES = 400_000
"""For each launch. The GPU waits so long, while the launches are queued, so that their times leave out Python's."""


def _kernel(name: str, variant: str = "") -> Any:
    return irpasses.build(source_of(name, variant))[name]


def _settle(call: Callable[..., Any], values: list[Any]) -> None:
    """The first calls time the model's schedule against its rivals."""
    for _ in range(_SETTLING_CALLS):
        call(*values).wait()


def _through_opencl(queue: cl.CommandQueue, call: Callable[..., Any], workload: Workload) -> Batch:
    values = [v if isinstance(v, int) else cl.array.to_device(queue, v) for v in workload.inputs.values()]
    output: Any = cl.array.empty(queue, workload.expected.shape, workload.expected.dtype)
    _settle(call, [*values, output])

    def batch(count: int) -> tuple[list[float], Array]:
        output.view(np.uint8).fill(0xFF)  # NaN or -1: an element left unwritten fails the check
        return milliseconds([call(*values, output) for _ in range(count)]), output.get()

    return batch


def _through_cuda(call: Callable[..., Any], tensors: list[Any], count: int) -> tuple[list[float], Array]:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(count + 1)]
    call(*tensors)  # which may compile
    tensors[-1].view(torch.uint8).fill_(0xFF)
    torch.cuda._sleep(_BUSY_CYCLES * count)
    events[0].record()
    for event in events[1:]:
        call(*tensors)
        event.record()
    output = tensors[-1].cpu().numpy()
    return [start.elapsed_time(end) for start, end in pairwise(events)], output


def _row(
    queue: cl.CommandQueue,
    twins: dict[str, cl.Program],
    name: str,
    size: str,
    variants: Sequence[str],
    rounds: int,
    runs: int,
) -> Row:
    workload, row, kernel = WORKLOADS[name](SIZES[size]), Row(name, size), _kernel(name)
    sizes = {"groups": workload.groups, "group_size": workload.group_size}
    call, arguments = partial(kernel, **sizes), Arguments(queue, workload)
    entry, parameters = TunedEntry.untuned(name, workload.group_size[::-1]), [*workload.inputs, "out"]
    tensors = [
        v if isinstance(v, int) else torch.tensor(v).cuda() for v in (*workload.inputs.values(), workload.expected)
    ]
    batches: dict[str, Batch] = {
        index: partial(arguments.run, cl.Kernel(program, name), entry, parameters) for index, program in twins.items()
    }
    if "opencl" in variants:
        batches["opencl"] = _through_opencl(queue, call, workload)
    for variant, schedule in ("cuda", None), ("plain", "lanes=1"):
        if variant in variants:
            _settle(partial(call, schedule=schedule), tensors)
            batches[variant] = partial(_through_cuda, partial(call, schedule=schedule), tensors)
    if JOINT in variants and source_of(name, JOINT).exists():
        batches[JOINT] = partial(_through_cuda, partial(_kernel(name, JOINT), **sizes), tensors)
    if TRITON in variants:
        from benchmarks.triton_peers import PEERS

        batches |= {TRITON: partial(_through_cuda, PEERS[name], tensors)} if name in PEERS else {}
    measure(row, workload, batches, rounds, runs)
    row.times = {TWIN: min(row.times.pop(index) for index in twins if index in row.times)} | row.times
    if "tune" in variants:  # last, since default calls use what it finds
        kernel.tune(*tensors, **sizes)
        tuned = Row(name, size)
        measure(tuned, workload, {"tune": partial(_through_cuda, call, tensors)}, rounds, runs)
        row.times, row.faults = row.times | tuned.times, row.faults | tuned.faults
    return row


def run(kernels: Sequence[str], sizes: Sequence[str], variants: Sequence[str], rounds: int, runs: int) -> Results:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
        twins = {name: cl.Program(context, twins_source(index)).build() for name, index in TWINS.items()}
    results = Results(queue.device.name.strip())
    for size in sizes:
        with TemporaryDirectory() as os.environ[FOLDER_VARIABLE]:  # no earlier search may help the default calls
            results.rows += [_row(queue, twins, name, size, variants, rounds, runs) for name in kernels]
    return results

"""Times a prepared folder on an OpenCL device, with device events. It needs only NumPy and pyopencl."""

import json
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from operator import mul
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from benchmarks.results import TWIN, Batch, Results, Row, measure, progress
from benchmarks.workloads import KERNEL_FOLDER, SIZES, WORKLOADS, Array, Workload
from irpasses.runtime.backends.opencl.devices import tuning_for
from irpasses.spmd.entries import TunedEntry, best_entry

MANIFEST = "manifest.json"
TWINS = {"twin (int)": "int", "twin (size_t)": "size_t"}
"""The builds of kernels/twins.cl, with their index types."""
_WIDTHS, _OPERATIONS_PER_LANE = (1, 4, 8), 2 * 12 * 1024  # as in kernels/limits.cl


@dataclass
class Entry:
    """One variant of one kernel in a prepared folder."""

    kernel: str
    variant: str
    file: str = ""
    symbol: str = ""
    launch_size: list[int] = field(default_factory=list)
    """The items of a group, in OpenCL's order."""
    parameters: list[str] = field(default_factory=list)
    tuned: list[TunedEntry] = field(default_factory=list)
    fault: str = ""
    """Why there is no code."""

    def for_launch(self, groups: Sequence[int], device: cl.Device) -> TunedEntry:
        """The choice that `irpasses.build` makes."""
        gpu_units = device.max_compute_units if tuning_for(device) == "gpu" else 0
        best = best_entry((TunedEntry(*tuned) for tuned in self.tuned), groups, gpu_units)
        return best or TunedEntry.untuned(self.symbol, tuple(self.launch_size))


def twins_source(index_type: str) -> str:
    return f"#define INDEX {index_type}\n{(KERNEL_FOLDER / 'twins.cl').read_text()}"


def _build(context: cl.Context, path: Path) -> cl.Program | str:
    """The program, or the driver's complaint."""
    code = path.read_bytes()
    try:
        if path.suffix == ".ptx":
            program = cl.Program(context, context.devices, [code])
        else:
            program = cl.Program(context, code.decode() if path.suffix == ".cl" else code)
        program.build()
    except cl.Error as error:
        return str(error)
    return program


def _upload(queue: cl.CommandQueue, array: Array) -> cl.Buffer:
    return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def milliseconds(events: Sequence[cl.Event]) -> list[float]:
    cl.wait_for_events(events)
    return [(event.profile.end - event.profile.start) / 1e6 for event in events]


def _limits(queue: cl.CommandQueue, program: cl.Program, n: int) -> tuple[float, float]:
    """The best bytes per ms of a copy of `n` floats, and the best operations per ms."""
    source, target = (_upload(queue, np.full(n, 0.5, np.float32)) for _ in range(2))

    def best(name: str, lanes: int) -> float:
        launches = [(cl.Kernel(program, f"{name}{width}"), lanes // width) for width in _WIDTHS] * 5
        return min(milliseconds([kernel(queue, (items,), (256,), source, target) for kernel, items in launches]))

    driver_copy = min(milliseconds([cl.enqueue_copy(queue, target, source) for _ in range(5)]))
    lanes = min(n, queue.device.max_compute_units << 14)
    return 8 * n / min(driver_copy, best("copy", n)), _OPERATIONS_PER_LANE * lanes / best("multiply_add", lanes)


class Arguments:
    """A workload's data on the device."""

    def __init__(self, queue: cl.CommandQueue, workload: Workload) -> None:
        self.queue, self.groups, self.output = queue, workload.groups, np.zeros_like(workload.expected)
        self.values: dict[str, Any] = {
            name: np.uint64(value) if isinstance(value, int) else _upload(queue, value)
            for name, value in (workload.inputs | {"out": self.output}).items()
        }

    def run(self, kernel: cl.Kernel, entry: TunedEntry, parameters: list[str], count: int) -> tuple[list[float], Array]:
        # NaN or -1: an element left unwritten fails the check.
        cl.enqueue_fill_buffer(self.queue, self.values["out"], np.array([-1], np.int8), 0, self.output.nbytes)
        kernel.set_args(*(self.values[name] for name in parameters))
        (launched, offset), size = entry.launched(self.groups), tuple(entry.launch_size[: len(self.groups)])
        items, start = tuple(map(mul, launched, size)), (offset, 0, 0)[: len(size)] if offset else None
        events = [cl.enqueue_nd_range_kernel(self.queue, kernel, items, size, start) for _ in range(count)]
        cl.enqueue_copy(self.queue, self.output, self.values["out"])
        return milliseconds(events), self.output


def run(
    device: cl.Device, folder: Path, kernels: Sequence[str], sizes: Sequence[str], rounds: int, runs: int
) -> Results:
    context = cl.Context([device])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    entries = [Entry(**entry) for entry in json.loads((folder / MANIFEST).read_text()) if entry["kernel"] in kernels]
    paths = {folder / entry.file for entry in entries if not entry.fault}
    progress(f"building {len(paths)} programs for {device.name.strip()}")
    with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning), ThreadPoolExecutor() as pool:
        programs = dict(zip(paths, pool.map(partial(_build, context), paths), strict=True))
        limits = cl.Program(context, (KERNEL_FOLDER / "limits.cl").read_text()).build()
    results = Results(f"OpenCL on {device.name.strip()} ({device.platform.name.strip()})")
    for size in sizes:
        bandwidth, peak = _limits(queue, limits, SIZES[size])
        results.notes.append(
            f"Limits ({size}): copy {bandwidth / 1e6:,.1f} GB/s, arithmetic {peak / 1e6:,.1f} GFLOP/s."
        )
        progress(results.notes[-1])
        for kernel in dict.fromkeys(entry.kernel for entry in entries):
            workload, row = WORKLOADS[kernel](SIZES[size]), Row(kernel, size)
            bounds = (workload.traffic / bandwidth, "memory"), (workload.operations / peak, "arithmetic")
            row.limit, row.bound_by = max(bounds)
            arguments = Arguments(queue, workload)
            variants: dict[str, Batch] = {}
            for entry in (entry for entry in entries if entry.kernel == kernel):
                program = entry.fault or programs[folder / entry.file]
                if isinstance(program, str):
                    row.faults[entry.variant] = program
                else:
                    chosen = entry.for_launch(workload.groups, device)
                    native = cl.Kernel(program, chosen.symbol)
                    variants[entry.variant] = partial(arguments.run, native, chosen, entry.parameters)
            measure(row, workload, variants, rounds, runs)
            if twins := [row.times.pop(name) for name in TWINS if name in row.times]:
                row.times = {TWIN: min(twins)} | row.times
            results.rows.append(row)
    return results

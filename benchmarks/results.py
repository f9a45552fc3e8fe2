"""Measured times: how they are taken, and their JSON form."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.workloads import Array, Workload

TWIN, DPCPP, OUR_TWIN, TRITON = "twin", "DPC++", "twin via launcher", "Triton"
"""The variants that are not ours. Ours are named by their tuning mode."""

DEFAULT, TUNED = "default", "tune"
SECONDS_TO_SETTLE = 0.02
"""For the other side's threads to stop spinning."""
_BRIEF_MS = 0.5
"""A kernel that takes less gets more runs, so that its turn outlasts the threads that the last turn left spinning."""

Batch = Callable[[int], tuple[list[float], Array]]
"""Runs a variant that many times, and gives the times in ms and the last output."""


@dataclass
class Row:
    kernel: str
    size: str
    times: dict[str, float] = field(default_factory=dict)
    """The median in ms of each variant that gave the right values."""
    faults: dict[str, str] = field(default_factory=dict)
    limit: float | None = None
    """The time in ms that the device's measured bandwidth and arithmetic peak allow."""
    bound_by: str | None = None


@dataclass
class ToolRow:
    case: str
    seconds: float
    peak_mib: float
    baseline: str = ""
    baseline_seconds: float | None = None


@dataclass
class Results:
    title: str
    rows: list[Row] = field(default_factory=list)
    tool_rows: list[ToolRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Results":
        saved = json.loads(path.read_text())
        rows, tool_rows = [Row(**row) for row in saved["rows"]], [ToolRow(**row) for row in saved["tool_rows"]]
        return cls(saved["title"], rows, tool_rows, saved["notes"])


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def timed(call: Callable[[], object], output: Array, count: int) -> tuple[list[float], Array]:
    """As a `Batch`, by the clock of the caller."""
    output.view(np.uint8).fill(0xFF)  # NaN or -1: an element left unwritten fails the check
    time.sleep(SECONDS_TO_SETTLE)
    times = []
    for _ in range(count):
        start = time.perf_counter()
        call()
        times.append((time.perf_counter() - start) * 1e3)
    return times, output


def measure(row: Row, workload: Workload, variants: Mapping[str, Batch], rounds: int, runs: int) -> None:
    """Fill in `row`. Variants take turns, so drift hits all alike; a turn is a warm-up, `runs` runs and a check."""
    samples: dict[str, list[float]] = {name: [] for name in variants}
    counts = dict.fromkeys(variants, runs)
    for _ in range(rounds):
        for name, batch in variants.items():
            if name in row.faults:
                continue
            times, output = batch(1 + counts[name])
            if counts[name] == runs and min(times) < _BRIEF_MS:
                counts[name] *= 20
                times, output = batch(1 + counts[name])
            samples[name] += times[1:]
            if fault := workload.fault_in(output):
                row.faults[name] = fault
    row.times = {name: round(median(times), 6) for name, times in samples.items() if name not in row.faults}
    outcomes = [f"{name} {ms:.4g} ms" for name, ms in row.times.items()]
    outcomes += [f"{name} FAILED: {fault}" for name, fault in row.faults.items()]
    progress(f"{row.kernel} ({row.size}): {', '.join(outcomes)}")

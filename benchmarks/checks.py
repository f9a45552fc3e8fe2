"""What the checks cost: those of every launch, and check=True beside Oclgrind. Run `python -m benchmarks.checks`."""

import json
import subprocess
import sys
import tracemalloc
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from itertools import count
from statistics import geometric_mean
from time import perf_counter
from timeit import repeat
from unittest.mock import patch

import numpy as np

import irpasses
from benchmarks.workloads import KERNEL_FOLDER, SIZES, WORKLOADS

_SOURCE = """#include <sycl_lower.hpp>
SYCL_LOWER_KERNEL void shift(sycl::group<1> g, const float *in, float *out, int offset) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] += in[it.get_global_id(0) + offset]; });
}"""
_CALLS, _ROUNDS = 5000, 15


def _call(is_changing: bool) -> Callable[[], object]:
    kernel, data = irpasses.build(_SOURCE, backend="native", check=False).shift, np.zeros(1 << 20, "f4")
    out, offsets = np.zeros(64, "f4"), count(step=is_changing)
    return lambda: kernel(data, out, next(offsets), groups=1, group_size=64, schedule="")


def launch_checks() -> None:
    calls = {"the same offset": _call(False), "a new offset each time": _call(True)}
    with patch("irpasses.runtime.variants.guarded", lambda launch, *_: launch):
        (unchecked := _call(False))()
    for name, call in calls.items():
        times = [[min(repeat(own, number=_CALLS, repeat=1)) for own in (call, unchecked)] for _ in range(_ROUNDS)]
        with_checks, without = np.min(times, axis=0) / _CALLS * 1e6
        print(f"A call with {name} takes {with_checks:.2f} µs; without the checks, {without:.2f} µs.")


def _measure(name: str, size: str, is_checked: bool) -> tuple[float, float]:
    """A launch's seconds, and its extra memory as a multiple of the arrays'. A launch of one group builds it first."""
    workload, backend = WORKLOADS[name](SIZES[size]), None if is_checked else "opencl"
    kernel = irpasses.build(KERNEL_FOLDER / f"{name}.cpp", backend=backend, device="any", check=is_checked)[name]  # type: ignore[arg-type]
    out = np.zeros_like(workload.expected)
    launch = partial(kernel, *workload.inputs.values(), group_size=workload.group_size)
    launch(out.copy(), groups=(1,) * len(workload.groups))
    start = perf_counter()
    launch(out, groups=workload.groups)
    seconds = perf_counter() - start
    if fault := workload.fault_in(out):
        raise SystemExit(f"{name}: {fault}")
    if not is_checked:
        return seconds, 0
    tracemalloc.start()  # it sees NumPy's blocks, which hold the shadow memory
    launch(out, groups=workload.groups)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / workload.traffic


def checked_builds(names: list[str], size: str) -> None:
    command = ["oclgrind", "--data-races", sys.executable, "-m", __spec__.name, "--simulated", "-s", size, "-k", *names]
    simulated = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    print(
        "| Kernel | `check=True`, ms | Oclgrind, ms | Speed-up | Extra memory / arrays |", "| --- " * 5 + "|", sep="\n"
    )
    ratios = []
    for name, theirs in zip(names, simulated, strict=True):
        ours, memory = _measure(name, size, is_checked=True)
        ratios.append(theirs / ours)
        print(f"| {name} | {ours * 1e3:.1f} | {theirs * 1e3:.0f} | {ratios[-1]:.0f} | {memory:.1f} |", flush=True)
    print(f"\nThe speed-up is at least {min(ratios):.0f}, and {geometric_mean(ratios):.0f} in the geometric mean.")


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.checks", description=__doc__)
    parser.add_argument("-k", "--kernels", nargs="*", choices=WORKLOADS, default=[*WORKLOADS])
    parser.add_argument("-s", "--size", choices=SIZES, default="tiny")
    parser.add_argument("--simulated", action="store_true", help="be the process that runs under Oclgrind")
    args = parser.parse_args()
    if args.simulated:
        print(json.dumps([_measure(name, args.size, is_checked=False)[0] for name in args.kernels]))
        return
    launch_checks()
    if args.kernels:
        checked_builds(args.kernels, args.size)


if __name__ == "__main__":
    main()

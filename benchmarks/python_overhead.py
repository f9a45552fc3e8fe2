"""What the Python API costs: a build and a first result without and with the cache, and a call of one group.

Each build runs in a new process that has imported NumPy. Calls on OpenCL are set beside bare pyopencl's.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import irpasses

SOURCE = Path(__file__).resolve().parents[1] / "examples" / "reduce.cpp"
BUILDS, ROUNDS, CALLS = 5, 201, 50
X, OUT = np.ones(256, np.float32), np.empty(1, np.float32)


def time_steps() -> dict[str, float]:
    start, build = perf_counter(), irpasses.build
    imported = perf_counter()
    program = build(SOURCE)
    built = perf_counter()
    program.reduce(X, OUT, 256, groups=1, group_size=256)
    return {"import": imported - start, "build": built - imported, "first call": perf_counter() - built}


def report_builds() -> None:
    times: dict[str, list[dict[str, float]]] = {"uncached": [], "cached": []}
    for _ in range(BUILDS):
        with TemporaryDirectory() as cache:
            for samples in times.values():
                command, environment = [sys.executable, __file__, "--steps"], os.environ | {"SYCL_LOWER_CACHE": cache}
                samples.append(json.loads(subprocess.check_output(command, env=environment)))
    for kind, samples in times.items():
        steps = (f"{step} {1e3 * median(sample[step] for sample in samples):.0f} ms" for step in samples[0])
        print(f"{kind}: {', '.join(steps)}")


def report_native_calls() -> None:
    kernel = irpasses.build(SOURCE, backend="native").reduce
    longer = iter([np.ones(257 + extra, np.float32) for extra in range(ROUNDS * CALLS)])
    report(
        {
            "native": lambda: kernel(X, OUT, 256, groups=1, group_size=256),
            "native, by name": lambda: kernel(X, out=OUT, count=256, groups=1, group_size=256),
        }
    )
    report({"native, a new shape": lambda: kernel(next(longer), OUT, 256, groups=1, group_size=256)})


def report_opencl_calls() -> None:
    import pyopencl.array

    program = irpasses.build(SOURCE, backend="opencl", device="any")
    kernel, bare, queue = program.reduce, program.reduce.native, program.queue
    bare.set_scalar_arg_dtypes([None, None, np.uint64])  # pyopencl's fastest way to pass a number
    x, out = (pyopencl.array.to_device(queue, array) for array in (X, OUT))
    print(program.device.name.strip(), "on", queue.device.platform.name)
    report(
        {
            "bare pyopencl": lambda: bare(queue, (256,), (256,), x.data, out.data, 256).wait(),
            "buffers": lambda: kernel(x.data, out.data, 256, groups=1, group_size=256).wait(),
            "pyopencl arrays": lambda: kernel(x, out, 256, groups=1, group_size=256).wait(),
            "NumPy arrays": lambda: kernel(X, OUT, 256, groups=1, group_size=256),
        }
    )


def report(calls: dict[str, Callable[[], object]]) -> None:
    rounds = [[microseconds(call) for call in calls.values()] for _ in range(ROUNDS)]
    for name, times in zip(calls, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {median(times):.1f} us")


def microseconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    for _ in range(CALLS):
        call()
    return 1e6 * (perf_counter() - start) / CALLS


if __name__ == "__main__":
    if sys.argv[1:] == ["--steps"]:
        print(json.dumps(time_steps()))
    else:
        report_builds()
        report_native_calls()
        if not all(irpasses.opencl_devices().values()):
            report_opencl_calls()

"""Fits the timings of the GPU cost model to the kernels' times in many layouts: python -m benchmarks.gpu_model"""

import os
import pickle
from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby, product
from math import prod
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import least_squares

import irpasses
from benchmarks.prepare import clang_ir
from benchmarks.workloads import KERNEL_FOLDER, SETS, SIZES, WORKLOADS
from irpasses import pipeline
from irpasses.hardware.compute_unit import Timings
from irpasses.hardware.target import Target
from irpasses.ir import llvm
from irpasses.passes import Options, Pass
from irpasses.runtime.backends.cuda.backend import open_backend
from irpasses.runtime.cache import FOLDER_VARIABLE
from irpasses.tuning.gpu.cost import Demand, estimate
from irpasses.tuning.gpu.distribute import DistributeItems
from irpasses.tuning.schedule import Schedule, candidates

SCHEDULES = [schedule for schedule in candidates("gpu") if schedule.lanes] + [Schedule(lanes=4, rows=1, run=1)]
_LAUNCHES = 6
_NOISE, _PULL = 0.1, 0.3
"""In logarithms: the error beyond which a sample counts less, and how firmly a timing keeps its present value."""


class Layout(NamedTuple):
    schedule: Schedule
    demand: Demand
    batch: int


class Race(NamedTuple):
    """The layouts of one kernel at one size."""

    kernel: str
    groups_per_unit: float
    times: dict[Layout, int]


def _kernel(name: str) -> Any:
    return irpasses.build(KERNEL_FOLDER / f"{name}.cpp", backend="cuda")[name]


def _compile(job: tuple[str, Schedule]) -> Layout | None:
    """It leaves the code in the cache. None if the kernel is not tuned."""
    (name, schedule), steps = job, list[Pass]()
    small, module = WORKLOADS[name](SIZES["tiny"]), llvm.read(clang_ir(KERNEL_FOLDER / f"{name}.cpp"))
    options = Options("gpu", open_backend(0).target, str(schedule), group_size=small.group_size, distinct_arrays=True)
    pipeline.run(module, options, after_each=lambda step, *_: steps.append(step))
    sizes = {"groups": small.groups, "group_size": small.group_size}
    _kernel(name)(*small.inputs.values(), small.expected, **sizes, schedule=schedule)
    plans = next(step.plans for step in steps if isinstance(step, DistributeItems))
    return next((Layout(schedule, plan.demand, plan.batch) for plan in plans), None)


def _race(name: str, size: str, layouts: list[Layout]) -> Race:
    import cupy

    workload, kernel, times = WORKLOADS[name](SIZES[size]), _kernel(name), {}
    values = [v if isinstance(v, int) else cupy.asarray(v) for v in (*workload.inputs.values(), workload.expected)]
    for layout in layouts:
        options = {"groups": workload.groups, "group_size": workload.group_size, "schedule": layout.schedule}
        events = [kernel(*values, **options) for _ in range(_LAUNCHES)]
        times[layout] = min(event.profile.end - event.profile.start for event in events)
    return Race(name, prod(workload.groups) / kernel.program.device.max_compute_units, times)


def measure(kernels: list[str]) -> Iterator[Race]:
    jobs = list(product(kernels, SCHEDULES))
    with TemporaryDirectory() as os.environ[FOLDER_VARIABLE]:
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            compiled = list(zip(jobs, pool.map(_compile, jobs), strict=True))
        for name, own in groupby(compiled, lambda pair: pair[0][0]):
            distinct = {layout[1:]: layout for _, layout in own if layout}
            yield from (_race(name, size, [*distinct.values()]) for size in ("large", "huge") if len(distinct) > 1)


def _predicted(race: Race, timings: Timings) -> list[float]:
    target = Target(compute_unit=Target.compute_unit._replace(timings=timings))
    return [estimate(own.demand, target).batched(own.batch).launch(race.groups_per_unit) for own in race.times]


def fit(races: list[Race]) -> Timings:
    """The model guesses the lengths of loops, so only the ratios within a race count."""

    def errors(logarithms: Any) -> Any:
        timings = Timings(*np.exp(logarithms))
        ratios = [np.log(_predicted(race, timings)) - np.log([*race.times.values()]) for race in races]
        return np.concatenate([*(own - np.median(own) for own in ratios), _PULL * (logarithms - np.log(Timings()))])

    best = least_squares(errors, np.log(Timings()), loss="soft_l1", f_scale=_NOISE).x
    return Timings(*(float(f"{timing:.2g}") for timing in np.exp(best)))


def share_of_best(races: list[Race], timings: Timings) -> float:
    """The speed of the layouts that the model prefers."""
    times = [[*race.times.values()] for race in races]
    chosen = [int(np.argmin(_predicted(race, timings))) for race in races]
    return geometric_mean(min(own) / own[index] for own, index in zip(times, chosen, strict=True))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, help="where the times are kept; without that file, they are measured")
    path = parser.parse_args().times
    if not path.exists():
        path.write_bytes(pickle.dumps(list(measure(SETS["tuned"] + SETS["seen"]))))
    races: list[Race] = pickle.loads(path.read_bytes())
    for name, timings in ("present", Timings()), ("fitted", fit(races)):
        print(f"{name}: {timings}\n  chooses {share_of_best(races, timings):.1%} of the best layouts' speed")


if __name__ == "__main__":
    main()

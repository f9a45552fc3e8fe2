"""Fits the prices by which a CPU's lanes get items or groups: python -m benchmarks.cpu_model"""

import pickle
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import least_squares

import irpasses
from benchmarks.prepare import clang_ir
from benchmarks.workloads import SETS, SIZES, WORKLOADS, source_of
from irpasses import pipeline
from irpasses.hardware.host import host_target
from irpasses.ir import llvm
from irpasses.passes import Options, Pass
from irpasses.runtime.sizes import single_dimensions
from irpasses.tuning.batching.cost import MARGIN, PRICES, Estimate
from irpasses.tuning.batching.steps import Steps
from irpasses.tuning.coarsen import Coarsen

_ROUNDS, _LAUNCHES = 3, 8
_NOISE, _PULL = 0.2, 0.3
"""In logarithms: the error beyond which a sample counts less, and how firmly a price keeps its present value."""


class Race(NamedTuple):
    kernel: str
    estimate: Estimate
    ratio: float
    """The time with groups in the lanes, over that with items."""


def _estimate(name: str) -> Estimate | None:
    module, steps = llvm.read(clang_ir(source_of(name))), list[Pass]()
    workload = WORKLOADS[name](SIZES["large"])
    options = Options(
        "cpu",
        host_target(),
        group_size=workload.group_size,
        distinct_arrays=True,
        single_dimensions=single_dimensions(workload.groups),
    )
    pipeline.run(module, options, after_each=lambda step, *_: steps.append(step))
    return next((found for step in steps if isinstance(step, Coarsen) for found in step.estimates), None)


def _ratio(name: str, batch: int) -> float:
    workload, kernel = WORKLOADS[name](SIZES["large"]), irpasses.build(source_of(name), backend="native")[name]
    values, times = [*workload.inputs.values(), workload.expected], {batch: list[int](), 1: list[int]()}
    for own in [*times] * _ROUNDS:
        options: Any = {"groups": workload.groups, "group_size": workload.group_size, "schedule": f"batch={own}"}
        events = [kernel(*values, **options) for _ in range(_LAUNCHES)]
        times[own] += (event.profile.end - event.profile.start for event in events)
    return min(times[batch]) / min(times[1])


def measure(kernels: list[str]) -> Iterator[Race]:
    return (Race(name, found, _ratio(name, found.batch)) for name in kernels if (found := _estimate(name)))


def fit(races: list[Race]) -> Steps:
    def errors(logarithms: Any) -> Any:
        misses = [np.log(race.estimate.ratio(Steps(1, *np.exp(logarithms))) / race.ratio) for race in races]
        return np.concatenate([misses, _PULL * (logarithms - np.log(PRICES[1:]))])

    best = least_squares(errors, np.log(PRICES[1:]), loss="soft_l1", f_scale=_NOISE).x
    return Steps(1, *(float(f"{price:.2g}") for price in np.exp(best)))


def share_of_best(races: list[Race], prices: Steps) -> float:
    """The speed of what the model prefers."""
    return geometric_mean(min(r.ratio, 1) / (r.ratio if r.estimate.ratio(prices) < MARGIN else 1) for r in races)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    text = "where the times are kept, a file for each CPU or width; one that is missing is measured here"
    parser.add_argument("times", type=Path, nargs="+", help=text)
    races: list[Race] = []
    for path in parser.parse_args().times:
        if not path.exists():
            path.write_bytes(pickle.dumps(list(measure(SETS["tuned"] + SETS["seen"]))))
        races += pickle.loads(path.read_bytes())
    for name, prices in ("present", PRICES), ("fitted", fit(races)):
        print(f"{name}: {prices}\n  chooses {share_of_best(races, prices):.1%} of the better form's speed")


if __name__ == "__main__":
    main()

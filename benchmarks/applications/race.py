"""Times each application's whole call beside Numba's, whose output is the reference."""

from collections.abc import Callable, Sequence
from functools import partial
from math import isqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np

import irpasses
from benchmarks.applications import in_numba
from benchmarks.results import DEFAULT, TWIN, Results, Row, measure, timed
from benchmarks.workloads import SIZES, Array, Workload

_rng = np.random.default_rng(0)


class Application(NamedTuple):
    output: Array
    ours: Callable[[], object]
    in_numba: Callable[[], object]


def _kernel(name: str) -> irpasses.Kernel:
    return irpasses.build(Path(__file__).with_name(f"{name}.cpp"))[name]


def bilateral(n: int) -> Application:
    image = _rng.random((isqrt(n) // 2 - 3, isqrt(n) // 2 + 5), np.float32)
    out, near, alike = np.empty_like(image), np.float32(0.1), np.float32(8)
    groups = -(-image.shape[0] // 16), -(-image.shape[1] // 32)
    ours = partial(_kernel("bilateral"), image, out, near, alike, groups=groups, group_size=(16, 32))
    return Application(out, ours, partial(in_numba.bilateral, image, out, near, alike))


def warping(n: int) -> Application:
    series, query = _rng.random((n // 2048 - 3, 128), np.float32), _rng.random(128, np.float32)
    out = np.empty(len(series), np.float32)
    ours = partial(_kernel("warping"), series, query, out, groups=-(-len(series) // 64), group_size=64)
    return Application(out, ours, partial(in_numba.warping, series, query, out))


def lennard_jones(n: int) -> Application:
    side = round((2 * isqrt(n)) ** (1 / 3)) - 1
    lattice = np.indices((side,) * 3).reshape(3, -1).T
    atoms = np.ascontiguousarray(1.2 * lattice + _rng.uniform(-0.1, 0.1, lattice.shape))
    out, box, count = np.empty_like(atoms), 1.2 * side, len(atoms)
    ours = partial(_kernel("lennard_jones"), atoms, out, count, box, 2.5, groups=-(-count // 64), group_size=64)
    return Application(out, ours, partial(in_numba.lennard_jones, atoms, out, box, 2.5))


def run(sizes: Sequence[str], rounds: int, runs: int) -> Results:
    results = Results("Applications, with Numba as the twin")
    for size in sizes:
        for make in (bilateral, warping, lennard_jones):
            output, ours, theirs = make(SIZES[size])
            theirs()
            reference, row = Workload({}, output.copy(), (), (), 0, tolerance=1e-4), Row(make.__name__, size)
            batches = {TWIN: partial(timed, theirs, output), DEFAULT: partial(timed, ours, output)}
            measure(row, reference, batches, rounds, runs)
            results.rows.append(row)
    return results

"""Times the tool itself: what the launcher adds to a build, and how `sycl-lower` grows with its input."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from benchmarks import dpcpp
from benchmarks.results import Results, ToolRow, progress
from benchmarks.workloads import FIRST_EIGHT, KERNEL_FOLDER

Command = Sequence[str | Path]
_FOLDER = dpcpp.BUILD_FOLDER / "tool"

_SMALL_KERNEL = """
target triple = "spir64"
define spir_kernel void @count(ptr addrspace(1) %out) !work_group_scope !{} {
  store i32 1, ptr addrspace(1) %out
  ret void
}
"""
_FLAT_PROGRAM = """
#include <sycl/sycl.hpp>
int main() {
  sycl::queue q;
  int *out = sycl::malloc_shared<int>(256, q);
  q.parallel_for(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> it) { out[it.get_global_id(0)] = 1; }).wait();
}
"""
_REGION = """
  g.parallel_for_work_item([&](h_item<1> it) {{
    size_t l = it.get_local_id(0);
    rows[{number} % 2][l] = rows[({number} + 1) % 2][(l + {number}) % L] + in[it.get_global_id(0)];
  }});"""


class Case(NamedTuple):
    name: str
    command: Command
    baseline_name: str = ""
    baseline: Command = ()


def _written(name: str, text: str) -> Path:
    _FOLDER.mkdir(parents=True, exist_ok=True)
    (_FOLDER / name).write_text(text)
    return _FOLDER / name


def _as_text(bitcode: bytes, name: str) -> Path:
    return _written(f"{name}.ll", subprocess.check_output(["llvm-dis-22"], input=bitcode).decode())


def _lower(path: Path, mode: str) -> Command:
    return ["sycl-lower", f"--device={mode}", path, "-o", _FOLDER / "lowered.ll"]


def _generated(kernels: int, regions: int) -> Path:
    """Stock clang's IR of that many kernels, in each of which every region reads what the one before wrote."""
    from benchmarks.prepare import clang_ir

    body = "".join(_REGION.format(number=number) for number in range(regions))
    body = f"{{ int rows[2][L] = {{}}; {body}\n  out[g.get_group_id(0)] = rows[0][0] + rows[1][0];\n}} END\n"
    source = "".join(f"HIERARCHICAL(chain{number}, 1, const int *in, int *out) {body}" for number in range(kernels))
    name = f"chain-{kernels}-{regions}"
    bitcode = clang_ir(_written(f"{name}.cpp", f'#include "{KERNEL_FOLDER}/common.hpp"\n{source}'))
    return _as_text(bitcode, name)


def _lines(path: Path) -> int:
    return path.read_bytes().count(b"\n")


def _launcher(mode: str) -> Iterator[Case]:
    flat: Command = ["icpx", "-fsycl", "-O2", _written("flat.cpp", _FLAT_PROGRAM)]
    for name, command in ("the first eight pairs", dpcpp.command(FIRST_EIGHT)), ("no hierarchical kernel", flat):
        build = [*command, "-o", _FOLDER / "program"]
        yield Case(f"launcher, {name}", ["sycl-lower-cc", f"--device={mode}", *build], "`icpx`", build)


def _module(mode: str) -> Iterator[Case]:
    yield Case("a lit-sized input", _lower(_written("small.ll", _SMALL_KERNEL), mode))
    marked = _as_text(dpcpp.stock(FIRST_EIGHT, *dpcpp.MARKED_IR).read_bytes(), "marked")
    name = f"marked IR of the first eight pairs ({_lines(marked):,} lines)"
    yield Case(name, _lower(marked, mode), "`opt -O2`", ["opt-22", "-O2", "-S", marked, "-o", _FOLDER / "optimised.ll"])


def _growth(mode: str) -> Iterator[Case]:
    hundred = _generated(100, 4)
    yield Case("100 kernels", _lower(hundred, mode), "10 kernels", _lower(_generated(10, 4), mode))
    yield Case("200 regions", _lower(_generated(1, 200), mode), "20 regions", _lower(_generated(1, 20), mode))
    # A tenth more, because part of a module does not grow with its kernels.
    largest = _generated(110 * 200_000 // _lines(hundred), 4)
    yield Case(f"{_lines(largest):,} lines", _lower(largest, mode))


PARTS: dict[str, Callable[[str], Iterator[Case]]] = {"launcher": _launcher, "module": _module, "growth": _growth}


def _cost(command: Command) -> tuple[float, float]:
    """The seconds that `command` takes, and the peak MiB of its largest process."""
    # GNU time, because a child of this process would count this process's own peak.
    peak, start = _FOLDER / "peak", perf_counter()
    subprocess.run(["time", "--format=%M", f"--output={peak}", *command], check=True)
    return perf_counter() - start, int(peak.read_text()) / 1024


def run(parts: Sequence[str], mode: str, rounds: int) -> Results:
    rows = []
    for case in (case for part in parts for case in PARTS[part](mode)):
        turns = [[_cost(command) for command in (case.command, case.baseline) if command] for _ in range(rounds)]
        ours, *baseline = (median(seconds for seconds, _ in costs) for costs in zip(*turns, strict=True))
        rows.append(ToolRow(case.name, ours, max(turn[0][1] for turn in turns), case.baseline_name, *baseline))
        progress(f"{case.name}: {ours:.2f} s")
    return Results(f"The tool's own speed, --device={mode}", tool_rows=rows)

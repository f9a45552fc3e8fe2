"""The benchmark kernels: their values, their barriers and their pointers. No test looks at a time."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from toolchain import PATH, ROOT

from benchmarks import dpcpp as builds
from benchmarks.prepare import clang_ir
from benchmarks.workloads import FIRST_EIGHT, KERNEL_FOLDER, SETS
from irpasses import pipeline
from irpasses.analysis.calls import CallGraph
from irpasses.ir import Space, llvm
from irpasses.ir.types import space_of
from irpasses.passes import Options

TUNED = SETS["tuned"]
MODES = ["any", "cpu", "gpu"]
CALL_KERNELS = [sys.executable, Path(__file__).with_name("call_kernels.py")]
BENCHMARK = [sys.executable, "-m", "benchmarks"]
QUICKLY = ["--sizes", "tiny", "--rounds=1", "--runs=1"]


def run(command, environment):
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def all_right(modes):
    return [f"{name} {mode} right" for name in TUNED for mode in modes]


def lowered(ir, mode="any"):
    module = llvm.read(ir)
    pipeline.run(module, Options(mode))
    return module


def instructions_of(module, kernel):
    reached = [module.functions[name] for name in CallGraph(module).reachable([kernel]) if name in module.functions]
    return [instruction for function in reached for instruction in function.instructions()]


def generic_pointers(module, kernel):
    values = [value for each in instructions_of(module, kernel) for value in (each, *each.operands)]
    assert values
    return [value for value in values if space_of(value.type) == Space.GENERIC]


def barriers(module, kernel):
    return sum("ControlBarrier" in getattr(each, "callee", "") for each in instructions_of(module, kernel))


@pytest.fixture(scope="module")
def from_marked_ir(dpcpp_env):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in dpcpp_env.items():
            patch.setenv(name, value)
        marked = builds.stock(TUNED, *builds.MARKED_IR)
    return lowered(marked.read_bytes())


@pytest.mark.clang
def test_values_from_python(device_env):
    # Large, so that groups run at the same time: local memory that they wrongly share shows only then.
    assert run([*CALL_KERNELS, "large", "any", "cpu"], device_env).stdout.splitlines() == all_right(["any", "cpu"])


@pytest.mark.clang
def test_values_on_oclgrind_without_races(oclgrind):
    environment = {"PATH": PATH, "HOME": os.environ["HOME"]}
    done = run([oclgrind, "--data-races", "--uniform-writes", *CALL_KERNELS, "tiny", "any", "gpu"], environment)
    assert (done.stdout.splitlines(), done.stderr) == (all_right(["any", "gpu"]), "")


def test_held_out_kernels_and_their_twins(dpcpp_env):
    check = f"from benchmarks import calls; print(calls.run({SETS['held-out']}, ['tiny'], ['default'], 1, 1))"
    printed = run([sys.executable, "-c", check], dpcpp_env).stdout
    assert printed.count("faults={}") == printed.count("'default'") == len(SETS["held-out"])


def test_values_through_the_launcher(dpcpp_env, tmp_path):
    run([*BENCHMARK, "launcher", "--kernels", "tuned", *QUICKLY, "-o", tmp_path / "results.json"], dpcpp_env)
    checked = {row["kernel"]: set(row["times"]) for row in json.loads((tmp_path / "results.json").read_text())["rows"]}
    assert checked == {name: {"DPC++", "twin", "any", "cpu", "twin via launcher"} for name in TUNED}


@pytest.mark.clang
def test_prepared_folder_runs_without_llvm(dpcpp_env, tmp_path):
    run([*BENCHMARK, "prepare", tmp_path, "--kernels", "transpose", "spmv"], dpcpp_env)
    blocked = "import sys; sys.modules.update(networkx=None, llvmlite=None); import benchmarks.__main__ as m; m.main()"
    table = run([sys.executable, "-c", blocked, "run", tmp_path, *QUICKLY], dpcpp_env).stdout
    assert "failed" not in table
    assert all(word in table for word in ("transpose", "spmv", "gpu vs twin", "any vs DPC++", "GB/s"))


@pytest.mark.parametrize("name", FIRST_EIGHT)
def test_at_most_one_barrier_more_than_the_twin(name, from_marked_ir):
    ours = barriers(from_marked_ir, builds.kernel_name(name, "hier"))
    twin = (KERNEL_FOLDER / f"{name}.cpp").read_text().count("it.barrier(")
    assert ours == twin if name in ("saxpy", "transpose") else 0 < ours <= twin + 1


@pytest.mark.parametrize("name", TUNED)
def test_no_generic_pointer_from_marked_ir(name, from_marked_ir):
    assert generic_pointers(from_marked_ir, builds.kernel_name(name, "hier")) == []


@pytest.mark.clang
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", TUNED)
def test_no_generic_pointer_from_stock_clang(name, mode):
    module = lowered(clang_ir(KERNEL_FOLDER / f"{name}.cpp"), mode)
    assert name in module.functions
    assert [pointer for kernel in module.kernels() for pointer in generic_pointers(module, kernel.name)] == []

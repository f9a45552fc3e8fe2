"""Kernels in other processes, and in the libraries that people keep their arrays in."""

import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import irpasses

EXAMPLES = Path(__file__).parents[2] / "examples"


def output_of(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_a_pickle_runs_without_its_source_or_a_compiler_and_imports_no_array_library(tmp_path):
    (source := tmp_path / "heat.cpp").write_bytes((EXAMPLES / "heat.cpp").read_bytes())
    program = irpasses.build(source, defines={"TILE": 4})
    shipped = pickle.dumps((program, program.heat))
    source.unlink()
    script = """if True:
        import pickle, sys, numpy as np
        program, kernel = pickle.load(sys.stdin.buffer)
        for heat in program.heat, kernel:
            heat(np.eye(2, dtype="f4"), out := np.empty((2, 2), "f4"), 0.125, groups=(1, 1), group_size=(4, 4))
            print(out.tolist())
        print({"cuda", "cupy", "dask", "jax", "torch"} & sys.modules.keys())
    """
    environment = os.environ | {"SYCL_LOWER_CLANG": "absent", "SYCL_LOWER_CACHE": str(tmp_path / "cache")}
    assert output_of("-c", script, input=shipped, env=environment) == "[[0.75, 0.25], [0.25, 0.75]]\n" * 2 + "set()\n"


def test_a_worker_loads_a_program_once():
    shipped = pickle.dumps(irpasses.build(EXAMPLES / "reduce.ll").reduce)
    assert pickle.loads(shipped) is pickle.loads(shipped)


def test_the_manuals_way_to_ship_ir(tmp_path, monkeypatch):
    (command,) = re.findall(r"```sh\n(.*?)```", (EXAMPLES.parent / "docs/shipping.md").read_text(), re.DOTALL)
    shutil.copy(EXAMPLES / "reduce.cpp", tmp_path)
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    monkeypatch.setenv("SYCL_LOWER_CLANG", "absent")
    x, sums = np.ones(512, "f4"), np.empty(2, "f4")
    irpasses.build(tmp_path / "reduce.bc").reduce(x, sums, len(x), groups=2, group_size=256)
    assert sums.tolist() == [256, 256]
    assert "sycl-lower-launch-size" in irpasses.lower(tmp_path / "reduce.bc", device="cpu", group_size=256)


def test_the_dask_example():
    assert "3 steps on 6 blocks match NumPy" in output_of(EXAMPLES / "heat_with_dask.py")


@pytest.mark.torch
def test_the_torch_example():
    assert "On cpu, values and gradients match" in output_of(EXAMPLES / "add_norm_in_torch.py")


@pytest.mark.parametrize(("prelude", "remedy"), [("sys.modules['cuda'] = None", "[cuda]"), ("pass", "nvidia-smi")])
def test_a_gpu_array_without_the_extra_or_a_driver_is_named(prelude, remedy, monkeypatch):
    script = f"""if True:
        import sys, types, irpasses
        {prelude}
        program = irpasses.build("#include <sycl_lower.hpp>\\nSYCL_LOWER_KERNEL void k(float *data) {{ *data = 1; }}")
        described = dict(shape=(4,), typestr="<f4", data=(4096, False), version=3)
        for placed in {{}}, {{"__dlpack_device__": lambda: (2, 0)}}:
            try:
                program.k(types.SimpleNamespace(__cuda_array_interface__=described, **placed), groups=1, group_size=1)
            except irpasses.ArgumentError as error:
                print(error)
    """
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    said = output_of("-c", script)
    assert said.count("the argument 'data'") == said.count(remedy) == 2

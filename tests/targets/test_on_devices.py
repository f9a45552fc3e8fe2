"""Every form gives the right values on every device. Each device runs in a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest
import toolchain
from on_device import FROM_IR, FROM_SOURCE
from source_cases import PRINTED

SCRIPT = Path(__file__).with_name("on_device.py")
FOREIGN = ["nvptx64", "amdgcn", "flat", "fake"]
OWN = [name for name in FROM_SOURCE if name not in FOREIGN]


def run_cases(names, environment, forms, under=()):
    environment = environment | {"PYTHONPATH": str(toolchain.ROOT / "tests")}
    done = subprocess.run([*under, sys.executable, SCRIPT, *names], env=environment, capture_output=True, text=True)
    passed = {tuple(line.split()[1:]) for line in done.stdout.splitlines() if line.startswith("PASS ")}
    assert passed == {(name, form) for name in names for form in forms}, done.stdout + done.stderr
    assert done.stdout.count(PRINTED) == len(forms) * ("handles" in names)
    return done


def test_random_programs_and_the_library(device_env):
    run_cases(FROM_IR, device_env, ["spirv", "cl"])


def test_opencl_c_kernels(device_env, clang):
    run_cases(OWN, device_env, ["spirv", "cl"])


def test_the_device_that_pip_installs(wheel_env, clang):
    run_cases(["control_flow", "barriers", "groups"], wheel_env, ["cl"])


def test_input_for_other_targets_and_from_dpcpp(dpcpp_env, clang):
    run_cases([*FOREIGN, "dpcpp"], dpcpp_env, ["spirv", "cl"])


@pytest.mark.clang
def test_oclgrind_agrees_and_reports_nothing(oclgrind):
    environment = {"PATH": toolchain.PATH}
    done = run_cases([*FROM_IR, *OWN], environment, ["cl"], [oclgrind, "--data-races", "--uniform-writes"])
    assert done.stderr == ""

"""Code that CPU drivers get wrong gives the right values, through the manual's bare steps: no flag and no variable."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import toolchain

from irpasses import pipeline
from irpasses.hardware.host import host_target
from irpasses.hardware.target import Target, workarounds_for
from irpasses.passes import Options
from irpasses.workarounds.workaround import Workaround

HERE = Path(__file__).parent
WORKAROUNDS = [step for step in pipeline.all_passes() if issubclass(step, Workaround)]


@pytest.mark.parametrize("form", ["cl", "spirv"])
def test_the_bare_steps_are_right(device_env, form, tmp_path):
    lowered = tmp_path / "lowered"
    subprocess.run(["sycl-lower", HERE / "kernels/driver_faults.cl", f"--emit={form}", "-o", lowered], check=True)
    command = [sys.executable, HERE / "driver_faults.py", lowered, form]
    done = subprocess.run(command, env=device_env, capture_output=True, text=True)
    assert not done.returncode, done.stderr


def test_only_cpu_drivers_get_workarounds():
    def wanted(target):
        return {step.name for step in WORKAROUNDS if step.is_wanted(Options(target=target))}

    def on(platform, is_cpu):
        return wanted(Target(workarounds=workarounds_for(platform, is_cpu)))

    intel, pocl = on("Intel(R) OpenCL", True), on("Portable Computing Language", True)
    assert intel & pocl == {"hide-id-arithmetic"}
    assert wanted(Target()) == intel | pocl == {step.name for step in WORKAROUNDS}
    assert not wanted(host_target()) | on("Intel(R) OpenCL Graphics", False) | on("NVIDIA CUDA", False)


def test_the_manual_lists_each_workaround_with_its_versions():
    rows = dict(re.findall(r"^\| `([\w-]+)` \|(.*)", (toolchain.ROOT / "docs/devices.md").read_text(), re.MULTILINE))
    for step in WORKAROUNDS:
        assert all(versions in rows[step.name] for _, versions in step.needed_by), step.name

"""The README's first command, on machines with an OpenCL driver. `.ci/run` tries one without."""

import re
import subprocess
import sys

import toolchain


def quickstart(environment):
    command = [sys.executable, toolchain.ROOT / "examples/quickstart.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and done.stdout.endswith("All 64 sums match.\n"), done.stdout + done.stderr
    assert "...  native\n" in done.stdout
    return done.stdout


def test_it_runs_on_a_device_that_works(device_env):
    assert "...  OpenCL: " in quickstart(device_env)


def test_it_passes_over_devices_that_cannot_build(broken_device_env):
    printed = quickstart(broken_device_env)
    assert re.search(r"Passed over OpenCL: .*: \S", printed) and "...  OpenCL: " not in printed

"""The tests whose outcome depends on the device, once more on each OpenCL device."""

import subprocess
import sys
from pathlib import Path

CHOSEN = "test_reals or test_integers and 64 or test_over_sub_groups or containers and ziglang or test_the_query"


def test_on_opencl(device_env):
    command = [sys.executable, "-m", "pytest", "-q", Path(__file__).parent, "-k", CHOSEN]
    done = subprocess.run(command, env=device_env | {"HEADER_BACKEND": "opencl"}, capture_output=True, text=True)
    assert done.returncode == 0 and "8 passed" in done.stdout, done.stdout + done.stderr

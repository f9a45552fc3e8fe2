"""Whether this machine has an OpenCL GPU that works. This module does not import pyopencl.

Loading the drivers takes longer than a cached build, and makes a process unfit to fork. So another process asks them,
and the cache keeps its answer until a driver, a setting or the boot changes.
"""

import atexit
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from glob import glob
from importlib.machinery import PathFinder
from pathlib import Path

from irpasses.runtime.cache import lookup, store

FORM_VARIABLE = "SYCL_LOWER_FORM"
_FOUND = 10
_SECONDS_TO_ANSWER = 60
_SETTINGS = ("OCL_ICD_", "OPENCL_", "LD_PRELOAD", "LD_LIBRARY_PATH", "POCL_DEVICES", "RUSTICL_", "ZE_AFFINITY_MASK")


class GpuProbe:
    """It starts at once, to run beside the compiler."""

    def __init__(self) -> None:
        self._key = _key()
        self._verdict = lookup(self._key, bool)
        if self._verdict is None:
            _process(self._key, os.getpid())

    def found_gpu(self) -> bool:
        if self._verdict is None:
            process = _process(self._key, os.getpid())
            try:
                self._verdict = process.wait(_SECONDS_TO_ANSWER) == _FOUND
            except subprocess.TimeoutExpired:
                process.kill()
                self._verdict = False
            store(self._key, self._verdict)
        return self._verdict


def remember(has_gpu: bool) -> None:
    store(_key(), has_gpu)


def installed_drivers() -> tuple[object, ...]:
    """All that decides which devices there are, and whether they work."""
    settings = {
        name: value for name, value in os.environ.items() if name.startswith(_SETTINGS) or "VISIBLE_DEV" in name
    }
    folders = [settings.get("OCL_ICD_VENDORS"), settings.get("OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors"]
    folders.append(f"{sys.prefix}/etc/OpenCL/vendors")
    if package := PathFinder.find_spec("pyopencl"):
        folders += (f"{folder}/.libs" for folder in package.submodule_search_locations or ())
    files = [path for folder in folders if folder for path in sorted(Path(folder).glob("*.icd"))]
    boot = ""
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_text()
    gpus = sorted([*glob("/dev/nvidia[0-9]*"), *glob("/dev/dri/render*")])  # containers share a boot
    return boot, *gpus, bool(package), *sorted(settings.items()), *((str(f), f.lstat().st_mtime_ns) for f in files)


def _key() -> tuple[object, ...]:
    return "OpenCL GPU", *installed_drivers()


@cache
def _process(key: tuple[object, ...], owner: int) -> subprocess.Popen[bytes]:
    """A fork of `owner` cannot wait for its child."""
    ask = f"from {__package__} import devices; raise SystemExit({_FOUND} * devices.has_working_gpu())"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-P", "-c", ask]
    process = subprocess.Popen(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere)
    atexit.register(_finish, process, key, owner)
    return process


def _finish(process: subprocess.Popen[bytes], key: tuple[object, ...], owner: int) -> None:
    """A program that has made no call with host arrays still leaves the verdict for the next one."""
    if os.getpid() == owner and process.returncode is None:
        if process.poll() is not None:
            store(key, process.returncode == _FOUND)
        with process:
            process.kill()

"""Finds the optional tools that tests need. pytest and lit share it.

DPC++ and PoCL are looked for in `$SYCL_LOWER_TOOLCHAIN` (default `.toolchain`, which `tools/install-toolchain` fills),
and the rest on `PATH`.
"""

import os
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from irpasses.runtime.compiling.clang import Clang

ROOT = Path(__file__).resolve().parents[1]
FOLDER = Path(os.environ.get("SYCL_LOWER_TOOLCHAIN", ROOT / ".toolchain"))
DPCPP, POCL = FOLDER / "dpcpp", FOLDER / "pocl"
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
"""With this Python's scripts first, so that its environment need not be activated."""

PACKAGED_CLANG = Clang.find()
"""ziglang's, which every test may count on. The marker `clang` stands for the system's."""
CLANG_COMMAND = [*PACKAGED_CLANG.program, *PACKAGED_CLANG.library_flags()]

_POCL_VENDORS = POCL / "etc/OpenCL/vendors"
TOOLS = {
    "dpcpp": shutil.which("icpx", path=DPCPP / "bin") or shutil.which("icpx"),
    "pocl": str(_POCL_VENDORS) if _POCL_VENDORS.is_dir() else None,
    "clang": shutil.which("clang++-22"),
    "opt": shutil.which("opt-22"),
    "llvm19": shutil.which("llvm-as-19"),
    "llvm14": shutil.which("llvm-as-14"),
    **{name: shutil.which(name) for name in ("oclgrind", "ocloc", "cmake", "ninja", "ccache")},
    "torch": getattr(find_spec("torch"), "origin", None),
}


def dpcpp_environment():
    """For running `icpx`, the programs that it builds, or pyopencl on Intel's CPU device."""
    environment = os.environ | {"PATH": PATH}
    if (DPCPP / "bin").is_dir():
        environment["PATH"] += os.pathsep + str(DPCPP / "bin")
        environment["LD_LIBRARY_PATH"] = str(DPCPP / "lib")
        environment["OCL_ICD_VENDORS"] = str(DPCPP / "etc/OpenCL/vendors")
    return environment | {"PYOPENCL_CTX": "Intel"}


def pocl_environment():
    """For running pyopencl on PoCL. DPC++'s libraries would clash with PoCL's."""
    environment = {key: value for key, value in os.environ.items() if key != "LD_LIBRARY_PATH"}
    return environment | {"PATH": PATH, "OCL_ICD_VENDORS": str(_POCL_VENDORS), "PYOPENCL_CTX": "0"}


def wheel_environment():
    """For the older PoCL of the extra `cpu`, which pyopencl finds by itself."""
    return pocl_environment() | {"OCL_ICD_VENDORS": str(ROOT / "tools")}  # any folder that lists no driver


def broken_device_environment():
    """Every OpenCL device fails to build anything, on any CPU."""
    environment = pocl_environment() | {"PYOPENCL_BUILD_OPTIONS": "-Dkernel=broken"}
    del environment["PYOPENCL_CTX"]
    return environment


@cache
def device_fault(name):
    """Why a device of `DEVICES` cannot be used; "" if it can. Another process asks, as a driver may crash."""
    code = "import irpasses; print(min(irpasses.opencl_devices().values(), default='no device'))"
    environment = DEVICES[name]() | {"SYCL_LOWER_CACHE": ""}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    return done.stderr if done.returncode else done.stdout.strip()


DEVICES = {"opencl": os.environ.copy, "wheel": wheel_environment}
"""Tools that must be tried to know whether they work."""

"""The back ends that programs run on, and the modes that each takes."""

import os
from random import Random
from typing import NamedTuple

from irpasses.hardware.host import CPU_VARIABLE, host_levels
from irpasses.tuning.schedule import random_schedule

MODES = ("any", "cpu", "gpu", "cpu-entry", "gpu-entry", "gpu-warp-entry", "any-driver")
"""`gpu` is the named kernel of a module that also has entries; `-entry` is each entry for the known group size.

`gpu-warp-entry` is NVIDIA's entry with its shuffles emulated. That takes more barriers than the CPU drivers build soon.
"""
NATIVE_LEVELS = {"native-avx512": "x86-64-v4", "native-avx2": "x86-64-v3", "native-sse": "x86-64"}
OPENCL = ("intel-spirv", "oclgrind-cl", "pocl-spirv", "intel-cl", "pocl-cl")
WHEEL = "wheel-cl"
"""The PoCL that pip installs, which cannot build on a CPU that is newer than itself."""
GPU = ("cuda", "gpu-cl", "gpu-ptx")
DPCPP = "dpcpp"
"""Not a back end of ours: the whole program goes through `sycl-lower-cc icpx`."""
ALL = (*NATIVE_LEVELS, *OPENCL, WHEEL, *GPU, DPCPP)


class Trial(NamedTuple):
    mode: str
    back_end: str
    schedule: str = ""

    def __str__(self):
        return f"{self.mode} on {self.back_end}" + f" with '{self.schedule}'" * bool(self.schedule)


def native():
    return [name for name, level in NATIVE_LEVELS.items() if level in host_levels()]


def on_this_cpu():
    return [*native(), *OPENCL, *[WHEEL] * _wheel_builds()]


def _wheel_builds():
    from tests import toolchain

    return not toolchain.device_fault("wheel")


def takes(back_end, mode):
    """DPC++ launches the named kernel, and the native back end always knows the group size."""
    if back_end == DPCPP:
        return mode in ("any", "cpu", "gpu")
    if back_end in NATIVE_LEVELS or back_end in GPU:
        return mode in ("any", "gpu-entry" if back_end in GPU else "cpu-entry")
    return mode != "gpu-warp-entry" or back_end == "oclgrind-cl"


def trials_for(number, modes, back_ends, everywhere=False, schedule=None):
    """Each mode on one OpenCL back end and on one of each other kind, or on all. `number` draws the schedules."""
    trials = []
    for turn, mode in enumerate(modes):
        able = [back_end for back_end in back_ends if takes(back_end, mode)]
        kinds = [[end for end in able if end in kind] for kind in (NATIVE_LEVELS, (*OPENCL, WHEEL), GPU, [DPCPP])]
        for back_end in able if everywhere else (kind[(number + turn) % len(kind)] for kind in kinds if kind):
            is_open = mode.startswith("any") or back_end == DPCPP
            drawn = "" if is_open else str(random_schedule(mode[:3], Random(f"{number} {mode} {back_end}")))
            trials.append(Trial(mode, back_end, drawn if schedule is None or is_open else schedule))
    return trials


def environment_of(back_end):
    if back_end in NATIVE_LEVELS:
        return os.environ | {CPU_VARIABLE: NATIVE_LEVELS[back_end], "SYCL_LOWER_THREADS": "2"}
    if back_end in GPU:
        return os.environ.copy()
    from tests import toolchain  # which needs a compiler

    by_driver = {"intel": toolchain.dpcpp_environment, "wheel": toolchain.wheel_environment}
    settings = {"POCL_KERNEL_CACHE": "0", "OCLGRIND_NUM_THREADS": "1"}
    return by_driver.get(back_end.partition("-")[0], toolchain.pocl_environment)() | settings

"""Runs the cases on the default OpenCL device in every form that it takes, and prints a line for each.

PYTHONPATH=tests python tests/targets/on_device.py [CASE...]
"""

import sys
from functools import partial

import library_cases
import pyopencl as cl
import source_cases
from barrier_shapes import barrier_case
from device_case import launch_all
from random_programs import Writer, random_case

from irpasses import pipeline
from irpasses.errors import LoweringError
from irpasses.ir import llvm
from irpasses.passes import Options
from irpasses.pipeline import emit
from irpasses.runtime.backends.opencl import devices, driver
from irpasses.targets.symbols import kernel_symbol

FROM_IR = {
    "arithmetic": partial(random_case, Writer.arithmetic, range(12, 16)),
    "control_flow": partial(random_case, Writer.control_flow, range(6)),
    "library": library_cases.library,
}
FROM_SOURCE = {
    "memory": partial(source_cases.memory, "-O2"),
    "memory_unoptimised": partial(source_cases.memory, "-O0"),
    "barriers": partial(barrier_case, [*range(8), 78]),
    "groups": source_cases.groups,
    "conversions": source_cases.conversions,
    "handles": source_cases.handles,
    "spir32": partial(source_cases.plain, "-target", "spir", "-O0", "-g"),
    "nvptx64": partial(source_cases.plain, "-target", "nvptx64-nvidia-nvcl", "-O2"),
    "amdgcn": partial(source_cases.plain, "-target", "amdgcn-amd-amdhsa", "-nogpulib", "-O2"),
    "flat": partial(source_cases.plain, "-target", "x86_64", "-O2"),
    "fake": partial(source_cases.plain, "-target", "x86_64", "-Xclang", "-ffake-address-space-map", "-O1"),
}
CASES = {**FROM_IR, **FROM_SOURCE, "dpcpp": source_cases.dpcpp}


def lowered(source):
    module = llvm.read(source)
    pipeline.run(module, Options())
    return module


def main(names):
    device = devices.default_device()
    context = cl.Context([device])
    queue, failed = cl.CommandQueue(context), False
    for name in names or CASES:
        case = CASES[name]()
        module = lowered(case.source)
        for form in driver.forms_of(device):
            if form == "ptx" and case.has_images:
                continue
            try:
                program = driver.build_program(
                    context, device, emit(module, form, target=devices.target_of(device)), form
                )
                launch_all(context, queue, program, case.launches, partial(kernel_symbol, form=form))
                print(f"PASS {name} {form}", flush=True)
            except (AssertionError, LoweringError) as failure:
                print(f"FAIL {name} {form}: {failure}", flush=True)
                failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

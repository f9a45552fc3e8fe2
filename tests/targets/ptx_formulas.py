"""Runs the library as PTX has it written out, on the default device."""

import pyopencl as cl
from device_case import launch_all
from library_cases import library

from irpasses.hardware.target import Target
from irpasses.ir import Call, llvm
from irpasses.runtime import devices
from irpasses.targets.builtins.lowering import lower_builtins
from irpasses.targets.core import reduced_to_core
from irpasses.targets.opencl_c.program import print_program
from irpasses.targets.ptx.program import write_out_library

if __name__ == "__main__":
    case, device = library(), devices.default_device()
    module = reduced_to_core(llvm.read(case.source), "ptx", Target())
    for kernel in module.kernels():
        write_out_library(module, kernel)
        left = {call.callee for call in kernel.instructions() if isinstance(call, Call)}
        assert all(name.startswith("llvm.") or "BuiltIn" in name for name in left), left
        lower_builtins(module, kernel, "cl")  # the exact intrinsics that the formulas are made of
    context = cl.Context([device])
    program = devices.build_program(context, device, print_program(module, Target()), "cl")
    launch_all(context, cl.CommandQueue(context), program, case.launches)

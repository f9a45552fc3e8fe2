"""Runs each function of `targets.formulas` on the default OpenCL device, and compares it with the driver's own."""

import numpy as np
import pyopencl as cl
from library_module import FORMULAS, differences, inputs, module_calling

from irpasses.hardware.target import Target
from irpasses.ir import Call, llvm
from irpasses.ir.names import qualified_name
from irpasses.pipeline import emit
from irpasses.runtime.backends.opencl import devices, driver
from irpasses.targets.formulas import write_out_library


def results(module, data):
    context = cl.Context([devices.default_device()])
    queue, (device,) = cl.CommandQueue(context), context.devices
    program = driver.build_program(context, device, emit(module, "cl", target=Target()), "cl")
    out = np.zeros((len(FORMULAS), 2, data.shape[1]), data.dtype)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (data, out)]
    program.library(queue, data.shape[1:], None, *buffers)
    cl.enqueue_copy(queue, out, buffers[1])
    return out


def written_out(source):
    module = llvm.read(source)
    (kernel,) = module.kernels()
    write_out_library(module, kernel)
    assert FORMULAS.keys().isdisjoint(qualified_name(i.callee) for i in kernel.instructions() if isinstance(i, Call))
    return module


if __name__ == "__main__":
    for type_, dtype in ("float", np.float32), ("double", np.float64):
        source, data = module_calling(FORMULAS, type_), inputs(dtype)
        wrong = differences(FORMULAS, data, results(written_out(source), data), results(llvm.read(source), data))
        assert not wrong, "\n".join(wrong)

"""Where Intel's CPU runtime vectorises a scalar work-item loop for AVX2, it may read two indices of a gather as one."""

from irpasses.analysis.trip_counts import constant_step
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Builder, Function, Module
from irpasses.ir.loop_hints import stays_scalar
from irpasses.spmd.geometry import emit_hidden_false
from irpasses.workarounds.workaround import KernelWorkaround


class KeepLoopsScalar(KernelWorkaround):
    """Hide the counter of a loop that must not be vectorised. SPIR-V and OpenCL C lose the hint that says so.

    for (x = 0; x < n; ++x)    =>    for (x = 0; x < n; x = (x + 1) ^ never)
    """

    name = "intel-keep-loops-scalar"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        for latch in [block for block in kernel.blocks if stays_scalar(module, block.terminator)]:
            for phi in (phi for header in latch.successors for phi in header.phis):
                position = phi.operands.index(latch) - 1
                if constant_step(phi, phi.operands[position]):
                    start = Builder.at_entry(kernel)
                    never = start.resize(emit_hidden_false(module, start), phi.type, signed=True)
                    phi.operands[position] = Builder(latch.terminator).binary("xor", phi.operands[position], never)

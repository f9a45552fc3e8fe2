"""PoCL loses a value that crosses a barrier if other items, such as those that skip a guard, leave it undefined."""

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Module
from irpasses.ir.values import is_undefined, zero
from irpasses.spmd.barriers import BARRIER
from irpasses.workarounds.workaround import KernelWorkaround


class DefinePhis(KernelWorkaround):
    """In a kernel with barriers, let no phi take an undefined value.

    phi [x, leader], [undef, others]    =>    phi [x, leader], [0, others]
    """

    name = "pocl-define-phis"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        if BARRIER in kernel.references():
            for phi in (phi for block in kernel.blocks for phi in block.phis):
                phi.operands = [zero(phi.type) if is_undefined(value) else value for value in phi.operands]

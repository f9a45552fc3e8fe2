"""PoCL loses a value that some items, such as those that skip a guard, leave undefined.

It keeps a phi in a variable, and recomputes a variable that has only one defined store. It does so wherever it splits a
kernel, which is not only at barriers.
"""

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Module
from irpasses.ir.values import is_undefined, zero
from irpasses.workarounds.workaround import KernelWorkaround


class DefinePhis(KernelWorkaround):
    """Let no phi take an undefined value.

    phi [x, leader], [undef, others]    =>    phi [x, leader], [0, others]
    """

    name = "pocl-define-phis"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        for phi in (phi for block in kernel.blocks for phi in block.phis):
            phi.operands = [zero(phi.type) if is_undefined(value) else value for value in phi.operands]

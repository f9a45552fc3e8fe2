"""Intel's CPU runtime can hang in a loop that tests at its top, if the group is no whole number of vectors.

OpenCL C and DPC++ hand it rotated loops, on which that was not seen.
"""

from irpasses.analysis.cfg import ControlFlow
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Module, llvm
from irpasses.workarounds.workaround import Workaround


class RotateLoops(Workaround):
    """Move the test of each loop to its end.

    while (i < n) body    =>    if (i < n) do body while (i < n)
    """

    name = "intel-rotate-loops"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply(self, module: Module) -> None:
        if names := [kernel.name for kernel in self.kernels(module) if _has_unrotated_loop(kernel)]:
            llvm.run_passes(module, ["loop-simplify", "lcssa", "loop-rotate", "simplifycfg"], names)


def _has_unrotated_loop(kernel: Function) -> bool:
    flow = ControlFlow(kernel)
    return any(not any(branch.block in loop.exiting for branch in flow.back_edges(loop)) for loop in flow.loops)

"""To carry a loaded value past a barrier, PoCL may load it again there, when the memory has changed.

Some of those barriers are its own, which it puts into loops that all items run.
"""

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import is_group_barrier
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Instruction, Module, Space
from irpasses.ir.types import space_of
from irpasses.ir.walks import reachable
from irpasses.workarounds.pocl.placement import blocks_in_branches, waiting_blocks
from irpasses.workarounds.workaround import KernelWorkaround


class PinLoads(KernelWorkaround):
    """Make a load volatile if what is computed from it outlives its block, or a barrier.

    x = tile[id]; barrier; out[id] = x + 1    =>    x = volatile tile[id]; barrier; out[id] = x + 1
    """

    name = "pocl-pin-loads"
    needed_by = ((CpuDriver.POCL, "7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        flow, waiting = ControlFlow(kernel), waiting_blocks(module, kernel)
        in_branches = blocks_in_branches(flow, waiting)
        if not waiting and all(loop.blocks <= in_branches for loop in flow.outer_loops):
            return
        for load in reachable(_outliving(module, kernel), _inputs):
            if load.opcode == "load" and not load.flags and space_of(load.pointer.type) != Space.CONSTANT:
                load.flags = ("volatile",)


def _outliving(module: Module, kernel: Function) -> list[Instruction]:
    """The values that are used beyond their block or a barrier, or wait in a private variable."""
    found: list[Instruction] = []
    for block in kernel.blocks:
        since_barrier: set[Instruction] = set()
        for user in block.instructions:
            is_kept = user.opcode == "store" and space_of(user.pointer.type) == Space.PRIVATE
            found += (v for v in user.operands if isinstance(v, Instruction) and (is_kept or v not in since_barrier))
            since_barrier.add(user)
            if is_group_barrier(module, user):
                since_barrier.clear()
    return found


def _inputs(instruction: Instruction) -> list[Instruction]:
    """What PoCL would compute again along with `instruction`. It inlines calls first."""
    if instruction.opcode == "load":
        return []
    return [operand for operand in instruction.operands if isinstance(operand, Instruction)]

"""Code beside barriers and in loops that PoCL's work-item loops mishandle."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.hardware.target import CpuDriver
from irpasses.ir import I8, Builder, Function, Module, integer
from irpasses.ir.pointers import is_alloca
from irpasses.spmd.barriers import Fence, emit_barrier
from irpasses.spmd.geometry import query_of
from irpasses.workarounds.pocl.placement import barriers_of, loops_that_wait, waiting_blocks
from irpasses.workarounds.workaround import KernelWorkaround


class HoistQueries(KernelWorkaround):
    """Ask for ids and sizes before a loop, not in it.

    PoCL answers from variables that it later removes, though its vectoriser may have taken their address.
    """

    name = "pocl-hoist-queries"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        flow, waiting = ControlFlow(kernel), waiting_blocks(module, kernel)
        in_loops = {block for loop in flow.loops if waiting.isdisjoint(loop.blocks) for block in loop.blocks}
        for query in [call for call in kernel.calls() if call.block in in_loops and query_of(call)]:
            before = query.block
            while before in in_loops:
                before = flow.dominator[before]
            query.erase()
            Builder(before.terminator).insert(query)


class WritePrivateArrays(KernelWorkaround):
    """Add a volatile store to each private array at the start and at the end of a kernel with a loop of barriers.

    Otherwise PoCL lets all items share an array that only one stretch of code between barriers names directly.
    A load would not do: version 7.1 crashes on a variable that is loaded in several stretches and never stored.
    """

    name = "pocl-write-private-arrays"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        arrays = list(filter(is_alloca, kernel.blocks[0]))
        if arrays and loops_that_wait(ControlFlow(kernel), waiting_blocks(module, kernel)):
            ends = [Builder(block.terminator) for block in kernel.blocks if not block.successors]
            for array in arrays:
                for builder in (Builder.after(array), *ends):
                    builder.store(integer(I8, 0), array).flags = ("volatile",)


class DoubleBarriers(KernelWorkaround):
    """Write each barrier twice.

    After a block that holds nothing but a conditional barrier, PoCL adds one to the next branch, and to its arms.
    Two in a row keep it from that, and cost nothing, as it drops one later.
    """

    name = "pocl-double-barriers"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        for barrier in barriers_of(module, kernel):
            emit_barrier(module, Builder(barrier), Fence.LOCAL.value)

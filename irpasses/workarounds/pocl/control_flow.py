"""The changes to a kernel's control flow that PoCL needs, in order."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import I8, Builder, Function, Module
from irpasses.ir.pointers import is_alloca
from irpasses.spmd.barriers import Fence, emit_barrier
from irpasses.spmd.geometry import query_of
from irpasses.workarounds.pocl.exits import give_switches_defaults, hide_trip_counts
from irpasses.workarounds.pocl.merging import merge_barriers_and_entries
from irpasses.workarounds.pocl.placement import barriers_of, loops_that_wait, waiting_blocks


def make_flow_plain(module: Module) -> None:
    for kernel in module.kernels():
        give_switches_defaults(kernel)
    merge_barriers_and_entries(module)
    for kernel in module.kernels():
        for step in (hide_trip_counts, _hoist_queries, _touch_private_arrays, _double_barriers):
            step(module, kernel)


def _hoist_queries(module: Module, kernel: Function) -> None:
    """PoCL answers them from variables that it later removes, though its vectoriser may have taken their address."""
    flow, waiting = ControlFlow(kernel), waiting_blocks(module, kernel)
    in_loops = {block for loop in flow.loops if waiting.isdisjoint(loop.blocks) for block in loop.blocks}
    for query in [call for call in kernel.calls() if call.block in in_loops and query_of(call)]:
        before = query.block
        while before in in_loops:
            before = flow.dominator[before]
        query.erase()
        Builder(before.terminator).insert(query)


def _touch_private_arrays(module: Module, kernel: Function) -> None:
    """Beside a loop of barriers, PoCL lets all items share an array that only one stretch of code names directly."""
    arrays = list(filter(is_alloca, kernel.blocks[0]))
    if arrays and loops_that_wait(ControlFlow(kernel), waiting_blocks(module, kernel)):
        ends = [Builder(block.terminator) for block in kernel.blocks if not block.successors]
        for array in arrays:
            for builder in (Builder.after(array), *ends):
                builder.load(I8, array).flags = ("volatile",)


def _double_barriers(module: Module, kernel: Function) -> None:
    """After a block that holds nothing but a conditional barrier, PoCL adds one to the next branch, and to its arms.

    Two in a row keep it from that, and cost nothing, as it drops one later.
    """
    for barrier in barriers_of(module, kernel):
        emit_barrier(module, Builder(barrier), Fence.LOCAL.value)

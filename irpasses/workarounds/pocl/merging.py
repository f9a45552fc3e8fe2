"""PoCL aborts on, or miscompiles, barriers in branches and loops with several entries."""

from collections.abc import Sequence

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import MADE_BY_ALL, kind_of
from irpasses.hardware.target import CpuDriver
from irpasses.ir import I32, VOID, Block, Builder, Function, Module, Value, integer, llvm
from irpasses.ir.edit import prepend_entry, split_block, split_edge
from irpasses.spmd.barriers import Fence, emit_barrier
from irpasses.workarounds.pocl.placement import (
    always_runs,
    barriers_of,
    blocks_in_branches,
    loops_that_wait,
    waiting_blocks,
)
from irpasses.workarounds.workaround import Workaround

_MOST_SKIPPABLE_LOOPS = 3
"""Each doubles PoCL's work, as it copies all the code that follows."""


class MergeBarriers(Workaround):
    """Turn barriers in branches, and loops with several entries, into a loop round a `switch`."""

    name = "pocl-merge-barriers"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply(self, module: Module) -> None:
        flows = {kernel: ControlFlow(kernel) for kernel in module.kernels()}
        merging = [kernel.name for kernel, flow in flows.items() if _needs_one_barrier(module, kernel, flow)]
        names = {*merging, *(kernel.name for kernel, flow in flows.items() if _irreducible_loop(flow))}
        if not names:
            return
        for kernel in (module.functions[name] for name in merging):
            for barrier in barriers_of(module, kernel):
                split_block(kernel, barrier)
        llvm.run_passes(module, ["reg2mem"], names)  # values stay in variables while edges move
        for kernel in (kernel for kernel in module.kernels() if kernel.name in names):
            if kernel.name in merging:
                _merge_barriers(module, kernel)
            while loop := _irreducible_loop(flow := ControlFlow(kernel)):
                _merge_entries(kernel, flow, loop)
        llvm.run_passes(module, ["sroa"], names)


def _irreducible_loop(flow: ControlFlow) -> Loop | None:
    """An outermost one."""
    return next((loop for loop in reversed(flow.loops) if len(loop.entries) > 1), None)


def _needs_one_barrier(module: Module, kernel: Function, flow: ControlFlow) -> bool:
    barriers = barriers_of(module, kernel)
    if any(kind_of(module, call) in MADE_BY_ALL for call in kernel.calls() if call not in barriers):
        return False  # the driver's collectives hold barriers that are out of our reach
    waiting = waiting_blocks(module, kernel)
    if sum(not always_runs(flow, loop) for loop in loops_that_wait(flow, waiting)) > _MOST_SKIPPABLE_LOOPS:
        return True
    return not blocks_in_branches(flow, waiting).isdisjoint(waiting)


class _Dispatch:
    """A block that goes on to the target whose position a variable holds."""

    def __init__(self, kernel: Function, targets: Sequence[Block], flags: tuple[str, ...] = ()) -> None:
        self.block, self._flags = Block("resume"), flags
        self.variable = Builder.at_entry(kernel).alloca(I32, "next")
        builder = Builder(self.block)
        position = builder.load(I32, self.variable)
        position.flags = flags
        cases: list[Value] = [part for at, target in enumerate(targets) for part in (integer(I32, at), target)]
        builder.emit("switch", VOID, position, *cases[1:])
        kernel.blocks.append(self.block)

    def end_block(self, block: Block, position: int, following: Block) -> None:
        """Instead of its jump or return, `block` chooses a target and goes to `following`."""
        block.terminator.erase()
        Builder(block).store(integer(I32, position), self.variable).flags = self._flags
        Builder(block).jump(following)


def _merge_barriers(module: Module, kernel: Function) -> None:
    """Leave one barrier, in a loop that runs the code between the old ones in turn.

    a; if (c) { barrier; b } z    =>    do { switch (next) { case 0: a; if (c) { next = 1; break } else
                                                             case 1: b; z; next = 2 } barrier } while (next != 2)
    """
    barriers, starts = barriers_of(module, kernel), [kernel.blocks[0]]
    stops = [prepend_entry(kernel).jump(starts[0]).block]
    for barrier in barriers:
        stops.append(barrier.block)
        starts.append(split_block(kernel, barrier))
    kernel.erase(barriers)
    returns = [block for block in kernel.blocks if not block.successors]
    dispatch, wait, done = _Dispatch(kernel, starts), Block("wait"), Block("done")
    for position, block in enumerate(stops):
        dispatch.end_block(block, position, wait if position else dispatch.block)
    for block in returns:
        dispatch.end_block(block, len(starts), wait)
    builder = Builder(wait)
    emit_barrier(module, builder, (Fence.LOCAL | Fence.GLOBAL).value)
    builder.branch(builder.icmp("eq", builder.load(I32, dispatch.variable), len(starts)), done, dispatch.block)
    Builder(done).ret()
    kernel.blocks += wait, done


def _merge_entries(kernel: Function, flow: ControlFlow, loop: Loop) -> None:
    """goto b; a: x; b: y; goto a    =>    next = 1; for (;;) switch (next) { case 0: x; next = 1 ... }"""
    dispatch = _Dispatch(kernel, loop.entries, ("volatile",))  # or an optimiser would restore the jumps
    for position, entry in enumerate(loop.entries):
        for source in flow.predecessors(entry):
            dispatch.end_block(split_edge(kernel, source, entry), position, dispatch.block)

"""Barriers for PoCL, whose compiler aborts or gives wrong values on many branches that lead round one."""

from collections.abc import Iterator

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import MADE_BY_ALL, is_group_barrier, kind_of
from irpasses.ir import I32, VOID, Block, Builder, Function, Instruction, Module, Value, integer, llvm
from irpasses.ir.barriers import Fence, emit_barrier
from irpasses.ir.edit import prepend_entry, split_block

_DONE = 0


def merge_barriers(module: Module) -> None:
    """Where a barrier is conditional, leave the kernel one barrier, in a loop that runs the code between them in turn.

    a; if (c) { barrier; b }; d    =>    do { switch (next) { case 1: a; if (c) { next = 2; break } goto d;
                                                              case 2: b; d: d; next = 0 } barrier } while (next)
    """
    names = [kernel.name for kernel in module.kernels() if _needs_merging(module, kernel)]
    if not names:
        return
    for kernel in (module.functions[name] for name in names):
        for barrier in _barriers(module, kernel):
            split_block(kernel, barrier)
    llvm.run_passes(module, ["reg2mem"], names)
    for name in names:
        _merge(module, module.functions[name])
    llvm.run_passes(module, ["sroa"], names)


def _barriers(module: Module, kernel: Function) -> list[Instruction]:
    return [call for call in kernel.calls() if is_group_barrier(module, call)]


def _needs_merging(module: Module, kernel: Function) -> bool:
    barriers = _barriers(module, kernel)
    if any(kind_of(module, call) in MADE_BY_ALL for call in kernel.calls() if call not in barriers):
        return False  # the driver's collectives hold barriers that are out of our reach
    flow = ControlFlow(kernel)
    plain = {branch for loop in flow.loops for branch in _counting_branches(flow, loop)}
    branches = (block for block in flow.order if len(flow.graph[block]) > 1 and block not in plain)
    return not flow.controlled_by(branches).isdisjoint(barrier.block for barrier in barriers)


def _counting_branches(flow: ControlFlow, loop: Loop) -> Iterator[Block]:
    """The one exit of a plain loop, and the test before its first round. PoCL copes with those, and is faster so."""
    exits = [(block, target) for block in loop.blocks for target in flow.graph[block] if target not in loop.blocks]
    sources = [source for source in flow.predecessors(loop.entries[0]) if source not in loop.blocks]
    if len(loop.entries) == len(exits) == len(sources) == len(flow.back_edges(loop)) == 1:
        (last, after), before = exits[0], sources[0]
        yield last
        test = before if len(flow.graph[before]) > 1 else flow.dominator.get(before)
        if test and len(flow.graph[test]) == 2 and after in flow.graph[test] and after is flow.post_dominator[test]:
            yield test


def _merge(module: Module, kernel: Function) -> None:
    """No value may cross a barrier other than through a variable."""
    barriers, starts = _barriers(module, kernel), [kernel.blocks[0]]
    head, latch, done = Block("resume"), Block("wait"), Block("done")
    entry = prepend_entry(kernel)
    following = entry.alloca(I32, "next")
    entry.store(integer(I32, len(starts)), following)
    entry.jump(head)

    def suspend(block: Block, number: int) -> None:
        block.terminator.erase()
        Builder(block).store(integer(I32, number), following)
        Builder(block).jump(latch)

    for block in kernel.blocks:
        if block.terminator.opcode == "ret":
            suspend(block, _DONE)
    for barrier in barriers:
        before = barrier.block
        starts.append(split_block(kernel, barrier))
        suspend(before, len(starts))
    kernel.erase(barriers)
    cases: list[Value] = [part for number, start in enumerate(starts, 1) for part in (integer(I32, number), start)]
    builder = Builder(head)
    builder.emit("switch", VOID, builder.load(I32, following), *cases[1:])
    builder = Builder(latch)
    emit_barrier(module, builder, (Fence.LOCAL | Fence.GLOBAL).value)
    builder.branch(builder.icmp("eq", builder.load(I32, following), _DONE), done, head)
    Builder(done).ret()
    kernel.blocks += head, latch, done

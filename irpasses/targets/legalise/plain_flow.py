"""Control flow for PoCL, whose compiler crashes or gives wrong values on all but plain loops round barriers."""

from collections.abc import Iterator, Sequence

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import MADE_BY_ALL, is_group_barrier, kind_of
from irpasses.ir import I32, VOID, Block, Builder, Function, Instruction, Module, Value, integer, llvm
from irpasses.ir.barriers import Fence, emit_barrier
from irpasses.ir.edit import prepend_entry, split_block, split_edge
from irpasses.ir.geometry import Geometry, emit_query
from irpasses.ir.pointers import is_alloca

_BEYOND_ANY_GROUP = 1 << 30


def make_flow_plain(module: Module) -> None:
    """Leave no barrier in a branch, and no loop with several entries. Values wait in variables while edges move."""
    flows = {kernel: ControlFlow(kernel) for kernel in module.kernels()}
    for kernel, flow in flows.items():
        _hide_trip_counts(module, kernel, flow)
    merging = [kernel.name for kernel, flow in flows.items() if _needs_one_barrier(module, kernel, flow)]
    names = {*merging, *(kernel.name for kernel, flow in flows.items() if _irreducible_loop(flow))}
    if not names:
        return
    for kernel in (module.functions[name] for name in merging):
        for barrier in _barriers(module, kernel):
            split_block(kernel, barrier)
    llvm.run_passes(module, ["reg2mem"], names)
    for kernel in (kernel for kernel in module.kernels() if kernel.name in names):
        if kernel.name in merging:
            _merge_barriers(module, kernel)
        while loop := _irreducible_loop(flow := ControlFlow(kernel)):
            _merge_entries(kernel, flow, loop)
    llvm.run_passes(module, ["sroa"], names)


def _barriers(module: Module, kernel: Function) -> list[Instruction]:
    return [call for call in kernel.calls() if is_group_barrier(module, call)]


def _irreducible_loop(flow: ControlFlow) -> Loop | None:
    """An outermost one."""
    return next((loop for loop in reversed(flow.loops) if len(loop.entries) > 1), None)


def _needs_one_barrier(module: Module, kernel: Function, flow: ControlFlow) -> bool:
    barriers = _barriers(module, kernel)
    if any(kind_of(module, call) in MADE_BY_ALL for call in kernel.calls() if call not in barriers):
        return False  # the driver's collectives hold barriers that are out of our reach
    waiting = {barrier.block for barrier in barriers}
    waits_in_loop = any(not waiting.isdisjoint(loop.blocks) for loop in flow.outer_loops)
    if waits_in_loop and any(map(is_alloca, kernel.instructions())):
        return True  # PoCL can give wrong values for a private array that outlives such a loop
    return not _blocks_in_branches(flow, waiting).isdisjoint(waiting)


def _blocks_in_branches(flow: ControlFlow, waiting: set[Block]) -> set[Block]:
    """`waiting` are the blocks with a barrier."""
    loops = (loop for loop in flow.outer_loops if not waiting.isdisjoint(loop.blocks) or _always_runs(flow, loop))
    plain = {branch for loop in loops for branch in _counting_branches(flow, loop)}
    return flow.controlled_by(block for block in flow.order if len(flow.graph[block]) > 1 and block not in plain)


def _always_runs(flow: ControlFlow, loop: Loop) -> bool:
    return loop.blocks.issuperset(flow.controllers[loop.entries[0]])


def _counting_branches(flow: ControlFlow, loop: Loop) -> Iterator[Block]:
    """The one exit of an outer loop, and the test before its first round. PoCL copes with those, and is faster so."""
    exits = [(block, target) for block in loop.blocks for target in flow.graph[block] if target not in loop.blocks]
    sources = [source for source in flow.predecessors(loop.entries[0]) if source not in loop.blocks]
    if len(loop.entries) == len(exits) == len(sources) == len(flow.back_edges(loop)) == 1:
        (last, after), before = exits[0], sources[0]
        yield last
        test = before if len(flow.graph[before]) > 1 else flow.dominator.get(before)
        if test and len(flow.graph[test]) == 2 and after in flow.graph[test] and after is flow.post_dominator[test]:
            yield test


def _hide_trip_counts(module: Module, kernel: Function, flow: ControlFlow) -> None:
    """PoCL adds barriers to an innermost loop that all items leave together, also in a branch. So let it doubt that.

    while (i < n)    =>    while (i < n != (local_id == never))
    """
    waiting = {barrier.block for barrier in _barriers(module, kernel)}
    in_branches = _blocks_in_branches(flow, waiting) - waiting
    for loop in (loop for loop in flow.loops if not loop.children and loop.blocks <= in_branches):
        for block in sorted(loop.blocks, key=flow.rank.__getitem__):
            if block.terminator.opcode == "br" and not loop.blocks.issuperset(block.successors):
                builder, operands = Builder(block.terminator), block.terminator.operands
                never = builder.icmp("eq", emit_query(module, builder, Geometry.LOCAL_ID, 0), _BEYOND_ANY_GROUP)
                operands[0] = builder.binary("xor", operands[0], never)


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
    barriers, starts = _barriers(module, kernel), [kernel.blocks[0]]
    stops = [prepend_entry(kernel).jump(starts[0]).block]
    for barrier in barriers:
        stops.append(barrier.block)
        starts.append(split_block(kernel, barrier))
    kernel.erase(barriers)
    returns = [block for block in kernel.blocks if block.terminator.opcode == "ret"]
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

"""Where a kernel's barriers stand, and which blocks PoCL sees in a branch."""

from collections.abc import Iterator

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import is_group_barrier
from irpasses.ir import Block, Function, Instruction, Module


def barriers_of(module: Module, kernel: Function) -> list[Instruction]:
    return [call for call in kernel.calls() if is_group_barrier(module, call)]


def waiting_blocks(module: Module, kernel: Function) -> set[Block]:
    return {barrier.block for barrier in barriers_of(module, kernel)}


def loops_that_wait(flow: ControlFlow, waiting: set[Block]) -> list[Loop]:
    return [loop for loop in flow.outer_loops if not waiting.isdisjoint(loop.blocks)]


def blocks_in_branches(flow: ControlFlow, waiting: set[Block]) -> set[Block]:
    loops = loops_that_wait(flow, waiting) + [loop for loop in flow.outer_loops if always_runs(flow, loop)]
    plain = {branch for loop in loops for branch in _counting_branches(flow, loop)}
    return flow.controlled_by(block for block in flow.order if len(flow.graph[block]) > 1 and block not in plain)


def always_runs(flow: ControlFlow, loop: Loop) -> bool:
    return loop.blocks.issuperset(flow.controllers[loop.entries[0]])


def _counting_branches(flow: ControlFlow, loop: Loop) -> Iterator[Block]:
    """The one exit of an outer loop, and the test before its first round. PoCL copes with those, and is faster so."""
    exits = [(block, target) for block in loop.exiting for target in flow.graph[block] if target not in loop.blocks]
    sources = [source for source in flow.predecessors(loop.entries[0]) if source not in loop.blocks]
    if len(loop.entries) == len(exits) == len(sources) == len(flow.back_edges(loop)) == 1:
        (last, after), before = exits[0], sources[0]
        yield last
        test = before if len(flow.graph[before]) > 1 else flow.dominator.get(before)
        if test and len(flow.graph[test]) == 2 and after in flow.graph[test] and after is flow.post_dominator[test]:
            yield test

"""Barriers for PoCL, whose compiler aborts on some paths that join after a conditional barrier."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import is_group_barrier
from irpasses.ir import Block, Builder, Call, Function, Instruction, Module, Space, Value
from irpasses.ir.barriers import Fence, emit_barrier
from irpasses.ir.geometry import query_of
from irpasses.ir.types import space_of
from irpasses.ir.walks import blocks_until

_SHARED = (Space.GLOBAL, Space.CONSTANT, Space.LOCAL)


def close_conditional_barriers(module: Module, kernel: Function) -> None:
    """Put a barrier where a branch with one falls into another branch, and before each case of a switch that has one.

    case 0: f; barrier; case 1: g    =>    case 0: barrier; f; barrier; case 1: barrier; g

    All items must surely get there together. A loop counts as a barrier: PoCL adds its own to those that all items run.
    """
    flow = ControlFlow(kernel)
    joins = [
        block
        for block in flow.order
        if len(flow.predecessors(block)) > 1
        and not _is_loop_header(flow, block)
        and flow.post_dominator[flow.dominator[block]] is not block
    ]
    switches = [block for block in flow.order if block.terminator.opcode == "switch"]
    if not joins and not switches:
        return
    waiting = {call.block for call in kernel.calls() if is_group_barrier(module, call)}
    waiting |= {block for block in flow.order if _is_loop_header(flow, block)}
    divergent = _divergent_blocks(flow)
    for block in switches:
        end = flow.post_dominator[block]
        cases = [case for case in dict.fromkeys(block.successors) if case is not end]
        if divergent.isdisjoint(cases) and not waiting.isdisjoint(blocks_until(block, [end])[1:]):
            for case in cases:
                emit_barrier(module, Builder(case.first_non_phi), Fence.LOCAL.value)
            waiting.update(cases)
    for block in joins:
        top = flow.dominator[block]
        branches = (inner for source in flow.predecessors(block) for inner in _dominators_below(flow, source, top))
        if block not in divergent and block not in waiting and not waiting.isdisjoint(branches):
            emit_barrier(module, Builder(block.first_non_phi), Fence.LOCAL.value)
            waiting.add(block)


def _is_loop_header(flow: ControlFlow, block: Block) -> bool:
    return any(flow.rank[source] >= flow.rank[block] for source in flow.predecessors(block))


def _dominators_below(flow: ControlFlow, block: Block, top: Block) -> list[Block]:
    chain = []
    while block is not top:
        chain.append(block)
        block = flow.dominator[block]
    return chain


def _divergent_blocks(flow: ControlFlow) -> set[Block]:
    """Those that only some items of a group may run."""
    varying: set[Value] = set()
    divergent: set[Block] = set()

    def varies(instruction: Instruction) -> bool:
        if instruction.block in divergent or not varying.isdisjoint(instruction.operands):
            return True
        if query := query_of(instruction):
            return query.differs_by_item
        if instruction.opcode == "phi":
            return not divergent.isdisjoint(flow.predecessors(instruction.block))
        if instruction.opcode == "load":
            return bool(instruction.flags) or space_of(instruction.operands[0].type) not in _SHARED
        is_opaque = isinstance(instruction, Call) and not instruction.callee.startswith("llvm.")
        return is_opaque or instruction.opcode in ("alloca", "atomicrmw", "cmpxchg")

    instructions = [instruction for block in flow.order for instruction in block.instructions]
    while True:
        known = len(varying)
        for instruction in instructions:
            if instruction not in varying and varies(instruction):
                varying.add(instruction)
        if len(varying) == known:
            return divergent
        divergent = flow.controlled_by(block for block in flow.order if block.terminator in varying)

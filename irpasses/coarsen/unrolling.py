"""Unrolling that a GPU's compiler does not find by itself."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import Function, Instruction, Module, int_value
from irpasses.ir.loop_hints import hint_unrolling

_SHORT_BODY = 48
_ROUNDS_AT_ONCE = 16


def unroll_halving_loops(module: Module, function: Function) -> None:
    """They have few rounds, and in each it is then known which lanes take part."""
    flow = ControlFlow(function)
    for loop in flow.loops:
        steps = [value for phi in loop.entries[0].phis for value, block in phi.incoming if block in loop.blocks]
        if any(isinstance(step, Instruction) and step.opcode in ("shl", "lshr", "ashr", "sdiv") for step in steps):
            hint_unrolling(module, flow.back_edges(loop), "full")


def unroll_counted_loops(module: Module, function: Function) -> None:
    """A short body, run a constant number of times, overlaps its loads with the rounds before."""
    flow = ControlFlow(function)
    for loop in flow.loops:
        branch, *others = flow.back_edges(loop)
        test = branch.operands[0]
        is_counted = isinstance(test, Instruction) and test.opcode == "icmp" and int_value(test.operands[1]) is not None
        starts = [value for phi in loop.entries[0].phis for value, block in phi.incoming if block not in loop.blocks]
        is_short = len(loop.blocks) == 1 and len(branch.block.instructions) <= _SHORT_BODY
        if is_counted and is_short and not others and any(int_value(start) is not None for start in starts):
            hint_unrolling(module, [branch], _ROUNDS_AT_ONCE)

"""Unrolling that a GPU's compiler does not find by itself."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import Function, Instruction, Module, Value, int_value
from irpasses.ir.loop_hints import hint_unrolling

_SHIFTS = ("shl", "lshr", "ashr", "sdiv")
_SHORT_BODY = 48
_ROUNDS_AT_ONCE = 16


def unroll_halving_loops(module: Module, function: Function) -> None:
    """They have few rounds, and in each it is then known which lanes take part."""
    flow = ControlFlow(function)
    for loop in flow.loops:
        tests = (block.terminator.operands[0] for block in loop.exiting)
        tested = {value for test in tests if isinstance(test, Instruction) for value in test.operands}
        steps = ((phi, step) for phi in loop.entries[0].phis for step, block in phi.incoming if block in loop.blocks)
        if any(_halves(step, phi) and not tested.isdisjoint((phi, step)) for phi, step in steps):
            hint_unrolling(module, flow.back_edges(loop), "full")


def _halves(step: Value, counter: Instruction) -> bool:
    """Or doubles."""
    return isinstance(step, Instruction) and step.opcode in _SHIFTS and step.operands[0] is counter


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

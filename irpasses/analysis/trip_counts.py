"""Guesses at how often blocks run, for cost models."""

from math import prod

from irpasses.analysis.affine import RESIZES
from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.ir import Block, Instruction, Value, int_value
from irpasses.ir.walks import looking_through


def block_frequencies(flow: ControlFlow, unknown_rounds: int = 16) -> dict[Block, float]:
    """For each run of the function, if every branch were taken."""
    rounds = {loop: likely_rounds(loop) or unknown_rounds for loop in flow.loops}
    return {block: prod(n for loop, n in rounds.items() if block in loop.blocks) for block in flow.order}


def likely_rounds(loop: Loop) -> float | None:
    """None unless it ends at a constant."""
    tests = (block.terminator.operands[0] for block in loop.exiting)
    counts = (_count(loop, test) for test in tests if isinstance(test, Instruction) and test.opcode == "icmp")
    return min((count for count in counts if count), default=None)


def _count(loop: Loop, test: Instruction) -> float | None:
    """Of a counter with a constant step and a constant end. One whose start is unknown is taken to go half the way."""
    tested, end = looking_through(RESIZES, test.lhs), int_value(test.rhs)
    for phi in loop.entries[0].phis if end is not None else ():
        incoming = {block in loop.blocks: value for value, block in phi.incoming}
        if (step := constant_step(phi, incoming[True])) and tested in (phi, incoming[True]):
            start = int_value(incoming[False])
            distance = (end or 0) / 2 if start is None else (end or 0) - start
            return distance and max(abs(distance / step), 1)
    return None


def constant_step(phi: Instruction, following: Value) -> int | None:
    is_sum = isinstance(following, Instruction) and following.opcode == "add" and following.lhs is phi
    return int_value(following.rhs) if is_sum and isinstance(following, Instruction) else None

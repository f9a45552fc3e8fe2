"""Walks over graphs that exist only as a function. networkx needs the graph built, and is slow to import."""

from collections.abc import Callable, Container, Hashable, Iterable
from typing import TypeVar

from irpasses.ir.instructions import Block, Instruction
from irpasses.ir.values import ConstantExpression, Value

Node = TypeVar("Node", bound=Hashable)


def reachable(roots: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """`roots` and all that they lead to, breadth first."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for node in found:
        for other in following(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def computed_from(values: Iterable[Value], through: Callable[[Instruction], bool] = lambda step: True) -> list[Value]:
    """`values`, and the operands behind them of any number of instructions for which `through` holds."""
    return reachable(values, lambda value: value.operands if isinstance(value, Instruction) and through(value) else ())


def looking_through(opcodes: Container[str], value: Value) -> Value:
    """What `value` is made from, through the first operands of any number of `opcodes`."""
    while isinstance(value, Instruction | ConstantExpression) and value.opcode in opcodes:
        value = value.operands[0]
    return value


def blocks_until(first: Block, ends: Container[Block]) -> list[Block]:
    """`first`, and the blocks that it leads to without entering one of `ends`."""
    return reachable([first], lambda block: (target for target in block.successors if target not in ends))

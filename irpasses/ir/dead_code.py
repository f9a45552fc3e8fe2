"""Erases instructions that nothing needs."""

from collections.abc import Callable

from irpasses.ir.instructions import Call, Instruction
from irpasses.ir.module import Function
from irpasses.ir.types import VOID
from irpasses.ir.walks import reachable

_POINTER_WORK = frozenset({"alloca", "getelementptr", "addrspacecast", "bitcast", "phi", "select", "icmp", "ptrtoint"})


def has_effect(instruction: Instruction) -> bool:
    if isinstance(instruction, Call):
        return instruction.attributes.get("memory") != "(none)"
    return instruction.type == VOID or bool(instruction.ordering) or "volatile" in instruction.flags


def erase_dead(function: Function, must_stay: Callable[[Instruction], bool] = has_effect) -> None:
    """Erase all but what must stay, and what that is computed from."""
    instructions = function.instructions()
    live = reachable(filter(must_stay, instructions), _inputs)
    function.erase(set(instructions).difference(live))


def erase_dead_pointers(function: Function) -> None:
    """Erase allocas and address arithmetic that nothing uses."""
    erase_dead(function, lambda instruction: instruction.opcode not in _POINTER_WORK)


def _inputs(instruction: Instruction) -> list[Instruction]:
    return [operand for operand in instruction.operands if isinstance(operand, Instruction)]

"""What it takes for a boolean of the IR to have an outcome."""

from typing import NamedTuple

from irpasses.ir import I1, Instruction, IntType, Value, int_value

_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = str.maketrans("lg", "gl")


class Comparison(NamedTuple):
    """Of integers."""

    relation: str
    left: Value
    right: Value
    is_signed: bool

    @classmethod
    def of(cls, value: Value, outcome: bool) -> "Comparison | None":
        if not (isinstance(value, Instruction) and value.opcode == "icmp" and isinstance(value.lhs.type, IntType)):
            return None
        relation = value.predicate[-2:]
        return cls(relation if outcome else _OPPOSITE[relation], value.lhs, value.rhs, value.predicate[0] != "u")

    def mirrored(self) -> "Comparison":
        return Comparison(self.relation.translate(_MIRRORED), self.right, self.left, self.is_signed)


def logical_parts(value: Value, outcome: bool) -> tuple[list[tuple[Value, bool]], bool]:
    """The outcomes of its operands that give a not, an and or an or this outcome, and whether it takes them all."""
    if isinstance(value, Instruction) and value.type == I1:
        operands = value.operands
        if value.opcode == "xor" and int_value(value.rhs):
            return [(value.lhs, not outcome)], True
        if value.opcode == "and" or (value.opcode == "select" and int_value(value.false_value) == 0):
            return [(operand, outcome) for operand in operands[:2]], outcome
        if value.opcode == "or" or (value.opcode == "select" and int_value(value.true_value)):
            return [(operands[0], outcome), (operands[-1], outcome)], not outcome
    return [], False

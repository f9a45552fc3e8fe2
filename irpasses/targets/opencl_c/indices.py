"""Gives back the `int` indices that LLVM has spelled as shifts of 64 bits, which no reader would recognise."""

from irpasses.ir import I32, I64, Instruction, Value, int_value
from irpasses.ir.code import Code, Term
from irpasses.targets.kernels import InstructionPass


class RestoreIntIndices(InstructionPass):
    """Write as an `int` the index that LLVM keeps in the high half of a `long`.

    ((x << 32) + (1 << 32)) >> 30    =>    (long)((int)x + 1) << 2
    """

    name = "restore-int-indices"

    def replacement(self, code: Code, instruction: Instruction) -> Term | None:
        amount = int_value(instruction.rhs) if instruction.opcode == "ashr" and instruction.type == I64 else None
        if amount is None or not 0 < amount <= 32 or not _is_only_high_half(instruction.lhs):
            return None
        index = _high_half(code, instruction.lhs).to(I64, signed=True)
        return index if amount == 32 else index.op("shl", 32 - amount, "nsw")


def _is_only_high_half(value: Value, depth: int = 4) -> bool:
    if not isinstance(value, Instruction):
        return (int_value(value) or 1) % (1 << 32) == 0
    if value.opcode == "shl":
        return 32 <= (int_value(value.rhs) or 0) < 64
    if value.opcode == "mul":
        return _is_only_high_half(value.rhs, 0)
    return (
        depth > 0 and value.opcode in ("add", "sub") and all(_is_only_high_half(v, depth - 1) for v in value.operands)
    )


def _high_half(code: Code, value: Value) -> Term:
    if not isinstance(value, Instruction):
        return code.int32((int_value(value) or 0) >> 32)
    left, right = value.operands
    if value.opcode == "shl":
        low, amount = code.term(left).to(I32), (int_value(right) or 0) - 32
        return low << amount if amount else low
    first = code.term(left).to(I32) if value.opcode == "mul" else _high_half(code, left)
    return first.op(value.opcode, _high_half(code, right))

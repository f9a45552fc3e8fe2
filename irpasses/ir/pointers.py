"""Where pointers come from, and what goes through them."""

from irpasses.ir.instructions import Instruction
from irpasses.ir.types import PointerType, Space, Type
from irpasses.ir.values import ConstantExpression, Value

GENERIC = PointerType(Space.GENERIC)
ADDRESS_OPERAND = {"load": 0, "store": 1, "atomicrmw": 0, "cmpxchg": 0}
_SAME_OBJECT = ("getelementptr", "addrspacecast", "bitcast")


def address_root(pointer: Value) -> Value:
    """What `pointer` derives from by offsets and casts alone."""
    while isinstance(pointer, Instruction | ConstantExpression) and pointer.opcode in _SAME_OBJECT:
        pointer = pointer.operands[0]
    return pointer


def is_alloca(value: Value) -> bool:
    return isinstance(value, Instruction) and value.opcode == "alloca"


def accessed_type(instruction: Instruction) -> Type | None:
    if instruction.opcode in ("load", "store"):
        return instruction.type if instruction.opcode == "load" else instruction.operands[0].type
    return None

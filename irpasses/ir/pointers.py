"""Where pointers come from, and what goes through them."""

from irpasses.ir.instructions import Instruction
from irpasses.ir.types import ArrayType, PointerType, Space, Type
from irpasses.ir.values import Value, int_value
from irpasses.ir.walks import looking_through, reachable

GENERIC = PointerType(Space.GENERIC)
_SAME_OBJECT = ("getelementptr", "addrspacecast", "bitcast")


def address_root(pointer: Value) -> Value:
    """What `pointer` derives from by offsets and casts alone."""
    return looking_through(_SAME_OBJECT, pointer)


def is_alloca(value: Value) -> bool:
    return isinstance(value, Instruction) and value.opcode == "alloca"


def allocated_type(alloca: Instruction) -> Type | None:
    """All that `alloca` holds; None if its count is known only at run time."""
    assert alloca.element_type
    count = int_value(alloca.operands[0]) if alloca.operands else 1
    return None if count is None else alloca.element_type if count == 1 else ArrayType(count, alloca.element_type)


def chosen_roots(instruction: Instruction) -> list[Value]:
    """The roots that a phi or select of pointers chooses between, through other such choices too."""

    def choices(value: Value) -> list[Value]:
        if not isinstance(value, Instruction) or not isinstance(value.type, PointerType):
            return []
        options = value.operands if value.opcode in ("phi", "select") else []
        return [address_root(option) for option in options if isinstance(option.type, PointerType)]

    return [value for value in reachable(choices(instruction), choices) if not choices(value)]


def leaked_root(instruction: Instruction) -> Value | None:
    """The root of the pointer that `instruction` puts in memory or turns into a number."""
    leaks = instruction.opcode in ("store", "ptrtoint") and isinstance(instruction.operands[0].type, PointerType)
    return address_root(instruction.operands[0]) if leaks else None

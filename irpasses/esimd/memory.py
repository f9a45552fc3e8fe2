"""The little that the ESIMD passes need to know of pointers and memory."""

from irpasses.ir import Call, ConstantExpression, Instruction, PointerType, Value

_SAME_OBJECT = ("addrspacecast", "bitcast", "freeze", "getelementptr")


def base_of(pointer: Value) -> Value | None:
    """The pointer that `pointer` is a cast of, or an offset from."""
    if isinstance(pointer, Instruction | ConstantExpression) and pointer.opcode in _SAME_OBJECT:
        return pointer.operands[0] if isinstance(pointer.type, PointerType) else None
    return None


def is_alloca(value: Value) -> bool:
    return isinstance(value, Instruction) and value.opcode == "alloca"


def is_copy(instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith(("llvm.memcpy.", "llvm.memmove."))


def is_fill(instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith("llvm.memset.")

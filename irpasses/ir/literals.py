"""Constant strings."""

from irpasses.ir import (
    I8,
    ArrayType,
    Attributes,
    Constant,
    ConstantExpression,
    GlobalRef,
    GlobalVariable,
    Instruction,
    Module,
    Space,
    Value,
)
from irpasses.ir.code import Code, Term
from irpasses.ir.names import quote, unquote_bytes

_STEPS = ("addrspacecast", "getelementptr")


def string_at(module: Module, pointer: Value) -> bytes | None:
    """The text that `pointer` points to, if it is constant."""
    offset = 0
    while isinstance(pointer, Instruction | ConstantExpression) and pointer.opcode in _STEPS:
        distance, scaled = module.layout.gep_offset(pointer.element_type or I8, pointer.gep_indices)
        if scaled:
            return None
        pointer, offset = pointer.operands[0], offset + distance
    variable = module.globals.get(pointer.name) if isinstance(pointer, GlobalRef) else None
    if not (variable and variable.is_constant and isinstance(variable.initializer, Constant)):
        return None
    text = variable.initializer.text
    return unquote_bytes(text)[offset:].partition(b"\0")[0] if text.endswith('"') else b""


def literal(code: Code, text: bytes, space: int = Space.CONSTANT) -> Term:
    type_ = ArrayType(len(text) + 1, I8)
    data = Constant(type_, "c" + quote((text + b"\0").decode(errors="surrogateescape")))
    variable = GlobalVariable(
        "text", type_, data, True, keywords=["private"], space=space, placement=Attributes(align=" 1")
    )
    return code.term(code.module.add_global(variable).ref)

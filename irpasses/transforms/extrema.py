"""Turns DPC++'s calls of integer `min`, `max`, `clamp` and `abs` into intrinsics, which analyses see through."""

import re

from irpasses.ir import I1, Call, Instruction
from irpasses.ir.code import Code, Term
from irpasses.ir.names import qualified_name

_FUNCTION = re.compile(r"__spirv_ocl_([su])_(min|max|clamp|abs)")


def to_intrinsic(code: Code, call: Instruction) -> Term | None:
    match = _FUNCTION.fullmatch(qualified_name(call.callee)) if isinstance(call, Call) else None
    if not (match and isinstance(call, Call)) or any(argument.type != call.type for argument in call.arguments):
        return None
    (sign, name), (x, *others) = match.groups(), map(code.term, call.arguments)
    if name == "abs":
        return code.intrinsic("abs", x, code.number(I1, 0)) if sign == "s" else x
    if name == "clamp":
        return code.intrinsic(f"{sign}min", code.intrinsic(f"{sign}max", x, others[0]), others[1])
    return code.intrinsic(sign + name, x, *others)

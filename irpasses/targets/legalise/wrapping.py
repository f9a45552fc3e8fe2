"""Indices for PoCL, whose vectoriser loads `a[3 * id & 255]` as if the index never wrapped."""

from irpasses.ir import Instruction, IntType, Value, int_value
from irpasses.ir.geometry import Geometry, emit_query, query_of
from irpasses.ir.walks import reachable
from irpasses.targets.code import Code, Term

_GROUP_AND_COUNT = (Geometry.GROUP_ID, Geometry.GROUP_COUNT)
_LINEAR = ("add", "sub", "mul", "shl", "or", "xor", "trunc", "zext", "sext")


def hide_wrapping(code: Code, cut: Instruction) -> Term | None:
    """Cut a multiple of the id with a mask that is known only at run time.

    3 * id & 255    =>    3 * id & (255 ^ group_id == group_count)
    """
    if not isinstance(cut.type, IntType) or cut.opcode not in ("and", "zext", "sext"):
        return None
    source = cut.operands[0]
    is_narrow = int_value(cut.operands[1]) is not None if cut.opcode == "and" else source.type.text in ("i8", "i16")
    if not is_narrow or not _is_multiple_of_id(source):
        return None
    group, count = (code.term(emit_query(code.module, code.builder, kind, 0)) for kind in _GROUP_AND_COUNT)
    nothing = group.test("eq", count).to(source.type)
    if cut.opcode == "and":
        return code.term(source) & (nothing ^ code.term(cut.operands[1]))
    return (code.term(source) ^ nothing).cast(cut.opcode, cut.type)


def _is_multiple_of_id(value: Value) -> bool:
    parts = reachable(
        [value], lambda part: part.operands if isinstance(part, Instruction) and part.opcode in _LINEAR else ()
    )
    has_id = any((query := query_of(part)) and query.differs_by_item for part in parts)
    return has_id and any(isinstance(part, Instruction) and part.opcode in ("mul", "shl") for part in parts)

"""Indices that wrap, which the vectorisers of PoCL and of Intel's CPU runtime get wrong."""

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Instruction, IntType, Module, Value, int_value
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.walks import looking_through, reachable
from irpasses.spmd.geometry import Geometry, emit_hidden_false, query_of
from irpasses.workarounds.workaround import KernelWorkaround

_RESIZES = ("trunc", "zext", "sext")
_LINEAR = ("add", "sub", "mul", "shl", "or", "xor", *_RESIZES)
_NARROW = 1 << 16


class HideWrapping(KernelWorkaround):
    """Cut a multiple of the id with a mask that is known only at run time, or PoCL loads as if it never wrapped.

    3 * id & 255    =>    3 * id & (255 ^ group_id == group_count)
    """

    name = "pocl-hide-wrapping"
    driver, versions = CpuDriver.POCL, "3.0 and 7.1"

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, _hide_wrapping)


class HideRotation(KernelWorkaround):
    """Hide the mask of a rotated index, which Intel's CPU runtime narrows, to read two lanes of it as one.

    (id + 5) & 127    =>    (id + 5) & (127 ^ group_id == group_count)
    """

    name = "intel-hide-rotation"
    driver, versions = CpuDriver.INTEL, "2025.3"

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, _hide_rotation)


def _hide_wrapping(code: Code, cut: Instruction) -> Term | None:
    if not isinstance(cut.type, IntType) or cut.opcode not in ("and", "zext", "sext"):
        return None
    source = cut.operands[0]
    is_narrow = int_value(cut.rhs) is not None if cut.opcode == "and" else source.type.text in ("i8", "i16")
    if not is_narrow or not _is_multiple_of_id(source):
        return None
    return _hidden(code, cut)


def _hide_rotation(code: Code, cut: Instruction) -> Term | None:
    if cut.opcode != "and" or not 0 < (int_value(cut.rhs) or 0) < _NARROW:
        return None
    total = looking_through(_RESIZES, cut.lhs)
    if not (isinstance(total, Instruction) and total.opcode == "add" and int_value(total.rhs)):
        return None
    query = query_of(looking_through(_RESIZES, total.lhs))
    return _hidden(code, cut) if query and query.kind is Geometry.LOCAL_ID else None


def _hidden(code: Code, cut: Instruction) -> Term:
    source = cut.operands[0]
    nothing = code.term(emit_hidden_false(code.module, code.builder)).to(source.type)
    if cut.opcode == "and":
        return code.term(source) & (nothing ^ code.term(cut.rhs))
    return (code.term(source) ^ nothing).cast(cut.opcode, cut.type)


def _is_multiple_of_id(value: Value) -> bool:
    parts = reachable(
        [value], lambda part: part.operands if isinstance(part, Instruction) and part.opcode in _LINEAR else ()
    )
    has_id = any((query := query_of(part)) and query.differs_by_item for part in parts)
    return has_id and any(isinstance(part, Instruction) and part.opcode in ("mul", "shl") for part in parts)

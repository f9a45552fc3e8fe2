"""Holds integers of unusual widths in the next of 8, 16, 32 and 64 bits, and keeps arithmetic off `i1`."""

from functools import reduce

from irpasses.ir import I1, I8, VOID, Function, Instruction, IntType, Module, Type, Value, int_value
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.instructions import BINARY
from irpasses.ir.numbers import bits_of
from irpasses.ir.types import scalar_of, shaped_like
from irpasses.ir.values import Local

_WIDTHS = (8, 16, 32, 64)
_SIGNED = ("ashr", "sdiv", "srem", "sext", "sitofp", "slt", "sle", "sgt", "sge")
_LOGIC = ("and", "or", "xor")
_KEPT_FLAGS = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")


def is_signed(instruction: Instruction) -> bool:
    """Whether `instruction` reads its integer operands as signed."""
    return (instruction.flags[-1] if instruction.opcode == "icmp" else instruction.opcode) in _SIGNED


def _is_odd(type_: Type) -> bool:
    return isinstance(type_, IntType) and 1 < type_.bits < 64 and type_.bits not in _WIDTHS


def _container(type_: Type) -> Type:
    return IntType(next(width for width in _WIDTHS if width >= bits_of(type_))) if _is_odd(type_) else type_


def access_bytewise(code: Code, access: Instruction) -> Term | None:
    """A load or store of an integer that no OpenCL type is as wide as."""
    type_ = access.accessed_type
    if not isinstance(type_, IntType) or type_.bits in _WIDTHS:
        return None
    pointer, align = code.term(access.pointer), access.align or 1
    unit = next(IntType(width) for width in reversed(_WIDTHS) if type_.bits % width == 0 or width == 8)
    places = [(pointer.step(unit, n), n * unit.bits) for n in range(-(-type_.bits // unit.bits))]
    if access.opcode == "load":
        pieces = [(place.load(unit, min(align, unit.bits // 8)).to(type_), low) for place, low in places]
        return reduce(Term.__or__, (piece << low if low else piece for piece, low in pieces))
    value = code.term(access.stored_value)
    for place, low in places:
        place.store((value >> low if low else value).to(unit), min(align, unit.bits // 8))
    return nothing(code)


def _off_booleans(code: Code, instruction: Instruction) -> Term | None:
    opcode, operands = instruction.opcode, list(map(code.term, instruction.operands))
    if opcode == "trunc" and scalar_of(instruction.type) == I1:
        return (operands[0] & 1).test("ne", 0)
    if opcode in ("fptosi", "fptoui") and scalar_of(instruction.type) == I1:
        return operands[0].to(I8, signed=True).test("ne", 0)
    is_arithmetic = opcode in BINARY - set(_LOGIC) or opcode in ("icmp", "sitofp", "uitofp", "switch")
    if not is_arithmetic or scalar_of(operands[0].type) != I1:
        return None
    if opcode == "switch":
        return code.repeat(instruction, VOID, *(_as_byte(term) if term.type == I1 else term for term in operands))
    bytes_ = [operand.to(I8, is_signed(instruction)) for operand in operands]
    if opcode not in BINARY:
        return code.repeat(instruction, instruction.type, *bytes_)
    return (code.emit(opcode, shaped_like(instruction.type, I8), *bytes_) & 1).test("ne", 0)


def _as_byte(term: Term) -> Term:
    known = int_value(term.value)
    return term.to(I8) if known is None else term.code.number(I8, known)


def widen_integers(module: Module, kernel: Function) -> None:
    """%s = add i24 %a, %b    =>    %t = add i32 %a, %b; %s = and %t, 0xffffff"""
    rewrite(module, kernel, _off_booleans)
    written = {i: [i.type, *(operand.type for operand in i.operands)] for i in kernel.instructions()}
    written = {instruction: types for instruction, types in written.items() if any(map(_is_odd, types))}
    for local in (*written, *kernel.arguments):
        local.type = _container(local.type)

    def widen(code: Code, instruction: Instruction) -> Term | None:
        if instruction not in written:
            return None
        result, *types = written[instruction]
        signed = is_signed(instruction) or instruction.opcode == "getelementptr"
        operands = [
            _operand(code, value, type_, signed) for value, type_ in zip(instruction.operands, types, strict=True)
        ]
        if instruction.opcode == "phi":
            instruction.operands = [operand.value for operand in operands]
            return None
        if instruction.opcode in ("trunc", "zext", "sext"):
            wide = operands[0].to(instruction.type, signed)
        else:
            instruction.flags = tuple(flag for flag in instruction.flags if flag in _KEPT_FLAGS)
            wide = code.repeat(instruction, instruction.type, *operands)
        return wide & (1 << bits_of(result)) - 1 if _is_odd(result) else wide

    if written:
        rewrite(module, kernel, widen)


def _operand(code: Code, value: Value, written: Type, signed: bool) -> Term:
    """`value`, whose spare bits are zero, or copies of its sign if `signed`."""
    if not _is_odd(written):
        return code.term(value)
    if not isinstance(value, Local):
        known = int_value(value)
        if known is None:
            return code.number(_container(written), 0)
        return code.number(_container(written), known if signed else known % (1 << bits_of(written)))
    spare = bits_of(value.type) - bits_of(written)
    return (code.term(value) << spare).op("ashr", spare) if signed else code.term(value)

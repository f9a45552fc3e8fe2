"""Computes integers of 65 to 128 bits in two halves. LLVM makes them when it sums a loop in closed form."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import I64, Function, Instruction, IntType, Module, Type, Value, int_value
from irpasses.ir.code import Code, Term
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.numbers import bits_of
from irpasses.targets.builtins.library import library
from irpasses.targets.features import Unsupported, working_on
from irpasses.targets.legalise.integers import is_signed

Pair = tuple[Term, Term]
"""The low half, and the high half with its spare bits zero."""


def _is_long(type_: Type) -> bool:
    return isinstance(type_, IntType) and type_.bits > 64


def split_long_integers(module: Module, kernel: Function) -> None:
    """%p = mul i128 %a, %b    =>    %p.low = mul %a.low, %b.low; %p.high = mul_hi(%a.low, %b.low) + ..."""
    is_concerned = working_on(_is_long)
    if not any(map(is_concerned, kernel.instructions())):
        return
    order = [instruction for block in ControlFlow(kernel).order for instruction in block if is_concerned(instruction)]
    halves: dict[Value, tuple[Value, Value]] = {}
    replacements: dict[Value, Value] = {}

    def pair(code: Code, value: Value) -> Pair:
        if value in halves:
            return code.term(halves[value][0]), code.term(halves[value][1])
        if not _is_long(value.type):
            return code.term(value), code.term(value)
        number = (int_value(value) or 0) % (1 << bits_of(value.type))
        return code.number(I64, number), code.number(I64, number >> 64)

    for instruction in order:
        code = Code(module, kernel, instruction)
        if instruction.opcode == "phi":
            halves[instruction] = code.builder.phi(I64), code.builder.phi(I64)
            continue
        result = _compute(instruction, [pair(code, operand) for operand in instruction.operands])
        if isinstance(result, Term):
            replacements[instruction] = result.value
        else:
            halves[instruction] = result[0].value, (result[1] & (1 << bits_of(instruction.type) - 64) - 1).value
    for phi in (instruction for instruction in order if instruction.opcode == "phi"):
        for value, block in phi.incoming:
            for half, arriving in zip(halves[phi], pair(Code(module, kernel, phi), value), strict=True):
                assert isinstance(half, Instruction)
                half.operands += arriving.value, block
    kernel.replace_uses(replacements)
    kernel.erase(order)
    erase_dead(kernel)


def _compute(instruction: Instruction, operands: list[Pair]) -> Term | Pair:
    opcode, signed, source = instruction.opcode, is_signed(instruction), instruction.operands[0].type
    widths = [bits_of(value.type) for value in (instruction, *instruction.operands) if _is_long(value.type)]
    if signed and _is_long(source):
        spare = 128 - bits_of(source)
        operands = [(low, (high << spare).op("ashr", spare)) for low, high in operands]
    (low, high), (other_low, other_high) = operands[0], operands[-1]
    match opcode if max(widths) <= 128 else "":
        case "trunc" if not _is_long(instruction.type):
            return low.to(instruction.type)
        case "zext" | "sext" if not _is_long(source):
            low = low.to(I64, signed)
            return low, low.op("ashr", 63) if signed else low.like(0)
        case "trunc" | "zext" | "sext" | "freeze":
            return low, high
        case "and" | "or" | "xor":
            return low.op(opcode, other_low), high.op(opcode, other_high)
        case "add":
            return low + other_low, high + other_high + (low + other_low).test("ult", low).to(I64)
        case "sub":
            return low - other_low, high - other_high - low.test("ult", other_low).to(I64)
        case "mul":
            product, carry = low * other_low, library("mul_hi", low, other_low, unsigned=True)
            return product, carry + low * other_high + high * other_low
        case "shl" | "lshr" | "ashr":
            return _shift(opcode, low, high, other_low)
        case "select":
            return low.select(operands[1][0], other_low), low.select(operands[1][1], other_high)
        case "icmp":
            predicate = instruction.flags[-1]
            of_lows = low.test(predicate if len(predicate) == 2 else f"u{predicate[1:]}", other_low)
            return high.test("eq", other_high).select(of_lows, high.test(predicate, other_high))
    cause = f"'{opcode}' on integers of {max(widths)} bits is not supported"
    raise Unsupported(cause, "use integers of at most 64 bits", working_on(_is_long))


def _shift(opcode: str, low: Term, high: Term, amount: Term) -> Pair:
    is_far, near = amount.test("uge", 64), amount & 63
    if opcode == "shl":
        return is_far.select(0, low << near), is_far.select(low << near, high << near | low >> 1 >> 63 - near)
    shifted, fill = high.op(opcode, near), high.op("ashr", 63) if opcode == "ashr" else high.like(0)
    return is_far.select(shifted, low >> near | high << 1 << 63 - near), is_far.select(fill, shifted)

"""Half precision where there is none: values are kept as their encodings, and computed with as floats."""

from irpasses.ir import I32, Aggregate, Constant, Instruction, IntType, Module, Value, integer
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.instructions import BINARY
from irpasses.ir.numbers import DOUBLE, FLOAT, HALF, float_bits
from irpasses.ir.types import scalar_of, shaped_like
from irpasses.ir.values import is_undefined
from irpasses.targets.builtins.conversions import convert
from irpasses.targets.features import working_on
from irpasses.transforms.retype import retype

_ENCODING = IntType(16)
_COMPUTING = BINARY | {"fneg", "fcmp", "fpext", "fptrunc", "fptosi", "fptoui", "sitofp", "uitofp"}
_REBIAS = 127 - 15 << 23
_is_concerned = working_on(lambda type_: scalar_of(type_) == HALF)


def emulate_halves(module: Module) -> None:
    """%s = fadd half %a, %b    =>    %s = to_half(fadd float from_half(%a), from_half(%b))

    A float has more than twice the digits, so rounding twice gives what rounding once would.
    """
    kernels = [kernel for kernel in module.kernels() if any(map(_is_concerned, kernel.instructions()))]
    if not kernels and all(scalar_of(a.type) != HALF for kernel in module.kernels() for a in kernel.arguments):
        return
    for kernel in kernels:
        rewrite(module, kernel, _compute_in_float)
        for instruction in kernel.instructions():
            instruction.operands = list(map(_encoded, instruction.operands))
    for variable in module.globals.values():
        variable.initializer = variable.initializer and _encoded(variable.initializer)
    retype(module, lambda type_: _ENCODING if type_ == HALF else type_, {})


def _encoded(value: Value) -> Value:
    if isinstance(value, Aggregate):
        return Aggregate(value.type, tuple(map(_encoded, value.operands)))
    is_number = isinstance(value, Constant) and value.type == HALF and not is_undefined(value)
    return integer(_ENCODING, float_bits(value)) if is_number and isinstance(value, Constant) else value


def _compute_in_float(code: Code, instruction: Instruction) -> Term | None:
    if instruction.opcode not in _COMPUTING or not _is_concerned(instruction):
        return None
    operands = [
        _from_half(term) if scalar_of(term.type) == HALF else term for term in map(code.term, instruction.operands)
    ]
    if instruction.opcode == "fpext":
        return operands[0].to(instruction.type)
    if instruction.opcode == "fptrunc":
        return _to_half(rounded_to_odd(operands[0]) if scalar_of(operands[0].type) == DOUBLE else operands[0])
    if scalar_of(instruction.type) != HALF:
        return code.repeat(instruction, instruction.type, *operands)
    return _to_half(code.repeat(instruction, shaped_like(instruction.type, FLOAT), *operands))


def _as_float(bits: Term) -> Term:
    return bits.cast("bitcast", shaped_like(bits.type, FLOAT))


def _from_half(x: Term) -> Term:
    bits = x.encoding().to(I32)
    size = bits & 0x7FFF
    normal = (size << 13) + size.test("uge", 0x7C00).select(2 * _REBIAS, size.like(_REBIAS))
    return _as_float(
        size.test("ult", 0x400).select((size.to(FLOAT) * 2.0**-24).encoding(), normal) | (bits ^ size) << 16
    )


def _to_half(x: Term) -> Term:
    bits = x.encoding()
    size = bits & 0x7FFFFFFF
    normal = size + (0xFFF - _REBIAS) + (size >> 13 & 1) >> 13
    subnormal = (_as_float(size) + 0.5).encoding() - 0x3F000000  # the sum's last place is a half's smallest step
    special = size.test("ugt", 0x7F800000).select(0x7E00, size.like(0x7C00))
    magnitude = size.test("uge", 0x47800000).select(special, size.test("ult", 0x38800000).select(subnormal, normal))
    return (magnitude | (bits ^ size) >> 16).to(_ENCODING).cast("bitcast", shaped_like(x.type, HALF))


def rounded_to_odd(x: Term) -> Term:
    """The float from which rounding to a half gives what it would from the double `x`."""
    truncated = convert(x, True, FLOAT, True, mode="rtz")
    return _as_float(truncated.encoding() | truncated.to(DOUBLE).test("one", x).to(I32))

"""What a CPU needs done differently from an OpenCL device."""

from irpasses.ir import Call, Function, Instruction, Module, Space, VectorType
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.instructions import DIVISIONS
from irpasses.ir.numbers import DOUBLE, FLOAT, bits_of, constant_members
from irpasses.ir.types import space_of
from irpasses.ir.values import Aggregate, int_value
from irpasses.targets.builtins.atomics import Ordering
from irpasses.targets.kernels import KernelPass
from irpasses.targets.legalise.halves import rounded_to_odd

_OURS = (Space.PRIVATE, Space.LOCAL)


class AdaptToProcessor(KernelPass):
    """Guard divisions, map the scopes of atomics, and drop the alignment of arrays."""

    name = "adapt-to-processor"

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, lambda code, i: _guard_division(code, i) or _narrow_in_two_steps(code, i))
        _drop_promises(kernel)


def _guard_division(code: Code, division: Instruction) -> Term | None:
    """x86 traps on a divisor of 0 and on overflow, where OpenCL gives some value.

    It divides vectors only as floats, which is exact where these have more digits than the integers.
    """
    if division.opcode not in DIVISIONS:
        return None
    constants = constant_members(division.rhs) if isinstance(division.rhs, Aggregate) else [division.rhs]
    if all(int_value(number) not in (None, 0, -1) for number in constants):
        return None
    a, b = (code.emit("freeze", division.type, code.term(operand)) for operand in division.operands)
    is_signed, bits = division.opcode[0] == "s", bits_of(division.type)
    traps = b.test("eq", 0) | b.test("eq", -1) & a.test("eq", 1 << bits - 1) if is_signed else b.test("eq", 0)
    b = traps.select(1, b)
    if not isinstance(division.type, VectorType) or bits > 32:
        return a.op(division.opcode, b)
    real = FLOAT if bits <= 16 else DOUBLE
    quotient = (a.to(real, is_signed) / b.to(real, is_signed)).to(division.type, is_signed)
    return quotient if division.opcode.endswith("div") else a - quotient * b


def _narrow_in_two_steps(code: Code, cast: Instruction) -> Term | None:
    """From double to half, LLVM would call a function that libgcc lacks before version 12."""
    if cast.opcode == "fptrunc" and (bits_of(cast.source.type), bits_of(cast.type)) == (64, 16):
        return rounded_to_odd(code.term(cast.source)).to(cast.type)
    return None


def _drop_promises(kernel: Function) -> None:
    """The caller's arrays may have any alignment, and other threads run other groups."""
    orders_memory = False
    for instruction in kernel.instructions():
        if instruction.ordering:
            orders_memory |= _rescope(instruction)
        elif instruction.opcode in ("load", "store") and space_of(instruction.pointer.type) not in _OURS:
            instruction.align = 1
        elif isinstance(instruction, Call):
            for argument, passing in zip(instruction.arguments, instruction.argument_attributes, strict=True):
                if "align" in passing and space_of(argument.type) not in _OURS:
                    passing["align"] = " 1"
    for argument in kernel.arguments:
        if space_of(argument.type) not in _OURS:
            argument.attributes.discard("align")
            if orders_memory:  # LLVM takes `noalias` to exclude other threads too
                argument.attributes.discard("noalias")


def _rescope(atomic: Instruction) -> bool:
    """A group is one thread, and the device is the system. True if `atomic` orders memory for other groups."""
    ordering = Ordering.of(atomic)
    is_alone = ordering.is_within_group and atomic.opcode == "fence"
    atomic.ordering = ('syncscope("singlethread")',) * is_alone + atomic.ordering[len(ordering.scope) :]
    return ordering.order != "monotonic" and not is_alone

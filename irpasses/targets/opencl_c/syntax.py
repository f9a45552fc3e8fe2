"""Types, literals and expressions of OpenCL C."""

import math
import struct
from enum import IntEnum
from typing import NamedTuple

from irpasses.ir import I1, Constant, FloatType, IntType, Space, Type, VectorType, int_value
from irpasses.ir.numbers import float_bits, float_value, lanes_of
from irpasses.ir.types import scalar_of
from irpasses.targets.builtins.library import INTEGER_NAMES
from irpasses.targets.features import Unsupported, working_on

QUALIFIERS: dict[int, str] = {
    Space.PRIVATE: "",
    Space.GLOBAL: "global ",
    Space.CONSTANT: "constant ",
    Space.LOCAL: "local ",
}
_BITS = {name: bits for bits, name in INTEGER_NAMES.items()} | {"float": 32, "double": 64}


class CType(NamedTuple):
    """A number, a vector of numbers, or with `space` a pointer to one of these."""

    scalar: str
    lanes: int = 1
    space: int | None = None

    def __str__(self) -> str:
        name = self.scalar + (str(self.lanes) if self.lanes > 1 else "")
        return name if self.space is None else f"{QUALIFIERS[self.space]}{name} *"

    def declare(self, name: str) -> str:
        return f"{self}{name}" if self.space is not None else f"{self} {name}"

    @property
    def bits(self) -> int:
        return _BITS[self.scalar.removeprefix("u")]

    @property
    def is_signed(self) -> bool:
        return self.scalar in INTEGER_NAMES.values()

    @property
    def promoted(self) -> "CType":
        """The type of the result of an operator on this type."""
        is_small = self.lanes == 1 and self.space is None and self.scalar.endswith(("char", "short"))
        return CType("int") if is_small else self

    def with_sign(self, signed: bool) -> "CType":
        base = self.scalar.removeprefix("u")
        return self._replace(scalar="u" * (not signed) + base) if base in INTEGER_NAMES.values() else self


BOOL = CType("bool")


def c_type(type_: Type, signed: bool = False) -> CType:
    """A vector of i1 is a mask of all zeros or all ones, of any width."""
    scalar, lanes = scalar_of(type_), lanes_of(type_)
    if scalar == I1:
        return CType("int", lanes) if isinstance(type_, VectorType) else BOOL
    if isinstance(scalar, IntType) and scalar.bits in INTEGER_NAMES:
        return CType(INTEGER_NAMES[scalar.bits], lanes).with_sign(signed)
    if scalar.text in ("float", "double"):
        return CType(scalar.text, lanes)
    remedy = "use an image, sampler or the like only as the parameter that it came in, or use the SPIR-V form"
    raise Unsupported(f"OpenCL C has no variables of type {type_}", remedy, working_on(type_.__eq__))


def mask_type(bits: int, lanes: int) -> CType:
    return CType(INTEGER_NAMES[bits], lanes)


class Binding(IntEnum):
    """How tightly an operator binds, where a reader can be expected to know that."""

    LOOSE = 0
    SUM = 1
    PRODUCT = 2
    PREFIX = 3
    ATOM = 4


class Expression(NamedTuple):
    text: str
    type: CType
    binding: Binding = Binding.ATOM

    def __str__(self) -> str:
        return self.text

    def within(self, binding: int) -> str:
        """The text as an operand of an operator that binds so tightly."""
        return self.text if self.binding >= binding else f"({self.text})"

    def cast(self, type_: CType) -> "Expression":
        """Converted lane by lane."""
        if type_ == self.type:
            return self
        if type_.lanes == 1 or type_.space is not None:
            return Expression(f"({type_}){self.within(Binding.PREFIX)}", type_, Binding.PREFIX)
        return call(f"{'as' if type_.with_sign(True) == self.type.with_sign(True) else 'convert'}_{type_}", type_, self)


def call(name: str, type_: CType, *arguments: object) -> Expression:
    return Expression(f"{name}({', '.join(map(str, arguments))})", type_)


def prefix(operator: str, operand: Expression, type_: CType) -> Expression:
    text = operand.within(Binding.PREFIX)
    return Expression(operator + (f"({text})" if text[0] == operator == "-" else text), type_, Binding.PREFIX)


def infix(left: Expression, operator: str, right: Expression, type_: CType) -> Expression:
    binding = Binding.PRODUCT if operator in "*/%" else Binding.SUM if operator in "+-" else Binding.LOOSE
    if binding == Binding.LOOSE:
        sides = Binding.SUM if operator in ("<", "<=", ">", ">=", "==", "!=") else Binding.PREFIX
        return Expression(f"{left.within(sides)} {operator} {right.within(sides)}", type_, binding)
    return Expression(f"{left.within(binding)} {operator} {right.within(binding + 1)}", type_, binding)


def vector(type_: CType, lanes: list[Expression]) -> Expression:
    texts = [lane.text for lane in lanes]
    return Expression(f"({type_})({', '.join(texts[:1] if len(set(texts)) == 1 else texts)})", type_, Binding.PREFIX)


def literal(value: Constant, type_: CType) -> Expression:
    """A scalar constant. What LLVM leaves undefined is zero."""
    if type_.space is not None:
        return Expression(f"({type_})0", type_, Binding.PREFIX)
    if type_ == BOOL:
        return Expression("true" if int_value(value) else "false", type_)
    if isinstance(value.type, FloatType):
        text = _float_text(value, type_)
    else:
        text = _integer_text(-(int_value(value) or 0) if value.type == I1 else int_value(value) or 0, type_)
    return Expression(text, type_, Binding.PREFIX if text[0] in "-(" else Binding.ATOM)


def _integer_text(number: int, type_: CType) -> str:
    suffix = {"uint": "u", "long": "L", "ulong": "UL"}.get(type_.scalar, "")
    if number == -(1 << type_.bits - 1) and type_.is_signed and type_.bits >= 32:
        return f"{type_.scalar.upper()}_MIN"
    number = number if type_.is_signed else number % (1 << type_.bits)
    text = (f"{number:#x}" if number > 0xFFFF and number % 1000 else str(number)) + suffix
    return text if type_.bits >= 32 else f"({type_}){text}"


def _float_text(value: Constant, type_: CType) -> str:
    number, is_single = float_value(value), type_.scalar == "float"
    if math.isnan(number):
        return f"as_{type_}({float_bits(value):#x}{'u' if is_single else 'UL'})"
    if math.isinf(number):
        return "-" * (number < 0) + ("INFINITY" if is_single else "(double)INFINITY")
    if not is_single:
        return repr(number)
    shortest = (float(f"{number:.{digits}g}") for digits in range(1, 10))
    return next(f"{near!r}f" for near in shortest if abs(near) < 2.0**128 - 2.0**103 and _single(near) == number)


def _single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def string_literal(text: bytes) -> str:
    """`?` is escaped because of trigraphs."""
    escapes = {10: "\\n", 9: "\\t", 34: '\\"', 63: "\\?", 92: "\\\\"}
    return '"' + "".join(escapes.get(byte, chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in text) + '"'

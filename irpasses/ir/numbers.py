"""Types of numbers, and numeric constants to and from their spelling in IR."""

import math
import struct

from irpasses.ir import Aggregate, ArrayType, Constant, FloatType, IntType, StructType, Type, Value, VectorType, integer
from irpasses.ir.names import unquote_bytes
from irpasses.ir.types import scalar_of
from irpasses.ir.values import is_undefined

HALF, FLOAT, DOUBLE = FloatType("half"), FloatType("float"), FloatType("double")
_PACKING = {"half": "<e", "float": "<f", "double": "<d"}


def constant(type_: Type, number: float) -> Value:
    """`number` as a scalar or in every lane of a vector, wrapped or rounded to fit."""
    if isinstance(type_, VectorType):
        return Aggregate(type_, (constant(type_.element, number),) * type_.count)
    if isinstance(type_, IntType):
        return integer(type_, int(number))
    packed = struct.pack(_PACKING[type_.text], number)
    if type_.text == "half":
        return Constant(type_, f"0xH{packed[::-1].hex().upper()}")
    return Constant(type_, f"0x{struct.pack('>d', *struct.unpack(_PACKING[type_.text], packed)).hex().upper()}")


def float_value(value: Constant) -> float:
    if is_undefined(value) or value.text == "zeroinitializer":
        return 0.0
    if value.text.startswith("0xH"):
        return float(struct.unpack(">e", bytes.fromhex(value.text[3:]))[0])
    if value.text.startswith("0x"):
        return float(struct.unpack(">d", bytes.fromhex(value.text[2:].zfill(16)))[0])
    return float(value.text)


def float_bits(value: Constant) -> int:
    """The encoding of a floating-point constant; a NaN keeps its payload."""
    assert isinstance(value.type, FloatType)
    if value.text.startswith("0xH"):
        return int(value.text[3:], 16)
    number = float_value(value)
    if math.isnan(number) and value.type.bits == 32:
        wide = int(value.text, 16)
        return wide >> 63 << 31 | 0x7F800000 | wide >> 29 & 0x7FFFFF
    return int.from_bytes(struct.pack(_PACKING[value.type.text], number), "little")


def _member_count(type_: Type) -> int:
    if isinstance(type_, StructType):
        return len(type_.fields)
    return type_.count if isinstance(type_, ArrayType | VectorType) else 0


def constant_members(value: Aggregate | Constant) -> list[Value]:
    """The elements or fields of a constant vector, array or struct."""
    if isinstance(value, Aggregate):
        return list(value.operands)
    if value.text.endswith('"'):
        return [integer(value.type.member(0), byte) for byte in unquote_bytes(value.text)]
    return [Constant(value.type.member(index), value.text) for index in range(_member_count(value.type))]


def lanes_of(type_: Type) -> int:
    return type_.count if isinstance(type_, VectorType) else 1


def float_with_bits(type_: FloatType, bits: int) -> Constant:
    """The inverse of `float_bits`."""
    if type_.bits == 16:
        return Constant(type_, f"0xH{bits:04X}")
    if type_.bits == 32 and bits & 0x7FFFFFFF > 0x7F800000:
        bits = bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
    elif type_.bits == 32:
        bits = int.from_bytes(struct.pack("<d", *struct.unpack("<f", bits.to_bytes(4, "little"))), "little")
    return Constant(type_, f"0x{bits:016X}")


def bits_of(type_: Type) -> int:
    """The width of a number, or of each lane of a vector of numbers."""
    scalar = scalar_of(type_)
    assert isinstance(scalar, IntType | FloatType)
    return scalar.bits


def is_float(type_: Type) -> bool:
    return isinstance(scalar_of(type_), FloatType)

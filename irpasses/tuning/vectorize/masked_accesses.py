"""Calls of `llvm.masked.*`. A vector of pointers makes a load a gather, and a store a scatter."""

from irpasses.ir import VOID, Type, Value, VectorType
from irpasses.ir.numbers import bits_of, is_float, lanes_of
from irpasses.ir.types import space_of
from irpasses.ir.values import zero
from irpasses.tuning.vectorize.lanes import Lanes


def load(lanes: Lanes, type_: Type, address: Value, align: int, mask: Value) -> Value:
    name = "gather" if isinstance(address.type, VectorType) else "load"
    return _call(lanes, name, type_, type_, address, align, [address, mask, zero(type_)])


def store(lanes: Lanes, vector: Value, address: Value, align: int, mask: Value) -> Value:
    name = "scatter" if isinstance(address.type, VectorType) else "store"
    return _call(lanes, name, VOID, vector.type, address, align, [vector, address, mask])


def _call(lanes: Lanes, name: str, result: Type, data: Type, address: Value, align: int, values: list[Value]) -> Value:
    count = f"v{lanes_of(data)}"
    pointer = f"{count * isinstance(address.type, VectorType)}p{space_of(address.type)}"
    symbol = f"llvm.masked.{name}.{count}{'f' if is_float(data) else 'i'}{bits_of(data)}.{pointer}"
    call = lanes.builder.call(lanes.module.declare(symbol, result, [value.type for value in values]), values)
    call.argument_attributes[result == VOID]["align"] = f" {align}"
    return call

"""Addresses that are harmless for idle lanes: inside a variable that only this physical item uses, or its margins."""

from collections.abc import Callable
from math import gcd

from irpasses.ir import I8, GlobalRef, Instruction, Value, integer
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.shapes import padded_size


def has_margins(lanes: Lanes, pointer: Value) -> bool:
    root = split_address(lanes.module.layout, pointer).base
    return isinstance(root, GlobalRef) and root.name in lanes.lockstep.padded


def clamped_address(
    lanes: Lanes, access: Instruction, first: Callable[[Value], Value], start: int, length: int
) -> Value:
    """Where `length` elements begin, `start` after the first lane's, if they lie in the variable; else where some do.

    `first` gives the first lane of an index.    &t[i]    =>    t + min(4 * i, sizeof(t) - 4 * length)
    """
    builder, layout, index_type = lanes.builder, lanes.module.layout, lanes.module.layout.index_type()
    size, align = layout.size_of(access.accessed_type or I8), element_alignment(lanes, access)
    base, constant, scaled = split_address(layout, access.pointer)
    offset: Value = integer(index_type, constant + start * size)
    for index, scale in scaled:
        frozen = builder.emit("freeze", index_type, builder.resize(first(index), index_type, signed=True))
        offset = builder.binary("add", offset, builder.binary("mul", frozen, scale))
    offset, last = builder.binary("and", offset, -align), (_variable_size(lanes, base) - length * size) & -align
    offset = builder.select(builder.icmp("ult", offset, last), offset, integer(index_type, last))
    return builder.gep(I8, lanes.first(base), offset)


def element_alignment(lanes: Lanes, access: Instruction) -> int:
    """What holds for the neighbours of its address too."""
    return gcd(lanes.module.layout.size_of(access.accessed_type or I8), access.align or 1)


def _variable_size(lanes: Lanes, variable: Value) -> int:
    """With its margins, or with all lanes' copies."""
    if isinstance(variable, GlobalRef):
        return lanes.module.layout.size_of(lanes.module.globals[variable.name].value_type)
    assert isinstance(variable, Instruction)
    return padded_size(lanes.module, variable) * lanes.width

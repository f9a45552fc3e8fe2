"""Addresses that are harmless for idle lanes: inside a variable that only this physical item uses, or its margins."""

from irpasses.ir import I8, GlobalRef, Instruction, Value, integer
from irpasses.ir.pointers import address_root
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.shapes import padded_size


def has_margins(lanes: Lanes, pointer: Value) -> bool:
    root = address_root(pointer)
    return isinstance(root, GlobalRef) and root.name in lanes.lockstep.padded


def _variable_size(lanes: Lanes, pointer: Value) -> int:
    """Of the variable that `pointer` points into, with its margins or with all lanes' copies."""
    root = address_root(pointer)
    if isinstance(root, GlobalRef):
        return lanes.module.layout.size_of(lanes.module.globals[root.name].value_type)
    assert isinstance(root, Instruction)
    return padded_size(lanes.module, root) * lanes.width


def clamped_address(lanes: Lanes, pointer: Value, distance: int, size: int, align: int) -> Value:
    """The first lane's address plus `distance`, if `size` bytes from there lie in its variable; else one where they do.

    &t[i]    =>    t + min(4 * i, sizeof(t) - size)
    """
    builder, index_type = lanes.builder, lanes.module.layout.index_type()
    base, constant, scaled = split_address(lanes.module.layout, pointer)
    offset: Value = integer(index_type, constant + distance)
    for index, scale in scaled:
        first = builder.emit("freeze", index_type, builder.resize(lanes.first(index, wide=True), index_type, True))
        offset = builder.binary("add", offset, builder.binary("mul", first, scale))
    offset, last = builder.binary("and", offset, -align), (_variable_size(lanes, pointer) - size) & -align
    offset = builder.select(builder.icmp("ult", offset, last), offset, integer(index_type, last))
    return builder.gep(I8, lanes.first(base), offset)

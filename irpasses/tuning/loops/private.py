"""`private_memory` when a physical item runs several items: one array for each scalar in it, indexed by item."""

from collections.abc import Iterator
from typing import NamedTuple

from irpasses.analysis.flat import FlatKernel, is_per_item
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import I8, ArrayType, Builder, Function, Instruction, StructType, Type, Value, int_value
from irpasses.ir.layout import DataLayout

MAX_BYTES_IN_REGISTERS = 256


class Field(NamedTuple):
    offset: int
    type: Type


def fields_of(layout: DataLayout, type_: Type, start: int = 0) -> Iterator[Field]:
    """All of its bytes as scalars. Padding too, where a union may keep data."""
    if isinstance(type_, ArrayType):
        for index in range(type_.count):
            yield from fields_of(layout, type_.element, start + index * layout.size_of(type_.element))
    elif isinstance(type_, StructType):
        ends = [*layout.offsets(type_)[1:-1], layout.size_of(type_)]
        for member, offset, end in zip(type_.fields, layout.offsets(type_), ends, strict=False):
            yield from fields_of(layout, member, start + offset)
            yield from (Field(start + gap, I8) for gap in range(offset + layout.size_of(member), end))
    else:
        yield Field(start, type_)
        yield from (Field(start + gap, I8) for gap in range(-(-layout.bits_of(type_) // 8), layout.size_of(type_)))


def per_item_variables(kernel: FlatKernel) -> list[Instruction]:
    return [variable for variable in kernel.variables if is_per_item(variable)]


def bytes_per_item(kernel: FlatKernel) -> int:
    return sum(kernel.module.layout.size_of(variable.element_type or I8) for variable in per_item_variables(kernel))


def is_constant_step(value: Value) -> bool:
    """Whether `value` is a cast of a pointer, or a constant offset from one."""
    if not isinstance(value, Instruction) or value.opcode not in ("addrspacecast", "getelementptr"):
        return False
    return all(int_value(index) is not None for index in value.operands[1:])


def is_used_by_group_code(kernel: FlatKernel) -> bool:
    """Whether group code does more with a per-item variable than hand it to regions."""
    pointers: list[Value] = [*per_item_variables(kernel)]
    if any(variable.operands for variable in per_item_variables(kernel)):
        return True
    users = kernel.function.users()
    for pointer in pointers:
        pointers += filter(is_constant_step, users[pointer])
        if not all(is_constant_step(user) or user in kernel.regions for user in users[pointer]):
            return True
    return False


def fits_registers(kernel: FlatKernel, points_to: PointsTo, variable: Instruction) -> bool:
    """Whether regions may work on a copy: it is small, and no address of it outlives them."""
    is_small = kernel.module.layout.size_of(variable.element_type or I8) <= MAX_BYTES_IN_REGISTERS
    return is_small and not any(variable in held for held in points_to.contents.values())


def copy_in_and_out(
    body: Function, own: Instruction, arrays: dict[Field, Value], index: Value, is_written: bool
) -> None:
    """Let the region work on `own`, a variable that SROA will turn into registers."""
    builder = Builder.after(own)
    for field, array in arrays.items():
        builder.store(
            builder.load(field.type, builder.gep(field.type, array, index)), builder.gep(I8, own, field.offset), 1
        )
    for block in body.blocks:
        if is_written and block.terminator.opcode == "ret":
            builder = Builder(block.terminator)
            for field, array in arrays.items():
                builder.store(
                    builder.load(field.type, builder.gep(I8, own, field.offset), 1),
                    builder.gep(field.type, array, index),
                )

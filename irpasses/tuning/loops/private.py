"""`private_memory` when a physical item runs several items: arrays that are indexed by item."""

from collections.abc import Iterator
from typing import NamedTuple

from irpasses.analysis.flat import FlatKernel, is_per_item
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import I8, ArrayType, Builder, Function, Instruction, Module, StructType, Type, Value, int_value
from irpasses.ir.code import Code
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.layout import DataLayout
from irpasses.tuning.interleaving import interleave
from irpasses.tuning.vectorize.shapes import padded_size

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


def _is_constant_step(value: Value) -> bool:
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
        pointers += filter(_is_constant_step, users[pointer])
        if not all(_is_constant_step(user) or user in kernel.regions for user in users[pointer]):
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


def point_into_array(
    module: Module,
    item: Function,
    own: Instruction,
    array: Value,
    position: Value,
    element_size: int | None,
    block: int,
) -> None:
    """Let the region work in an array of the items' copies: whole, or interleaved in blocks of so many items."""
    code, stride = Code.after(module, item, own), padded_size(module, own)
    start, index = code.term(array), code.term(position)
    if element_size:
        first = start.plus_bytes((index & -block) * stride).plus_bytes((index & block - 1) * element_size)
        interleave(module, item, own, first.value, element_size, block)
        erase_dead_pointers(item)
    else:
        item.replace({own: start.plus_bytes(index * stride).cast("addrspacecast", own.type).value})

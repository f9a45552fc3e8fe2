"""A pointer as a base plus offsets."""

from collections.abc import Callable
from typing import NamedTuple

from irpasses.ir import ConstantExpression, Instruction, Value
from irpasses.ir.layout import DataLayout


class Address(NamedTuple):
    """`base + constant + the sum of index * scale`, in bytes."""

    base: Value
    constant: int
    scaled: tuple[tuple[Value, int], ...]


def split_address(layout: DataLayout, pointer: Value, through: Callable[[Value], bool] = lambda step: True) -> Address:
    """Follows the offsets and casts for which `through` holds."""
    constant, scaled = 0, list[tuple[Value, int]]()
    while isinstance(pointer, Instruction | ConstantExpression) and through(pointer):
        if pointer.opcode not in ("getelementptr", "addrspacecast"):
            break
        base, *indices = pointer.operands
        if pointer.element_type:
            offset, terms = layout.gep_offset(pointer.element_type, indices)
            constant, scaled = constant + offset, terms + scaled
        pointer = base
    return Address(pointer, constant, tuple(scaled))

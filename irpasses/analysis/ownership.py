"""Proves that two accesses to the same bytes come from the same item, so that no barrier need part them."""

from collections.abc import Hashable
from typing import NamedTuple

from irpasses.analysis.affine import RESIZES, Affine, AffineAnalysis, Resized, linear_step
from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.flat import FlatKernel
from irpasses.ir import Instruction, IntType, PointerType, Type, Value, int_value
from irpasses.ir.instructions import BINARY, CASTS
from irpasses.ir.values import is_undefined
from irpasses.spmd.geometry import Geometry, Query, query_of

_ITEM = Query(Geometry.LOCAL_ID, 0)
_ID = Affine.of_term(_ITEM)
_MAX_STRIDE = 1 << 12  # with any real group size, the items' addresses then stay apart in 32-bit arithmetic


def _stride(form: Affine) -> int:
    """How much `form` grows from item to item. Wrapping moves addresses far apart, so this is a lower bound."""
    return sum(factor * (_stride(t.source) if isinstance(t, Resized) else t == _ITEM) for t, factor in form.terms)


def _varies(form: Affine) -> bool:
    return any(term == _ITEM or (isinstance(term, Resized) and _varies(term.source)) for term, _ in form.terms)


class Slice(NamedTuple):
    """The bytes that one access reads or writes."""

    address: Affine
    size: int

    @property
    def stride(self) -> int:
        return _stride(self.address)


def same_item(first: Slice, second: Slice, second_is_leader: bool) -> bool:
    """Whether the items, doing `first`, and the items or the leader, doing `second`, meet only their own bytes."""
    stride, terms = first.stride, first.address.terms
    if second_is_leader:
        terms -= {(_ITEM, stride)}
    starts = (first.address.constant, second.address.constant)
    span = max(starts[0] + first.size, starts[1] + second.size) - min(starts)
    return terms == second.address.terms and span <= abs(stride) <= _MAX_STRIDE


class Addresses(AffineAnalysis):
    """Expresses values by the item's id and by values that never change while a group runs."""

    def __init__(self, kernel: FlatKernel, varying: set[Value]) -> None:
        super().__init__(kernel.module.layout)
        self.kernel = kernel
        repeated = {block for loop in ControlFlow(kernel.function).outer_loops for block in loop.blocks}
        self._once = {instruction for instruction in kernel.group_code if instruction.block not in repeated} - varying

    def slice_of(self, pointer: Value, size: int | None) -> Slice | None:
        # In more dimensions, `tile[y][x]` is the item's own only if the group is no wider than the tile.
        address = self.of(pointer) if size and self.kernel.dimensions == 1 else None
        return Slice(address, size) if address and size else None

    def of(self, value: Value) -> Affine | None:
        return super().of(self.kernel.resolve(value))

    def opaque(self, instruction: Instruction) -> Affine | None:
        return Affine.of_term(instruction) if instruction in self._once else None

    def resized(self, opcode: str, type_: Type, source: Affine) -> Affine:
        return source if source == _ID else super().resized(opcode, type_, source)

    def expand(self, instruction: Instruction) -> Affine | None:
        opcode, operands = instruction.opcode, instruction.operands
        if (query := query_of(instruction)) == Query(Geometry.GLOBAL_ID, 0):
            return _ID.plus(Affine.of_term("first global id"))
        if query:
            return Affine.of_term(query)
        if opcode == "phi":
            return self._phi(instruction)
        if not (opcode in BINARY or opcode in CASTS or opcode == "getelementptr"):
            return None
        parts = [part for operand in operands if (part := self.of(operand))]
        # A logical id is modelled as its physical id. That is wrong for the sum of two ids, so we give up on one.
        if len(parts) < len(operands) or sum(map(_varies, parts)) > 1:
            return None
        if _is_wide(instruction) and _is_wide(operands[0]):
            constant = int_value(operands[-1])
            if opcode in RESIZES or linear_step(self.layout, instruction):
                return super().expand(instruction)
            if opcode == "and" and constant == 0xFFFFFFFF:
                return self.resized(opcode, instruction.type, parts[0])
            if opcode == "ashr" and constant is not None and parts[0] == Affine().plus(_ID, 1 << 32):
                return Affine().plus(_ID, 1 << 32 - constant) if 0 <= constant <= 32 else None
        same_computation: Hashable = (opcode, instruction.type, instruction.element_type, *parts)
        return None if any(map(_varies, parts)) else Affine.of_term(same_computation)

    def _phi(self, phi: Instruction) -> Affine | None:
        values = [value for value, _ in phi.incoming if not is_undefined(value)]
        if len(values) == 1 and phi in self._once:  # a guarded value, seen after its guard
            return self.of(values[0])
        # A logical id names the same item as the physical id that it is congruent to.
        steps = [value for value in values if _adds_group_size(value, phi)]
        starts = [query_of(value) for value in values if value not in steps]
        return _ID if steps and starts == [_ITEM] else None


def _is_wide(value: Value) -> bool:
    return isinstance(value.type, PointerType) or (isinstance(value.type, IntType) and value.type.bits >= 32)


def _adds_group_size(value: Value, phi: Instruction) -> bool:
    if not (isinstance(value, Instruction) and value.opcode == "add" and phi in value.operands):
        return False
    return Query(Geometry.LOCAL_SIZE, 0) in map(query_of, value.operands)

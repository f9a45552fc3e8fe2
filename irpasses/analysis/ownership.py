"""Proves that two accesses to the same bytes come from the same item, so that no barrier need part them."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.flat import FlatKernel
from irpasses.ir import Call, Instruction, IntType, Value, int_value
from irpasses.ir.instructions import BINARY, CASTS
from irpasses.ir.values import is_undefined
from irpasses.spmd.geometry import Geometry, Query, query_of

_ITEM = Query(Geometry.LOCAL_ID, 0)
_MAX_STRIDE = 1 << 12  # with any real group size, the items' addresses then stay apart in 32-bit arithmetic
_MAX_DEPTH = 40


class Linear(NamedTuple):
    """`constant` + the sum of `terms`, each an expression with a factor. It grows by `stride` from item to item."""

    terms: frozenset[tuple[Hashable, int]] = frozenset()
    constant: int = 0
    stride: int = 0

    def plus(self, other: "Linear", factor: int = 1) -> "Linear":
        factors = Counter(dict(self.terms))
        factors.update({term: factor * own for term, own in other.terms})
        terms = frozenset(item for item in factors.items() if item[1])
        return Linear(terms, self.constant + factor * other.constant, self.stride + factor * other.stride)


def _atom(term: Hashable, stride: int = 0) -> Linear:
    return Linear(frozenset({(term, 1)}), 0, stride)


class Slice(NamedTuple):
    """The bytes that one access touches."""

    address: Linear
    size: int


def same_item(first: Slice, second: Slice, second_is_leader: bool) -> bool:
    """Whether the items, doing `first`, and the items or the leader, doing `second`, meet only their own bytes."""
    stride, terms = first.address.stride, first.address.terms
    if second_is_leader:
        terms -= {(_ITEM, stride)}
    starts = (first.address.constant, second.address.constant)
    span = max(starts[0] + first.size, starts[1] + second.size) - min(starts)
    return terms == second.address.terms and span <= abs(stride) <= _MAX_STRIDE


class Addresses:
    """Expresses values by the item's id and by values that never change while a group runs."""

    def __init__(self, kernel: FlatKernel, varying: set[Value], logical_ids: bool = True) -> None:
        self._logical_ids = logical_ids
        self.kernel = kernel
        repeated = {block for loop in ControlFlow(kernel.function).outer_loops for block in loop.blocks}
        self._once = {instruction for instruction in kernel.group_code if instruction.block not in repeated} - varying
        self._known: dict[Value, Linear | None] = {}

    def slice_of(self, pointer: Value, size: int | None) -> Slice | None:
        # In more dimensions, `tile[y][x]` is the item's own only if the group is no wider than the tile.
        address = self._linear(pointer, 0) if size and self.kernel.dimensions == 1 else None
        return Slice(address, size) if address and size else None

    def _linear(self, value: Value, depth: int) -> Linear | None:
        value = self.kernel.resolve(value)
        if not isinstance(value, Instruction):
            number = int_value(value)
            return _atom(value) if number is None else Linear(constant=number)
        if value not in self._known:
            self._known[value] = None  # ends cycles of phis
            found = self._expand(value, depth + 1) if depth < _MAX_DEPTH else None
            self._known[value] = found or (_atom(value) if value in self._once else None)
        return self._known[value]

    def _expand(self, value: Instruction, depth: int) -> Linear | None:
        opcode, operands = value.opcode, value.operands
        if query := query_of(value):
            is_item = query.differs_by_item and query.dimension == 0
            if not is_item:
                return _atom(query)
            return _atom(_ITEM, 1) if query == _ITEM else _atom(_ITEM, 1).plus(_atom("first global id"))
        if opcode == "phi":
            return self._phi(value, depth)
        if isinstance(value, Call) or not (opcode in BINARY or opcode in CASTS or opcode == "getelementptr"):
            return None
        parts = [part for operand in operands if (part := self._linear(operand, depth))]
        # A logical id stands for its physical id here, which says nothing about their sum.
        if len(parts) < len(operands) or sum(bool(part.stride) for part in parts) > 1:
            return None
        if opcode == "addrspacecast":
            return parts[0]
        if value.element_type:
            offset, scaled = self.kernel.module.layout.gep_offset(value.element_type, operands[1:])
            address = parts[0].plus(Linear(constant=offset))
            for index, scale in scaled:
                part = parts[operands.index(index)]
                is_narrow = index.type != self.kernel.module.layout.index_type()
                address = address.plus(_resized("sext", part, index) if is_narrow else part, scale)
            return address
        return self._arithmetic(value, parts)

    def _phi(self, phi: Instruction, depth: int) -> Linear | None:
        values = [value for value, _ in phi.incoming if not is_undefined(value)]
        if len(values) == 1 and phi in self._once:  # a guarded value, seen after its guard
            return self._linear(values[0], depth)
        # A logical id names the same item as the physical id that it is congruent to.
        steps = [value for value in values if _adds_group_size(value, phi)]
        starts = [query_of(value) for value in values if value not in steps]
        return _atom(_ITEM, 1) if self._logical_ids and steps and starts == [_ITEM] else None

    @staticmethod
    def _arithmetic(value: Instruction, parts: list[Linear]) -> Linear | None:
        opcode, constant = value.opcode, int_value(value.operands[-1])
        is_wide = all(isinstance(v.type, IntType) and v.type.bits >= 32 for v in (value, value.operands[0]))
        if is_wide and (opcode in ("add", "sub") or "disjoint" in value.flags):
            return parts[0].plus(parts[1], -1 if opcode == "sub" else 1)
        if is_wide and opcode in ("mul", "shl") and constant is not None and 0 <= constant < 1 << 16:
            return Linear().plus(parts[0], constant if opcode == "mul" else 1 << min(constant, 64))
        if is_wide and opcode in ("trunc", "sext", "zext"):
            return _resized(opcode, parts[0], value)
        if is_wide and opcode == "and" and constant == 0xFFFFFFFF:
            return _resized(opcode, parts[0], value)
        if (
            is_wide
            and opcode == "ashr"
            and constant is not None
            and parts[0] == Linear().plus(_atom(_ITEM, 1), 1 << 32)
        ):
            return Linear().plus(_atom(_ITEM, 1), 1 << 32 - constant) if 0 <= constant <= 32 else None
        varies = any(term == _ITEM or part.stride or _is_varying(term) for part in parts for term, _ in part.terms)
        return None if varies else _atom((opcode, value.type, *parts))


def _is_varying(term: Hashable) -> bool:
    return isinstance(term, tuple) and term[0] == "resized" and bool(term[-1].stride)


def _resized(opcode: str, part: Linear, value: Value) -> Linear:
    """Wrapping moves addresses far apart, never together, so the stride stays a lower bound."""
    return part if part == _atom(_ITEM, 1) else _atom(("resized", opcode, value.type, part), part.stride)


def _adds_group_size(value: Value, phi: Instruction) -> bool:
    if not (isinstance(value, Instruction) and value.opcode == "add" and phi in value.operands):
        return False
    return Query(Geometry.LOCAL_SIZE, 0) in map(query_of, value.operands)

"""Finds accesses that differ by constants, such as those to the fields of a struct. They share vector accesses."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.ir import Block, Instruction, Module, Value, int_value
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.shapes import is_sign_extension
from irpasses.tuning.vectorize.speculation import LikelyStrides

_LARGEST_GROUP = 16


class AccessGroup(NamedTuple):
    """Loads, which all happen at the first; or stores, which all happen at the last. That one is the leader."""

    leader: Instruction
    distances: dict[Instruction, int]
    """Each member's, in bytes from the leader's address."""


def access_groups(lanes: Lanes, block: Block) -> dict[Instruction, AccessGroup]:
    """The group of each plain load and store whose address differs between lanes."""
    module, shapes = lanes.module, lanes.shapes
    members: list[dict[Instruction, int]] = []
    open_groups: dict[Hashable, dict[Instruction, int]] = {}
    likely = LikelyStrides(shapes, False)
    for access in block.instructions:
        if access.opcode not in ("load", "store") or access.flags:
            has_effect = kind_of(module, access) not in (None, CallKind.PURE, CallKind.HINT) or access.ordering
            open_groups = {} if has_effect or accesses_of(module, access) else open_groups
            continue
        key, constant = _key_and_constant(module, access)
        # No member may pass an access that it could conflict with.
        loads_pass = access.opcode == "load"
        open_groups = {
            other: group
            for other, group in open_groups.items()
            if other == key or (loads_pass and next(iter(group)).opcode == "load")
        }
        shape, size = shapes[access.pointer], module.layout.size_of(access.accessed_type or access.type)
        if shape.is_uniform:
            continue
        stride = likely.of_pointer(access.pointer) if shape.is_varying else shape.stride
        if key not in open_groups or len(open_groups[key]) == _LARGEST_GROUP or stride in (size, -size):
            members.append({})
            open_groups[key] = members[-1]
        open_groups[key][access] = constant
    return {access: group for constants in members for group in [_group(constants)] for access in constants}


def _group(constants: dict[Instruction, int]) -> AccessGroup:
    first, *_ = *_, last = constants
    leader = first if first.opcode == "load" else last
    return AccessGroup(leader, {access: constant - constants[leader] for access, constant in constants.items()})


def _key_and_constant(module: Module, access: Instruction) -> tuple[Hashable, int]:
    base, constant, scaled = split_address(module.layout, access.pointer)
    scales = Counter[Hashable]()
    for index, scale in scaled:
        term, addend = _without_constant(index, index.type != module.layout.index_type())
        scales[term] += scale
        constant += addend * scale
    return (access.opcode, access.accessed_type, access.pointer.type, base, frozenset(scales.items())), constant


def _without_constant(index: Value, is_extended: bool) -> tuple[Value, int]:
    """`index` as the sign extension of a value, plus a constant."""
    if not isinstance(index, Instruction):
        return index, 0
    if is_sign_extension(index):
        return _without_constant(index.source, True)
    is_sum = "disjoint" in index.flags or (index.opcode == "add" and ("nsw" in index.flags or not is_extended))
    if is_sum and (addend := int_value(index.rhs)) is not None:
        term, inner = _without_constant(index.lhs, is_extended)
        return term, inner + addend
    return index, 0

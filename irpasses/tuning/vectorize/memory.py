"""Widens loads and stores: to one vector access where the lanes' addresses are adjacent, else to one for each lane."""

from collections.abc import Callable, Collection
from functools import partial

from irpasses.ir import I1, I32, VOID, GlobalRef, Instruction, Value, VectorType, undef
from irpasses.ir.pointers import address_root
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.masks import Mask
from irpasses.tuning.vectorize.shapes import UNIFORM, VARYING


def in_each_lane(lanes: Lanes, mask: Mask | None, emit: Callable[[int], Value]) -> list[Value]:
    """`emit(lane)` for each lane that runs, in order."""
    if mask is None:
        return [emit(index) for index in range(lanes.width)]
    return [
        value
        for index in range(lanes.width)
        for value in _if_running(lanes, lanes.member(mask, index), partial(emit, index))
    ]


def _if_running(lanes: Lanes, runs: Value, emit: Callable[[], Value]) -> list[Value]:
    results: list[Value] = []

    def run() -> list[Value]:
        results.extend(value for value in [emit()] if value.type != VOID)
        return results

    return lanes.either(runs, run, lambda: [undef(value.type) for value in results])


class MemoryWidener:
    def __init__(self, lanes: Lanes, padded: Collection[str]) -> None:
        self.lanes = lanes
        self.padded = padded
        """Variables that only this physical item uses, and that have a vector's room before and after them."""

    def widen(self, access: Instruction, mask: Mask | None) -> bool:
        """Whether it became a vector access, at least where a run-time test allows."""
        lanes, pointer = self.lanes, access.operands[-1]
        type_ = access.type if access.opcode == "load" else access.operands[0].type
        size, stride = lanes.module.layout.size_of(type_), lanes.shapes[pointer].stride
        root = address_root(pointer)
        may_span = mask is None or (isinstance(root, GlobalRef) and root.name in self.padded)
        if not (lanes.is_packed(type_) and type_ != I1 and may_span):
            self._define(access, self._by_lane(access, mask))
            return False
        if stride in (size, -size):
            parts = self._as_vector(access, mask, stride < 0)
        elif stride is None and mask is None and (adjacent := self._test_adjacent(pointer, size)):
            parts = lanes.either(
                adjacent, partial(self._as_vector, access, None, False), partial(self._packed_by_lane, access)
            )
        else:
            self._define(access, self._by_lane(access, mask))
            return False
        if parts:
            lanes.define(access, parts)
        return True

    def _define(self, access: Instruction, scalars: list[Value]) -> None:
        if access.opcode == "load":
            self.lanes.define_lanes(access, scalars)

    def _as_vector(self, access: Instruction, mask: Mask | None, is_reversed: bool) -> list[Value]:
        lanes = self.lanes
        address = lanes.lane(access.operands[-1], lanes.width - 1 if is_reversed else 0)

        def in_order(vector: Value) -> Value:
            return lanes.shuffle(vector, range(lanes.width)[::-1]) if is_reversed else vector

        if access.opcode == "load":
            return [in_order(lanes.builder.load(VectorType(lanes.width, access.type), address, access.align))]
        vector = lanes.vector(access.operands[0])
        if mask is not None:
            vector = lanes.builder.select(
                mask[0], vector, in_order(lanes.builder.load(vector.type, address, access.align))
            )
        lanes.builder.store(in_order(vector), address, access.align)
        return []

    def _packed_by_lane(self, access: Instruction) -> list[Value]:
        scalars = self._by_lane(access, None)
        return [self.lanes.pack(scalars)] if access.opcode == "load" else []

    def _by_lane(self, access: Instruction, mask: Mask | None) -> list[Value]:
        lanes, pointer = self.lanes, access.operands[-1]
        if mask is None and lanes.shapes[pointer] == UNIFORM:  # the last item's store is the one that stays
            return [lanes.repeat(access, [lanes.lane(operand, lanes.width - 1) for operand in access.operands])]
        if mask is None or not lanes.packs or access.opcode == "store":
            return in_each_lane(
                lanes, mask, lambda i: lanes.repeat(access, [lanes.lane(op, i) for op in access.operands])
            )
        # A branch for each lane would be mispredicted, so idle lanes load from where a running one does.
        runs = [lanes.member(mask, index) for index in range(lanes.width)]
        safe = lanes.lane(pointer, 0)
        for index in range(1, lanes.width):
            safe = lanes.builder.select(runs[index], lanes.lane(pointer, index), safe)
        return [
            lanes.repeat(access, [lanes.builder.select(runs[i], lanes.lane(pointer, i), safe)])
            for i in range(lanes.width)
        ]

    def _test_adjacent(self, pointer: Value, size: int) -> Value | None:
        """A run-time test, where the index is computed from the id in a way that may well keep neighbours together."""
        lanes, index = self.lanes, self._varying_index(pointer, size)
        if index is None:
            return None
        extension = "sext" if index.type == I32 else ""
        while isinstance(index, Instruction) and (inner := self._moved_operand(index, bool(extension))):
            extension, index = extension or (index.opcode if index.opcode in ("sext", "zext") else ""), inner
        shape, builder = lanes.shapes[index], lanes.builder
        if not (shape.stride == 1 or (shape == VARYING and lanes.shapes.follows_from_ids(index))):
            return None
        first = lanes.lane(index, 0)
        last = builder.binary("add", first, lanes.width - 1)
        adjacent: Value = builder.icmp("slt" if extension == "sext" else "ult", first, last)
        if shape == VARYING:
            expected = builder.binary("add", lanes.splat(first), lanes.steps(index.type, 1))
            adjacent = builder.binary(
                "and", adjacent, masks.fold(lanes, "and", [builder.icmp("eq", lanes.vector(index), expected)])
            )
        return adjacent

    def _varying_index(self, pointer: Value, size: int) -> Value | None:
        """The one part of the address that differs between lanes, if it counts elements of `size`."""
        lanes, moving = self.lanes, []
        while lanes.is_deferred(pointer):
            assert isinstance(pointer, Instruction)
            if pointer.element_type:
                _, scaled = lanes.module.layout.gep_offset(pointer.element_type, pointer.operands[1:])
                moving += [pair for pair in scaled if lanes.shapes[pair[0]] != UNIFORM]
            pointer = pointer.operands[0]
        is_single = lanes.shapes[pointer] == UNIFORM and len(moving) == 1 and moving[0][1] == size
        return moving[0][0] if is_single and moving[0][0].type.text in ("i32", "i64") else None

    def _moved_operand(self, index: Instruction, is_extended: bool) -> Value | None:
        """The operand whose adjacency implies that of `index`, up to the first extension."""
        if is_extended:
            return None
        if index.opcode in ("sext", "zext") and index.operands[0].type == I32:
            return index.operands[0]
        moving = [operand for operand in index.operands if self.lanes.shapes[operand] != UNIFORM]
        return moving[0] if index.opcode == "add" and len(moving) == 1 else None

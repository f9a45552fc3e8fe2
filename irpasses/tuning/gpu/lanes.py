"""The value of each node of a group program in each lane of a thread, and which lanes a mask lets run."""

from collections.abc import Sequence

import numpy as np

from irpasses.ir import I1, Call, IntType, Value, undef
from irpasses.tuning.gpu.bounds import surely_all
from irpasses.tuning.gpu.choices import Choices
from irpasses.tuning.gpu.forwarding import Forwarding, Lane
from irpasses.tuning.gpu.group_program import (
    GroupProgram,
    Mask,
    Node,
    Varies,
)
from irpasses.tuning.gpu.layout import Layout
from irpasses.tuning.gpu.local_arrays import LocalArrays
from irpasses.tuning.gpu.nodes import MOST_DEPTH
from irpasses.tuning.gpu.tables import Flags, Numbers, signed
from irpasses.tuning.gpu.thread_code import FALSE, TRUE, ThreadCode, plain_flags
from irpasses.tuning.gpu.thread_tables import ThreadTables


class Lanes:
    def __init__(
        self, code: ThreadCode, program: GroupProgram, layout: Layout, forwarding: Forwarding, warp: int
    ) -> None:
        self.code, self.module, self.layout = code, code.module, layout
        self.tables = ThreadTables(code, layout.thread_count)
        self.choices = Choices(self.tables)
        self.local = LocalArrays(self.choices, program, forwarding, layout.thread_count, warp, self._offset)
        self.all = self.current = range(layout.lanes)
        """`current` are those that are being written."""
        self.in_interior = False
        self._allocas: dict[Lane, Value] = {}
        self._members: dict[bytes, Flags] = {}

    # Values

    def value(self, node: Node, lane: int) -> Value:
        if node.opcode == "leaf" and node.array is None:
            assert node.source
            return node.source
        key = self._key(node, lane)
        known: Value | None = self.code.recall(key)
        if known is not None:
            return known
        # A step has no value in a lane that never makes it.
        return undef(node.type) if node.mask else self.code.remember(key, self._compute(node, key[1]))

    def define(self, node: Node, lane: int, value: Value) -> None:
        self.code.remember(self._key(node, lane), value)

    def _key(self, node: Node, lane: int) -> tuple[Node, int, bool]:
        """Index arithmetic is done again in the interior, where more of it folds."""
        is_redone = self.in_interior and node.mask is None and node.table is None
        return node, lane if node.varies == Varies.BY_ITEM else 0, is_redone

    def _compute(self, node: Node, lane: int) -> Value:
        if node.array and node.table is not None:
            return self.code.add(self.local.variable(node.array), self._offset(node, lane))
        if node.table is not None:
            assert isinstance(node.type, IntType)
            numbers, care = self._numbers(node, lane), self.layout.exists[lane]
            if found := self.tables.formula(numbers, care, node.type):
                return found
            if not node.operands or node.depth > MOST_DEPTH:
                return self.tables.number(numbers, care, node.type)
        if node.opcode == "alloca":
            if (node, lane) not in self._allocas:
                self._allocas[node, lane] = self.code.entry.insert(node.instruction.copy())
            return self._allocas[node, lane]
        return self.operation(node, [self.value(operand, lane) for operand in node.operands])

    def _numbers(self, node: Node, lane: int) -> Numbers:
        assert node.table is not None
        bits = node.type.bits if isinstance(node.type, IntType) else self.module.layout.index_type().bits
        return signed(node.table[self.layout.items[lane] % len(node.table)], bits)

    def _offset(self, pointer: Node, lane: int) -> Value:
        index_type = self.module.layout.index_type()
        numbers, care = self._numbers(pointer, lane), self.layout.exists[lane]
        if found := self.tables.formula(numbers, care, index_type):
            return found
        if pointer.opcode == "ptradd" and pointer.depth <= MOST_DEPTH:
            return self.code.add(self._offset(pointer.operands[0], lane), self.value(pointer.operands[1], lane))
        return self.tables.number(numbers, care, index_type)

    def operation(self, node: Node, operands: list[Value]) -> Value:
        code, opcode = self.code, node.opcode
        if opcode == "ptradd":
            return code.add(*operands)
        if opcode == "select" and operands[0].type == I1:
            return self.choices.select(*operands)
        if opcode == "xor" and operands[1] in (TRUE, FALSE):
            return code.negated(operands[0]) if operands[1] == TRUE else operands[0]
        if opcode in ("and", "or") and node.type == I1:
            return code.all_of(operands) if opcode == "and" else code.any_of(operands)
        is_integer = isinstance(operands[0].type, IntType) and I1 not in (node.type, operands[0].type)
        if is_integer and isinstance(node.type, IntType) and (found := code.arithmetic(opcode, node.type, operands)):
            return found
        if node.source is None:
            return code.emit(opcode, node.type, *operands, flags=plain_flags(node.flags))
        if isinstance(node.source, Call):
            operands = self.choices.operands_of(node.source.callee, operands)
        key = opcode, node.type.text, node.flags, node.instruction.indices, *operands
        return code.once(key, lambda: code.repeat(node.instruction, operands))

    # Masks

    def members(self, items: Flags) -> Flags:
        key = items.tobytes()
        if key not in self._members:
            self._members[key] = self.layout.members(items)
        return self._members[key]

    def of_step(self, step: Node) -> Sequence[int]:
        """Those that need their own copy of it."""
        assert step.mask
        if step.varies < Varies.BY_ITEM:
            return [0] if 0 in self.current else []
        is_member = np.asarray(self.members(step.mask.items).any(axis=1)).tolist()
        return [lane for lane in self.current if is_member[lane]]

    def holds(self, mask: Mask, lane: int) -> Value:
        return self.code.all_of([self.value(condition, lane) for condition in mask.conditions])

    def runs(self, mask: Mask, lane: int) -> Value:
        is_member = self.tables.flag(self.members(mask.items)[lane])
        return FALSE if is_member == FALSE else self.code.all_of([is_member, self.holds(mask, lane)])

    def makes(self, step: Node, lane: int) -> Value:
        """Whether an item needs this copy of `step`."""
        assert step.mask
        return self.runs(step.mask, lane) if step.varies == Varies.BY_ITEM else self.any_runs(step.mask)

    def any_runs(self, mask: Mask) -> Value:
        if all(condition.varies < Varies.BY_ITEM for condition in mask.conditions):
            return self.code.all_of([self.tables.flag(self.layout.threads_of(mask.items)), self.holds(mask, 0)])
        return self.code.any_of([self.runs(mask, lane) for lane in self.all])

    def all_run(self, mask: Mask, more: Sequence[Sequence[Value]] = ()) -> Value:
        """True only if the thread has items of `mask`, and the conditions hold for them all. `more` are by lane."""
        members, flag = self.members(mask.items), self.tables.flag
        threads = np.asarray(members.any(axis=0))
        each = [flag(threads)]
        for lane in (lane for lane in self.all if members[lane].any()):
            tests = [*(self.value(condition, lane) for condition in mask.conditions), *(row[lane] for row in more)]
            is_member = flag(members[lane], threads)
            each += tests if is_member == TRUE else [self.code.select(is_member, self.code.all_of(tests), TRUE)]
        return surely_all(self.code, each)

    def assume(self, mask: Mask) -> None:
        for condition in mask.conditions:
            for lane in self.all:
                self.define(condition, lane, TRUE)

    def of_value(self, node: Node) -> range:
        return self.all if node.varies == Varies.BY_ITEM else range(1)

    def bind(self, nodes: Sequence[Node], state: Sequence[Sequence[Value]]) -> None:
        for node, values in zip(nodes, state, strict=True):
            for lane, value in enumerate(values):
                self.define(node, lane, value)

"""Makes the nodes and masks of a group program, folds what is known, and puts steps in order."""

from collections.abc import Sequence
from functools import reduce
from itertools import count, takewhile

import numpy as np

from irpasses.analysis.effects import accesses_of
from irpasses.ir import I1, Argument, Call, IntType, Module, PointerType, Space, Type, Value, int_value, integer
from irpasses.ir.names import qualified_name
from irpasses.ir.types import space_of
from irpasses.tuning.gpu.group_program import Guard, Loop, Mask, Node, Step, Varies
from irpasses.tuning.gpu.tables import Flags, Table, evaluate, operation_of_function, table_of

MOST_DEPTH = 40
"""Of index arithmetic, which is emitted by recursion."""
_MOST_REDONE = 10
_DISTRIBUTES = ("add", "sub", "mul", "shl")


def may_be_local(pointer: Node) -> bool:
    return space_of(pointer.type) in (Space.LOCAL, Space.GENERIC)


def may_overlap(first: Node, second: Node) -> bool:
    """Whether what one of these pointers reads could be what the other writes."""
    spaces = {space_of(first.type), space_of(second.type)}
    if len(spaces) > 1 and Space.GENERIC not in spaces:
        return False
    roots = {root for root in map(_root, (first, second)) if isinstance(root, Argument)}
    return len(roots) < 2 or not any("noalias" in root.attributes for root in roots)


def _root(pointer: Node) -> Value | None:
    while pointer.opcode == "ptradd":
        pointer = pointer.operands[0]
    return pointer.source


def pointers_of(module: Module, step: Node) -> list[tuple[Node, bool, bool]]:
    """The pointers that `step` accesses, each with whether it reads and whether it writes."""
    if step.opcode in ("load", "store"):
        return [(step.pointer, step.opcode == "load", step.opcode == "store")]
    if step.opcode != "effect":
        return []
    nodes = dict(zip(step.instruction.operands, step.operands, strict=True))
    return [(nodes[access.pointer], access.reads, access.writes) for access in accesses_of(module, step.instruction)]


class Nodes:
    def __init__(self, module: Module, items: int) -> None:
        self.module = module
        self.index_type = module.layout.index_type()
        self.everyone = self.mask = Mask(np.ones(items, bool))
        self.steps: list[Step] = []
        self.size = 0
        """The steps made so far."""
        self._serials = count(1)
        self._leaves: dict[Value, Node] = {}
        self.wide_forms: dict[tuple[Node, str], Node] = {}
        """What a narrow node is when extended, by `sext` or `zext`, to the index type."""

    # Values

    def leaf(self, value: Value) -> Node:
        if value not in self._leaves:
            number = int_value(value) if self._has_table(value.type) else None
            table = None if number is None else table_of(number, self.bits(value.type))
            self._leaves[value] = Node("leaf", value.type, source=value, table=table, sample=table)
        return self._leaves[value]

    def number(self, type_: Type, number: int) -> Node:
        return self.leaf(integer(type_, number))

    def carried(self, type_: Type, varies: Varies) -> Node:
        return Node("carried", type_, varies=varies, serial=next(self._serials), mask=self.mask)

    def bits(self, type_: Type) -> int:
        return type_.bits if isinstance(type_, IntType) else self.index_type.bits

    def _has_table(self, type_: Type) -> bool:
        return isinstance(type_, PointerType) or (isinstance(type_, IntType) and type_.bits <= 64)

    def pure(
        self, opcode: str, type_: Type, *operands: Node, flags: tuple[str, ...] = (), source: Value | None = None
    ) -> Node:
        """An operation without effect, which items outside the mask may run too."""
        node = Node(opcode, type_, operands, max((o.varies for o in operands), default=Varies.NEVER), source, flags)
        if opcode == "ptradd" or (opcode == "select" and operands[1].array == operands[2].array):
            node.array = operands[opcode == "select"].array
        is_index = self._has_table(type_) and all(self._has_table(o.type) or o.opcode == "leaf" for o in operands)
        if is_index:
            self._evaluate(node)
        if node.table is not None and len(node.table) == 1:
            if node.array is None:
                return self.number(type_, int(node.table[0]))
            node.varies = Varies.NEVER
        node.depth = 1 + max((operand.depth for operand in operands), default=0)
        is_of_ids = all(operand.mask is None or operand.varies < Varies.BY_ITEM for operand in operands)
        if node.table is not None or (is_index and is_of_ids and node.depth <= MOST_DEPTH):
            node.serial = max((operand.serial for operand in operands), default=0)
            return node
        return self.step(node)

    def _evaluate(self, node: Node) -> None:
        operation, operands = node.flags[-1] if node.opcode == "icmp" else node.opcode, node.operands
        if isinstance(node.source, Call):
            operation, operands = operation_of_function(qualified_name(node.source.callee)), operands[:-1]
        samples = [operand.sample for operand in operands if operand.sample is not None]
        if not operands or len(samples) < len(operands):
            return
        node.sample = evaluate(operation, samples, self.bits(operands[0].type), self.bits(node.type))
        arrays = {operand.array for operand in operands if isinstance(operand.type, PointerType)}
        is_comparable = len(arrays) <= 1 and (node.array is not None or not isinstance(node.type, PointerType))
        if is_comparable and all(operand.table is not None for operand in operands):
            node.table = node.sample

    def binary(self, opcode: str, left: Node, right: Node | int, *flags: str) -> Node:
        right = self.number(left.type, right) if isinstance(right, int) else right
        return self.pure(opcode, left.type, left, right, flags=flags)

    def select(self, condition: Node, if_true: Node, if_false: Node) -> Node:
        if condition.table is not None and len(condition.table) == 1:
            return if_true if condition.table[0] else if_false
        return if_true if if_true is if_false else self.pure("select", if_true.type, condition, if_true, if_false)

    def offset(self, pointer: Node, bytes_: Node | int) -> Node:
        if isinstance(bytes_, int):
            return self.offset(pointer, self.number(self.index_type, bytes_)) if bytes_ else pointer
        return self.pure("ptradd", pointer.type, pointer, bytes_)

    def to_index(self, node: Node, extension: str = "sext") -> Node:
        """Arithmetic that cannot wrap is redone in the index type, where neighbours' addresses show as neighbours."""
        if self.bits(node.type) >= self.index_type.bits:
            return node if node.type == self.index_type else self.pure("trunc", self.index_type, node)
        if (node, extension) in self.wide_forms:
            return self.wide_forms[node, extension]
        is_exact = ("nsw" if extension == "sext" else "nuw") in node.flags and node.opcode in _DISTRIBUTES
        is_shallow = node.mask is None and node.depth <= _MOST_REDONE
        is_moving = node.varies == Varies.BY_ITEM or any((o, extension) in self.wide_forms for o in node.operands)
        if is_exact and is_shallow and is_moving and node.table is None:
            return self.pure(node.opcode, self.index_type, *(self.to_index(o, extension) for o in node.operands))
        return self.pure(extension, self.index_type, node)

    # Steps

    def step(self, node: Node) -> Node:
        node.mask, node.serial, node.depth = self.mask, next(self._serials), 0
        self.size += 1
        last = self.steps[-1] if self.steps else None
        guard = last if isinstance(last, Guard) and self.mask.equals(last.mask) else None
        writes_local = any(writes and may_be_local(pointer) for pointer, _, writes in pointers_of(self.module, node))
        if guard and node.opcode == "load" and node.is_known_access:
            self.steps.insert(-1, node)  # nothing in a guard writes local memory, or decides its mask
        elif not self.mask.conditions or node.is_known_access or writes_local or node.opcode == "barrier":
            self.steps.append(node)
        elif guard:
            guard.body.append(node)
        else:
            self.steps.append(Guard(self.mask, [node]))
        return node

    def add_loop(self, loop: Loop) -> None:
        self.steps.append(loop)
        for carried in loop.carried:
            carried.after.serial = next(self._serials)

    # Masks

    def narrowed(self, mask: Mask, condition: Node, holds: bool) -> Mask:
        if condition.table is not None:
            return Mask(mask.items & (condition.table == holds), mask.conditions)
        return Mask(mask.items, (*mask.conditions, condition if holds else self.binary("xor", condition, 1)))

    def union(self, masks: Sequence[Mask]) -> Mask:
        if len(masks) == 1:
            return masks[0]
        columns = zip(*(mask.conditions for mask in masks), strict=False)
        shared = tuple(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
        self.mask = both = Mask(reduce(np.logical_or, (mask.items for mask in masks)), shared)
        if all(mask.conditions == shared for mask in masks):
            return both
        either = reduce(lambda a, b: self.binary("or", a, b), (self.test(mask, both) for mask in masks))
        return self.narrowed(both, either, True)

    def test(self, mask: Mask, within: Mask) -> Node:
        """Whether an item that is in `within` is in `mask` too."""
        tests = [condition for condition in mask.conditions if condition not in within.conditions]
        if (within.items & ~mask.items).any():
            tests.insert(0, self._membership(mask.items))
        return reduce(lambda a, b: self.select(a, b, self.number(I1, 0)), tests) if tests else self.number(I1, 1)

    def _membership(self, items: Flags) -> Node:
        if not items.any():
            return self.number(I1, 0)
        table: Table = items.astype(np.uint64)
        return Node("members", I1, varies=Varies.BY_ITEM, table=table, sample=table)

"""Turns an SPMD kernel into a group program, by running it symbolically for all items of a group at once."""

from collections import defaultdict
from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np

from irpasses.analysis import cfg
from irpasses.analysis.effects import CallKind, is_volatile, kind_of
from irpasses.analysis.trip_counts import likely_rounds
from irpasses.ir import (
    I1,
    I32,
    VOID,
    Block,
    Call,
    Function,
    Instruction,
    IntType,
    Module,
    PointerType,
    Space,
    Type,
    Value,
    VectorType,
    int_value,
    undef,
)
from irpasses.ir.instructions import DIVISIONS
from irpasses.ir.values import Local
from irpasses.ir.walks import reachable
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import Geometry, Query, query_of
from irpasses.tuning.gpu.cases import cases_of
from irpasses.tuning.gpu.group_program import LIKELY_ROUNDS, Carried, GroupProgram, Loop, Mask, Node, Varies
from irpasses.tuning.gpu.nodes import Nodes
from irpasses.tuning.gpu.tables import table_of

_UNROLLED_STEPS, _UNROLLED_STEPS_WITH_BARRIERS = 700, 2400
"""What one unrolled loop may add. Unrolling a group loop is worth more, since it lets arrays live in registers."""
_MOST_STEPS, _MOST_ROUNDS = 4000, 160
_SAMPLE_ARGUMENT, _SAMPLE_GROUP = 1 << 14, 4
_EFFECTS = ("atomicrmw", "cmpxchg", "fence")


class _Edge(NamedTuple):
    source: Block
    target: Block
    mask: Mask
    values: list[Node]
    """For the phis of `target`."""


def trace(module: Module, kernel: Function, size: tuple[int, int, int]) -> GroupProgram:
    """Needs reducible loops in simplified and LCSSA form, and neither `switch` nor constant expressions."""
    tracer = _Tracer(module, kernel, size)
    tracer.run(None, [_Edge(cfg.EXIT, kernel.blocks[0], tracer.nodes.everyone, [])])
    return GroupProgram(tracer.nodes.steps, size, tracer.arrays)


class _Tracer:
    def __init__(self, module: Module, kernel: Function, size: tuple[int, int, int]) -> None:
        self.module, self.size = module, size
        self.flow = cfg.ControlFlow(kernel)
        self.nodes = Nodes(module, prod(size))
        self.values: dict[Value, Node] = {}
        self.arrays: dict[str, int] = {}
        self._phis = {block: block.phis for block in self.flow.order}
        self._headers = {loop.entries[0]: loop for loop in self.flow.loops}
        self._orders: dict[cfg.Loop | None, dict[Block, Block | None]] = {}
        self._stays_rolled: set[cfg.Loop] = set()
        self._in_rolled_loop = False
        self._scattered: set[str | None] = set()
        """The arrays that have been written at an unknown address."""
        self._varies: dict[Value, Varies] = defaultdict(lambda: Varies.NEVER)
        """What is known so far of the phis of loops that stay, and, by its header, of each one's number of rounds."""
        for position, argument in enumerate(kernel.arguments):
            if isinstance(argument.type, PointerType | IntType) and self.nodes.bits(argument.type) <= 64:
                number = position + 1 << 32 if isinstance(argument.type, PointerType) else _SAMPLE_ARGUMENT
                self.nodes.leaf(argument).sample = table_of(number, self.nodes.bits(argument.type))
            self.values[argument] = self.nodes.leaf(argument)
        for variable in (v for v in module.variables_of(kernel) if v.space == Space.LOCAL):
            self.arrays[variable.name] = module.layout.size_of(variable.value_type)
            start = self.nodes.leaf(variable.ref)
            start.array, start.table, start.sample = variable.name, table_of(0), table_of(0)

    def _node(self, value: Value) -> Node:
        return self.values[value] if isinstance(value, Local) else self.nodes.leaf(value)

    # Control flow

    def run(self, loop: cfg.Loop | None, entering: list[_Edge]) -> list[_Edge]:
        """One round of `loop`, or the whole kernel. Gives the edges that go round again or leave."""
        arriving: dict[Block, list[_Edge]] = defaultdict(list, {entering[0].target: entering})
        masks: dict[Block, Mask] = {}
        for block, fork in self._forks(loop).items():
            if not (edges := arriving.pop(block, None)):
                continue
            masks[block] = masks[fork] if fork else self.nodes.union([edge.mask for edge in edges])
            merged = self._merge(edges, masks[block])
            inner = self._headers.get(block, loop)
            for edge in self._block(merged) if inner is loop or inner is None else self._loop(inner, merged):
                if edge.mask.items.any():
                    arriving[edge.target].append(edge)
        return [edge for edges in arriving.values() for edge in edges]

    def _forks(self, loop: cfg.Loop | None) -> dict[Block, Block | None]:
        """The blocks of one round in order, a header standing for its inner loop.

        Each comes with its dominator if all paths from there meet in it, so that the same items run both.
        """
        if loop in self._orders:
            return self._orders[loop]
        blocks = [block for block in self.flow.order if loop is None or block in loop.blocks]
        owner = {block: block for block in blocks}
        for child in loop.children if loop else self.flow.outer_loops:
            owner |= dict.fromkeys(child.blocks, child.entries[0])
        following: dict[Block, set[Block]] = {owner[block]: set() for block in blocks} | {cfg.EXIT: set()}
        for block in blocks:
            # An item ends after a failed assertion. Any other `unreachable` is never reached.
            ends = block.terminator.opcode == "ret" or any(isinstance(instruction, Call) for instruction in block)
            for target in block.successors or [cfg.EXIT] * ends:
                following[owner[block]].add(owner[target] if target in owner and target is not blocks[0] else cfg.EXIT)

        def fork_of(join: Block) -> Block | None:
            fork = owner[self.flow.dominator[join]]
            return None if cfg.EXIT in reachable([fork], lambda block: following[block] - {join}) else fork

        self._orders[loop] = {blocks[0]: None} | {b: fork_of(b) for b in blocks[1:] if owner[b] is b}
        return self._orders[loop]

    def _merge(self, edges: list[_Edge], mask: Mask) -> _Edge:
        nodes, values = self.nodes, edges[-1].values
        nodes.mask = mask
        for edge in edges[:-1] if values else ():
            taken = nodes.test(edge.mask, mask)
            values = [nodes.select(taken, *pair) for pair in zip(edge.values, values, strict=True)]
        return edges[0]._replace(mask=mask, values=values)

    def _block(self, entering: _Edge) -> list[_Edge]:
        block, nodes, mask = entering.target, self.nodes, entering.mask
        nodes.mask = mask
        self.values.update(zip(self._phis[block], entering.values, strict=True))
        for instruction in block.instructions[len(entering.values) : -1]:
            if node := self._instruction(instruction):
                self.values[instruction] = node
        targets, masks = list(dict.fromkeys(block.successors)), [mask]
        if len(targets) == 2:
            masks = [nodes.narrowed(mask, self._node(block.terminator.condition), holds) for holds in (True, False)]
        return [
            _Edge(block, target, taken, [self._node(self._incoming(phi, block)) for phi in self._phis[target]])
            for target, taken in zip(targets, masks, strict=False)
        ]

    @staticmethod
    def _incoming(phi: Instruction, block: Block) -> Value:
        return phi.operands[phi.operands.index(block) - 1]

    # Loops

    def _loop(self, loop: cfg.Loop, entering: _Edge) -> list[_Edge]:
        nodes = self.nodes
        outer, size = nodes.steps, nodes.size
        if loop not in self._stays_rolled:
            nodes.steps = []
            exits = self._unrolled(loop, entering)
            if exits is not None:
                outer += nodes.steps
                nodes.steps = outer
                return exits
            self._stays_rolled.add(loop)
        was_rolled, self._in_rolled_loop = self._in_rolled_loop, True
        while True:
            nodes.steps, nodes.size = [], size
            if (exits := self._rolled(loop, entering)) is not None:
                outer += nodes.steps
                nodes.steps, self._in_rolled_loop = outer, was_rolled
                return exits

    def _round(self, loop: cfg.Loop, entering: _Edge) -> tuple[_Edge | None, list[_Edge]]:
        edges = self.run(loop, [entering])
        again = next((edge for edge in edges if edge.target is entering.target), None)
        return again, [edge for edge in edges if edge is not again]

    def _unrolled(self, loop: cfg.Loop, entering: _Edge) -> list[_Edge] | None:
        """None if the number of rounds is unknown, or too large."""
        has_barrier = any(isinstance(i, Call) and i.callee == BARRIER for block in loop.blocks for i in block)
        budget = _UNROLLED_STEPS_WITH_BARRIERS if has_barrier else _UNROLLED_STEPS
        limit, exits, edge = min(self.nodes.size + budget, _MOST_STEPS), [], entering
        for _ in range(_MOST_ROUNDS):
            again, left = self._round(loop, edge)
            exits += left
            if again is None:
                return exits
            if again.mask.conditions != entering.mask.conditions or self.nodes.size > limit:
                break
            edge = again
        return None

    def _rolled(self, loop: cfg.Loop, entering: _Edge) -> list[_Edge] | None:
        """None if something varies more than was assumed. The next attempt knows."""
        nodes, header, items, phis = self.nodes, entering.target, entering.mask.items, self._phis[entering.target]
        # While all who enter leave together, their own conditions can stay in the mask, and `active` is uniform.
        is_selective = any(condition.varies == Varies.BY_ITEM for condition in entering.mask.conditions)
        nodes.mask = outside = entering.mask if is_selective and self._varies[header] < Varies.BY_ITEM else Mask(items)
        starts = nodes.test(entering.mask, outside)
        rounds = self._varies[header] = max(self._varies[header], starts.varies)
        active = nodes.carried(I1, rounds)
        inside = Mask(items, (active,)) if rounds == Varies.BY_ITEM else outside
        counters = [self._counter(loop, phi) for phi in phis]
        before, nodes.steps, nodes.mask = nodes.steps, [], inside
        values = [
            self._counted(counter, first, phi, loop) if counter else self._carried_phi(phi, first)
            for phi, first, counter in zip(phis, entering.values, counters, strict=True)
        ]
        last_counter = max((counter.inside.serial for counter in counters if counter), default=0)
        again, exits = self._round(loop, entering._replace(mask=inside, values=values))
        nodes.mask = outside
        goes_on = nodes.test(again.mask, outside) if again else nodes.number(I1, 0)
        carried = [Carried(active, starts, goes_on, nodes.carried(I1, rounds))]
        assumed: dict[Value, Node] = {header: goes_on}
        for phi, first, value, counter, following in zip(
            phis, entering.values, values, counters, again.values if again else values, strict=True
        ):
            if counter:
                carried.append(counter._replace(following=nodes.binary("add", counter.inside, counter.following)))
            else:
                carried.append(Carried(value, first, following, nodes.carried(phi.type, value.varies)))
                assumed[phi] = following
        if wrong := {key: node.varies for key, node in assumed.items() if node.varies > self._varies[key]}:
            self._varies.update(wrong)
            return None
        ends_at_latch = bool(again) and [edge.source for edge in exits] == [again and again.source]
        exits = [self._leaving(edge, entering.mask, len(exits) == 1, ends_at_latch, carried) for edge in exits]
        tests = again.mask.conditions[len(inside.conditions) :] if again else ()
        follows_data = any(test.varies == Varies.BY_ITEM and test.mask is not None for test in tests)
        is_counted = len(tests) == 1 and tests[0].mask is None and tests[0].serial <= last_counter
        counted_test = tests[0] if is_counted and again and (again.mask.items == items).all() else None
        body, nodes.steps = nodes.steps, before
        varies = rounds if items.all() and not outside.conditions else Varies.BY_ITEM
        count = likely_rounds(loop) or LIKELY_ROUNDS
        nodes.add_loop(Loop(outside, carried, body, varies, follows_data, counted_test, count))
        return exits

    def _carried_phi(self, phi: Instruction, first: Node) -> Node:
        self._varies[phi] = max(self._varies[phi], first.varies)
        carried = self.nodes.carried(phi.type, self._varies[phi])
        carried.sample = first.sample if carried.varies < Varies.BY_ITEM else None
        return carried

    def _increment(self, loop: cfg.Loop, phi: Instruction) -> Instruction | None:
        following = next(value for value, block in phi.incoming if block in loop.blocks)
        is_step = isinstance(following, Instruction) and following.opcode in ("add", "getelementptr")
        if not (isinstance(following, Instruction) and is_step and following.operands[0] is phi):
            return None
        is_fixed = not any(isinstance(o, Instruction) and o.block in loop.blocks for o in following.operands[1:])
        return following if is_fixed and not isinstance(phi.type, VectorType) else None

    def _counter(self, loop: cfg.Loop, phi: Instruction) -> Carried | None:
        """Items that step alike from different starts share one counter. Its `following` is still only the step."""
        nodes, increment = self.nodes, self._increment(loop, phi)
        if not increment or nodes.bits(phi.type) > nodes.index_type.bits:
            return None
        step = nodes.to_index(self._node(increment.rhs)) if increment.opcode == "add" else self._gep_bytes(increment)
        if step.varies == Varies.BY_ITEM:
            return None
        counter, zero = nodes.carried(nodes.index_type, step.varies), nodes.number(nodes.index_type, 0)
        counter.sample, counter.number = zero.table, 0 if step.table is None else int(step.table[0])
        return Carried(counter, zero, step, nodes.carried(counter.type, counter.varies), is_counter=True)

    def _counted(self, counter: Carried, first: Node, phi: Instruction, loop: cfg.Loop) -> Node:
        nodes, count = self.nodes, counter.inside
        if isinstance(phi.type, PointerType):
            return nodes.offset(first, count)
        if phi.type == count.type:
            return nodes.binary("add", first, count)
        value, increment = nodes.binary("add", first, nodes.pure("trunc", phi.type, count)), self._increment(loop, phi)
        if increment and "nsw" in increment.flags:
            nodes.wide_forms[value, "sext"] = nodes.binary("add", nodes.to_index(first), count)
        return value

    def _leaving(self, edge: _Edge, entered: Mask, is_only: bool, is_latch: bool, carried: list[Carried]) -> _Edge:
        """`edge` as it is seen after the loop. Adds the values that it takes along to `carried`."""
        nodes, active = self.nodes, carried[0].inside
        taken, rounds = nodes.test(edge.mask, nodes.mask), active.varies

        def kept(value: Node, first: Node) -> Node:
            for position, own in enumerate(carried[1:], 1):  # a sum need not be kept twice
                if is_latch and own.following is value and own.inside.varies == rounds == Varies.BY_ITEM:
                    carried[position] = own._replace(following=nodes.select(active, value, own.inside))
                    return own.after
            varies = max(rounds, value.varies)
            inside = nodes.carried(value.type, varies)
            following = nodes.select(taken, value, inside) if rounds == Varies.BY_ITEM else value
            carried.append(Carried(inside, first, following, nodes.carried(value.type, varies), is_result=True))
            return carried[-1].after

        values = [kept(value, nodes.leaf(undef(value.type))) for value in edge.values]
        mask = entered if is_only else Mask(entered.items, (*entered.conditions, kept(taken, nodes.number(I1, 0))))
        return edge._replace(mask=mask, values=values)

    # Instructions

    def _instruction(self, instruction: Instruction) -> Node | None:
        nodes, opcode, type_, flags = self.nodes, instruction.opcode, instruction.type, instruction.flags
        kind = kind_of(self.module, instruction)
        if kind is CallKind.HINT:
            return nodes.leaf(undef(type_))
        if query := query_of(instruction):
            return self._query(instruction, query)
        operands = [self._node(operand) for operand in instruction.operands]
        is_plain = not instruction.ordering and not is_volatile(instruction)
        if opcode == "getelementptr":
            return nodes.offset(operands[0], self._gep_bytes(instruction))
        if opcode == "select" and operands[0].type == I1:
            return nodes.select(*operands)
        if opcode == "or" and "disjoint" in flags and type_ != I1:
            return nodes.binary("add", operands[0], operands[1], "nsw", "nuw")
        if opcode in ("sext", "zext") and type_ == nodes.index_type:
            return nodes.to_index(operands[0], "sext" if "nneg" in flags and "nuw" not in operands[0].flags else opcode)
        if opcode in DIVISIONS:
            operands[1] = self._safe_divisor(operands[1])
        if opcode == "load" and is_plain:
            return self._load(type_, operands[0], instruction.align or 1)
        if opcode == "store" and is_plain:
            self._store(operands[0], operands[1], instruction.align or 1)
            return None
        if kind is CallKind.BARRIER:
            return nodes.step(Node("barrier", VOID, number=int_value(instruction.operands[2]) or 0))
        if opcode == "alloca":
            return Node("alloca", type_, varies=Varies.BY_ITEM, source=instruction)
        if not is_plain or opcode in _EFFECTS or kind not in (None, CallKind.PURE):
            return nodes.step(Node("effect", type_, tuple(operands), Varies.BY_ITEM, instruction))
        return nodes.pure(opcode, type_, *operands, flags=flags, source=instruction)

    def _query(self, call: Instruction, query: Query) -> Node:
        nodes, (kind, dimension), size = self.nodes, query, self.size[query.dimension]
        if kind is Geometry.LOCAL_ID:
            ids = np.arange(prod(self.size), dtype=np.uint64) // prod(self.size[:dimension]) % size
            own = Node("id", call.type, varies=Varies.BY_ITEM, number=dimension, table=ids, sample=ids)
            return own if size > 1 else nodes.number(call.type, 0)
        assert kind in (Geometry.GROUP_ID, Geometry.GROUP_COUNT)
        varies = Varies.BY_GROUP if query == Query(Geometry.GROUP_ID, 0) else Varies.NEVER
        neighbours = np.array([[0], [dimension == 0], [dimension > 0]], np.uint64) + _SAMPLE_GROUP
        sample = neighbours if kind is Geometry.GROUP_ID else table_of(_SAMPLE_ARGUMENT)
        return Node("call", call.type, tuple(map(self._node, call.operands)), varies, call, sample=sample)

    def _gep_bytes(self, gep: Instruction) -> Node:
        assert gep.element_type
        nodes = self.nodes
        constant, scaled = self.module.layout.gep_offset(gep.element_type, gep.gep_indices)
        total = nodes.number(nodes.index_type, constant)
        for index, scale in scaled:
            total = nodes.binary("add", nodes.binary("mul", nodes.to_index(self._node(index)), scale), total)
        return total

    def _safe_divisor(self, divisor: Node) -> Node:
        """Items outside the mask divide too."""
        nodes = self.nodes
        if divisor.table is not None and divisor.table.all():
            return divisor
        if isinstance(divisor.type, VectorType):
            parts = [self._safe_divisor(part) for part in self._elements(divisor)]
            return self._vector(divisor.type, parts)
        divisor = nodes.pure("freeze", divisor.type, divisor)
        is_zero = nodes.pure("icmp", I1, divisor, nodes.number(divisor.type, 0), flags=("eq",))
        return nodes.select(is_zero, nodes.number(divisor.type, 1), divisor)

    def _elements(self, vector: Node) -> list[Node]:
        assert isinstance(vector.type, VectorType)
        lanes = (self.nodes.number(I32, lane) for lane in range(vector.type.count))
        return [self.nodes.pure("extractelement", vector.type.element, vector, lane) for lane in lanes]

    def _vector(self, type_: VectorType, elements: list[Node]) -> Node:
        vector = self.nodes.leaf(undef(type_))
        for lane, element in enumerate(elements):
            vector = self.nodes.pure("insertelement", type_, vector, element, self.nodes.number(I32, lane))
        return vector

    def _parts(self, type_: Type, pointer: Node, align: int) -> list[tuple[Node, int]]:
        """The address and the alignment of each element, where a vector in local memory is taken apart."""
        if not (isinstance(type_, VectorType) and pointer.table is not None):
            return []
        bits = self.module.layout.bits_of(type_.element)
        offsets = range(0, type_.count * bits // 8, bits // 8) if bits in (8, 16, 32, 64) else ()
        return [(self.nodes.offset(pointer, offset), _aligned(align, offset)) for offset in offsets]

    def _load(self, type_: Type, pointer: Node, align: int) -> Node:
        if isinstance(type_, VectorType) and (parts := self._parts(type_, pointer, align)):
            return self._vector(type_, [self._load(type_.element, *part) for part in parts])
        is_regular = pointer.array and pointer.array not in self._scattered and not self._in_rolled_loop
        if is_regular and pointer.table is None and (cases := cases_of(self.nodes, pointer)):
            return self._load_in_cases(type_, cases, align)
        load = Node("load", type_, (pointer,), max(pointer.varies, Varies.BY_GROUP), number=align)
        if load.varies < Varies.BY_ITEM and isinstance(type_, IntType) and type_.bits <= 64:
            # What a group reads for itself is not likely to be round, nor always above or below an id.
            numbers = [[_SAMPLE_ARGUMENT]] * 3 if pointer.varies == Varies.NEVER else [[1], [_SAMPLE_ARGUMENT + 1], [1]]
            load.sample = np.array(numbers, np.uint64) & table_of(-1, type_.bits)
        return self.nodes.step(load)

    def _load_in_cases(self, type_: Type, cases: list[tuple[Node, Node]], align: int) -> Node:
        """One load at an unknown address would keep the whole array in memory."""
        nodes, mask, loads = self.nodes, self.nodes.mask, []
        for test, pointer in cases:
            nodes.mask = nodes.narrowed(mask, test, True)
            loads.append((test, self._load(type_, pointer, align)))
        nodes.mask = mask
        return reduce(lambda rest, case: nodes.select(case[0], case[1], rest), loads[1:], loads[0][1])

    def _store(self, value: Node, pointer: Node, align: int) -> None:
        if pointer.table is None:
            self._scattered.add(pointer.array)
        if parts := self._parts(value.type, pointer, align):
            for element, part in zip(self._elements(value), parts, strict=True):
                self._store(element, *part)
        else:
            self.nodes.step(Node("store", VOID, (value, pointer), Varies.BY_ITEM, number=align))


def _aligned(align: int, offset: int) -> int:
    return (align | offset) & -(align | offset)

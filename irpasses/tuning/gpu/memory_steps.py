"""Writes the loads and stores of a group program for all lanes, several steps at once where they are adjacent."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import partial
from math import prod

import numpy as np

from irpasses.ir import Space, Value
from irpasses.ir.types import space_of
from irpasses.ir.walks import reachable
from irpasses.tuning.gpu.accesses import Access, Accesses
from irpasses.tuning.gpu.forwarding import Lane
from irpasses.tuning.gpu.group_program import ACTIONS, Node, Step, Varies
from irpasses.tuning.gpu.lanes import Lanes
from irpasses.tuning.gpu.nodes import may_be_local, may_overlap
from irpasses.tuning.gpu.tables import rows_of
from irpasses.tuning.gpu.thread_code import TRUE

_MOST_LOADS_AT_ONCE, _MOST_EARLY = 64, 4


class MemorySteps:
    def __init__(self, lanes: Lanes, warp: int) -> None:
        self.lanes, self.code, self.module, self.warp = lanes, lanes.code, lanes.module, warp
        self.accesses = Accesses(lanes.code)
        self._writes = {True: 0, False: 0}
        """A count of what may have changed local memory, and any other. Until it moves, a load is not repeated."""

    def note_writes(self, local: bool, other: bool) -> None:
        self._writes[True] += local
        self._writes[False] += other

    def _access(self, node: Node, lane: int) -> Access:
        assert node.mask
        layout, samples = self.lanes.layout, None
        if node.pointer.sample is not None:
            care = self.lanes.members(node.mask.items)[lane] | (node.varies < Varies.BY_ITEM)
            warp = slice(first := int(care.argmax()) // self.warp * self.warp, first + self.warp)
            items = layout.items[lane, warp][care[warp]]
            own, following, _ = rows_of(node.pointer.sample, prod(layout.size))[:, items]
            apart = self.lanes.local.paddings[node.pointer.array].size if node.pointer.array else following - own
            samples = (own + np.arange(self.lanes.local.groups)[:, None] * apart).ravel()
        value = self.lanes.value(node.operands[0], lane) if node.opcode == "store" else None
        return Access(self.lanes.value(node.pointer, lane), node.accessed_type, node.number, samples, value)

    def loads_from(
        self, steps: Sequence[Step], position: int, done: Container[Node], waiting: list[Node]
    ) -> list[Node]:
        """A load, and the following ones that can be made at the same time, before the `waiting` stores."""
        first = steps[position]
        assert isinstance(first, Node) and first.mask
        batch, passed = [first], [store.pointer for store in waiting]
        most = 2 if first.is_known_access else max(_MOST_LOADS_AT_ONCE // len(self.lanes.all), 4)
        for step in steps[position + 1 : position + 8 * _MOST_LOADS_AT_ONCE]:
            if not isinstance(step, Node) or step.opcode in ("effect", "barrier") or len(batch) == most:
                break
            if step.opcode == "store":
                if first.is_known_access or may_overlap(first.pointer, step.pointer):
                    break
                passed.append(step.pointer)
            elif step.opcode == "load" and _kind(step) == _kind(first):
                is_alike = first.mask.equals(step.mask) and (step.varies == first.varies or not first.is_known_access)
                needs = steps_before([step], first.serial)
                if not is_alike or step in done or len(needs) > _MOST_EARLY or any(n.opcode in ACTIONS for n in needs):
                    break
                if not any(may_overlap(step.pointer, pointer) for pointer in passed):
                    batch.append(step)
        return batch

    def load(self, loads: list[Node]) -> None:
        if loads[0].is_known_access:
            self._load_known(loads)
        else:
            self._load(loads)

    def _load_known(self, loads: list[Node]) -> None:
        for lane in self.lanes.of_step(loads[0]):
            for load, value in zip(
                loads, self.lanes.local.load(loads, lane, partial(self.lanes.makes, loads[0], lane)), strict=True
            ):
                self.lanes.define(load, lane, value)

    def _load(self, loads: list[Node]) -> None:
        code = self.code
        keys: dict[Lane, object] = {}
        takers: dict[object, list[Lane]] = defaultdict(list)
        for load in loads:
            space = space_of(load.pointer.type)
            version = self._writes[True] * may_be_local(load.pointer), self._writes[False] * (space != Space.LOCAL)
            for lane in self.lanes.of_step(load):
                takers[self.lanes.value(load.pointer, lane), load.type, version].append((load, lane))
        wanted: dict[Value, dict[object, Access]] = defaultdict(dict)
        for key, own in takers.items():
            runs = TRUE if code.recall((key, TRUE)) else code.any_of([self.lanes.makes(*lane) for lane in own])
            keys |= dict.fromkeys(own, (key, runs))
            if code.recall((key, runs)) is None:
                wanted[runs][key, runs] = self._access(*own[0])
        for runs, accesses in wanted.items():
            values = code.either(runs, partial(self.accesses.emit, list(accesses.values())))
            for place, value in zip(accesses, values, strict=True):
                code.remember(place, value)
        for (load, lane), place in keys.items():
            self.lanes.define(load, lane, code.recall(place))

    def may_delay(self, stores: list[Node], step: Node) -> bool:
        """Whether `step` is a load that `stores` cannot change, or a store just beside them, to be made at once."""
        last = stores[-1]
        assert last.mask
        if step.opcode == "load":
            return not may_overlap(last.pointer, step.pointer)
        if step.opcode != "store" or not last.mask.equals(step.mask) or step.is_known_access != last.is_known_access:
            return False
        size = self.module.layout.size_of(last.accessed_type)
        if last.pointer.table is not None and step.pointer.table is not None:
            return last.pointer.array == step.pointer.array and bool(
                (step.pointer.table - last.pointer.table == size).all()
            )
        pairs = (
            [self.code.split(self.lanes.value(s.pointer, lane)) for s in (last, step)]
            for lane in self.lanes.of_step(step)
        )
        return all(second == (first[0], first[1] + size) for first, second in pairs)

    def store(self, stores: list[Node]) -> None:
        mask, pointer, lanes = stores[0].mask, stores[0].pointer, self.lanes.of_step(stores[0])
        assert mask
        self.note_writes(may_be_local(pointer), space_of(pointer.type) != Space.LOCAL)
        if stores[0].is_known_access:
            self.lanes.local.store(
                [((s, n), self.lanes.value(s.operands[0], n), self.lanes.holds(mask, n)) for s in stores for n in lanes]
            )
            return
        by_condition: dict[Value, list[Access]] = defaultdict(list)
        for lane in lanes:
            by_condition[self.lanes.runs(mask, lane)] += (self._access(store, lane) for store in stores)
        for runs, accesses in by_condition.items():
            self.code.either(runs, partial(self.accesses.emit, accesses))


def steps_before(loads: list[Node], serial: int) -> list[Node]:
    """In order, those from `serial` on that the addresses need, up to any that is more than arithmetic."""

    def inputs(node: Node) -> Iterable[Node]:
        return () if node.opcode in ACTIONS else (operand for operand in node.operands if operand.serial >= serial)

    needed = reachable((load.pointer for load in loads if load.pointer.serial >= serial), inputs)
    return sorted((node for node in needed if node.mask), key=lambda node: node.serial)


def _kind(load: Node) -> tuple[bool, int | None]:
    return load.is_known_access, space_of(load.pointer.type)

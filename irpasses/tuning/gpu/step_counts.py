"""Counts the copies of steps that a layout needs, without writing its code."""

from collections import defaultdict
from collections.abc import Iterator
from math import prod

import numpy as np

from irpasses.ir import Instruction
from irpasses.tuning.gpu.group_program import GroupProgram, Node, Varies, nodes_in
from irpasses.tuning.gpu.layout import Layout
from irpasses.tuning.gpu.prices import price_of

_ALL = frozenset(range(3))


class StepCounts:
    """Lanes share a step if their ids agree in the dimensions that it depends on. Idle lanes need none."""

    def __init__(self, program: GroupProgram) -> None:
        self._size, self._dimensions = program.size, dict[Node, frozenset[int]]()
        self._prices: dict[tuple[bytes, frozenset[int]], list[float]] = defaultdict(list)
        for step in (step for step in nodes_in(program.steps) if not step.is_known_access):  # those may vanish
            assert step.mask
            price = sum(price_of(step.source)) if isinstance(step.source, Instruction) else 1
            self._prices[step.mask.items.tobytes(), self._of(step)].append(price)

    def _of(self, node: Node) -> frozenset[int]:
        if node not in self._dimensions:
            self._dimensions[node] = self._find(node) if node.varies == Varies.BY_ITEM else frozenset()
        return self._dimensions[node]

    def _find(self, node: Node) -> frozenset[int]:
        if node.table is not None:
            table = np.broadcast_to(node.table, prod(self._size)).reshape(self._size[::-1])
            return frozenset(d for d in _ALL if np.diff(table, axis=2 - d).any())
        if not node.operands or node.opcode == "effect":
            return _ALL
        return frozenset().union(*map(self._of, node.operands))

    def _counts(self, layout: Layout) -> Iterator[tuple[int, list[float]]]:
        for (items, dimensions), prices in self._prices.items():
            busy = layout.members(np.frombuffer(items, bool)).any(axis=1)
            yield len({*map(tuple, layout.ids[sorted(dimensions), :, 0].T[busy].tolist())}), prices

    def in_thread(self, layout: Layout) -> int:
        return sum(count * len(prices) for count, prices in self._counts(layout))

    def work(self, layout: Layout) -> float:
        """The instructions of all threads."""
        return sum(count * sum(prices) for count, prices in self._counts(layout)) * layout.thread_count

"""Looks for a group and an item that show a fault of a launch."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from irpasses.checks.launch.intervals import Box, Evaluation, Impossible, Interval
from irpasses.checks.launch.summary import IDS, Access, Summary
from irpasses.checks.report import Variable
from irpasses.ir.walks import reachable

_MAX_BOXES = 200
"""For one search. Halving finds a fault of a linear index in two boxes for each bit of the ids."""
_ANY_ITERATION = 0, 1 << 64

Ranges = Mapping[tuple[str, int], Interval]
"""Of some launches: an interval for each leaf's operation and number."""


def ranges_of(groups: tuple[int, ...], size: tuple[int, ...]) -> dict[tuple[str, int], Interval]:
    """Without the arguments. Sizes are in OpenCL's order."""
    ranges = {}
    for id_, extent, counts in (("group_id", "group_count", groups), ("local_id", "local_size", size)):
        for dimension, count in enumerate((*counts, 1, 1)[:3]):
            ranges[id_, dimension], ranges[extent, dimension] = (0, count - 1), (count, count)
    return ranges


class GaveUp(Exception):
    """The intervals are too coarse to find a fault, or to rule one out."""


class Witness(NamedTuple):
    """Ids are x, y and z."""

    group: tuple[int, ...]
    item: tuple[int, ...]
    offset: int


class Search:
    """For one access. `overrun` and `collision` need a single value for each argument."""

    def __init__(self, summary: Summary, access: Access) -> None:
        self.access, self._nodes = access, summary.nodes
        used = reachable([access.offset, *access.conditions], lambda position: summary.nodes[position].operands)
        nodes = {position: summary.nodes[position] for position in used}
        self._leaves = {
            position: (operation, number)
            for position, (operation, operands, number) in nodes.items()
            if operation == "iteration" or not (operands or operation == "constant")
        }
        self.arguments = [number for operation, number in self._leaves.values() if operation == "argument"]
        ids = ((IDS.index(kind), -number, position) for position, (kind, number) in self._leaves.items() if kind in IDS)
        self._ids = [position for *_, position in sorted(ids)]
        self._latest: tuple[Box | None, Interval | None] = None, None

    def stays_inside(self, variable: Variable, ranges: Ranges) -> bool:
        """A quick proof, which may fail for an access that does."""
        box, (earlier, offsets) = self._box(ranges), self._latest
        if box != earlier:
            evaluation = self._evaluate(box)
            offsets = evaluation.of(self.access.offset) if evaluation else None
            self._latest = box, offsets
        return not offsets or self._fits(offsets, variable)

    def overrun(self, variable: Variable, ranges: Ranges) -> Witness | None:
        found = self._first(self._box(ranges), variable)
        return found and self._witness(*found)

    def collision(self, ranges: Ranges) -> tuple[Witness, Witness] | None:
        """The first item that makes the access, and another that makes it at the same address in the same iteration."""
        if not (found := self._first(self._box(ranges), None)):
            return None
        point, offset = found
        first = self._witness(point, offset)
        for other in self._neighbours(first, ranges):
            moved = dict(point)
            for position, (kind, dimension) in self._leaves.items():
                if kind in ("group_id", "local_id"):
                    moved[position] = ((other.group if kind == "group_id" else other.item)[dimension],) * 2
            evaluation = self._evaluate(moved)
            if evaluation and evaluation.of(self.access.offset) == (offset, offset):
                return first, other
        return None

    def _neighbours(self, first: Witness, ranges: Ranges) -> Iterator[Witness]:
        """Those at a power of two along one dimension."""

        def moved(ids: tuple[int, ...], kind: str) -> Iterator[tuple[int, ...]]:
            for dimension, own in enumerate(ids):
                for bit in range((ranges[kind, dimension][1] - own).bit_length()):
                    yield *ids[:dimension], own + (1 << bit), *ids[dimension + 1 :]

        yield from (first._replace(item=item) for item in moved(first.item, "local_id"))
        if self.access.variable.space == "global":
            yield from (first._replace(group=group) for group in moved(first.group, "group_id"))

    def _box(self, ranges: Ranges) -> Box:
        leaves = self._leaves.items()
        return {position: _ANY_ITERATION if leaf[0] == "iteration" else ranges[leaf] for position, leaf in leaves}

    def _fits(self, offsets: Interval, variable: Variable) -> bool:
        return variable.start <= offsets[0] and offsets[1] + self.access.size <= variable.start + variable.size

    def _evaluate(self, box: Box) -> Evaluation | None:
        """None if the access does not happen in `box`."""
        evaluation = Evaluation(self._nodes, box)
        try:
            for condition in self.access.conditions:
                evaluation.assume(condition)
            evaluation.of(self.access.offset)
        except Impossible:
            return None
        return evaluation

    def _first(self, whole: Box, variable: Variable | None) -> tuple[Box, int] | None:
        """The lowest ids at which the access happens, outside `variable` if that is given; and the offset there."""
        pending = [whole]
        for _ in range(_MAX_BOXES):
            if not pending:
                return None
            evaluation = self._evaluate(box := pending.pop())
            if not evaluation or (variable and self._fits(evaluation.of(self.access.offset), variable)):
                continue
            if all(box[position][0] == box[position][1] for position in self._ids):
                return box, evaluation.of(self.access.offset)[0]
            narrowed = {position: evaluation.of(position) for position in self._ids}
            if not variable and box is whole:  # the lowest corner will usually do
                pending += {**box}, {**box, **{position: (low, low) for position, (low, _) in narrowed.items()}}
            else:
                pending += ({**box, **half} for half in _halves(narrowed))
        raise GaveUp

    def _witness(self, point: Box, offset: int) -> Witness:
        ids = {leaf: point[position][0] for position, leaf in self._leaves.items()}
        group, item = (tuple(ids.get((kind, n), 0) for n in range(3)) for kind in ("group_id", "local_id"))
        return Witness(group, item, offset)


def _halves(box: Box) -> list[Box]:
    """The upper one first. A single point is not split."""
    for position, (low, high) in box.items():
        if low < high:
            middle = (low + high) // 2
            return [{**box, position: (middle + 1, high)}, {**box, position: (low, middle)}]
    return [box]

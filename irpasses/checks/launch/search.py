"""Looks for a group and an item that show a fault of a launch."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from irpasses.checks.launch.intervals import Box, Evaluation, Impossible, Interval
from irpasses.checks.launch.summary import IDS, Access, Node, Summary
from irpasses.checks.report import Variable
from irpasses.ir.walks import reachable

_MAX_BOXES = 200
"""For one access. Halving finds a fault of a linear index in two boxes for each bit of the ids."""
_ANY_ITERATION = 0, 1 << 64


class GaveUp(Exception):
    """The intervals are too coarse to find a fault, or to rule one out."""


class Witness(NamedTuple):
    """Ids are in OpenCL's order."""

    group: tuple[int, ...]
    item: tuple[int, ...]
    offset: int


class Search:
    """For one access, in launches of one size. `numbers` have an interval for each of `arguments`."""

    def __init__(self, summary: Summary, access: Access, groups: tuple[int, ...], size: tuple[int, ...]) -> None:
        """Sizes are in OpenCL's order."""
        self.access, self._nodes, self._dimensions = access, summary.nodes, len(groups)
        nodes = self._nodes
        used = reachable([access.offset, *access.conditions], lambda position: nodes[position].operands)
        self.arguments = {
            position: nodes[position].number for position in used if nodes[position].operation == "argument"
        }
        """Each one's node, and its position among the launch's values."""
        self._ids = sorted(
            (position for position in used if nodes[position].operation in IDS),
            key=lambda position: (IDS.index(nodes[position].operation), -nodes[position].number),
        )
        self._counts = {"group": (*groups, 1, 1), "local": (*size, 1, 1)}
        self._box = {position: found for position in used if (found := self._range_of(nodes[position]))}

    def _range_of(self, node: Node) -> Interval | None:
        if node.operation == "iteration":
            return _ANY_ITERATION
        scope, _, what = node.operation.partition("_")
        if scope not in self._counts:
            return None
        count = self._counts[scope][node.number]
        return (0, count - 1) if what == "id" else (count, count)

    def stays_inside(self, variable: Variable, numbers: Mapping[int, Interval]) -> bool:
        """A quick proof, which may fail for an access that does."""
        return not self._evaluate(self._whole(numbers), variable)

    def overrun(self, variable: Variable, numbers: Mapping[int, Interval]) -> Witness | None:
        found = self._first(self._whole(numbers), variable)
        return found and self._witness(*found)

    def collision(self, numbers: Mapping[int, Interval]) -> tuple[Witness, Witness] | None:
        """The first item that makes the access, and another that makes it at the same address in the same iteration."""
        if not (found := self._first(self._whole(numbers), None)):
            return None
        point, offset = found
        first = self._witness(point, offset)
        for other in self._neighbours(first):
            moved = dict(point)
            for position in self._ids:
                operation, _, dimension = self._nodes[position]
                if operation != "iteration" and dimension < self._dimensions:
                    moved[position] = ((other.group if operation == "group_id" else other.item)[dimension],) * 2
            evaluation = self._evaluate(moved, None)
            if evaluation and evaluation.of(self.access.offset) == (offset, offset):
                return first, other
        return None

    def _neighbours(self, first: Witness) -> Iterator[Witness]:
        """Those at a power of two along one dimension."""

        def moved(ids: tuple[int, ...], counts: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            for dimension, (own, count) in enumerate(zip(ids, counts, strict=False)):
                for bit in range((count - 1 - own).bit_length()):
                    yield *ids[:dimension], own + (1 << bit), *ids[dimension + 1 :]

        yield from (first._replace(item=item) for item in moved(first.item, self._counts["local"]))
        if self.access.variable.space == "global":
            yield from (first._replace(group=group) for group in moved(first.group, self._counts["group"]))

    def _whole(self, numbers: Mapping[int, Interval]) -> Box:
        return self._box | {position: numbers[argument] for position, argument in self.arguments.items()}

    def _evaluate(self, box: Box, variable: Variable | None) -> Evaluation | None:
        """None if the access does not happen in `box`, or stays inside `variable` there."""
        evaluation = Evaluation(self._nodes, box)
        try:
            for condition in self.access.conditions:
                evaluation.assume(condition)
            low, high = evaluation.of(self.access.offset)
        except Impossible:
            return None
        if variable and variable.start <= low and high + self.access.size <= variable.start + variable.size:
            return None
        return evaluation

    def _first(self, whole: Box, variable: Variable | None) -> tuple[Box, int] | None:
        """The lowest ids that `_evaluate` does not rule out, and the offset there."""
        pending = [whole]
        for _ in range(_MAX_BOXES):
            if not pending:
                return None
            box = pending.pop()
            if not (evaluation := self._evaluate(box, variable)):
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
        ids = {self._nodes[position][::2]: point[position][0] for position in self._ids}
        dimensions = range(self._dimensions)
        group, item = (tuple(ids.get((leaf, n), 0) for n in dimensions) for leaf in ("group_id", "local_id"))
        return Witness(group, item, offset)


def _halves(box: Box) -> list[Box]:
    """The upper one first. A single point is not split."""
    for position, (low, high) in box.items():
        if low < high:
            middle = (low + high) // 2
            return [{**box, position: (middle + 1, high)}, {**box, position: (low, middle)}]
    return [box]

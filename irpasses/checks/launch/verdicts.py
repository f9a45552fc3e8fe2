"""Judges the launches of one kernel at one size, and remembers what has passed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from irpasses.checks.launch.intervals import Interval
from irpasses.checks.launch.search import GaveUp, Search, Witness
from irpasses.checks.launch.summary import Access, Summary
from irpasses.checks.report import Mistake, Variable, ids, race_remedy

_MAX_GIVEN_UP = 4
"""After so many searches without an answer, the kernel is taken to be beyond them."""
_GROWTH = (2**6, 1, 2**-2, 2**-4, 2**-6, 2**-9, 0)
"""How far a range of numbers is stretched past a new one, in multiples of its length, best first."""


class Verdicts:
    def __init__(
        self, summary: Summary, groups: tuple[int, ...], size: tuple[int, ...], measure: Callable[[Variable], Variable]
    ) -> None:
        """Sizes are in OpenCL's order. `measure` fills in the size of an argument."""
        self._searches = {
            Search(summary, access, groups, size): measure(access.variable) for access in summary.accesses
        }
        self.arguments = sorted({position for search in self._searches for position in search.arguments.values()})
        """The positions of the values that a verdict depends on."""
        self._safe: list[tuple[int, int, int]] = []
        """A position and a range for each of those, within which no launch overruns. Empty at first."""
        self._given_up = 0

    def covers(self, values: Sequence[int]) -> bool:
        for position, low, high in self._safe:
            if not low <= values[position] <= high:
                return False
        return bool(self._safe)

    def mistake(self, values: Sequence[int]) -> Mistake | None:
        numbers = {position: (int(values[position]),) * 2 for position in self.arguments}
        for search, variable in [*self._searches.items()]:
            if self._given_up >= _MAX_GIVEN_UP:
                break
            try:
                if witness := search.overrun(variable, numbers):
                    return _overrun(search.access, variable, witness)
                if search.access.verb == "update" and (pair := search.collision(numbers)):
                    return _race(search.access, variable, *pair)
            except GaveUp:
                self._searches.pop(search, None)
                self._given_up += 1
        self._widen(numbers)
        return None

    def _widen(self, numbers: Mapping[int, Interval]) -> None:
        """A number that changes with each call, such as an offset, then needs no new verdict."""
        old = {position: (low, high) for position, low, high in self._safe}
        for growth in _GROWTH if old else ():
            ranges = {position: _stretched(old[position], new, growth) for position, (new, _) in numbers.items()}
            if self._holds_for(ranges):
                numbers = ranges
                break
        self._safe = [(position, low, high) for position, (low, high) in numbers.items()]

    def _holds_for(self, ranges: Mapping[int, Interval]) -> bool:
        searches = [*self._searches.items()] if self._given_up < _MAX_GIVEN_UP else []
        if not all(search.stays_inside(variable, ranges) for search, variable in searches):
            return False
        corners = [{position: (ends[end],) * 2 for position, ends in ranges.items()} for end in (0, 1)]
        updates = (search for search, _ in searches if search.access.verb == "update")
        with suppress(GaveUp):
            return not any(search.collision(corner) for search in updates for corner in corners)
        return True


def _stretched(old: Interval, new: int, growth: float) -> Interval:
    low, high = min(old[0], new), max(old[1], new)
    more = int((high - low) * growth)
    return low - more * (new < old[0]), high + more * (new > old[1])


def _overrun(access: Access, variable: Variable, witness: Witness) -> Mistake:
    verb = "read" if access.verb == "read" else "write"
    who = f"item {ids(witness.item)} of group {ids(witness.group)}"
    remedy = {
        "global": "pass a larger array, launch fewer groups, or test the index in the kernel",
        "local": "make the array larger, use a smaller group_size, or test the index in the kernel",
    }.get(variable.space, "make the array larger, or test the index in the kernel")
    return Mistake(f"{who} would {verb} {variable.overrun(witness.offset, access.size)}", remedy, (access.place,))


def _race(access: Access, variable: Variable, first: Witness, second: Witness) -> Mistake:
    is_between_groups = first.group != second.group
    who = f"items {ids(first.item)} and {ids(second.item)} of group {ids(first.group)}"
    who = f"groups {ids(first.group)} and {ids(second.group)}" if is_between_groups else who
    cause = f"{who} would both update {variable.element(first.offset)}, which is a race"
    return Mistake(cause, race_remedy(variable, is_between_groups), (access.place,))

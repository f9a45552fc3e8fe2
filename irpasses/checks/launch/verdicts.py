"""Judges a kernel's launches, and remembers what has passed."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from irpasses.checks.launch.intervals import Interval
from irpasses.checks.launch.search import GaveUp, Ranges, Search, Witness, ranges_of
from irpasses.checks.launch.summary import Access, Summary
from irpasses.checks.report import Mistake, Variable, ids, race_remedy

_MAX_GIVEN_UP = 4
"""After so many searches without an answer, an access is taken to be beyond them, and so is the rest of a launch."""
_MAX_RACE_SEARCHES = 32
"""For each access. A race shows in the first launches, and a program whose sizes keep changing must not pay on."""
_GROWTH = (2**6, 1, 2**-2, 2**-4, 2**-6, 2**-9, 0)
"""How far a range of numbers is stretched past a new one, in multiples of its length, best first."""


class Judge:
    """Of one kernel."""

    def __init__(self, summary: Summary) -> None:
        self.searches = [Search(summary, access) for access in summary.accesses]
        self.arguments = sorted({position for search in self.searches for position in search.arguments})
        """The positions of the values that a verdict depends on."""
        self.given_up, self.race_searches = Counter[Search](), Counter[Search]()


class Verdicts:
    """For the launches of one size on arrays of one layout."""

    def __init__(
        self, judge: Judge, groups: tuple[int, ...], size: tuple[int, ...], measure: Callable[[Variable], Variable]
    ) -> None:
        """Sizes are in OpenCL's order. `measure` fills in the size of an argument."""
        self._judge, self._sizes, self._dimensions = judge, ranges_of(groups, size), len(groups)
        measured = {variable: measure(variable) for variable in {own.access.variable for own in judge.searches}}
        self._variables = {search: measured[search.access.variable] for search in judge.searches}
        self._safe: list[tuple[int, int, int]] = []
        """A position and a range for each argument that matters, within which no launch overruns. Empty at first."""

    def covers(self, values: Sequence[int]) -> bool:
        for position, low, high in self._safe:
            if not low <= values[position] <= high:
                return False
        return bool(self._safe)

    def mistake(self, values: Sequence[int]) -> Mistake | None:
        numbers = {position: (int(values[position]),) * 2 for position in self._judge.arguments}
        ranges, given_up = self._ranges(numbers), 0
        for search, variable in self._worth_searching():
            try:
                if not search.stays_inside(variable, ranges) and (witness := search.overrun(variable, ranges)):
                    return _overrun(search.access, variable, self._shortened(witness))
                if pair := self._collision(search, ranges):
                    return _race(search.access, variable, *map(self._shortened, pair))
            except GaveUp:
                self._judge.given_up[search] += 1
                if (given_up := given_up + 1) == _MAX_GIVEN_UP:
                    break
        self._widen(numbers)
        return None

    def _ranges(self, numbers: Mapping[int, Interval]) -> Ranges:
        return self._sizes | {("argument", position): interval for position, interval in numbers.items()}

    def _worth_searching(self) -> list[tuple[Search, Variable]]:
        given_up = self._judge.given_up
        return [pair for pair in self._variables.items() if given_up.get(pair[0], 0) < _MAX_GIVEN_UP]

    def _collision(self, search: Search, ranges: Ranges) -> tuple[Witness, Witness] | None:
        if search.access.verb != "update" or self._judge.race_searches[search] >= _MAX_RACE_SEARCHES:
            return None
        pair = search.collision(ranges)
        self._judge.race_searches[search] += not pair
        return pair

    def _shortened(self, witness: Witness) -> Witness:
        return Witness(witness.group[: self._dimensions], witness.item[: self._dimensions], witness.offset)

    def _widen(self, numbers: Mapping[int, Interval]) -> None:
        """A number that changes with each call, such as an offset, then needs no new verdict."""
        old = {position: (low, high) for position, low, high in self._safe}
        for growth in _GROWTH if old else ():
            wider = {position: _stretched(old[position], new, growth) for position, (new, _) in numbers.items()}
            if self._holds_for(wider):
                numbers = wider
                break
        self._safe = [(position, low, high) for position, (low, high) in numbers.items()]

    def _holds_for(self, numbers: Mapping[int, Interval]) -> bool:
        searches, ranges = self._worth_searching(), self._ranges(numbers)
        if not all(search.stays_inside(variable, ranges) for search, variable in searches):
            return False
        corners = [self._ranges({position: (ends[end],) * 2 for position, ends in numbers.items()}) for end in (0, 1)]
        try:
            return not any(self._collision(search, corner) for search, _ in searches for corner in corners)
        except GaveUp:
            return False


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

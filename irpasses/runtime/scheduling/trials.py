"""Times a kernel's real calls with the cost model's schedule and with its rivals. No call runs twice."""

from collections import deque
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, NamedTuple

from irpasses.runtime.backend import Event, Launch

SHORTEST_NS = 20_000
"""A shorter launch is mostly overhead, which no schedule changes."""
_FIRST_LAUNCHES = 4
"""A rival may be far slower, so a launch that is made only a few times never risks it."""
_ORDER = (1, 0, 0, 1, 1, 0, 0, 1)
"""Whether the rival runs. Taking turns would set one against the other's half of calls that alternate."""
_MOST_UNTIMED = 4096
_MOST_PENDING = 16


class Rules(NamedTuple):
    after_ns: int
    """How long the kernel must have run before its rivals are asked for."""
    margin: float
    """The share of the model's time that a rival must stay under."""
    tries: int
    """The first launches of each rival, of which the fastest counts."""


ON_A_CPU = Rules(500_000_000, 0.9, 1)
"""The rivals are compiled once the kernel has run for about as long as that takes."""
ON_A_GPU = Rules(0, 0.98, 2)
"""The rivals are there already. The times are steady, but for a launch that another process interrupts."""


class Trial:
    """A `Launch` that is used until it has a verdict, which it hands to `decide` with the launch to use from then on.

    The verdict is the name of the rival that won, "" if none did, or None if the launches cannot tell. Each rival first
    runs once or twice, which is enough to see most lose. The fastest then takes turns with the model's launch.
    """

    def __init__(
        self,
        model: Launch,
        rivals: Callable[[], dict[str, Launch]],
        rules: Rules,
        elapsed: Callable[[Any], int | None],
        is_capturing: Callable[[list[Any]], bool],
        decide: Callable[[Launch, str | None], None],
    ) -> None:
        """`is_capturing` tells from a launch's owners whether it goes into a graph, which would keep a rival."""
        self._usual, self._find_rivals, self._rules, self._elapsed, self._decide = model, rivals, rules, elapsed, decide
        self._lock, self._is_over, self._is_capturing = Lock(), False, is_capturing
        self._pending: deque[tuple[Event, list[int]]] = deque()
        self._count = 0
        self._rivals: dict[str, Launch] = {}
        self._first_times: dict[str, list[int]] = {"": []}
        self._untried: deque[str] = deque()
        self._finalist = ""
        self._turns = deque(_ORDER)
        self._times: tuple[list[int], list[int]] = [], []

    def __call__(self, values: list[Any], owners: list[Any], wait_for: Sequence[Any], queue: Any) -> Event:
        # Calls from several threads would disturb each other's times.
        if self._is_capturing(owners) or not self._lock.acquire(blocking=False):
            return self._usual(values, owners, wait_for, queue)
        try:
            launch, times = self._next()
            event = launch(values, owners, wait_for, queue)
            if times is not None:
                self._pending.append((event, times))
            return event
        finally:
            self._lock.release()

    def _next(self) -> tuple[Launch, list[int] | None]:
        """The launch to use, and where its time goes."""
        while self._pending and (time := self._elapsed(self._pending[0][0])) is not None:
            self._pending.popleft()[1].append(time)
        self._count += 1
        if self._is_over:
            return self._usual, None
        if self._rivals:
            self._judge()
        else:
            self._admit_rivals()
        if self._is_over or len(self._pending) >= _MOST_PENDING:
            return self._usual, None
        if not self._rivals:
            return self._usual, self._first_times[""] if len(self._first_times[""]) < _FIRST_LAUNCHES else None
        if self._untried:
            name = self._untried.popleft()
            return self._rivals[name], self._first_times.setdefault(name, [])
        if self._finalist and self._turns:
            turn = self._turns.popleft()
            return self._rivals[self._finalist] if turn else self._usual, self._times[turn]
        return self._usual, None

    def _admit_rivals(self) -> None:
        times = sorted(self._first_times[""])
        if len(times) < _FIRST_LAUNCHES:
            if self._count > _MOST_UNTIMED:  # as on a queue without profiling
                self._end(None)
        elif (usual := times[len(times) // 2]) < SHORTEST_NS:
            self._end(None)
        elif usual * self._count >= self._rules.after_ns:
            self._rivals = self._find_rivals()
            self._untried += [*self._rivals] * self._rules.tries
            if not self._rivals:
                self._end(None)

    def _judge(self) -> None:
        """A call's work may depend on its values, so the rival must win at each rank of time but the slowest."""
        first, margin, (model, rival) = self._first_times, self._rules.margin, map(sorted, self._times)
        if not self._finalist and all(len(first.get(name, ())) == self._rules.tries for name in self._rivals):
            self._finalist = min(self._rivals, key=lambda name: min(first[name]))
            if min(first[self._finalist]) > margin * max(first[""]):
                self._end("")
        elif len(model) + len(rival) == len(_ORDER):
            has_won = all(theirs < margin * ours for ours, theirs in zip(model[:-1], rival[:-1], strict=True))
            self._end(self._finalist if has_won else "")

    def _end(self, verdict: str | None) -> None:
        self._is_over, self._usual = True, self._rivals[verdict] if verdict else self._usual
        self._pending.clear()
        self._decide(self._usual, verdict)

"""Times a kernel's real calls with the cost model's schedule and with a plain one. No call runs twice."""

from collections import deque
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, NamedTuple

from irpasses.runtime.backend import Event, Launch

WORTH_A_COMPILE_NS = 500_000_000
"""The rival is compiled once the kernel has run for about twice as long as that takes."""
SHORTEST_NS = 20_000
"""A shorter launch is mostly overhead, which no schedule changes."""
_FIRST_LAUNCHES = 4
"""The rival may be far slower, so a launch that is made only a few times never risks it."""
_ORDER = (1, 0, 0, 1, 1, 0, 0, 1)
"""Which of the two runs. Taking turns would set one against the other's half of calls that alternate."""
_MARGIN = 0.9
_MOST_UNTIMED = 4096
_MOST_PENDING = 16


class Rival(NamedTuple):
    launch: Callable[[], Launch | None]
    after_ns: int
    """How long the kernel must have run before that is called."""


class Trial:
    """A `Launch` that is used until it has a verdict, which it hands to `decide` with the launch to use from then on.

    The verdict is whether the rival won, or None if the launches cannot tell. The rival first runs once, which is
    enough to see most rivals lose.
    """

    def __init__(
        self,
        model: Launch,
        rival: Rival,
        elapsed: Callable[[Any], int | None],
        is_capturing: Callable[[list[Any]], bool],
        decide: Callable[[Launch, bool | None], None],
    ) -> None:
        """`is_capturing` tells from a launch's owners whether it goes into a graph, which would keep the rival."""
        self._launches, self._rival, self._elapsed, self._decide = [model], rival, elapsed, decide
        self._lock, self._is_over, self._is_capturing = Lock(), False, is_capturing
        self._pending: deque[tuple[Event, list[int]]] = deque()
        self._count = 0
        self._first_times: tuple[list[int], list[int]] = [], []
        self._turns = deque(_ORDER)
        self._times: tuple[list[int], list[int]] = [], []

    def __call__(self, values: list[Any], owners: list[Any], wait_for: Sequence[Any], queue: Any) -> Event:
        # Calls from several threads would disturb each other's times.
        if self._is_capturing(owners) or not self._lock.acquire(blocking=False):
            return self._launches[0](values, owners, wait_for, queue)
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
        model, rival = self._first_times
        if self._is_over:
            pass
        elif len(self._launches) == 2:
            self._judge()
        elif self._admits_rival():
            return self._launches[1], rival
        if not self._is_over and len(self._pending) < _MOST_PENDING:
            if len(model) < _FIRST_LAUNCHES:
                return self._launches[0], model
            if rival and self._turns:
                turn = self._turns.popleft()
                return self._launches[turn], self._times[turn]
        return self._launches[0], None

    def _admits_rival(self) -> bool:
        times = sorted(self._first_times[0])
        if len(times) < _FIRST_LAUNCHES:
            if self._count > _MOST_UNTIMED:  # as on a queue without profiling
                self._end(None)
        elif (usual := times[len(times) // 2]) < SHORTEST_NS:
            self._end(None)
        elif usual * self._count >= self._rival.after_ns:
            if rival := self._rival.launch():
                self._launches.append(rival)
            else:
                self._end(None)
        return len(self._launches) == 2

    def _judge(self) -> None:
        """A call's work may depend on its values, so the rival must win from its fastest launch to its slowest."""
        model, rival = map(sorted, self._times)
        if any(time > _MARGIN * max(self._first_times[0]) for time in self._first_times[1]):
            self._end(False)
        elif len(model) + len(rival) == len(_ORDER):
            self._end(all(theirs < _MARGIN * ours for ours, theirs in zip(model, rival, strict=True)))

    def _end(self, rival_won: bool | None) -> None:
        self._is_over, self._launches = True, [self._launches[bool(rival_won)]]
        self._pending.clear()
        self._decide(self._launches[0], rival_won)

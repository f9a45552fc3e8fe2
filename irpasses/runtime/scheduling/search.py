"""`Kernel.tune`: times the candidate schedules on copies of a call's arrays."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from time import perf_counter, perf_counter_ns
from typing import Any

import numpy as np
from tqdm import tqdm

from irpasses.errors import LoweringError
from irpasses.runtime.arguments.arrays import LARGEST_ALIGNMENT
from irpasses.runtime.arguments.spans import host_bytes, merged
from irpasses.runtime.backend import Event, FinishedEvent, Launch
from irpasses.runtime.errors import LaunchError, refusal
from irpasses.runtime.scheduling.scheduler import Scheduler
from irpasses.runtime.sizes import Request
from irpasses.tuning.schedule import Schedule, candidates

_SECONDS_EACH, _MOST_RUNS = 0.05, 100
_FINALISTS, _FINAL_ROUNDS = 3, 3
_MARGIN = 0.97
"""What a schedule must gain to replace the cost model's, which also suits other sizes."""
_Run = Callable[[], int]
"""Launches once, and gives the nanoseconds that it took."""


class Search:
    """Takes the place of a kernel's code: its launch runs the search, and leaves the call's arrays as they were."""

    def __init__(self, scheduler: Scheduler, found: list[Schedule]) -> None:
        self._scheduler, self.signature, self._found = scheduler, scheduler.signature, found

    @property
    def with_strides(self) -> "Search":
        return Search(self._scheduler.with_strides, self._found)

    def prepare(self, request: Request, settle: Callable[[Launch], None]) -> Launch:
        for slot in self.signature.slots:
            if slot.kind == "image" and not slot.is_const:
                raise refusal(slot.path, "is an image that the kernel writes", "supply a schedule rather than tune")
        if names := self.signature.variables:
            cause = f"timing '{self.signature.symbol}' could change the program-scope variable '{names[0]}'"
            raise LaunchError(cause, "make the variable const, or supply a schedule rather than tune")
        self._scheduler.note(request)
        return partial(self._search, request)

    def _search(
        self, request: Request, values: list[Any], owners: list[Any], wait_for: Sequence[Event], queue: Any
    ) -> Event:
        start, variants = perf_counter_ns(), self._scheduler.variants
        for event in wait_for:
            event.wait()
        runs: dict[Schedule, _Run] = {}
        times: dict[Schedule, int] = {}
        seen, tuning = set(), variants.tuning_on(request.backend)
        schedules = candidates(tuning) if tuning != "any" else [Schedule()]
        with suppress(LoweringError):
            entries = variants.entries(request, variants.options(request, "")) if tuning == "gpu" else []
            schedules += (Schedule.parse(entry.schedule) for entry in entries if entry.schedule)
        for schedule in tqdm(schedules, f"tuning {self.signature.symbol}", leave=False, unit="schedule"):
            options, launch = variants.options(request, str(schedule)), None
            with suppress(LoweringError):
                if (code := variants.digest(request, options)) not in seen:
                    seen.add(code)
                    launch = variants.launch(request, options)
            if launch:
                runs[schedule] = partial(_run_on_copies, request, launch, values, owners, queue)
                times[schedule] = _fastest(runs[schedule], min(times.values(), default=None))
        winner = _winner(runs, times) if len(times) > 1 else next(iter(times), Schedule())
        self._scheduler.keep(request, str(winner))
        self._found.append(Schedule.parse(self._scheduler.schedule_of(request)))
        return FinishedEvent(start, perf_counter_ns())


def _fastest(run: _Run, best: int | None = None) -> int:
    """The first run warms up. A schedule far behind the `best` gets no more than two."""
    times, deadline = [run(), run()], perf_counter() + _SECONDS_EACH
    while len(times) < _MOST_RUNS and perf_counter() < deadline and not (best and min(times) > 2 * best):
        times.append(run())
    return min(times)


def _winner(runs: dict[Schedule, _Run], times: dict[Schedule, int]) -> Schedule:
    """The best few run again in turns, since the machine's speed drifts while schedules compile."""
    finalists = {*sorted(times, key=times.__getitem__)[:_FINALISTS], *times.keys() & {Schedule()}}
    rounds = [{schedule: _fastest(runs[schedule]) for schedule in finalists} for _ in range(_FINAL_ROUNDS)]
    return min(finalists, key=lambda own: min(one[own] for one in rounds) * (_MARGIN if own == Schedule() else 1))


def _run_on_copies(request: Request, launch: Launch, values: list[Any], owners: list[Any], queue: Any) -> int:
    """Each run starts from the same data, since a sort, for one, would find it sorted."""
    values, owners = [*values], [*owners]
    for span in merged(request.arrays, values):
        if any(array.is_written for array in span.arrays):
            first = span.arrays[0]
            copy = _copy_on_host if first.is_on_host else request.backend.copy
            address, owner = copy(span.start, span.size, owners[request.arrays.index(first)])
            for array in span.arrays:
                values[array.position] += address - span.start
                owners[request.arrays.index(array)] = owner
    start = perf_counter_ns()
    event = launch(values, [*owners], (), queue)
    event.wait()
    return request.backend.elapsed(event) or perf_counter_ns() - start


def _copy_on_host(address: int, size: int, owner: Any) -> tuple[int, Any]:
    """It is aligned as the original is."""
    room = np.empty(size + LARGEST_ALIGNMENT, np.uint8)
    skipped = (address - room.ctypes.data) % LARGEST_ALIGNMENT
    room[skipped : skipped + size] = host_bytes(address, size)
    return room.ctypes.data + skipped, room

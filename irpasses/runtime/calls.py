"""The call of a kernel. All that depends only on its sizes and its arrays' layouts is checked and prepared once."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import combinations
from time import perf_counter_ns
from typing import Any, Protocol

import numpy as np

from irpasses.runtime import sizes
from irpasses.runtime.arguments.arrays import Location, is_instance
from irpasses.runtime.arguments.binding import AnyLeaf, Binding, Leaf, PlainLeaf
from irpasses.runtime.arguments.memory import NeedsStrides
from irpasses.runtime.arguments.parameters import Parameters
from irpasses.runtime.backend import Event, FinishedEvent, Launch
from irpasses.runtime.errors import ArgumentError
from irpasses.runtime.placement import Placement
from irpasses.runtime.signature import Signature
from irpasses.runtime.sizes import Request, Size
from irpasses.support.forks import delaying_forks

_MAX_PREPARED = 1024


class KernelCode(Protocol):
    """The code of one kernel, for any back end and size."""

    @property
    def signature(self) -> Signature: ...

    @property
    def with_strides(self) -> "KernelCode":
        """The same kernel, whose accessors take strides if they can. It is slower, so it serves only such calls."""

    def prepare(self, request: Request, settle: Callable[[Launch], None]) -> Launch:
        """`settle` may be given another launch later, to use from then on."""


class PreparedCall:
    """Positions count among a launch's values."""

    __slots__ = ("code", "hazards", "launches", "numbers", "owned", "positions", "request", "streams", "values")

    def __init__(self, code: KernelCode, leaves: Sequence[AnyLeaf], binding: Binding, request: Request) -> None:
        self.code, self.request = code, request
        self.values = binding.values
        placed = list(enumerate(zip(leaves, binding.starts, strict=True)))
        self.numbers = [(n, start, leaf.check) for n, (leaf, start) in placed if isinstance(leaf, PlainLeaf)]
        self.numbers += ((0, position, lambda value: 0) for position in binding.empty_arrays)
        """What gives each other value that the layouts leave open, and from which of the call's values."""
        positions = [start for _, (leaf, start) in placed if isinstance(leaf, Leaf)]
        self.positions = list(enumerate(positions))
        """Where what each reader gives goes."""
        owned = [positions.index(array.position) for array in request.arrays]
        self.owned = owned if len(owned) < len(positions) or binding.streams else None
        """The readers that give an array; None if all give a caller's array."""
        self.streams = [positions.index(position) for position in binding.streams]
        self.hazards = [
            (one.position, other.position, other.start - one.start - one.size, other.start - one.start + other.size)
            for one, other in combinations(request.arrays, 2)
            if one.is_written or other.is_written
        ]
        """Two arrays overlap if the difference of their addresses lies between these bounds."""
        self.launches: list[Launch | None] = [None, None]
        """For arrays that overlap, and for distinct ones."""


class Caller:
    """Binds the values of calls to a kernel's slots, and launches it."""

    def __init__(self, code: KernelCode, placement: Placement) -> None:
        self._code, self._placement, self._signature = code, placement, code.signature
        self._parameters = Parameters(code.signature.symbol, code.signature.slots)
        self._readers = [(n, leaf.readers) for n, leaf in enumerate(self._parameters.leaves) if isinstance(leaf, Leaf)]
        self._usual_count = self._parameters.usual_count
        self._prepared: dict[tuple[Any, ...], PreparedCall] = {}

    def __call__(
        self,
        /,
        *positional: Any,
        groups: Size,
        group_size: Size | None = None,
        wait_for: Iterable[Event] | Event | None = None,
        queue: Any = None,
        **named: Any,
    ) -> Event:
        """Launch `groups` groups of `group_size` items, and give the launch's event. `schedule=` overrides tuning.

        The call waits for the kernel only if it runs natively, or if a host array or a stream's text must come back.
        """
        given: Sequence[Any] = positional
        schedule = event_location = None
        events: Sequence[Any] = ()
        if named or len(positional) != self._usual_count:
            schedule = self._take_schedule(named)
            given = self._parameters.values(positional, named)
        if wait_for is not None:
            events, event_location = _events(wait_for)
        # The types tell 2 from 2.0, so that the same call is refused whatever came before it.
        key = [groups, group_size, queue, event_location, schedule, type(groups), type(group_size)]
        found, owners = [], []
        for index, readers in self._readers:
            value = given[index]
            layout, value, owner = readers[type(value)](value)
            key.append(layout)
            found.append(value)
            owners.append(owner)
        try:
            call = self._prepared[tuple(key)]
        except (KeyError, TypeError):
            call = None
        call = call or self._prepare(key)
        values = call.values.copy()
        for index, position in call.positions:
            values[position] = found[index]
        for index, position, check in call.numbers:
            values[position] = check(given[index])
        are_distinct = True
        for one, other, low, high in call.hazards:
            if low < values[one] - values[other] < high:
                are_distinct = False
        launch = call.launches[are_distinct] or self._first_launch(call, are_distinct)
        if events:
            events = _left_to(call.request.backend.event_type, events)
        if call.owned is None:
            return launch(values, owners, events, queue)
        event = launch(values, [owners[index] for index in call.owned], events, queue)
        for index in call.streams:
            owners[index].deliver()
        return event

    def _take_schedule(self, named: dict[str, Any]) -> str | None:
        """A parameter of that name comes first."""
        schedule = None if self._has_schedule_parameter else named.pop("schedule", None)
        return None if schedule is None else str(schedule)

    @cached_property
    def _has_schedule_parameter(self) -> bool:
        return "schedule" in self._parameters.names

    @delaying_forks()
    def _prepare(self, key: list[Any]) -> PreparedCall:
        groups, group_size, queue, event_location, schedule, _, _, *layouts = key
        counts = sizes.as_size("groups", groups, self._signature.dimensions, 0)
        size = None if group_size is None else sizes.as_size("group_size", group_size, len(counts), 1)
        if not (_is_immutable(groups) and _is_immutable(group_size)):
            key = [counts, size, *key[2:]]
            if call := self._prepared.get(tuple(key)):
                return call
        code, parameters = self._code, self._parameters
        try:
            binding = parameters.bind(layouts)
        except NeedsStrides:
            code = code.with_strides
            parameters = Parameters(code.signature.symbol, code.signature.slots)
            binding = parameters.bind(layouts)
        backend = self._placement.choose(binding.locations, queue, event_location)
        size = sizes.group_size_of(size, len(counts), self._signature, backend.device)
        request = Request(backend, counts, size, tuple(binding.arrays), binding.local_bytes, schedule=schedule)
        if len(self._prepared) >= _MAX_PREPARED:
            self._prepared.clear()
        call = self._prepared[tuple(key)] = PreparedCall(code, parameters.leaves, binding, request)
        return call

    @delaying_forks()
    def _first_launch(self, call: PreparedCall, are_distinct: bool) -> Launch:
        request = call.request._replace(distinct_arrays=are_distinct)
        launch: Launch
        if 0 in request.groups:
            launch = getattr(request.backend, "launch_nothing", _launch_nothing)
        else:
            sizes.check_request(self._signature, request)
            launch = call.code.prepare(request, partial(call.launches.__setitem__, are_distinct))
        call.launches[are_distinct] = launch
        return launch


def _is_immutable(size: object) -> bool:
    return all(isinstance(part, int | np.integer | None) for part in (size if isinstance(size, tuple) else [size]))


def _launch_nothing(values: list[Any], owners: list[Any], wait_for: Sequence[Event], queue: Any) -> Event:
    for event in wait_for:
        event.wait()
    now = perf_counter_ns()
    return FinishedEvent(now, now)


def _events(wait_for: Any) -> tuple[list[Any], Location | None]:
    """With the location of a pyopencl event among them."""
    events = list(wait_for) if isinstance(wait_for, Iterable) else [wait_for]
    if not all(hasattr(event, "wait") and hasattr(type(event), "profile") for event in events):
        raise ArgumentError("wait_for holds something that is not an event", "pass the events of launches or pyopencl")
    ours = (event for event in events if is_instance(event, "pyopencl", "Event"))
    return events, next((Location("opencl", event.context, event.command_queue) for event in ours), None)


def _left_to(event_type: type, events: Sequence[Any]) -> list[Any]:
    """Waits for the events of other back ends, and gives the rest."""
    for event in events:
        if not isinstance(event, event_type):
            event.wait()
    return [event for event in events if isinstance(event, event_type)]

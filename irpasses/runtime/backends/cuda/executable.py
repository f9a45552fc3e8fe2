"""One loaded kernel, and its launches."""

from collections.abc import Callable, Sequence
from typing import Any

from cuda.bindings import driver

from irpasses.runtime.arguments.numbers import element_size, packed_dtype
from irpasses.runtime.backend import ArrayUse, Grid, Launch
from irpasses.runtime.backends.cuda import memory, streams
from irpasses.runtime.backends.cuda.context import checked, error_for
from irpasses.runtime.backends.cuda.enqueue import Frames, routine
from irpasses.runtime.backends.cuda.events import Event, Timeline, new_mark
from irpasses.runtime.errors import LaunchError
from irpasses.runtime.signature import Slot
from irpasses.targets.ptx import LOCAL_ALIGNMENT

_NUMBER_FORMATS = dict(zip(("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"), "bBhHiIqQfd", strict=True))


def _follow(events: Sequence[Event], stream: int) -> None:
    for event in events:
        checked(driver.cuStreamWaitEvent(stream, event.marks[1], 0))


def _format_of(slot: Slot) -> str:
    """As `struct` spells it."""
    if slot.kind in ("global", "local"):
        return "Q" if slot.kind == "global" else "I"
    dtype = packed_dtype(slot)
    return f"{element_size(slot)}s" if dtype is None else _NUMBER_FORMATS[dtype.str[1:]]


class CudaExecutable:
    def __init__(self, kernel: Any, slots: Sequence[Slot], variable_bytes: int, timeline: Timeline, limit: int) -> None:
        """`kernel` is cuda-core's, and keeps the code loaded. `limit` is that of the device's shared memory."""
        self._kernel, self._variable_bytes, self._timeline = kernel, variable_bytes, timeline
        self._formats = [*map(_format_of, slots)]
        self._local_positions = [position for position, slot in enumerate(slots) if slot.kind == "local"]
        key = driver.CUfunction_attribute
        with timeline.context:
            self._function = function = checked(driver.cuKernelGetFunction(kernel.handle))
            self.max_items = checked(driver.cuFuncGetAttribute(key.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function))
            static_bytes = checked(driver.cuFuncGetAttribute(key.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function))
            self.local_bytes, self._dynamic_limit = static_bytes + variable_bytes, limit - static_bytes
            if self._local_positions or variable_bytes:  # unless it asks, a kernel gets 48 KiB
                most = key.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
                checked(driver.cuFuncSetAttribute(function, most, self._dynamic_limit))

    def prepare(self, grid: Grid, arrays: Sequence[ArrayUse]) -> Launch:
        streams_of = streams.stream_finder(arrays, self._timeline.context.device)
        launch, on_host = self._launcher(grid, streams_of), [array for array in arrays if array.is_on_host]

        def launch_on_copies(values: list[Any], owners: list[Any], wait_for: Sequence[Event], queue: Any) -> Event:
            stream = streams_of(owners)[0]
            with self._timeline.context:
                _follow(wait_for, stream)
                with memory.on_device(on_host, values, stream):
                    event = launch(values, owners, (), queue)
            event.wait()
            return event

        return launch_on_copies if on_host else launch

    def _launcher(self, grid: Grid, streams_of: streams.StreamFinder) -> Callable[..., Event]:
        """Every step of its result shows in the cost of a call, so that binds all that it can beforehand."""
        timeline, has_local_arguments = self._timeline, bool(self._local_positions)
        frames, enqueue = Frames(timeline, int(self._function), self._formats, grid), routine()
        report, spare = timeline.report, timeline.spare

        def launch(values: list[Any], owners: list[Any], wait_for: Sequence[Event], queue: Any) -> Event:
            if report[0]:
                timeline.raise_failure()
            shared = self._place_local_arguments(values) if has_local_arguments else self._variable_bytes
            stream, others, may_be_capturing, are_freed_in_order = streams_of(owners)
            try:
                before, after = marks = spare.pop()
            except IndexError:
                with timeline.context:
                    before, after = marks = new_mark(), new_mark()
            event = Event()
            event.timeline, event.marks = timeline, marks
            event.is_captured = may_be_capturing and streams.is_capturing(stream)
            if wait_for or others:
                with timeline.context:
                    _follow(wait_for, stream)
                    for other in others:
                        streams.order(other, stream, before)
            for start, hidden in frames.grids:
                if status := enqueue(frames.pack(start, before, after, stream, shared, hidden, *values)):
                    raise error_for(driver.CUresult(status))
            if others:
                with timeline.context:
                    for other in others:
                        _follow([event], other)
            if not are_freed_in_order:
                timeline.keep_alive(event, owners)
            return event

        return launch

    def _place_local_arguments(self, values: list[Any]) -> int:
        """Replace each one's size by where it starts in dynamic shared memory, and give the size of that."""
        end = self._variable_bytes
        for position in self._local_positions:
            start = -(-end // LOCAL_ALIGNMENT)
            end, values[position] = start * LOCAL_ALIGNMENT + values[position], start
        if end > self._dynamic_limit:
            cause = f"with each argument aligned to {LOCAL_ALIGNMENT} bytes, local memory needs {end} bytes"
            raise LaunchError(cause, f"use at most {self._dynamic_limit}")
        return end

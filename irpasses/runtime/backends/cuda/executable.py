"""One loaded kernel, and its launches."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from itertools import accumulate, product
from threading import Lock
from typing import Any

from cuda.bindings import driver

from irpasses.runtime.backend import ArrayUse, Grid, Launch
from irpasses.runtime.backends.cuda import memory, streams
from irpasses.runtime.backends.cuda.context import checked, error_for
from irpasses.runtime.backends.cuda.events import Event, Timeline
from irpasses.runtime.errors import LaunchError
from irpasses.runtime.numbers import element_size, packed_dtype
from irpasses.runtime.signature import Slot
from irpasses.targets.ptx import LOCAL_ALIGNMENT, HiddenParameters

_MOST_GROUPS = 2**31 - 1
_MOST_ROWS = 2**16 - 1
"""Of one grid, along y and along z. A launch with more is split."""
_HIDDEN_FORMATS = HiddenParameters("I", "I", "I", "I", "I", "Q")
_NUMBER_FORMATS = dict(zip(("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"), "bBhHiIqQfd", strict=True))

_Enqueue = Callable[[list[Any], Any, Any, Any], None]
"""Takes the values, the stream, and the driver's events to record before and after."""


def _format_of(slot: Slot) -> str:
    """As `struct` spells it."""
    if slot.kind in ("global", "local"):
        return "Q" if slot.kind == "global" else "I"
    dtype = packed_dtype(slot)
    return f"{element_size(slot)}s" if dtype is None else _NUMBER_FORMATS[dtype.str[1:]]


class CudaExecutable:
    def __init__(self, kernel: Any, slots: Sequence[Slot], timeline: Timeline, device: int, local_limit: int) -> None:
        """`kernel` is cuda-core's, and keeps the code loaded."""
        self._kernel, self._timeline, self._device = kernel, timeline, device
        self._formats = [*map(_format_of, slots), *_HIDDEN_FORMATS]
        self._local_positions = [position for position, slot in enumerate(slots) if slot.kind == "local"]
        key = driver.CUfunction_attribute
        with timeline.context:
            self._function = function = checked(driver.cuKernelGetFunction(kernel.handle))
            self.max_items = checked(driver.cuFuncGetAttribute(key.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function))
            self.local_bytes = checked(driver.cuFuncGetAttribute(key.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function))
            self._dynamic_limit = local_limit - self.local_bytes
            if self._local_positions:  # unless it asks, a kernel gets 48 KiB
                most = key.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
                checked(driver.cuFuncSetAttribute(function, most, self._dynamic_limit))

    def prepare(self, grid: Grid, arrays: Sequence[ArrayUse]) -> Launch:
        timeline, enqueue = self._timeline, self._enqueuer(grid)
        context, report = timeline.context.handle, timeline.report
        streams_of = streams.stream_finder(arrays, self._device)
        on_host = [array for array in arrays if array.is_on_host]
        push, pop, is_capturing = driver.cuCtxPushCurrent, driver.cuCtxPopCurrent, driver.cuStreamIsCapturing

        def launch(values: list[Any], owners: list[Any], wait_for: Sequence[Event], queue: Any) -> Event:
            if report[0]:
                timeline.raise_failure()
            stream, others, may_be_capturing, are_freed_in_order = streams_of(owners)
            push(context)
            try:
                event = timeline.new_event(may_be_capturing and bool(is_capturing(stream)[1]))
                before, after = event.marks
                for earlier in wait_for:
                    checked(driver.cuStreamWaitEvent(stream, earlier.marks[1], 0))
                for other in others:
                    streams.order(other, stream, before)
                if on_host:
                    with memory.on_device(on_host, values, stream):
                        enqueue(values, stream, before, after)
                else:
                    enqueue(values, stream, before, after)
                for other in others:
                    checked(driver.cuStreamWaitEvent(other, after, 0))
                if not are_freed_in_order:
                    timeline.keep_alive(event, owners)
            finally:
                pop()
            if on_host:
                event.wait()
            return event

        return launch

    def _enqueuer(self, grid: Grid) -> _Enqueue:
        if max(grid.groups) > _MOST_GROUPS:
            raise LaunchError(f"a launch has {max(grid.groups)} groups in one dimension", "launch fewer than 2**31")
        (groups_x, groups_y, groups_z), block = (*grid.groups, 1, 1)[:3], (*grid.launch_size, 1, 1)[:3]
        parts = [
            (
                (self._function, groups_x, min(groups_y - y, _MOST_ROWS), min(groups_z - z, _MOST_ROWS), *block),
                HiddenParameters(len(grid.groups), y, z, groups_y, groups_z, self._timeline.report_address),
            )
            for z, y in product(range(0, groups_z, _MOST_ROWS), range(0, groups_y, _MOST_ROWS))
        ]
        *offsets, size = accumulate((struct.calcsize(f"<{format_}") for format_ in self._formats), initial=0)
        packed, pack = ctypes.create_string_buffer(size), struct.Struct(f"<{''.join(self._formats)}").pack_into
        addresses = (ctypes.c_void_p * len(offsets))(*(ctypes.addressof(packed) + offset for offset in offsets))
        packing, record, launch_kernel = Lock(), driver.cuEventRecord, driver.cuLaunchKernel

        def enqueue(values: list[Any], stream: Any, before: Any, after: Any) -> None:
            dynamic_bytes = self._place_local_arguments(values) if self._local_positions else 0
            record(before, stream)
            with packing:
                for sizes, hidden in parts:
                    pack(packed, 0, *values, *hidden)
                    (status,) = launch_kernel(*sizes, dynamic_bytes, stream, ctypes.addressof(addresses), 0)
                    if status:
                        raise error_for(status)
            record(after, stream)

        return enqueue

    def _place_local_arguments(self, values: list[Any]) -> int:
        """Replace each one's size by where it starts in dynamic shared memory, and give the size of that."""
        end = 0
        for position in self._local_positions:
            start = -(-end // LOCAL_ALIGNMENT)
            end, values[position] = start * LOCAL_ALIGNMENT + values[position], start
        if end > self._dynamic_limit:
            cause = f"with each aligned to {LOCAL_ALIGNMENT} bytes, the local arguments need {end} bytes"
            raise LaunchError(cause, f"use at most {self._dynamic_limit}")
        return end

"""When a launch ran, and whether an assertion failed in it."""

from collections import deque
from collections.abc import Callable
from threading import Lock
from typing import Any

from cuda.bindings import driver

from irpasses.runtime.arguments.spans import host_bytes
from irpasses.runtime.backend import FinishedEvent
from irpasses.runtime.backends.cuda.context import Context, checked
from irpasses.runtime.errors import LaunchError, failure_in
from irpasses.spmd.builtins import REPORT_BYTES

_NANOSECONDS_PER_MILLISECOND = 1e6


class Timeline:
    """What the launches on one device share. It is made while `context` is current."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.spare: list[tuple[int, int]] = []
        """Pairs of the driver's events. Making one costs as much as recording it."""
        self.origin = new_mark()
        checked(driver.cuEventRecord(self.origin, driver.CU_STREAM_PER_THREAD))
        self.report_address = int(checked(driver.cuMemHostAlloc(REPORT_BYTES, driver.CU_MEMHOSTALLOC_DEVICEMAP)))
        self.report = host_bytes(self.report_address, REPORT_BYTES).data
        self.report[:] = bytes(REPORT_BYTES)
        self._in_use: deque[tuple[Event, object]] = deque()
        self._lock = Lock()

    def raise_failure(self) -> None:
        """Raise, once, what a kernel has written into the report."""
        with self._lock, self.context:
            if not self.report[0]:
                return
            checked(driver.cuCtxSynchronize())  # it may still be writing
            error = failure_in(self.report)
            self.report[:] = bytes(REPORT_BYTES)
        raise error

    def keep_alive(self, event: "Event", owners: object) -> None:
        """Hold `owners` until a later launch finds that `event` is over."""
        with self._lock:
            while self._in_use and self._in_use[0][0].is_over():
                self._in_use.popleft()
            self._in_use.append((event, owners))

    def release(self, event: "Event") -> None:
        with self._lock:
            self._in_use = deque(entry for entry in self._in_use if entry[0] is not event)


def new_mark() -> int:
    return int(checked(driver.cuEventCreate(0)))


def _ask(query: Callable[..., Any], *events: Any) -> Any:
    """By default, CUDA forbids such queries while any stream is being captured."""
    _, mode = driver.cuThreadExchangeStreamCaptureMode(driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED)
    answer = query(*events)
    driver.cuThreadExchangeStreamCaptureMode(mode)
    return answer


class Event:
    """A launch on a GPU, which sets the fields itself: the call of a constructor would show in its cost."""

    __slots__ = ("is_captured", "marks", "timeline")
    timeline: Timeline
    marks: tuple[int, int]
    """The driver's events before and after it."""
    is_captured: bool
    """Whether it went into a graph. Asking the driver about it would then spoil the capture."""

    def __del__(self) -> None:
        self.timeline.spare.append(self.marks)

    def wait(self) -> None:
        if self.is_captured:
            raise LaunchError("the launch was captured in a graph, and has not run", "wait for the graph's stream")
        checked(driver.cuEventSynchronize(self.marks[1]))
        self.timeline.release(self)
        self.timeline.raise_failure()

    def is_over(self) -> bool:
        return self.is_captured or _ask(driver.cuEventQuery, self.marks[1])[0] != driver.CUresult.CUDA_ERROR_NOT_READY

    def elapsed(self) -> int | None:
        if self.is_captured:
            return None
        status, milliseconds = _ask(driver.cuEventElapsedTime, *self.marks)
        return None if status else round(milliseconds * _NANOSECONDS_PER_MILLISECOND)

    @property
    def profile(self) -> FinishedEvent:
        """Waits for the launch. The driver's times are floats, so the length is more exact than the start."""
        self.wait()
        checked(driver.cuEventSynchronize(self.timeline.origin))
        milliseconds = checked(driver.cuEventElapsedTime(self.timeline.origin, self.marks[0]))
        start = round(milliseconds * _NANOSECONDS_PER_MILLISECOND)
        return FinishedEvent(start, start + (self.elapsed() or 0))

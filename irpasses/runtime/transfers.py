"""Moves NumPy arrays to the device for one launch, and back."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyopencl as cl

from irpasses.runtime.errors import ArgumentError, LaunchError, refusal

SETTING_ARGUMENTS = threading.Lock()
"""Held from setting a kernel's arguments to its launch: nothing else in OpenCL is unsafe for threads."""


@dataclass(slots=True)
class HostArray:
    """A contiguous array, and the place among the OpenCL arguments where its buffer goes."""

    path: str
    array: np.ndarray[Any, Any]
    position: int
    is_written: bool


class Launch:
    """What the arguments of one call need before and after the kernel runs."""

    __slots__ = ("afterwards", "host_arrays", "local_bytes", "queue", "values", "wait_for", "written")

    def __init__(self, queue: cl.CommandQueue, wait_for: list[cl.Event]) -> None:
        self.queue = queue
        self.wait_for = wait_for
        self.values: list[Any] = []
        self.host_arrays: list[HostArray] = []
        self.written: list[Any] = []
        """The pyopencl arrays that must learn of the launch's event."""
        self.afterwards: list[Callable[[cl.Event], object]] = []
        self.local_bytes = 0

    def upload(self) -> None:
        """Arrays that start at one address share a buffer, so the kernel sees them alias as they do here."""
        by_start: dict[int, list[HostArray]] = {}
        for host in self.host_arrays:
            start = host.array.__array_interface__["data"][0] if len(self.host_arrays) > 1 else 0
            by_start.setdefault(start, []).append(host)
        if len(by_start) > 1:
            _refuse_overlaps(by_start)
        for aliases in by_start.values():
            buffer = self._buffer(max(aliases, key=_size))
            for host in aliases:
                self.values[host.position] = buffer
            if written := [host for host in aliases if host.is_written]:
                self.afterwards.append(self._download(buffer, max(written, key=_size).array))

    def _buffer(self, host: HostArray) -> cl.Buffer:
        try:
            return cl.Buffer(self.queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=host.array)
        except cl.Error as error:
            limit = self.queue.device.max_mem_alloc_size
            cause = f"the device has no room for the {_size(host)} bytes of '{host.path}': {error}"
            raise LaunchError(cause, f"use arrays of at most {limit} bytes") from None

    def _download(self, buffer: cl.Buffer, array: np.ndarray[Any, Any]) -> Callable[[cl.Event], object]:
        return lambda event: cl.enqueue_copy(self.queue, array, buffer, wait_for=[event])


def _size(host: HostArray) -> int:
    return host.array.nbytes


def _refuse_overlaps(by_start: dict[int, list[HostArray]]) -> None:
    spans = [(start, host) for start in sorted(by_start) for host in by_start[start]]
    for index, (start, first) in enumerate(spans):
        for later_start, later in spans[index + 1 :]:
            if start < later_start < start + _size(first) and (first.is_written or later.is_written):
                raise _overlap(first.path, later.path)


def _overlap(first: str, second: str) -> ArgumentError:
    remedy = "pass a copy of one, or the whole array twice with an offset for the kernel to add"
    return refusal(first, f"overlaps '{second}' at another start, and one of them may be written", remedy)

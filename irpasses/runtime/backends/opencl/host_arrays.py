"""Host arrays on an OpenCL device: in place where it shares the host's memory, else copied in and back."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import pyopencl as cl

from irpasses.runtime.arguments.spans import Span, host_bytes, merged
from irpasses.runtime.backend import ArrayUse
from irpasses.runtime.errors import LaunchError


class Download(NamedTuple):
    buffer: cl.Buffer
    offset: int
    address: int
    size: int

    def run(self, queue: cl.CommandQueue, after: cl.Event) -> None:
        """It copies nothing where the buffer lies in the array itself."""
        target = host_bytes(self.address, self.size)
        cl.enqueue_copy(queue, target, self.buffer, src_offset=self.offset, wait_for=[after])


class HostArrays:
    """Those of one prepared launch. `alignment` is what the kernel's accesses need of an address."""

    def __init__(self, queue: cl.CommandQueue, arrays: Sequence[ArrayUse], alignment: int) -> None:
        self._context, self._device, self._arrays, self._alignment = queue.context, queue.device, arrays, alignment
        self.must_wait = any(array.is_written for array in arrays)
        # A call that does not wait must copy, since its caller may change an array at once.
        self._takes_pointers = self.must_wait and _takes_host_pointers(self._device)
        self._shares_memory = self.must_wait and bool(self._device.host_unified_memory)

    def bind(self, values: list[Any], offsets: dict[int, int]) -> list[Download]:
        """Replaces their addresses. Arrays that overlap share a buffer, so they alias as they do here."""
        downloads = []
        for span in merged(self._arrays, values):
            is_aligned = not any(values[array.position] % self._alignment for array in span.arrays)
            if is_aligned and self._takes_pointers:
                for array in span.arrays:
                    values[array.position] = cl.SVM(host_bytes(values[array.position], 1))
            elif len(span.arrays) == 1 or any(array.is_written for array in span.arrays):
                downloads += self._bind_buffer(span, is_aligned and self._shares_memory, values, offsets)
            else:  # copies of their own need no offsets
                for array in span.arrays:
                    self._bind_buffer(merged([array], values)[0], False, values, offsets)
        return downloads

    def _bind_buffer(self, span: Span, in_place: bool, values: list[Any], offsets: dict[int, int]) -> list[Download]:
        written = merged((array for array in span.arrays if array.is_written), values)
        flags: int = cl.mem_flags.USE_HOST_PTR if in_place else cl.mem_flags.COPY_HOST_PTR
        flags |= cl.mem_flags.READ_WRITE if written else cl.mem_flags.READ_ONLY
        try:
            buffer = cl.Buffer(self._context, flags, hostbuf=host_bytes(span.start, span.size))
        except cl.Error as error:
            cause = f"the device has no room for the {span.size} bytes of '{span.arrays[0].path}': {error}"
            raise LaunchError(cause, f"use arrays of at most {self._device.max_mem_alloc_size} bytes") from None
        for array in span.arrays:
            if offset := values[array.position] - span.start:
                offsets[array.position] = offset
            values[array.position] = buffer
        return [Download(buffer, part.start - span.start, part.start, part.size) for part in written]


@cache
def _takes_host_pointers(device: cl.Device) -> bool:
    """A GPU that takes them would fetch each page over its bus."""
    try:
        takes_them = device.svm_capabilities & cl.device_svm_capabilities.FINE_GRAIN_SYSTEM
    except cl.Error:  # before OpenCL 2
        return False
    return bool(takes_them and device.host_unified_memory)

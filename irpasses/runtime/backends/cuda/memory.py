"""Memory of our own on the device: copies of host arrays, and of device arrays for tuning."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from cuda.bindings import driver

from irpasses.runtime.arguments import spans
from irpasses.runtime.backend import ArrayUse
from irpasses.runtime.backends.cuda.context import Context, checked

_ALIGNMENT = 256
"""Of an allocation. A copy starts as far past a multiple of it as its original does."""


class Copy:
    """A copy of device memory, which lives as long as this object. Launches on any stream may use it."""

    def __init__(self, context: Context, address: int, size: int) -> None:
        self._context, self._allocation = context, 0
        with context:
            self._allocation = int(checked(driver.cuMemAlloc(size + _ALIGNMENT)))
            self.address = self._allocation + address % _ALIGNMENT
            checked(driver.cuCtxSynchronize())
            checked(driver.cuMemcpyDtoD(self.address, address, size))
            checked(driver.cuCtxSynchronize())

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """Only its stream is read, where it stands in for an array that has this interface."""
        return {"stream": None}

    def __del__(self) -> None:
        with self._context:
            driver.cuCtxSynchronize()
            driver.cuMemFree(self._allocation)


@contextmanager
def on_device(arrays: Sequence[ArrayUse], values: list[Any], stream: Any) -> Iterator[None]:
    """Inside, `values` has the addresses of copies of the host `arrays`. Afterwards those hold their results."""
    results = []
    with ExitStack() as allocations:
        for span in spans.merged(arrays, values):
            allocation = checked(driver.cuMemAllocAsync(span.size + _ALIGNMENT, stream))
            allocations.callback(driver.cuMemFreeAsync, allocation, stream)
            shift = int(allocation) + span.start % _ALIGNMENT - span.start
            checked(driver.cuMemcpyHtoDAsync(span.start + shift, span.start, span.size, stream))
            results += [(part, shift) for part in spans.merged((a for a in span.arrays if a.is_written), values)]
            for array in span.arrays:
                values[array.position] += shift
        yield
        for part, shift in results:
            checked(driver.cuMemcpyDtoHAsync(part.start, part.start + shift, part.size, stream))
        checked(driver.cuStreamSynchronize(stream))  # pinned memory is copied later, in either direction

"""The streams on which the libraries that own a launch's arrays are working."""

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from cuda.bindings import driver

from irpasses.runtime.backend import ArrayUse
from irpasses.runtime.backends.cuda.context import checked

_DEFAULT = 1
"""The legacy default stream, as the array protocols number it."""


Streams = tuple[Any, tuple[Any, ...], bool, bool]
"""The stream that a launch goes on; its arrays' other streams; whether the first can be capturing a graph; and whether
all its memory is freed in a stream's order, as torch's and CuPy's is. Other memory may be reused while it runs."""
StreamFinder = Callable[[Sequence[Any]], Streams]


@lru_cache(maxsize=256)
def _streams(are_freed_in_order: bool, *handles: int | None) -> Streams:
    first, *others = dict.fromkeys(handle or _DEFAULT for handle in handles or [_DEFAULT])
    return driver.CUstream(first), tuple(map(driver.CUstream, others)), first != _DEFAULT, are_freed_in_order


def stream_finder(arrays: Sequence[ArrayUse], device: int) -> StreamFinder:
    """A function of a launch's owners. It asks torch and CuPy directly, as the protocols take as long as a launch."""
    libraries = {number: array.library for number, array in enumerate(arrays) if not array.is_on_host}
    described = [number for number, library in libraries.items() if library == "cuda_array_interface"]
    exported = [_DEFAULT] * ("dlpack" in libraries.values())
    of_torch = sys.modules["torch"]._C._cuda_getCurrentRawStream if "torch" in libraries.values() else None
    if of_torch and not described and not exported:
        return lambda owners: _streams(True, of_torch(device))
    cupy = sys.modules.get("cupy")

    def streams(owners: Sequence[Any]) -> Streams:
        handles, are_freed_in_order = [of_torch(device)] if of_torch else [], not exported
        for number in described:
            if cupy and type(owners[number]) is cupy.ndarray:
                handles.append(cupy.cuda.get_current_stream(device).ptr)
            else:
                handles.append(owners[number].__cuda_array_interface__.get("stream"))
                are_freed_in_order = False
        return _streams(are_freed_in_order, *handles, *exported)

    return streams


def order(earlier: Any, later: Any, marker: Any) -> None:
    """Make the stream `later` wait for what `earlier` holds now. `marker` is an event that is free for that."""
    checked(driver.cuEventRecord(marker, earlier))
    checked(driver.cuStreamWaitEvent(later, marker, 0))

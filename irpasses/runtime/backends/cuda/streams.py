"""The streams on which the libraries that own a launch's arrays are working."""

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, cast

from cuda.bindings import driver

from irpasses.runtime.backend import ArrayUse
from irpasses.runtime.backends.cuda.context import checked

_DEFAULT = 1
"""The legacy default stream, as the array protocols number it."""


Streams = tuple[int, tuple[int, ...], bool, bool]
"""The stream that a launch goes on; its arrays' other streams; whether the first can be capturing a graph; and whether
all its memory is freed in a stream's order, as torch's and CuPy's is. Other memory may be reused while it runs."""
StreamFinder = Callable[[Sequence[Any]], Streams]


@lru_cache(maxsize=256)
def _streams(are_freed_in_order: bool, *handles: int | None) -> Streams:
    first, *others = dict.fromkeys(handle or _DEFAULT for handle in handles or [_DEFAULT])
    return first, tuple(others), first != _DEFAULT, are_freed_in_order


def stream_finder(arrays: Sequence[ArrayUse], device: int) -> StreamFinder:
    """A function of a launch's owners. It asks torch and CuPy directly, as the protocols take as long as a launch."""
    libraries = {number: array.library for number, array in enumerate(arrays) if not array.is_on_host}
    described = [number for number, library in libraries.items() if library == "cuda_array_interface"]
    exported = [_DEFAULT] * ("dlpack" in libraries.values())
    askers = [_asker(library) for library in ("torch", "cupy") if library in libraries.values()]
    are_freed_in_order = not described and not exported
    if are_freed_in_order and len(askers) == 1:
        (ask,) = askers
        return lambda owners: _streams(True, ask(device))

    def streams(owners: Sequence[Any]) -> Streams:
        named = (owners[number].__cuda_array_interface__.get("stream") for number in described)
        return _streams(are_freed_in_order, *(ask(device) for ask in askers), *named, *exported)

    return streams


def _asker(library: str) -> Callable[[int], int]:
    """Gives the library's current stream on a device."""
    module = sys.modules[library]
    if library == "torch":
        return cast(Callable[[int], int], module._C._cuda_getCurrentRawStream)
    return lambda device: module.cuda.get_current_stream(device).ptr


def is_capturing(stream: int) -> bool:
    return stream != _DEFAULT and bool(driver.cuStreamIsCapturing(stream)[1])


def order(earlier: int, later: int, marker: int) -> None:
    """Make the stream `later` wait for what `earlier` holds now. `marker` is an event that is free for that."""
    checked(driver.cuEventRecord(marker, earlier))
    checked(driver.cuStreamWaitEvent(later, marker, 0))

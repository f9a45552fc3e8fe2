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

StreamFinder = Callable[[Sequence[Any]], Sequence[Any]]
"""Gives the distinct streams of a launch's owners. The launch goes on the first."""


@lru_cache(maxsize=256)
def _stream(handle: int | None) -> Any:
    return driver.CUstream(handle or _DEFAULT)


def default_stream() -> Any:
    return _stream(_DEFAULT)


def stream_finder(arrays: Sequence[ArrayUse], device: int) -> StreamFinder:
    libraries = {number: array.library for number, array in enumerate(arrays) if not array.is_on_host}
    described = [number for number, library in libraries.items() if library == "cuda_array_interface"]
    exported = [_DEFAULT] * ("dlpack" in libraries.values() or not libraries)
    # torch.cuda.current_stream builds an object, which takes as long as a launch.
    of_torch = sys.modules["torch"]._C._cuda_getCurrentRawStream if "torch" in libraries.values() else None
    if of_torch and not described and not exported:
        return lambda owners: (_stream(of_torch(device)),)

    def streams(owners: Sequence[Any]) -> list[Any]:
        handles = [of_torch(device)] if of_torch else []
        handles += [owners[number].__cuda_array_interface__.get("stream") for number in described]
        return [_stream(handle) for handle in dict.fromkeys(handle or _DEFAULT for handle in handles + exported)]

    return streams


def order(earlier: Any, later: Any, marker: Any) -> None:
    """Make the stream `later` wait for what `earlier` holds now. `marker` is an event that is free for that."""
    checked(driver.cuEventRecord(marker, earlier))
    checked(driver.cuStreamWaitEvent(later, marker, 0))

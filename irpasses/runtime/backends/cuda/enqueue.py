"""Packs what enqueue.ll needs to put one grid into a stream."""

import platform
import struct
from collections.abc import Callable, Sequence
from ctypes import CFUNCTYPE, addressof, c_char_p, c_int, c_int64
from functools import cache, partial
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from cuda.bindings import driver

from irpasses.runtime import cache as disk
from irpasses.runtime.backend import Grid
from irpasses.runtime.backends.cuda.context import checked
from irpasses.runtime.backends.cuda.events import Timeline
from irpasses.runtime.errors import LaunchError
from irpasses.targets.native.machine import link, object_of_text
from irpasses.targets.ptx import HiddenParameters

_MOST_GROUPS = 2**31 - 1
_MOST_ROWS = 2**16 - 1
"""Of one grid, along y and along z. A launch with more is split."""
_FUNCTIONS, _CUDA_VERSION = (b"cuCtxGetCurrent", b"cuCtxSetCurrent", b"cuEventRecord", b"cuLaunchKernel"), 12000
_OF_A_GRID, _OF_A_LAUNCH = struct.Struct("<8Q8I"), "3QI"
"""The two parts of a frame."""
_HIDDEN_FORMATS = HiddenParameters("I", "I", "I", "I", "I", "I", "Q")


@cache
def routine() -> Callable[[bytes], int]:
    def load(code: bytes) -> Any:
        library = link(code, ["enqueue"])
        enqueue: Any = CFUNCTYPE(c_int, c_char_p)(library["enqueue"])
        enqueue.library = library  # the code lives as long as that does
        return enqueue

    compile_ = partial(object_of_text, Path(__file__).with_suffix(".ll").read_text())
    return disk.cached_and_loaded(("enqueue", platform.machine()), bytes, compile_, load)  # type: ignore[no-any-return]


class Frames:
    """A frame is `pack(start, before, after, stream, shared_bytes, hidden, *values)`, for each pair of `grids`.

    Frames point into this object, so it must outlive them.
    """

    def __init__(self, timeline: Timeline, function: int, formats: Sequence[str], grid: Grid) -> None:
        """`formats` are those of the kernel's own parameters, in `struct`'s spelling. They need no alignment."""
        if max(grid.groups) > _MOST_GROUPS:
            raise LaunchError(f"a launch has {max(grid.groups)} groups in one dimension", "launch fewer than 2**31")
        opening, hidden = f"<{_OF_A_GRID.size}s{_OF_A_LAUNCH}", struct.Struct(f"<{''.join(_HIDDEN_FORMATS)}")
        self.pack = struct.Struct(f"{opening}{hidden.size}s{''.join(formats)}").pack
        sizes = [struct.calcsize(f"<{format_}") for format_ in (*_HIDDEN_FORMATS, *formats)]
        offsets, count = [*accumulate(sizes[:-1], initial=struct.calcsize(opening))], len(_HIDDEN_FORMATS)
        self._offsets = (c_int64 * len(sizes))(*offsets[count:], *offsets[:count])
        functions = [checked(driver.cuGetProcAddress(name, _CUDA_VERSION, 0)[:2]) for name in _FUNCTIONS]
        addresses = *map(int, functions), int(timeline.context.handle), function, len(sizes), addressof(self._offsets)
        (x, y, z), threads = (*grid.groups, 1, 1)[:3], (*grid.launch_size, 1, 1)[:3]
        firsts = list(product(range(0, z, _MOST_ROWS), range(0, y, _MOST_ROWS)))
        self.grids: list[tuple[bytes, bytes]] = []
        for first in firsts:
            first_z, first_y = first
            rows = min(y - first_y, _MOST_ROWS), min(z - first_z, _MOST_ROWS)
            start = _OF_A_GRID.pack(*addresses, x, *rows, *threads, first == firsts[0], first == firsts[-1])
            values = HiddenParameters(len(grid.groups), first_y, first_z, y, z, grid.offset, timeline.report_address)
            self.grids.append((start, hidden.pack(*values)))

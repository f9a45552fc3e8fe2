"""The ranges of memory that the arrays of a launch cover."""

import ctypes
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from irpasses.runtime.backend import ArrayUse


@dataclass(slots=True)
class Span:
    """The memory of arrays that overlap. One copy of it lets a kernel see them alias as they do here."""

    start: int
    end: int
    arrays: list[ArrayUse]

    @property
    def size(self) -> int:
        return self.end - self.start


def merged(arrays: Iterable[ArrayUse], values: Sequence[Any]) -> list[Span]:
    """`values` holds the addresses."""
    spans: list[Span] = []
    for start, array in sorted((values[array.position] + array.start, array) for array in arrays):
        if not spans or spans[-1].end <= start:
            spans.append(Span(start, start, []))
        spans[-1].end = max(spans[-1].end, start + array.size)
        spans[-1].arrays.append(array)
    return spans


def host_bytes(address: int, size: int) -> np.ndarray[Any, Any]:
    """A view of host memory, which does not keep it alive."""
    return np.frombuffer(_view_of_memory(address, size, _WRITABLE), np.uint8)


_WRITABLE = 0x200
_view_of_memory = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int)(
    ("PyMemoryView_FromMemory", ctypes.pythonapi)
)

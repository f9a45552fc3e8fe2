"""Copies of a device's arrays on the host."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from irpasses.runtime.arguments.arrays import LARGEST_ALIGNMENT
from irpasses.runtime.arguments.spans import merged
from irpasses.runtime.backend import ArrayUse, Backend


@contextmanager
def on_host(home: Backend, arrays: Sequence[ArrayUse], values: list[Any], owners: Sequence[Any]) -> Iterator[None]:
    """Inside, `values` has the copies' addresses. Unless that fails, the device's arrays then get their results."""
    owner_of, copies = dict(zip(arrays, owners, strict=True)), []
    for span in merged((array for array in arrays if not array.is_on_host), values):
        block = np.empty(span.size + LARGEST_ALIGNMENT, np.uint8)
        skipped = (span.start - block.ctypes.data) % LARGEST_ALIGNMENT
        for array in span.arrays:
            address = values[array.position] + array.start
            part = block[skipped + address - span.start :][: array.size]
            home.transfer(address, part, owner_of[array], to_host=True)
            values[array.position] = part.ctypes.data - array.start
            copies.append((array, address, part))
    yield
    for array, address, part in copies:
        if array.is_written:
            home.transfer(address, part, owner_of[array], to_host=False)

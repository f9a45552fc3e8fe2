"""The text of a `sycl::stream`. The device logs values, as sycl_lower/stream.hpp says; they are formatted here."""

import io
import struct
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

from irpasses.runtime.arguments.arrays import Readers, Reading
from irpasses.runtime.arguments.binding import Binding, Leaf
from irpasses.runtime.backend import ArrayUse
from irpasses.runtime.errors import refusal, wrong_kind

DEFAULT_CAPACITY = 1 << 16
_MAX_CAPACITY = 1 << 26
_MAX_WIDTH = 1 << 12
_RECORD = np.dtype([("item", "u4"), ("kind", "u4"), ("value", "u8")])
Logged = IntEnum(
    "Logged", "TEXT MANIPULATOR PRECISION WIDTH FLOAT32 FLOAT64 UNSIGNED64 INT16 INT32 INT64 ADDRESS", start=0
)
_SIGNED_BITS = {Logged.INT16: 16, Logged.INT32: 32, Logged.INT64: 64}
# In the order of stream_manipulator: the setting that each changes, and its new value.
_MANIPULATORS = [
    ("flush", ""), ("base", "d"), ("base", "x"), ("base", "o"), ("show_base", ""), ("show_base", "#"), ("sign", ""),
    ("sign", "+"), ("flush", "\n"), ("notation", "f"), ("notation", "e"), ("notation", "a"), ("notation", "g"),
]  # fmt: skip


class Stream(io.StringIO):
    """Collects what kernels write. One launch can log `capacity` values, where 8 bytes of a string count as one."""

    def __init__(self, capacity: int = DEFAULT_CAPACITY) -> None:
        super().__init__()
        self.capacity = capacity

    @property
    def text(self) -> str:
        return self.getvalue()


@dataclass
class _Item:
    pending: bytearray = field(default_factory=bytearray)
    base: str = "d"
    show_base: str = ""
    sign: str = ""
    notation: str = "g"
    precision: int = 6
    width: int = 0

    def format(self, kind: Logged, value: int) -> bytes:
        if kind in (Logged.FLOAT32, Logged.FLOAT64):
            real: float = struct.unpack_from("<f" if kind == Logged.FLOAT32 else "<d", value.to_bytes(8, "little"))[0]
            text = real.hex() if self.notation == "a" else f"{real:{self.sign}.{self.precision}{self.notation}}"
        elif kind == Logged.ADDRESS:
            text = hex(value)
        elif self.base == "d":
            is_signed = kind in _SIGNED_BITS
            text = f"{value - (value >> 63 << 64) * is_signed:{self.sign * is_signed}d}"
        else:
            text = f"{value % (1 << _SIGNED_BITS.get(kind, 64)):{self.show_base}{self.base}}".replace("0o", "0")
        return text.rjust(self.width).encode()


def render(records: Iterable[tuple[int, int, int]]) -> str:
    """An item's text is held back until it flushes or ends, so that the lines of two items never mix."""
    items: dict[int, _Item] = defaultdict(_Item)
    output = bytearray()
    for number, kind, value in records:
        item = items[number]
        if kind == Logged.TEXT:
            item.pending += value.to_bytes(8, "little").rstrip(b"\0")
        elif kind in (Logged.PRECISION, Logged.WIDTH):
            setattr(item, Logged(kind).name.lower(), 0 if value >> 63 else min(value, _MAX_WIDTH))
        elif kind != Logged.MANIPULATOR:
            item.pending += item.format(Logged(kind), value)
        elif _MANIPULATORS[value][0] == "flush":
            output += item.pending + _MANIPULATORS[value][1].encode()
            item.pending.clear()
        else:
            setattr(item, *_MANIPULATORS[value])
    return b"".join([output, *(items[number].pending for number in sorted(items))]).decode(errors="replace")


@dataclass
class _Log:
    """The records of one launch. The first counts the others."""

    path: str
    file: Any
    records: np.ndarray[Any, Any]

    def deliver(self) -> None:
        count, capacity = int(self.records["item"][0]), len(self.records) - 1
        self.file.write(render(self.records[1 : count + 1].tolist()))
        if count > capacity:
            warnings.warn(
                f"the stream '{self.path}' was cut short; pass an irpasses.Stream with a capacity above {capacity}",
                stacklevel=3,
            )


def stream_leaf(path: str) -> Leaf:
    def read(file: Any) -> Reading:
        if not hasattr(file, "write") or isinstance(file, io.RawIOBase | io.BufferedIOBase):
            raise wrong_kind(path, file, "an irpasses.Stream, or a text file such as sys.stdout")
        if isinstance(file, io.IOBase) and file.closed:
            raise refusal(path, "is closed", "pass an open text file")
        capacity = file.capacity if isinstance(file, Stream) else DEFAULT_CAPACITY
        if not 0 < capacity <= _MAX_CAPACITY:
            raise refusal(path, f"has the capacity {capacity}", f"give it one from 1 to {_MAX_CAPACITY}")
        log = _Log(path, file, np.zeros(capacity + 1, _RECORD))
        return capacity, log.records.ctypes.data, log

    def bind(capacity: int, binding: Binding) -> None:
        position, size = len(binding.values), (capacity + 1) * _RECORD.itemsize
        binding.arrays.append(ArrayUse(path, position, 0, size, is_written=True, is_on_host=True, library="numpy"))
        binding.streams.append(position)
        binding.add(capacity)

    return Leaf(path, Readers.of_any_type(read), bind)

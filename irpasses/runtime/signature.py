"""What a call must know about a kernel. These are plain data, so that the cache can give them without LLVM."""

import re
from collections.abc import Iterable, Sequence
from math import prod
from typing import Literal, NamedTuple

Kind = Literal["number", "global", "local", "image", "sampler", "struct", "unknown"]
NUMBER_TYPE = re.compile(r"(bool|u?char|u?short|u?int|u?long|half|float|double)(2|3|4|8|16)?")


class Slot(NamedTuple):
    """One OpenCL argument."""

    path: str
    kind: Kind
    type: str = ""
    """The OpenCL name of the number or the element, `struct NAME`, or "" where unknown."""
    size: int = 0
    is_const: bool = False
    knows_sign: bool = True
    special_class: str = ""
    fields: tuple[tuple[int, str], ...] = ()
    """The offset and the type of each number in a struct that is passed whole."""


class Signature(NamedTuple):
    symbol: str
    """The kernel's name in the IR."""
    names: tuple[str, ...]
    """Other names by which Python finds it, the best first."""
    slots: tuple[Slot, ...]
    dimensions: int | None = None
    is_hierarchical: bool = False


class TunedEntry(NamedTuple):
    """A `coarsen.entries.Entry`, after its name."""

    symbol: str
    of: str
    group_size: tuple[int, ...]
    launch_size: tuple[int, ...]
    batch: int = 1
    groups_per_unit: int = 0


def best_entry(entries: Iterable[TunedEntry], groups: Sequence[int], gpu_units: int) -> TunedEntry | None:
    """The entry for a launch of `groups`, in SYCL's order. `gpu_units` is 0 for a device that is not a GPU."""
    suitable = (e for e in entries if groups[-1] % e.batch == 0 and prod(groups) >= e.groups_per_unit * gpu_units)
    return max(suitable, key=lambda entry: entry.batch, default=None)


class Binary(NamedTuple):
    """A lowered module as its driver has compiled it."""

    code: bytes
    kernels: tuple[Signature, ...]
    entries: tuple[TunedEntry, ...]

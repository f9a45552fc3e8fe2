"""What instrumented code and the runtime agree on. Plain data: reading it loads no LLVM.

The kernel's last argument points to 64-bit words: a `State`, a `Watched` for each variable, and a count for each site.
Time is counted in epochs. One begins with each group, after each barrier, and after each logical item.
"""

from enum import IntEnum, IntFlag
from typing import NamedTuple

from irpasses.checks.report import Variable


class Kind(IntEnum):
    NONE = 0
    OVERRUN = 1
    SUBSCRIPT = 2
    RACE = 3
    UNWRITTEN = 4
    BARRIER = 5
    DIVISION = 6


class Fault(NamedTuple):
    kind: int = Kind.NONE
    site: int = 0
    item: int = 0
    variable: int = 0
    offset: int = 0
    """In bytes. For a subscript, its value."""
    detail: int = 0
    """The size of an overrun, a subscript's extent, a race's other stamp, or how many items reach a barrier."""


class State(NamedTuple):
    """Two `Fault`s follow: that which stopped the launch, and a read of unwritten memory that may yet prove a race."""

    group_starts: int
    """The address of a word for each group, for its first epoch."""
    group: int = -1
    epoch: int = 0
    group_start: int = 0
    item_start: int = 0
    """The epoch that began when a logical item last ended."""
    acquired: int = 0
    """Atomics may have ordered the accesses up to this epoch before those to come."""
    global_fence: int = 0
    """The epoch that began at the last barrier for global memory."""
    local_fence: int = 0
    leaving: int = 0
    """How many items have yet to leave the last barrier."""


FAULT_WORD = len(State._fields)
PENDING_WORD = FAULT_WORD + len(Fault._fields)
VARIABLES_WORD = PENDING_WORD + len(Fault._fields)


class Watched(NamedTuple):
    """The shadow has stamps for each granule of a variable: that of a write, and those of two items' reads."""

    start: int
    size: int
    shadow: int = 0
    """Its address; 0 if only the bounds are checked."""
    bias: int = 0
    """The byte at `offset` is in the granule `(offset + bias + item * item_stride) >> shift`."""
    item_stride: int = 0
    shift: int = 0
    is_global: int = 0
    is_read: int = 0
    """If nothing reads it, a granule has only the first stamp."""


# The bits of a stamp, which tells of one access. Zero stands for none.
REPEATS_VALUE, IS_ATOMIC = 1, 2
ITEM_SHIFT, SITE_SHIFT, EPOCH_SHIFT = 2, 15, 30
MAX_ITEMS, MAX_SITES = 1 << SITE_SHIFT - ITEM_SHIFT, 1 << EPOCH_SHIFT - SITE_SHIFT


class Mode(IntFlag):
    WRITES = 1
    ATOMIC = IS_ATOMIC
    NEEDS_VALUE = 4
    """Something must have written there."""


class Site(NamedTuple):
    """An instruction that is checked."""

    place: str
    verb: str = ""


class Instrumentation(NamedTuple):
    variables: tuple[Variable, ...]
    granules: tuple[int, ...]
    """For each variable, a power of two that divides its accesses' sizes and offsets; 0 if it needs no shadow."""
    are_read: tuple[bool, ...]
    sites: tuple[Site, ...]

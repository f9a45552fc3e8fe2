"""What generated code and the runtime agree on. Plain data: reading it loads no LLVM.

An entry point is `i64 (ptr frame, ptr scratch, i64 first, i64 end)`. It runs the groups from `first` up to `end`, which
is larger, numbered with x fastest. `scratch` is memory that no other thread uses meanwhile. It returns 0, or after a
failure `group << FAILURE_BITS | number`, where `number` counts `Entry.failures` from 1.
"""

from typing import NamedTuple

FAILURE_BITS = 16
SCRATCH_ALIGNMENT = 4096
LOCAL_ARGUMENT_ALIGNMENT = 128
"""That of the widest type, `double16`."""


class Header(NamedTuple):
    """The 64-bit words that open a frame. The kernel's arguments follow, packed."""

    entry: int
    groups: int
    groups_x: int
    groups_y: int
    groups_z: int
    offset_x: int
    dimensions: int
    scratch_bytes: int
    """For one thread."""
    scratch: int
    """The address of the first thread's; those of the others follow it."""
    output: int
    """The `FILE` that `printf` writes to."""


HEADER_BYTES = 8 * len(Header._fields)


class ImageWords(NamedTuple):
    """An image argument, in 64-bit words."""

    pixels: int
    width: int
    height: int
    channels: int
    channel_type: int
    """As OpenCL numbers it."""


CHANNEL_TYPES = {
    "UNORM_INT8": 0x10D2, "UNORM_INT16": 0x10D3, "SIGNED_INT8": 0x10D7, "SIGNED_INT16": 0x10D8, "SIGNED_INT32": 0x10D9,
    "UNSIGNED_INT8": 0x10DA, "UNSIGNED_INT16": 0x10DB, "UNSIGNED_INT32": 0x10DC, "HALF_FLOAT": 0x10DD, "FLOAT": 0x10DE,
}  # fmt: skip
# A sampler is one word, with the bits that OpenCL C gives a constant sampler.
NORMALIZED = 1
ADDRESSING = {"none": 0, "clamp_to_edge": 2, "clamp": 4, "repeat": 6, "mirrored_repeat": 8}
FILTERING = {"nearest": 0x10, "linear": 0x20}


class Entry(NamedTuple):
    symbol: str
    argument_bytes: tuple[int, ...]
    """A local argument is a word: its offset in the scratch memory."""
    scratch_bytes: int
    """What its variables take of the scratch memory, from the start."""
    prints: bool
    failures: tuple[str, ...]


class ObjectFile(NamedTuple):
    code: bytes
    entries: dict[str, Entry]
    """By the name of the kernel."""

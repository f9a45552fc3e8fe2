"""What can be told of a module without reading it: bitcode holds symbol names as plain bytes, in archives too."""

import mmap
import os
from pathlib import Path

from irpasses.scopes.renames import DEVICE_RENAMES, ITEM_FUNCTION

DEFERRAL_MARK = "llvm.sycl_lower.link_this_program_through_sycl_lower_cc"
"""An intrinsic that does not exist. It stops DPC++'s SPIR-V translator, whose error shows the name."""

_KERNEL_TAKES_A_GROUP = "6detail7declptrINS0_5groupI"


def _mentions(path: Path, *names: str) -> bool:
    return _holds(path, [name.encode() for name in names])


def _holds(path: Path, patterns: list[bytes]) -> bool:
    if not path.is_file() or not os.path.getsize(path):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return any(content.find(pattern) >= 0 for pattern in patterns)


def is_hierarchical(path: Path) -> bool:
    return _mentions(path, _KERNEL_TAKES_A_GROUP, DEVICE_RENAMES[ITEM_FUNCTION], ITEM_FUNCTION)


def has_pins(path: Path) -> bool:
    """Bitcode writes each letter of an attribute as two 6-bit chunks, starting at any bit of a byte."""
    letters = b"genx_volatile"
    bits = sum((letter & 31 | 32 | letter >> 5 << 6) << 12 * index for index, letter in enumerate(letters))
    whole_bytes = 12 * len(letters) // 8
    return _holds(path, [(bits << shift).to_bytes(whole_bytes + 2, "little")[1:whole_bytes] for shift in range(8)])


def is_deferred(path: Path) -> bool:
    return _mentions(path, DEFERRAL_MARK)


def has_aspect_by_type_name(path: Path) -> bool:
    """Only its name tells the class of a 64-bit atomic, which needs an aspect, from other wrapped pointers."""
    return _mentions(path, "class.sycl::_V1::detail::atomic_ref_impl")

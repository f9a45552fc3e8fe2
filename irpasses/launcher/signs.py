"""What can be told of a module without reading it: bitcode holds symbol names as plain bytes, in archives too."""

import mmap
import os
from pathlib import Path

from irpasses.scopes.renames import DEVICE_RENAMES, ITEM_FUNCTION

DEFERRAL_MARK = "llvm.sycl_lower.link_this_program_through_sycl_lower_cc"
"""An intrinsic that does not exist. It stops DPC++'s SPIR-V translator, whose error shows the name."""

_KERNEL_TAKES_A_GROUP = "6detail7declptrINS0_5groupI"


def _mentions(path: Path, *names: str) -> bool:
    if not path.is_file() or not os.path.getsize(path):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return any(content.find(name.encode()) >= 0 for name in names)


def is_hierarchical(path: Path) -> bool:
    return _mentions(path, _KERNEL_TAKES_A_GROUP, DEVICE_RENAMES[ITEM_FUNCTION], ITEM_FUNCTION)


def is_deferred(path: Path) -> bool:
    return _mentions(path, DEFERRAL_MARK)


def has_aspect_by_type_name(path: Path) -> bool:
    """Only its name tells the class of a 64-bit atomic, which needs an aspect, from other wrapped pointers."""
    return _mentions(path, "class.sycl::_V1::detail::atomic_ref_impl")

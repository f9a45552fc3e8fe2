"""Searches files for bitcode of interest without parsing it. Symbol names are plain bytes, in archives too."""

import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from irpasses.scopes.renames import DEVICE_RENAMES, ITEM_FUNCTION

DEFERRAL_MARK = "llvm.sycl_lower.link_this_program_through_sycl_lower_cc"
"""An intrinsic that does not exist. It stops DPC++'s SPIR-V translator, whose error shows the name."""

_KERNEL_TAKES_A_GROUP = "6detail7declptrINS0_5groupI"
_BITCODE = b"BC\xc0\xde"
_PIN = "genx_volatile"
_Content = bytes | mmap.mmap


@contextmanager
def _content(path: Path) -> Iterator[_Content]:
    if not (os.path.isfile(path) and os.access(path, os.R_OK) and os.path.getsize(path)):
        yield b""
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield content


def _modules(content: _Content) -> Iterator[bytes]:
    """Each piece of bitcode in an object or an archive, with whatever lies between it and the next."""
    start = content.find(_BITCODE, 0)
    while start >= 0:
        end = content.find(_BITCODE, start + 1)
        yield content[start : end if end >= 0 else None]
        start = end


def _mentions(path: Path, *names: str) -> bool:
    with _content(path) as content:
        return any(content.find(name.encode()) >= 0 for name in names)


def _has_key(module: bytes, key: str) -> bool:
    """The name of an attribute or of a kind of metadata: each letter is two 6-bit chunks, from any bit of a byte."""
    bits = sum((letter & 31 | 32 | letter >> 5 << 6) << 12 * index for index, letter in enumerate(key.encode()))
    whole_bytes = 12 * len(key) // 8
    return any((bits << shift).to_bytes(whole_bytes + 2, "little")[1:whole_bytes] in module for shift in range(8))


def is_hierarchical(path: Path) -> bool:
    return _mentions(path, _KERNEL_TAKES_A_GROUP, DEVICE_RENAMES[ITEM_FUNCTION], ITEM_FUNCTION)


def has_pins(path: Path) -> bool:
    with _content(path) as content:
        return any(_has_key(module, _PIN) for module in _modules(content))


def is_deferred(path: Path) -> bool:
    return _mentions(path, DEFERRAL_MARK)


def has_unlowered_code(path: Path) -> bool:
    """Whether DPC++ alone has compiled hierarchical kernels or pins in this object, or in a member of this archive."""

    def is_unlowered(module: bytes) -> bool:
        # DPC++'s own lowering asks for this kind of metadata, which leaves its name behind even when it is optimised.
        has_groups = _has_key(module, ITEM_FUNCTION) and not _has_key(module, "sycl-lowered")
        has_raw_pins = _has_key(module, _PIN) and not _has_key(module, "VCByteOffset")
        return (has_groups or has_raw_pins) and DEFERRAL_MARK.encode() not in module

    with _content(path) as content:
        return any(map(is_unlowered, _modules(content)))


def has_aspect_by_type_name(path: Path) -> bool:
    """A 64-bit atomic needs an aspect, and DPC++ knows its class only by name, which linking may merge away."""
    return _mentions(path, "class.sycl::_V1::detail::atomic_ref_impl")

"""Carries what kernels print to `sys.stdout`, where a notebook shows it."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from irpasses.runtime.backends.native.pool import libc

libc.open_memstream.restype = ctypes.c_void_p


@contextmanager
def captured_output() -> Iterator[int]:
    """The address of a `FILE`. Its text is written when the launch ends, in whichever way."""
    text, size = ctypes.c_void_p(), ctypes.c_size_t()
    file = libc.open_memstream(ctypes.byref(text), ctypes.byref(size))
    if not file:
        raise MemoryError
    try:
        yield file
    finally:
        libc.fclose(ctypes.c_void_p(file))
        printed = ctypes.string_at(text, size.value)
        libc.free(text)
        if printed:
            print(printed.decode(errors="replace"), end="", file=sys.stdout, flush=True)

"""Reads IR that may be corrupt. That can crash LLVM or send it into a loop, so it is for an isolated process."""

import signal

from irpasses.analysis import graphs
from irpasses.ir import Module, llvm

_BYTES_WORTH_A_THREAD = 100_000
_SECONDS_TO_READ = 20
_SLOWEST_BYTES_PER_SECOND = 100_000


def read_in_time(source: bytes, name: str) -> Module:
    """Ends the process if LLVM takes too long."""
    if len(source) > _BYTES_WORTH_A_THREAD:
        graphs.start_loading()
    signal.alarm(_SECONDS_TO_READ + len(source) // _SLOWEST_BYTES_PER_SECOND)
    try:
        return llvm.read(source, name)
    finally:
        signal.alarm(0)


def as_text(source: bytes, name: str) -> bytes:
    return llvm.to_text(read_in_time(source, name)).encode()

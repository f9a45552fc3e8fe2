"""The cores and the memory that this process may use."""

import ctypes
import math
import mmap
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from irpasses.runtime.backends.native.pool import MAX_THREADS
from irpasses.runtime.errors import LaunchError

THREADS_VARIABLE = "SYCL_LOWER_THREADS"
_KEPT_BYTES = 64 << 20
"""Larger blocks of scratch memory go back to the system after each launch."""


@cache
def _container_limit(name: str) -> list[int]:
    with suppress(OSError, ValueError):  # "max" means none
        return [int(word) for word in Path("/sys/fs/cgroup", name).read_text().split()]
    return []


def thread_count() -> int:
    if text := os.environ.get(THREADS_VARIABLE):
        if not (text.strip().isdecimal() and 1 <= int(text) <= MAX_THREADS):
            raise LaunchError(
                f"{THREADS_VARIABLE} is {text!r}", f"set it to a number from 1 to {MAX_THREADS}, or unset it"
            )
        return int(text)
    quota, period = _container_limit("cpu.max") or (MAX_THREADS, 1)
    return min(len(os.sched_getaffinity(0)), math.ceil(quota / period), MAX_THREADS)


def total_memory() -> int:
    return min([os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE, *_container_limit("memory.max")])


def available_memory() -> int:
    rows = dict(line.split()[:2] for line in Path("/proc/meminfo").read_text().splitlines())
    return min(int(rows["MemAvailable:"]) << 10, total_memory())


class Scratch:
    """A block of memory for the variables of a launch's threads. One launch has it at a time."""

    _spare: list["Scratch"] = []  # noqa: RUF012

    def __init__(self, size: int) -> None:
        self.size = size
        self._memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))

    @classmethod
    def take(cls, size: int) -> "Scratch":
        try:
            block = cls._spare.pop()
        except IndexError:
            return cls(size)
        return block if block.size >= size else cls(size)

    def give_back(self) -> None:
        if self.size <= _KEPT_BYTES:
            self._spare.append(self)


def scratch_for(threads: int, bytes_each: int, kernel: str) -> tuple[Scratch, int]:
    """With the number of threads that it serves, which is lower if memory is short."""
    threads = _threads_that_fit(threads, bytes_each, kernel)
    while True:
        try:
            return Scratch.take(threads * bytes_each or 1), threads
        except OSError as error:
            if not (threads := threads // 2):
                raise _lack_of_memory(bytes_each, kernel, f"the system says: {error.strerror}") from None


def _threads_that_fit(threads: int, bytes_each: int, kernel: str) -> int:
    if threads * bytes_each <= _KEPT_BYTES:
        return threads
    available = available_memory()
    if bytes_each > available:
        raise _lack_of_memory(bytes_each, kernel, f"only {available:,} are available")
    return max(min(threads, available // 2 // bytes_each), 1)


def _lack_of_memory(size: int, kernel: str, reason: str) -> LaunchError:
    cause = f"the variables of a group of '{kernel}' need {size:,} bytes, but {reason}"
    return LaunchError(cause, "use smaller groups, group arrays, local arguments or private_memory")

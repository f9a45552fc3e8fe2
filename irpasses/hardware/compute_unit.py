"""One compute unit of a GPU, as the cost model sees it."""

from typing import NamedTuple

_NVIDIA_LIMITS = {
    70: (2048, 96, 32), 75: (1024, 64, 2), 80: (2048, 164, 32), 86: (1536, 100, 2), 87: (1536, 164, 2),
    89: (1536, 100, 2), 90: (2048, 228, 64), 103: (2048, 228, 2), 110: (1536, 228, 2), 120: (1536, 100, 2),
}  # fmt: skip
"""From each compute capability on: the threads and the KiB of shared memory that a unit holds, and its FP64 cores."""


class Timings(NamedTuple):
    """`python -m benchmarks.gpu_model` fits them; these are an H100's. Times are in cycles, and only ratios matter."""

    bytes_per_cycle: float = 14
    """A unit's share of the memory bus."""
    cache_bytes: float = 490_000
    """And of the caches."""
    block_start: float = 150
    """Between the starts of two blocks."""
    group_start: float = 1200
    memory_wait: float = 280
    instruction: float = 1.4
    dependency: float = 2.5
    barrier: float = 9.6
    """These five make up a group's latency. A thread's items hide each other's dependencies."""
    per_doubling: float = 0.044
    """The cost of twice as many items for each thread, since the last groups of a launch take longer."""
    per_thousand: float = 0.088
    """The cost of so many more instructions, which must be fetched."""


class ComputeUnit(NamedTuple):
    threads: int = 2048
    local_bytes: int = 228 << 10
    registers: int = 65536
    registers_per_thread: int = 255
    floats: int = 128
    integers: int = 64
    doubles: int = 64
    special: int = 16
    """The results of each kind in a cycle. That of floats is also the most instructions of all kinds."""
    timings: Timings = Timings()


def nvidia_unit(major: int, minor: int) -> ComputeUnit:
    threads, kibibytes, doubles = _NVIDIA_LIMITS[
        max((n for n in _NVIDIA_LIMITS if n <= 10 * major + minor), default=70)
    ]
    return ComputeUnit(threads, kibibytes << 10, doubles=doubles)

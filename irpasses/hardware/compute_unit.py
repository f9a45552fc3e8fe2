"""One compute unit of a GPU, as the cost model sees it."""

from typing import NamedTuple

_NVIDIA_LIMITS = {
    70: (2048, 96), 75: (1024, 64), 80: (2048, 164), 86: (1536, 100), 87: (1536, 164), 89: (1536, 100), 90: (2048, 228),
    110: (1536, 228), 120: (1536, 100),
}  # fmt: skip
"""From each compute capability on: the threads and the KiB of shared memory that a unit holds."""


class Timings(NamedTuple):
    """`python -m benchmarks.gpu_model` fits them; these are an H100's. Times are in cycles, and only ratios matter."""

    bytes_per_cycle: float = 13
    """A unit's share of the memory bus."""
    cache_bytes: float = 400 << 10
    """And of the caches."""
    block_start: float = 142
    """Between the starts of two blocks."""
    group_start: float = 1800
    memory_wait: float = 400
    instruction: float = 4
    barrier: float = 10
    """These four make up a group's latency."""
    per_doubling: float = 0.03
    """The cost of twice as many items for each thread, since the last groups of a launch take longer."""


class ComputeUnit(NamedTuple):
    threads: int = 2048
    local_bytes: int = 228 << 10
    registers: int = 65536
    registers_per_thread: int = 255
    instructions_per_cycle: int = 4
    """Each of a whole warp."""
    timings: Timings = Timings()


def nvidia_unit(major: int, minor: int) -> ComputeUnit:
    threads, kibibytes = _NVIDIA_LIMITS[max((n for n in _NVIDIA_LIMITS if n <= 10 * major + minor), default=70)]
    return ComputeUnit(threads, kibibytes << 10)

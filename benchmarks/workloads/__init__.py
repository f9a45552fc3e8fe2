"""Each kernel's source, and its workload for a scale of about `n` elements."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.workloads import gpu_held_out, held_out, seen, tuned
from benchmarks.workloads.workload import Array as Array
from benchmarks.workloads.workload import Workload as Workload

KERNEL_FOLDER = Path(__file__).parents[1] / "kernels"
SIZES = {"tiny": 1 << 14, "small": 1 << 16, "large": 1 << 22, "huge": 1 << 26}
JOINT = "joint"
"""The variant, and the folder, of kernels that are also written with the group algorithms."""

_BY_SET = {
    "tuned": tuned.KERNELS,
    "seen": seen.KERNELS,
    "gpu-held-out": gpu_held_out.KERNELS,
    "held-out": held_out.KERNELS,
}
WORKLOADS: dict[str, Callable[[int], Workload]] = {make.__name__: make for own in _BY_SET.values() for make in own}
FIRST_EIGHT = list(WORKLOADS)[:8]
SETS = {"eight": FIRST_EIGHT} | {name: [make.__name__ for make in own] for name, own in _BY_SET.items()}


def source_of(kernel: str, variant: str = "") -> Path:
    return KERNEL_FOLDER / (JOINT if variant == JOINT else "") / f"{kernel}.cpp"

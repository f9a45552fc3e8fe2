"""Further entry points of a kernel, and the choice among them. Plain data, which passes and the runtime share."""

import re
from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple


class TunedEntry(NamedTuple):
    """Does the work of the kernel `of` at one group size. Sizes are in OpenCL's order, and three long."""

    symbol: str
    of: str
    group_size: tuple[int, ...]
    launch_size: tuple[int, ...]
    batch: int = 1
    """How many groups along x each launched group runs. Their number must be a multiple of it."""
    groups_per_unit: int = 0
    """On a GPU it gains only with at least this many groups for each compute unit."""
    schedule: str = ""
    """As `tuning.schedule.Schedule` prints it."""

    @classmethod
    def untuned(cls, kernel: str, group_size: tuple[int, ...]) -> "TunedEntry":
        return cls(kernel, kernel, group_size, group_size)


def entry_name(kernel: str, group_size: Sequence[int], batch: int = 1) -> str:
    suffix = f"_by{batch}" if batch > 1 else ""
    return f"{re.sub(r'[^A-Za-z0-9_]', '_', kernel)}__{'x'.join(map(str, group_size))}{suffix}"


def best_entry(entries: Iterable[TunedEntry], groups: Sequence[int], gpu_units: int) -> TunedEntry | None:
    """The entry for a launch of `groups`, in SYCL's order. `gpu_units` is 0 for a device that is not a GPU."""
    suitable = (e for e in entries if groups[-1] % e.batch == 0 and prod(groups) >= e.groups_per_unit * gpu_units)
    return max(suitable, key=lambda entry: entry.batch, default=None)

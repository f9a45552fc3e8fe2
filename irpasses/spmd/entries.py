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
    """How many groups along x each launched group runs. Their number must be a multiple of it, or be rounded up."""
    groups_per_unit: int = 0
    """On a GPU it gains only with at least this many groups for each compute unit."""
    schedule: str = ""
    """As `tuning.schedule.Schedule` prints it."""
    rounds_up: bool = False
    """Whether it skips as many of the last groups as the launch's global offset along x says."""
    is_rival: bool = False
    """Whether it is to be used only once it has been measured to be the fastest."""
    dropped_dimensions: int = 0
    """So many, from x on, must have one group. It is launched with the next one's groups along x."""

    def can_run(self, groups: Sequence[int]) -> bool:
        return self.rounds_up or not self.launched(groups)[1]

    @property
    def suits_every_count(self) -> bool:
        return (self.batch == 1 or self.rounds_up) and not self.groups_per_unit

    def launched(self, groups: Sequence[int]) -> tuple[tuple[int, ...], int]:
        """For `groups` in SYCL's order: the numbers of groups to launch, x first, and the global offset along x."""
        counts = groups[::-1]
        first, *others = *counts[self.dropped_dimensions :], *counts[: self.dropped_dimensions]
        return (-(-first // self.batch), *others), -first % self.batch

    @classmethod
    def untuned(cls, kernel: str, group_size: tuple[int, ...]) -> "TunedEntry":
        return cls(kernel, kernel, group_size, group_size)


def entry_name(kernel: str, group_size: Sequence[int]) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_]', '_', kernel)}__{'x'.join(map(str, group_size))}"


def best_entry(entries: Iterable[TunedEntry], groups: Sequence[int], gpu_units: int) -> TunedEntry | None:
    """The entry for a launch of `groups`, in SYCL's order. `gpu_units` is 0 for a device that is not a GPU."""
    fitting = (entry for entry in entries if entry.can_run(groups) and not entry.is_rival)
    suitable = (entry for entry in fitting if prod(groups) >= entry.groups_per_unit * gpu_units)
    return max(suitable, key=lambda entry: (entry.groups_per_unit, entry.batch), default=None)

"""What the cost model decides for a kernel, and what it decides from."""

from dataclasses import dataclass, replace
from operator import add

from irpasses.hardware.target import Target
from irpasses.ir.layout import round_up
from irpasses.tuning.schedule import Schedule

_MOST_LANES = 64


class NotTuned(Exception):
    """The kernel keeps a work-item for each item, for this reason."""


@dataclass(frozen=True)
class Plan:
    """For one copy of a kernel, in which one physical item runs the whole group."""

    target: Target
    schedule: Schedule
    reason: str
    group_size: tuple[int, int, int] | None
    """The only size that the code is right for, if any."""
    launch_size: tuple[int, int, int] | None = None
    """Set for a separate entry point; None for code inside the kernel, which its leader runs."""
    capacity: int | None = None
    """The largest group that fits the arrays of `private_memory`, where those are in local memory."""
    dropped_dimensions: int = 0
    """As in `TunedEntry`."""

    def with_batch(self, batch: int) -> "Plan":
        """Lanes hold either items or groups."""
        schedule = replace(self.schedule, lanes=1, rows=1, registers=0) if batch > 1 else self.schedule
        return replace(self, schedule=replace(schedule, batch=batch))

    @property
    def row_alignment(self) -> int:
        """In the arrays of `private_memory`, each row of the group starts at a multiple of this many items."""
        if not self.group_size or self.capacity:
            return 1
        return min(1 << (self.group_size[0] - 1).bit_length(), _MOST_LANES)

    @property
    def pitch(self) -> int | None:
        """The distance between those rows."""
        return round_up(self.group_size[0], self.row_alignment) if self.group_size else None


@dataclass(frozen=True)
class Work:
    """The instructions of widened item code, weighted by the loops that they stand in."""

    shared: int = 0
    """Done once for all lanes."""
    repeated: int = 0
    """Done once for each lane."""
    scalarised: int = 0
    """Loads and stores that go lane by lane under a mask that depends on data, or into an item's own array."""
    looping: int = 0
    """Loads and stores that go lane by lane under any mask, in a loop whose lanes take different ways."""
    counted: int = 0
    """Those of them whose loop has a count for each item. Alone, an item would run it without waiting for any."""

    def __add__(self, other: "Work") -> "Work":
        return Work(*map(add, vars(self).values(), vars(other).values()))

    def __mul__(self, times: int) -> "Work":
        return Work(*(count * times for count in vars(self).values()))

"""What a cost model decides for a kernel, and what it decides from."""

from dataclasses import dataclass

from irpasses.tuning.schedule import Schedule


class NotTuned(Exception):
    """The kernel keeps a work-item for each item, for this reason."""


@dataclass(frozen=True)
class Plan:
    lanes: int | None
    """How many items each physical item runs, in lockstep. None if one runs them all."""
    dimension: int
    """The one, in OpenCL's order, along which the lanes lie."""
    stride: int
    """The distance between the ids of neighbouring lanes."""
    group_size: tuple[int, int, int] | None
    """The only size that the code is right for, if any."""
    launch_size: tuple[int, int, int] | None
    """Set for a separate entry point; None for code inside the kernel, which its leader runs."""
    reason: str
    schedule: Schedule
    capacity: int | None = None
    """The largest group that fits the arrays of `private_memory`, where those are in local memory."""
    groups_per_unit: int = 0

    @property
    def runs_all(self) -> bool:
        """Whether one physical item loops over the whole group."""
        return self.lanes is None


@dataclass(frozen=True)
class Work:
    """The instructions of widened item code, weighted by the loops that they stand in."""

    shared: int = 0
    """Done once for all lanes."""
    repeated: int = 0
    """Done once for each lane."""
    scalarised: int = 0
    """Loads and stores that go lane by lane under a mask that depends on data, or into an item's own array."""
    uneven: int = 0
    """Where most lanes may idle: in loops that each leaves in its own time, or under nested conditions on data."""

    def __add__(self, other: "Work") -> "Work":
        return Work(
            self.shared + other.shared,
            self.repeated + other.repeated,
            self.scalarised + other.scalarised,
            self.uneven + other.uneven,
        )

    def __mul__(self, times: int) -> "Work":
        return Work(self.shared * times, self.repeated * times, self.scalarised * times, self.uneven * times)

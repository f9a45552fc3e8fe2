"""The choices that tuning makes, as a value. Each affects only speed: on one device all give the same bits."""

from dataclasses import dataclass, field, fields, replace
from random import Random
from typing import Any

from irpasses.errors import LoweringError
from irpasses.passes import Device

_POWERS = (1, 2, 4, 8, 16, 32, 64)
_SWITCH = (0, 1)


def _choice(values: tuple[int, ...], *devices: Device) -> Any:
    return field(default=None, metadata={"values": values, "devices": devices})


@dataclass(frozen=True)
class Schedule:
    """None leaves a choice to the cost model. What a kernel does not allow becomes the nearest that it does."""

    lanes: int | None = _choice(_POWERS, "cpu", "gpu")
    """The items that run in lockstep: in one vector on a CPU, in one thread on a GPU."""
    rows: int | None = _choice(_POWERS[:5], "cpu", "gpu")
    """The vectors that run side by side, each in its own row of the group if that has rows. On a GPU, the rows that a
    thread's lanes lie in."""
    unroll: int | None = _choice(_SWITCH, "cpu")
    """Whether group loops that halve or double a stride are unrolled."""
    registers: int | None = _choice(_SWITCH, "cpu")
    """Whether work-item loops are unrolled too, which lets group arrays live in registers."""
    prefetch: int | None = _choice((0, 1, 2, 4, 8), "cpu")
    """For how many groups ahead the native back end prefetches."""
    run: int | None = _choice(_POWERS[:5], "gpu")
    """How many of a thread's lanes are neighbours along x, and so may share a wide load or store."""
    interleave: int | None = _choice(_SWITCH, "gpu")
    """Whether the threads take rows in turns, rather than neighbouring ones each."""
    shuffles: int | None = _choice(_SWITCH, "gpu")
    """Whether threads pass elements of group arrays by shuffles, where the GPU has them."""
    batch: int | None = _choice(_POWERS[:6], "cpu", "gpu")
    """The groups that run in lockstep on a CPU, in place of items; the most that share a block of threads on a GPU."""

    @classmethod
    def parse(cls, text: str) -> "Schedule":
        """The inverse of `str`: "lanes=16 unroll=1". Commas separate too."""
        allowed = {choice.name: [*map(str, choice.metadata["values"])] for choice in fields(cls)}
        made = {}
        for word in text.replace(",", " ").split():
            name, _, value = word.partition("=")
            if value not in allowed.get(name, ()):
                offers = (f"{key}={'|'.join(allowed[key])}" for key in ([name] if name in allowed else allowed))
                raise LoweringError(f"a schedule has no choice '{word}'", f"choose from {', '.join(offers)}")
            made[name] = int(value)
        return cls(**made)

    def __str__(self) -> str:
        return " ".join(f"{name}={value}" for name, value in vars(self).items() if value is not None)


def plain(device: Device) -> Schedule:
    """One item at a time: the rival of the cost model's schedule."""
    return Schedule(lanes=1, rows=1, unroll=0, registers=0, prefetch=0) if device == "cpu" else Schedule(lanes=1)


def batched(vector_bytes: int) -> Schedule:
    """For a CPU, with a group for each word of a vector."""
    return Schedule(batch=vector_bytes // 4)


def unbatched(schedule: str = "") -> str:
    """For a CPU, with items in the lanes."""
    return str(replace(Schedule.parse(schedule), batch=1))


def candidates(device: Device) -> list[Schedule]:
    """What a search tries, the cost model's own schedule first."""
    if device != "cpu":
        columns = [Schedule(lanes=lanes, rows=lanes, run=1) for lanes in _POWERS[1:5]]
        shapes = (4, 1, 4), (8, 4, 2), (8, 1, 8), (16, 4, 4), (16, 1, 4), (32, 8, 4), (32, 16, 2)
        runs = [Schedule(lanes=lanes, rows=rows, run=run) for lanes, rows, run in shapes]
        return [Schedule(), plain(device), *columns, *runs, Schedule(shuffles=0)]
    tiles = [(8, 1), (16, 1), (32, 1), (64, 1), (8, 8), (16, 4), (16, 16), (32, 4)]
    switches = [Schedule(registers=0), Schedule(registers=1), Schedule(unroll=0), Schedule(prefetch=0)]
    batches = [Schedule(batch=batch) for batch in (1, 8, 16)]
    return [Schedule(), plain(device), *(Schedule(*tile) for tile in tiles), *switches, *batches]


def random_schedule(device: Device, random: Random) -> Schedule:
    """Any that a user could supply, with about half of its choices left open."""
    own = (choice for choice in fields(Schedule) if device in choice.metadata["devices"] and random.random() < 0.5)
    return Schedule(**{choice.name: random.choice(choice.metadata["values"]) for choice in own})

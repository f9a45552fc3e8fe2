"""What the checks of a call's arguments leave behind, for each later call with the same layouts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from irpasses.runtime.arguments.arrays import Location, Readers
from irpasses.runtime.backend import ArrayUse


@dataclass
class Binding:
    """Leaves add to it in order."""

    values: list[Any] = field(default_factory=list)
    """One for each slot. Those that the layouts do not settle are filled in by each call."""
    starts: list[int] = field(default_factory=list)
    """The position of each leaf's first slot."""
    arrays: list[ArrayUse] = field(default_factory=list)
    empty_arrays: list[int] = field(default_factory=list)
    """Their positions, which get a null pointer."""
    locations: dict[Location, str] = field(default_factory=dict)
    """Each with the first argument that lies there."""
    local_bytes: int = 0
    streams: list[int] = field(default_factory=list)
    """The positions of their logs."""

    def add(self, *settled: Any) -> None:
        """The slot that each call fills, and those after it."""
        self.values += None, *settled


class Leaf(NamedTuple):
    """What takes one Python value."""

    path: str
    readers: Readers
    bind: Callable[[Any, Binding], None]
    """Checks the key that a reader gave, and adds the leaf's slots."""


class PlainLeaf(NamedTuple):
    """A leaf whose value is checked anew by each call: a number, a vector or a struct that is passed whole."""

    path: str
    check: Callable[[Any], Any]


AnyLeaf = Leaf | PlainLeaf

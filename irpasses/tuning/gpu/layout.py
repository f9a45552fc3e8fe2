"""Which thread runs which of a group's items."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from irpasses.tuning.gpu.tables import Flags, Numbers

Size = tuple[int, int, int]


@dataclass(frozen=True)
class Layout:
    """In each dimension, the threads take `run` neighbouring items each, and go round until none is left.

    A thread's items are its *lanes*. Where the size does not divide, some lanes of some threads have no item.
    """

    size: Size
    threads: Size
    """Powers of two."""
    run: Size

    @property
    def thread_count(self) -> int:
        return prod(self.threads)

    @cached_property
    def ids(self) -> Numbers:
        """By dimension, lane and thread."""
        thread = np.arange(self.thread_count)
        by_dimension = []
        for d, (size, threads, run) in enumerate(zip(self.size, self.threads, self.run, strict=True)):
            own = thread // prod(self.threads[:d]) % threads * run
            by_dimension.append([own + first + step for first in range(0, size, threads * run) for step in range(run)])
        return np.array([lane[::-1] for lane in product(*by_dimension[::-1])]).transpose(1, 0, 2)

    @cached_property
    def exists(self) -> Flags:
        """By lane and thread."""
        return np.asarray((self.ids < np.array(self.size)[:, None, None]).all(axis=0))

    @cached_property
    def has_item(self) -> Flags:
        """By thread."""
        return np.asarray(self.exists.any(axis=0))

    @cached_property
    def items(self) -> Numbers:
        """The linear id, by lane and thread; 0 where there is no item."""
        x, y, z = self.ids
        return np.where(self.exists, (z * self.size[1] + y) * self.size[0] + x, 0)

    @property
    def lanes(self) -> int:
        return len(self.items)

    def members(self, items: Flags) -> Flags:
        """A flag for each item, by lane and thread."""
        return items[self.items] & self.exists

    def threads_of(self, items: Flags) -> Flags:
        """Those that make a step which is the same for all of `items`. Threads without an item follow the group."""
        return np.ones(self.thread_count, bool) if items.all() else np.asarray(self.members(items).any(axis=0))

    def spread(self, table: Numbers) -> Numbers:
        """A number for each item, or one for all, by lane and thread."""
        return table[self.items] if len(table) > 1 else np.broadcast_to(table, self.items.shape)

    @property
    def shape(self) -> Size:
        """A thread's share in each dimension, were the group's size rounded up to powers of two."""
        x, y, z = (padded(size) // threads for size, threads in zip(self.size, self.threads, strict=True))
        return x, y, z


def padded(size: int) -> int:
    return 1 << (size - 1).bit_length()


def layouts(size: Size, lanes: int) -> Iterator[Layout]:
    """Those that give each thread about `lanes` items, which is a power of two."""
    whole = [padded(extent) for extent in size]
    powers = [1 << exponent for exponent in range(lanes.bit_length())]
    for x, y, z in product(powers, repeat=3):
        if x * y * z == lanes and x <= whole[0] and y <= whole[1] and z <= whole[2]:
            threads = whole[0] // x, whole[1] // y, whole[2] // z
            for along, down in product([run for run in powers if run <= x], dict.fromkeys((y, 1))):
                yield Layout(size, threads, (along, down, z if down == y else 1))

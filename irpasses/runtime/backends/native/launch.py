"""One kernel at one size: packs its arguments, and decides which threads run its groups."""

import math
import struct
from collections.abc import Sequence
from time import perf_counter_ns
from typing import Any

from irpasses.ir.layout import round_up
from irpasses.runtime.arguments.numbers import packed_dtype
from irpasses.runtime.backend import ArrayUse, FinishedEvent, Grid
from irpasses.runtime.backends.native.images import encode_images
from irpasses.runtime.backends.native.interrupts import WATCH
from irpasses.runtime.backends.native.output import captured_output
from irpasses.runtime.backends.native.pool import POOL, routines
from irpasses.runtime.backends.native.resources import scratch_for, thread_count
from irpasses.runtime.errors import KernelError, LaunchError
from irpasses.runtime.signature import Slot
from irpasses.targets.native.interface import FAILURE_BITS, LOCAL_ARGUMENT_ALIGNMENT, SCRATCH_ALIGNMENT, Entry, Header

_MAX_GROUPS = 1 << 62 - FAILURE_BITS
_WORTH_SHARING_NS = 20_000
_CHUNK_NS = 4_000
"""Taking a chunk costs about a hundredth of this."""
_LONGEST_STINT_NS = 20_000_000
"""The calling thread runs groups for about this long at most. Then it only waits, and Python handles signals."""


def _format(slot: Slot, size: int) -> str:
    if slot.kind in ("global", "local"):
        return "Q"
    if slot.kind == "sampler":
        return "I"
    if slot.kind == "number" and (dtype := packed_dtype(slot)) is not None:
        return {"l": "q", "L": "Q"}.get(dtype.char, dtype.char) + "x" * (size - dtype.itemsize)
    return f"{size}s"


class Launcher:
    def __init__(
        self,
        name: str,
        entry: Entry,
        library: Any,
        slots: Sequence[Slot],
        grid: Grid,
        arrays: Sequence[ArrayUse],
        is_serial: bool,
    ) -> None:
        self._name, self._entry, self._library = name, entry, library  # the code lives as long as the library
        self._counts, self._groups = grid.groups, math.prod(grid.groups)
        if self._groups > _MAX_GROUPS:
            raise LaunchError(f"'{name}' is given {self._groups:,} groups", f"launch at most {_MAX_GROUPS:,}")
        self._locals = [position for position, slot in enumerate(slots) if slot.kind == "local"]
        self._arrays, self._has_images = arrays, any(slot.kind in ("image", "sampler") for slot in slots)
        scratch = entry.scratch_bytes + grid.local_bytes + LOCAL_ARGUMENT_ALIGNMENT * len(self._locals)
        self._scratch_bytes = round_up(scratch, SCRATCH_ALIGNMENT)
        self._threads = 1 if is_serial else min(thread_count(), self._groups)
        x, y, z, *_ = *grid.groups, 1, 1
        geometry = x, y, z, grid.offset, len(grid.groups)
        header = Header(library[entry.symbol], self._groups, *geometry, self._scratch_bytes, 0, 0)
        self._header = struct.pack(f"{len(header) - 2}Q", *header[:-2])
        formats = "".join(map(_format, slots, entry.argument_bytes))
        self._pack = struct.Struct(f"={len(self._header)}sQQ{formats}").pack
        self._run_alone = routines().run_alone
        self._is_plain = not (self._scratch_bytes or self._has_images or entry.prints)
        self._work_ns: float = math.inf
        """What one thread would have taken for the last launch."""

    def expect_like(self, other: "Launcher") -> None:
        """Take its groups to be as quick as those of another size's."""
        self._work_ns = other._work_ns * self._groups / other._groups

    def launch(self, values: list[Any], owners: object, wait_for: object, queue: object) -> FinishedEvent:
        if self._is_plain:
            return self._run(self._pack(self._header, 0, 0, *values), self._threads)
        encoded = encode_images(values, self._arrays) if self._has_images else values
        offset = self._entry.scratch_bytes
        for position in self._locals:
            encoded[position], offset = offset, offset + round_up(values[position], LOCAL_ARGUMENT_ALIGNMENT)
        if not self._entry.prints:
            return self._run_with_scratch(encoded, 0)
        with captured_output() as output:
            return self._run_with_scratch(encoded, output)

    def _run_with_scratch(self, values: list[Any], output: int) -> FinishedEvent:
        scratch, threads = scratch_for(self._threads, self._scratch_bytes, self._name)
        try:
            return self._run(self._pack(self._header, scratch.address, output, *values), threads)
        finally:
            scratch.give_back()

    def _run(self, job: bytes, threads: int) -> FinishedEvent:
        """The last launch tells how long this one will take. If it is wrong, this one changes its mind on the way."""
        start, reached = perf_counter_ns(), 0
        if start > WATCH.valid_until:
            WATCH.renew(start)
        if self._work_ns < _WORTH_SHARING_NS:
            reached = self._run_alone(job, 0, _WORTH_SHARING_NS)
            end = perf_counter_ns()
            if reached == self._groups:
                self._work_ns = end - start
                return FinishedEvent(start, end)
            self._work_ns = (end - start) * self._groups / max(reached, 1)
        while 0 <= reached < self._groups:
            reached = self._run_rest(job, reached, threads)
        if reached < 0:
            raise self._error(-reached)
        return FinishedEvent(start, perf_counter_ns())

    def _run_rest(self, job: bytes, first: int, threads: int) -> int:
        """As `run_alone`. While another launch has the pool, this thread makes some progress by itself."""
        lock, count = POOL.lock, self._groups - first
        if not lock.acquire(blocking=self._entry.prints):
            return int(self._run_alone(job, first, _LONGEST_STINT_NS // 20))
        try:
            share, work_ns = count // threads, self._work_ns
            chunk = share >> 10 if work_ns == math.inf else int(min(_CHUNK_NS * self._groups / work_ns, share >> 3))
            own_ns = _LONGEST_STINT_NS if work_ns < _LONGEST_STINT_NS * threads else 0
            busy_ns, failure = POOL.run(job, first, threads, max(chunk, 1), own_ns)
        finally:
            lock.release()
        if not self._entry.prints:  # Ctrl-C must not make this thread jump out of the C library, so workers do it all
            self._work_ns = max(busy_ns, 1) * self._groups / count
        return -failure or self._groups

    def _error(self, failure: int) -> BaseException:
        group, number = divmod(failure, 1 << FAILURE_BITS)
        if not number:
            return KeyboardInterrupt()
        ids = tuple(group // math.prod(self._counts[:n]) % count for n, count in enumerate(self._counts))[::-1]
        cause = f"{self._entry.failures[number - 1]}, in group {ids if len(ids) > 1 else ids[0]} of '{self._name}'"
        return KernelError(cause, "mend the kernel or its arguments; arrays hold what was written until then")

"""The `Backend` that stands in for another in a checked program."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from irpasses.checks.instrument.interface import Instrumentation
from irpasses.hardware.target import Target
from irpasses.ir import Module
from irpasses.passes import Device as Tuning
from irpasses.passes import Options, Pass
from irpasses.runtime.backend import ArrayUse, Backend, BackendName, Event, Grid, Launch
from irpasses.runtime.backends.checked.copies import on_host
from irpasses.runtime.backends.checked.launch import CheckedCode, CheckedLaunch
from irpasses.runtime.backends.native.backend import NativeBackend, NativeExecutable
from irpasses.runtime.signature import Slot
from irpasses.spmd.entries import TunedEntry
from irpasses.tuning.schedule import plain


class _Code(NamedTuple):
    native: bytes
    instrumentation: Instrumentation
    is_hierarchical: bool
    group_size: tuple[int, ...]


class CheckedBackend:
    name: BackendName = "native"
    tuning: Tuning = "any"

    def __init__(self, native: NativeBackend, home: Backend, text: bytes) -> None:
        """`home` has the arrays. `text` is the source, for reports to quote."""
        self._native, self.home, self.text = native, home, text
        self.device, self.event_type = native.device, home.event_type

    @property
    def target(self) -> Target:
        return replace(self._native.target, is_checked=True)

    @property
    def identity(self) -> tuple[str, ...]:
        return *self._native.identity, "checked"

    def compile(self, module: Module, options: Options) -> bytes:
        from irpasses.analysis.flat import is_lowered
        from irpasses.checks.instrument.instrument import InstrumentKernel

        steps: list[Pass] = []
        options = replace(options, schedule=str(plain("cpu")), distinct_arrays=False)
        code = self._native.compile(module, options, lambda step, *_: steps.append(step))
        (instrumentation,) = (step.result for step in steps if isinstance(step, InstrumentKernel))
        is_hierarchical = any(map(is_lowered, module.kernels()))
        return msgspec.msgpack.encode(_Code(code, instrumentation, is_hierarchical, options.group_size or ()))

    def load(self, code: bytes, entry: TunedEntry, slots: Sequence[Slot]) -> "CheckedExecutable":
        found = msgspec.msgpack.decode(code, type=_Code)
        native = self._native.load(found.native, entry, [*slots, Slot("checks", "global")], is_serial=True)
        own = CheckedCode(slots, found.instrumentation, found.is_hierarchical, found.group_size[::-1], self.text)
        return CheckedExecutable(native, own, self.home)

    def elapsed(self, event: Any) -> int | None:
        return None

    def copy(self, address: int, size: int, owner: Any) -> tuple[int, Any]:
        return self.home.copy(address, size, owner)

    def transfer(self, address: int, host: Any, owner: Any, to_host: bool) -> None:
        self.home.transfer(address, host, owner, to_host)


class CheckedExecutable:
    def __init__(self, native: NativeExecutable, code: CheckedCode, home: Backend) -> None:
        self._native, self._code, self._home = native, code, home
        self.max_items, self.local_bytes = native.max_items, native.local_bytes

    def prepare(self, grid: Grid, arrays: Sequence[ArrayUse]) -> Launch:
        run = CheckedLaunch(self._native.prepare(grid, arrays), self._code, grid.groups, arrays)
        as_event_of_home = getattr(self._home, "launch_nothing", None)

        def launch(values: list[Any], owners: list[Any], wait_for: Sequence[Event], queue: Any) -> Event:
            for event in wait_for:
                event.wait()
            if queue is not None:
                queue.finish()
            with on_host(self._home, arrays, values, owners):
                event = run(values)
            return as_event_of_home([], [], (), queue) if as_event_of_home else event

        return launch

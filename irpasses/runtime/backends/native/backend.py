"""The native back end, as the runtime sees it."""

import os
import platform
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from irpasses.errors import LoweringError
from irpasses.hardware.cpu_identity import cpu_identity
from irpasses.hardware.host import CPU_VARIABLE, host_target
from irpasses.hardware.target import Target
from irpasses.ir import Module
from irpasses.ir.source import display_name
from irpasses.passes import Device as Tuning
from irpasses.passes import Options
from irpasses.runtime.backend import ArrayUse, BackendName, Device, FinishedEvent, Grid, Launch
from irpasses.runtime.backends.native.launch import Launcher
from irpasses.runtime.backends.native.pool import FUTEX_CALLS
from irpasses.runtime.backends.native.resources import thread_count, total_memory
from irpasses.runtime.signature import Slot
from irpasses.spmd.entries import TunedEntry
from irpasses.targets.native.interface import ObjectFile
from irpasses.targets.native.machine import link

if TYPE_CHECKING:
    from irpasses.pipeline import Observer

_MAX_GROUP_SIZE = 8192


class _Code(NamedTuple):
    kernels: bytes
    """An encoded `ObjectFile`."""
    variables: bytes
    """The object file of the program-scope variables, if there are any."""
    variable_names: tuple[str, ...]


def open_backend() -> "NativeBackend":
    if sys.platform != "linux" or platform.machine() not in FUTEX_CALLS:
        cause = f"the native back end needs Linux on x86-64 or AArch64, not {sys.platform} on {platform.machine()}"
        raise LoweringError(cause, 'pass backend="opencl"')
    return NativeBackend()


class NativeBackend:
    """It serves one program, whose variables it holds."""

    name: BackendName = "native"
    tuning: Tuning = "cpu"
    event_type = FinishedEvent

    def __init__(self) -> None:
        sizes = (_MAX_GROUP_SIZE,) * 3
        self.device = Device("the native back end", _MAX_GROUP_SIZE, sizes, total_memory(), thread_count())
        self._variables: dict[tuple[str, ...], Any] = {}

    @property
    def target(self) -> Target:
        return host_target()

    @property
    def identity(self) -> tuple[str, ...]:
        return self.name, *cpu_identity(), os.environ.get(CPU_VARIABLE, ""), str(os.confstr("CS_GNU_LIBC_VERSION"))

    def compile(self, module: Module, options: Options, after_each: "Observer | None" = None) -> bytes:
        from irpasses.analysis.program_variables import exported_variables
        from irpasses.ir import llvm
        from irpasses.pipeline import generate
        from irpasses.targets.native.variables import object_of_variables

        text, names = llvm.to_text(module), tuple(sorted(own.name for own in exported_variables(module)))
        kernels = generate(text, replace(options, form="native"), after_each)
        return msgspec.msgpack.encode(_Code(kernels, object_of_variables(text) if names else b"", names))

    def load(
        self, code: bytes, entry: TunedEntry, slots: Sequence[Slot], is_serial: bool = False
    ) -> "NativeExecutable":
        kernels, definitions, names = msgspec.msgpack.decode(code, type=_Code)
        if names and names not in self._variables:
            self._variables.setdefault(names, link(definitions, names))  # another thread's may come first
        object_file = msgspec.msgpack.decode(kernels, type=ObjectFile)
        addresses = {name: self._variables[names][name] for name in names}
        return NativeExecutable(object_file, entry, slots, addresses, is_serial)

    def elapsed(self, event: FinishedEvent) -> int:
        return event.end - event.start

    def copy(self, address: int, size: int, owner: Any) -> tuple[int, Any]:
        raise NotImplementedError("its memory is the host's")

    def transfer(self, address: int, host: Any, owner: Any, to_host: bool) -> None:
        raise NotImplementedError("its memory is the host's")


class NativeExecutable:
    max_items = _MAX_GROUP_SIZE
    local_bytes = 0
    """Memory is the only limit, which each launch tests."""

    def __init__(
        self,
        object_file: ObjectFile,
        entry: TunedEntry,
        slots: Sequence[Slot],
        variables: dict[str, int],
        is_serial: bool,
    ) -> None:
        self._is_serial = is_serial
        self._name, self._entry, self._slots = display_name(entry.of), object_file.entries[entry.symbol], slots
        self._library = link(object_file.code, [self._entry.symbol], variables)
        self._last: Launcher | None = None

    def prepare(self, grid: Grid, arrays: Sequence[ArrayUse]) -> Launch:
        launcher = Launcher(self._name, self._entry, self._library, self._slots, grid, arrays, self._is_serial)
        if self._last:
            launcher.expect_like(self._last)
        self._last = launcher
        return launcher.launch

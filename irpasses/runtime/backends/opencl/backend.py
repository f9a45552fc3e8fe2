"""The `Backend` of one OpenCL queue."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple, cast

import msgspec
import pyopencl as cl

from irpasses.errors import LoweringError
from irpasses.hardware.target import Target
from irpasses.ir import Module
from irpasses.passes import Form, Options
from irpasses.runtime import cache
from irpasses.runtime.backend import BackendName, Device
from irpasses.runtime.backends.opencl import arrays, devices, driver
from irpasses.runtime.backends.opencl.executable import Needs, OpenCLExecutable
from irpasses.runtime.errors import FallbackWarning
from irpasses.runtime.signature import Slot
from irpasses.spmd.entries import TunedEntry
from irpasses.targets.symbols import kernel_symbol


class _Code(NamedTuple):
    form: Form
    binary: bytes
    needs: dict[str, Needs]
    ir: str
    """For a launch whose arrays start inside their buffers."""


class OpenCLBackend:
    name: BackendName = "opencl"
    event_type = cl.Event

    def __init__(self, queue: cl.CommandQueue, form: str | None) -> None:
        driver.refuse_fork(queue.device)
        self.queue, self.context, self._device = queue, queue.context, queue.device
        self.device = cast(Device, self._device)
        self.tuning = devices.tuning_for(self._device)
        self._forms = devices.forms_to_try(self._device, form)
        self.identity = *devices.identity(self._device), *self._forms
        self._programs: dict[bytes, cl.Program] = {}

    @cached_property
    def target(self) -> Target:
        return devices.target_of(self._device)

    def compile(self, module: Module, options: Options) -> bytes:
        """In the first form that works."""
        from irpasses.ir import llvm
        from irpasses.pipeline import emit
        from irpasses.runtime.backends.opencl.entries import needs_of

        errors = []
        for form in self._forms:
            try:
                code = emit(module, form, target=options.target)
                binary = driver.compile_code(self._device, code, form, module.source_filename)
            except LoweringError as error:
                errors.append(error)
                continue
            if errors:
                warnings.warn(f"the form '{form}' is used, since {errors[0].cause}", FallbackWarning, stacklevel=1)
            needs = {kernel.name: needs_of(module, kernel, form, options.target) for kernel in module.kernels()}
            return msgspec.msgpack.encode(_Code(form, binary, needs, llvm.to_text(module)))
        devices.require_working(self._device)
        raise errors[0]

    def load(self, code: bytes, entry: TunedEntry, slots: Sequence[Slot]) -> OpenCLExecutable:
        needs, with_offsets = _decode(code).needs[entry.symbol], partial(self._with_offsets, code, entry.symbol)
        return OpenCLExecutable(self.queue, partial(self._kernel, code, entry.symbol), slots, needs, with_offsets)

    def load_program(self, code: bytes) -> cl.Program:
        if code not in self._programs:
            self._programs[code] = driver.load_program(self.queue, _decode(code).binary)
        return self._programs[code]

    def _kernel(self, code: bytes, symbol: str) -> cl.Kernel:
        try:
            return cl.Kernel(self.load_program(code), kernel_symbol(symbol, _decode(code).form))
        except cl.Error as error:
            raise LoweringError(f"the driver cannot load '{symbol}': {error}", "try another device") from None

    def _with_offsets(self, code: bytes, symbol: str) -> cl.Kernel:
        def compile_it() -> bytes:
            from irpasses.runtime.backends.opencl.entries import with_offsets

            target = replace(self.target, takes_report=_decode(code).needs[symbol].may_fail)
            return self.compile(with_offsets(_decode(code).ir, symbol), Options(target=target))

        key = "offsets", cache.digest(code), symbol, self.identity
        return cache.cached_and_loaded(key, bytes, compile_it, partial(self._kernel, symbol=symbol))

    def launch_nothing(self, values: list[Any], owners: list[Any], wait_for: Sequence[Any], queue: Any) -> cl.Event:
        """The launch of no groups, which still gives an event of the queue."""
        return cl.enqueue_marker(queue or self.queue, list(wait_for))

    def elapsed(self, event: cl.Event) -> int | None:
        try:
            return event.profile.end - event.profile.start
        except cl.Error:
            return None

    def copy(self, address: int, size: int, owner: Any) -> tuple[int, Any]:
        return arrays.copy(self.queue, address, size, owner)

    def transfer(self, address: int, host: Any, owner: Any, to_host: bool) -> None:
        arrays.transfer(self.queue, address, host, owner, to_host)


def _decode(code: bytes) -> _Code:
    return msgspec.msgpack.decode(code, type=_Code)

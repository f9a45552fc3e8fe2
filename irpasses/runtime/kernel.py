"""`Kernel`: what `sycl::kernel` offers, and the call that launches it."""

import threading
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyopencl as cl

from irpasses.runtime import launch as sizes
from irpasses.runtime.errors import ArgumentError, LaunchError
from irpasses.runtime.kernel_info import KernelInfo
from irpasses.runtime.launch import Entry, Plan, Size
from irpasses.runtime.parameters import Parameters
from irpasses.runtime.signature import NUMBER_TYPE, Kind, Signature, Slot
from irpasses.runtime.transfers import Launch

if TYPE_CHECKING:
    from irpasses.runtime.program import Program

_MAX_PLANS = 256
_SETTING_ARGUMENTS = threading.Lock()  # OpenCL's one call that is not thread-safe


class Kernel(KernelInfo):
    def __init__(self, native: cl.Kernel | int, queue: cl.CommandQueue | None = None) -> None:
        """Wrap a pyopencl kernel or a `cl_kernel` handle. It is retained, so either owner may go first."""
        retained = cl.Kernel.from_int_ptr(native if isinstance(native, int) else native.int_ptr, retain=True)
        if queue and queue.context != retained.context:
            raise LaunchError("the queue belongs to another context than the kernel", "pass a queue of its context")
        device = retained.program.devices[0]
        super().__init__(retained, queue or cl.CommandQueue(retained.context, device))
        self._entry.static_local_bytes(self.queue.device)
        self._tuned_entry: Callable[[tuple[int, ...]], Entry | None] = lambda group_size: None
        self._entries: dict[tuple[int, ...], Entry] = {}
        self._plans: dict[tuple[Any, Any], Plan] = {}

    @classmethod
    def of_program(
        cls,
        native: cl.Kernel,
        queue: cl.CommandQueue,
        program: "Program",
        signature: Signature,
        tuned_entry: Callable[[tuple[int, ...]], Entry | None],
    ) -> "Kernel":
        kernel = cls(native, queue)
        kernel.program, kernel._signature, kernel._tuned_entry = program, signature, tuned_entry
        return kernel

    @cached_property
    def program(self) -> "Program":
        """The kernel bundle that holds it."""
        from irpasses.runtime.program import Program

        return Program(cl.Program(self.native.program), self.queue)

    @cached_property
    def _signature(self) -> Signature:
        slots = tuple(_reported_slot(self.native, position) for position in range(self.num_args))
        return Signature(self.native.function_name, (), slots)

    @cached_property
    def _parameters(self) -> Parameters:
        return Parameters(self.name, self._signature.slots, self.context)

    @property
    def name(self) -> str:
        return self._signature.symbol

    @property
    def dimensions(self) -> int | None:
        """None where the IR does not tell."""
        return self._signature.dimensions

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the values that a call takes, with structs spelled out: `("x", "limits.low")`."""
        return tuple(leaf.path for leaf in self._parameters.leaves)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kernel) and self.native == other.native

    def __hash__(self) -> int:
        return hash(self.native)

    def __repr__(self) -> str:
        return f"<irpasses.Kernel {self.name}({', '.join(self.parameters)})>"

    def __call__(
        self,
        /,
        *positional: Any,
        groups: Size,
        group_size: Size | None = None,
        wait_for: Iterable[cl.Event] | cl.Event | None = None,
        queue: cl.CommandQueue | None = None,
        **named: Any,
    ) -> cl.Event:
        """Launch `groups` groups of `group_size` items, and give the launch's event.

        The call waits for the kernel only if a NumPy array or a stream's text must come back.
        """
        if queue is None:
            queue = self.queue
        elif queue.context != self.context or queue.device != self.queue.device:
            raise LaunchError("the queue belongs to another context or device", "build the program with that queue")
        launch, parameters = Launch(queue, [] if wait_for is None else _events(wait_for)), self._parameters
        for leaf, value in zip(parameters.leaves, parameters.values(positional, named), strict=True):
            leaf.bind(value, launch)
        native, global_size, local_size, local_bytes, local_limit = self._plan(groups, group_size)
        if native is None:
            return cl.enqueue_marker(queue, launch.wait_for)
        if local_bytes + launch.local_bytes > local_limit:
            raise LaunchError(
                f"a group of '{self.name}' needs {local_bytes + launch.local_bytes} bytes of local memory",
                f"use at most {local_limit}, the limit of {queue.device.name.strip()}",
            )
        if launch.host_arrays:
            launch.upload()
        try:
            with _SETTING_ARGUMENTS:
                event = native(queue, global_size, local_size, *launch.values, wait_for=launch.wait_for)
        except cl.Error as error:
            raise LaunchError(f"the driver refused to launch '{self.name}': {error}", "check its arguments") from None
        for array in launch.written:
            array.add_event(event)
        for finish in launch.afterwards:
            finish(event)
        return event

    def _plan(self, groups: Size, group_size: Size | None) -> Plan:
        key = repr(groups), repr(group_size)  # lists cannot be hashed, and 2.0 equals 2
        if key not in self._plans:
            if len(self._plans) > _MAX_PLANS:
                self._plans = {}
            self._plans[key] = made = self._new_plan(groups, group_size)
            return made
        return self._plans[key]

    def _new_plan(self, groups: Size, group_size: Size | None) -> Plan:
        device, counts = self.queue.device, sizes.as_size("groups", groups, self.dimensions, 0)
        if group_size is None:
            group_size = sizes.default_group_size(self._entry, device, len(counts))
        size = sizes.as_size("group_size", group_size, len(counts), 1)
        sizes.check_group_size(size, device)
        if 0 in counts:
            return Plan(None)
        if size not in self._entries:
            entry = self._tuned_entry(size) or self._entry
            entry.native.set_scalar_arg_dtypes(self._parameters.dtypes)
            self._entries[size] = entry
        return sizes.plan(self._entries[size], device, counts, size)


def _events(wait_for: Any) -> list[cl.Event]:
    events = list(wait_for) if isinstance(wait_for, Iterable) else [wait_for]
    if not all(isinstance(event, cl.Event) for event in events):
        raise ArgumentError("wait_for holds something that is not an event", "pass pyopencl events")
    return events


def _reported_slot(native: Any, position: int) -> Slot:
    """Drivers describe arguments only for programs that were built with -cl-kernel-arg-info."""
    info, space = cl.kernel_arg_info, cl.kernel_arg_address_qualifier
    try:
        keys = info.NAME, info.TYPE_NAME, info.ADDRESS_QUALIFIER, info.TYPE_QUALIFIER
        name, spelled, where, qualifiers = (native.get_arg_info(position, key) for key in keys)
    except cl.Error:
        return Slot(f"arg{position}", "unknown")
    element = spelled.rstrip("* ") if NUMBER_TYPE.fullmatch(spelled.rstrip("* ")) else ""
    pointer: Kind = "local" if where == space.LOCAL else "global"
    is_const = bool(qualifiers & cl.kernel_arg_type_qualifier.CONST) or where == space.CONSTANT
    kind: Kind = pointer if spelled.endswith("*") else "number" if element else "unknown"
    return Slot(name or f"arg{position}", kind, element, is_const=is_const)

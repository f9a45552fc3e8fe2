"""`Kernel`: what `sycl::kernel` offers, and the call that launches it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import pyopencl as cl

from irpasses.runtime import launch as sizes
from irpasses.runtime.errors import ArgumentError, LaunchError, UnsupportedQueryError
from irpasses.runtime.kernel_info import KernelInfo
from irpasses.runtime.launch import Entry, Plan, Size
from irpasses.runtime.parameters import Parameters
from irpasses.runtime.shortcut import Shortcut, UsualCall, shortcut
from irpasses.runtime.signature import NUMBER_TYPE, Kind, Signature, Slot
from irpasses.runtime.transfers import SETTING_ARGUMENTS, Launch

if TYPE_CHECKING:
    from irpasses.runtime.program import Program

_MAX_PLANS = 256
_EntryChoice = Callable[[tuple[int, ...], tuple[int, ...]], Entry | None]
"""Gives the tuned entry for so many groups of such a size, if there is one."""


class Kernel(KernelInfo):
    def __init__(self, native: cl.Kernel | int, queue: cl.CommandQueue | None = None) -> None:
        """Wrap a pyopencl kernel or a `cl_kernel` handle. It is retained, so either owner may go first."""
        retained = cl.Kernel.from_int_ptr(native if isinstance(native, int) else native.int_ptr, retain=True)
        if queue and queue.context != retained.context:
            raise LaunchError("the queue belongs to another context than the kernel", "pass a queue of its context")
        # Intel's runtime forgets a program's handle with its last owner, even while its kernels live.
        self._native_program: Any = None
        with suppress(cl.Error):
            self._native_program = retained.program
        device = (self._native_program or retained.context).devices[0]
        super().__init__(retained, queue or cl.CommandQueue(retained.context, device))
        self._entry.static_local_bytes(self.queue.device)
        self._tuned_entry: _EntryChoice = lambda groups, group_size: None
        self._prepared: set[Entry] = set()
        # `typed` tells 2 from 2.0, so that the same call is refused whatever came before it.
        self._known_plan = lru_cache(_MAX_PLANS, typed=True)(self._new_plan)

    @classmethod
    def of_program(
        cls,
        native: cl.Kernel,
        queue: cl.CommandQueue,
        program: "Program",
        signature: Signature,
        tuned_entry: _EntryChoice,
    ) -> "Kernel":
        kernel = cls(native, queue)
        kernel.program, kernel._signature, kernel._tuned_entry = program, signature, tuned_entry
        return kernel

    @cached_property
    def program(self) -> "Program":
        """The kernel bundle that holds it."""
        from irpasses.runtime.program import Program

        if self._native_program is None:
            cause = f"the driver no longer knows the program of '{self.name}'"
            raise UnsupportedQueryError(cause, "wrap the kernel before its program is released")
        return Program(self._native_program, self.queue)

    @cached_property
    def _signature(self) -> Signature:
        slots = tuple(_reported_slot(self.native, position) for position in range(self.num_args))
        return Signature(self.native.function_name, (), slots)

    @cached_property
    def _parameters(self) -> Parameters:
        return Parameters(self.name, self._signature.slots, self.context)

    @cached_property
    def _shortcut(self) -> Shortcut | None:
        return shortcut(self._signature.slots, self.queue)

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
        try:
            plan, usual = self._known_plan(groups, group_size)
        except TypeError:  # a list or an array cannot be a key
            plan, usual = self._new_plan(groups, group_size)
        if usual and wait_for is None and queue is None and not named and (event := usual(positional)) is not None:
            return event
        return self._launch(plan, self._parameters.values(positional, named), wait_for, queue)

    def _launch(self, plan: Plan, values: Sequence[Any], wait_for: Any, queue: cl.CommandQueue | None) -> cl.Event:
        native, global_size, local_size, local_bytes, local_limit = plan
        if queue is None:
            queue = self.queue
        elif queue.context != self.context or queue.device != self.queue.device:
            raise LaunchError("the queue belongs to another context or device", "build the program with that queue")
        launch = Launch(queue, [] if wait_for is None else _events(wait_for))
        for leaf, value in zip(self._parameters.leaves, values, strict=True):
            leaf.bind(value, launch)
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
            with SETTING_ARGUMENTS:
                event = native(queue, global_size, local_size, *launch.values, wait_for=launch.wait_for)
        except cl.Error as error:
            raise LaunchError(f"the driver refused to launch '{self.name}': {error}", "check its arguments") from None
        for array in launch.written:
            array.events[:] = [event]  # it has waited for the others
        for finish in launch.afterwards:
            finish(event)
        return event

    def _new_plan(self, groups: Size, group_size: Size | None) -> tuple[Plan, UsualCall | None]:
        device, counts = self.queue.device, sizes.as_size("groups", groups, self.dimensions, 0)
        if group_size is None:
            group_size = sizes.default_group_size(self._entry, device, len(counts))
        size = sizes.as_size("group_size", group_size, len(counts), 1)
        sizes.check_group_size(size, device)
        if 0 in counts:
            return Plan(None), None
        entry = self._tuned_entry(counts, size) or self._entry
        if entry not in self._prepared:
            entry.native.set_scalar_arg_dtypes(self._parameters.dtypes)
            self._prepared.add(entry)
        plan = sizes.plan(entry, device, counts, size)
        if self._shortcut is None or plan.local_bytes > plan.local_limit:
            return plan, None
        return plan, self._shortcut(entry.native, plan.global_size, plan.local_size)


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

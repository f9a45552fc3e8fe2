"""Kernels that pyopencl has built. All that we know of them is what their driver tells."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import pyopencl as cl

from irpasses.runtime import sizes
from irpasses.runtime.arguments.arrays import LARGEST_ALIGNMENT
from irpasses.runtime.backend import Launch
from irpasses.runtime.backends.opencl.executable import Needs, OpenCLExecutable
from irpasses.runtime.backends.opencl.queries import OpenCLKernel
from irpasses.runtime.errors import LaunchError
from irpasses.runtime.signature import NUMBER_TYPE, Kind, Signature, Slot
from irpasses.runtime.sizes import Request
from irpasses.spmd.entries import TunedEntry


class ForeignKernel:
    def __init__(self, native: cl.Kernel | int, queue: cl.CommandQueue | None) -> None:
        retained = cl.Kernel.from_int_ptr(native if isinstance(native, int) else native.int_ptr, retain=True)
        if queue and queue.context != retained.context:
            raise LaunchError("the queue belongs to another context than the kernel", "pass a queue of its context")
        # Intel's runtime forgets a program's handle with its last owner, even while its kernels live.
        self.program: Any = None
        with suppress(cl.Error):
            self.program = retained.program
        device = (self.program or retained.context).devices[0]
        self.opencl = OpenCLKernel(retained, queue or cl.CommandQueue(retained.context, device))
        slots = tuple(_reported_slot(retained, position) for position in range(retained.num_args))
        required = tuple(self.opencl.group_info("COMPILE_WORK_GROUP_SIZE", None))
        self.signature = Signature(retained.function_name, (), slots, required_size=required if any(required) else ())

    @cached_property
    def _executable(self) -> OpenCLExecutable:
        kernel, slots = self.opencl, self.signature.slots
        executable = OpenCLExecutable(kernel.queue, lambda: kernel.native, slots, Needs(0, LARGEST_ALIGNMENT), None)
        executable.local_bytes = kernel.local_bytes(None)
        return executable

    @property
    def with_strides(self) -> "ForeignKernel":
        return self

    def prepare(self, request: Request, settle: Callable[[Launch], None]) -> Launch:
        return sizes.prepare(request, TunedEntry.untuned(self.signature.symbol, ()), self._executable)


def kernels_of(program: cl.Program) -> dict[str, cl.Kernel]:
    names = str(program.get_info(cl.program_info.KERNEL_NAMES)).split(";")
    return {name: cl.Kernel(program, name) for name in names if name}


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

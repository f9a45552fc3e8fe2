"""Launches an OpenCL kernel."""

import math
import operator
import resource
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from irpasses.hardware.target import CpuDriver, workarounds_for
from irpasses.runtime.arguments.images import Image
from irpasses.runtime.arguments.numbers import element_alignment, packed_dtype
from irpasses.runtime.backend import ArrayUse, Grid, Launch
from irpasses.runtime.backends.opencl import arrays as device_arrays
from irpasses.runtime.backends.opencl import driver
from irpasses.runtime.backends.opencl.host_arrays import HostArrays
from irpasses.runtime.backends.opencl.images import download_image, image_of, sampler_of
from irpasses.runtime.backends.opencl.reports import Report
from irpasses.runtime.errors import LaunchError, refusal
from irpasses.runtime.signature import Slot

_GROUP = cl.kernel_work_group_info
_STACK_WITHOUT_LIMIT = 2 << 20
"""What glibc gives a thread then."""
_SETTING_ARGUMENTS = Lock()
"""Held from setting a kernel's arguments to its launch: nothing else in OpenCL is unsafe for threads."""


class Needs(NamedTuple):
    """What a kernel needs, beyond what its driver tells."""

    private_bytes: int
    alignment: int
    """The most that an access to global memory assumes."""
    may_fail: bool = False
    """Then it is always launched in its form with offsets, which also takes a report."""
    sub_group_size: int = 0
    """0 if its sub-groups are the driver's."""


class OpenCLExecutable:
    def __init__(
        self,
        queue: cl.CommandQueue,
        new_kernel: Callable[[], cl.Kernel],
        slots: Sequence[Slot],
        needs: Needs,
        with_offsets: Callable[[], cl.Kernel] | None,
    ) -> None:
        self.new_kernel, self._with_offsets = new_kernel, with_offsets
        self._queue, self._device, self._slots, self.needs = queue, queue.device, slots, needs
        self._kernel: Any = new_kernel()
        self.max_items: int = self._kernel.get_work_group_info(_GROUP.WORK_GROUP_SIZE, self._device)
        if driver.is_nvidia(self._device):  # it answers 256 for kernels that run with more
            self.max_items = self._device.max_work_group_size
        # Later answers would include the local arguments that are set.
        self.local_bytes: int = self._kernel.get_work_group_info(_GROUP.LOCAL_MEM_SIZE, self._device)
        self._dtypes = [packed_dtype(slot) for slot in slots]
        self._kernel.set_scalar_arg_dtypes(self._dtypes)
        self._pointers = [position for position, slot in enumerate(slots) if slot.kind == "global"]

    @cached_property
    def _kernel_with_offsets(self) -> Any:
        assert self._with_offsets
        kernel = self._with_offsets()
        kernel.set_scalar_arg_dtypes(
            [*self._dtypes, *[np.dtype(np.int64)] * len(self._pointers), *[None] * self.needs.may_fail]
        )
        return kernel

    def prepare(self, grid: Grid, arrays: Sequence[ArrayUse]) -> Launch:
        self._check(grid)
        global_size, local_size = tuple(map(operator.mul, grid.groups, grid.launch_size)), grid.launch_size
        start = (grid.offset, 0, 0)[: len(local_size)] if grid.offset else None
        conversions = self._conversions({array.position for array in arrays})
        on_device = [(n, array.position, array.is_written) for n, array in enumerate(arrays) if not array.is_on_host]
        on_host = [array for array in arrays if array.is_on_host]
        alignment = max([self.needs.alignment, *(element_alignment(self._slots[a.position]) for a in on_host)])
        host = HostArrays(self._queue, on_host, alignment) if on_host else None
        written_images = [n for n, slot in enumerate(self._slots) if slot.kind == "image" and not slot.is_const]
        own_queue, own_is_in_order, may_fail = self._queue, _is_in_order(self._queue), self.needs.may_fail

        def launch(values: list[Any], owners: list[Any], wait_for: Sequence[Any], queue: Any) -> cl.Event:
            driver.refuse_fork(self._device)
            queue, is_in_order = (own_queue, own_is_in_order) if queue is None else (queue, _is_in_order(queue))
            events, tracked = list(wait_for), []
            offsets: dict[int, int] = {}
            images = [(n, values[n]) for n in written_images if isinstance(values[n], Image)]
            for position, convert in conversions:
                values[position] = convert(values[position])
            for index, position, is_written in on_device:
                owner = owners[index]
                values[position], offset = device_arrays.memory_of(owner, values[position])
                if offset:
                    offsets[position] = offset
                if isinstance(owner, Array):
                    events += device_arrays.events_before(owner, is_written, queue, is_in_order)
                    tracked.append((owner, is_written))
            downloads = host.bind(values, offsets) if host else ()
            report = Report(queue.context) if may_fail else None
            kernel = self._add_offsets(values, offsets) if offsets or report else self._kernel
            if report:
                values.append(report.buffer)
            try:
                with _SETTING_ARGUMENTS:
                    kernel.set_args(*values)
                    event = cl.enqueue_nd_range_kernel(queue, kernel, global_size, local_size, start, events or None)
                for owner, is_written in tracked:
                    device_arrays.record(owner, is_written, event, queue, is_in_order)
                for download in downloads:
                    download.run(queue, event)
                for position, image in images:
                    download_image(queue, image, values[position], event)
                if report:
                    return report.finish(queue, event, bool(images or (host and host.must_wait)))
                if host and host.must_wait:
                    event.wait()
            except cl.Error as error:
                cause = f"the driver could not run '{kernel.function_name}': {error}"
                raise LaunchError(cause, "check its arguments, and its need for memory") from None
            return event

        return launch

    def _conversions(self, arrays: set[int]) -> list[tuple[int, Callable[[Any], Any]]]:
        """From a launch's values to pyopencl's, for all but the arrays."""
        context = self._queue.context

        def conversion(slot: Slot) -> Callable[[Any], Any] | None:
            by_kind: dict[str, Callable[[Any], Any]] = {
                "global": lambda address: None,
                "local": lambda size: cl.LocalMemory(max(size, 1)),  # OpenCL has no empty local memory
                "image": partial(image_of, context, slot.path),
                "sampler": partial(sampler_of, context),
                "unknown": lambda value: None if type(value) is int else value,
            }
            return by_kind.get(slot.kind)

        others = ((position, slot) for position, slot in enumerate(self._slots) if position not in arrays)
        return [(position, convert) for position, slot in others if (convert := conversion(slot))]

    def _add_offsets(self, values: list[Any], offsets: dict[int, int]) -> Any:
        """Gives the kernel that takes them."""
        for position, offset in offsets.items():
            slot = self._slots[position]
            if not self._with_offsets:
                cause = "starts inside its buffer or inside another array, but pyopencl has built the kernel"
                raise refusal(slot.path, cause, "pass an array of its own, or build the kernel with irpasses.build")
            if offset % element_alignment(slot):
                raise refusal(slot.path, "overlaps another array by part of an element", "pass a copy")
        values += (offsets.get(position, 0) for position in self._pointers)
        return self._kernel_with_offsets

    def _check(self, grid: Grid) -> None:
        device, items = self._device, math.prod(grid.launch_size)
        if math.prod(grid.groups) * items >> device.address_bits - 1:
            cause = f"groups {grid.groups[::-1]} hold too many items"
            raise LaunchError(cause, f"launch fewer than 2**{device.address_bits - 1}")
        if CpuDriver.POCL in workarounds_for(device.platform.name, bool(device.type & cl.device_type.CPU)):
            # PoCL keeps the variables of a whole group on a thread's stack, and does not check that they fit.
            stack = resource.getrlimit(resource.RLIMIT_STACK)[0]
            room = (_STACK_WITHOUT_LIMIT if stack == resource.RLIM_INFINITY else stack) * 3 // 4
            if (needed := self.needs.private_bytes * items) > room:
                cause = f"a group needs {needed} bytes of private memory, but PoCL has room for {room}"
                raise LaunchError(cause, "use smaller groups or arrays, raise 'ulimit -s', or use backend='native'")


def _is_in_order(queue: cl.CommandQueue) -> bool:
    return not queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE

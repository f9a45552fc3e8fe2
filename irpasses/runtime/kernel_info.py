"""What `sycl::kernel::get_info` and `get_backend_info` tell, from an OpenCL kernel."""

import math
from collections.abc import Callable
from typing import Any

import pyopencl as cl

from irpasses.runtime.errors import LaunchError, UnsupportedQueryError
from irpasses.runtime.launch import Entry, Size, as_size, check_group_size

Where = cl.Device | cl.CommandQueue | None
_GROUP, _SUB_GROUP = cl.kernel_work_group_info, cl.kernel_sub_group_info


class KernelInfo:
    """Queries take a device or a queue as `on`; the default is the kernel's own queue. Sizes are in SYCL's order."""

    backend = "opencl"

    def __init__(self, native: cl.Kernel, queue: cl.CommandQueue) -> None:
        self.native = native
        self.queue = queue
        self.context: cl.Context = native.context
        self._entry = Entry(native)

    @property
    def num_args(self) -> int:
        """The number of OpenCL arguments, which counts each field of a struct."""
        return int(self.backend_info(cl.kernel_info.NUM_ARGS))

    @property
    def attributes(self) -> str:
        return str(self.backend_info(cl.kernel_info.ATTRIBUTES))

    def backend_info(self, key: Any) -> Any:
        """The answer of `clGetKernelInfo` for a `pyopencl.kernel_info`."""
        return self._ask(f"kernel info {key:#x}", None, lambda device: self.native.get_info(key))

    def work_group_size(self, on: Where = None) -> int:
        """The most items that a group can have."""
        return int(self._group_info("WORK_GROUP_SIZE", on))

    def preferred_work_group_size_multiple(self, on: Where = None) -> int:
        return int(self._group_info("PREFERRED_WORK_GROUP_SIZE_MULTIPLE", on))

    def compile_work_group_size(self, on: Where = None) -> tuple[int, ...]:
        """The group size that the source requires; zeros if it names none."""
        return tuple(reversed(self._group_info("COMPILE_WORK_GROUP_SIZE", on)))

    def global_work_size(self, on: Where = None) -> tuple[int, ...]:
        """Only custom devices and built-in kernels have one."""
        return tuple(reversed(self._group_info("GLOBAL_WORK_SIZE", on)))

    def private_mem_size(self, on: Where = None) -> int:
        return int(self._group_info("PRIVATE_MEM_SIZE", on))

    def local_mem_size(self, on: Where = None) -> int:
        """The bytes of local memory that a group needs, apart from local arguments."""
        return int(self._ask("LOCAL_MEM_SIZE", on, self._entry.static_local_bytes))

    def max_num_sub_groups(self, on: Where = None) -> int:
        return self._sub_group_info("MAX_NUM_SUB_GROUPS", on)

    def compile_num_sub_groups(self, on: Where = None) -> int:
        return self._sub_group_info("COMPILE_NUM_SUB_GROUPS", on)

    def max_sub_group_size(self, group_size: Size, on: Where = None) -> int:
        """The size of the largest sub-group in a group of `group_size`."""
        size = as_size("group_size", group_size, None, 1)
        check_group_size(size, self._device(on))
        return self._sub_group_info("MAX_SUB_GROUP_SIZE_FOR_NDRANGE", on, list(reversed(size)))

    def max_num_work_groups(self, group_size: Size, local_bytes: int = 0, on: Where = None) -> int:
        """How many groups can run at once, each with `local_bytes` of local arguments; 0 if not even one fits.

        OpenCL has no such query. A CPU runs one group at a time on each compute unit; for other devices it is unknown.
        """
        device, items = self._device(on), math.prod(as_size("group_size", group_size, None, 1))
        if items > self.work_group_size(on) or self.local_mem_size(on) + local_bytes > device.local_mem_size:
            return 0
        if device.type & ~cl.device_type.DEFAULT != cl.device_type.CPU:
            raise _unsupported(device, "how many groups run at once", "OpenCL has no query for it")
        return int(device.max_compute_units)

    def _device(self, on: Where) -> cl.Device:
        device = on if isinstance(on, cl.Device) else (on or self.queue).device
        if device not in self.context.devices:
            raise LaunchError(
                f"the kernel was not built for {device.name.strip()}", "build it with a queue of that device"
            )
        return device

    def _group_info(self, name: str, on: Where) -> Any:
        return self._ask(name, on, lambda device: self._entry.info(getattr(_GROUP, name), device))

    def _sub_group_info(self, name: str, on: Where, *sizes: list[int]) -> int:
        device = self._device(on)
        # The driver of an older device may lack the function, which would crash the process.
        version = tuple(map(int, device.version.split()[1].split(".")))
        if version < (2, 1) or not device.max_num_sub_groups:
            raise _unsupported(device, name, "it has no sub-groups")
        key = getattr(_SUB_GROUP, name)
        return int(self._ask(name, on, lambda device: self.native.get_sub_group_info(device, key, *sizes)))

    def _ask(self, question: str, on: Where, answer: Callable[[cl.Device], Any]) -> Any:
        device = self._device(on)
        try:
            return answer(device)
        except cl.Error as error:
            raise _unsupported(device, question, str(error)) from None


def _unsupported(device: cl.Device, question: str, reason: str) -> UnsupportedQueryError:
    return UnsupportedQueryError(
        f"{device.name.strip()} cannot answer '{question.lower()}': {reason}", "ask on another device"
    )

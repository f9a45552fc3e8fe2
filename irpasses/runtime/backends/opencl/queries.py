"""What an OpenCL driver tells about a kernel."""

from collections.abc import Callable
from typing import Any, cast

import pyopencl as cl

from irpasses.passes import Device as Tuning
from irpasses.runtime.backend import Device
from irpasses.runtime.backends.opencl.devices import tuning_for
from irpasses.runtime.errors import LaunchError, UnsupportedQueryError
from irpasses.runtime.sizes import check_group_size

Where = cl.Device | cl.CommandQueue | None


class OpenCLKernel:
    """The default for `on` is the kernel's own queue."""

    def __init__(self, native: cl.Kernel, queue: cl.CommandQueue, sub_group_size: int = 0) -> None:
        """`sub_group_size` is 0 if the kernel's sub-groups are the driver's."""
        self.native, self.queue, self.sub_group_size = native, queue, sub_group_size
        self._context: cl.Context = native.context
        self._local_bytes: dict[cl.Device, int] = {}
        self.local_bytes(None)

    def kernel_info(self, key: Any) -> Any:
        return self._ask(f"kernel info {key:#x}", None, lambda device: self.native.get_info(key))

    def attributes(self) -> str:
        return str(self.kernel_info(cl.kernel_info.ATTRIBUTES))

    def group_info(self, name: str, on: Where) -> Any:
        key = getattr(cl.kernel_work_group_info, name)
        return self._ask(name, on, lambda device: self.native.get_work_group_info(key, device))

    def local_bytes(self, on: Where) -> int:
        """The driver's answer includes local arguments once they are set, so the first one is kept."""
        device = self._device(on)
        if device not in self._local_bytes:
            self._local_bytes[device] = self.group_info("LOCAL_MEM_SIZE", on)
        return self._local_bytes[device]

    def sub_group_info(self, name: str, on: Where, *group_sizes: tuple[int, ...]) -> int:
        device = self._device(on)
        for size in group_sizes:
            check_group_size(size, cast(Device, device))
        # The driver of an older device may lack the function, which would crash the process.
        version = tuple(map(int, device.version.split()[1].split(".")))
        if version < (2, 1) or not device.max_num_sub_groups:
            raise _unsupported(device, name, "it has no sub-groups")
        key, sizes = getattr(cl.kernel_sub_group_info, name), [list(reversed(size)) for size in group_sizes]
        return int(self._ask(name, on, lambda device: self.native.get_sub_group_info(device, key, *sizes)))

    def describe(self, on: Where) -> tuple[Device, Tuning]:
        device = self._device(on)
        return cast(Device, device), tuning_for(device)

    def _device(self, on: Where) -> cl.Device:
        device = on if isinstance(on, cl.Device) else (on or self.queue).device
        if device not in self._context.devices:
            raise LaunchError(
                f"the kernel was not built for {device.name.strip()}", "build it with a queue of that device"
            )
        return device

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

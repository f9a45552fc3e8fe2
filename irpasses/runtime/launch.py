"""The sizes of a launch: from SYCL's order to OpenCL's, checked against the device."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyopencl as cl

from irpasses.runtime.errors import LaunchError

Size = int | Sequence[int]
_DEFAULT_GROUP_SIZE = 64


class Entry:
    """An OpenCL kernel to launch. With a `launch_size`, each group has that many items, whatever its size in SYCL."""

    def __init__(self, native: cl.Kernel, launch_size: tuple[int, ...] | None = None, batch: int = 1) -> None:
        self.native = native
        self.batch = batch
        self.launch_size = launch_size
        self._static_local_bytes: dict[cl.Device, int] = {}

    def info(self, key: int, device: cl.Device) -> Any:
        return self.native.get_work_group_info(key, device)

    def static_local_bytes(self, device: cl.Device) -> int:
        """The driver's answer includes local arguments once they are set, so the first one is kept."""
        if device not in self._static_local_bytes:
            self._static_local_bytes[device] = self.info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, device)
        return self._static_local_bytes[device]


class Plan(NamedTuple):
    """Sizes are in OpenCL's order. `native` is None for a launch of no groups."""

    native: cl.Kernel | None
    global_size: tuple[int, ...] = ()
    local_size: tuple[int, ...] = ()
    local_bytes: int = 0
    local_limit: float = math.inf


def gpu_units(device: cl.Device) -> int:
    """The compute units of a GPU; 0 for another device, such as a simulator that claims to be of every type."""
    return device.max_compute_units if device.type & cl.device_type.GPU and not device.type & cl.device_type.CPU else 0


def as_size(name: str, size: Size, dimensions: int | None, lowest: int) -> tuple[int, ...]:
    try:
        numbers = tuple(map(operator.index, size)) if hasattr(size, "__len__") else (operator.index(size),)  # type: ignore[arg-type]
    except TypeError:
        raise LaunchError(f"{name} is {size!r}", "pass a whole number, or a tuple of them") from None
    if len(numbers) not in ([dimensions] if dimensions else [1, 2, 3]):
        raise LaunchError(
            f"{name} has {len(numbers)} dimensions", f"pass {dimensions or 'one to three'}, as the kernel has"
        )
    if min(numbers) < lowest:
        raise LaunchError(f"{name} is {size}", f"pass at least {lowest} in each dimension")
    return numbers


def default_group_size(entry: Entry, device: cl.Device, dimensions: int) -> tuple[int, ...]:
    required = entry.info(cl.kernel_work_group_info.COMPILE_WORK_GROUP_SIZE, device)
    if any(required):
        return tuple(reversed(required[:dimensions]))
    limit = min(entry.info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device), device.max_work_item_sizes[0])
    return (*[1] * (dimensions - 1), min(_DEFAULT_GROUP_SIZE, limit))


def check_group_size(group_size: tuple[int, ...], device: cl.Device) -> None:
    limits = tuple(reversed(device.max_work_item_sizes[: len(group_size)]))
    if math.prod(group_size) > device.max_work_group_size or any(map(operator.gt, group_size, limits)):
        raise LaunchError(
            f"group_size {group_size} is beyond the limit of {device.name.strip()}",
            f"use at most {device.max_work_group_size} items in a group, and at most {limits} by dimension",
        )


def plan(entry: Entry, device: cl.Device, groups: tuple[int, ...], group_size: tuple[int, ...]) -> Plan:
    local_size = entry.launch_size[: len(groups)] if entry.launch_size else group_size[::-1]
    limit = entry.info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device)
    if math.prod(local_size) > limit:
        cause = f"group_size {group_size} is beyond this kernel's limit on {device.name.strip()}"
        raise LaunchError(cause, f"use at most {limit} items in a group")
    required = tuple(entry.info(cl.kernel_work_group_info.COMPILE_WORK_GROUP_SIZE, device))
    if any(required) and required != (*local_size, 1, 1)[:3]:
        raise LaunchError(
            f"group_size is {group_size}", f"use {required[: len(groups)][::-1]}, which the kernel requires"
        )
    if math.prod(groups) * math.prod(group_size) >> device.address_bits - 1:
        raise LaunchError(f"groups {groups} hold too many items", f"launch fewer than 2**{device.address_bits - 1}")
    global_size = tuple(map(operator.mul, (groups[-1] // entry.batch, *groups[-2::-1]), local_size))
    return Plan(entry.native, global_size, local_size, entry.static_local_bytes(device), device.local_mem_size)

"""The sizes of a launch, checked against the kernel and the device. They come in SYCL's order."""

import math
import operator
from collections.abc import Sequence
from typing import NamedTuple

from irpasses.runtime.backend import ArrayUse, Backend, Device, Executable, Grid, Launch
from irpasses.runtime.errors import LaunchError
from irpasses.runtime.signature import Signature
from irpasses.spmd.entries import TunedEntry

Size = int | Sequence[int]
_DEFAULT_GROUP_SIZE = 64
_INDEX_BITS = 63
_FEWEST_IN_COLUMN = 32
_MOST_FOR_DRIVERS = 1 << 30
"""Bytes of variables. A driver counts them in 32 bits, and may crash on more rather than report them."""


class Request(NamedTuple):
    """A checked call, apart from its numbers and addresses."""

    backend: Backend
    groups: tuple[int, ...]
    group_size: tuple[int, ...]
    arrays: tuple[ArrayUse, ...] = ()
    local_bytes: int = 0
    distinct_arrays: bool = True
    schedule: str | None = None
    """The caller's own."""


def single_dimensions(groups: Sequence[int]) -> int:
    """The last ones that have one group, as in (1000, 1); 0 unless the next has enough to be worth other code."""
    number, count = next(((n, count) for n, count in enumerate(groups[::-1]) if count != 1), (0, 1))
    return number if count >= _FEWEST_IN_COLUMN else 0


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


def group_size_of(given: Size | None, dimensions: int | None, signature: Signature, device: Device) -> tuple[int, ...]:
    required = signature.required_size
    needed = max((n for n, extent in enumerate(required, 1) if extent > 1), default=1)
    if dimensions and dimensions < needed:
        raise LaunchError(f"groups has {dimensions} dimensions", f"pass {needed}, as the required group size has")
    if given is None:
        last = min(_DEFAULT_GROUP_SIZE, device.max_work_group_size, device.max_work_item_sizes[0])
        given = (required or (last, 1, 1))[: dimensions or needed][::-1]
    size = as_size("group_size", given, dimensions, 1)
    if required and required != (*size[::-1], 1, 1)[:3]:
        raise LaunchError(f"group_size is {size}", f"use {required[: len(size)][::-1]}, which the kernel requires")
    check_group_size(size, device)
    return size


def check_group_size(group_size: tuple[int, ...], device: Device) -> None:
    limits = tuple(reversed(device.max_work_item_sizes[: len(group_size)]))
    if math.prod(group_size) > device.max_work_group_size or any(map(operator.gt, group_size, limits)):
        raise LaunchError(
            f"group_size {group_size} is beyond the limit of {device.name.strip()}",
            f"use at most {device.max_work_group_size} items in a group, and at most {limits} by dimension",
        )


def check_request(signature: Signature, request: Request) -> None:
    """What can be refused before anything is compiled."""
    if math.prod(request.groups) * math.prod(request.group_size) >> _INDEX_BITS:
        raise LaunchError(f"groups {request.groups} hold too many items", f"launch fewer than 2**{_INDEX_BITS}")
    _check_local_memory(signature.symbol, request.local_bytes, request.backend.device)
    largest = max(signature.local_bytes, signature.private_bytes)
    if largest > _MOST_FOR_DRIVERS and request.backend.name != "native":
        cause = f"the variables of '{signature.symbol}' need {largest:,} bytes, which no driver provides"
        raise LaunchError(cause, 'make them smaller, or pass backend="native"')


def prepare(request: Request, entry: TunedEntry, executable: Executable) -> Launch:
    groups, device = request.groups, request.backend.device
    launch_size = entry.launch_size[: len(groups)] or request.group_size[::-1]
    if math.prod(launch_size) > executable.max_items:
        cause = f"group_size {request.group_size} is beyond this kernel's limit on {device.name.strip()}"
        raise LaunchError(cause, f"use at most {executable.max_items} items in a group")
    _check_local_memory(entry.of, request.local_bytes + executable.local_bytes, device)
    launched, offset = entry.launched(groups)
    grid = Grid(launched, launch_size, request.local_bytes, offset)
    return executable.prepare(grid, request.arrays)


def _check_local_memory(kernel: str, needed: int, device: Device) -> None:
    if needed > device.local_mem_size:
        remedy = f"use at most {device.local_mem_size}, the limit of {device.name.strip()}"
        raise LaunchError(f"a group of '{kernel}' needs {needed} bytes of local memory", remedy)

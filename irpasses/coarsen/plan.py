"""The cost model: how many items each physical item of a kernel should run, and why."""

import os
from dataclasses import dataclass
from math import prod

from irpasses.analysis.effects import BARRIER, CallKind, kind_of
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.analysis.points_to import PointsTo
from irpasses.coarsen import private
from irpasses.ir import Call
from irpasses.ir.source import display_name
from irpasses.passes import Options

CPU_LANES = int(os.environ.get("XW", 8))
WARP = 32
_NEEDS_EVERY_ITEM = (CallKind.BARRIER, CallKind.COLLECTIVE, CallKind.ITEM_QUERY, CallKind.ASYNC_COPY, CallKind.UNKNOWN)


class StaysSpmd(Exception):
    """With the reason."""


@dataclass(frozen=True)
class Plan:
    lanes: int
    """How many items run in lockstep."""
    dimension: int
    """The one, in OpenCL's order, along which the lanes lie."""
    stride: int
    """The distance between the ids of neighbouring lanes."""
    group_size: tuple[int, int, int] | None
    """Where known, the result is a separate entry point for that size; else it replaces the kernel's body."""
    launch_size: tuple[int, int, int] | None
    reason: str

    @property
    def runs_all(self) -> bool:
        """Whether one physical item loops over the whole group."""
        return self.launch_size in (None, (1, 1, 1))


def choose(kernel: FlatKernel, points_to: PointsTo, options: Options) -> Plan:
    _check_safety(kernel, points_to)
    size = None
    if options.group_size:
        if len(options.group_size) > kernel.dimensions:
            raise StaysSpmd("the given group size has more dimensions than the kernel")
        x, y, z, *_ = *reversed(options.group_size), 1, 1
        size = x, y, z
    return _for_cpu(kernel, size) if options.device == "cpu" else _for_gpu(kernel, size)


def _check_safety(kernel: FlatKernel, points_to: PointsTo) -> None:
    own = [i for i in kernel.group_code if not (isinstance(i, Call) and i.callee in (BARRIER, IS_LEADER))]
    for instruction in [*own, *kernel.item_code]:
        if isinstance(instruction, Call) and kind_of(kernel.module, instruction) in _NEEDS_EVERY_ITEM:
            raise StaysSpmd(f"its call of '{display_name(instruction.callee)}' may depend on the items being physical")
    if any(name.startswith("__spirv_BuiltIn") for function in kernel.functions for name in function.references()):
        raise StaysSpmd("it asks about sub-groups")
    if "intel_reqd_sub_group_size" in kernel.function.metadata:
        raise StaysSpmd("it requires a sub-group size")
    if not kernel.regions:
        raise StaysSpmd("it has no item region")
    if obstacle := private.obstacle(kernel, points_to):
        raise StaysSpmd(obstacle)


def _barriers(kernel: FlatKernel) -> int:
    return sum(call.callee == BARRIER for call in kernel.function.calls())


def _for_cpu(kernel: FlatKernel, size: tuple[int, int, int] | None) -> Plan:
    if barriers := _barriers(kernel):
        reason = f"loops replace {barriers} barrier{'s' * (barriers > 1)}"
    elif size:
        reason = "loops of known length vectorise fully"
    else:
        raise StaysSpmd("it has no barrier, so the runtime's own loop over the items is as good as ours")
    return Plan(CPU_LANES, 0, 1, size, (1, 1, 1) if size else None, reason)


def _for_gpu(kernel: FlatKernel, size: tuple[int, int, int] | None) -> Plan:
    if not size:
        raise StaysSpmd("a smaller launch needs a known group size (--group-size)")
    dimension = max(range(3), key=lambda d: (size[d] >= 4, d))
    lanes = int(os.environ.get("XG", 4))
    while lanes > 1 and (size[dimension] % lanes or prod(size) // lanes < WARP):
        lanes //= 2
    if lanes == 1:
        raise StaysSpmd("a smaller group would not fill a warp")
    x, y, z = (extent // lanes if d == dimension else extent for d, extent in enumerate(size))
    stride = 1 if os.environ.get("XS") else size[dimension] // lanes
    return Plan(lanes, dimension, stride, size, (x, y, z), "more loads are in flight")

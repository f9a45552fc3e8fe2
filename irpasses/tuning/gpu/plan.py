"""The cost model for GPUs: how many items each thread should run, and why."""

from math import prod

from irpasses.analysis.flat import FlatKernel
from irpasses.passes import Options
from irpasses.spmd.geometry import opencl_order
from irpasses.tuning.loops import private
from irpasses.tuning.loops.local_memory import local_bytes, local_shapes
from irpasses.tuning.plan import NotTuned, Plan, Work
from irpasses.tuning.schedule import Schedule

_MOST_UNEVEN = 0.15
_LOCAL_BYTES_PER_THREAD = 64
"""With more, local memory leaves a compute unit too few threads."""
_ITEMS_PER_UNIT = 512
"""With fewer physical items for each compute unit, a GPU needs them all to hide latency."""


def confirm(plan: Plan, work: Work) -> None:
    """The last word, once the code is known."""
    if plan.schedule.lanes is None and work.uneven > _MOST_UNEVEN * (work.shared + work.repeated):
        raise NotTuned("its items take different paths, so the lanes of a thread would mostly wait")


def choose(kernel: FlatKernel, options: Options) -> Plan:
    if options.for_dpcpp:
        raise NotTuned("DPC++'s host code launches every item")
    if private.bytes_per_item(kernel) > private.MAX_BYTES_IN_REGISTERS:
        raise NotTuned(f"its private_memory exceeds {private.MAX_BYTES_IN_REGISTERS} bytes for each item")
    if not options.group_size:
        raise NotTuned("a smaller launch needs a known group size (--group-size)")
    size, schedule = opencl_order(options.group_size), Schedule.parse(options.schedule)
    warp = options.target.warp_size
    dimension = max(range(3), key=lambda d: (size[d] >= 4, d))
    # Lanes in different rows share the loads of a column, which is worth more than a second warp.
    lanes, least = (8, warp) if dimension else (4, 2 * warp)
    least = max(least, local_bytes(kernel) // _LOCAL_BYTES_PER_THREAD)
    if schedule.lanes:
        lanes, least = schedule.lanes, 1
    while lanes > 1 and (size[dimension] % lanes or prod(size) // lanes < least):
        lanes //= 2
    if lanes == 1:
        raise NotTuned("a smaller group would leave too few warps to hide latency")
    x, y, z = (extent // lanes if d == dimension else extent for d, extent in enumerate(size))
    tiles = [shape for shape in local_shapes(kernel) if len(shape) > dimension]
    if dimension and (not tiles or any(shape[dimension] > size[dimension] for shape in tiles)):
        stride, reason = 1, "neighbouring rows share their loads"
    else:
        stride, reason = size[dimension] // lanes, "more loads are in flight, and each stays coalesced"
    groups_per_unit = 0 if schedule.lanes else -(-_ITEMS_PER_UNIT // (x * y * z))
    return Plan(lanes, dimension, stride, size, (x, y, z), reason, schedule, groups_per_unit=groups_per_unit)

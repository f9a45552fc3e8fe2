"""The cost model for CPUs: which copies of a kernel get work-item loops, and why."""

from math import prod

from irpasses.analysis.flat import FlatKernel
from irpasses.passes import Options
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import opencl_order
from irpasses.tuning.loops import private
from irpasses.tuning.loops.local_memory import local_shapes, spare_bytes
from irpasses.tuning.plan import NotTuned, Plan, Work
from irpasses.tuning.schedule import Schedule

_LEADER_AND_IDLER = (2, 1, 1)
"""PoCL puts barriers into loops that all items run, and may then run one twice. An idle item keeps it from that."""
_SCALARISED_COST, _REGION_COST = 40, 12
"""In instructions: a branch and an access for each lane, and what a runtime spends on each region of each vector."""
_LIKELY_AT_MOST = 1024
_ARRAY_BUDGET = 16 << 10
_NARROWEST_TILE = 8


def choose(kernel: FlatKernel, options: Options) -> list[Plan]:
    """One entry point, or the variants inside the kernel, of which the last serves any size."""
    size = opencl_order(options.group_size) if options.group_size else None
    schedule = Schedule.parse(options.schedule)
    barriers = sum(call.callee == BARRIER for call in kernel.function.calls())
    reason = f"loops replace {barriers} barrier{'s' * (barriers > 1)}" if barriers else "its loops have a known length"
    if size and not options.for_dpcpp:
        launch_size = (1, 1, 1) if options.target.is_native else _LEADER_AND_IDLER
        return [Plan(options.target, schedule, reason, size, launch_size)]
    if not barriers:
        raise NotTuned("it has no barrier, so the runtime's own loop over the items is as good as ours")
    if private.bytes_per_item(kernel) > private.MAX_BYTES_IN_REGISTERS:
        raise NotTuned(f"its private_memory exceeds {private.MAX_BYTES_IN_REGISTERS} bytes for each item")
    capacity = None if options.for_dpcpp else _capacity(kernel)  # DPC++'s runtime takes arrays sized at run time
    sizes = [likely, None] if (likely := size or _likely_size(kernel, capacity or _LIKELY_AT_MOST)) else [None]
    return [Plan(options.target, schedule, reason, own, None, capacity) for own in sizes]


def confirm(plan: Plan, work: Work, regions_run: int) -> None:
    """The last word on loops inside a kernel. A CPU runtime has masked accesses, which SPIR-V cannot spell."""
    loses = _SCALARISED_COST * work.scalarised > work.shared + work.repeated + _REGION_COST * regions_run
    if loses and not plan.launch_size and plan.schedule.lanes is None:
        raise NotTuned("it has many accesses under conditions on data, which the runtime vectorises better")


def _capacity(kernel: FlatKernel) -> int | None:
    if not (size := private.bytes_per_item(kernel)):
        return None
    room = min(spare_bytes(kernel), _ARRAY_BUDGET)
    if capacity := next((items for items in (1024, 512, 256, 128, 64) if items * size <= room), None):
        return capacity
    raise NotTuned("local memory may have no room for its private_memory")


def _likely_size(kernel: FlatKernel, most: int) -> tuple[int, int, int] | None:
    """A guess, which the kernel tests at run time: the size that it requires, else the shape of its smallest tile."""
    module = kernel.module
    if node := kernel.function.metadata.get("reqd_work_group_size"):
        extents = module.metadata.numbers(node)
    else:
        fitting = [
            shape for shape in local_shapes(kernel) if len(shape) == kernel.dimensions and shape[0] >= _NARROWEST_TILE
        ]
        # A tile is often larger than the group, by a halo or by padding.
        extents = [1 << extent.bit_length() - 1 for extent in min(fitting, key=prod, default=[])]
    x, y, z, *_ = *extents, 1, 1, 1
    return (x, y, z) if 1 < x * y * z <= most else None

"""The cost model for CPUs: which copies of a kernel get work-item loops, and why."""

from dataclasses import replace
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
_MOST_REPEATED = 2
"""Times the shared work. Even lane by lane, a vector computes its indices together, and mispredicts fewer branches."""
_BLEND_COST, _MASKED_COST, _MASKED_LANE_COST = 32, 2, 3
"""In scalar instructions: the next row's wait for a blended store, a step for a vector, and one for each lane."""
_LEAST_PER_GATHER = 3
"""The shared instructions that make up for one in a loop with a count for each item."""
_LIKELY_AT_MOST = 1024
_ARRAY_BUDGET = 16 << 10
_NARROWEST_TILE, _WIDEST_MARGIN = 8, 15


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
    likely = size or _likely_size(kernel, capacity or _LIKELY_AT_MOST)
    general = Plan(options.target, schedule, reason, None, None, capacity)
    if not likely:
        return [general]
    # If the guess is wrong, rows are still likely to be about as long, and those that fill no vector run as scalars.
    most_lanes = min(options.target.most_lanes, max(1 << likely[0].bit_length() - 1, _NARROWEST_TILE))
    return [
        replace(general, group_size=likely),
        replace(general, target=replace(options.target, most_lanes=most_lanes)),
    ]


def is_faster_as_scalars(work: Work, plan: Plan) -> bool:
    """Of one region. Where accesses go lane by lane under a mask, a vector pays for its idle lanes too."""
    target, most = plan.target, _MOST_REPEATED * float(work.shared)
    if _LEAST_PER_GATHER * work.counted > work.shared:
        return not plan.schedule.lanes
    if not target.masked_accesses:
        if work.looping and (work.repeated or work.scalarised):
            return not plan.schedule.lanes
        most = work.shared / _MOST_REPEATED if work.scalarised else most
    elif work.looping and not target.gathers:
        most = work.shared
    return not plan.schedule.lanes and work.repeated > most


def fewest_for_masked_vector(work: Work, lanes: int, stores: int, plan: Plan) -> int:
    """How many items it must hold to beat running them one by one."""
    if plan.target.masked_accesses:
        return 1
    masked = _BLEND_COST * stores + _MASKED_COST * work.shared + _MASKED_LANE_COST * lanes * work.repeated
    return masked // max(work.shared + work.repeated, 1) + 1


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
        tiles = [shape[: kernel.dimensions] for shape in local_shapes(kernel) if len(shape) >= kernel.dimensions]
        fitting = (tile for tile in tiles if tile[0] >= _NARROWEST_TILE)
        extents = _without_margin(min(fitting, key=prod, default=[]))
    x, y, z, *_ = *extents, 1, 1, 1
    return (x, y, z) if 1 < x * y * z <= most else None


def _without_margin(tile: list[int]) -> list[int]:
    """A tile is often larger than the group, by a halo or by padding."""
    powers = [1 << extent.bit_length() - 1 for extent in tile]
    widest = [min(power // 2, _WIDEST_MARGIN) if power > _NARROWEST_TILE else 2 for power in powers]
    has_margin = any(0 < extent - power <= most for extent, power, most in zip(tile, powers, widest, strict=True))
    return powers if has_margin else tile

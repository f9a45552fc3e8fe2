"""The cost model: how many items each physical item of a kernel should run, and why."""

from dataclasses import dataclass
from math import prod

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import ArrayType, Call, Type
from irpasses.ir.source import display_name
from irpasses.passes import Options
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import opencl_order
from irpasses.tuning.loops import private
from irpasses.tuning.loops.local_memory import local_bytes, local_variables, spare_bytes

CPU_LANES = 8
WARP = 32
_LEADER_AND_IDLER = (2, 1, 1)
"""PoCL puts barriers into loops that all items run, and may then run one twice. An idle item keeps it from that."""
_MOST_UNEVEN = 0.15
_LOCAL_BYTES_PER_THREAD = 64
"""With more, local memory leaves a compute unit too few threads."""
_STRANDED_COST, _REGION_COST = 40, 12
"""In instructions: a branch and an access for each lane, and what a runtime spends on each region of each vector."""
_ITEMS_PER_UNIT = 512
"""With fewer physical items for each compute unit, a GPU needs them all to hide latency."""
_LIKELY_AT_MOST = 1024
_ARRAY_BUDGET = 16 << 10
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
    """The only size that the code is right for, if any."""
    launch_size: tuple[int, int, int] | None
    """Set for a separate entry point; None for code inside the kernel, which its leader runs."""
    reason: str
    capacity: int | None = None
    """The largest group that fits the arrays of `private_memory`, where those are in local memory."""
    groups_per_unit: int = 0

    @property
    def runs_all(self) -> bool:
        """Whether one physical item loops over the whole group."""
        return self.launch_size in (None, _LEADER_AND_IDLER)


@dataclass(frozen=True)
class Work:
    """The instructions of widened item code, weighted by the loops that they stand in."""

    shared: int = 0
    """Done once for all lanes."""
    repeated: int = 0
    """Done once for each lane."""
    stranded: int = 0
    """Loads and stores that go lane by lane under a mask that depends on data, or into an item's own array."""
    uneven: int = 0
    """Where most lanes may idle: in loops that each leaves in its own time, or under nested conditions on data."""

    def __add__(self, other: "Work") -> "Work":
        return Work(
            self.shared + other.shared,
            self.repeated + other.repeated,
            self.stranded + other.stranded,
            self.uneven + other.uneven,
        )

    def __mul__(self, times: int) -> "Work":
        return Work(self.shared * times, self.repeated * times, self.stranded * times, self.uneven * times)


def confirm(plan: Plan, work: Work, regions_run: int) -> None:
    """The last word, once the code is known. A CPU runtime has masked accesses, which SPIR-V cannot spell."""
    if plan.runs_all and _STRANDED_COST * work.stranded > work.shared + work.repeated + _REGION_COST * regions_run:
        raise StaysSpmd(
            "it has many accesses under conditions on data or to items' arrays, which the runtime widens better"
        )
    if not plan.runs_all and work.uneven > _MOST_UNEVEN * (work.shared + work.repeated):
        raise StaysSpmd("its items take different paths, so the lanes of a thread would mostly wait")


def choose(kernel: FlatKernel, points_to: PointsTo, options: Options) -> list[Plan]:
    """One entry point, or the variants inside the kernel, of which the last serves any size."""
    _check_safety(kernel, points_to)
    if len(options.group_size or ()) > kernel.dimensions:
        raise StaysSpmd("the given group size has more dimensions than the kernel")
    size = opencl_order(options.group_size) if options.group_size else None
    if options.device == "cpu":
        return _for_cpu(kernel, size, options.for_dpcpp)
    if options.for_dpcpp:
        raise StaysSpmd("DPC++'s host code launches every item")
    return [_for_gpu(kernel, size)]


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


def _for_cpu(kernel: FlatKernel, size: tuple[int, int, int] | None, for_dpcpp: bool) -> list[Plan]:
    if barriers := _barriers(kernel):
        reason = f"loops replace {barriers} barrier{'s' * (barriers > 1)}"
    elif size and not for_dpcpp:
        reason = "loops of known length vectorise fully"
    else:
        raise StaysSpmd("it has no barrier, so the runtime's own loop over the items is as good as ours")
    if size and not for_dpcpp:
        return [Plan(CPU_LANES, 0, 1, size, _LEADER_AND_IDLER, reason)]
    capacity = None if for_dpcpp else _capacity(kernel)  # DPC++'s runtime takes arrays that are sized at run time
    sizes = [likely, None] if (likely := size or _likely_size(kernel, capacity or _LIKELY_AT_MOST)) else [None]
    return [Plan(CPU_LANES, 0, 1, own, None, reason, capacity) for own in sizes]


def _capacity(kernel: FlatKernel) -> int | None:
    if not (size := private.bytes_per_item(kernel)):
        return None
    room = min(spare_bytes(kernel), _ARRAY_BUDGET)
    if capacity := next((items for items in (1024, 512, 256, 128, 64) if items * size <= room), None):
        return capacity
    raise StaysSpmd("local memory may have no room for its private_memory")


def _likely_size(kernel: FlatKernel, most: int) -> tuple[int, int, int] | None:
    """A guess, which the kernel tests at run time: the size that it requires, else the shape of its smallest tile."""
    module = kernel.module
    if node := kernel.function.metadata.get("reqd_work_group_size"):
        extents = module.metadata.numbers(node)
    else:
        fitting = [
            shape for shape in _local_shapes(kernel) if len(shape) == kernel.dimensions and shape[0] >= CPU_LANES
        ]
        # A tile is often larger than the group, by a halo or by padding.
        extents = [1 << extent.bit_length() - 1 for extent in min(fitting, key=prod, default=[])]
    x, y, z, *_ = *extents, 1, 1, 1
    return (x, y, z) if 1 < x * y * z <= most else None


def _local_shapes(kernel: FlatKernel) -> list[list[int]]:
    """The extents of each local array, innermost first."""
    return [_shape(variable.value_type) for variable in local_variables(kernel)]


def _shape(type_: Type) -> list[int]:
    return [*_shape(type_.element), max(type_.count, 1)] if isinstance(type_, ArrayType) else []


def _for_gpu(kernel: FlatKernel, size: tuple[int, int, int] | None) -> Plan:
    if not size:
        raise StaysSpmd("a smaller launch needs a known group size (--group-size)")
    dimension = max(range(3), key=lambda d: (size[d] >= 4, d))
    # Lanes in different rows share the loads of a column, which is worth more than a second warp.
    lanes, least = (8, WARP) if dimension else (4, 2 * WARP)
    least = max(least, local_bytes(kernel) // _LOCAL_BYTES_PER_THREAD)
    while lanes > 1 and (size[dimension] % lanes or prod(size) // lanes < least):
        lanes //= 2
    if lanes == 1:
        raise StaysSpmd("a smaller group would leave too few warps to hide latency")
    x, y, z = (extent // lanes if d == dimension else extent for d, extent in enumerate(size))
    tiles = [shape for shape in _local_shapes(kernel) if len(shape) > dimension]
    if dimension and (not tiles or any(shape[dimension] > size[dimension] for shape in tiles)):
        stride, reason = 1, "neighbouring rows share their loads"
    else:
        stride, reason = size[dimension] // lanes, "more loads are in flight, and each stays coalesced"
    groups_per_unit = -(-_ITEMS_PER_UNIT // (x * y * z))
    return Plan(lanes, dimension, stride, size, (x, y, z), reason, groups_per_unit=groups_per_unit)

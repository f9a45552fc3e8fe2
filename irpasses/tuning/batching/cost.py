"""The cost model that decides whether a vector's lanes hold a group's items, or the same item of several groups."""

from collections import Counter
from math import ceil, prod
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import Call, Function, Module, Space, Value
from irpasses.ir.pointers import allocated_type, is_alloca
from irpasses.ir.values import Local
from irpasses.spmd.geometry import Geometry, Query, query_of
from irpasses.tuning.batching.steps import GroupLanes, ItemLanes, Steps, is_variable
from irpasses.tuning.loops.regions import Region, constant_limits, placeholder_in
from irpasses.tuning.loops.tiling import WORD, neighbouring_ids
from irpasses.tuning.variant import Variant
from irpasses.tuning.vectorize.shape import VARYING, Shape, strided
from irpasses.tuning.vectorize.widen import can_widen

PRICES = Steps(
    vector=1, scalar=0.79, masked=3, divergent=1.7, mispredicted=7.4, shuffled=9.1, unaligned=0.95, strided=2.2,
    gathered=4.5, transposed=5, missing=1, streamed=1.3, rows=12,
)  # fmt: skip
"""In vector instructions. `python -m benchmarks.cpu_model` fits them."""
MARGIN = 0.85
_WAIT_FOR_SLOWEST = 2
"""For a region that groups run more or less often, or over different ranges."""
_FIRST_LEVEL_BYTES, _MOST_BYTES = 32 << 10, 512 << 10


class Estimate(NamedTuple):
    """For one group."""

    batch: int
    by_items: list[tuple[Steps, Steps]]
    """Each region in vectors, and as scalars."""
    by_groups: Steps

    def ratio(self, prices: Steps) -> float:
        """The time with groups in the lanes, over that with items."""
        by_items = sum(min(steps.cost(prices) for steps in choices) for choices in self.by_items)
        return self.by_groups.cost(prices) / max(by_items, 1)

    @property
    def best_batch(self) -> int:
        return self.batch if self.ratio(PRICES) < MARGIN else 1


def estimate(module: Module, variant: Variant) -> Estimate | None:
    """None if the schedule has a batch or says how to vectorise items, or if a batch is out of the question."""
    schedule = variant.plan.schedule
    if schedule.batch or schedule.lanes or schedule.rows or schedule.registers is not None:
        return None
    kernel, items = module.functions[variant.name], [module.functions[region.item] for region in variant.regions]
    vector_bytes = variant.plan.target.vector_bytes
    batch = vector_bytes // _usual_element(module, items)
    footprint = batch * _variable_bytes(module, [kernel, *items])
    if footprint > _MOST_BYTES or not all(can_widen(ControlFlow(function)) for function in (kernel, *items)):
        return None
    group_code = GroupLanes(module, kernel, batch, vector_bytes, _across_groups(kernel, batch))
    serial = group_code.scalar_steps()
    by_items, by_groups = [(serial, serial)], Steps().plus(group_code.vector_steps(), 1 / batch)
    for region in variant.regions:
        choices, across = _region_steps(variant, region, group_code)
        by_items, by_groups = [*by_items, choices], by_groups.plus(across, 1 / batch)
    return Estimate(batch, by_items, by_groups if footprint > _FIRST_LEVEL_BYTES else by_groups._replace(missing=0))


def _region_steps(variant: Variant, region: Region, group_code: GroupLanes) -> tuple[tuple[Steps, Steps], Steps]:
    """As in `Estimate`, but the last is for a whole batch."""
    module, batch, vector_bytes = group_code.module, group_code.width, group_code.vector_bytes
    item, loops = module.functions[region.item], module.functions[region.loops]
    calls = [call for call in module.functions[variant.name].calls() if call.callee == region.loops]
    # A range that is not constant is taken to be half of the group's.
    limits = zip(constant_limits(loops), variant.plan.group_size or (), strict=True)
    width, *others = (ceil(size / 2) if limit is None else max(limit, 0) for limit, size in limits)
    start = Steps(rows=prod(others) * sum(group_code.frequencies.get(call.block, 0) for call in calls))
    lanes = min(vector_bytes // WORD, 1 << max(width.bit_length() - 1, 1))
    along = ItemLanes(module, item, lanes, vector_bytes, neighbouring_ids(item, lanes))
    in_vectors = start.plus(along.vector_steps(), start.rows * ceil(width / lanes))
    as_scalars = start.plus(along.scalar_steps(), start.rows * width)

    def across(function: Function) -> GroupLanes:
        given = _across_groups(function, batch)
        for number, parameter in enumerate(function.arguments[: len(loops.arguments)]):
            shapes = {group_code.shapes[call.arguments[number]] for call in calls}
            if moving := {shape for shape in shapes if not shape.is_uniform}:
                given[parameter] = moving.pop() if len(moving) == 1 else VARYING
        return GroupLanes(module, function, batch, vector_bytes, given)

    groups, ranges = across(item), across(loops).shapes
    groups.along = along.shapes
    is_uneven = any(call.block in group_code.shapes.masked for call in calls)
    is_uneven |= not all(ranges[limit].is_uniform for limit in placeholder_in(loops).arguments)
    runs = start.rows * width * (_WAIT_FOR_SLOWEST if is_uneven else 1)
    return (in_vectors, as_scalars), start.plus(groups.vector_steps(), runs)


def _across_groups(function: Function, batch: int) -> dict[Value, Shape]:
    """What is known beforehand to differ between groups: their ids, and the addresses of their variables."""
    ids = (call for call in function.calls() if query_of(call) == Query(Geometry.GROUP_ID, 0))
    inputs = (i.arguments if isinstance(i, Call) else i.operands for i in function.instructions())
    operands = (operand for own in inputs for operand in own)
    addresses = (operand for operand in operands if not isinstance(operand, Local) and is_variable(operand))
    return {**dict.fromkeys(ids, strided(1, batch)), **dict.fromkeys(addresses, strided(WORD, batch))}


def _usual_element(module: Module, items: list[Function]) -> int:
    """The size of most accesses to variables: one word or two."""
    types = (
        i.accessed_type for item in items for i in item.instructions() if i.accessed_type and is_variable(i.pointer)
    )
    are_long = Counter(module.layout.size_of(type_) == 2 * WORD for type_ in types)
    return 2 * WORD if are_long[True] > are_long[False] else WORD


def _variable_bytes(module: Module, functions: list[Function]) -> int:
    shared = {v.name: v.value_type for f in functions for v in module.variables_of(f) if v.space == Space.LOCAL}
    own = [allocated_type(i) for function in functions for i in function.instructions() if is_alloca(i)]
    return sum(module.layout.size_of(type_) for type_ in (*shared.values(), *own) if type_)

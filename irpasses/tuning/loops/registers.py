"""Chooses the regions whose work-item loops are unrolled. Group arrays then have constant indices, as SROA needs."""

from math import prod

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import Function, Instruction, Module
from irpasses.ir.walks import computed_from
from irpasses.tuning.loops.regions import Region, constant_limits
from irpasses.tuning.loops.tiling import UNROLLED_LANES, neighbouring_ids
from irpasses.tuning.variant import Variant
from irpasses.tuning.vectorize.shapes import Shapes

_BUDGET = 4000
"""In vector instructions after unrolling, each of which takes LLVM about 40 microseconds."""
_BUDGET_ON_REQUEST = 5 * _BUDGET
_MANY_REGIONS = 8
"""As where the front end has unrolled the rounds itself."""


def regions_to_unroll(module: Module, variant: Variant, has_unrolled_group_loops: bool, unit: int) -> list[Region]:
    """By default only where rounds hand values on to each other, which otherwise wait for each store to end.

    Most elements have `unit` bytes.
    """
    plan, wanted = variant.plan, variant.plan.schedule.registers
    has_rounds = has_unrolled_group_loops or sum(region.calls for region in variant.regions) >= _MANY_REGIONS
    if not plan.group_size or not (has_rounds if wanted is None else wanted):
        return []
    lanes, sizes = plan.schedule.lanes or UNROLLED_LANES, {}
    for region in variant.regions:
        item, limits = module.functions[region.item], constant_limits(module.functions[region.loops])
        known = [limit for limit in limits if limit is not None and limit > 0]
        flow = ControlFlow(item)
        if len(known) == len(limits) and not flow.loops and (wanted or _has_known_indices(module, item, flow)):
            sizes[region] = region.calls * -(-known[0] // lanes) * prod(known[1:]) * item.size
    # A vector of more than two registers takes LLVM as long as several.
    pairs = max(lanes * unit // (2 * plan.target.vector_bytes), 1)
    return list(sizes) if pairs * sum(sizes.values()) <= (_BUDGET_ON_REQUEST if wanted else _BUDGET) else []


def _has_known_indices(module: Module, item: Function, flow: ControlFlow) -> bool:
    """An index that the items load is an access for each lane, and keeps its array in memory."""
    shapes = Shapes(module, flow, UNROLLED_LANES, neighbouring_ids(item, UNROLLED_LANES))
    pointers = (access.pointer for access in item.instructions() if access.accessed_type)
    inputs = computed_from(pointers)
    return not any(isinstance(i, Instruction) and i.accessed_type and shapes[i].is_varying for i in inputs)

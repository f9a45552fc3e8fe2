"""The cost model for one region: how many of its items run side by side."""

from itertools import accumulate
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import CallKind, kind_of
from irpasses.hardware.target import Target
from irpasses.ir import I1, Argument, Call, Function, Instruction, Module, PointerType, Space, Value
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.types import space_of
from irpasses.tuning.addresses import split_address
from irpasses.tuning.loops.regions import ItemIds
from irpasses.tuning.plan import Plan
from irpasses.tuning.vectorize.lanewise import symbol_with_lanes
from irpasses.tuning.vectorize.shape import Shape, strided
from irpasses.tuning.vectorize.shapes import Shapes
from irpasses.tuning.vectorize.speculation import LikelyStrides
from irpasses.tuning.vectorize.widen import can_widen

WORD = 4
"""The bytes of most numbers in kernels."""
UNROLLED_LANES = 16
"""In work-item loops that are unrolled. With fewer, LLVM would have more instructions to compile."""
_LEAST_SHARED_LOADS, _SHORT_ROW = 8, 8
_BUDGET, _GROWTH_WITH_MASKS = 1600, 4
"""In instructions, for all vectors of a tile together. It bounds the time to compile a region."""
_LARGEST_TILE = 4000
"""In instructions, once they are vectors."""
WIDEST_STRUCT = 16
_LONGEST_RECORD, _TRANSPOSING_BUDGET = 16, 600


class Tiling(NamedTuple):
    lanes: int = 1
    """Items along x, in one vector, which may take several registers."""
    rows: int = 1
    """Of those vectors: along y if there is one, else further along x."""

    def affordable(self, vector: Function) -> "Tiling":
        """With fewer rows, if so many copies of `vector` would take long to compile. It binds a schedule too."""
        return self._replace(rows=min(self.rows, _power_below(max(_LARGEST_TILE // vector.size, 1))))


def choose_tiling(module: Module, item: Function, limits: list[int | None], plan: Plan, in_registers: bool) -> Tiling:
    """`limits` has the end of each id's range, where that is constant.

    It may pass the group's size, but a tile may not: it would hold several rounds of one physical item.
    """
    flow, target, schedule = ControlFlow(item), plan.target, plan.schedule
    extents = [
        min((n for n in pair if n and n > 0), default=0)
        for pair in zip(limits, plan.group_size or (0, 0, 0), strict=False)
    ]
    most_lanes = _power_below(min(extents[0] or target.most_lanes, target.most_lanes))
    if not can_widen(flow) or most_lanes == 1 or schedule.lanes == 1:
        return Tiling()
    in_register = target.vector_bytes // WORD
    has_rows = len(limits) > 1 and limits[1] != 1
    vectors, may_use_rows = max(UNROLLED_LANES // in_register, 1) if in_registers else 1, False
    if plan.group_size and not in_registers:
        width = min(in_register, most_lanes)
        shapes = Shapes(module, flow, width, neighbouring_ids(item, width))
        vectors, may_use_rows = _useful_vectors(item, shapes, target.gathers)
        in_budget = _BUDGET // (item.size * (_GROWTH_WITH_MASKS if shapes.divergent else 1))
        kept = _kept_bytes(item, shapes) + WORD
        # Spilling a few values costs less than what a second vector gains.
        fitting = max(target.vector_registers * WORD // kept, min(target.vector_registers * WORD * 3 // 2 // kept, 2))
        vectors = _power_below(max(min(vectors, max(in_budget, 2), fitting), 1))
        may_use_rows &= not shapes.assumed and vectors <= in_budget
    lanes = min(schedule.lanes or in_register * min(vectors, 2 if has_rows and may_use_rows else vectors), most_lanes)
    rows = schedule.rows or (vectors // max(lanes // in_register, 1) if may_use_rows else 1)
    # Items that are left over run row by row, so a tile of several rows must leave none.
    if not (plan.group_size and limits[0]) or limits[0] % lanes:
        return Tiling(lanes)
    count, most = (limits[1], extents[1]) if has_rows else (limits[0] // lanes, extents[0] // lanes)
    while rows > 1 and (not count or rows > most or count % rows):
        rows //= 2
    return Tiling(lanes, rows)


def items_to_transpose(module: Module, item: Function, limit: int | None, plan: Plan) -> int:
    """Where lanes hold groups: how many items run side by side, so that each group moves their data in one access."""
    flow, size = ControlFlow(item), plan.group_size[0] if plan.group_size else 1
    most = _power_below(max(min(plan.schedule.batch or 1, _LONGEST_RECORD, size, size if limit is None else limit), 1))
    if most == 1 or not can_widen(flow):
        return 1
    shapes = Shapes(module, flow, most, neighbouring_ids(item, most))
    accesses = (i for i in item.instructions() if i.opcode in ("load", "store") and _is_global(i.pointer))
    strides = [stride for access in accesses if 0 < (stride := shapes[access.pointer].stride or 0) <= WIDEST_STRUCT]
    if not strides:
        return 1
    in_budget = _TRANSPOSING_BUDGET // (item.size * (_GROWTH_WITH_MASKS if shapes.divergent else 1))
    return _power_below(max(min(most, plan.target.vector_bytes // min(strides), in_budget), 1))


def neighbouring_ids(item: Function, width: int) -> dict[Value, Shape]:
    """The shapes of its ids in a whole tile along x."""
    ids = ItemIds.of(item)
    return dict.fromkeys([ids.x, ids.position], strided(1, width, width))


def _is_global(pointer: Value) -> bool:
    root = address_root(pointer)
    return isinstance(root, Argument) and space_of(root.type) != Space.LOCAL and space_of(root.type) != Space.PRIVATE


def _power_below(number: int) -> int:
    return 1 << number.bit_length() - 1


def lanes_for_rest(left: int | None, lanes: int, target: Target, has_rows: bool) -> int:
    """For the items that are left over in a row: one vector, unless whole registers of it may be idle."""
    if has_rows and not (left or target.masked_accesses):  # a longer blend would reach into the next row
        return min(lanes, _SHORT_ROW)
    in_register, needed = target.vector_bytes // WORD, 1 << ((left or 1) - 1).bit_length()
    return needed if left and needed - left < in_register else min(lanes, in_register)


def _useful_vectors(item: Function, shapes: Shapes, has_scatters: bool) -> tuple[int, bool]:
    """How many gain from running side by side, and whether they do in different rows too.

    They share the loads that all items repeat, hide each other's latency, and share the tests of a mask or an index.
    """
    flow, likely = shapes.flow, LikelyStrides(shapes, False)
    accesses = [access for access in item.instructions() if access.accessed_type]
    moving = [access for access in accesses if not shapes[access.pointer].is_uniform]
    gathers = [a for a in moving if shapes[a.pointer].is_varying and not likely.of_pointer(a.pointer)]
    looping = [access for access in gathers if flow.weight(access.block) > 1]
    if apart := [instruction for instruction in item.instructions() if _goes_lane_by_lane(instruction, likely)]:
        return 2 if {*looping} - {*apart} and all(i.opcode == "load" for i in apart) else 1, False  # a chain of lookups
    if not looping and _combines_masks_in_a_loop(shapes):
        return 1, False
    if uneven := [loop for loop in flow.loops if not loop.blocks.isdisjoint(shapes.divergent)]:
        if all(shapes.follows_from_ids(block.terminator) for block in shapes.divergent):
            return 1 if gathers else 4, False  # each counts on from its id, so together they walk through memory
        if has_scatters and any(access.opcode == "store" for access in looping):
            return 1, False  # a scatter takes as long for an idle lane, and no other vector can overlap it
        # More lanes disagree more often, but they also overlap their chains of arithmetic or of lookups.
        has_access = any(access.block in loop.blocks for loop in uneven for access in moving)
        return 4 if looping else 2, not has_access
    shared_loads = sum(flow.weight(a.block) for a in accesses if a.opcode == "load" and shapes[a].is_uniform)
    if shared_loads >= _LEAST_SHARED_LOADS and not gathers:
        return 2 if shapes.divergent else 8, True
    if any(shapes[phi].is_varying for loop in flow.loops for phi in loop.entries[0].phis):
        return 2 if shapes.divergent else 4, not gathers
    if sum(shapes[access.pointer].is_varying for access in moving) > len(gathers):
        return 1, False  # at an edge, where the test of an index fails, the whole vector is gathered
    calls_library = any(shapes[call].is_varying and not call.callee.startswith("llvm.") for call in item.calls())
    return 4 if calls_library else 2, False


def _combines_masks_in_a_loop(shapes: Shapes) -> bool:
    """For each such step, LLVM joins the masks of a long vector into one register, and then takes them apart again."""
    flow = shapes.flow
    in_loops = [i for loop in flow.outer_loops for block in loop.blocks for i in block.instructions]
    steps = sum(i.type == I1 and i.opcode not in ("icmp", "fcmp") and shapes[i].is_varying for i in in_loops)
    exiting = {block for loop in flow.loops for block in loop.exiting}
    forks = sum(flow.weight(block) > 1 and block not in exiting for block in shapes.divergent)
    return steps > 1 or (steps > 0 and forks > 0)


def _goes_lane_by_lane(instruction: Instruction, likely: LikelyStrides) -> bool:
    """A call, an atomic, or an access to a row for each item. More of those at once would only crowd the cache."""
    shapes, module = likely.shapes, likely.shapes.module
    if not shapes[instruction].is_varying:
        return False
    if isinstance(instruction, Call):
        return kind_of(module, instruction) is not CallKind.HINT and not symbol_with_lanes(module, instruction, 2)
    if instruction.opcode not in ("load", "store"):
        return bool(instruction.accessed_type)
    pointer = instruction.pointer
    if not shapes[pointer].is_varying:
        return abs(shapes[pointer].stride or 0) > WIDEST_STRUCT and not is_alloca(address_root(pointer))
    indices = (index for index, _ in split_address(module.layout, pointer).scaled)
    return not likely.of_pointer(pointer) and all(map(shapes.follows_from_ids, indices))


def _kept_bytes(item: Function, shapes: Shapes) -> int:
    """The most of each lane that must wait in registers at once. A value with one use nearby can be scheduled away."""
    flow = shapes.flow
    position = {i: number for number, i in enumerate(i for block in flow.order for i in block.instructions)}
    changes = [0] * (len(position) + 1)
    for value, users in item.users().items():
        if not isinstance(value, Instruction) or not shapes[value].is_varying or isinstance(value.type, PointerType):
            continue
        if len(users) > 1 or users[0].block is not value.block or value.opcode == "phi":
            loops = [
                loop
                for loop in flow.loops
                if value.block not in loop.blocks and any(user.block in loop.blocks for user in users)
            ]
            last = [*users, *(block.terminator for loop in loops for block in loop.blocks)]
            size = max(shapes.module.layout.size_of(value.type), WORD // 2)
            changes[position[value]] += size
            changes[max(position[value], *(position[user] for user in last))] -= size
    return max(accumulate(changes))

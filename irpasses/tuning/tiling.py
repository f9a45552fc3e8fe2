"""Chooses how many items of one region a CPU runs side by side."""

from itertools import accumulate
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import accesses_of
from irpasses.ir import Function, Instruction, Module, PointerType
from irpasses.tuning.vectorize.shapes import UNIFORM, VARYING, Shapes

CPU_LANES = 8
_REGISTERS = 16
_LEAST_SHARED_LOADS = 8


class Tiling(NamedTuple):
    lanes: int = CPU_LANES
    """Items along x, in one vector."""
    copies: int = 1
    """Of those vectors: along y if there is one, else further along x."""


def choose_tiling(module: Module, item: Function, limits: list[int | None], size: tuple[int, int, int]) -> Tiling:
    """Several vectors at once share the loads that all items repeat, and hide each other's latency, if registers allow.

    `limits` has the end of each id's range, where that is constant. It may pass the group's `size`, but a tile may not:
    it would hold several rounds of one physical item.
    """
    *_, x, _, _, index = item.arguments
    flow = ControlFlow(item)
    shapes = Shapes(module, item, flow, {x: 1, index: 1})
    loads = [i for i in item.instructions() if i.opcode == "load" and shapes[i] == UNIFORM]
    pointers = [access.pointer for i in item.instructions() for access in accesses_of(module, i)]
    if not limits[0] or any(shapes[pointer] == VARYING for pointer in pointers):  # gathers gain nothing from width
        return Tiling()
    shares_loads = sum(flow.weight(load.block) for load in loads) >= _LEAST_SHARED_LOADS
    if shapes.divergent:  # more lanes disagree more often, which costs most in a loop
        vectors = 1 if flow.loops else 2
    elif shares_loads:
        vectors = 8
    else:
        vectors = 4 if len(limits) == 1 else 2
    while vectors > 1 and vectors * (_kept_values(item, flow, shapes) + 1) > _REGISTERS:
        vectors //= 2
    lanes = (
        2 * CPU_LANES if vectors > 1 and limits[0] % (2 * CPU_LANES) == 0 and size[0] >= 2 * CPU_LANES else CPU_LANES
    )
    copies = vectors * CPU_LANES // lanes
    rows = limits[1] if len(limits) > 1 else limits[0] // lanes
    most = size[1] if len(limits) > 1 else size[0] // lanes
    # Items that are left over run row by row, so a tile of several rows must leave none.
    while copies > 1 and (not rows or copies > most or rows % copies or limits[0] % lanes or size[0] < lanes):
        copies //= 2
    return Tiling(lanes, copies)


def _kept_values(item: Function, flow: ControlFlow, shapes: Shapes) -> int:
    """The most vectors that must wait in registers at once. One with a single use nearby can be scheduled away."""
    position = {i: number for number, i in enumerate(i for block in flow.order for i in block.instructions)}
    changes = [0] * (len(position) + 1)
    for value, users in item.users().items():
        if not isinstance(value, Instruction) or shapes[value] != VARYING or isinstance(value.type, PointerType):
            continue
        if len(users) > 1 or users[0].block is not value.block or value.opcode == "phi":
            loops = [
                loop
                for loop in flow.loops
                if value.block not in loop.blocks and any(user.block in loop.blocks for user in users)
            ]
            last = [*users, *(block.terminator for loop in loops for block in loop.blocks)]
            changes[position[value]] += 1
            changes[max(position[value], *(position[user] for user in last))] -= 1
    return max(accumulate(changes))

"""Widens the instructions of a block, with or without a mask, and counts the work that they come to."""

from irpasses.analysis.cfg import Loop
from irpasses.ir import Block, Instruction
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.walks import computed_from
from irpasses.tuning.plan import Work
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.masks import Mask
from irpasses.tuning.vectorize.operations import OperationWidener
from irpasses.tuning.vectorize.shapes import Shapes


class BlockWidener:
    def __init__(self, lanes: Lanes) -> None:
        self.lanes, self.operations = lanes, OperationWidener(lanes)
        shapes, flow = lanes.shapes, lanes.shapes.flow
        self.headers = {loop.entries[0]: loop for loop in flow.loops}
        self.on_data = [block for block in shapes.divergent if not shapes.follows_from_ids(block.terminator)]
        """The branches at which no one can tell whether the lanes will agree."""
        self._incoming = {phi: lanes.variable(lanes.part_types(phi)) for block in flow.order for phi in block.phis}
        self._uneven = {b for loop in flow.loops if not loop.blocks.isdisjoint(shapes.divergent) for b in loop.blocks}
        searching = {block for loop in flow.loops if _loads_decide(loop, shapes) for block in loop.blocks}
        self._counted = flow.controlled_by(self.on_data) - searching
        # Such as a test of an id's bits, on which the lanes seldom agree.
        forks = (block for block in shapes.divergent if block in self._uneven)
        mixed = [block for block in forks if not masks.has_scalar_test(lanes, block.terminator.operands[0])]
        self._unpredictable = flow.controlled_by([*self.on_data, *mixed])
        self._work: dict[Block, Work] = {}
        self._work_under_masks: dict[Block, Work] = {}

    @property
    def work(self) -> Work:
        return sum((*self._work.values(), *self._work_under_masks.values()), Work())

    def body(self, block: Block, mask: Mask | None) -> None:
        lanes, shapes, work, penalty = self.lanes, self.lanes.shapes, Work(), Work()
        for phi in block.phis:
            lanes.define(phi, lanes.read(self._incoming[phi]))
        for instruction in block.instructions[len(block.phis) : -1]:
            is_shared, is_access = self.operations.widen(instruction, mask), instruction.opcode in ("load", "store")
            lanes.guard.is_needed |= not is_shared
            if shapes[instruction].is_varying and not lanes.is_deferred(instruction):
                work += Work(shared=1) if is_shared else Work(repeated=1 if is_access else 2)
            if not is_shared and is_access:
                work += Work(scalarised=is_alloca(address_root(instruction.pointer)))
                is_looping = block in self._uneven and not shapes[instruction.pointer].is_uniform
                penalty += Work(scalarised=block in self._unpredictable, looping=is_looping)
                penalty += Work(counted=is_looping and block in self._counted)
        weight = shapes.flow.weight(block)
        if mask is None or block not in self._work:
            self._work[block] = work * weight
        if mask is not None:
            self._work_under_masks[block] = penalty * weight

    def hand_phis(self, source: Block, target: Block, mask: Mask | None) -> None:
        lanes = self.lanes
        for phi in target.phis:
            parts = lanes.as_parts_of(phi, next(value for value, block in phi.incoming if block is source))
            if mask is not None and lanes.shapes[phi].is_varying and target not in self.headers:
                parts = masks.select(lanes, mask, parts, lanes.read(self._incoming[phi]))
            lanes.write(self._incoming[phi], parts)


def _loads_decide(loop: Loop, shapes: Shapes) -> bool:
    """Whether one of its branches waits for what the lanes load in it."""
    branches = (block.terminator for block in loop.blocks if block in shapes.divergent)
    used = computed_from(branches, lambda step: step.block in loop.blocks)
    return any(isinstance(value, Instruction) and value.accessed_type and value.block in loop.blocks for value in used)

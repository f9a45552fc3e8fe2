"""Splits group code into what every item must compute and what the leader alone does."""

from collections import defaultdict

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.flat import FlatKernel, is_per_item
from irpasses.analysis.points_to import PointsTo, is_private
from irpasses.analysis.uniformity import varying_values
from irpasses.ir import Block, Instruction, Value


class Slice:
    """Works back from the regions, as dead-code elimination does from side effects.

    `by_all` is what they need, through operands, private memory and control dependence. The walk stops at a value that
    only the leader has, and notes that use in `broadcasts`.
    """

    def __init__(self, kernel: FlatKernel, flow: ControlFlow) -> None:
        self.kernel = kernel
        self.flow = flow
        self.points_to = points_to = PointsTo(kernel)
        self.by_all: set[Instruction] = set()
        self.broadcasts: list[tuple[Instruction, int]] = []
        """Each is a user, and the position of its operand."""
        self._queue: list[Instruction] = []
        self._blocks: set[Block] = set()
        self._varying = varying_values(kernel, points_to)
        self._leader_values: set[Value] = {i for i in kernel.group_code if points_to.is_side_effect(i)}
        self._writers: dict[Value, list[Instruction]] = defaultdict(list)
        for instruction in kernel.group_code:
            for storage in filter(is_private, points_to.written(instruction)):
                self._writers[storage].append(instruction)
        roots = [i for i in kernel.function.instructions() if i in kernel.regions or self._is_collective(i)]
        seen_by_items = {storage for instruction in kernel.item_code for storage in points_to.read(instruction)}
        seen_by_items |= {variable for variable in kernel.variables if is_per_item(variable)}
        roots += [
            writer for storage in kernel.variables if storage in seen_by_items for writer in self._writers[storage]
        ]
        roots = [root for root in roots if root not in self._leader_values]
        anchored = {root.block for root in roots}
        for loop in flow.outer_loops:
            self._leave_to_leader(loop, anchored)
        for instruction in [*kernel.variables, *roots]:
            self._need(instruction)
        while self._queue:
            self._visit(self._queue.pop())

    def _is_collective(self, instruction: Instruction) -> bool:
        return kind_of(self.kernel.module, instruction) in (CallKind.ASYNC_COPY, CallKind.ASYNC_WAIT)

    def _leave_to_leader(self, loop: Loop, anchored: set[Block]) -> None:
        """A serial loop over shared memory costs one broadcast; repeating it could cost barriers in each round."""
        if not anchored.isdisjoint(loop.blocks):
            for child in loop.children:
                self._leave_to_leader(child, anchored)
            return
        code = [instruction for block in loop.blocks for instruction in block.instructions]
        if any(i in self._leader_values or not all(map(is_private, self.points_to.read(i))) for i in code):
            exits = {target for block in loop.blocks for target in block.successors} - loop.blocks
            values = [i for i in code if i.type.text != "void"] + [phi for block in exits for phi in block.phis]
            self._leader_values.update(v for v in values if not any(map(is_private, self.points_to.named(v))))

    def _need(self, instruction: Instruction) -> None:
        if instruction not in self.by_all:
            self.by_all.add(instruction)
            self._queue.append(instruction)

    def _visit(self, instruction: Instruction) -> None:
        if instruction.block not in self._blocks:
            self._blocks.add(instruction.block)
            for branch in self.flow.controllers[instruction.block]:
                self._need(branch.terminator)
        if instruction.opcode == "phi":
            for _, source in instruction.incoming:
                self._need(source.terminator)
        if instruction not in self.kernel.regions:
            for storage in self.points_to.read(instruction):
                for writer in self._writers.get(storage, ()):
                    if writer not in self._leader_values:
                        self._need(writer)
        decides = instruction.opcode in ("br", "switch")
        for position, operand in enumerate(instruction.operands):
            if operand in self._leader_values or (decides and operand in self._varying):
                self.broadcasts.append((instruction, position))
            elif isinstance(operand, Instruction):
                self._need(operand)

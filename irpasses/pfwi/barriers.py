"""Places barriers where memory conflicts need them."""

from collections.abc import Iterable

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.conflicts import (
    Barrier,
    Conflict,
    SharedAccess,
    SharedAccesses,
    Step,
    fence_between,
    unordered_conflicts,
)
from irpasses.analysis.flat import FlatKernel, flat_kernels
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import Block, Builder, Instruction, Module
from irpasses.ir.source import place_of
from irpasses.passes import Pass
from irpasses.pfwi.descriptions import barrier_of, describe
from irpasses.spmd.barriers import Fence, emit_barrier

Pending = dict[SharedAccess, None]


class PlaceBarriers(Pass):
    """Put a barrier, with the narrowest fence, before each access that conflicts with one since the last barrier.

    region(writes tile); region(reads tile)    =>    region(writes tile); barrier(local); region(reads tile)
    """

    name = "place-barriers"

    def apply(self, module: Module) -> None:
        for kernel in flat_kernels(module):
            placement = _Placement(kernel)
            for position in kernel.function.instructions():
                if position in placement.reasons:
                    fence, conflict = placement.barriers[position].fence, placement.reasons[position]
                    emit_barrier(module, Builder(position), fence.value)
                    spaces = " and ".join(str(space.name).lower() for space in fence)
                    place = place_of(
                        module, kernel.function, position if "dbg" in position.metadata else conflict.later.instruction
                    )
                    self.remark(place, f"barrier ({spaces}): {describe(kernel, conflict)}")


class _Placement:
    """Inner loops go first: a barrier that one needs anyway often serves the code around it too."""

    def __init__(self, kernel: FlatKernel) -> None:
        accesses = SharedAccesses(kernel, PointsTo(kernel))
        # All items must reach a barrier, so a guarded section counts as one step of the branch that guards it.
        self.flow = ControlFlow(kernel.function, {guard: guard.successors[1] for guard in kernel.guards})
        self.barriers: dict[Instruction, Barrier] = {}
        """Each barrier, under the instruction that it is to precede."""
        self.reasons: dict[Instruction, Conflict] = {}
        self.events: dict[Block, list[tuple[Instruction, list[SharedAccess]]]] = {}
        for block in self.flow.order:
            self.events[block] = []
            for instruction in block.instructions[:-1]:
                if existing := barrier_of(instruction):
                    self.barriers[instruction] = existing
                    self.events[block].append((instruction, []))
                elif own := accesses.of(instruction):
                    self.events[block].append((instruction, own))
            guarded = [
                access
                for inner in kernel.guards.get(block, ())
                for i in inner.instructions
                for access in accesses.of(i)
            ]
            self.events[block].append((block.terminator, list(dict.fromkeys(guarded))))
        for loop in self.flow.loops:
            self._separate(sorted(loop.blocks, key=self.flow.rank.__getitem__), loop.children)
        self._separate(self.flow.order, self.flow.outer_loops)
        for conflict in unordered_conflicts(self.flow, {block: self._steps(block) for block in self.flow.order}):
            assert conflict.barrier
            conflict.barrier.fence |= conflict.fence

    def _steps(self, block: Block) -> list[Step]:
        return [step for position, own in self.events[block] for step in (self.barriers.get(position), own) if step]

    def _separate(self, blocks: list[Block], children: list[Loop]) -> None:
        """Add barriers until no two conflicting accesses of `blocks` lack one between them."""
        entered = {entry: child for child in children for entry in child.entries}
        leaving: dict[Block, Pending] = {}
        changed = True
        while changed:
            changed = False
            for block in blocks:
                pending: Pending = {
                    t: None for source in self.flow.predecessors(block) for t in leaving.get(source, ())
                }
                pending = self._walk(block, pending, entered)
                if block not in leaving or leaving[block].keys() != pending.keys():
                    leaving[block], changed = pending, True

    def _walk(self, block: Block, pending: Pending, entered: dict[Block, Loop]) -> Pending:
        for position, own in self.events[block]:
            upcoming = own
            if position is block.terminator and not own:
                # A conflict with the inside of a loop is settled once, before it, not in each round.
                loops = [
                    (t, entered[t]) for t in self.flow.graph[block] if t in entered and block not in entered[t].blocks
                ]
                upcoming = [access for entry, loop in loops for access in self._exposed(entry, loop)]
            if position not in self.barriers and (conflict := _first_conflict(pending, upcoming)):
                self.barriers[position], self.reasons[position] = Barrier(Fence(0)), conflict
            if position in self.barriers:
                pending = {}
            pending.update(dict.fromkeys(own))
        return pending

    def _exposed(self, entry: Block, loop: Loop) -> list[SharedAccess]:
        """What the loop may do before its first barrier."""
        exposed, blocks = [], [entry]
        for block in blocks:
            for position, own in self.events[block]:
                if position in self.barriers:
                    break
                exposed += own
            else:
                blocks += [
                    target for target in self.flow.graph[block] if target in loop.blocks and target not in blocks
                ]
        return exposed


def _first_conflict(pending: Iterable[SharedAccess], upcoming: list[SharedAccess]) -> Conflict | None:
    pairs = ((earlier, later) for later in upcoming for earlier in pending)
    return next((Conflict(a, b, fence, None) for a, b in pairs if (fence := fence_between(a, b))), None)

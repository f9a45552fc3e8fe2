"""Which accesses to shared memory need a barrier between them. Placement and the final check share this relation."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import CallKind, accesses_of, is_volatile, kind_of, orders_all_memory
from irpasses.analysis.flat import FlatKernel
from irpasses.analysis.ownership import Addresses, Slice, same_item
from irpasses.analysis.points_to import GLOBAL_MEMORY, PointsTo, is_private
from irpasses.analysis.uniformity import varying_values
from irpasses.ir import VOID, Argument, Block, Call, Constant, Instruction, Value
from irpasses.spmd.barriers import Fence

ALL_MEMORY = Constant(VOID, "any shared memory")
OUTPUT = Constant(VOID, "the printed output")
IMAGES = Constant(VOID, "an image")


class Actor(Enum):
    LEADER = auto()
    ITEMS = auto()
    COPY_IN_FLIGHT = auto()
    """An asynchronous copy, seen at the wait that completes it. It conflicts only with later accesses."""


@dataclass(frozen=True)
class SharedAccess:
    storage: Value
    writes: bool
    actor: Actor
    slice: Slice | None = None
    instruction: Instruction | None = field(default=None, compare=False)


@dataclass(eq=False)
class Barrier:
    fence: Fence


def _fence_of(storage: Value) -> Fence:
    if storage is ALL_MEMORY:
        return Fence.LOCAL | Fence.GLOBAL
    return Fence.IMAGE if storage is IMAGES else Fence.GLOBAL if storage in (GLOBAL_MEMORY, OUTPUT) else Fence.LOCAL


def fence_between(earlier: SharedAccess, later: SharedAccess) -> Fence:
    """What a barrier between the two must order; nothing if they do not conflict."""
    none, leaders = Fence(0), [access.actor is Actor.LEADER for access in (earlier, later)]
    if all(leaders) or later.actor is Actor.COPY_IN_FLIGHT or not (earlier.writes or later.writes):
        return none
    if ALL_MEMORY is earlier.storage or ALL_MEMORY is later.storage:
        return _fence_of(later.storage if earlier.storage is ALL_MEMORY else earlier.storage)
    if earlier.storage != later.storage:
        return none
    items, other = (later, earlier) if leaders[0] else (earlier, later)
    if items.slice and other.slice and same_item(items.slice, other.slice, any(leaders)):
        return none
    return _fence_of(earlier.storage)


class SharedAccesses:
    """What each instruction of group code, region calls included, does to shared memory."""

    def __init__(self, kernel: FlatKernel, points_to: PointsTo) -> None:
        self.kernel = kernel
        self.points_to = points_to
        self._addresses = Addresses(kernel, varying_values(kernel, points_to))
        self._copies = [call for call in kernel.group_code if kind_of(kernel.module, call) is CallKind.ASYNC_COPY]

    def of(self, instruction: Instruction) -> list[SharedAccess]:
        if body := self.kernel.regions.get(instruction):
            accesses = [access for inner in body.instructions() for access in self._direct(inner, Actor.ITEMS)]
        elif kind_of(self.kernel.module, instruction) is CallKind.ASYNC_WAIT:
            accesses = [access for copy in self._copies for access in self._direct(copy, Actor.COPY_IN_FLIGHT)]
        else:
            is_guarded = instruction.block in self.kernel.leader_blocks
            accesses = list(self._direct(instruction, Actor.LEADER if is_guarded else Actor.ITEMS))
        return list(dict.fromkeys(accesses))

    def _direct(self, instruction: Instruction, actor: Actor) -> Iterator[SharedAccess]:
        module = self.kernel.module
        if orders_all_memory(module, instruction):
            yield SharedAccess(ALL_MEMORY, True, actor, None, instruction)
            if isinstance(instruction, Call) and (
                "ImageWrite" in instruction.callee or "write_im" in instruction.callee
            ):
                yield SharedAccess(IMAGES, True, actor, None, instruction)
        if kind_of(module, instruction) is CallKind.OUTPUT:
            yield SharedAccess(OUTPUT, True, actor, None, instruction)
        for access in accesses_of(module, instruction):
            shared = [storage for storage in self.points_to.objects(access.pointer) if not is_private(storage)]
            if shared and is_volatile(instruction):
                yield SharedAccess(ALL_MEMORY, True, actor, None, instruction)
            part = self._addresses.slice_of(access.pointer, access.size) if shared else None
            for storage in sorted(shared, key=self._rank):
                # In OpenCL C 1.2 even an atomic load is an update.
                yield SharedAccess(storage, access.writes or access.is_atomic, actor, part, instruction)

    def _rank(self, storage: Value) -> tuple[int, str]:
        """Sets have no order, and remarks must not vary from run to run."""
        if isinstance(storage, Argument):
            return self.kernel.function.arguments.index(storage), ""
        return -1, str(storage)


Step = list[SharedAccess] | Barrier


class Conflict(NamedTuple):
    earlier: SharedAccess
    later: SharedAccess
    fence: Fence
    barrier: Barrier | None
    """The last one between the two, which lacks the fence."""


def unordered_conflicts(flow: ControlFlow, steps: Mapping[Block, Iterable[Step]]) -> Iterator[Conflict]:
    """Each conflict that some path leaves unfenced. The caller may widen the conflict's barrier before going on."""
    Pending = dict[tuple[SharedAccess, Fence, Barrier | None], None]  # an access, and the fences that it has passed
    leaving: dict[Block, Pending] = {}
    changed = True
    while changed:
        changed = False
        for block in flow.order:
            pending: Pending = {entry: None for source in flow.predecessors(block) for entry in leaving.get(source, ())}
            for step in steps[block]:
                if isinstance(step, Barrier):
                    passed = ((access, fence | last.fence if last else fence) for access, fence, last in pending)
                    pending = {
                        (access, fence, step): None for access, fence in passed if _is_open(access, fence | step.fence)
                    }
                    continue
                for earlier, fence, last in pending:
                    for later in step:
                        if missing := fence_between(earlier, later) & ~(fence | last.fence if last else fence):
                            yield Conflict(earlier, later, missing, last)
                pending.update(((access, Fence(0), None), None) for access in step)
            if not pending.keys() <= leaving.setdefault(block, {}).keys():
                leaving[block].update(pending)
                changed = bool(flow.outer_loops)


def _is_open(access: SharedAccess, passed: Fence) -> bool:
    return access.storage is ALL_MEMORY or _fence_of(access.storage) not in passed

"""Barriers and conflicts as the IR and the user see them."""

from irpasses.analysis.conflicts import ALL_MEMORY, Actor, Barrier, Conflict, SharedAccess
from irpasses.analysis.flat import FlatKernel
from irpasses.ir import Argument, Call, GlobalRef, Instruction, int_value
from irpasses.ir.source import place_of
from irpasses.scopes.variables import source_name
from irpasses.spmd.barriers import BARRIER, Fence


def barrier_of(instruction: Instruction) -> Barrier | None:
    if not isinstance(instruction, Call) or instruction.callee != BARRIER:
        return None
    return Barrier(Fence((int_value(instruction.arguments[2]) or 0) & (~Fence(0)).value))


def describe(kernel: FlatKernel, conflict: Conflict) -> str:
    """ "items write 'tile' at a.cpp:3:5, then the leader reads 'tile' at a.cpp:7:9"."""
    return ", then ".join(_describe(kernel, access) for access in (conflict.earlier, conflict.later))


def _describe(kernel: FlatKernel, access: SharedAccess) -> str:
    storage = access.storage
    if isinstance(storage, Argument):
        what = f"local argument {kernel.function.arguments.index(storage)}"
    else:
        what = f"'{source_name(storage.name)}'" if isinstance(storage, GlobalRef) else str(storage)
    verb = "may touch" if storage is ALL_MEMORY else "write" if access.writes else "read"
    subject = {Actor.LEADER: "the leader", Actor.ITEMS: "items", Actor.COPY_IN_FLIGHT: "a group copy"}[access.actor]
    ending = "s" if access.actor is not Actor.ITEMS and storage is not ALL_MEMORY else ""
    has_place = access.instruction and "dbg" in access.instruction.metadata
    place = f" at {place_of(kernel.module, kernel.function, access.instruction)}" if has_place else ""
    return f"{subject} {verb}{ending} {what}{place}"

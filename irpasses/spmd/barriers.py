"""Barriers, as DPC++ spells them."""

from enum import Flag

from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Call
from irpasses.ir.module import Module
from irpasses.ir.types import I32, VOID
from irpasses.ir.values import integer

BARRIER = "_Z22__spirv_ControlBarrieriii"
WORKGROUP_SCOPE = 2
_SEQUENTIALLY_CONSISTENT = 0x10


class Fence(Flag):
    """The values are SPIR-V's memory semantics."""

    LOCAL = 0x100
    GLOBAL = 0x200
    IMAGE = 0x800


def emit_barrier(module: Module, builder: Builder, fence: int) -> Call:
    """`fence` has SPIR-V's bits for the kinds of memory that it orders."""
    arguments = (WORKGROUP_SCOPE, WORKGROUP_SCOPE, _SEQUENTIALLY_CONSISTENT | fence)
    barrier = module.declare(BARRIER, VOID, [I32] * 3, "convergent", "nounwind")
    call = builder.call(barrier, [integer(I32, argument) for argument in arguments])
    call.attributes["convergent"] = ""
    return call

"""Shuffles and barriers within a warp, as NVIDIA's intrinsics spell them. Every thread of the warp makes them."""

from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Call
from irpasses.ir.module import Module
from irpasses.ir.types import I32, VOID
from irpasses.ir.values import Value, integer

SHUFFLE, WARP_BARRIER = "llvm.nvvm.shfl.sync.idx.i32", "llvm.nvvm.bar.warp.sync"
WARP = 32
_EVERY_THREAD = integer(I32, -1)


def emit_shuffle(module: Module, builder: Builder, value: Value, source: Value, width: int) -> Call:
    """The `value` of the thread `source % width`, among each `width` neighbouring threads."""
    segments = integer(I32, WARP - width << 8 | WARP - 1)  # PTX ISA, shfl.sync: the bits of the own id that are kept
    shuffle = module.declare(SHUFFLE, I32, [I32] * 4, "convergent", "nounwind")
    return builder.call(shuffle, [_EVERY_THREAD, value, source, segments])


def emit_warp_barrier(module: Module, builder: Builder) -> Call:
    """Orders all kinds of memory among the warp's threads."""
    return builder.call(module.declare(WARP_BARRIER, VOID, [I32], "convergent", "nounwind"), [_EVERY_THREAD])

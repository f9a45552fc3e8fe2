"""Lets any OpenCL device run code that has NVIDIA's shuffles, if each block is one warp or runs in step."""

from dataclasses import replace

from irpasses.hardware.target import Target
from irpasses.ir import I32, ArrayType, int_value
from irpasses.ir.code import nothing, rewrite
from irpasses.scopes.variables import add_local_variable
from irpasses.spmd.barriers import Fence, emit_barrier
from irpasses.spmd.geometry import Geometry, emit_query
from irpasses.spmd.warps import SHUFFLE, WARP, WARP_BARRIER
from irpasses.tuning.schedule import Schedule

_LARGEST_BLOCK = 1024


class _Emulated(Target):
    threads_may_leave = False


def with_warps(options, items):
    """Small groups get small warps, so that they too fill several."""
    schedule = replace(Schedule.parse(options.schedule), batch=1)
    target = _Emulated(**vars(options.target) | {"warp_shuffles": True, "warp_size": WARP if items > 2 * WARP else 8})
    return replace(options, target=target, schedule=str(schedule))


def emulate_warps(module, kernel):
    """Values pass by atomics, between barriers that order no memory, so that Oclgrind still sees the kernel's races."""
    slots = add_local_variable(module, "shuffled", ArrayType(_LARGEST_BLOCK, I32)).ref

    def atomic(code, operation, thread, value):
        result = code.emit("atomicrmw", I32, code.term(slots).step(I32, thread), value, flags=(operation,))
        result.value.ordering = 'syncscope("workgroup")', "monotonic"
        emit_barrier(module, code.builder, 0)
        return result

    def emulate(code, call):
        if getattr(call, "callee", "") == WARP_BARRIER:
            emit_barrier(module, code.builder, (Fence.LOCAL | Fence.GLOBAL).value)
            return nothing(code)
        if getattr(call, "callee", "") != SHUFFLE:
            return None
        _, value, source, segments = call.arguments
        moving = WARP - 1 - (int_value(segments) >> 8)
        own = code.term(emit_query(module, code.builder, Geometry.LOCAL_ID, 0)).to(I32)
        atomic(code, "xchg", own, code.term(value))
        return atomic(code, "or", own & ~moving | code.term(source) & moving, code.int32(0))

    rewrite(module, kernel, emulate)

"""Pipelines with a fault put in on purpose."""

from irpasses import pipeline
from irpasses.analysis.flat import flat_kernels
from irpasses.ir import I1, integer
from irpasses.pfwi.barriers import PlaceBarriers
from irpasses.pfwi.check import CheckLowering
from irpasses.pfwi.guard import GuardSideEffects
from irpasses.spmd.barriers import BARRIER


class _DropsBarrier(PlaceBarriers):
    def apply(self, module):
        super().apply(module)
        for kernel in flat_kernels(module):
            kernel.function.erase([call for call in kernel.function.calls() if call.callee == BARRIER][:1])


class _DropsGuard(PlaceBarriers):
    def apply(self, module):
        super().apply(module)
        for kernel in flat_kernels(module):
            for guard in list(kernel.guards)[-1:]:
                guard.terminator.condition = integer(I1, 1)


class _DropsBroadcast(GuardSideEffects):
    def _broadcast(self, kernel, split):
        first = min((user.operands[position] for user, position in split.broadcasts), default=None, key=_place(split))
        split.broadcasts = [
            (user, position) for user, position in split.broadcasts if user.operands[position] is not first
        ]
        return super()._broadcast(kernel, split)


def _place(split):
    return lambda value: (split.flow.rank[value.block], value.block.position(value))


FAULTS = {"barrier": _DropsBarrier, "guard": _DropsGuard, "broadcast": _DropsBroadcast}


def front_without(part, is_checked):
    """It drops one barrier, guard or broadcast from each kernel that has one."""
    faulty = FAULTS[part]
    passes = [faulty if issubclass(faulty, step) else step for step in pipeline.FRONT]
    return [step for step in passes if is_checked or step is not CheckLowering]

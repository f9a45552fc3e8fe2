"""Whether groups may run in lockstep."""

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import Call, Instruction, PointerType, Space
from irpasses.ir.types import space_of
from irpasses.passes import Options
from irpasses.spmd.barriers import BARRIER
from irpasses.tuning.loops.atomics import is_uncontended

_REPEATABLE = (None, CallKind.PURE, CallKind.HINT, CallKind.COPY, CallKind.READS_ARGUMENTS, CallKind.WRITES_ARGUMENTS)


def may_batch(kernel: FlatKernel, options: Options) -> bool:
    """No group may wait for another. Spare lanes repeat the last group step by step, which must leave no trace."""
    if not (options.target.is_native and options.group_size) or options.for_dpcpp:
        return False
    module, points_to = kernel.module, PointsTo(kernel)

    def is_repeatable(instruction: Instruction) -> bool:
        if isinstance(instruction, Call) and instruction.callee in (BARRIER, IS_LEADER):
            return True
        if is_uncontended(module, points_to, instruction):
            return True
        is_plain = not instruction.ordering and "volatile" not in instruction.flags
        return is_plain and kind_of(module, instruction) in _REPEATABLE

    # The runtime provides these once for each thread.
    has_group_arguments = any(
        "byval" in argument.attributes
        or (isinstance(argument.type, PointerType) and space_of(argument.type) == Space.LOCAL)
        for argument in kernel.function.arguments
    )
    return not has_group_arguments and all(map(is_repeatable, [*kernel.group_code, *kernel.item_code]))

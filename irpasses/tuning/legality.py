"""Whether one physical item may run several of a kernel's items. What would be fastest is decided elsewhere."""

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.ir import Call
from irpasses.ir.source import display_name
from irpasses.passes import Options
from irpasses.spmd.barriers import BARRIER
from irpasses.tuning.loops import private
from irpasses.tuning.plan import NotTuned

NEEDS_EVERY_ITEM = (CallKind.BARRIER, CallKind.COLLECTIVE, CallKind.ITEM_QUERY, CallKind.ASYNC_COPY, CallKind.UNKNOWN)


def check_legality(kernel: FlatKernel, options: Options) -> None:
    own = [i for i in kernel.group_code if not (isinstance(i, Call) and i.callee in (BARRIER, IS_LEADER))]
    for instruction in [*own, *kernel.item_code]:
        if isinstance(instruction, Call) and kind_of(kernel.module, instruction) in NEEDS_EVERY_ITEM:
            raise NotTuned(f"it calls '{display_name(instruction.callee)}', which may need a work-item for each item")
    if any(name.startswith("__spirv_BuiltIn") for function in kernel.functions for name in function.references()):
        raise NotTuned("it asks about sub-groups")
    if "intel_reqd_sub_group_size" in kernel.function.metadata:
        raise NotTuned("it requires a sub-group size")
    if not kernel.regions and not options.target.is_native:
        raise NotTuned("it has no item region")
    if private.is_used_by_group_code(kernel):
        raise NotTuned("group code uses an object that each item has for itself")
    if len(options.group_size or ()) > kernel.dimensions:
        raise NotTuned("the given group size has more dimensions than the kernel")

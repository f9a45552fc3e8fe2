"""Whether a thread may run several of a kernel's items, and which groups may share a warp or a block."""

from math import prod

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import accesses_of, is_volatile, kind_of
from irpasses.analysis.flat import dimensions_of
from irpasses.ir import VOID, Call, Function, Module, Space
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.source import display_name
from irpasses.ir.types import space_of
from irpasses.ir.values import Local
from irpasses.passes import Options
from irpasses.spmd.barriers import BARRIER, WORKGROUP_SCOPE
from irpasses.spmd.geometry import is_geometry_symbol
from irpasses.tuning.legality import NEEDS_EVERY_ITEM
from irpasses.tuning.plan import NotTuned
from irpasses.tuning.schedule import Schedule

_LARGEST_GROUP, _LARGEST_KERNEL = 1024, 20_000


def check_legality(module: Module, kernel: Function, options: Options) -> None:
    if options.for_dpcpp:
        raise NotTuned("DPC++'s host code launches every item")
    if not options.group_size:
        raise NotTuned("a smaller launch needs a known group size (--group-size)")
    if len(options.group_size) > dimensions_of(kernel):
        raise NotTuned("the given group size has more dimensions than the kernel")
    if Schedule.parse(options.schedule) == Schedule(lanes=1):
        raise NotTuned("the schedule asks for one item in each thread")
    if prod(options.group_size) > _LARGEST_GROUP or kernel.size > _LARGEST_KERNEL:
        raise NotTuned(f"it has over {_LARGEST_GROUP:,} items in a group, or over {_LARGEST_KERNEL:,} instructions")
    for call in (call for call in kernel.calls() if not (_is_group_barrier(call) or is_geometry_symbol(call.callee))):
        if kind_of(module, call) in NEEDS_EVERY_ITEM:
            raise NotTuned(f"it calls '{display_name(call.callee)}', which may need a work-item for each item")
    builtins = (name for name in kernel.references() if name.startswith("__spirv_BuiltIn"))
    if not all(map(is_geometry_symbol, builtins)) or "intel_reqd_sub_group_size" in kernel.metadata:
        raise NotTuned("it asks about sub-groups")
    if any(module.globals[name].space == Space.LOCAL for name in _held_in_tables(module)):
        raise NotTuned("a table holds the address of a group variable")
    if any("byval" in argument.attributes for argument in kernel.arguments) and _may_write_argument(module, kernel):
        raise NotTuned("it may change an argument, of which each item has its own copy")


def _is_group_barrier(call: Call) -> bool:
    return call.callee == BARRIER and [str(scope) for scope in call.arguments[:2]] == [str(WORKGROUP_SCOPE)] * 2


def _held_in_tables(module: Module) -> set[str]:
    tables = (variable for variable in module.globals.values() if not variable.name.startswith("llvm."))
    return {name for table in tables for name in table.references()} & module.globals.keys()


def _may_write_argument(module: Module, kernel: Function) -> bool:
    written = (access.pointer for i in kernel.instructions() for access in accesses_of(module, i) if access.writes)
    return any(space_of(p.type) in (Space.PRIVATE, Space.GENERIC) and not is_alloca(address_root(p)) for p in written)


def check_control_flow(kernel: Function) -> None:
    flow = ControlFlow(kernel)
    if any(len(loop.entries) > 1 or len(flow.back_edges(loop)) > 1 for loop in flow.loops):
        raise NotTuned("it jumps into a loop")
    for variable in filter(is_alloca, kernel.instructions()):
        if variable.block is not flow.entry or any(isinstance(count, Local) for count in variable.operands):
            raise NotTuned("it has a variable whose size is known only at run time")


def may_wait_for_groups(module: Module, kernel: Function) -> bool:
    """Whether it could spin on what another group writes. Such groups must not run in lockstep."""
    users = kernel.users()
    return any(
        (access.is_atomic or is_volatile(instruction)) and space_of(access.pointer.type) != Space.LOCAL
        for instruction in kernel.instructions()
        if instruction.type != VOID and users[instruction]
        for access in accesses_of(module, instruction)
    )


def has_local_arguments(kernel: Function) -> bool:
    """A launch gives them room for one group."""
    return any(space_of(argument.type) == Space.LOCAL for argument in kernel.arguments)

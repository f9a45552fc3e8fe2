"""Inlines all group code into its kernel, and all item code into its region."""

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.effects import CallKind, accesses_of, is_group_barrier, kind_of
from irpasses.analysis.flat import GROUP_SCOPE, REGION, WAS_OPTNONE, group_kernels
from irpasses.errors import LoweringError
from irpasses.ir import VOID, Builder, Call, Function, Module, Type, Value, integer, llvm
from irpasses.ir.intrinsics import copy_memory, erase_lifetime_markers
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.source import place_of
from irpasses.ir.symbols import redirect, remove_unused
from irpasses.ir.text.tokens import passed_type
from irpasses.passes import Pass
from irpasses.scopes import library
from irpasses.scopes.implicit_regions import Callers, callers_of, make_region
from irpasses.scopes.placeholders import ITEM_PREFIX, keep_whole, mark_written, private_slot
from irpasses.scopes.variables import allocate_local_memory, attach_debug_variables
from irpasses.spmd.geometry import Geometry, emit_first_global_id, queries_to_calls, query_of
from irpasses.transforms.cloning import clone_function
from irpasses.transforms.inlining import inlinable, mark_for_inlining

MAX_INLINED_HELPER = 200_000
"""A helper that would grow past this many instructions stays a call, unless it opens a region."""
# No instcombine yet: it turns small copies into integer moves, which would hide the pointers in closures.
_TIDY = ["sroa", "sccp", "simplifycfg"]
_IDLE = (None, CallKind.PURE, CallKind.HINT)


class FlattenGroupCode(Pass):
    """Inline everything into the kernel, with markers round each region, and break closures into scalars.

    closure = {&x, &n}; parallel_for_work_item(closure)    =>    begin; store n, &x; end

    A variable that items write stays in memory; what they only read becomes a plain value.
    """

    name = "flatten-group-code"

    def apply(self, module: Module) -> None:
        kernels = [kernel.name for kernel in group_kernels(module)]
        if not kernels:
            return
        helpers, as_regions = _copy_helpers(module, kernels)
        llvm.run_passes(module, ["sroa", "always-inline", *_TIDY * 2], {*kernels, *helpers})
        item_functions = [module.functions[name] for name in as_regions if name in helpers and name in module.functions]
        for function in item_functions:
            _prepare_item_function(module, function, helpers)
        for function in [*item_functions, *(module.functions[name] for name in kernels)]:
            for call in function.calls():
                if call.callee in as_regions and call.callee in helpers:
                    for passing in call.argument_attributes:
                        passing.discard("byval")
        for name in kernels:
            _prepare_kernel(module, module.functions[name], as_regions)
        # Each round frees the variables that the closures of the round before pointed to.
        llvm.run_passes(module, ["always-inline", *["sroa", "sroa", "sccp"] * 4, "adce"], kernels)
        remove_unused(module, [*helpers, library.ALLOCATE_LOCAL_MEMORY])


def _copy_helpers(module: Module, kernels: list[str]) -> tuple[set[str], dict[str, Callers]]:
    """Give the kernels their own copy of all they call, so that other kernels stay as they are."""
    graph = CallGraph(module)
    marked = [f.name for f in module.definitions() if REGION in f.metadata or GROUP_SCOPE in f.metadata]
    inlined = _inlinable(module, graph, kernels, set(marked))
    reached = graph.reachable(kernels, stop=lambda name: name not in inlined)
    callers = {name: callers_of(module, graph, module.functions[name]) for name in reached if name in module.functions}
    originals = [module.functions[name] for name in reached[len(kernels) :] if name in inlined]
    copies = {function.name: clone_function(module, function, f"{function.name}.inlined") for function in originals}
    targets = {name: copy.ref for name, copy in copies.items()}
    holders = library.private_memory_holders(module)
    for function in [*copies.values(), *(module.functions[name] for name in kernels)]:
        redirect(function, targets)
        if function.is_kernel and "optnone" in function.attributes:
            function.attributes.set_string(WAS_OPTNONE)
        function.attributes.discard("optnone", "noinline", "alwaysinline")
        for argument in function.arguments:
            argument.attributes.discard("noalias")  # another item may write there
        if library.is_private_memory_member(function.name):
            _use_own_slot(module, function)
        elif holders:
            _keep_holders_whole(module, function, holders)
        if function.is_kernel:
            _copy_byval_arguments(module, function)
    for name, copy in copies.items():
        copy.attributes["noinline" if callers[name] else "alwaysinline"] = ""
    remove_unused(module, [f.name for f in originals if not f.is_kernel and (f.is_discardable or f.name in marked)])
    as_regions = {copies[name].name if name in copies else name: who for name, who in callers.items() if who}
    return {copy.name for copy in copies.values()}, as_regions


def _inlinable(module: Module, graph: CallGraph, kernels: list[str], must_inline: set[str]) -> set[str]:
    found = inlinable(module, graph, kernels, lambda name, size: size <= MAX_INLINED_HELPER or name in must_inline)
    reached = graph.reachable(kernels)
    if blocked := [name for name in reached if name in must_inline and module.functions[name].variadic]:
        raise LoweringError(
            "group code is in a variadic function",
            "give it a fixed parameter list",
            place_of(module, module.functions[blocked[0]]),
        )
    return {function.name for function in found}


def _use_own_slot(module: Module, member: Function) -> None:
    objects = [argument for argument in member.arguments if "sret" not in argument.attributes]
    for handle in objects[: 2 if library.takes_private_memory(member.name) else 1]:
        slot = private_slot(module, Builder.at_entry(member), handle)
        member.replace_uses({handle: slot}, except_in=[slot])


def _keep_holders_whole(module: Module, function: Function, holders: list[Type]) -> None:
    """A temporary `private_memory`, such as that of `std::swap`, is known only by its type, which SROA would drop."""
    for argument in function.arguments:
        if "byval" in argument.attributes and passed_type(module, argument.attributes, "byval") in holders:
            keep_whole(module, Builder.at_entry(function), argument)
    for variable in function.instructions() if function.may_mention(holders) else ():
        if variable.opcode == "alloca" and library.holds_private_memory(variable.element_type or VOID):
            keep_whole(module, Builder(variable.block.terminator), variable)


def _copy_byval_arguments(module: Module, function: Function) -> None:
    for argument in [argument for argument in function.arguments if "byval" in argument.attributes]:
        type_, builder = passed_type(module, argument.attributes, "byval"), Builder.at_entry(function)
        align = max(int(argument.attributes.get("align", 1)), module.layout.align_of(type_))
        own = builder.alloca(type_, argument.name, align)
        function.replace_uses({argument: builder.cast("addrspacecast", own, argument.type)})
        copy_memory(module, builder, own, argument, module.layout.size_of(type_))


def _prepare_item_function(module: Module, function: Function, helpers: set[str]) -> None:
    queries_to_calls(module, function)
    allocate_local_memory(module, function)
    erase_lifetime_markers(function)
    if REGION in function.metadata:
        _drop_edge_barriers(module, function)
    _copy_byval_arguments(module, function)
    for argument in function.arguments:
        argument.attributes.discard("byval")
    mark_for_inlining(function)
    for instruction in function.instructions():
        if instruction.opcode == "alloca":
            instruction.name = ITEM_PREFIX + instruction.name
        if isinstance(instruction, Call) and instruction.callee in helpers:
            continue  # it will be inlined, and marks its own writes
        for access in accesses_of(module, instruction):
            root = address_root(access.pointer)
            if access.writes and not is_alloca(root):
                mark_written(module, instruction, access.pointer)


def _drop_edge_barriers(module: Module, function: Function) -> None:
    """The library's barriers before and after a region; ours go only where they are needed."""
    ends = [block.instructions[::-1] for block in function.blocks if block.terminator.opcode == "ret"]
    for edge in [function.blocks[0].instructions[:], *ends]:
        for instruction in edge:
            if is_group_barrier(module, instruction):
                if instruction in instruction.block.instructions:
                    instruction.erase()
            elif accesses_of(module, instruction) or kind_of(module, instruction) not in _IDLE:
                break


def _prepare_kernel(module: Module, kernel: Function, as_regions: dict[str, Callers]) -> None:
    """Group code runs as item 0, and its barriers order nothing."""
    queries_to_calls(module, kernel)
    allocate_local_memory(module, kernel)
    erase_lifetime_markers(kernel)
    attach_debug_variables(kernel)
    kernel.erase(call for call in kernel.calls() if is_group_barrier(module, call))
    as_leader: dict[Value, Value] = {}
    for call in kernel.calls():
        query = query_of(call)
        if query and query.kind is Geometry.LOCAL_ID:
            as_leader[call] = integer(call.type, 0)
        elif query and query.kind is Geometry.GLOBAL_ID:
            as_leader[call] = emit_first_global_id(module, Builder(call), query.dimension)
    kernel.replace(as_leader)
    for call in kernel.calls():
        if call.callee in as_regions:
            make_region(module, kernel, call, as_regions[call.callee])

"""Which functions are ESIMD, and what the vector back end needs to see on them."""

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.dpcpp import MODULE_ID, is_exported
from irpasses.analysis.flat import GROUP_SCOPE, REGION
from irpasses.errors import LoweringError
from irpasses.esimd.inlining import is_stack_call
from irpasses.esimd.pins import Pin, find_pins, initialised, is_pin, quoted
from irpasses.ir import Function, Module
from irpasses.ir.intrinsics import erase_all_lifetime_markers
from irpasses.ir.source import place_of
from irpasses.ir.symbols import redirect, remove_unused
from irpasses.ir.walks import reachable
from irpasses.passes import Pass
from irpasses.scopes.library import opens_region
from irpasses.transforms.cloning import clone_function
from irpasses.transforms.inlining import mark_for_inlining

MARKER = "sycl_explicit_simd"
WIDTH = "CMGenxSIMT"
SUB_GROUP_SIZE = "intel_reqd_sub_group_size"
_WIDTHS = ("8", "16", "32")


def has_width(function: Function) -> bool:
    return f'"{WIDTH}"' in function.attributes


def is_marked(function: Function) -> bool:
    return MARKER in function.metadata or has_width(function)


def has_esimd(module: Module) -> bool:
    return any(map(is_marked, module.functions.values())) or any(map(is_pin, module.globals.values()))


def esimd_callers(module: Module) -> set[str]:
    """The marked functions, and all that call one. Taking its address, as `invoke_simd` does, is no call."""
    marked = [name for name, function in module.functions.items() if is_marked(function)]
    if not marked:
        return set()
    mentions = CallGraph(module).callers

    def callers(callee: str) -> list[str]:
        users = filter(None, map(module.functions.get, mentions[callee]))
        return [user.name for user in users if any(call.callee == callee for call in user.calls())]

    return set(reachable(marked, callers))


class SpreadEsimdMarkers(Pass):
    """Mark the callers and callees of ESIMD functions, and clone those that ordinary code shares.

    kernel -> lambda [esimd] -> helper <- other    =>    kernel [esimd] -> lambda [esimd] -> helper.esimd [esimd]
                                                         other -> helper
    """

    name = "esimd-markers"

    def apply(self, module: Module) -> None:
        if not has_esimd(module):
            return
        pins = find_pins(module)
        callers = esimd_callers(module)
        graph = CallGraph(module)
        users = _check_users(module, graph, pins, callers) if pins else set()
        for function in _separate(module, CallGraph(module) if pins else graph, callers | users):
            _mark(module, function)
            if function.name in users and has_width(function) and not function.is_kernel:
                mark_for_inlining(function)
                message = "the back end cannot widen code that uses a pin, so this function is to be inlined instead"
                self.remark(place_of(module, function), message)
        erase_all_lifetime_markers(module)  # DPC++'s SPIR-V translator does not read LLVM 22's form of them
        if module.triple.startswith("spirv64"):
            module.triple = "spir64-unknown-unknown"


def _check_users(module: Module, graph: CallGraph, pins: dict[str, Pin], esimd: set[str]) -> set[str]:
    """Refuse pins in code that cannot have them. Returns the functions that lead to a pin."""

    def reached_pins(root: str) -> list[Pin]:
        return [pins[name] for name in graph.reachable([root]) if name in pins]

    def refusal(function: Function, fault: str, remedy: str) -> LoweringError:
        used = ", ".join(map(str, reached_pins(function.name)))
        return LoweringError(
            f"{quoted(function.name)} uses pin {used}, but {fault}", remedy, place_of(module, function)
        )

    if "llvm.global_ctors" in module.globals and (constructed := reached_pins("llvm.global_ctors")):
        raise initialised(constructed[0])
    reaching = graph.reaching(pins)
    users = [function for function in module.definitions() if function.name in reaching]
    remove_unused(module, [f.name for f in users if f.is_discardable and not f.is_kernel and f.name not in esimd])
    users = [function for function in users if function.name in module.functions]
    recursive = graph.recursive()
    for function in users:
        if reason := _why_on_stack(module, graph, function, recursive):
            remedy = (
                "pass the pin's value to it and assign its result, or make it an ordinary, directly called function"
            )
            raise refusal(function, f"{reason}, and a stack call has registers of its own", remedy)
    hierarchical = graph.reaching(name for name, function in module.functions.items() if _has_group_scope(function))
    for kernel in (function for function in users if function.is_kernel):
        if kernel.name not in esimd:
            raise refusal(kernel, "is not an ESIMD kernel", "mark it with SYCL_ESIMD_KERNEL")
        if kernel.name in hierarchical:
            fault = "is hierarchical, and the items of a group share no registers"
            raise refusal(kernel, fault, "use pins in kernels that take an id, an item or an nd_item")
    return {function.name for function in users}


def _has_group_scope(function: Function) -> bool:
    return GROUP_SCOPE in function.metadata or REGION in function.metadata or opens_region(function.name)


def _why_on_stack(module: Module, graph: CallGraph, function: Function, recursive: set[str]) -> str | None:
    if is_stack_call(function):
        return 'it is a "VCStackCall" function'
    if function.name in recursive:
        return "it is recursive"
    for name in graph.callers[function.name]:
        if caller := module.functions.get(name):
            calls = sum(call.callee == function.name for call in caller.calls())
            if caller.references().count(function.name) > calls:
                return "its address is taken"
        elif name in module.globals and not name.startswith("llvm."):
            return f"its address is stored in {quoted(name)}"
    return None


def _separate(module: Module, graph: CallGraph, callers: set[str]) -> list[Function]:
    """All ESIMD definitions, none of which ordinary code calls."""
    roots = [name for name in module.functions if name in callers]
    reached = graph.reachable(roots, stop=lambda name: name in module.globals)
    esimd = [function for name in reached if (function := module.functions.get(name)) and not function.is_declaration]
    callees = [function for function in esimd if function.name not in callers]
    inside = set(reached) - set(module.globals)
    ordinary = [name for name in graph.callees if name not in inside and not name.startswith("llvm.")]
    ordinary += [function.name for function in callees if is_exported(function) or function.is_kernel]
    shared = set(graph.reachable(ordinary, stop=callers.__contains__))
    clones = {f.name: clone_function(module, f, f"{f.name}.esimd") for f in callees if f.name in shared}
    for function in callees:
        # The linker would else merge it with the copy that ordinary kernels of another file call.
        if function.name not in shared and function.is_discardable:
            function.make_internal()
    for clone in clones.values():
        clone.attributes.discard(MODULE_ID)
    esimd = [clones.get(function.name, function) for function in esimd]
    targets = {name: clone.ref for name, clone in clones.items()}
    for function in esimd if targets else ():
        redirect(function, targets)
    return esimd


def _mark(module: Module, function: Function) -> None:
    width = function.attributes.string(WIDTH)
    if width is not None:
        if width not in _WIDTHS:
            raise LoweringError(
                f"{quoted(function.name)} has the SIMD width {width} (sycl_esimd_vectorize)",
                "use a width of 8, 16 or 32",
                place_of(module, function),
            )
        function.attributes.set_string("VCSIMTCall", width)
    function.attributes.set_string("VCFunction")
    function.metadata.setdefault(MARKER, "!{}")
    if function.is_kernel:
        function.metadata[SUB_GROUP_SIZE] = "!{i32 1}"
    for name in function.references():
        variable = module.globals.get(name)
        # SPIR-V has no other kind of private global.
        if variable and not variable.space and variable.initializer:
            variable.attributes.set_string("VCGlobalVariable")

"""Reduces a module to its kernels, each one function without helpers, debug info or needless variables."""

from irpasses.addrspace.inference import infer
from irpasses.addrspace.remap import to_spir
from irpasses.analysis.calls import CallGraph
from irpasses.analysis.flat import ENTRY_OF
from irpasses.errors import LoweringError
from irpasses.ir import Attributes, Call, Function, Module, Value, integer, llvm
from irpasses.ir.debug_info import strip_debug_info
from irpasses.ir.intrinsics import erase_lifetime_markers
from irpasses.ir.pointers import is_alloca
from irpasses.ir.source import display_name, place_of
from irpasses.ir.symbols import redirect, remove_unused
from irpasses.passes import Pass
from irpasses.spmd.geometry import Geometry, queries_to_calls, query_of
from irpasses.transforms.cloning import clone_function
from irpasses.transforms.inlining import inlinable, mark_for_inlining
from irpasses.transforms.retype import retype

_KERNEL_METADATA = (
    "reqd_work_group_size", "work_group_size_hint", "vec_type_hint", "intel_reqd_sub_group_size", "intel_vec_len_hint",
    "kernel_arg_name",
)  # fmt: skip
_INSTRUCTION_METADATA = ("tbaa", "alias.scope", "noalias", "llvm.loop", "llvm.access.group", "range", "fpmath")
_ARGUMENT_ATTRIBUTES = ("byval", "align", "noalias", "signext", "zeroext")
_TIDYING = ("sroa", "sccp", "instcombine", "simplifycfg", "sroa", "instcombine", "simplifycfg", "adce")


class InlineHelpers(Pass):
    """Inline every helper into its kernel, in SPIR's numbering, and drop debug info."""

    name = "inline-helpers"

    def apply(self, module: Module) -> None:
        if not module.kernels():
            raise LoweringError(
                "there is no kernel to emit", "define a kernel, or use --emit=ll", module.source_filename
            )
        to_spir(module)
        if self.options.form == "native" and all(_is_coarsened(module, kernel) for kernel in module.kernels()):
            _prepare(module)  # the rest would take a third of its compile time, and LLVM's -O2 is still to come
            strip_module(module)
            for kernel in module.kernels():
                queries_to_calls(module, kernel)
            return
        untidy = [kernel.name for kernel in module.kernels() if _is_untidy(module, kernel)]
        _prepare(module)
        llvm.run_passes(module, ["always-inline", "globaldce", "sroa", "sccp", "simplifycfg"])
        if not self.options.target.is_checked:  # the checks need the source lines, and then strip it
            strip_module(module)
        for kernel in module.kernels():
            queries_to_calls(module, kernel)
            if _bound_local_ids(module, kernel):
                untidy.append(kernel.name)
        infer(module, module.kernels())  # before instcombine merges accesses to different spaces
        # Copies between local and global memory end at a barrier here, so an event says nothing.
        index = module.layout.index_type()
        retype(module, lambda type_: index if type_.text == 'target("spirv.Event")' else type_, {})
        if untidy:
            llvm.run_passes(module, _TIDYING, untidy)
        infer(module, module.kernels())


def _is_untidy(module: Module, kernel: Function) -> bool:
    """Whether it has helpers or variables. One that has neither is printed in the shape that it was given."""
    return _has_helpers(module, kernel) or any(map(is_alloca, kernel.blocks[0]))


def _has_helpers(module: Module, kernel: Function) -> bool:
    callees = (module.functions.get(name) for name in kernel.references())
    return any(callee and not callee.is_declaration for callee in callees)


def _is_coarsened(module: Module, kernel: Function) -> bool:
    is_entry = bool(kernel.attributes.string(ENTRY_OF)) and required_size(module, kernel) == [1, 1, 1]
    return is_entry and not _has_helpers(module, kernel)


def required_size(module: Module, kernel: Function) -> list[int] | None:
    """Its `reqd_work_group_size`, in three dimensions."""
    node = kernel.metadata.get("reqd_work_group_size")
    return [*module.metadata.numbers(node), 1, 1][:3] if node else None


def require_size(module: Module, kernel: Function, sizes: tuple[int, ...]) -> None:
    """In OpenCL's order."""
    kernel.metadata["reqd_work_group_size"] = module.metadata.add_tuple(*(f"i32 {extent}" for extent in sizes))


def _bound_local_ids(module: Module, kernel: Function) -> bool:
    """Drivers make little of a required size, so tell LLVM what follows from it. False if nothing does."""
    sizes = required_size(module, kernel)
    queries = [(call, query) for call in kernel.calls() if (query := query_of(call))] if sizes else []
    known: dict[Value, Value] = {}
    for call, (kind, dimension) in queries:
        assert sizes
        if kind == Geometry.LOCAL_ID:
            call.result_attributes["range"] = f"({call.type} 0, {sizes[dimension]})"
        elif kind == Geometry.LOCAL_SIZE:
            known[call] = integer(call.type, sizes[dimension])
    kernel.replace_uses(known)
    return any(query.kind in (Geometry.LOCAL_ID, Geometry.LOCAL_SIZE) for _, query in queries)


def _prepare(module: Module) -> None:
    module.verbatim = [line for line in module.verbatim if not line.startswith("module asm")]
    module.metadata.named = {name: nodes for name, nodes in module.metadata.named.items() if name.startswith("llvm.")}
    kernels = [kernel.name for kernel in module.kernels()]
    remove_unused(module, [symbol.name for symbol in module.symbols() if symbol.name not in kernels])
    mentioned = {name for function in module.definitions() for name in function.references()}
    for kernel in (module.functions[name] for name in kernels if name in mentioned):
        _call_as_function(module, kernel)
    if len(module.definitions()) > len(kernels):
        _refuse_unbounded_inlining(module)
    for function in module.definitions():
        function.attributes = Attributes(convergent="", nounwind="")
        function.make_internal()
        if function.name in kernels:
            function.keywords.remove("internal")
        else:
            mark_for_inlining(function)
    for group, text in module.attribute_groups.items():  # of calls, in bodies that are still text
        module.attribute_groups[group] = " ".join(word for word in text.split(" ") if word != "noinline") + " nounwind"


def _call_as_function(module: Module, kernel: Function) -> None:
    helper = clone_function(module, kernel, kernel.name)
    helper.keywords = ["internal", "spir_func"]
    for caller in module.mentioning([kernel.name]):
        redirect(caller, {kernel.name: helper.ref})
        for call in caller.calls():
            if call.callee == helper.name:
                call.flags = helper.convention


def _refuse_unbounded_inlining(module: Module) -> None:
    graph = CallGraph(module)
    for name in sorted(graph.recursive() & module.functions.keys()):
        cause = f"'{display_name(name)}' is recursive, which OpenCL devices do not support"
        raise LoweringError(cause, "turn the recursion into a loop", place_of(module, module.functions[name]))
    inlinable(module, graph, [kernel.name for kernel in module.kernels()])


def strip_module(module: Module) -> None:
    for function in module.definitions():  # one whose address is taken is still there
        strip_debug_info(module, function)
    module.metadata.named = {}
    for symbol in module.symbols():
        symbol.metadata = {kind: node for kind, node in symbol.metadata.items() if kind in _KERNEL_METADATA}
        symbol.placement = Attributes((key, rest) for key, rest in symbol.placement.items() if key == "align")
    for kernel in module.definitions():  # a variadic helper is still there, until its call is refused
        kernel.attributes = Attributes(convergent="", nounwind="")
        for argument in kernel.arguments:
            # Together they select a GPU's read-only cache, and LLVM infers nothing once the address is tested.
            kept = _ARGUMENT_ATTRIBUTES + ("readonly",) * ("noalias" in argument.attributes)
            argument.attributes = Attributes((k, v) for k, v in argument.attributes.items() if k in kept)
        erase_lifetime_markers(kernel)
        for instruction in kernel.instructions():
            instruction.metadata = {k: node for k, node in instruction.metadata.items() if k in _INSTRUCTION_METADATA}
            if isinstance(instruction, Call):
                instruction.tail = ""

"""Finishes the kernels of our header that the passes for hierarchical kernels leave alone."""

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.flat import GROUP_SCOPE, SOURCE_NAME, is_lowered
from irpasses.esimd.markers import MARKER as ESIMD
from irpasses.ir import Function, Module, llvm
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.spmd.geometry import is_geometry_symbol, queries_to_calls, queries_to_loads
from irpasses.transforms.inlining import inlinable, mark_for_inlining

_INLINED = "sycl-lower-flat"
_CLEAN_UP = ("sroa", "instcombine", "simplifycfg", "sroa", "instcombine", "gvn", "simplifycfg")


class InlineKernels(Pass):
    """Inline everything into the entries of nd_item kernels, and break their objects into scalars.

    k(p) { closure = {p}; body(&closure) }    =>    k(p) { p[global id] = ... }
    """

    name = "flatten-kernels"

    def apply(self, module: Module) -> None:
        kernels = [kernel.name for kernel in module.kernels() if _is_pending(kernel)]
        if not kernels:
            return
        graph = CallGraph(module)
        reached = [name for name in graph.reachable(kernels) if name in module.functions]
        for helper in inlinable(module, graph, kernels):
            if helper.name not in kernels:
                mark_for_inlining(helper)
        for name in kernels:
            module.functions[name].attributes.set_string(_INLINED)
        llvm.run_passes(module, ["always-inline", "globaldce", *_CLEAN_UP], reached)
        for function in module.definitions():
            if function.name in reached:
                queries_to_calls(module, function)
                queries_to_loads(module, function)
        remove_unused(module, filter(is_geometry_symbol, list(module.functions)))


def _is_pending(kernel: Function) -> bool:
    is_finished = is_lowered(kernel) or kernel.attributes.string(_INLINED) is not None
    is_plain = ESIMD not in kernel.metadata and GROUP_SCOPE not in kernel.metadata
    return kernel.attributes.string(SOURCE_NAME) is not None and is_plain and not is_finished

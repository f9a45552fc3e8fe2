"""Inlines the regions, which leaves plain SPMD code."""

from irpasses.analysis.flat import (
    BEING_FINISHED,
    FLAT,
    GROUP_SCOPE,
    IS_LEADER,
    ITEM_SCOPE,
    LOWERED,
    WAS_OPTNONE,
    FlatKernel,
    flat_kernels,
)
from irpasses.ir import Builder, Module, llvm
from irpasses.ir.debug_info import VARIABLE
from irpasses.ir.intrinsics import erase_lifetime_markers
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import emit_is_first_item, is_geometry_symbol, queries_to_loads
from irpasses.transforms.inlining import mark_for_inlining


class InlineRegions(Pass):
    """Inline each region into its kernel, tidy up, and mark the kernel as lowered.

    if (is_leader) ...; call @kernel.region(x)    =>    if (local_id == 0) ...; x[local_id] = 1
    """

    name = "inline-regions"

    def apply(self, module: Module) -> None:
        names = [_prepare(kernel) for kernel in flat_kernels(module)]
        if not names:
            return
        llvm.run_passes(module, ["always-inline", "sroa", "instcombine", "simplifycfg"], names)
        for kernel in (module.functions[name] for name in names):
            erase_lifetime_markers(kernel)
            for block in kernel.blocks:  # the inliner names blocks after mangled callees
                block.name = "" if ".exit" in block.name else block.name


class FinishKernels(Pass):
    """Spell the ids of lowered kernels as every consumer knows them, and drop what only our passes needed.

    call __spirv_BuiltInWorkgroupId(1)    =>    load <3 x i64>, @__spirv_BuiltInWorkgroupId; extractelement 1
    """

    name = "finish-kernels"

    def apply(self, module: Module) -> None:
        kernels = [kernel for kernel in module.kernels() if kernel.attributes.string(BEING_FINISHED) is not None]
        if not kernels:
            return
        for kernel in kernels:
            queries_to_loads(module, kernel)
            kernel.attributes.discard(f'"{BEING_FINISHED}"', f'"{WAS_OPTNONE}"')
        declared = [function.name for function in module.functions.values() if function.is_declaration]
        remove_unused(
            module, [n for n in declared if n in (IS_LEADER, BARRIER) or n.startswith("llvm.") or is_geometry_symbol(n)]
        )


def _prepare(kernel: FlatKernel) -> str:
    function, module = kernel.function, kernel.module
    for call, body in kernel.regions.items():
        mark_for_inlining(body)
        call.metadata.clear()  # with no location on the call, the inliner leaves the body's locations as they are
    tests = [call for call in function.calls() if call.callee == IS_LEADER]
    function.replace({test: emit_is_first_item(module, Builder(test), kernel.dimensions) for test in tests})
    for variable in kernel.variables:
        variable.metadata = {
            kind: node for kind, node in variable.metadata.items() if kind not in (ITEM_SCOPE, VARIABLE)
        }
    function.metadata.pop(GROUP_SCOPE, None)
    function.attributes.discard(f'"{FLAT}"', "memory", "nosync")
    function.attributes["convergent"] = ""
    function.attributes.set_string(LOWERED)
    function.attributes.set_string(BEING_FINISHED)
    return function.name

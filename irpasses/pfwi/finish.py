"""Inlines the regions, which leaves plain SPMD code."""

from irpasses.analysis.effects import CallKind, kind_of_builtin
from irpasses.analysis.flat import (
    ENTRY_OF,
    FLAT,
    GROUP_SCOPE,
    IS_LEADER,
    ITEM_SCOPE,
    LOWERED,
    WAS_OPTNONE,
    FlatKernel,
    flat_kernels,
)
from irpasses.ir import Builder, Function, Module, llvm
from irpasses.ir.debug_info import VARIABLE
from irpasses.ir.edit import define_phis
from irpasses.ir.intrinsics import erase_lifetime_markers
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import emit_is_first_item, is_geometry_symbol, queries_to_loads
from irpasses.workarounds.intel_cpu.local_padding import pad_chosen_variables
from irpasses.workarounds.intel_cpu.private_variables import keep_variables_apart
from irpasses.workarounds.intel_cpu.vector_offsets import hide_vector_offsets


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
        entries = [name for name in names if module.functions[name].attributes.string(ENTRY_OF)]
        if entries and self.options.device == "gpu":  # masks fold away only while the ranges of the ids are known
            llvm.run_passes(module, [llvm.SIMPLIFY_FULLY], entries)
        for kernel in (module.functions[name] for name in names):
            erase_lifetime_markers(kernel)
            keep_variables_apart(module, kernel)
            hide_vector_offsets(module, kernel)
            queries_to_loads(module, kernel)
            _restore_optnone(kernel)
            if BARRIER in kernel.references():
                define_phis(kernel)
            for block in kernel.blocks:  # the inliner names blocks after mangled callees
                block.name = "" if ".exit" in block.name else block.name
        pad_chosen_variables(module, [module.functions[name] for name in names])
        declared = [function.name for function in module.functions.values() if function.is_declaration]
        remove_unused(
            module, [n for n in declared if n in (IS_LEADER, BARRIER) or n.startswith("llvm.") or is_geometry_symbol(n)]
        )


def _restore_optnone(kernel: Function) -> None:
    """At -O0 DPC++ turns the device's optimiser off, and Intel's runtime then needs `optnone` for sub-groups."""
    if kernel.attributes.pop(f'"{WAS_OPTNONE}"', None) is not None and any(
        kind_of_builtin(name) in (CallKind.COLLECTIVE, CallKind.ITEM_QUERY)
        for name in kernel.references()
        if not is_geometry_symbol(name)
    ):
        kernel.attributes.update(noinline="", optnone="")


def _prepare(kernel: FlatKernel) -> str:
    function, module = kernel.function, kernel.module
    for call, body in kernel.regions.items():
        body.attributes["alwaysinline"] = ""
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
    # Given IR, DPC++ runs LLVM's own vectorisers, whose output its runtime runs slowly or cannot read.
    if function.attributes.string("sycl-module-id") is not None:
        function.attributes["noimplicitfloat"] = ""
    return function.name

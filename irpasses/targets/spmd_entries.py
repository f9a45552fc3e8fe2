"""Entry points in which we have looped over an SPMD kernel's items, so that a CPU driver need not."""

from dataclasses import replace
from math import prod

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.effects import CallKind, kind_of_builtin
from irpasses.analysis.flat import ENTRY_OF, dimensions_of
from irpasses.esimd.markers import is_marked
from irpasses.ir import Function, Module, llvm
from irpasses.ir.debug_info import strip_debug_info
from irpasses.ir.source import display_name, place_of
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Options, Pass
from irpasses.spmd.geometry import is_geometry_symbol, opencl_order, queries_to_calls
from irpasses.transforms.cloning import clone_function
from irpasses.transforms.inlining import inlinable, mark_for_inlining
from irpasses.tuning.coarsen import Coarsen
from irpasses.tuning.entry_attributes import read_entries

_THE_DRIVERS = (CallKind.COLLECTIVE, CallKind.ITEM_QUERY)


class CoarsenSpmd(Pass):
    """For a CPU driver and a known group size, add a coarsened entry point to each kernel that has none yet.

    k() { a; barrier; b }    =>    k__64x1x1() { if (leader) { for (x += 8) a<8>(x); for (x += 8) b<8>(x) } }
    """

    name = "coarsen-spmd"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        """The native back end loops over items by itself, and DPC++ launches no further entry point."""
        is_for_driver = options.device == "cpu" and not (options.target.is_native or options.for_dpcpp)
        return is_for_driver and prod(options.group_size or ()) > 1

    def apply(self, module: Module) -> None:
        done = {name for entry in read_entries(module) for name in (entry.symbol, entry.of)}
        wanted = (kernel for kernel in module.kernels() if self.options.tuned_kernel in (None, kernel.name))
        for name in [kernel.name for kernel in wanted if kernel.name not in done and not is_marked(kernel)]:
            before = {symbol.name for symbol in module.symbols()}
            if reason := self._obstacle(module, module.functions[name]) or self._add_entry(module, name):
                self.remark(place_of(module, module.functions[name]), f"not tuned: {reason}")
            entries = {entry.symbol for entry in read_entries(module)}
            remove_unused(module, {symbol.name for symbol in module.symbols()} - before - entries)

    def _obstacle(self, module: Module, kernel: Function) -> str:
        size = self.options.group_size or ()
        required = kernel.metadata.get("reqd_work_group_size")
        if required and tuple([*module.metadata.numbers(required), 1, 1][:3]) != opencl_order(size):
            return "it requires another group size"
        if len(size) > dimensions_of(kernel):
            return "the given group size has more dimensions than the kernel"
        for name in CallGraph(module).reachable([kernel.name]):
            is_builtin = name.startswith("__spirv_") or (
                name in module.functions and module.functions[name].is_declaration
            )
            if is_builtin and not is_geometry_symbol(name) and kind_of_builtin(name) in _THE_DRIVERS:
                return f"it uses '{display_name(name)}', which is left to the driver"
        return ""

    def _add_entry(self, module: Module, name: str) -> str:
        """Works on a copy, since the kernel must stay right at every size. Gives the reason if that fails."""
        from irpasses.targets.builtins.lowering import lower_builtins
        from irpasses.targets.features import Unsupported
        from irpasses.targets.inlining import require_size
        from irpasses.tuning.loops.form_regions import form_regions

        copy = _self_contained_copy(module, module.functions[name])
        size = opencl_order(self.options.group_size or ())
        require_size(module, copy, size)
        try:
            lower_builtins(module, copy, "cl")
        except Unsupported as refusal:
            return refusal.cause
        form_regions(module, [copy.name])
        used = size[: dimensions_of(module.functions[copy.name])]
        coarsen = Coarsen(replace(self.options, tuned_kernel=copy.name, group_size=used[::-1]))
        coarsen.apply(module)
        place = place_of(module, module.functions[name])
        for remark in coarsen.remarks:
            self.remark(place, remark.message)
        for entry in (entry for entry in read_entries(module) if entry.of == copy.name):
            module.functions[entry.symbol].attributes.set_string(ENTRY_OF, name)
        return ""


def _self_contained_copy(module: Module, kernel: Function) -> Function:
    copy = clone_function(module, kernel, f"{kernel.name}.spmd")
    copy.keywords = list(kernel.keywords)
    copy.attributes.discard("optnone", "noinline")
    for helper in inlinable(module, CallGraph(module), [copy.name]):
        if not helper.is_kernel:
            mark_for_inlining(helper)
    llvm.run_passes(module, ["always-inline", "sroa"], [copy.name])
    copy = module.functions[copy.name]
    strip_debug_info(module, copy)
    queries_to_calls(module, copy)
    return copy

"""Keeps what the checks need to know of a hierarchical kernel's flat form."""

from irpasses.analysis.effects import is_group_barrier
from irpasses.analysis.flat import FlatKernel, flat_kernels, is_per_item
from irpasses.checks.instrument.markers import IN_PORTABLE_IR, hide_addresses, reveal
from irpasses.ir import Builder, Instruction, Module
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.spmd.barriers import Fence, emit_barrier


class PrepareChecks(Pass):
    """For a checked build, put a barrier at each edge of a region. For any other, drop the checks' markers.

    region(own); region(own)    =>    own = unwritten(own); barrier; region(own); barrier; region(own); barrier
    """

    name = "prepare-checks"

    def apply(self, module: Module) -> None:
        if self.options.target.is_checked:
            for kernel in flat_kernels(module):
                _separate_regions(kernel)
                hide_addresses(module, kernel.function, [*filter(is_per_item, kernel.variables)])
        elif markers := [name for name in module.functions if name.startswith(IN_PORTABLE_IR)]:
            for function in module.mentioning(markers):
                reveal(function, *IN_PORTABLE_IR)
            remove_unused(module, markers)


def _separate_regions(kernel: FlatKernel) -> None:
    """Barriers that were needless for the right result still tell the checks which accesses are ordered."""
    module, added = kernel.module, set[Instruction]()
    for call in kernel.regions:
        earlier = call.block.instructions[: call.block.position(call)][-1:]
        kernel.function.erase(i for i in earlier if is_group_barrier(module, i) and i not in added)
        for builder in [Builder(call)] * added.isdisjoint(earlier) + [Builder.after(call)]:
            added.add(emit_barrier(module, builder, (Fence.LOCAL | Fence.GLOBAL).value))

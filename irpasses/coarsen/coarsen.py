"""The coarsening pass."""

from irpasses.analysis.flat import flat_kernels
from irpasses.analysis.points_to import PointsTo
from irpasses.coarsen import atomics
from irpasses.coarsen.plan import Plan, StaysSpmd, choose
from irpasses.coarsen.regions import Region
from irpasses.coarsen.variant import Variant
from irpasses.coarsen.widen import Work, can_widen, widen
from irpasses.ir import Block, Builder, Function, Module, Value, llvm
from irpasses.ir.edit import remove_unused
from irpasses.ir.source import place_of
from irpasses.passes import Pass

_BEFORE_WIDENING = [llvm.SIMPLIFY_FULLY, "lower-switch", "loop-simplify", "lcssa"]


class Coarsen(Pass):
    """Let each physical item run several of the group's items, in lockstep: all of them on a CPU, a few on a GPU.

    region(); barrier; region()    =>    if (leader) { for (x += 8) region<8>(x); for (x += 8) region<8>(x) }
    """

    name = "coarsen"

    def apply(self, module: Module) -> None:
        if self.options.device == "any":
            return
        variants = []
        for kernel in list(flat_kernels(module)):
            if self.options.tuned_kernel in (None, kernel.function.name):
                try:
                    variants.append(Variant(kernel, choose(kernel, PointsTo(kernel), self.options)))
                except StaysSpmd as reason:
                    self.remark(place_of(module, kernel.function), f"each item stays physical: {reason}")
        if not variants:
            return
        llvm.run_passes(module, _BEFORE_WIDENING, {region.item for variant in variants for region in variant.regions})
        for variant in variants:
            work = [_widen_region(module, variant, region) for region in variant.regions]
            variant.install(module)
            self.remark(place_of(module, module.functions[variant.original]), _describe(variant.plan, work))
        remove_unused(module, [name for variant in variants for name in variant.superseded])


def _widen_region(module: Module, variant: Variant, region: Region) -> Work:
    item, wide, plan = module.functions[region.item], module.functions[region.wide], variant.plan
    *_, x, y, z, index = item.arguments
    strides: dict[Value, int] = {(x, y, z)[plan.dimension]: plan.stride, index: 1}
    wide.keywords = ["internal"]
    if can_widen(item):
        work = widen(module, item, wide, strides, plan.lanes, plan.runs_all, variant.padded)
    else:
        work = _call_in_turn(item, wide, strides, plan.lanes)
    atomics.expand_marked(item)
    atomics.expand_marked(wide)
    return work


def _call_in_turn(item: Function, wide: Function, strides: dict[Value, int], lanes: int) -> Work:
    wide.blocks = [Block()]
    builder = Builder(wide.blocks[0])
    for lane in range(lanes):
        pairs = zip(item.arguments, wide.arguments, strict=True)
        builder.call(item, [builder.binary("add", own, lane * strides[a]) if a in strides else own for a, own in pairs])
    builder.ret()
    return Work(0, item.size)


def _describe(plan: Plan, work: list[Work]) -> str:
    shared, repeated = map(sum, zip(*work, strict=True))
    share = f"{100 * shared // max(shared + repeated, 1)}% of the items' work is done once for all {plan.lanes}"
    if plan.runs_all:
        return f"one physical item runs the whole group, {plan.lanes} items at a time: {plan.reason}; {share}"
    return f"each physical item runs {plan.lanes} items: {plan.reason}; {share}"

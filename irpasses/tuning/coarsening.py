"""The steps of coarsening: plan, copy, widen, weigh and install."""

from collections.abc import Iterator
from contextlib import contextmanager

from irpasses.analysis.flat import flat_kernels
from irpasses.ir import Function, Module, llvm
from irpasses.ir.source import place_of
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.tuning.gpu import plan as for_gpu
from irpasses.tuning.gpu.unrolling import unroll_counted_loops
from irpasses.tuning.install import install
from irpasses.tuning.legality import check_legality
from irpasses.tuning.loops import atomics
from irpasses.tuning.loops import plan as for_cpu
from irpasses.tuning.loops.item_loops import Driver, Tile, constant_limits
from irpasses.tuning.loops.regions import Region
from irpasses.tuning.plan import NotTuned, Plan, Work
from irpasses.tuning.tiling import Tiling, choose_tiling
from irpasses.tuning.variant import Variant, make_variants
from irpasses.tuning.vectorize.widen import Lockstep, widen

_CANONICAL_LOOPS = ["lower-switch", "loop-simplify", "lcssa"]


def coarsen(step: Pass, module: Module) -> None:
    kernels = [k for k in flat_kernels(module) if step.options.tuned_kernel in (None, k.function.name)]
    # Whatever these are, and whatever is added, may end up unused.
    replaceable = {name for kernel in kernels for function in kernel.functions for name in function.references()}
    kept = {s.name for s in module.symbols() if s.name not in replaceable or s.linkage != "internal"}
    variants: dict[str, list[Variant]] = {}
    for kernel in kernels:
        with _staying_spmd(step, module, kernel.function):
            check_legality(kernel, step.options)
            is_cpu = step.options.device == "cpu"
            plans = for_cpu.choose(kernel, step.options) if is_cpu else [for_gpu.choose(kernel, step.options)]
            variants[kernel.function.name] = make_variants(kernel, plans)
        for body in kernel.regions.values() if step.options.device == "gpu" else ():
            unroll_counted_loops(module, body)
    if not variants:
        return
    work = _widen_regions(module, [variant for own in variants.values() for variant in own])
    for name, own in variants.items():
        with _staying_spmd(step, module, module.functions[name]):
            total = sum((work[region] * region.weight for region in own[0].regions), Work())
            confirm(own[0], total)
            kept.add(install(module, module.functions[name], own).name)
            step.remark(place_of(module, module.functions[name]), _describe(own[0].plan, total))
    remove_unused(module, {symbol.name for symbol in module.symbols()} - kept)


def confirm(variant: Variant, work: Work) -> None:
    if variant.plan.runs_all:
        for_cpu.confirm(variant.plan, work, sum(region.weight for region in variant.regions))
    else:
        for_gpu.confirm(variant.plan, work)


@contextmanager
def _staying_spmd(step: Pass, module: Module, kernel: Function) -> Iterator[None]:
    try:
        yield
    except NotTuned as reason:
        step.remark(place_of(module, kernel), f"not tuned: {reason}")


def _widen_regions(module: Module, variants: list[Variant]) -> dict[Region, Work]:
    jobs = [_RegionJob(variant, region) for variant in variants for region in variant.regions]
    llvm.run_passes(module, [llvm.SIMPLIFY_FULLY, *_CANONICAL_LOOPS], {job.region.item for job in jobs})
    work = {job.region: job.widen(module) for job in jobs}
    if repeated := {job.wide for job in jobs if job.tiling.copies > 1}:
        llvm.run_passes(module, ["sroa", "adce", "simplifycfg", *_CANONICAL_LOOPS], repeated)
    for job in jobs:
        job.complete_driver(module)
    return work


class _RegionJob:
    """Holds names, since LLVM's passes run between its steps."""

    def __init__(self, variant: Variant, region: Region) -> None:
        self.variant = variant
        self.region = region
        self.tiling = Tiling(variant.plan.lanes) if variant.plan.lanes else Tiling()
        self.wide = ""

    def widen(self, module: Module) -> Work:
        item, plan = module.functions[self.region.item], self.variant.plan
        if plan.runs_all and plan.group_size:
            limits = constant_limits(module.functions[self.region.driver])
            self.tiling = choose_tiling(module, item, limits[: self.variant.dimensions], plan.group_size)
        strides = {plan.dimension - 4: plan.stride, -1: 1}
        # A masked store writes back what its idle lanes read, which a row in lockstep may have changed meanwhile.
        padded = () if self.tiling.copies > 1 and self.variant.dimensions > 1 else self.variant.padded
        wide, work = widen(module, item, Lockstep(self.tiling.lanes, strides, plan.runs_all, padded))
        atomics.expand_uncontended(item)
        self.wide = wide.name
        return work

    def complete_driver(self, module: Module) -> None:
        plan, (lanes, copies), dimensions = self.variant.plan, self.tiling, self.variant.dimensions
        tile = Tile(module.functions[self.wide], lanes)
        if copies > 1 and plan.group_size:
            strides = {-3: 1, -1: plan.group_size[0]} if dimensions > 1 else {-4: lanes, -1: lanes}
            repeated, _ = widen(module, tile.function, Lockstep(copies, strides))
            tile = Tile(repeated, lanes, copies) if dimensions > 1 else Tile(repeated, lanes * copies)
        atomics.expand_uncontended(tile.function)
        driver = Driver(module, module.functions[self.region.driver], plan, dimensions)
        if plan.runs_all:
            driver.run_all(tile, module.functions[self.region.item], self.region.is_logical)
        else:
            driver.run_own_lanes(tile.function)


def _describe(plan: Plan, work: Work) -> str:
    share = f"{100 * work.shared // max(work.shared + work.repeated, 1)}% of the items' work is done once for several"
    size = "x".join(str(extent) for extent in reversed(plan.group_size or ())).removeprefix("1x").removeprefix("1x")
    where = f"in an entry point for groups of {size}" if plan.launch_size else f"with a fast path for groups of {size}"
    what = "one physical item runs the whole group" if plan.runs_all else f"each physical item runs {plan.lanes} items"
    return f"{what}{f', {where}' if size else ''}: {plan.reason}; {share}"

"""The steps of coarsening: plan, copy, unroll, widen, weigh and install."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from irpasses.analysis.flat import flat_kernels
from irpasses.ir import Function, Module, llvm
from irpasses.ir.code import rewrite
from irpasses.ir.source import place_of
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.transforms.copies import usual_element
from irpasses.transforms.extrema import to_intrinsic
from irpasses.tuning.aliasing import mark_distinct_arrays, may_mark_distinct_arrays
from irpasses.tuning.batching.cost import Estimate, estimate
from irpasses.tuning.batching.legality import may_batch
from irpasses.tuning.batching.lockstep import run_in_lockstep
from irpasses.tuning.install import install
from irpasses.tuning.legality import check_legality
from irpasses.tuning.loops.fields import split_fields
from irpasses.tuning.loops.plan import choose, confirm
from irpasses.tuning.loops.registers import regions_to_unroll
from irpasses.tuning.loops.specialise import specialise
from irpasses.tuning.loops.tiles import RegionTiles
from irpasses.tuning.plan import NotTuned, Plan, Work
from irpasses.tuning.schedule import Schedule, unbatched
from irpasses.tuning.unroll_group_loops import unroll_group_loops
from irpasses.tuning.variant import Variant, make_variants


def coarsen(step: Pass, module: Module) -> list[Estimate]:
    options = step.options
    kernels = [kernel for kernel in flat_kernels(module) if options.tuned_kernel in (None, kernel.function.name)]
    # Whatever these are, and whatever is added, may end up unused.
    replaceable = {name for kernel in kernels for function in kernel.functions for name in function.references()}
    kept = {s.name for s in module.symbols() if s.name not in replaceable or s.linkage != "internal"}
    variants: dict[str, list[Variant]] = {}
    for kernel in kernels:
        with _remark_if_not_tuned(step, module, kernel.function):
            check_legality(kernel, options)
            plans = choose(kernel, options)
            if may_batch(kernel, options):
                plans = [replace(plan, dropped_dimensions=options.single_dimensions) for plan in plans]
            else:
                plans = [plan.with_batch(1) for plan in plans]
            variants[kernel.function.name] = own = make_variants(kernel, plans)
            if options.distinct_arrays and own[0].plan.launch_size and may_mark_distinct_arrays(kernel):
                mark_distinct_arrays(module.functions[own[0].name])
    if not variants:
        return []
    every_variant = [variant for own in variants.values() for variant in own]
    may_unroll = [v.name for v in every_variant if v.plan.schedule.unroll != 0]
    items = {region.loops: region.item for variant in every_variant for region in variant.regions}
    unrolled = unroll_group_loops(module, may_unroll, items, is_awaited=not options.for_dpcpp)
    _specialise(module, every_variant)
    if options.target.is_native:  # a device's local memory may have no room for more margins
        _split_structs(module, every_variant)
    estimates = _choose_batches(module, every_variant)
    tiles = _emit_loops(module, every_variant, unrolled)
    failed_batches = []
    for name, own in variants.items():
        first, regions = own[0], tiles[own[0].name]
        work: Work | None = sum((region.work * region.region.weight for region in regions), Work())
        if (batch := first.plan.schedule.batch or 1) > 1:
            work = run_in_lockstep(module, first.name, batch, options.target, must_gain=first in estimates)
        if work is None:
            failed_batches.append(name)
            continue
        with _remark_if_not_tuned(step, module, module.functions[name]):
            confirm(first.plan, work, sum(region.weight for region in first.regions))
            schedule = _outcome(regions, first.name in unrolled, batch)
            kept.add(install(module, module.functions[name], own, schedule).name)
            step.remark(place_of(module, module.functions[name]), _describe(first.plan, schedule, work))
    remove_unused(module, {symbol.name for symbol in module.symbols()} - kept)
    for name in failed_batches:
        again = replace(options, schedule=unbatched(options.schedule), tuned_kernel=name)
        type(step)(again, step.remarks).apply(module)
    return [*estimates.values()]


@contextmanager
def _remark_if_not_tuned(step: Pass, module: Module, kernel: Function) -> Iterator[None]:
    try:
        yield
    except NotTuned as reason:
        step.remark(place_of(module, kernel), f"not tuned: {reason}")


def _specialise(module: Module, variants: list[Variant]) -> None:
    for variant in variants:
        variant.regions = specialise(module, module.functions[variant.name], variant.regions)
    names = {name for variant in variants for region in variant.regions for name in (region.item, region.loops)}
    for name in sorted(names):
        rewrite(module, module.functions[name], to_intrinsic)
    llvm.run_passes(module, [llvm.SIMPLIFY_FULLY, *llvm.CANONICAL_LOOPS], names)


def _split_structs(module: Module, variants: list[Variant]) -> None:
    changed = []
    for variant in variants:
        names = [variant.name, *(name for region in variant.regions for name in (region.item, region.loops))]
        functions = [module.functions[name] for name in dict.fromkeys(names)]
        if fields := [f for name in variant.padded for f in split_fields(module, functions, module.globals[name])]:
            variant.padded = [*variant.padded, *fields]
            changed += names[1:]
    if changed:
        llvm.run_passes(module, ["sroa", "instcombine", *llvm.CANONICAL_LOOPS], changed)


def _choose_batches(module: Module, variants: list[Variant]) -> dict[Variant, Estimate]:
    estimates = {variant: found for variant in variants if (found := estimate(module, variant))}
    for variant in variants:
        batch = estimates[variant].best_batch if variant in estimates else variant.plan.schedule.batch
        variant.plan = variant.plan.with_batch(batch or 1)
    return estimates


def _emit_loops(module: Module, variants: list[Variant], unrolled: list[str]) -> dict[str, list[RegionTiles]]:
    tiles = {}
    for variant in variants:
        unit = usual_element(module, (module.functions[region.item] for region in variant.regions))
        in_registers = regions_to_unroll(module, variant, variant.name in unrolled, unit)
        tiles[variant.name] = [RegionTiles(module, variant, r, r in in_registers, unit) for r in variant.regions]
    regions = [region for own in tiles.values() for region in own]
    for region in regions:
        region.widen()
    if repeated := {region.vector for region in regions if region.tiling.rows > 1}:
        llvm.run_passes(module, ["sroa", "adce", "simplifycfg", *llvm.CANONICAL_LOOPS], repeated)
    for region in regions:
        region.emit_loops()
    return tiles


def _outcome(regions: list[RegionTiles], is_unrolled: bool, batch: int) -> Schedule:
    """Each region has its own tile. This names that of the busiest."""
    busiest = max(regions, key=lambda r: r.region.weight * (r.work.shared + r.work.repeated), default=None)
    lanes, rows = busiest.tiling if busiest else (1, 1)
    registers = int(any(region.is_unrolled for region in regions))
    if batch > 1:
        return Schedule(unroll=int(is_unrolled), batch=batch)
    return Schedule(lanes, rows, int(is_unrolled), registers)


def _describe(plan: Plan, schedule: Schedule, work: Work) -> str:
    share = f"{100 * work.shared // max(work.shared + work.repeated, 1)}% of the items' work is done in vectors"
    size = "x".join(str(extent) for extent in reversed(plan.group_size or ())).removeprefix("1x").removeprefix("1x")
    where = f"in an entry point for groups of {size}" if plan.launch_size else f"with a fast path for groups of {size}"
    groups = f"{schedule.batch} groups in lockstep" if schedule.batch else "the whole group"
    what = f"one physical item runs {groups}{f', {where}' if size else ''}"
    return f"{what}: {plan.reason}; {share}; the schedule is '{schedule}'"

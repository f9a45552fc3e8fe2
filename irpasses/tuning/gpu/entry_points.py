"""The steps of tuning for a GPU: copy a kernel, trace it, weigh some layouts, and install the best."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from irpasses.analysis.flat import is_lowered
from irpasses.ir import Builder, Function, Module, Value, integer, llvm
from irpasses.ir.code import rewrite
from irpasses.ir.debug_info import strip_debug_info
from irpasses.ir.edit import expand_constants
from irpasses.ir.intrinsics import erase_lifetime_markers
from irpasses.ir.source import place_of
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.spmd.entries import TunedEntry, entry_name
from irpasses.spmd.geometry import Geometry, emit_query, opencl_order, queries_to_calls, queries_to_loads, query_of
from irpasses.transforms.cloning import clone_function
from irpasses.transforms.copies import expand_copy, usual_element
from irpasses.transforms.extrema import to_intrinsic
from irpasses.tuning.aliasing import mark_read_only_arrays
from irpasses.tuning.entry_attributes import read_entries, write_entry
from irpasses.tuning.gpu.batch import WANTED_BATCH
from irpasses.tuning.gpu.layout import Size
from irpasses.tuning.gpu.legality import check_control_flow, check_legality
from irpasses.tuning.gpu.plan import Plan, choose
from irpasses.tuning.gpu.tracing import trace
from irpasses.tuning.gpu.unrolling import unroll_in_part
from irpasses.tuning.plan import NotTuned
from irpasses.tuning.schedule import Schedule

_TIDYING = ("sroa", "instcombine", "simplifycfg", "loop-rotate", "instcombine", "simplifycfg", "adce")
"""More would thread jumps, and so copy loads into branches that all run once they are masks."""
_NO_GAIN = "a thread with several items is estimated to be no faster"


def add_entry_points(step: Pass, module: Module) -> list[Plan]:
    options, before = step.options, {symbol.name for symbol in module.symbols()}
    size, copies = opencl_order(options.group_size or (1,)), {}
    earlier = read_entries(module)
    done = {entry.symbol for entry in earlier} | {entry.of for entry in earlier if entry.group_size == size}
    for kernel in filter(is_lowered, module.kernels()):
        if kernel.name not in done and options.tuned_kernel in (None, kernel.name):
            with _remark_if_not_tuned(step, module, kernel.name):
                check_legality(module, kernel, options)
                copies[kernel.name] = _copy_for_size(module, kernel, size)
    if not copies:
        return []
    llvm.run_passes(module, _TIDYING, copies.values())
    for copy in map(module.functions.__getitem__, copies.values()):
        rewrite(module, copy, partial(expand_copy, widest_unit=usual_element(module, [copy])))
    unroll_in_part(module, copies.values())
    llvm.run_passes(module, llvm.CANONICAL_LOOPS, copies.values())
    entries: dict[str, Plan] = {}
    for name, symbol in copies.items():
        with _remark_if_not_tuned(step, module, name):
            copy = module.functions[symbol]
            expand_constants(copy)
            check_control_flow(copy)
            if options.distinct_arrays:
                mark_read_only_arrays(module, copy)
            plans = choose(module, copy, trace(module, copy, size), Schedule.parse(options.schedule), options.target)
            if all(plan.is_rival for plan in plans):
                step.remark(place_of(module, module.functions[name]), f"not tuned: {_NO_GAIN}")
            for plan in (plan for plan in plans if options.with_rivals or not plan.is_rival):
                entries[_install(module, name, copy, plan)] = plan
                step.remark(place_of(module, module.functions[name]), plan.describe())
    if entries:
        llvm.run_passes(module, ["sroa", "simplifycfg"], entries)
    for symbol in entries:
        queries_to_loads(module, module.functions[symbol])
    remove_unused(module, {symbol.name for symbol in module.symbols()} - before - {*entries})
    return list(entries.values())


@contextmanager
def _remark_if_not_tuned(step: Pass, module: Module, kernel: str) -> Iterator[None]:
    try:
        yield
    except NotTuned as reason:
        step.remark(place_of(module, module.functions[kernel]), f"not tuned: {reason}")


def _copy_for_size(module: Module, kernel: Function, size: Size) -> str:
    """It asks only for the item's and the group's id, and for the number of groups."""
    scope = kernel.metadata.pop("dbg", None)  # one instruction will stand for many items
    copy = clone_function(module, kernel, f"{kernel.name}.traced")
    kernel.metadata.update({"dbg": scope} if scope else {})
    copy.keywords = list(kernel.keywords)
    strip_debug_info(module, copy)
    rewrite(module, copy, to_intrinsic)
    erase_lifetime_markers(copy)
    queries_to_calls(module, copy)
    answers: dict[Value, Value] = {}
    for call in copy.calls():
        if not (query := query_of(call)):
            continue
        (kind, dimension), builder = query, Builder(call)
        ask, extent = partial(emit_query, module, builder, dimension=dimension), size[dimension]
        if kind in (Geometry.LOCAL_ID, Geometry.GLOBAL_ID):
            answers[call] = own = ask(Geometry.LOCAL_ID)
            own.result_attributes["range"] = f"({own.type} 0, {extent})"
        if kind is Geometry.GLOBAL_ID:
            first = builder.binary("mul", ask(Geometry.GROUP_ID), extent, "nuw")
            answers[call] = builder.binary("add", first, answers[call], "nuw")
        elif kind is Geometry.GLOBAL_SIZE:
            answers[call] = builder.binary("mul", ask(Geometry.GROUP_COUNT), extent, "nuw")
        elif kind in (Geometry.LOCAL_SIZE, Geometry.GLOBAL_OFFSET):
            answers[call] = integer(call.type, extent if kind is Geometry.LOCAL_SIZE else 0)
    copy.replace(answers)
    return copy.name


def _install(module: Module, kernel: str, copy: Function, plan: Plan) -> str:
    size, threads = plan.layout.size, plan.layout.thread_count
    copy.blocks = plan.blocks
    symbol = entry_name(kernel, size)
    function = clone_function(module, copy, f"{symbol}_on{threads}" if symbol in module.functions else symbol)
    entry = TunedEntry(function.name, kernel, size, (threads, 1, 1), 1, plan.groups_per_unit, str(plan.schedule))
    write_entry(module, entry._replace(is_rival=plan.is_rival))
    if plan.batch > 1:
        function.attributes.set_string(WANTED_BATCH, str(plan.batch))
    return function.name

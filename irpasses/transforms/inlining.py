"""Chooses what LLVM's `always-inline` pass is to inline, within the one limit on a function's size."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter

from irpasses.analysis.calls import CallGraph
from irpasses.errors import LoweringError
from irpasses.ir import Function, Module
from irpasses.ir.source import place_of

MAX_INSTRUCTIONS = 4_000_000


def mark_for_inlining(function: Function) -> None:
    function.attributes.discard("noinline", "optnone")
    function.attributes["alwaysinline"] = ""


@contextmanager
def ignoring_always_inline(module: Module) -> Iterator[None]:
    """Meanwhile LLVM inlines only what is marked from now on."""
    names = {function.name for function in module.functions.values() if "alwaysinline" in function.attributes}
    for name in names:
        module.functions[name].attributes.discard("alwaysinline")
    yield
    for function in module.functions.values():
        if function.name in names and "noinline" not in function.attributes:
            function.attributes["alwaysinline"] = ""


def inlinable(
    module: Module,
    graph: CallGraph,
    roots: Iterable[str],
    is_wanted: Callable[[str, int], bool] = lambda name, size: True,
) -> list[Function]:
    """`roots` and the functions that they lead to, if LLVM can inline them; callees first.

    `is_wanted` is asked with the size that a function would have. Raises if one would grow past the limit.
    """
    reached = (module.functions[name] for name in graph.reachable(roots) if name in module.functions)
    recursive = graph.recursive()
    able = {f.name: f for f in reached if not (f.is_declaration or f.variadic or f.name in recursive)}
    return check_growth(module, {f: [able[n] for n in f.references() if n in able] for f in able.values()}, is_wanted)


def check_growth(
    module: Module,
    calls: dict[Function, list[Function]],
    is_wanted: Callable[[str, int], bool] = lambda name, size: True,
    remedy: str = "replace repeated calls by loops, or split the kernel",
) -> list[Function]:
    """As `inlinable`, for the callees that `calls` lists, once for each call."""
    sizes: dict[Function, int] = {}
    for function in TopologicalSorter(calls).static_order():
        size = function.size + sum(sizes.get(callee, 0) for callee in calls.get(function, ()))
        if not is_wanted(function.name, size):
            continue
        if size > MAX_INSTRUCTIONS:
            cause = f"inlining its calls would give this function more than {MAX_INSTRUCTIONS:,} instructions"
            raise LoweringError(cause, remedy, place_of(module, function))
        sizes[function] = size
    return list(sizes)

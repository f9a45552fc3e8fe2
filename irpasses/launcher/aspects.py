"""Keeps DPC++'s record of the optional device features (aspects) that each kernel needs.

DPC++ finds them by the classes and functions that a kernel uses, such as `sycl::half`. Lowering inlines the one and
dissolves the other, so they are written on the kernel beforehand.

define spir_kernel void @k() { call @uses_half() }    =>    define spir_kernel void @k() !sycl_used_aspects !{i32 5}
"""

from functools import cache

from irpasses.analysis.calls import CallGraph
from irpasses.ir import ArrayType, Function, Module, StructType, Type
from irpasses.ir.names import unquote

_USED, _DECLARED, _BY_TYPE = "sycl_used_aspects", "sycl_declared_aspects", "sycl_types_that_use_aspects"


def record_aspects(module: Module) -> None:
    metadata = module.metadata
    # The list is taken off the module: linking merges struct types that look alike, and their names with them.
    by_name = {unquote(name): needed for name, *needed in map(metadata.items, metadata.named.pop(_BY_TYPE, []))}

    @cache
    def of_type(type_: Type | None) -> set[str]:
        if isinstance(type_, StructType):
            return set(by_name.get(type_.name or "", ())).union(*map(of_type, type_.fields))
        return of_type(type_.element) if isinstance(type_, ArrayType) else set()

    @cache
    def of_function(function: Function | None) -> set[str]:
        if not function:
            return set()
        stated = {item for kind in (_USED, _DECLARED) for item in metadata.items(function.metadata.get(kind, "!{}"))}
        instructions = function.instructions() if by_name else []
        return stated.union(*(of_type(type_) for each in instructions for type_ in (each.type, each.element_type)))

    graph = CallGraph(module)
    for function in module.definitions():
        reached = [] if function.is_discardable else graph.reachable([function.name])
        if needed := {aspect for name in reached for aspect in of_function(module.functions.get(name))}:
            function.metadata[_USED] = metadata.add_tuple(*sorted(needed))

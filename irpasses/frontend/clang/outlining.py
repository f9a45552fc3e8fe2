"""Separates device code from the rest."""

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.flat import SOURCE_NAME
from irpasses.frontend.clang import markers
from irpasses.ir import Aggregate, Module, Value
from irpasses.ir.annotations import TABLE
from irpasses.ir.symbols import keep_rows, remove_unused
from irpasses.ir.values import globals_in
from irpasses.passes import Pass

_TABLES = (TABLE, "llvm.used", "llvm.compiler.used")
_UNUSED_LISTS = ("imports", "retainedTypes", "enums")


class OutlineKernels(Pass):
    """Keep what the kernels of a stock-clang module can reach, and drop the rest.

    kernel k calls f; g is not called    =>    kernel k calls internal f
    """

    name = "outline-kernels"

    def apply(self, module: Module) -> None:
        definitions = module.definitions()
        scaffolding = [f for f in definitions if markers.PROBE in f.metadata or markers.SPECIAL_CLASS in f.metadata]
        if not scaffolding and not any(f.attributes.string(SOURCE_NAME) and f.references() for f in definitions):
            return
        # A file without kernels is a library, whose exported functions are for the kernels of other files.
        roots = module.kernels() or [function for function in definitions if not function.is_discardable]
        reached = set(CallGraph(module).reachable(root.name for root in roots))
        for name in _TABLES:
            _keep_rows_about(module, name, reached)
        kept = reached.union(_TABLES)
        remove_unused(module, [symbol.name for symbol in module.symbols() if symbol.name not in kept])
        _drop_unused_debug_info(module)
        for function in module.definitions():
            if function not in roots:
                function.make_internal()
            for marker in markers.FOR_WRAPPERS:
                function.metadata.pop(marker, None)
            if "optnone" in function.attributes:  # at -O0 clang adds both to every function
                function.attributes.discard("optnone", "noinline")


def _drop_unused_debug_info(module: Module) -> None:
    """A standard header lists hundreds of declarations in the compile unit, which would slow every later pass."""
    metadata = module.metadata
    for unit in metadata.named.get("llvm.dbg.cu", ()):
        kept = (item for item in metadata.items(unit) if item.partition(":")[0] not in _UNUSED_LISTS)
        metadata.nodes[unit] = f"distinct !DICompileUnit({', '.join(kept)})"


def _keep_rows_about(module: Module, name: str, symbols: set[str]) -> None:
    table = module.globals.get(name)
    if table and isinstance(table.initializer, Aggregate):
        keep_rows(module, name, [row for row in table.initializer.operands if _subject(row) in symbols])


def _subject(row: Value) -> str | None:
    return next((ref.name for ref in globals_in(row)), None)

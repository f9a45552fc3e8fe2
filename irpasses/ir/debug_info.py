"""Takes debug info off code."""

from irpasses.ir.module import Function, Module

VARIABLE = "sycl.variable"
"""On an alloca or a local global: the debug node of the variable that it holds."""


def strip_debug_info(module: Module, function: Function) -> None:
    """Loops keep their hints, in new nodes: another function may share the old ones."""
    metadata, loops = module.metadata, dict[str, str]()
    function.metadata.pop("dbg", None)
    for instruction in function.instructions():
        instruction.records = ()
        instruction.metadata.pop("dbg", None)
        instruction.metadata.pop(VARIABLE, None)
        if loop := instruction.metadata.get("llvm.loop"):
            if loop not in loops:
                hints = [item for item in metadata.items(loop)[1:] if metadata.kind(item) != "DILocation"]
                loops[loop] = metadata.add_loop(hints)
            instruction.metadata["llvm.loop"] = loops[loop]

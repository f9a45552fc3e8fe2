"""What a group variable is called in the source, and where it is declared."""

from irpasses.ir import Function, Instruction, Module
from irpasses.ir.edit import address_root
from irpasses.ir.names import demangle
from irpasses.ir.source import place_of, place_of_node

VARIABLE = "sycl.variable"
"""On an alloca or a local global: the debug node of the variable that it holds."""


def attach_debug_variables(function: Function) -> None:
    """Note on each alloca the variable that it holds, since the optimiser moves and drops debug records."""
    for instruction in function.instructions():
        for record in instruction.records:
            storage = record.value and address_root(record.value)
            if record.kind == "#dbg_declare" and isinstance(storage, Instruction) and storage.opcode == "alloca":
                storage.metadata.setdefault(VARIABLE, record.rest[0])


def name_and_place(module: Module, kernel: Function, alloca: Instruction) -> tuple[str, str]:
    """The name is "" for a temporary, or where the front end has discarded names."""
    if node := alloca.metadata.get(VARIABLE):
        node = module.metadata.fields(node).get("var", node)
        return module.metadata.fields(node).get("name", ""), place_of_node(module, node)
    return source_name(alloca.name), place_of(module, kernel)


def source_name(symbol: str) -> str:
    """ "tile" for the function-local `_ZZ...4tile`, and for the inlined `tile.i`."""
    return demangle(symbol.partition(".")[0]).rpartition("::")[2]

"""Group variables: their storage in local memory, their names in the source, and where they are declared."""

from collections.abc import Iterator

from irpasses.ir import (
    I8,
    ArrayType,
    Attributes,
    Builder,
    Function,
    GlobalRef,
    GlobalVariable,
    Instruction,
    Module,
    PointerType,
    Space,
    Type,
    Value,
    int_value,
    undef,
)
from irpasses.ir.debug_info import VARIABLE
from irpasses.ir.edit import expand_constants
from irpasses.ir.names import demangle
from irpasses.ir.pointers import address_root
from irpasses.ir.source import place_of, place_of_node
from irpasses.scopes.library import ALLOCATE_LOCAL_MEMORY, types_at

_WIDEST_LOAD = 16
"""Arrays start on such a boundary, so that a GPU can merge neighbouring loads."""


def add_local_variable(module: Module, name: str, type_: Type, align: int | None = None) -> GlobalVariable:
    # Undefined, not zero: local memory has no initial value, and AMD's back end rejects one.
    placement = Attributes(align=f" {max(align or 1, module.layout.align_of(type_), _WIDEST_LOAD * bool(type_.parts))}")
    return module.add_global(
        GlobalVariable(name, type_, undef(type_), keywords=["internal"], space=Space.LOCAL, placement=placement)
    )


def allocate_local_memory(module: Module, function: Function) -> None:
    """Give each call of `group_local_memory` its variable, as DPC++ does unless its passes are switched off."""
    for call in function.calls():
        if call.callee == ALLOCATE_LOCAL_MEMORY and (size := int_value(call.arguments[0])):
            variable = add_local_variable(
                module, "group_local_memory", ArrayType(size, I8), int_value(call.arguments[1])
            )
            function.replace({call: variable.ref})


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


def types_behind(module: Module, variable: Instruction, pointer: Value) -> Iterator[Type]:
    """The parts of `variable`, outermost first, that `pointer` leads into. Array elements are all alike."""
    offset = 0
    while isinstance(pointer, Instruction) and pointer.opcode != "alloca":
        if pointer.element_type:
            offset += module.layout.gep_offset(pointer.element_type, pointer.gep_indices)[0]
        pointer = pointer.operands[0]
    assert variable.element_type
    return types_at(module.layout, variable.element_type, offset)


def make_variables(function: Function, variables: list[GlobalVariable]) -> list[Instruction]:
    """Give `function` an alloca for each of these local globals, and make it use that instead."""
    if not variables:
        return []
    expand_constants(function)
    builder, generic = Builder.at_entry(function), PointerType(Space.GENERIC)
    allocas, as_generic = [], {}
    replacements: dict[Value, Value] = {}
    for variable in variables:
        alloca = builder.alloca(
            variable.value_type, source_name(variable.name), int(variable.placement.get("align", 0)) or None
        )
        if "dbg" in variable.metadata:
            alloca.metadata[VARIABLE] = variable.metadata["dbg"]
        allocas.append(alloca)
        as_generic[variable.ref] = builder.cast("addrspacecast", alloca, generic)
    for instruction in function.instructions():
        source = instruction.source if instruction.opcode == "addrspacecast" else None
        if isinstance(source, GlobalRef) and source in as_generic and instruction.type == generic:
            replacements[instruction] = as_generic[source]
    function.erase(value for value in replacements if isinstance(value, Instruction))
    for ref, pointer in as_generic.items():
        assert isinstance(pointer, Instruction)
        replacements[ref] = Builder.after(pointer).cast("addrspacecast", pointer, ref.type)
    function.replace_uses(replacements)
    return allocas
